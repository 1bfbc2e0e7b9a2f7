"""`step`: the only place where dialogue state changes.

An act becomes an input of one machine. The machine's row sets its state and emits outputs. An output
either writes data (its writer runs at once) or becomes inputs of other machines (its router waits in a
queue, so that the facts of one sweep move together). The step ends when the queue is empty.
"""

from collections import deque
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial
from typing import Any, assert_never

from attrs import evolve, frozen

from shopwalker.fst import symbols
from shopwalker.fst.fact_table import FACT, FactInput, FactOutput
from shopwalker.fst.phase_table import PHASE, PhaseInput, PhaseOutput
from shopwalker.fst.slot_table import SLOT, SlotInput, SlotOutput
from shopwalker.fst.table import Row, Table
from shopwalker.state import Act, Fact, Mode, Phase, Schema, Slot, SlotStatus, Source, State, Status, acts
from shopwalker.state.dialogue import Browsing
from shopwalker.state.schema import OPEN_QUESTION, default_schema

SOFTENED = 0.5  # the confidence of a wish that came out of a contradiction


@frozen
class Tables:
    fact: Table = FACT
    slot: Table = SLOT
    phase: Table = PHASE

    def __iter__(self) -> Iterator[Table]:
        return iter((self.fact, self.slot, self.phase))


TABLES = Tables()


@frozen
class Fired:
    """A row that fired, and the fact or slot that it moved."""

    machine: str
    row: Row
    attribute: str = ""
    value: str = ""

    def __str__(self) -> str:
        subject = " ".join(filter(None, (self.machine, self.attribute, self.value and repr(self.value))))
        outputs = f" / {', '.join(self.row.emit)}" if self.row.emit else ""
        return f"{subject}: {self.row.name} -> {self.row.to}{outputs} ({self.row.why})"


def step(
    state: State, act: Act, schema: Schema | None = None, tables: Tables = TABLES
) -> tuple[State, tuple[Fired, ...]]:
    """The state after `act`, and the rows that fired. Pure."""
    run = _Run(state, act, schema or default_schema(), tables)
    _enter(run, act)
    while run.queue:
        run.queue.popleft()()
    return run.state, tuple(run.fired)


class _Run:
    """The working copy of one step."""

    def __init__(self, state: State, act: Act, schema: Schema, tables: Tables) -> None:
        self.state, self.act, self.schema, self.tables = state, act, schema, tables
        self.now = state.turn + 1
        self.fired: list[Fired] = []
        self.queue: deque[Callable[[], None]] = deque()

    def fact(self, fact: Fact, input: FactInput) -> None:
        row = self.tables.fact.fire(fact.status, input)
        moved = self._emit(
            Fired("fact", row, fact.attribute, fact.value), evolve(fact, status=Status(row.to))
        )
        self.state = evolve(self.state, facts=_swapped(self.state.facts, fact, moved, Status.ABSENT))

    def slot(self, attribute: str, input: SlotInput) -> None:
        slot = self.state.slot(attribute)
        row = self.tables.slot.fire(slot.status, input)
        moved = self._emit(Fired("slot", row, attribute), evolve(slot, status=SlotStatus(row.to)))
        self.state = evolve(self.state, slots=_swapped(self.state.slots, slot, moved, SlotStatus.OPEN))

    def phase(self, input: PhaseInput) -> None:
        row = self.tables.phase.fire(self.state.phase, input)
        self.state = evolve(self.state, phase=Phase(row.to))
        self._emit(Fired("phase", row), None)

    def facts_of(self, attribute: str) -> list[Fact]:
        return [fact for fact in self.state.facts if fact.attribute == attribute]

    def _emit(self, fired: Fired, subject: Any) -> Any:
        self.fired.append(fired)
        for output in fired.row.emit:
            if writer := WRITERS[fired.machine].get(output):
                subject = writer(self, subject)
        for output in fired.row.emit:
            if router := ROUTERS[fired.machine].get(output):
                self.queue.append(partial(router, self, subject))
        return subject


def _swapped(stored: tuple[Any, ...], old: Any, new: Any, unstored: StrEnum) -> tuple[Any, ...]:
    kept = () if new.status is unstored else (new,)
    at = next((i for i, item in enumerate(stored) if item is old), len(stored))
    return stored[:at] + kept + stored[at + 1 :]


_INTENT = {
    acts.Intent.BROWSING: PhaseInput.SEEMS_BROWSING,
    acts.Intent.BUYING: PhaseInput.SEEMS_BUYING,
    acts.Intent.UNSURE: PhaseInput.SEEMS_UNSURE,
}


def _enter(run: _Run, act: Act) -> None:
    """Hand the act to the machine that it addresses."""
    fact = run.state.fact
    match act:
        case acts.Bind(attribute, value):
            run.fact(fact(attribute, value), symbols.bind(fact(attribute, value), act))
        case acts.Demote(attribute, value):
            run.fact(fact(attribute, value), symbols.demote(fact(attribute, value), act))
        case acts.Forget(attribute, value):
            for each in run.facts_of(attribute) if value is None else [fact(attribute, value)]:
                run.fact(each, FactInput.FORGET)
        case acts.Exclude(attribute, value):
            run.fact(fact(attribute, value), FactInput.EXCLUDE)
        case acts.Lift(attribute, value):
            run.fact(fact(attribute, value), FactInput.LIFT)
        case acts.Decline(attribute) if attribute != OPEN_QUESTION:
            run.slot(attribute, SlotInput.DECLINE)
        case acts.Exhaust(attribute) if attribute != OPEN_QUESTION:
            run.slot(attribute, SlotInput.EXHAUST)
        case acts.Asked(attribute) if attribute != OPEN_QUESTION:
            run.slot(attribute, SlotInput.ASK)
        case acts.Exhaust():
            run.phase(PhaseInput.NOTHING_MORE)
        case acts.Asked() | acts.Shown() | acts.Offered():
            run.phase(PhaseInput.REPLY)
        case acts.Remark() | acts.Decline() | acts.Undo():
            run.phase(PhaseInput.REMARK)
        case acts.Like() | acts.Reject() | acts.Sort() | acts.Reconsider():
            run.phase(PhaseInput.REFER)
        case acts.Accept():
            run.phase(PhaseInput.ACCEPT)
        case acts.OverrideReset():
            run.phase(PhaseInput.OVERRIDE_RESET)
        case acts.Restart():
            run.phase(PhaseInput.RESTART)
        case acts.Estimate(intent):
            run.phase(_INTENT[intent])
        case acts.EndOfMessage(undone):
            run.phase(PhaseInput.UNDONE if undone else PhaseInput.END_OF_MESSAGE)
        case _:
            assert_never(act)


def _record(run: _Run, fact: Fact) -> Fact:
    act = run.act
    if not isinstance(act, acts.Bind | acts.Exclude):
        return fact
    turn = 0 if act.source is Source.PROFILE else run.now
    said = Fact(fact.attribute, fact.value, fact.status, act.confidence, turn, act.words, act.source)
    if isinstance(act, acts.Exclude):
        return said
    mode = act.mode or (Mode.ADD if run.schema[act.attribute].multiple else Mode.REPLACE)
    return evolve(said, mode=mode, must=act.must and fact.status is not Status.SOFT, quoted=act.quoted)


def _firm(run: _Run, fact: Fact) -> Fact:
    if not isinstance(run.act, acts.Bind):
        return fact
    said = _record(run, fact)
    source = Source.ANSWERED if fact.source is Source.ANSWERED else said.source
    return evolve(said, confidence=symbols.firmed(fact, run.act), must=fact.must or said.must, source=source)


def _soften(run: _Run, fact: Fact) -> Fact:
    ceiling = run.act.confidence if isinstance(run.act, acts.Demote) else SOFTENED
    return evolve(fact, confidence=min(fact.confidence, ceiling), must=False)


def _renew(run: _Run, written: Fact | Slot) -> Fact | Slot:
    return evolve(written, turn=run.now)


def _wanted(run: _Run, fact: Fact) -> None:
    run.slot(fact.attribute, SlotInput.FILL)
    run.phase(PhaseInput.BIND)


def _unwanted(run: _Run, fact: Fact) -> None:
    if all(other.source is Source.PROFILE for other in run.state.wanted(fact.attribute)):
        run.slot(fact.attribute, SlotInput.EMPTY)


def _rivals(input: FactInput, run: _Run, fact: Fact) -> None:
    if fact.mode is Mode.REPLACE:
        for rival in run.facts_of(fact.attribute):
            if rival.value != fact.value:
                run.fact(rival, symbols.sweep(rival, input, run.now))


def _cascade(run: _Run, parent: Fact) -> None:
    for fact in run.state.facts:
        if run.schema.descends(fact.attribute, parent.attribute):
            run.fact(fact, symbols.sweep(fact, FactInput.FORGET, run.now))
    for slot in run.state.slots:
        if run.schema.descends(slot.attribute, parent.attribute):
            run.slot(slot.attribute, symbols.reopen(slot, run.now))


def _settled(run: _Run, _: Fact) -> None:
    if not run.state.having(Status.CONTRADICTED):
        run.phase(PhaseInput.SETTLE)


def _pose(run: _Run, slot: Slot) -> None:
    if isinstance(run.act, acts.Asked):
        run.state = evolve(run.state, question=run.act)


def _clear_slot(run: _Run, slot: Slot) -> None:
    if run.state.question and run.state.question.attribute == slot.attribute:
        run.state = evolve(run.state, question=None)
    for fact in run.facts_of(slot.attribute):
        run.fact(fact, FactInput.FORGET)


def _browse(run: _Run, **changes: Any) -> None:
    run.state = evolve(run.state, browsing=evolve(run.state.browsing, **changes))


def _remember(run: _Run, _: None) -> None:
    match act := run.act:
        case acts.Estimate():
            run.state = evolve(run.state, estimate=act)
        case acts.Asked():
            run.state = evolve(run.state, question=act)
        case acts.Offered():
            run.state = evolve(run.state, offer=act)
        case acts.Shown(products):
            _browse(run, page=products, seen=run.state.browsing.seen.union(products))
        case acts.Accept(product):
            _browse(run, chosen=product)
        case acts.Like(product):
            _browse(run, liked=product)
        case acts.Reject(product):
            _browse(run, rejected=run.state.browsing.rejected | {product})
        case acts.Sort(order):
            _browse(run, order=order)
        case acts.Reconsider():
            _clear_shown(run, None)


def _clear_shown(run: _Run, _: None) -> None:
    _browse(run, page=(), seen=frozenset(), liked=None)


def _retract(run: _Run, _: None) -> None:
    for fact in run.state.facts:
        run.fact(fact, symbols.override(fact, run.schema, run.now))


def _clear_all(run: _Run, _: None) -> None:
    for fact in run.state.facts:
        run.fact(fact, FactInput.RESTART)
    for slot in run.state.slots:
        run.slot(slot.attribute, SlotInput.RESTART)
    run.state = evolve(run.state, question=None, offer=None, estimate=None, browsing=Browsing())


def _keep_bans(run: _Run, _: None) -> None:
    for fact in run.state.having(Status.CONTRADICTED):
        run.fact(fact, FactInput.FORGET)


def _lapse(run: _Run, _: None) -> None:
    for fact in run.state.having(Status.CONTRADICTED):
        run.fact(fact, symbols.sweep(fact, FactInput.LAPSE, run.now))


def _advance(run: _Run, _: None) -> None:
    run.state = evolve(run.state, turn=run.now, question=None, offer=None)


Handlers = dict[str, dict[StrEnum, Callable[[_Run, Any], Any]]]

WRITERS: Handlers = {
    "fact": {
        FactOutput.RECORD: _record,
        FactOutput.FIRM: _firm,
        FactOutput.SOFTEN: _soften,
        FactOutput.RENEW: _renew,
    },
    "slot": {SlotOutput.RENEW: _renew},
    "phase": {
        PhaseOutput.RECORD: _remember,
        PhaseOutput.CLEAR_SHOWN: _clear_shown,
        PhaseOutput.ADVANCE: _advance,
    },
}
ROUTERS: Handlers = {
    "fact": {
        FactOutput.WANTED: _wanted,
        FactOutput.UNWANTED: _unwanted,
        FactOutput.RULED_OUT: lambda run, _: run.phase(PhaseInput.EXCLUDE),
        FactOutput.REPLACE_RIVALS: partial(_rivals, FactInput.REPLACE),
        FactOutput.FORGET_RIVALS: partial(_rivals, FactInput.FORGET),
        FactOutput.CASCADE: _cascade,
        FactOutput.ASK_WHICH_HOLDS: lambda run, _: run.phase(PhaseInput.CONTRADICT),
        FactOutput.SETTLED: _settled,
    },
    "slot": {SlotOutput.POSE: _pose, SlotOutput.CLEAR: _clear_slot},
    "phase": {
        PhaseOutput.RETRACT: _retract,
        PhaseOutput.CLEAR_ALL: _clear_all,
        PhaseOutput.KEEP_BANS: _keep_bans,
        PhaseOutput.LAPSE: _lapse,
    },
}
