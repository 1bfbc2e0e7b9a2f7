"""The `storefront` objective's page: the best products, varied while the shopper is browsing."""

from collections.abc import Sequence

import numpy as np

from shopwalker.policy.plan import Ask, Plan
from shopwalker.policy.questions import choose_question
from shopwalker.policy.settings import PolicySettings
from shopwalker.retrieval.arrays import Array, top
from shopwalker.retrieval.belief import Belief, alternatives
from shopwalker.retrieval.filters import buying
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.settings import CERTAIN
from shopwalker.state import (
    Accept,
    Asked,
    EndOfMessage,
    Order,
    Phase,
    Remark,
    Sort,
    Status,
    Topic,
    Turn,
    Undo,
)
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

_CANDIDATES = 200
_VARIED = 40  # the candidates among which a page is varied
_RELEVANT = 0.7  # the share of the best evidence that a product needs to be sorted by price or rating
_EXPLORING = 4  # how much more varied the second half of an exploring page is


def plan(belief: Belief, index: Index, turns: Sequence[Turn], settings: PolicySettings) -> Plan:
    state, acts = belief.state, turns[-1].acts
    more = Remark(Topic.MORE) in acts or state.phase is Phase.EXPLORING
    belief = belief.adding("unconfirmed", _unconfirmed(belief, index, settings))
    rows = top(np.where(belief.allowed, belief.scores, -np.inf), _CANDIDATES)
    rows = rows[belief.allowed[rows]]
    relevant = _relevant(belief, rows)
    seen = np.zeros_like(belief.scores)
    if not any(isinstance(act, Sort) for act in acts):
        seen[index.catalog.rows(state.browsing.seen)] = -(CERTAIN if more else settings.seen)
    belief = belief.adding("seen", seen)
    rows = rows[top(belief.scores[rows], len(rows))]

    page = index.catalog.rows(state.browsing.page)
    aside = not more and all(isinstance(act, Remark | Undo | Accept | EndOfMessage) for act in acts)
    if aside and page:
        earlier = [act for turn in turns[-2:-1] for act in turn.acts if isinstance(act, Asked)]
        if earlier and state.phase is not Phase.CLOSED and any(_interrupts(act) for act in acts):
            return Plan(belief, page, Ask(earlier[0].attribute, "it is still unanswered", earlier[0].options))
    elif state.browsing.order is not Order.BEST:
        page = _sorted(belief, index, relevant[seen[relevant] > -CERTAIN] if more else relevant)[
            : settings.page
        ]
    else:
        page = _varied(belief, index, rows[:_VARIED], settings)
    closed = state.phase is Phase.CLOSED
    return Plan(belief, page, None if closed else choose_question(belief, index, relevant, turns, settings))


def _unconfirmed(belief: Belief, index: Index, settings: PolicySettings) -> Array:
    """People expect what they asked for at the top. A listing's silence says more where few are silent."""
    term = np.zeros_like(belief.scores)
    hard = (fact for fact in belief.state.having(Status.HARD) if index.grader.is_facet(fact))
    for group in alternatives(hard, index.vocabulary):
        attribute, vocabulary = group[0].attribute, index.vocabulary
        # A shop's own categories overlap too much for absence from one to mean anything.
        vague = attribute == CATEGORY and key(group[0].value) not in vocabulary.declared.get(CATEGORY, ())
        if group[0].must or not (vague or vocabulary.schema[attribute].multiple):
            grades = index.facets.of_products(index.grader.wanted(*group).grades, belief.offers)
            telling = index.facets.filled(attribute) ** 2
            term -= (grades != Grade.MEETS) * np.float32(settings.unconfirmed * telling)
    return term


def _interrupts(act: object) -> bool:
    return isinstance(act, Remark) and act.topic not in (Topic.DEFLECTION, Topic.JUST_LOOKING)


def _relevant(belief: Belief, rows: Array) -> Array:
    """Those of `rows` that are much what was asked for, however popular the others are."""
    evidence = belief.scores[rows] - belief.terms["prior"][rows]
    best = evidence.max(initial=-np.inf)
    return rows[evidence >= best - max(1, (1 - _RELEVANT) * best)]


def _sorted(belief: Belief, index: Index, rows: Array) -> list[int]:
    prices = index.facets.prices[belief.offers[rows]]
    by = {Order.CHEAPEST: prices, Order.DEAREST: -prices, Order.RATING: -index.ratings[rows]}
    return [int(row) for row in rows[np.argsort(by[belief.state.browsing.order], kind="stable")]]


def _varied(belief: Belief, index: Index, rows: Array, settings: PolicySettings) -> list[int]:
    """Maximal marginal relevance, where two products are as alike as their facets."""
    size, exploring = min(settings.page, len(rows)), belief.state.phase is Phase.EXPLORING
    if not settings.diversity or (buying(belief.state) and not exploring):
        return [int(row) for row in rows[:size]]
    values, places = index.facets.held.gather(belief.offers[rows])
    distinct, columns = np.unique(values, return_inverse=True)
    held = np.zeros((len(rows), len(distinct)))
    held[places, columns] = 1
    shared = held @ held.T
    alike = shared / np.maximum(1, shared.diagonal() + shared.diagonal()[:, None] - shared)
    scores, nearest, page = belief.scores[rows].astype(float), np.zeros(len(rows)), []
    for place in range(size):
        variety = (_EXPLORING if place >= size / 2 else 0) if exploring else 1
        chosen = int(np.argmax(scores - variety * settings.diversity * nearest))
        scores[chosen], nearest = -np.inf, np.maximum(nearest, alike[chosen])
        page.append(int(rows[chosen]))
    return page
