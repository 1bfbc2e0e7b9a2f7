"""The `storefront` objective's question: the one whose answer is expected to improve the page most."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from shopwalker.policy.plan import AT_A_GLANCE, Ask
from shopwalker.policy.settings import PolicySettings
from shopwalker.policy.wording import price_range
from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.prose import AUDIENCE, COLOR, MATERIAL, SIZE
from shopwalker.state import (
    Budget,
    Phase,
    SlotStatus,
    Status,
    Vocabulary,
)
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, OPEN_QUESTION

_OPTIONS = 5
_OPEN_AGAIN = 2  # messages after which the open question may come again
_COVERED = 0.4  # an attribute that most of the products lack is no question about their kind
_SHARED = 0.9  # an option that nearly all have decides nothing
_TEMPER = 0.2  # scores are surer of themselves than a person's first words deserve
Options = dict[str, Array]  # an answer, and which of the candidates it would keep


def choose_question(belief: Belief, index: Index, places: Array, settings: PolicySettings) -> Ask | None:
    """`places` are those of the candidates to ask about, the best first."""
    state, rows = belief.state, belief.rows[places]
    # A question would not bring what the shop lacks.
    unsold = not belief.fitting and any(wish.kind for wish in belief.evidence.wishes)
    if unsold or len(rows) <= AT_A_GLANCE or state.phase is Phase.EXPLORING:
        return None
    chances = np.exp(_TEMPER * (belief.scores[places] - belief.scores[places].max()), dtype=float)
    chances /= chances.sum()
    worth = np.where(np.arange(len(rows)) < settings.page, 1 / np.log2(np.arange(len(rows)) + 2), 0)
    shrugs = state.asking.shrugs + sum(slot.status is SlotStatus.ASKED for slot in state.slots)
    answers = PolicySettings().answers | dict(settings.answers)  # type: ignore[operator]

    def gain(attribute: str, improvement: float) -> float:
        chance: float = answers.get(attribute, answers[OPEN_QUESTION]) * settings.patience**shrugs
        return round(chance * improvement - settings.question_cost, 4)

    offered = dict(_askable(belief, index, rows, chances))
    if CATEGORY in offered and _aimless(belief, CATEGORY):
        offered = {CATEGORY: offered[CATEGORY]}  # nobody has a size before they know of what
    gains = {name: gain(name, _improvement(options, chances, worth)) for name, options in offered.items()}
    best = max(gains, key=lambda name: gains[name], default=None)
    if best and gains[best] > 0:
        return Ask(best, "its answer is expected to improve the page most", tuple(offered[best]), gains)
    # An open answer is taken to bring forward half of what the page leaves out.
    gains[OPEN_QUESTION] = gain(OPEN_QUESTION, float(chances[settings.page :].sum()) / 2)
    asked = state.asking.open_turn
    if gains[OPEN_QUESTION] > 0 and (asked is None or state.since(asked) > _OPEN_AGAIN):
        return Ask(OPEN_QUESTION, "no attribute pays, yet much is left off the page", (), gains)
    return None


def _aimless(belief: Belief, attribute: str) -> bool:
    """Whether this is the category, and we know no more than who it is for. That is worth asking twice."""
    unanswered = belief.state.slot(attribute).status in (SlotStatus.OPEN, SlotStatus.ASKED)
    return attribute == CATEGORY and unanswered and all(fact.attribute == AUDIENCE for fact in belief.request)


def _improvement(options: Options, chances: Array, worth: Array) -> float:
    """How much higher the wanted product is expected to stand, if its shopper picks one of its values."""
    keeps = np.array(list(options.values()))
    picks = keeps / np.maximum(1, keeps.sum(axis=0))
    return float((picks * chances * (worth[np.cumsum(keeps, axis=1) - 1] - worth)).sum())


def _askable(belief: Belief, index: Index, rows: Array, chances: Array) -> Iterator[tuple[str, Options]]:
    """The attributes not yet spoken of, each with the commonest values that the candidates have in stock."""
    facets, state = index.facets, belief.state
    offers, owners = facets.offers_of(rows)
    passing = belief.evidence.closest[offers]
    values, places = facets.held.gather(offers[passing])
    distinct, lines = np.unique(values, return_inverse=True)
    held = np.zeros((len(distinct), len(rows)), bool)
    held[lines, owners[passing][places]] = True
    shares = np.einsum("vr,r->v", held, chances)
    vocabulary = index.vocabulary
    banned = {
        (f.attribute, vocabulary.canonical(f.attribute, f.value)) for f in state.having(Status.EXCLUDED)
    }
    found: dict[str, dict[str, tuple[str, Array]]] = defaultdict(dict)
    lines = np.flatnonzero(facets.named[distinct])
    for line in lines[np.argsort(-shares[lines], kind="stable")[:100]].tolist():
        attribute, value, label, _ = facets.values[distinct[line]]
        # A shopper's size is theirs however many products have it.
        telling = shares[line] <= _SHARED or attribute == SIZE
        if telling and (attribute, value) not in banned and _recognised(attribute, value, label, vocabulary):
            found[attribute][value] = label, held[line]
    offered = {
        attribute: _options(attribute, values, chances, vocabulary)
        for attribute, values in found.items()
        if len(values) > 1
        and (state.slot(attribute).status is SlotStatus.OPEN or _aimless(belief, attribute))
    }
    offered[BUDGET] = _price_bands(
        facets.prices[belief.offers[belief.places(rows)]], index.catalog.at(int(rows[0])).currency
    )
    for attribute, options in offered.items():
        if len(options) > 1 and state.slot(attribute).status is SlotStatus.OPEN:
            covered = np.any(list(options.values()), axis=0) @ chances
            if covered >= _COVERED or attribute in (CATEGORY, AUDIENCE):
                yield attribute, options


def _recognised(attribute: str, value: str, label: str, vocabulary: Vocabulary) -> bool:
    """Whether a shopper would give a value as an answer. Listings of tools say "gold" of a colour."""
    declared = vocabulary.declared
    if attribute == AUDIENCE:
        return value in declared.get(AUDIENCE, ()) and value != "unisex"
    return "," not in label and not (attribute == MATERIAL and value in declared.get(COLOR, ()))


def _options(
    attribute: str, values: dict[str, tuple[str, Array]], chances: Array, vocabulary: Vocabulary
) -> Options:
    """The first few values that are no kinds of each other; everyday words, if those cover most products."""
    declared = vocabulary.declared.get(attribute, {})
    if attribute == SIZE:
        # As the schema lists them, then bare numbers. "Italian 40" is there as 40 already.
        places = {v: float(list(declared).index(v) - len(declared)) for v in values if v in declared}
        places |= {v: float(v) for v in values if v.replace(".", "", 1).isdecimal()}
        if not places:  # "250 g" and "1 kg", or "A4" and "A5"
            amounts = {value: next(iter(quantities(values[value][0])), None) for value in values}
            places = {v: min(low for _, low, _ in a.ranges()) if a else 0 for v, a in sorted(amounts.items())}
            values = {value: values[value] for value in places}
        commonest = [value for value in values if value in places][: 2 * _OPTIONS]
        return dict(values[value] for value in sorted(commonest, key=places.__getitem__))
    everyday = [value for value in values if value in declared]
    covered = bool(everyday) and np.any([values[value][1] for value in everyday], axis=0) @ chances > 0.35
    # A shop's own colours and materials are often trade names, which mean nothing to a shopper.
    plain = covered or attribute in (COLOR, MATERIAL)
    taken: list[str] = []
    for value in everyday if plain and attribute not in (CATEGORY, BRAND) else values:
        kin = (pair for other in taken for pair in ((value, other), (other, value)))
        if len(taken) < _OPTIONS and not any(vocabulary.narrows(attribute, *pair) for pair in kin):
            taken.append(value)
    return dict(values[value] for value in taken)


def _price_bands(prices: Array, currency: str | None) -> Options:
    known = np.sort(prices[prices > 0])
    thirds = [known[len(known) * third // 3] for third in (1, 2)] if len(known) else []
    rounded = [float(f"{price:.1g}") for price in thirds]
    # Two cuts with no price between them are one, or the bands would leave a gap.
    cuts = [None, *{int((known <= cut).sum()): cut for cut in rounded}.values(), None]
    bands = {
        price_range(Budget(low, high), currency): (prices >= (low or 0)) & (prices <= (high or np.inf))
        for low, high in pairwise(cuts)
    }
    return {band: keeps for band, keeps in bands.items() if keeps.any()}
