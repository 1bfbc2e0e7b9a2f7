"""Holds one conversation to the laws, move by move."""

import json
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from attrs import NOTHING, evolve, fields

from shopwalker.fst.laws import LOG_LAWS, Judge, Law, Move
from shopwalker.fst.log import Dialogue, read_log
from shopwalker.fst.report import written
from shopwalker.fst.step import Step
from shopwalker.fst.step import step as our_step
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, EndOfMessage, Schema, State, Turn, Undo, default_schema
from shopwalker.state.codec import act_from_data, act_to_data


class LawBroken(AssertionError):
    def __init__(self, law: str, words: str, place: str) -> None:
        super().__init__(f"{law}: {words}\nbroken in {place}")
        self.law = law


class Referee:
    """Plays turns into a dialogue, and raises `LawBroken` at the first move that breaks a law."""

    def __init__(self, schema: Schema, tables: Tables, step: Step, judge: Judge) -> None:
        def judged(state: State, act: Act, schema: Schema, tables: Tables) -> tuple[State, tuple[Fired, ...]]:
            after, fired = step(state, act, schema, tables)
            for law in judge.broken(Move(state, act, after, schema)):
                raise LawBroken(law.name, law.words, f"turn {state.turn + 1} by {written(act)}")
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

    def check(self, opening: Iterable[Act], turns: Iterable[Turn]) -> None:
        """Play a whole conversation from the start."""
        self.log = self.dialogue = self._empty
        self._earlier = []
        self.open(opening)
        for turn in turns:
            self.play(turn)
        self.replay()

    def shrink(self, failure: LawBroken) -> LawBroken:
        """Cut from `log` all that is not needed to break the same law, and give the failure that is left."""
        shortest = self.log
        cuts = _cuts(shortest)
        while (cut := next(cuts, None)) is not None:
            try:
                self.check(cut.opening, cut.turns)
            except LawBroken as again:
                if again.law == failure.law:
                    failure, shortest, cuts = again, self.log, _cuts(self.log)
        self.log = shortest
        return failure

    def _require(self, name: str, holds: bool) -> None:
        if not holds and name not in self._waived:
            raise LawBroken(name, LOG_LAWS[name], f"turn {len(self.log.turns)}")


def _cuts(log: Dialogue) -> Iterator[Dialogue]:
    """The log less a turn, less a turn and the undo after it, or with one turn's acts made simpler."""
    turns = log.turns
    for length, at in product((2, 1), range(len(turns))):
        yield evolve(log, turns=turns[:at] + turns[at + length :])
    for opening in _simpler(log.opening):
        yield evolve(log, opening=opening)
    for at, turn in enumerate(turns):
        for acts in _simpler(turn.acts):
            yield evolve(log, turns=(*turns[:at], Turn(turn.text, acts), *turns[at + 1 :]))


def _simpler(acts: tuple[Act, ...]) -> Iterator[tuple[Act, ...]]:
    """The acts less one, or with one field back at its default."""
    for at, act in enumerate(acts):
        if isinstance(act, EndOfMessage) or (act == Undo() and EndOfMessage(undone=True) in acts):
            continue
        yield acts[:at] + acts[at + 1 :]
        for field in fields(type(act)):
            if field.default not in (NOTHING, getattr(act, field.name)):
                yield (*acts[:at], evolve(act, **{field.name: field.default}), *acts[at + 1 :])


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
    referee = Referee(schema or default_schema(), tables, step, Judge(laws, waive))
    referee.check(*read_log(path))
    return referee.dialogue.state
