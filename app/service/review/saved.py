"""The review of a file from `evaluate --out`, which holds each explanation as it was at the time."""

from typing import Any

from shopwalker.service.conversations import Refusal

_HISTORY = ("understood", "acts", "rows", "snapshot", "intent", "question", "products")


class SavedRun:
    """Sample ids may repeat or hold anything, so a session's key is its position."""

    def __init__(self, run: dict[str, Any]) -> None:
        self._run = run
        self._sessions = {str(i): session for i, session in enumerate(run["agents"][0]["sessions"])}

    def overview(self, limit: int | None, offset: int) -> dict[str, Any]:
        ours, *others = self._run["agents"]
        metrics = [
            ("all", ours["overall"]),
            *ours["scenarios"].items(),
            *((f"all, by {other['name']}", other["overall"]) for other in others),
        ]
        total = len(self._sessions)
        end = offset + (limit or total)
        return {
            "kind": self._run["kind"],
            "metrics": [{"name": name, **figures} for name, figures in metrics],
            "sessions": [_line(*item) for item in list(self._sessions.items())[offset:end]],
            "total": total,
            "next": end if end < total else None,
        }

    def session(self, key: str, explain: bool) -> dict[str, Any]:
        session = self._find(key)
        return {
            "target": self._run["titles"].get(session["target"], session["target"]),
            "target_id": session["target"],
            "problems": session["problems"],
            "turns": [
                {
                    **{name: turn[name] for name in ("message", "reply", "counts", "error")},
                    **{name: turn["explain"][name] for name in _HISTORY if turn["explain"]},
                    "explain": turn["explain"] if explain else None,
                }
                for turn in session["turns"]
            ],
        }

    def explanation(self, key: str, turn: int) -> dict[str, Any] | None:
        turns = self._find(key)["turns"]
        if turn > len(turns):
            raise Refusal(404, "the session has no such turn")
        found: dict[str, Any] | None = turns[turn - 1]["explain"]
        return found

    def _find(self, key: str) -> dict[str, Any]:
        if key not in self._sessions:
            raise Refusal(404, "the run has no such session")
        found: dict[str, Any] = self._sessions[key]
        return found


def _line(key: str, session: dict[str, Any]) -> dict[str, Any]:
    turns = session["turns"]
    unclear = [i for i, turn in enumerate(turns) if turn["explain"] and not turn["explain"]["understood"]]
    return {
        "key": key,
        **{name: session[name] for name in ("id", "scenario", "hit_turn", "rank")},
        "miss": not session["score"],
        "messages": [turn["message"] for turn in turns],
        "unclear": unclear,
        "findings": [{"kind": "unclear", "subject": turns[i]["message"], "turn": i} for i in unclear],
    }
