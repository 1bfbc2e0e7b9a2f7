"""Filters: exclusions, the budget and musts always, other hard facts when buying."""

from collections.abc import Sequence

from attrs import frozen

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.settings import BeliefSettings
from shopwalker.retrieval.wishes import Demand, plainly_read
from shopwalker.state import Intent, Phase, State
from shopwalker.state.schema import BUDGET, CATEGORY


@frozen(eq=False)
class Filtered:
    """The offers that pass, what missing each filter costs, and the filters that would leave nothing."""

    passing: Array
    costs: tuple[tuple[Demand, float], ...]
    relaxed: tuple[Demand, ...]


def buying(state: State) -> bool:
    """Whether hard facts filter. In a phase that only the shopper ends, the estimate decides."""
    estimate = state.estimate
    return state.phase is Phase.BUYING or (estimate is not None and estimate.intent is Intent.BUYING)


def apply_filters(
    available: Array, wishes: Sequence[Demand], state: State, settings: BeliefSettings
) -> Filtered:
    passing = left = available
    costs, relaxed, plain = [], [], plainly_read(wishes)
    for wish in sorted(wishes, key=_firmness):
        kind, strict = wish.kind, wish.excluded or wish.must
        filters = strict or (plain and wish.hard and buying(state))
        # A kind that does not filter still counts: "boots under $5" has failed if it finds only socks.
        if not (filters or (kind and wish.graded.met)) or not wish.graded.missed:
            continue
        spared = wish.grades != Grade.MISSES
        narrower = left & spared
        # What is no must filters only if something bears it out. Else silence would beat an honest listing.
        borne = narrower if strict and not kind else narrower & (wish.grades >= Grade.NEAR)
        if (found := borne.any()) or (strict and narrower.any()):
            left = borne if kind and found else narrower
            if filters:
                passing = passing & spared
                costs.append((wish, settings.filter if strict else settings.buying))
        elif strict or plain:
            relaxed.append(wish)
    # What comes closest is at least the right kind of thing.
    return Filtered(left if relaxed else passing, tuple(costs), tuple(relaxed))


def _firmness(wish: Demand) -> tuple[bool, bool, bool, bool, int]:
    """The order in which filters hold: exclusions, what the thing is, musts, the budget, the latest said."""
    fact = wish.facts[-1]
    return not wish.excluded, fact.attribute != CATEGORY, not fact.must, fact.attribute != BUDGET, -fact.turn
