"""The phase machine at work."""

from collections.abc import Iterable

from attrs import frozen

from shopwalker.fst import symbols
from shopwalker.fst.fact_table import FactInput
from shopwalker.fst.machine import Hearing, Hears, Machine, Output, Run, Send
from shopwalker.fst.need_table import NeedInput
from shopwalker.fst.phase_table import PHASE, PhaseInput, PhaseOutput
from shopwalker.fst.product_table import ProductInput
from shopwalker.fst.question_table import QuestionInput
from shopwalker.fst.slot_table import SlotInput
from shopwalker.state import Fact, Phase, State, Status, acts
from shopwalker.state.copies import changed
from shopwalker.state.products import Browsing
from shopwalker.state.schema import OPEN_QUESTION

_INTENT = {
    acts.Intent.BROWSING: PhaseInput.SEEMS_BROWSING,
    acts.Intent.BUYING: PhaseInput.SEEMS_BUYING,
    acts.Intent.UNSURE: PhaseInput.SEEMS_UNSURE,
}


@frozen(slots=False)
class Stage:
    """The machine's one instance."""

    status: Phase
    label: str


def _stage(state: State, *_: str) -> Stage:
    return Stage(state.phase, state.phase_label)


def _always(input: PhaseInput) -> Hears:
    return lambda run, _: [(_stage(run.state), input)]


def _if_open(input: PhaseInput) -> Hears:
    """A question on an attribute is its slot's matter."""
    return lambda run, act: [(_stage(run.state), input)] if act.attribute == OPEN_QUESTION else []


_HEARS: Hearing = {
    acts.EndOfMessage: lambda run, act: [(_stage(run.state), symbols.ending(act))],
    acts.Estimate: lambda run, act: [(_stage(run.state), _INTENT[act.intent])],
    acts.Accept: lambda run, act: [(_stage(run.state), symbols.accept(act, run.state))],
    acts.Asked: _if_open(PhaseInput.REPLY),
    acts.Decline: _if_open(PhaseInput.REMARK),
    acts.Exhaust: _if_open(PhaseInput.NOTHING_MORE),
    acts.Shown | acts.Offered: _always(PhaseInput.REPLY),
    acts.Like | acts.Reject | acts.Recall | acts.Sort | acts.Reconsider: _always(PhaseInput.REFER),
    acts.OverrideReset: _always(PhaseInput.OVERRIDE_RESET),
    acts.Restart: _always(PhaseInput.RESTART),
    acts.Query: _always(PhaseInput.REMARK),
}


def _record(run: Run, stage: Stage) -> Stage:
    if isinstance(run.act, acts.Estimate):
        run.change(estimate=run.act)
    return stage


def _clear_all(run: Run, stage: Stage) -> Stage:
    run.change(estimate=None, browsing=Browsing(), focus=0)
    return stage


def _advance(run: Run, stage: Stage) -> Stage:
    run.change(turn=run.now)
    return stage


def contradicted(run: Run, _: object) -> Iterable[Fact]:
    return run.state.having(Status.CONTRADICTED)


MACHINE = Machine(
    PHASE,
    "dialogue",
    _HEARS,
    {
        PhaseOutput.RECORD: Output("keeps the estimate of intent", _record),
        PhaseOutput.RETRACT: Output(
            "withdraws what was volunteered earlier",
            sends=(
                Send(
                    "fact",
                    FactInput.OVERRIDE_RESET,
                    lambda run, _: run.state.facts,
                    lambda run, fact: symbols.override(fact, run.schema, run.now),
                ),
            ),
        ),
        PhaseOutput.CLEAR_SHOWN: Output(
            "lets what was shown come again", sends=(Send("need", NeedInput.RECONSIDER),)
        ),
        PhaseOutput.CLEAR_ALL: Output(
            "restarts every other machine",
            _clear_all,
            (
                Send("fact", FactInput.RESTART, lambda run, _: run.state.facts),
                Send("slot", SlotInput.RESTART, lambda run, _: run.state.slots),
                Send("need", NeedInput.RESTART, lambda run, _: run.state.needs),
                Send("question", QuestionInput.RESTART),
                Send("product", ProductInput.RESTART, lambda run, _: run.state.products.values()),
            ),
        ),
        PhaseOutput.KEEP_BANS: Output(
            "settles each contradiction for the ban", sends=(Send("fact", FactInput.FORGET, contradicted),)
        ),
        PhaseOutput.LAPSE: Output(
            "settles each earlier contradiction for the wish",
            sends=(
                Send(
                    "fact",
                    FactInput.LAPSE,
                    contradicted,
                    lambda run, fact: symbols.sweep(fact, FactInput.LAPSE, run.now),
                ),
            ),
        ),
        PhaseOutput.ADVANCE: Output("counts the turn", _advance),
    },
    find=_stage,
    keep=lambda state, _, new: changed(state, phase=new.status, phase_label=new.label),
)
