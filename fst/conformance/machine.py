"""Holds tables, a schema or a `step` to the laws, over generated conversations."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ClassVar

from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from shopwalker.fst.conformance import strategies
from shopwalker.fst.conformance.failure import LawBroken
from shopwalker.fst.conformance.referee import Referee
from shopwalker.fst.laws import Law
from shopwalker.fst.resolve import is_aside
from shopwalker.fst.step import Step
from shopwalker.fst.step import step as our_step
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, EndOfMessage, Schema, Turn, Undo, default_schema


class DialogueMachine(RuleBasedStateMachine):
    """Subclass it, set what is yours, and give its `TestCase` to pytest or unittest.

    `schema` may be a strategy. With `save_to`, the shrunk counterexample is left there as an act log.
    A `step` of your own meets the acts and laws of needs, questions and the cart only with `every_act`.
    """

    tables: ClassVar[Tables] = TABLES
    schema: ClassVar[Schema | st.SearchStrategy[Schema] | None] = None
    step: ClassVar[Step] = our_step
    every_act: ClassVar[bool] = False
    laws: ClassVar[Iterable[Law]] = ()
    waive: ClassVar[Iterable[str]] = ()
    save_to: ClassVar[str | Path | None] = None

    def __init_subclass__(cls) -> None:
        # The referee shrinks a log in milliseconds, where Hypothesis's shrinker takes minutes.
        phases = [Phase.reuse, Phase.generate]
        cls.TestCase.settings = settings(
            deadline=None,
            stateful_step_count=15,
            phases=phases,
            verbosity=Verbosity.quiet,  # or it adds every draw of the conversation that was not shrunk
            report_multiple_bugs=False,
            print_blob=False,
            suppress_health_check=[HealthCheck.too_slow],
        )

    @initialize(data=st.data())
    def start(self, data: st.DataObject) -> None:
        given = default_schema() if self.schema is None else self.schema
        schema = given if isinstance(given, Schema) else data.draw(given, label="schema")
        names = data.draw(strategies.attribute_sets(schema), label="attributes")
        step = type(self).step
        every_act = self.every_act or step is our_step
        shopper = strategies.shopper_acts(schema, names, every_act=every_act, tables=self.tables)
        self._message = st.lists(shopper, min_size=1, max_size=4)
        self._reply = st.lists(strategies.engine_acts(schema, names), max_size=2)
        self._referee = Referee(schema, self.tables, step, self.laws, self.waive, every_act)
        profile = data.draw(st.lists(strategies.profile_acts(schema, names), max_size=2), label="profile")
        self._judged(lambda: self._referee.open(profile))

    @rule(data=st.data(), undo_first=st.sampled_from([False] * 7 + [True]))
    def say(self, data: st.DataObject, undo_first: bool) -> None:
        said = data.draw(self._message, label="shopper")
        end = EndOfMessage(aside=self._referee.every_act and all(map(is_aside, said)))
        self._turn(data, *[Undo()] * undo_first, *said, end)

    @precondition(lambda self: len(self._referee.log.turns) > 1)
    @rule(data=st.data())
    def undo(self, data: st.DataObject) -> None:
        self._turn(data, Undo(), EndOfMessage(undone=True))
        self._judged(self._referee.replay)

    @precondition(lambda self: len(self._referee.log.turns) > 3)
    @rule()
    def replay(self) -> None:
        self._judged(self._referee.replay)

    def _turn(self, data: st.DataObject, *message: Act) -> None:
        turn = Turn("", (*message, *data.draw(self._reply, label="engine")))
        self._judged(lambda: self._referee.play(turn))

    def _judged(self, check: Callable[[], None]) -> None:
        try:
            check()
        except LawBroken as failure:
            shortest, log = self._referee.shrink(failure), self._referee.log
            if self.save_to:
                Path(self.save_to).write_text(json.dumps(log.to_data(), indent=1), "utf-8")
                shortest.more.append(f"It is saved in {self.save_to}")
            raise shortest from shortest.__cause__
