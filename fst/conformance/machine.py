"""Holds tables, a schema or a `step` to the laws, over generated conversations or a saved one."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ClassVar

from attrs import evolve
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from shopwalker.fst.conformance import strategies
from shopwalker.fst.laws import LOG_LAWS, Judge, Law, Move
from shopwalker.fst.log import Dialogue, read_log
from shopwalker.fst.step import Step
from shopwalker.fst.step import step as our_step
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, EndOfMessage, Schema, State, Turn, Undo, default_schema
from shopwalker.state.codec import act_from_data, act_to_data


class LawBroken(AssertionError):
    pass


class _Referee:
    """Plays turns into a dialogue, and raises `LawBroken` at the first move that breaks a law."""

    def __init__(self, schema: Schema, tables: Tables, step: Step, judge: Judge) -> None:
        def judged(state: State, act: Act, schema: Schema, tables: Tables) -> tuple[State, tuple[Fired, ...]]:
            after, fired = step(state, act, schema, tables)
            for law in judge.broken(Move(state, act, after, schema)):
                raise LawBroken(f"{law.name}: {law.words}\nbroken in turn {state.turn + 1} by {act}")
            return after, fired

        self._waived = judge.waived
        self._empty = self.dialogue = Dialogue(schema, tables, step=judged)
        self.log = self._empty  # what was tried, whether or not it could be folded
        self._earlier: list[State] = []

    def open(self, acts: Iterable[Act]) -> None:
        self.log = evolve(self.log, opening=tuple(acts))
        self.dialogue = self.dialogue.open(self.log.opening)

    def play(self, turn: Turn) -> None:
        self.log = evolve(self.log, turns=(*self.log.turns, turn))
        before = expected = self.dialogue.state
        undos = turn.acts.count(Undo())
        if undos:
            for _ in range(undos):
                expected = self._earlier.pop() if self._earlier else expected
            undone = self.dialogue.hear("", [Undo()] * undos).state
            restored = (undone.facts, undone.slots, undone.turn) == (
                expected.facts,
                expected.slots,
                before.turn + 1,
            )
            self._require("undo-restores", restored)
        if EndOfMessage(undone=True) not in turn.acts:
            self._earlier.append(expected)
        self.dialogue = self.dialogue.replay([turn])

    def replay(self) -> None:
        def stored(acts: Iterable[Act]) -> tuple[Act, ...]:
            return tuple(act_from_data(json.loads(json.dumps(act_to_data(act)))) for act in acts)

        turns = (Turn(turn.text, stored(turn.acts)) for turn in self.dialogue.turns)
        again = self._empty.open(stored(self.dialogue.opening)).replay(turns)
        self._require("replay-agrees", again.state == self.dialogue.state)

    def _require(self, name: str, holds: bool) -> None:
        if not holds and name not in self._waived:
            raise LawBroken(f"{name}: {LOG_LAWS[name]}\nbroken in turn {len(self.log.turns)}")


class DialogueMachine(RuleBasedStateMachine):
    """Subclass it, set what is yours, and give its `TestCase` to pytest or unittest.

    `schema` may be a strategy. With `save_to`, the shrunk counterexample is left there as an act log.
    """

    tables: ClassVar[Tables] = TABLES
    schema: ClassVar[Schema | st.SearchStrategy[Schema] | None] = None
    step: ClassVar[Step] = our_step
    laws: ClassVar[Iterable[Law]] = ()
    waive: ClassVar[Iterable[str]] = ()
    save_to: ClassVar[str | Path | None] = None

    def __init_subclass__(cls) -> None:
        cls.TestCase.settings = settings(deadline=None, stateful_step_count=20)

    @initialize(data=st.data())
    def start(self, data: st.DataObject) -> None:
        given = self.schema or default_schema()
        schema = given if isinstance(given, Schema) else data.draw(given, "schema")
        names = data.draw(strategies.attribute_sets(schema), "attributes")
        self._message = st.lists(strategies.shopper_acts(schema, names), min_size=1, max_size=4)
        self._reply = st.lists(strategies.engine_acts(schema, names), max_size=2)
        self._referee = _Referee(schema, self.tables, type(self).step, Judge(self.laws, self.waive))
        profile = data.draw(st.lists(strategies.profile_acts(schema, names), max_size=2), "profile")
        self._saving(lambda: self._referee.open(profile))

    @rule(data=st.data(), undo_first=st.sampled_from([False] * 7 + [True]))
    def say(self, data: st.DataObject, undo_first: bool) -> None:
        self._turn(data, *[Undo()] * undo_first, *data.draw(self._message, "shopper"), EndOfMessage())

    @precondition(lambda self: len(self._referee.log.turns) > 1)
    @rule(data=st.data())
    def undo(self, data: st.DataObject) -> None:
        self._turn(data, Undo(), EndOfMessage(undone=True))
        self._saving(self._referee.replay)

    @precondition(lambda self: len(self._referee.log.turns) > 3)
    @rule()
    def replay(self) -> None:
        self._saving(self._referee.replay)

    def _turn(self, data: st.DataObject, *message: Act) -> None:
        turn = Turn("", (*message, *data.draw(self._reply, "engine")))
        self._saving(lambda: self._referee.play(turn))

    def _saving(self, check: Callable[[], None]) -> None:
        try:
            check()
        except Exception as error:
            # Hypothesis runs the smallest failure last, so that is the one that stays.
            if self.save_to:
                Path(self.save_to).write_text(json.dumps(self._referee.log.to_data(), indent=1), "utf-8")
                error.add_note(f"The conversation is saved in {self.save_to}")
            raise


def check_log(
    path: str | Path,
    tables: Tables = TABLES,
    schema: Schema | None = None,
    *,
    step: Step = our_step,
    laws: Iterable[Law] = (),
    waive: Iterable[str] = (),
) -> State:
    """Replay a saved act log under these rules, and raise `LawBroken` unless every law holds throughout."""
    opening, turns = read_log(path)
    referee = _Referee(schema or default_schema(), tables, step, Judge(laws, waive))
    referee.open(opening)
    for turn in turns:
        referee.play(turn)
    referee.replay()
    return referee.dialogue.state
