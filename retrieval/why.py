"""Explanations, read from the grades that ranked the products."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from shopwalker.retrieval.belief import Belief, alternatives
from shopwalker.retrieval.filters import ruled_out
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.state import Fact, Status
from shopwalker.state.schema import BRAND, CATEGORY, FEATURE, TEXT

_KINDS = ((Grade.MEETS,), (Grade.MISSES,), (Grade.UNKNOWN, Grade.NEAR))


@frozen
class Why:
    """The facts that a product meets, that it misses, and of which its listing is silent or unclear."""

    meets: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()


def whys(index: Index, belief: Belief, rows: Sequence[int], describe: Callable[[Fact], str]) -> list[Why]:
    offers, graded = belief.offers[list(rows)], []
    for group in alternatives(belief.stated, index.vocabulary):
        met = index.grader.wanted(*group).grades[offers] == Grade.MEETS
        for fact in group:
            grades = index.grader.wanted(fact).grades[offers]
            # A product that meets one alternative has not missed the others, and stray words are no demand.
            moot = (met | (fact.attribute == TEXT)) & (grades != Grade.MEETS)
            graded.append((describe(fact), np.where(moot, -1, grades).tolist()))
    for fact in belief.state.having(Status.EXCLUDED):
        having = ruled_out(index, belief.state, fact)[offers]
        graded.append((describe(fact), np.where(having, Grade.MISSES, Grade.MEETS).tolist()))
    return [
        Why(*(tuple(name for name, grades in graded if grades[place] in kind) for kind in _KINDS))
        for place in range(len(offers))
    ]


def unmatched(index: Index, facts: Sequence[Fact]) -> list[Fact]:
    """Those of some wishes that nothing fits: a thing that the shop lacks, or words that no listing has."""
    things = (CATEGORY, BRAND)
    doubted = (
        f for f in facts if not f.quoted and (f.attribute in things or not index.text.phrases(f.value))
    )
    doubted = (f for f in doubted if f.attribute in (*things, FEATURE, TEXT) or f.status is Status.HARD)
    return [fact for fact in doubted if index.grader.wanted(fact).grades.max() < Grade.MEETS]
