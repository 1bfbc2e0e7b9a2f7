"""A second kind of product in one search: "I also need a scarf"."""

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.state import Fact, Mode, State
from shopwalker.state.schema import CATEGORY


def added_kind(state: State) -> Fact | None:
    """The latest category, if it was added beside one of an earlier turn."""
    kinds = sorted(state.wanted(CATEGORY), key=lambda fact: fact.turn)
    return kinds[-1] if kinds and kinds[-1].mode is Mode.ADD and kinds[-1].turn > kinds[0].turn else None


def of_kind(kind: Fact, belief: Belief, index: Index) -> Array:
    grades = index.facets.of_products(index.grader.wanted(kind).grades, belief.offers)
    return grades >= Grade.NEAR
