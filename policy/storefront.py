"""The `storefront` objective's page: the best products, varied while the shopper is browsing."""

from collections.abc import Sequence

import numpy as np

from shopwalker.policy.plan import Plan
from shopwalker.policy.questions import choose_question
from shopwalker.policy.settings import PolicySettings
from shopwalker.retrieval.arrays import Array, top
from shopwalker.retrieval.belief import Belief, alternatives
from shopwalker.retrieval.filters import buying
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.prose import AUDIENCE
from shopwalker.retrieval.settings import CERTAIN
from shopwalker.state import (
    Demote,
    Order,
    Phase,
    Remark,
    Status,
    Topic,
)
from shopwalker.state.changes import Change, took
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

_CANDIDATES = 200
_VARIED = 40  # the candidates among which a page is varied
_FITTING = 0.4  # the share of the best evidence that a product needs to be sorted, or asked about
_VAGUE = 0.25  # a shop's own categories overlap, so absence from one says only this much
_SOFT = 0.3  # and a mere wish only this much
_STRANGER = 1.5  # what it adds that a listing does not even name that category
_EXPLORING = 4  # how much more varied the second half of an exploring page is


def plan(belief: Belief, index: Index, changes: Sequence[Change], settings: PolicySettings) -> Plan:
    state = belief.state
    more = Remark(Topic.MORE) in state.queries or state.phase is Phase.EXPLORING
    belief = belief.adding("unconfirmed", _unconfirmed(belief, index, settings))
    fitting = _fitting(belief)
    seen = np.zeros_like(belief.scores)
    if not took(changes, "need", "sort"):
        seen[index.catalog.rows(state.browsing.seen)] = -(CERTAIN if more else settings.seen)
    candidates = _best(belief, fitting, _CANDIDATES)
    belief = belief.adding("seen", seen)

    page = index.catalog.rows(state.browsing.page)
    stale = more or not page or any(map(_changes_the_request, changes))
    if stale and state.browsing.order is not Order.BEST:
        page = _sorted(belief, index, _best(belief, fitting, len(fitting)))[: settings.page]
    elif stale:
        # Asked for more when every fit has been shown, we say so and show nothing else.
        spent = more and seen[fitting].all()
        among = fitting if spent else belief.allowed
        page = _varied(belief, index, _best(belief, among, _VARIED), settings)
    if named := index.catalog.rows([state.browsing.named]):
        page = list(dict.fromkeys(named + page))[: settings.page]
    closed = state.phase is Phase.CLOSED
    return Plan(belief, page, None if closed else choose_question(belief, index, candidates, settings))


def _changes_the_request(change: Change) -> bool:
    if change.machine in ("fact", "slot"):
        return not (change.idle or (isinstance(change.act, Demote) and change.act.decay))
    return change.input in ("like", "reject", "sort")


def _best(belief: Belief, among: Array, count: int) -> Array:
    rows = np.flatnonzero(among)
    return rows[top(belief.scores[rows], count)]


def _unconfirmed(belief: Belief, index: Index, settings: PolicySettings) -> Array:
    """People expect what they asked for at the top.

    A listing's silence says most in a shop that keeps variants, or where few listings are silent.
    """
    term = np.zeros_like(belief.scores)
    for group in alternatives(filter(index.grader.is_facet, belief.stated), index.vocabulary):
        attribute, vocabulary = group[0].attribute, index.vocabulary
        if group[0].must or not vocabulary.schema[attribute].multiple:
            vague = attribute == CATEGORY and key(group[0].value) not in vocabulary.declared.get(CATEGORY, ())
            grades = index.facets.of_products(index.grader.wanted(*group).grades, belief.offers)
            spoken = 1 if index.facets.varied else index.facets.filled(attribute) ** 2
            hard = attribute == AUDIENCE or any(fact.status is Status.HARD for fact in group)
            cost = settings.unconfirmed * (_VAGUE if vague else spoken) * (1 if hard else _SOFT)
            if attribute == CATEGORY and grades.max() == Grade.MEETS:
                # Whatever else, a blue drill is a worse answer to "a blue mug" than a red mug is.
                term -= np.float32(settings.unconfirmed * _STRANGER) * (grades < Grade.NEAR)
            term -= np.float32(cost) * (grades != Grade.MEETS) + np.float32(cost / 2) * (
                grades == Grade.MISSES
            )
    return term


def _fitting(belief: Belief) -> Array:
    """The products that are much what was asked for, however popular the others are."""
    unconfirmed = belief.terms["unconfirmed"]
    confirmed = belief.allowed & (unconfirmed >= unconfirmed.max(where=belief.allowed, initial=-np.inf) - 1)
    evidence = belief.scores - belief.terms["prior"] - unconfirmed
    best = evidence.max(where=confirmed, initial=-np.inf)
    return np.asarray(confirmed & (evidence >= best - max(1, (1 - _FITTING) * best)))


def _sorted(belief: Belief, index: Index, rows: Array) -> list[int]:
    prices = index.facets.prices[belief.offers[rows]]
    by = {Order.CHEAPEST: prices, Order.DEAREST: -prices, Order.RATING: -index.ratings[rows]}
    passed = belief.terms["seen"][rows] <= -CERTAIN
    return rows[np.lexsort((by[belief.state.browsing.order], passed))].tolist()  # type: ignore[no-any-return]


def _varied(belief: Belief, index: Index, rows: Array, settings: PolicySettings) -> list[int]:
    """Maximal marginal relevance, where two products are as alike as their facets."""
    size, exploring = min(settings.page, len(rows)), belief.state.phase is Phase.EXPLORING
    if not settings.diversity or (buying(belief.state) and not exploring):
        return [int(row) for row in rows[:size]]
    values, places = index.facets.held.gather(belief.offers[rows])
    distinct, columns = np.unique(values, return_inverse=True)
    held = np.zeros((len(rows), len(distinct)), np.float32)
    held[places, columns] = 1
    shared = np.einsum("if,jf->ij", held, held)  # a matrix product would wake BLAS's threads, which then spin
    alike = shared / np.maximum(1, shared.diagonal() + shared.diagonal()[:, None] - shared)
    scores, nearest, page = belief.scores[rows].astype(float), np.zeros(len(rows)), []
    for place in range(size):
        variety = (_EXPLORING if place >= size / 2 else 0) if exploring else 1
        chosen = int(np.argmax(scores - variety * settings.diversity * nearest))
        scores[chosen], nearest = -np.inf, np.maximum(nearest, alike[chosen])
        page.append(int(rows[chosen]))
    return page
