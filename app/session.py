"""One conversation."""

from collections.abc import Iterable
from threading import Lock
from typing import Any

from shopwalker.explain import explain
from shopwalker.fst import Dialogue
from shopwalker.reply import Reply
from shopwalker.state import Act
from shopwalker.turn import Pipeline


class Session:
    """Comes from `Engine.start` or `Engine.restore`. A turn that fails leaves it as it was."""

    def __init__(self, pipeline: Pipeline, dialogue: Dialogue) -> None:
        self._pipeline, self._dialogue, self._lock = pipeline, dialogue, Lock()

    @property
    def dialogue(self) -> Dialogue:
        """The act log with its state, and the rows that fired in the latest turn."""
        return self._dialogue

    def say(self, text: str) -> Reply:
        return self._say(text, brief=False)

    def _say(self, text: str, *, brief: bool) -> Reply:
        if not isinstance(text, str):
            raise TypeError(f"a message is text, not {type(text).__name__}")
        with self._lock:
            self._dialogue, reply = self._pipeline.say(self._dialogue, text, brief=brief)
        return reply

    def apply(self, acts: Iterable[Act]) -> Reply:
        """Take a turn whose acts come from a reader of your own."""
        acts = list(acts)
        with self._lock:
            self._dialogue, reply = self._pipeline.apply(self._dialogue, acts)
        return reply

    def snapshot(self) -> dict[str, Any]:
        return self._dialogue.state.snapshot()

    def save(self) -> dict[str, Any]:
        """The act log as plain JSON data, for `Engine.restore`."""
        return self._dialogue.to_data()

    def explain(self, target: str | None = None) -> dict[str, Any]:
        """How the latest turn came about, and where the product `target` stood in it, as plain JSON data."""
        return explain(self._pipeline, self._dialogue, target)
