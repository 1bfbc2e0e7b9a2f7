"""The facts of a need as things to grade, each with its alternatives and a grade for every offer."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np
from attrs import frozen

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.grades import Grade, Graded
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.prose import AUDIENCE
from shopwalker.state import Fact, State, Status, Vocabulary
from shopwalker.state.schema import BUDGET, CATEGORY, TEXT

_TASTES = ("style", "use_case")  # few listings say that boots are for hiking, so silence counts for nothing


@frozen(eq=False)
class Demand:
    """An offer need only meet one of `facts`. They are all wanted, or else one is excluded or retracted."""

    facts: tuple[Fact, ...]
    graded: Graded
    weight: float
    facet: bool = False  # its grades say more than its words do

    @property
    def attribute(self) -> str:
        return self.facts[0].attribute

    @property
    def grades(self) -> Array:
        return self.graded.grades

    @property
    def wanted(self) -> bool:
        return self.facts[0].wanted

    @property
    def excluded(self) -> bool:
        return self.facts[0].status is Status.EXCLUDED

    @property
    def hard(self) -> bool:
        return any(fact.status is Status.HARD for fact in self.facts)

    @property
    def must(self) -> bool:
        return self.wanted and any(fact.must or fact.attribute == BUDGET for fact in self.facts)

    @property
    def least(self) -> int:
        """The grade that a product needs in order to fit."""
        if self.excluded or (self.wanted and self.attribute == AUDIENCE):
            return Grade.UNKNOWN
        demanded = self.attribute in (CATEGORY, BUDGET) or (self.hard and self.attribute not in _TASTES)
        return Grade.MEETS if self.wanted and demanded else Grade.MISSES


def alternatives(facts: Iterable[Fact], vocabulary: Vocabulary) -> list[tuple[Fact, ...]]:
    """A single attribute's values are alternatives, among which a narrower one speaks for a broader."""
    groups: dict[tuple[str, str], list[Fact]] = defaultdict(list)
    for fact in facts:
        apart = vocabulary.schema[fact.attribute].multiple or not fact.wanted
        groups[fact.attribute, fact.value if apart else ""].append(fact)

    def broader(fact: Fact, group: list[Fact]) -> bool:
        return any(vocabulary.narrows(fact.attribute, o.value, fact.value) for o in group if o is not fact)

    return [tuple([fact for fact in group if not broader(fact, group)] or group) for group in groups.values()]


def graded_wishes(index: Index, state: State, weights: Mapping[Fact, float]) -> list[Demand]:
    """The exclusions, and the facts that have `weights`. Context is no wish: it only leans the ranking."""
    grader = index.grader
    stated = (f for f in weights if f.attribute != TEXT and (f.wanted or grader.is_facet(f)))
    return [
        *(Demand((fact,), _exclusion(index, state, fact), 0) for fact in state.having(Status.EXCLUDED)),
        *(
            Demand(
                group, grader.wanted(*group), max(weights[fact] for fact in group), grader.is_facet(group[0])
            )
            for group in alternatives(stated, index.vocabulary)
        ),
    ]


def plainly_read(wishes: Iterable[Demand]) -> bool:
    """Whether a request leaves no doubt which of its words is the kind, as "table glass top" would."""
    return all(wish.facet for wish in wishes if wish.wanted)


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
