"""The review of stored conversations. What was stored is shown as it was; only evidence is worked out afresh.

Real shoppers have no hidden target, so the product that they chose stands in for it.
"""

from collections.abc import Iterator
from contextlib import suppress
from statistics import fmean
from typing import Any

from shopwalker.fst import Dialogue, LogError
from shopwalker.service.conversations import Conversations, Refusal, Stored
from shopwalker.service.review.findings import Turns, findings, titles
from shopwalker.service.transcript import said
from shopwalker.state import Accept, AddToCart, Reject, RemoveFromCart
from shopwalker.state.codec import act_from_data

_PAGE = 500
_NO_CATALOG = (
    "No evidence can be worked out, as the catalog that this was held on was not given: use --catalog."
)
_CHOOSING = {act.__name__ for act in (Accept, AddToCart, Reject, RemoveFromCart)}


class StoredConversations:
    """Without `own_catalog`, the engine's is a stand-in, and counts only if it has all that was shown."""

    def __init__(self, conversations: Conversations, own_catalog: bool = True) -> None:
        self._conversations, self._own_catalog = conversations, own_catalog

    def overview(self, limit: int | None, offset: int) -> dict[str, Any]:
        ids, end = self._conversations.store.latest("conversation"), offset + (limit or _PAGE)
        sessions = []
        for id in ids[offset:end]:
            with suppress(Refusal, LogError):  # just expired, or written by a newer release
                sessions.append(self._line(id, self._conversations.read(id)))
        sessions = [session for session in sessions if session["messages"]]
        groups = {"all": sessions} if sessions else {}
        for session in sessions:
            groups.setdefault(session["scenario"], []).append(session)
        metrics = [
            {
                "name": name,
                "count": len(group),
                "chosen": fmean(not session["miss"] for session in group),
                "turns": fmean(len(session["messages"]) for session in group),
            }
            for name, group in groups.items()
        ]
        paging = {"total": len(ids), "next": end if end < len(ids) else None}
        return {"kind": "conversations", "metrics": metrics, "sessions": sessions, **paging}

    def session(self, key: str, explain: bool) -> dict[str, Any]:
        stored = self._conversations.read(key)
        turns, problems = stored.turns(), []
        chosen, comparable = self._choice(stored, turns), self._comparable(turns)
        present = self._conversations.engine.dialogue_rules.to_data()
        if any(stored.head["log"][rules] != present[rules] for rules in ("tables", "schema")):
            problems.append("The rules have changed since, so the state and the rows are worked out afresh.")
        return {
            "target": titles(turns).get(chosen, chosen) if chosen else None,
            "target_id": chosen,
            "problems": problems if comparable else [*problems, _NO_CATALOG],
            "turns": [
                {
                    **self._history(turn, comparable),
                    **fold,
                    "explain": self.explanation(key, number) if explain else None,
                }
                for number, (turn, fold) in enumerate(zip(turns, self._folds(stored), strict=True), 1)
            ],
        }

    def explanation(self, key: str, turn: int) -> dict[str, Any] | None:
        stored = self._conversations.read(key)
        turns = stored.turns()
        if turn > len(turns):
            raise Refusal(404, "the conversation has no such turn")
        if not self._comparable(turns):
            return None
        return stored.restore(self._conversations.engine, turn).explain(self._choice(stored, turns))

    def _comparable(self, turns: Turns) -> bool:
        return self._own_catalog or all(id in self._conversations.engine.catalog for id in titles(turns))

    def _history(self, turn: dict[str, Any], comparable: bool) -> dict[str, Any]:
        catalog, reply = self._conversations.engine.catalog, turn["reply"]
        return {
            "message": said(turn),
            "reply": reply["message"],
            "counts": True,
            "error": None,
            "understood": reply["understood"],
            "question": reply["question"],
            "products": [
                {"id": each["id"], "title": each["title"], "gone": comparable and each["id"] not in catalog}
                for each in reply["products"]
            ],
            "acts": turn["log"]["acts"],
            "same_catalog": turn.get("catalog") == catalog.digest,
        }

    def _folds(self, stored: Stored) -> Iterator[dict[str, Any]]:
        """The state after each turn. It needs no catalog, so under the same rules it is history too."""
        engine = self._conversations.engine
        whole = stored.restore(engine).dialogue
        dialogue = engine.dialogue_rules.open(whole.opening)
        for turn in whole.turns:
            dialogue = dialogue.replay([turn])
            yield _fold(dialogue)

    def _line(self, id: str, stored: Stored) -> dict[str, Any]:
        turns = stored.turns()
        chosen = self._choice(stored, turns)
        showings = (
            (number, place)
            for number, turn in enumerate(turns, 1)
            for place, product in enumerate(turn["reply"]["products"], 1)
            if product["id"] == chosen
        )
        hit_turn, place = next(showings, (None, None))
        return {
            "key": id,
            "id": id[:8],
            "time": stored.head["time"],
            "shopper": stored.head["shopper"],
            "scenario": "known shopper" if stored.head["shopper"] else "anonymous",
            "hit_turn": hit_turn,
            "rank": place,
            "miss": chosen is None,
            "messages": [said(turn) for turn in turns],
            "unclear": [i for i, turn in enumerate(turns) if not turn["reply"]["understood"]],
            "findings": findings(turns),
        }

    def _choice(self, stored: Stored, turns: Turns) -> str | None:
        """The product that was chosen last, of those not since undone, rejected or taken out of the cart."""
        logged = [act for turn in turns for act in turn["log"]["acts"]]
        acts = [act_from_data(act) for act in logged if act["act"] in _CHOOSING]
        if acts and any(act["act"] == "Undo" for act in logged):
            standing = stored.restore(self._conversations.engine).dialogue.standing
            acts = [act for turn in standing for act in turn.acts]
        chosen: list[str] = []
        for act in acts:
            match act:
                case Accept(product=str(product)) | AddToCart(product=product):
                    chosen.append(product)
                case Reject(product=dropped) | RemoveFromCart(product=dropped):
                    chosen = [product for product in chosen if dropped not in (None, product)]
        return chosen[-1] if chosen else None


def _fold(dialogue: Dialogue) -> dict[str, Any]:
    state = dialogue.state
    estimate = state.estimate
    return {
        "rows": [fired.to_data() for fired in dialogue.fired],
        "snapshot": state.snapshot(),
        "order": state.browsing.order,
        "intent": estimate
        and {"mean": estimate.mean, "variance": estimate.variance, "symbol": estimate.intent},
    }
