"""Explanations, read from the grades that ranked the products."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from shopwalker.retrieval.belief import Belief, alternatives
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.state import Fact, Source, Status

_KINDS = ((Grade.MEETS,), (Grade.MISSES,), (Grade.UNKNOWN, Grade.NEAR))


@frozen
class Why:
    """The facts that a product meets, that it misses, and of which its listing is silent or unclear."""

    meets: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()


def whys(index: Index, belief: Belief, rows: Sequence[int], describe: Callable[[Fact], str]) -> list[Why]:
    offers, graded = belief.offers[list(rows)], []
    stated = [fact for fact in belief.state.wanted() if fact.source is not Source.PROFILE]
    for group in alternatives(stated, index.vocabulary):
        met = index.grader.wanted(*group).grades[offers] == Grade.MEETS
        for fact in group:
            grades = index.grader.wanted(fact).grades[offers]
            # A product that meets one alternative has not missed the others.
            graded.append((describe(fact), np.where(met & (grades != Grade.MEETS), -1, grades).tolist()))
    for fact in belief.state.having(Status.EXCLUDED):
        having = index.grader.excluded(fact.attribute, fact.value)[offers]
        graded.append((describe(fact), np.where(having, Grade.MISSES, Grade.MEETS).tolist()))
    return [
        Why(*(tuple(name for name, grades in graded if grades[place] in kind) for kind in _KINDS))
        for place in range(len(offers))
    ]


def unmatched(index: Index, facts: Sequence[Fact]) -> list[Fact]:
    """Those of some wishes of which no listing has so much as a word."""
    wordless = (fact for fact in facts if not fact.quoted and not index.text.rarest(fact.value, 1))
    return [fact for fact in wordless if index.grader.wanted(fact).grades.max() <= Grade.UNKNOWN]
