"""What the review page shows, from a saved evaluation or from the store."""

from contextlib import suppress
from statistics import fmean
from typing import Any, Protocol

from shopwalker.fst import LogError
from shopwalker.service.conversations import Conversations, Refusal, Stored


class Reviewed(Protocol):
    def overview(self, limit: int | None) -> dict[str, Any]:
        """The `kind` of material, its `metrics` by scenario, and a line on each of its `sessions`."""

    def session(self, key: str) -> dict[str, Any]:
        """The `turns` of one session, each with its explanation."""


class SavedRun:
    """Sample ids may repeat or hold anything, so a session's key is its position."""

    def __init__(self, run: dict[str, Any]) -> None:
        self._run = run
        self._sessions = {str(i): session for i, session in enumerate(run["agents"][0]["sessions"])}

    def overview(self, limit: int | None) -> dict[str, Any]:
        ours, *others = self._run["agents"]
        metrics = [
            ("all", ours["overall"]),
            *ours["scenarios"].items(),
            *((f"all, by {other['name']}", other["overall"]) for other in others),
        ]
        return {
            "kind": self._run["kind"],
            "metrics": [{"name": name, **figures} for name, figures in metrics],
            "sessions": [
                {
                    "key": key,
                    **{name: session[name] for name in ("id", "scenario", "hit_turn", "rank")},
                    "miss": not session["score"],
                    "messages": [turn["message"] for turn in session["turns"]],
                    "unclear": [i for i, turn in enumerate(session["turns"]) if _unclear(turn["explain"])],
                }
                for key, session in list(self._sessions.items())[:limit]
            ],
        }

    def session(self, key: str) -> dict[str, Any]:
        if key not in self._sessions:
            raise Refusal(404, "the run has no such session")
        session = self._sessions[key]
        return {
            "target": self._run["titles"].get(session["target"], session["target"]),
            "problems": session["problems"],
            "turns": [
                {name: turn[name] for name in ("message", "reply", "counts", "error", "explain")}
                for turn in session["turns"]
            ],
        }


class StoredConversations:
    """Real shoppers have no hidden target, so the product that they chose stands in for it."""

    def __init__(self, conversations: Conversations) -> None:
        self._conversations = conversations

    def overview(self, limit: int | None) -> dict[str, Any]:
        sessions = []
        for id in self._conversations.store.latest("conversation", limit or 500):
            with suppress(Refusal, LogError):  # just expired, or written by a newer release
                sessions.append(_line(id, self._conversations.read(id)))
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
        return {"kind": "conversations", "metrics": metrics, "sessions": sessions}

    def session(self, key: str) -> dict[str, Any]:
        engine, stored = self._conversations.engine, self._conversations.read(key)
        turns = stored.turns()
        chosen, _, _ = _choice(turns)
        target = chosen["id"] if chosen else None
        return {
            "target": chosen["title"] if chosen else None,
            "problems": [],
            "turns": [
                {
                    "message": _message(turn),
                    "reply": turn["reply"]["message"],
                    "counts": True,
                    "error": None,
                    "explain": stored.restore(engine, number).explain(target),
                }
                for number, turn in enumerate(turns, 1)
            ],
        }


def _unclear(about_turn: dict[str, Any] | None) -> bool:
    return about_turn is not None and not about_turn["understood"]


def _message(turn: dict[str, Any]) -> str:
    removed = turn["request"].get("removed")
    return (
        f"(removed {removed['attribute']}: {removed['value']})" if removed else str(turn["request"]["text"])
    )


def _line(id: str, stored: Stored) -> dict[str, Any]:
    turns = stored.turns()
    chosen, hit_turn, rank = _choice(turns)
    return {
        "key": id,
        "id": id[:8],
        "scenario": "known shopper" if stored.head["shopper"] else "anonymous",
        "hit_turn": hit_turn,
        "rank": rank,
        "miss": chosen is None,
        "messages": [_message(turn) for turn in turns],
        "unclear": [i for i, turn in enumerate(turns) if _unclear(turn["reply"])],
    }


def _choice(turns: list[dict[str, Any]]) -> tuple[dict[str, Any] | None, int | None, int | None]:
    """The product that was chosen last, with the turn and rank at which it was first shown."""
    taken = [act["product"] for turn in turns for act in turn["log"]["acts"] if act["act"] == "Accept"]
    for number, turn in enumerate(turns, 1):
        for rank, product in enumerate(turn["reply"]["products"], 1):
            if [product["id"]] == taken[-1:]:
                return product, number, rank
    return None, None, None
