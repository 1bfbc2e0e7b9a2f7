"""Holds one conversation to the laws, move by move."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from attrs import NOTHING, evolve, fields

from shopwalker.fst import released
from shopwalker.fst.conformance.failure import LawBroken, less, shrunk
from shopwalker.fst.laws import FIRST_LAWS, LAWS, LOG_LAWS, Judge, Law, Move
from shopwalker.fst.log import Dialogue, read_log
from shopwalker.fst.report import STEP_ENDS, told, written
from shopwalker.fst.step import Step
from shopwalker.fst.step import step as our_step
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, EndOfMessage, Schema, State, Turn, Undo, default_schema
from shopwalker.state.codec import act_from_data, act_to_data


class Referee:
    """Plays turns into a dialogue, and raises `LawBroken` at the first move that breaks a law.

    Without `every_act`, only the laws of facts, slots and the phase hold.
    """

    def __init__(
        self,
        schema: Schema,
        tables: Tables,
        step: Step,
        laws: Iterable[Law],
        waive: Iterable[str],
        every_act: bool,
    ) -> None:
        laws, unknown = tuple(laws), () if every_act else LAWS[len(FIRST_LAWS) :]
        judge = Judge(laws, waive)
        judge.laws = [law for law in judge.laws if law in laws or law not in unknown]
        self._judge, self._step, self.every_act = judge, step, every_act
        self._empty = self.dialogue = Dialogue(schema, tables, step=self._judged)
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
            whole = expected if self.every_act else evolve(undone, facts=expected.facts, slots=expected.slots)
            self._require("undo-restores", undone == evolve(whole, turn=before.turn + 1))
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
        """Cut from `log` all that is not needed to fail in the same way, and give that failure."""
        self.log, failure = shrunk(
            self.log,
            failure,
            _cuts,
            lambda cut: self.check(cut.opening, cut.turns),
            lambda one, other: one.law == other.law and type(one.__cause__) is type(other.__cause__),
        )
        failure.conversation = tuple(told(self.log.turns, self.log.opening))
        return failure

    def _judged(
        self, state: State, act: Act, schema: Schema, tables: Tables
    ) -> tuple[State, tuple[Fired, ...]]:
        def place() -> str:
            return f"turn {state.turn + 1} by {written(act)}"

        try:
            after, fired = self._step(state, act, schema, tables)
            move, fired = Move(state, act, after, schema), tuple(fired)
        except Exception as error:
            words = "A step gives a state and the rows that fired."
            raise LawBroken(STEP_ENDS, words, f"{place()}, which raised {error!r}") from error
        for law in self._judge.broken(move):
            raise LawBroken(law.name, law.words, place())
        return after, fired

    def _require(self, name: str, holds: bool) -> None:
        if not holds and name not in self._judge.waived:
            raise LawBroken(name, LOG_LAWS[name], f"turn {len(self.log.turns)}")


def _cuts(log: Dialogue) -> Iterator[Dialogue]:
    """The log less a turn, less a turn and the undo after it, or with one turn's acts made simpler."""
    turns = log.turns
    for fewer in less(turns, 2, 1):
        yield evolve(log, turns=fewer)
    for opening in simpler(log.opening):
        yield evolve(log, opening=opening)
    for at, turn in enumerate(turns):
        for acts in simpler(turn.acts):
            yield evolve(log, turns=(*turns[:at], Turn(turn.text, acts), *turns[at + 1 :]))


def simpler(acts: tuple[Act, ...]) -> Iterator[tuple[Act, ...]]:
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
    every_act: bool = False,
) -> State:
    """Replay a saved act log under these rules, and raise `LawBroken` unless every law holds throughout.

    A `step` of your own is spared the acts of needs, questions and the cart, unless it takes `every_act`.
    """
    referee = Referee(schema or default_schema(), tables, step, laws, waive, every_act or step is our_step)
    opening, turns = read_log(path)
    if not referee.every_act:
        opening = list(released.acts(opening))
        turns = [Turn(turn.text, released.acts(turn.acts)) for turn in turns]
    try:
        referee.check(opening, turns)
    except LawBroken as failure:
        shortest = referee.shrink(failure)
        shortest.more.append(f"That is cut down from {path}, where it is {failure.place}")
        raise shortest from shortest.__cause__
    return referee.dialogue.state
