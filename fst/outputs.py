"""What each output does.

An output either writes data (its writer runs at once) or becomes inputs of other machines (its router
waits in a queue, so that the facts of one sweep move together).
"""

from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Any, cast

from attrs import evolve

from shopwalker.fst import symbols
from shopwalker.fst.fact_table import FactInput, FactOutput
from shopwalker.fst.phase_table import PhaseInput, PhaseOutput
from shopwalker.fst.slot_table import SlotInput, SlotOutput
from shopwalker.fst.table import Fired, TableError
from shopwalker.fst.tables import Tables
from shopwalker.state import Act, Fact, Mode, Phase, Schema, Slot, SlotStatus, Source, State, Status, acts
from shopwalker.state.dialogue import Browsing

SOFTENED = 0.5  # the confidence of a wish that came out of a contradiction
_LONGEST_CHAIN = 50  # of outputs that cause outputs; only changed tables that loop come near it

Handler = Callable[["Run", Any], Any]


class Run:
    """The working copy of one step."""

    def __init__(self, state: State, act: Act, schema: Schema, tables: Tables) -> None:
        self.state, self.act, self.schema, self.tables = state, act, schema, tables
        self.now = state.turn + 1
        self.fired: list[Fired] = []
        self._waiting: list[tuple[Handler, Any]] = []

    def fact(self, fact: Fact, input: FactInput) -> None:
        row = self.tables.fact.fire(fact.status, input)
        moved = fact if row.to is fact.status else evolve(fact, status=cast(Status, row.to))
        moved = self._emit(Fired("fact", row, fact.attribute, fact.value), moved)
        if moved is not fact:
            self.state = evolve(self.state, facts=_swapped(self.state.facts, fact, moved, Status.ABSENT))

    def slot(self, attribute: str, input: SlotInput) -> None:
        slot = self.state.slot(attribute)
        row = self.tables.slot.fire(slot.status, input)
        moved = slot if row.to is slot.status else evolve(slot, status=cast(SlotStatus, row.to))
        moved = self._emit(Fired("slot", row, attribute), moved)
        if moved is not slot:
            self.state = evolve(self.state, slots=_swapped(self.state.slots, slot, moved, SlotStatus.OPEN))

    def phase(self, input: PhaseInput) -> None:
        row = self.tables.phase.fire(self.state.phase, input)
        if row.to is not self.state.phase:
            self.state = evolve(self.state, phase=cast(Phase, row.to))
        self._emit(Fired("phase", row), None)

    def facts_of(self, attribute: str) -> list[Fact]:
        return [fact for fact in self.state.facts if fact.attribute == attribute]

    def finish(self) -> None:
        """Route outputs, and the outputs that they cause, until none is waiting."""
        for _ in range(_LONGEST_CHAIN):
            if not self._waiting:
                return
            # Changed tables may emit one output many times over; routing it once keeps a loop from doubling.
            waiting, self._waiting = dict.fromkeys(self._waiting), []
            for router, subject in waiting:
                router(self, subject)
        looping = next(fired for fired in reversed(self.fired) if fired.row.emit)
        raise TableError(f"{looping.machine} table, cell {looping.row.name}: its outputs loop for ever")

    def _emit(self, fired: Fired, subject: Any) -> Any:
        self.fired.append(fired)
        writers, routers = WRITERS[fired.machine], ROUTERS[fired.machine]
        for output in fired.row.emit:
            if output in writers:
                subject = writers[output](self, subject)
        for output in fired.row.emit:
            if output in routers:
                self._waiting.append((routers[output], subject))
        return subject


def _swapped(stored: tuple[Any, ...], old: Any, new: Any, unstored: StrEnum) -> tuple[Any, ...]:
    kept = () if new.status is unstored else (new,)
    for at, item in enumerate(stored):
        if item is old:
            return stored[:at] + kept + stored[at + 1 :]
    return stored + kept


def _record(run: Run, fact: Fact) -> Fact:
    act = run.act
    if not isinstance(act, acts.Bind | acts.Exclude):
        return fact
    turn = 0 if act.source is Source.PROFILE else run.now
    said = (fact.attribute, fact.value, fact.status, act.confidence, turn, act.words, act.source)
    if isinstance(act, acts.Exclude):
        return Fact(*said)
    mode = act.mode or (Mode.ADD if run.schema[act.attribute].multiple else Mode.REPLACE)
    ban = None
    if fact.status is Status.CONTRADICTED:
        ban = fact.ban or evolve(fact, status=Status.EXCLUDED)
    return Fact(*said, mode, act.must and fact.status is not Status.SOFT, act.quoted, ban)


def _firm(run: Run, fact: Fact) -> Fact:
    if not isinstance(run.act, acts.Bind):
        return fact
    said = _record(run, fact)
    source = Source.ANSWERED if fact.source is Source.ANSWERED else said.source
    return evolve(said, confidence=symbols.firmed(fact, run.act), must=fact.must or said.must, source=source)


def _soften(run: Run, fact: Fact) -> Fact:
    ceiling = run.act.confidence if isinstance(run.act, acts.Demote) else SOFTENED
    return evolve(fact, confidence=min(fact.confidence, ceiling), must=False, ban=None)


def _restore_ban(_: Run, fact: Fact) -> Fact:
    return evolve(fact.ban, status=fact.status) if fact.ban else fact


def _renew(run: Run, written: Fact | Slot) -> Fact | Slot:
    return written if written.turn == run.now else evolve(written, turn=run.now)


def _wanted(run: Run, fact: Fact) -> None:
    run.slot(fact.attribute, SlotInput.FILL)
    run.phase(PhaseInput.BIND)


def _unwanted(run: Run, fact: Fact) -> None:
    if all(other.source is Source.PROFILE for other in run.state.wanted(fact.attribute)):
        run.slot(fact.attribute, symbols.empty(run.state.slot(fact.attribute), run.now))


def _rivals(input: FactInput, run: Run, fact: Fact) -> None:
    if fact.mode is Mode.REPLACE:
        for rival in run.facts_of(fact.attribute):
            if rival.value != fact.value:
                run.fact(rival, symbols.rival(rival, input, run.now))


def _cascade(run: Run, parent: Fact) -> None:
    for fact in run.state.facts:
        if run.schema.descends(fact.attribute, parent.attribute):
            run.fact(fact, symbols.sweep(fact, FactInput.FORGET, run.now))
    for slot in run.state.slots:
        if run.schema.descends(slot.attribute, parent.attribute):
            run.slot(slot.attribute, symbols.reopen(slot, run.now))


def _settled(run: Run, _: Fact) -> None:
    if not run.state.having(Status.CONTRADICTED):
        run.phase(PhaseInput.SETTLE)


def _pose(run: Run, _: Slot) -> None:
    if isinstance(run.act, acts.Asked):
        run.state = evolve(run.state, question=run.act)


def _clear_slot(run: Run, slot: Slot) -> None:
    if run.state.question and run.state.question.attribute == slot.attribute:
        run.state = evolve(run.state, question=None)
    for fact in run.facts_of(slot.attribute):
        run.fact(fact, FactInput.FORGET)


def _browse(run: Run, **changes: Any) -> None:
    run.state = evolve(run.state, browsing=evolve(run.state.browsing, **changes))


def _remember(run: Run, _: None) -> None:
    browsing = run.state.browsing
    match act := run.act:
        case acts.Estimate():
            run.state = evolve(run.state, estimate=act)
        case acts.Asked():
            run.state = evolve(run.state, question=act)
        case acts.Offered():
            run.state = evolve(run.state, offer=act)
        case acts.Shown(products):
            _browse(run, page=products, seen=browsing.seen.union(products))
        case acts.Accept(product):
            _browse(run, chosen=product)
        case acts.Like(product):
            _browse(run, liked=product, rejected=browsing.rejected - {product})
        case acts.Reject(product):
            liked = None if browsing.liked == product else browsing.liked
            _browse(run, liked=liked, rejected=browsing.rejected | {product})
        case acts.Sort(order):
            _browse(run, order=order)
        case acts.Reconsider():
            _clear_shown(run, None)


def _clear_shown(run: Run, _: None) -> None:
    _browse(run, page=(), seen=frozenset(), liked=None)


def _retract(run: Run, _: None) -> None:
    for fact in run.state.facts:
        run.fact(fact, symbols.override(fact, run.schema, run.now))


def _clear_all(run: Run, _: None) -> None:
    for fact in run.state.facts:
        run.fact(fact, FactInput.RESTART)
    for slot in run.state.slots:
        run.slot(slot.attribute, SlotInput.RESTART)
    run.state = evolve(run.state, question=None, offer=None, estimate=None, browsing=Browsing())


def _keep_bans(run: Run, _: None) -> None:
    for fact in run.state.having(Status.CONTRADICTED):
        run.fact(fact, FactInput.FORGET)


def _lapse(run: Run, _: None) -> None:
    for fact in run.state.having(Status.CONTRADICTED):
        run.fact(fact, symbols.sweep(fact, FactInput.LAPSE, run.now))


def _advance(run: Run, _: None) -> None:
    run.state = evolve(run.state, turn=run.now, question=None, offer=None)


WRITERS: dict[str, dict[StrEnum, Handler]] = {
    "fact": {
        FactOutput.RECORD: _record,
        FactOutput.FIRM: _firm,
        FactOutput.SOFTEN: _soften,
        FactOutput.RENEW: _renew,
        FactOutput.RESTORE_BAN: _restore_ban,
    },
    "slot": {SlotOutput.RENEW: _renew},
    "phase": {
        PhaseOutput.RECORD: _remember,
        PhaseOutput.CLEAR_SHOWN: _clear_shown,
        PhaseOutput.ADVANCE: _advance,
    },
}
ROUTERS: dict[str, dict[StrEnum, Handler]] = {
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
