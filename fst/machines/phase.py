"""The phase machine at work."""

from collections.abc import Iterable

from attrs import frozen

from shopwalker.fst import symbols
from shopwalker.fst.fact_table import FactInput
from shopwalker.fst.machine import Heard, Machine, Output, Run, Send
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


@frozen
class Stage:
    """The machine's one instance."""

    status: Phase
    label: str


def _input(act: acts.Act, state: State) -> PhaseInput | None:
    match act:
        case acts.EndOfMessage():
            return symbols.ending(act)
        case acts.Estimate(intent):
            return _INTENT[intent]
        case acts.Accept():
            return symbols.accept(act, state)
        case acts.Decline(name) | acts.Exhaust(name) | acts.Asked(name) if name != OPEN_QUESTION:
            return None
        case acts.Exhaust():
            return PhaseInput.NOTHING_MORE
        case acts.Asked() | acts.Shown() | acts.Offered():
            return PhaseInput.REPLY
        case acts.Like() | acts.Reject() | acts.Recall() | acts.Sort() | acts.Reconsider():
            return PhaseInput.REFER
        case acts.OverrideReset():
            return PhaseInput.OVERRIDE_RESET
        case acts.Restart():
            return PhaseInput.RESTART
    return PhaseInput.REMARK if isinstance(act, acts.Query | acts.Decline) else None


def _hears(run: Run) -> Heard:
    input = _input(run.act, run.state)
    return [(run.at_hand("phase"), input)] if input else []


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
    _hears,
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
    find=lambda state, *_: Stage(state.phase, state.phase_label),
    keep=lambda state, _, new: changed(state, phase=new.status, phase_label=new.label),
)
