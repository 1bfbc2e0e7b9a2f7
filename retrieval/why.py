"""Explanations, read from the grades that ranked the products."""

from collections.abc import Callable, Sequence

import numpy as np
from attrs import frozen

from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.state import Fact

_KINDS = ((Grade.MEETS,), (Grade.MISSES,), (Grade.UNKNOWN, Grade.NEAR))


@frozen
class Why:
    """The facts that a listing bears out, that it goes against, and of which it is silent or unclear."""

    meets: tuple[str, ...] = ()
    misses: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()


def whys(index: Index, belief: Belief, rows: Sequence[int], describe: Callable[[Fact], str]) -> list[Why]:
    offers, graded = belief.offers_of(rows), []
    for wish in sorted(belief.evidence.wishes, key=lambda wish: wish.excluded):
        together = wish.grades[offers]
        for fact in wish.facts if wish.wanted or wish.excluded else ():
            grades = index.grader.wanted(fact).grades[offers] if len(wish.facts) > 1 else together
            # A product that meets one alternative has not missed the others.
            moot = (together == Grade.MEETS) & (grades != Grade.MEETS)
            graded.append((describe(fact), np.where(moot, -1, grades).tolist()))
    return [
        Why(*(tuple(name for name, grades in graded if grades[place] in kind) for kind in _KINDS))
        for place in range(len(offers))
    ]
