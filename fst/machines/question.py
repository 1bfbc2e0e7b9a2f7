"""The question machine at work."""

from collections.abc import Callable
from typing import Any

from shopwalker.fst import symbols
from shopwalker.fst.machine import Heard, Hearing, Hears, Machine, Output, Run
from shopwalker.fst.question_table import QUESTION, QuestionInput, QuestionOutput
from shopwalker.state import Stock, Topic, acts
from shopwalker.state.copies import changed
from shopwalker.state.dialogue import Asking
from shopwalker.state.schema import OPEN_QUESTION


def _when(input: QuestionInput, holds: Callable[[Any], object] = lambda act: True) -> Hears:
    return lambda run, act: [(run.state.asking, input)] if holds(act) else []


def _ending(run: Run, act: acts.EndOfMessage) -> Heard:
    return [] if act.undone or act.aside else [(run.state.asking, symbols.move_on(run.state, run.now))]


def _carting(run: Run, act: acts.AddToCart | acts.ChangeCart) -> Heard:
    if act.stock is Stock.READY:
        return [(run.state.asking, QuestionInput.NAME_VARIANT)]
    return [(run.state.asking, QuestionInput.ASK_VARIANT)] if act.choices else []


def _querying(run: Run, act: acts.Query) -> Heard:
    leaving = isinstance(act, acts.Remark) and act.topic in (Topic.FAREWELL, Topic.CHECKOUT)
    return [(run.state.asking, QuestionInput.FAREWELL if leaving else QuestionInput.QUERY)]


_HEARS: Hearing = {
    acts.EndOfMessage: _ending,
    acts.Asked: _when(QuestionInput.ASK, lambda act: act.attribute == OPEN_QUESTION),  # a slot poses the rest
    acts.Offered: _when(QuestionInput.OFFER),
    acts.Decline | acts.Exhaust: _when(QuestionInput.SHRUG),
    acts.Remark: _when(QuestionInput.SHRUG, lambda act: act.topic is Topic.DEFLECTION),
    acts.Query: _querying,
    acts.AddToCart | acts.ChangeCart: _carting,
    acts.Undo: _when(QuestionInput.UNDO),
}


def _pose(run: Run, asking: Asking) -> Asking:
    if not isinstance(run.act, acts.Asked):
        return asking
    run.change(question=run.act)
    return changed(asking, open_turn=run.state.turn) if run.act.attribute == OPEN_QUESTION else asking


def _propose(run: Run, asking: Asking) -> Asking:
    if isinstance(run.act, acts.Offered):
        run.change(offer=run.act)
    return asking


def _hold(run: Run, asking: Asking) -> Asking:
    waits = isinstance(run.act, acts.AddToCart | acts.ChangeCart)
    return changed(asking, variant=run.act, variant_turn=run.now) if waits else asking


def _end(run: Run, asking: Asking) -> Asking:
    run.change(question=None, offer=None)
    return changed(asking, variant=None, variant_turn=0)


def _note(run: Run, asking: Asking) -> Asking:
    if asking.queries_turn != run.now:
        asking = changed(asking, queries=(), queries_turn=run.now, noted=asking.noted + 1)
    return asking if run.act in asking.queries else changed(asking, queries=(*asking.queries, run.act))


MACHINE = Machine(
    QUESTION,
    "dialogue",
    _HEARS,
    {
        QuestionOutput.POSE: Output("keeps the question and its options", _pose),
        QuestionOutput.PROPOSE: Output("keeps the value that is offered", _propose),
        QuestionOutput.HOLD: Output("keeps the cart act that waits for its variant", _hold),
        QuestionOutput.END: Output("lets go of whichever of those was pending", _end),
        QuestionOutput.NOTE: Output("keeps the act for this turn's reply to speak to", _note),
        QuestionOutput.TIRE: Output(
            "counts a question left unanswered",
            lambda _, asking: changed(asking, shrugs=asking.shrugs + 1),
        ),
        QuestionOutput.FORGET_ALL: Output(
            "ends the question, and forgets all that was counted",
            lambda run, asking: Asking(_end(run, asking).status, label=asking.label),
        ),
    },
    find=lambda state, *_: state.asking,
    keep=lambda state, _, new: changed(state, asking=new),
)
