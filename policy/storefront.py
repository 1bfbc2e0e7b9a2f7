"""The `storefront` objective's page: what fits first, then what comes closest, varied while browsing."""

from collections.abc import Sequence

import numpy as np

from shopwalker.policy.plan import Plan
from shopwalker.policy.questions import choose_question
from shopwalker.policy.settings import PolicySettings
from shopwalker.retrieval.ages import too_young
from shopwalker.retrieval.arrays import Array, top
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.degrees import Figure, figures, in_order
from shopwalker.retrieval.filters import buying
from shopwalker.retrieval.grades import Grade
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.settings import CERTAIN
from shopwalker.retrieval.wishes import plainly_read
from shopwalker.state import Demote, Order, Phase, Remark, Topic
from shopwalker.state.aspects import Degree
from shopwalker.state.changes import Change, took

ORDERED = 100  # the candidates whose listings are read for a figure
_ASKED_ABOUT = 150  # the candidates from which a question is chosen
_VARIED = 30  # those among which a page is varied
_EXPLORING = 4  # how much more varied the second half of an exploring page is
# What falling short costs, in units of `policy.unconfirmed`, for each grade from missing to meeting.
_OTHER_KIND = np.array([3, 2, 1, 0], np.float32)
_OTHER_VALUE = np.array([0.1, 0.05, 0.03, 0], np.float32)
_UNFITTING = 3
_UNCONFIRMED = np.float32(0.3)  # a listing that is silent on what was ruled out
_UNSUITED = np.float32(1)  # one that says it is not for the shopper's purpose
_DEGREE = 2.0  # what the biggest gains when a big one is wanted
_WORDED = 0.5  # the share of the best text score that keeps a thing of another kind on the page


def plan(belief: Belief, index: Index, changes: Sequence[Change], settings: PolicySettings) -> Plan:
    state = belief.state
    more = Remark(Topic.MORE) in state.queries or state.phase is Phase.EXPLORING
    belief = belief.adding("unconfirmed", np.float32(-settings.unconfirmed) * _shortfall(belief))
    closest = belief.evidence.closest[belief.offers]
    asked_about = _best(belief, closest, _ASKED_ABOUT)
    seen = belief.holding([] if took(changes, "need", "sort") else index.catalog.rows(state.browsing.seen))
    # Asked for more when every fit has been shown, we say so and show nothing else.
    among = closest if more and seen[closest].all() and closest.any() else belief.allowed & _related(belief)
    passed = np.ptp(belief.scores) + CERTAIN if more else settings.seen
    belief = belief.adding("seen", np.float32(-passed) * seen)

    page, led_by = index.catalog.rows(state.browsing.page), None
    stale = more or not page or any(map(_changes_the_request, changes))
    if stale and state.browsing.order is not Order.BEST:
        places = _best(belief, closest, len(closest))
        order = np.lexsort((belief.evidence.sort_keys(belief.offers[places]), seen[places] & more))
        page = belief.rows[places[order[: settings.page]]].tolist()
    elif stale and (asked := belief.evidence.degree) and asked.compares:
        places = _best(belief, closest, ORDERED)
        places = places[in_order(_figures(belief, index, places, asked), asked.end)]
        page = belief.rows[places[np.argsort(seen[places] & more, kind="stable")[: settings.page]]].tolist()
        led_by = None if more or state.browsing.named else asked
    elif stale:
        if asked:
            belief = belief.adding("degree", _leaning(belief, index, _best(belief, closest, _VARIED), asked))
        page = _varied(belief, index, _best(belief, among, max(_VARIED, settings.page)), settings)
    if named := [row for row in index.catalog.rows([state.browsing.named]) if index.facets.in_stock(row)]:
        page = list(dict.fromkeys(named + page))[: settings.page]
    closed = state.phase is Phase.CLOSED
    ask = None if closed else choose_question(belief, index, asked_about, settings)
    return Plan(belief, page, ask, led_by)


def _figures(belief: Belief, index: Index, places: Array, asked: Degree) -> list[Figure | None]:
    return figures(
        [index.catalog.at(row) for row in belief.rows[places].tolist()], asked, belief.state.budget
    )


def _leaning(belief: Belief, index: Index, places: Array, asked: Degree) -> Array:
    """From a gain at the end that is wanted to as great a loss at the other."""
    stated, term = _figures(belief, index, places, asked), np.zeros(len(belief.rows), np.float32)
    if len(order := [place for place in in_order(stated, asked.end) if stated[place]]) > 1:
        term[places[order]] = np.linspace(_DEGREE, -_DEGREE, len(order))
    return term


def _changes_the_request(change: Change) -> bool:
    if change.machine in ("fact", "slot"):
        return not (change.idle or (isinstance(change.act, Demote) and change.act.decay))
    return change.input in ("like", "reject", "sort")


def _best(belief: Belief, among: Array, count: int) -> Array:
    """The places of the best of some candidates."""
    places = np.flatnonzero(among)
    return places[top(belief.scores[places], count)]


def _related(belief: Belief) -> Array:
    """A short page is better than one filled up with things that have little to do with the request."""
    evidence = belief.evidence
    related = evidence.closest[belief.offers]
    kinds = [wish for wish in evidence.wishes if wish.kind]
    if evidence.fitting and not any(wish.least and wish.wanted for wish in evidence.wishes):
        return np.asarray(related)
    if not (kinds and kinds[0].graded.met) or "text" not in belief.terms or not related.any():
        return np.ones_like(related)
    text = belief.terms["text"]
    grades = kinds[0].grades[belief.offers]
    worded = (text > 0) & (text >= _WORDED * text[related].max() / (1 + (grades == Grade.UNKNOWN)))
    return np.asarray(related | worded | (grades >= Grade.NEAR))


def _shortfall(belief: Belief) -> Array:
    """People expect what they asked for at the top, and a red mug before a blue drill for "a blue mug"."""
    evidence = belief.evidence
    shortfall = np.float32(_UNFITTING) * ~evidence.fits[belief.offers]
    for wish in evidence.wishes:
        if wish.kind:
            # Another kind costs nothing when the kind may have been misread.
            shortfall += _OTHER_KIND[wish.grades[belief.offers]] * plainly_read(evidence.wishes)
        elif wish.excluded:
            shortfall += _UNCONFIRMED * (wish.grades[belief.offers] != Grade.MEETS)
        elif wish.wanted:
            shortfall += _OTHER_VALUE[wish.grades[belief.offers]] * np.float32(evidence.weight(wish))
    for _, rows in evidence.unsuited:
        shortfall += _UNSUITED * belief.holding(rows)
    if (age := evidence.age) is not None:
        for place in _best(belief, evidence.closest[belief.offers], ORDERED).tolist():
            shortfall[place] += _UNSUITED * bool(
                too_young(age, evidence.index.catalog.at(belief.rows[place]))
            )
    return np.asarray(shortfall)


def _varied(belief: Belief, index: Index, places: Array, settings: PolicySettings) -> list[int]:
    """Maximal marginal relevance, where two products are as alike as their facets."""
    rows, size = belief.rows[places].tolist(), min(settings.page, len(places))
    exploring = belief.state.phase is Phase.EXPLORING
    if not settings.diversity or (buying(belief.state) and not exploring):
        return list(rows[:size])
    values, owners = index.facets.held.gather(belief.offers[places])
    distinct, columns = np.unique(values, return_inverse=True)
    held = np.zeros((len(rows), len(distinct)), np.float32)
    held[owners, columns] = 1
    shared = np.einsum("if,jf->ij", held, held)  # a matrix product would wake BLAS's threads, which then spin
    alike = shared / np.maximum(1, shared.diagonal() + shared.diagonal()[:, None] - shared)
    scores, nearest, page = belief.scores[places].astype(float), np.zeros(len(rows)), []
    for place in range(size):
        variety = (_EXPLORING if place >= size / 2 else 0) if exploring else 1
        chosen = int((scores - variety * settings.diversity * nearest).argmax())
        scores[chosen], nearest = -np.inf, np.maximum(nearest, alike[chosen])
        page.append(rows[chosen])
    return page
