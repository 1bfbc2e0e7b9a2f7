"""The `benchmark` objective: plan the question and the page together, by filling the best (turn, rank) slots.

An answer splits the candidates into groups, and each group gets pages of its own in later turns. From the
likeliest down, each candidate takes the best slot that is left on any page it could be on. The slots taken
in this turn are the page, and the sum over all of them is the worth of the question.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from shopwalker.policy.plan import Ask, Plan
from shopwalker.policy.settings import PolicySettings
from shopwalker.retrieval.arrays import Array, top
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.card import CLASSES, RANKS, TURNS, Cards, hit_score
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.settings import CERTAIN
from shopwalker.state import Phase, SlotStatus
from shopwalker.state.schema import OPEN_QUESTION

_WORTH = [[hit_score(turn, rank) for rank in range(1, RANKS + 1)] + [0] for turn in range(TURNS + 1)]
_CANDIDATES = TURNS * RANKS
_ANSWERS = 3  # after so many, a shopper has said all that there is to say
_OPEN = Ask(OPEN_QUESTION, "a shopper with words of their own can answer this one best")
Groups = Sequence[Sequence[int]]  # for this turn and each later one, the group of each candidate


def plan(belief: Belief, index: Index, settings: PolicySettings) -> Plan:
    state = belief.state
    seen = _seen(belief, index, settings)
    belief = belief.adding("seen", seen)
    cards = belief.evidence.card.cards
    if cards and len(held := np.flatnonzero(belief.holding(cards.rows) & (seen == 0))):
        likeliest = belief.rows[held[top(belief.scores[held], _CANDIDATES)]]
        cards = cards.only(cards.rows.searchsorted(likeliest.astype(cards.rows.dtype)))
        rows, (ask, page) = cards.rows, _card_question(cards, belief, index, settings)
    else:
        rows, asking = belief.rows[top(belief.scores, _CANDIDATES)], state.phase is not Phase.EXPLORING
        ask = _OPEN if asking else None
        to_come = max(0, _ANSWERS + 1 - state.turn) if asking else 0
        page = _split_page(len(rows), min(state.turn, TURNS), settings.split, to_come)
    return Plan(belief, rows[page if settings.plan_width else slice(RANKS)].tolist(), ask)


@lru_cache(maxsize=256)
def _split_page(count: int, turn: int, split: float, answers: int) -> list[int]:
    """The page, if each of some answers splits the candidates into so many parts."""
    parts = [round(split**given) for given in range(answers + 1)]
    return _fill([[place % each for place in range(count)] for each in parts], turn)[1]


def _seen(belief: Belief, index: Index, settings: PolicySettings) -> Array:
    """Shown without a hit is ruled out, unless a later message was a change of mind that we missed."""
    state, shown, seen = belief.state, belief.state.browsing.seen, np.zeros_like(belief.scores)
    card, wished = belief.evidence.card, max([fact.turn for fact in state.wanted()], default=0)
    items = () if card.cards else state.products.values()
    once = shown.intersection([item.id for item in items if item.times == 1 and item.turn < wished])
    for ids, worth in ((shown - once, -CERTAIN * (2 + len(card.fits))), (once, -settings.passed_over)):
        if ids:
            seen[belief.holding(index.catalog.rows(ids))] = worth
    return seen


def _card_question(
    cards: Cards, belief: Belief, index: Index, settings: PolicySettings
) -> tuple[Ask | None, list[int]]:
    state = belief.state
    chances = np.exp(settings.popular * index.popularity[cards.rows])
    chances /= chances.sum()
    if not cards.untold.any():
        return None, _split_page(len(chances), min(state.turn, TURNS), 1, 0)
    classes = [CLASSES[number] for number in sorted(set(cards.classes[cards.untold].tolist()))]
    askable = [name for name in classes if state.slot(name).status in (SlotStatus.OPEN, SlotStatus.FILLED)]
    planning = settings.plan_questions and len(chances) > 2
    outcomes = _groups(cards, [OPEN_QUESTION, *(askable if planning else ())])
    filled = {name: _fill(groups, state.turn) for name, groups in outcomes.items()}
    worth = {name: float(chances @ worths) for name, (worths, _) in filled.items()}
    best = max(worth, key=lambda name: round(worth[name], 6))
    gains = {name: round(worth[name] - worth[OPEN_QUESTION], 5) for name in worth}
    why = "its answers split the likely cards best; gains are against the open one"
    return Ask(best, why, (), gains), filled[best][1]


def _groups(cards: Cards, questions: Sequence[str]) -> dict[str, Groups]:
    """The groups that each question makes, and then the open one while anything is untold."""
    count = len(cards.rows)
    first, second = np.concatenate([cards.answers(question) for question in questions], axis=1)
    cards = cards.only(np.arange(len(first)) % count)  # a copy for each question, so that all go on at once
    heard = [np.zeros_like(first)]
    while True:
        heard.append((heard[-1] * np.uint64(31) + first) * np.uint64(31) + second)
        cards = cards.told(first, second)
        if not cards.untold.any():
            by_question = np.reshape(heard, (len(heard), -1, count)).swapaxes(0, 1)
            return dict(zip(questions, by_question.tolist(), strict=True))
        first, second = cards.answers(OPEN_QUESTION)


def _fill(groups: Groups, turn: int) -> tuple[list[float], list[int]]:
    """The worth of the slot that each candidate takes, and the candidates that take one in this turn."""
    now = min(turn, TURNS)
    pages: list[tuple[list[float], Sequence[int], dict[int, int]]] = [
        (_WORTH[later], groups[min(later - now, len(groups) - 1)], {}) for later in range(now, TURNS + 1)
    ]
    worths, page = [], []
    for candidate in range(len(groups[0])):
        best, chosen = 0.0, None
        for each in pages:
            worth, group, taken = each
            if worth[0] <= best:
                break
            if (slot := worth[taken.get(group[candidate], 0)]) > best:
                best, chosen = slot, each
        worths.append(best)
        if chosen:
            _, group, taken = chosen
            taken[group[candidate]] = taken.get(group[candidate], 0) + 1
            if chosen is pages[0]:
                page.append(candidate)
    return worths, page
