"""The act log: a dialogue is its fold, undo is its one operation, and it is what gets stored."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any, Self

from attrs import evolve, field, frozen

from shopwalker.fst.step import TABLES, Fired, Tables, step
from shopwalker.state import Act, EndOfMessage, Schema, State, Turn, Undo, default_schema
from shopwalker.state.codec import act_from_data, act_to_data

FORMAT = 1
_UNDONE = Turn("", (EndOfMessage(undone=True),))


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

    def open(self, acts: Iterable[Act]) -> Self:
        opening = tuple(acts)
        return evolve(self._fold(opening), opening=opening)

    def hear(self, text: str, acts: Iterable[Act]) -> Self:
        """Take the shopper's acts as one message."""
        said = tuple(acts)
        rest = tuple(act for act in said if not isinstance(act, Undo))
        dialogue = self
        for _ in range(len(said) - len(rest)):
            dialogue = dialogue._undo()
        end = EndOfMessage(undone=bool(said) and not rest)
        return evolve(
            evolve(dialogue, fired=())._fold((*rest, end)),
            turns=(*self.turns, Turn(text, (*said, end))),
            standing=(*dialogue.standing, Turn(text, (*rest, end))),
        )

    def note(self, acts: Iterable[Act]) -> Self:
        """Add the engine's own acts to the latest turn."""
        own = tuple(acts)
        turns, standing = (
            (*log[:-1], Turn(log[-1].text, log[-1].acts + own)) for log in (self.turns, self.standing)
        )
        return evolve(self._fold(own), turns=turns, standing=standing)

    def replay(self, turns: Iterable[Turn]) -> Self:
        dialogue = self
        for turn in turns:
            end = next(
                (i for i, act in enumerate(turn.acts) if isinstance(act, EndOfMessage)), len(turn.acts)
            )
            dialogue = dialogue.hear(turn.text, turn.acts[:end]).note(turn.acts[end + 1 :])
        return dialogue

    def to_data(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            **self._fingerprints(),
            "opening": [act_to_data(act) for act in self.opening],
            "turns": [
                {"text": turn.text, "acts": [act_to_data(act) for act in turn.acts]} for turn in self.turns
            ],
        }

    @classmethod
    def from_data(
        cls, data: Any, schema: Schema | None = None, tables: Tables = TABLES, *, other_rules: bool = False
    ) -> Self:
        """Replay a stored log. One written under other tables or another schema needs `other_rules`."""
        dialogue = cls(schema or default_schema(), tables)
        if not isinstance(data, dict) or not isinstance(data.get("format"), int):
            raise LogError("this is not an act log: it names no format version")
        if data["format"] != FORMAT:
            raise LogError(
                f"the log has format {data['format']}, and this release reads {FORMAT}: upgrade Shopwalker"
            )
        for rules, ours in dialogue._fingerprints().items():
            if data.get(rules) != ours and not other_rules:
                raise LogError(f"the log ran under the {rules} {data.get(rules)}, not the present {ours}")
        try:
            opening = [act_from_data(act) for act in data["opening"]]
            turns = [Turn(turn["text"], tuple(map(act_from_data, turn["acts"]))) for turn in data["turns"]]
        except (KeyError, TypeError, ValueError) as error:
            raise LogError(f"the log is damaged: {error}") from error
        return dialogue.open(opening).replay(turns)

    def _fold(self, acts: Iterable[Act]) -> Self:
        state, fired = self.state, self.fired
        for act in acts:
            state, rows = step(state, act, self.schema, self.tables)
            fired += rows
        return evolve(self, state=state, fired=fired)

    def _undo(self) -> Self:
        messages = [i for i, turn in enumerate(self.standing) if turn.acts[0] != _UNDONE.acts[0]]
        if not messages:
            return self
        standing = self.standing[: messages[-1]] + (_UNDONE,) * (len(self.standing) - messages[-1])
        acts = (*self.opening, *(act for turn in standing for act in turn.acts))
        return evolve(self, state=State(), standing=standing)._fold(acts)

    def _fingerprints(self) -> dict[str, str]:
        """Digests of all that a fold depends on. Reasons and word lists may change freely."""
        schema = self.schema
        rules = {
            "tables": [sorted((r.state, r.input, r.to, r.emit) for r in table.rows) for table in self.tables],
            "schema": [
                sorted((name, a.multiple, a.survives_override) for name, a in schema.attributes.items()),
                sorted((parent, sorted(set(children))) for parent, children in schema.dependencies.items()),
            ],
        }
        return {
            name: hashlib.sha256(json.dumps(rule).encode()).hexdigest()[:12] for name, rule in rules.items()
        }
