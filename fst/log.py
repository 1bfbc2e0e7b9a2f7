"""The act log: a dialogue is its fold, undo is its one operation, and it is what gets stored."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from attrs import evolve, field, frozen

from shopwalker.fst.step import Step, step
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, EndOfMessage, Remark, Schema, State, Turn, Undo, default_schema
from shopwalker.state.codec import act_from_data, act_to_data, structure

FORMAT = 1
_UNDONE = EndOfMessage(undone=True)


class LogError(ValueError):
    pass


@frozen
class Dialogue:
    """A log with its fold. `opening` holds the profile's acts, which precede every message.

    `standing` is `turns` with each undone one blanked, and `fired` the rows of the latest turn.
    """

    schema: Schema = field(factory=default_schema, repr=False)
    tables: Tables = field(default=TABLES, repr=False)
    opening: tuple[Act, ...] = ()
    turns: tuple[Turn, ...] = ()
    standing: tuple[Turn, ...] = ()
    state: State = field(factory=State)
    fired: tuple[Fired, ...] = ()
    step: Step = field(default=step, repr=False, eq=False, kw_only=True)

    def open(self, acts: Iterable[Act]) -> Self:
        """Take acts that precede the first message."""
        if self.turns:
            raise LogError("a dialogue cannot be opened after its first message")
        opening = _without(acts, EndOfMessage, Undo)
        state, fired = self._fold(self.state, opening)
        return evolve(self, opening=self.opening + opening, state=state, fired=self.fired + fired)

    def hear(self, text: str, acts: Iterable[Act]) -> Self:
        """Take the shopper's acts as one message."""
        said = _without(acts, EndOfMessage)
        # "Oops, undo that, thanks" is no message for a second undo to take back.
        only_undo = {type(act) for act in said} - {Remark} == {Undo}
        return self._message(text, said, EndOfMessage(only_undo))

    def note(self, acts: Iterable[Act]) -> Self:
        """Add the engine's own acts to the latest turn."""
        if not self.turns:
            return self.open(acts)
        own = _without(acts, EndOfMessage, Undo)
        turns, standing = (
            (*log[:-1], Turn(log[-1].text, log[-1].acts + own)) for log in (self.turns, self.standing)
        )
        state, fired = self._fold(self.state, own)
        return evolve(self, turns=turns, standing=standing, state=state, fired=self.fired + fired)

    def replay(self, turns: Iterable[Turn]) -> Self:
        dialogue = self
        for turn in turns:
            ends = ((at, act) for at, act in enumerate(turn.acts) if isinstance(act, EndOfMessage))
            at, end = next(ends, (len(turn.acts), EndOfMessage()))
            dialogue = dialogue._message(turn.text, turn.acts[:at], end).note(turn.acts[at + 1 :])
        return dialogue

    def to_data(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **self._fingerprints(),
            "opening": [act_to_data(act) for act in self.opening],
            "turns": [turn_to_data(turn) for turn in self.turns],
        }

    @classmethod
    def from_data(
        cls, data: Any, schema: Schema | None = None, tables: Tables = TABLES, *, other_rules: bool = False
    ) -> Self:
        """Replay a stored log. One written under other tables or another schema needs `other_rules`."""
        dialogue = cls(schema or default_schema(), tables)
        opening, turns = _entries(data)
        for rules, ours in dialogue._fingerprints().items():
            if data.get(rules) != ours and not other_rules:
                raise LogError(f"the log ran under the {rules} {data.get(rules)}, not the present {ours}")
        return dialogue.open(opening).replay(turns)

    def _message(self, text: str, said: tuple[Act, ...], end: EndOfMessage) -> Self:
        rest = tuple(act for act in said if not isinstance(act, Undo))
        state, standing = self.state, self.standing
        if len(rest) < len(said):
            standing = _undone(standing, len(said) - len(rest))
            state, _ = self._fold(State(), (*self.opening, *(act for turn in standing for act in turn.acts)))
        state, fired = self._fold(state, (*rest, end))
        return evolve(
            self,
            turns=(*self.turns, Turn(text, (*said, end))),
            standing=(*standing, Turn(text, (*rest, end))),
            state=state,
            fired=fired,
        )

    def _fold(self, state: State, acts: Iterable[Act]) -> tuple[State, tuple[Fired, ...]]:
        fired: list[Fired] = []
        for act in acts:
            state, rows = self.step(state, act, self.schema, self.tables)
            fired += rows
        return state, tuple(fired)

    def _fingerprints(self) -> dict[str, str]:
        """Digests of all that a fold depends on. Reasons and word lists may change freely."""
        schema = self.schema
        rules = [
            sorted((name, a.multiple, a.survives_override) for name, a in schema.attributes.items()),
            sorted((parent, sorted(set(children))) for parent, children in schema.dependencies.items()),
        ]
        return {"tables": _digest([table.behaviour for table in self.tables]), "schema": _digest(rules)}


def read_log(path: str | Path) -> tuple[list[Act], list[Turn]]:
    """The opening and the turns of a log saved as JSON, for replay under whatever rules."""
    try:
        return _entries(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        raise LogError(f"log {path}: {error}") from error


def _entries(data: Any) -> tuple[list[Act], list[Turn]]:
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise LogError("this is not an act log: it names no format version")
    if data["format"] != FORMAT:
        raise LogError(
            f"the log has format {data['format']}, and this release reads {FORMAT}: upgrade Shopwalker"
        )
    place, turns = "its opening", list[Turn]()
    try:
        opening = [act_from_data(act) for act in data["opening"]]
        place = "its turns"
        for turn in data["turns"]:
            place = f"turn {len(turns) + 1}"
            turns.append(Turn(structure(turn["text"], str), tuple(map(act_from_data, turn["acts"]))))
    except (KeyError, TypeError, ValueError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise LogError(f"the log is damaged in {place}: {cause}") from error
    return opening, turns


def _without(acts: Iterable[Act], *misplaced: type) -> tuple[Act, ...]:
    taken = tuple(acts)
    for act in taken:
        if isinstance(act, misplaced):
            raise LogError(f"{type(act).__name__} is out of place: only `hear` undoes and ends a message")
    return taken


def _undone(standing: tuple[Turn, ...], count: int) -> tuple[Turn, ...]:
    """The log with its last `count` messages blanked, and all that followed them."""
    messages = [at for at, turn in enumerate(standing) if _UNDONE not in turn.acts][-count:]
    kept = messages[0] if messages else len(standing)
    return standing[:kept] + (Turn("", (_UNDONE,)),) * (len(standing) - kept)


def _digest(rules: object) -> str:
    return hashlib.sha256(json.dumps(rules).encode()).hexdigest()[:12]


def turn_to_data(turn: Turn) -> dict[str, Any]:
    return {"text": turn.text, "acts": [act_to_data(act) for act in turn.acts]}
