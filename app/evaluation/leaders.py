"""The method of the benchmark's leading entrants, rebuilt from their reports.

It keeps the products whose own shopper would have said exactly what was said, most rated first,
always asks the open question, and shows one product a turn until only ties are left.
"""

from collections import defaultdict
from pathlib import Path
from typing import Any

from attrs import define, field

from shopwalker.evaluation.wordings import Wording
from shopwalker.retrieval.card import RANKS, TURNS, hard_and_soft, hit_score, shelf
from shopwalker.retrieval.files import FileSettings, read_catalogs
from shopwalker.state.schema import OPEN_QUESTION

say = Wording().say
DEFLECTION = say("deflection", attribute=OPEN_QUESTION)

# A product's id, the item that an override would name, and the items that its shopper has yet to tell.
Candidate = tuple[str, str, tuple[str, ...]]


@define
class Hunt:
    candidates: list[Candidate] = field(factory=list)
    awaits_override: bool = False


class Leaders:
    def __init__(self, catalog_path: str) -> None:
        products, _ = read_catalogs([Path(catalog_path)], FileSettings())
        self._by_opening: dict[str, list[Candidate]] = defaultdict(list)
        self._override_openings = set()
        self._hunts: dict[str, Hunt] = {}
        for product in sorted(products, key=lambda product: -product.rating_count):
            (hard, soft), place = hard_and_soft(product), shelf(product)
            whole = (product.id, hard[0], hard + soft)
            leaning = say("leaning", soft[-1], shelf=place)
            self._override_openings.add(leaning)
            self._by_opening[leaning].append(whole)
            self._by_opening[say("exploring", shelf=place)].append(whole)
            self._by_opening[say("buying", hard[0], shelf=place)].append(_told(whole, hard[:1]))

    def reset(self, session_id: str, user_profile: dict[str, Any]) -> None:
        self._hunts[session_id] = Hunt()

    def respond(self, session_id: str, user_message: str, turn: int, top_k: int) -> dict[str, Any]:
        hunt = self._hunts[session_id]
        if turn == 1:
            hunt.candidates = self._by_opening.get(user_message, [])
            hunt.awaits_override = user_message in self._override_openings
        elif overriding := [c for c in hunt.candidates if say("override", c[1]) == user_message]:
            hunt.candidates, hunt.awaits_override = [_told(c, c[1:2]) for c in overriding], False
        elif user_message != DEFLECTION:
            answering = [_told(c, c[2][:2]) for c in hunt.candidates if _answer(c) == user_message]
            hunt.candidates = answering or hunt.candidates
        width = _width(hunt.candidates, turn)
        shown = hunt.candidates[:width]
        if not hunt.awaits_override:
            hunt.candidates = hunt.candidates[width:]
        return {
            "message": "What else matters to you?",
            "ask_attribute": OPEN_QUESTION,
            "recommendations": [{"parent_asin": candidate[0]} for candidate in shown],
        }


def _told(candidate: Candidate, items: tuple[str, ...]) -> Candidate:
    return candidate[0], candidate[1], tuple(item for item in candidate[2] if item not in items)


def _answer(candidate: Candidate) -> str:
    return say("answer" if candidate[2] else "nothing", *candidate[2][:2], attribute=OPEN_QUESTION)


def _width(candidates: list[Candidate], turn: int) -> int:
    """One while the shopper may have more to tell; then this turn's share of the best slots left."""
    if any(untold for _, _, untold in candidates):
        return 1
    slots = [(later, rank) for later in range(turn, TURNS + 1) for rank in range(1, RANKS + 1)]
    best = sorted(slots, key=lambda slot: -hit_score(*slot))[: len(candidates)]
    return sum(later == turn for later, _ in best)
