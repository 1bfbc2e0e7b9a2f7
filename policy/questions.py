"""The `storefront` objective's question: the one whose answer is expected to improve the page most."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from shopwalker.policy.plan import Ask
from shopwalker.policy.settings import PolicySettings
from shopwalker.policy.wording import price_range
from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.facets import Tier
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.prose import SIZE
from shopwalker.state import (
    Asked,
    Budget,
    Decline,
    Phase,
    Remark,
    SlotStatus,
    Status,
    Topic,
    Turn,
    Vocabulary,
)
from shopwalker.state.schema import BUDGET, OPEN_QUESTION
from shopwalker.state.words import key

_OPTIONS = 5
_SHARED = 0.9  # an option that nearly all have decides nothing
_TEMPER = 0.3  # scores are surer of themselves than a person's first words deserve
Options = dict[str, Array]  # an answer, and which of the candidates it would keep


def choose_question(
    belief: Belief, index: Index, rows: Array, turns: Sequence[Turn], settings: PolicySettings
) -> Ask | None:
    state = belief.state
    if len(rows) < 3 or state.phase is Phase.EXPLORING:
        return None
    chances = np.exp(_TEMPER * (belief.scores[rows] - belief.scores[rows].max()), dtype=float)
    chances /= chances.sum()
    worth = np.where(np.arange(len(rows)) < settings.page, 1 / np.log2(np.arange(len(rows)) + 2), 0)
    said = [act for turn in turns for act in turn.acts]
    shrugs = sum(isinstance(act, Decline) or act == Remark(Topic.DEFLECTION) for act in said)
    answers = PolicySettings().answers | dict(settings.answers)  # type: ignore[operator]

    def gain(attribute: str, improvement: float) -> float:
        chance: float = answers.get(attribute, answers[OPEN_QUESTION]) * settings.patience**shrugs
        return round(chance * improvement - settings.question_cost, 4)

    offered = dict(_askable(belief, index, rows, chances))
    gains = {name: gain(name, _improvement(options, chances, worth)) for name, options in offered.items()}
    best = max(gains, key=lambda name: gains[name], default=None)
    if best and gains[best] > 0:
        return Ask(best, "its answer is expected to improve the page most", tuple(offered[best]), gains)
    # An open answer is taken to bring forward half of what the page leaves out.
    gains[OPEN_QUESTION] = gain(OPEN_QUESTION, float(chances[settings.page :].sum()) / 2)
    if gains[OPEN_QUESTION] > 0 and Asked(OPEN_QUESTION) not in said[-12:]:
        return Ask(OPEN_QUESTION, "no attribute pays, yet much is left off the page", (), gains)
    return None


def _improvement(options: Options, chances: Array, worth: Array) -> float:
    """How much higher the wanted product is expected to stand, if its shopper picks one of its values."""
    keeps = np.array(list(options.values()))
    picks = keeps / np.maximum(1, keeps.sum(axis=0))
    return float((picks * chances * (worth[np.cumsum(keeps, axis=1) - 1] - worth)).sum())


def _askable(belief: Belief, index: Index, rows: Array, chances: Array) -> Iterator[tuple[str, Options]]:
    """The attributes not yet spoken of, each with the commonest values that the candidates have in stock."""
    facets, state = index.facets, belief.state
    offers, owners = facets.offers_of(rows)
    passing = belief.filtered.passing[offers]
    values, places = facets.held.gather(offers[passing])
    distinct, lines = np.unique(values, return_inverse=True)
    held = np.zeros((len(distinct), len(rows)), bool)
    held[lines, owners[passing][places]] = True
    shares = held @ chances
    banned = {
        (f.attribute, index.vocabulary.canonical(f.attribute, f.value)) for f in state.having(Status.EXCLUDED)
    }
    chosen: dict[str, dict[str, tuple[str, Array]]] = defaultdict(dict)
    for line in np.argsort(-shares, kind="stable")[:150]:
        attribute, value, label, _ = facets.values[distinct[line]]
        taken = chosen[attribute]
        # A shopper's size is theirs whatever the others' are, so sizes are all offered.
        enough = (
            len(taken) == 2 * _OPTIONS
            if attribute == SIZE
            else len(taken) == _OPTIONS or shares[line] > _SHARED
        )
        if enough or (attribute, value) in banned:
            continue
        # A mere heading ("sleeve length") is nothing that listings themselves name.
        named = 5 * len(facets.holders(attribute, value, Tier.NAMED)) > len(facets.holders(attribute, value))
        family = index.vocabulary.family
        if named and not any(v in family(attribute, value) or value in family(attribute, v) for v in taken):
            taken[value] = label, held[line]
    offered = {attribute: dict(taken.values()) for attribute, taken in chosen.items()}
    offered[SIZE] = _in_order(offered.get(SIZE, {}), index.vocabulary)
    offered[BUDGET] = _price_bands(
        facets.prices[belief.offers[rows]], index.catalog.at(int(rows[0])).currency
    )
    for attribute, options in offered.items():
        if len(options) > 1 and state.slot(attribute).status is SlotStatus.OPEN:
            yield attribute, options


def _in_order(sizes: Options, vocabulary: Vocabulary) -> Options:
    """Named sizes as the schema lists them, then bare numbers. "Italian 40" is there as 40 already."""
    named = list(vocabulary.declared.get(SIZE, ()))
    places: dict[str, tuple[int, float]] = {
        size: (0, named.index(key(size))) for size in sizes if key(size) in named
    }
    places |= {size: (1, float(size)) for size in sizes if size.replace(".", "", 1).isdecimal()}
    return {size: sizes[size] for size in sorted(places, key=places.__getitem__)}


def _price_bands(prices: Array, currency: str | None) -> Options:
    known = np.sort(prices[prices > 0])
    thirds = [known[len(known) * third // 3] for third in (1, 2)] if len(known) else []
    cuts = [None, *sorted({float(f"{price:.1g}") for price in thirds}), None]
    bands = {
        price_range(Budget(low, high), currency): (prices >= (low or 0)) & (prices <= (high or np.inf))
        for low, high in zip(cuts, cuts[1:], strict=False)  # noqa: RUF007
    }
    return {band: keeps for band, keeps in bands.items() if keeps.any()}
