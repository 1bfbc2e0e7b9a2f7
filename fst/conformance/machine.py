"""Holds tables, a schema or a `step` to the laws, over generated conversations."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ClassVar

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from shopwalker.fst.conformance import strategies
from shopwalker.fst.conformance.referee import LawBroken, Referee
from shopwalker.fst.laws import Judge, Law
from shopwalker.fst.report import told
from shopwalker.fst.step import Step
from shopwalker.fst.step import step as our_step
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, EndOfMessage, Schema, Turn, Undo, default_schema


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
        # The referee shrinks a log in milliseconds, where Hypothesis's shrinker takes minutes.
        phases = [Phase.reuse, Phase.generate]
        cls.TestCase.settings = settings(
            deadline=None,
            stateful_step_count=15,
            phases=phases,
            report_multiple_bugs=False,
            suppress_health_check=[HealthCheck.too_slow],
        )

    @initialize(data=st.data())
    def start(self, data: st.DataObject) -> None:
        given = default_schema() if self.schema is None else self.schema
        schema = given if isinstance(given, Schema) else data.draw(given, "schema")
        names = data.draw(strategies.attribute_sets(schema), "attributes")
        self._message = st.lists(strategies.shopper_acts(schema, names), min_size=1, max_size=4)
        self._reply = st.lists(strategies.engine_acts(schema, names), max_size=2)
        self._referee = Referee(schema, self.tables, type(self).step, Judge(self.laws, self.waive))
        profile = data.draw(st.lists(strategies.profile_acts(schema, names), max_size=2), "profile")
        self._judged(lambda: self._referee.open(profile))

    @rule(data=st.data(), undo_first=st.sampled_from([False] * 7 + [True]))
    def say(self, data: st.DataObject, undo_first: bool) -> None:
        self._turn(data, *[Undo()] * undo_first, *data.draw(self._message, "shopper"), EndOfMessage())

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
        turn = Turn("", (*message, *data.draw(self._reply, "engine")))
        self._judged(lambda: self._referee.play(turn))

    def _judged(self, check: Callable[[], None]) -> None:
        try:
            check()
        except LawBroken as failure:
            shortest, log = self._referee.shrink(failure), self._referee.log
            shortest.add_note("\n".join(["The conversation:", *told(log.turns, log.opening)]))
            if self.save_to:
                Path(self.save_to).write_text(json.dumps(log.to_data(), indent=1), "utf-8")
                shortest.add_note(f"It is saved in {self.save_to}")
            raise shortest from None
