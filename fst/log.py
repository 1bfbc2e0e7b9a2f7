"""The act log: a dialogue is its fold, undo is its one operation, and it is what gets stored."""

import hashlib
import json
from collections.abc import Container, Iterable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, Self

from attrs import Factory, field, frozen

from shopwalker.fst import released
from shopwalker.fst.resolve import Rules, resolve
from shopwalker.fst.step import Step, step
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import (
    Act,
    Bind,
    EndOfMessage,
    Exclude,
    OverrideReset,
    Remark,
    Schema,
    State,
    Turn,
    Undo,
    Vocabulary,
    default_schema,
)
from shopwalker.state.codec import act_from_data, act_to_data, structure
from shopwalker.state.copies import changed
from shopwalker.state.facts import Sentence, Source

FORMAT = 2
_UNDONE = EndOfMessage(undone=True)


class LogError(ValueError):
    pass


@frozen(slots=False)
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
    vocabulary: Vocabulary = field(
        default=Factory(lambda self: Vocabulary(self.schema), takes_self=True),
        repr=False,
        eq=False,
        kw_only=True,
    )

    def open(self, acts: Iterable[Act]) -> Self:
        """Take acts that precede the first message."""
        if self.turns:
            raise LogError("a dialogue cannot be opened after its first message")
        opening = _without(acts, EndOfMessage, Undo)
        state, fired = self._fold(self.state, opening)
        return changed(self, opening=self.opening + opening, state=state, fired=self.fired + fired)

    def hear(self, text: str, acts: Iterable[Act]) -> Self:
        """Resolve the shopper's acts, and take them as one message."""
        said = _without(acts, EndOfMessage)
        undos, rest = _undos(said)
        state, standing = self._undoing(len(undos))
        rules = Rules(self.vocabulary, self.tables, self.opening, lambda *given: self._fold(*given)[0])
        resolved, end = resolve(rest, state, rules)
        # "Oops, undo that, thanks" is no message for a second undo to take back.
        if undos and end.aside and all(isinstance(act, Remark) for act in rest):
            end = _UNDONE
        return self._message(text, (*undos, *resolved, end), state, standing)

    def met_by(self, acts: Sequence[Act]) -> State:
        """The state that a message's acts apply to, once its undos have taken effect."""
        return self._undoing(len(_undos(acts)[0]))[0]

    def note(self, acts: Iterable[Act]) -> Self:
        """Add the engine's own acts to the latest turn."""
        if not self.turns:
            return self.open(acts)
        own = _without(acts, EndOfMessage, Undo)
        turns, standing = _extended(self.turns, own), _extended(self.standing, own)
        state, fired = self._fold(self.state, own)
        return changed(self, turns=turns, standing=standing, state=state, fired=self.fired + fired)

    def replay(self, turns: Iterable[Turn]) -> Self:
        dialogue = self
        for turn in turns:
            ends = ((at, act) for at, act in enumerate(turn.acts) if isinstance(act, EndOfMessage))
            at, end = next(ends, (len(turn.acts), EndOfMessage()))
            undone = dialogue._undoing(len(_undos(turn.acts[:at])[0]))
            dialogue = dialogue._message(turn.text, (*turn.acts[:at], end), *undone).note(turn.acts[at + 1 :])
        return dialogue

    def to_data(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "tables": _digest([table.behaviour for table in self.tables]),
            "schema": _schema_digest(self.schema),
            "opening": [act_to_data(act) for act in self.opening],
            "turns": [turn_to_data(turn) for turn in self.turns],
        }

    @classmethod
    def from_data(
        cls, data: Any, schema: Schema | None = None, tables: Tables = TABLES, *, other_rules: bool = False
    ) -> Self:
        """Replay a stored log. One written under other tables or another schema needs `other_rules`."""
        return cls(schema or default_schema(), tables).restore(data, other_rules=other_rules)

    def restore(self, data: Any, *, other_rules: bool = False) -> Self:
        """Replay a stored log into this dialogue, which must be empty."""
        opening, turns = _entries(data)
        for rules, ours in () if other_rules else self._digests(data["format"]).items():
            if data.get(rules) not in ours:
                raise LogError(
                    f"the log ran under the {rules} {data.get(rules)}, not the present {ours[0]}:"
                    " pass other_rules=True to replay it under these"
                )
        return self.open(opening).replay(turns)

    def _digests(self, format: int) -> dict[str, list[str]]:
        """What a log of this format says of these rules."""
        if format == FORMAT:
            ours = self.to_data()
            return {rules: [ours[rules]] for rules in ("tables", "schema")}
        schemas = [_schema_digest(self.schema, lacking) for lacking in (released.later_attributes(), ())]
        return {"tables": [_digest(released.behaviours(self.tables))], "schema": schemas}

    def _undoing(self, count: int) -> tuple[State, tuple[Turn, ...]]:
        """The state and the standing turns, with so many messages taken back."""
        if not count:
            return self.state, self.standing
        standing, (state, _) = _undone(self.standing, count), self._fold(State(), self.opening)
        for turn in standing:
            state, _ = self._fold(state, _with_sentence(turn, state))
        return state, standing

    def _message(self, text: str, said: tuple[Act, ...], state: State, standing: tuple[Turn, ...]) -> Self:
        turn = Turn(text, _undos(said)[1])
        # An undo has its row, for the reply to go by, but only the log gives it effect. A user's own
        # `step` never meets it.
        undone = step(state, Undo(), self.schema, self.tables)[1] if standing is not self.standing else ()
        state, fired = self._fold(state, _with_sentence(turn, state))
        turns = (*self.turns, Turn(text, said))
        return changed(self, turns=turns, standing=(*standing, turn), state=state, fired=undone + fired)

    def _fold(self, state: State, acts: Iterable[Act]) -> tuple[State, tuple[Fired, ...]]:
        fired: list[Fired] = []
        for act in acts:
            state, rows = self.step(state, act, self.schema, self.tables)
            fired += rows
        return state, tuple(fired)


def _extended(log: tuple[Turn, ...], acts: tuple[Act, ...]) -> tuple[Turn, ...]:
    return (*log[:-1], Turn(log[-1].text, log[-1].acts + acts))


def _undos(said: Sequence[Act]) -> tuple[tuple[Act, ...], tuple[Act, ...]]:
    """The undos among some acts, and the others."""
    undos = tuple([act for act in said if isinstance(act, Undo)])
    return undos, tuple([act for act in said if not isinstance(act, Undo)] if undos else said)


def _with_sentence(turn: Turn, state: State) -> Iterable[Act]:
    """The turn's acts, each that states a fact with the sentence that it came from."""
    if not turn.text:
        return turn.acts
    said = list(takewhile(lambda act: not isinstance(act, EndOfMessage), turn.acts))
    stating = {
        at: act
        for at, act in enumerate(said)
        if isinstance(act, (Bind, Exclude)) and act.source is not Source.PROFILE
    }
    sentence = Sentence(
        turn.text,
        state.turn + 1,
        answers=state.question.attribute if state.question else None,
        stated=len({(act.attribute, act.value) for act in stating.values()}),
        plain=all(isinstance(act, (Bind, Remark)) for act in said),
        overrides=OverrideReset in map(type, said),
    )
    return (
        changed(stating[at], sentence=sentence) if at in stating else act for at, act in enumerate(turn.acts)
    )


def _schema_digest(schema: Schema, lacking: Container[str] = ()) -> str:
    """A digest of all in a schema that a fold depends on. Its word lists may change freely."""
    attributes = [
        (name, a.multiple, a.survives_override)
        for name, a in schema.attributes.items()
        if name not in lacking
    ]
    children = [
        (parent, sorted({child for child in below if child not in lacking}))
        for parent, below in schema.dependencies.items()
        if parent not in lacking
    ]
    return _digest([sorted(attributes), sorted(children)])


def read_log(path: str | Path) -> tuple[list[Act], list[Turn]]:
    """The opening and the turns of a log saved as JSON, for replay under whatever rules."""
    try:
        return _entries(json.loads(Path(path).read_bytes()))
    except (OSError, ValueError, RecursionError) as error:
        raise LogError(f"log {path}: {error}") from error


def _entries(data: Any) -> tuple[list[Act], list[Turn]]:
    if not isinstance(data, dict) or type(data.get("format")) is not int:
        raise LogError("this is not an act log: it names no format version")
    if not 1 <= data["format"] <= FORMAT:
        raise LogError(
            f"the log has format {data['format']}, and this release reads up to {FORMAT}: upgrade Shopwalker"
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
    if not messages:
        return standing
    return standing[: messages[0]] + (Turn("", (_UNDONE,)),) * (len(standing) - messages[0])


def _digest(rules: object) -> str:
    return hashlib.sha256(json.dumps(rules).encode()).hexdigest()[:12]


def turn_to_data(turn: Turn) -> dict[str, Any]:
    return {"text": turn.text, "acts": [act_to_data(act) for act in turn.acts]}
