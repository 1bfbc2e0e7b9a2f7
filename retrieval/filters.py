"""Filters: exclusions, the budget and musts always, other hard facts when buying."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.settings import CERTAIN, BeliefSettings
from shopwalker.state import Budget, Fact, Intent, Phase, State, Status
from shopwalker.state.schema import BUDGET, CATEGORY

Group = tuple[Fact, ...]  # alternatives: an offer need only meet one


@frozen(eq=False)
class Filtered:
    """The offers that pass, the finite penalty of the others, and the filters that would leave nothing."""

    passing: Array
    penalty: Array
    relaxed: tuple[Fact, ...]


def buying(state: State) -> bool:
    """Whether hard facts filter. In a phase that only the shopper ends, the estimate decides."""
    estimate = state.estimate
    return state.phase is Phase.BUYING or (estimate is not None and estimate.intent is Intent.BUYING)


def ruled_out(index: Index, state: State, excluded: Fact) -> Array:
    """The offers that an exclusion strikes. A narrower wish is its exception: no leather, but suede."""
    having = index.grader.excluded(excluded.attribute, excluded.value)
    for wish in state.wanted(excluded.attribute):
        if wish.turn >= excluded.turn and index.vocabulary.narrows(
            wish.attribute, wish.value, excluded.value
        ):
            having = having & (index.grader.wanted(wish).grades != Grade.MEETS)
    return having


def apply_filters(
    index: Index, state: State, excluded: Sequence[Fact], groups: Sequence[Group], settings: BeliefSettings
) -> Filtered:
    facets = index.facets
    passing, penalty = facets.stocked, np.zeros(len(facets.rows), np.float32)
    if rejected := index.catalog.rows(state.browsing.rejected):
        passing = passing & ~np.isin(facets.rows, rejected)
    penalty[~passing] = -CERTAIN
    left = passing
    relaxed: list[Fact] = []
    for group, failing, cost in _filters(index, state, excluded, groups, settings):
        narrower, fact = left & ~failing, group[0]
        # What is no must filters only if something bears it out. Else silence would beat an honest listing.
        borne = narrower & (index.grader.wanted(*group).grades >= Grade.NEAR) if fact.wanted else narrower
        if (narrower if _strict(group) or fact.attribute == CATEGORY else borne).any():
            left = borne if fact.attribute == CATEGORY and borne.any() else narrower
            if cost is not None:
                passing = passing & ~failing
                penalty -= failing * np.float32(cost)
        else:
            relaxed.extend(group)
            if fact.attribute == BUDGET:
                penalty -= settings.filter * _beyond(facets.prices, state.budget)
    # What comes closest is at least the right kind of thing.
    return Filtered(left if relaxed else passing, penalty, tuple(relaxed))


def _filters(
    index: Index, state: State, excluded: Sequence[Fact], groups: Sequence[Group], settings: BeliefSettings
) -> Iterator[tuple[Group, Array, float | None]]:
    """In the order in which they hold: exclusions, what the thing is, musts, the budget, the latest said."""
    for fact in excluded:
        yield (fact,), ruled_out(index, state, fact), settings.filter
    for group in sorted((group for group in groups if group[0].wanted), key=_firmness):
        cost: float | None = None
        if _strict(group):
            cost = settings.filter
        elif buying(state) and all(fact.status is Status.HARD for fact in group):
            cost = settings.buying
        # A category that does not filter still counts: "boots under $5" has failed if it finds only socks.
        if cost is not None or group[0].attribute == CATEGORY:
            failing = index.grader.wanted(*group).failing
            if failing is not None:
                yield group, failing, cost


def _strict(group: Group) -> bool:
    return any(fact.must or fact.attribute == BUDGET for fact in group)


def _firmness(group: Group) -> tuple[bool, bool, bool, int]:
    fact = group[-1]
    return fact.attribute != CATEGORY, not fact.must, fact.attribute != BUDGET, -fact.turn


def _beyond(prices: Array, budget: Budget) -> Array:
    """By how many e-folds each price lies outside the budget."""
    nearest = np.clip(prices, budget.min or 0, budget.max)
    return np.asarray(np.nan_to_num(np.abs(np.log1p(prices) - np.log1p(nearest))), np.float32)
