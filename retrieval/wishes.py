"""The facts of a need as things to grade, each with its alternatives and a grade for every offer."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.grades import Grade, Graded
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.prose import AUDIENCE
from shopwalker.state import Fact, Source, State, Status, Vocabulary
from shopwalker.state.schema import BUDGET, CATEGORY, TEXT

TASTES = ("style", "use_case")  # few listings say that boots are for hiking, so silence counts for nothing


class Demand(NamedTuple):
    """An offer need only meet one of `facts`. They are all wanted, or else one is excluded or retracted."""

    facts: tuple[Fact, ...]
    graded: Graded
    attribute: str
    wanted: bool
    excluded: bool
    hard: bool
    must: bool
    facet: bool  # its grades say more than its words do
    least: int  # the grade that a product needs in order to fit

    @property
    def grades(self) -> Array:
        return self.graded.grades

    @property
    def kind(self) -> bool:
        return self.wanted and self.attribute == CATEGORY


def graded_wishes(index: Index, state: State, stated: Iterable[Fact]) -> list[Demand]:
    """The exclusions, and the facts stated. Context is no wish: it only leans the ranking."""
    grader = index.grader
    graded = (fact for fact in stated if fact.attribute != TEXT and (fact.wanted or grader.is_facet(fact)))
    return [
        *(_demand((fact,), _exclusion(index, state, fact), False) for fact in state.having(Status.EXCLUDED)),
        *(
            _demand(group, grader.wanted(*group), grader.is_facet(group[0]))
            for group in _alternatives(graded, index.vocabulary)
        ),
    ]


def meeting(demands: Iterable[Demand], offers: Array) -> Array:
    """Which of some offers, given as a mask, bear out all that is demanded."""
    for wish in demands:
        offers = offers & (wish.grades >= wish.least)
    return offers


def bearing_out(index: Index, state: State, rows: Sequence[int]) -> list[bool]:
    """Which of a few products have an offer that bears out what the state demands."""
    offers, owners = index.facets.offers_of(np.array(rows, np.intp))
    fits = index.facets.stocked[offers]
    for wish in graded_wishes(index, state, (f for f in state.wanted() if f.source is not Source.PROFILE)):
        fits = fits & (wish.grades[offers] >= wish.least)
    return list((np.bincount(owners[fits], minlength=len(rows)) > 0).tolist())


def plainly_read(wishes: Iterable[Demand]) -> bool:
    """Whether a request leaves no doubt which of its words is the kind, as "table glass top" would."""
    return all(wish.facet for wish in wishes if wish.wanted)


def _demand(facts: tuple[Fact, ...], graded: Graded, facet: bool) -> Demand:
    attribute, wanted, excluded = facts[0].attribute, facts[0].wanted, facts[0].status is Status.EXCLUDED
    hard = Status.HARD in [fact.status for fact in facts]
    must = wanted and (attribute == BUDGET or True in [fact.must for fact in facts])
    if excluded or (wanted and attribute == AUDIENCE):
        least = Grade.UNKNOWN
    elif wanted and (attribute in (CATEGORY, BUDGET) or (hard and attribute not in TASTES)):
        least = Grade.MEETS
    else:
        least = Grade.MISSES
    return Demand(facts, graded, attribute, wanted, excluded, hard, must, facet, least)


def _alternatives(facts: Iterable[Fact], vocabulary: Vocabulary) -> list[tuple[Fact, ...]]:
    """A single attribute's values are alternatives, among which a narrower one speaks for a broader."""
    groups: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        apart = vocabulary.schema[fact.attribute].multiple or not fact.wanted
        groups[fact.attribute, fact.value if apart else ""].append(fact)

    def narrowest(group: Sequence[Fact]) -> list[Fact]:
        firm = [fact for fact in group if fact.status is Status.HARD or fact.attribute != AUDIENCE] or group
        return [f for f in firm if not any(vocabulary.narrows(f.attribute, o.value, f.value) for o in firm)]

    return [tuple(group if len(group) == 1 else narrowest(group) or group) for group in groups.values()]


def _exclusion(index: Index, state: State, excluded: Fact) -> Graded:
    """A later, narrower wish is an exception: no leather, but suede."""
    graded = index.grader.excluded(excluded)
    for wish in state.wanted(excluded.attribute):
        if wish.turn >= excluded.turn and index.vocabulary.narrows(
            wish.attribute, wish.value, excluded.value
        ):
            spared = index.grader.wanted(wish).grades == Grade.MEETS
            graded = Graded.of(np.where(spared, np.int8(Grade.MEETS), graded.grades))
    return graded
