"""The slot machine at work. The open question has no slot."""

from collections.abc import Iterable

from shopwalker.fst.fact_table import FactInput
from shopwalker.fst.machine import Hearing, Hears, Machine, Output, Run, Send, swapped
from shopwalker.fst.machines.fact import renew
from shopwalker.fst.question_table import QuestionInput
from shopwalker.fst.slot_table import SLOT, SlotInput, SlotOutput
from shopwalker.state import Asked, Decline, Exhaust, Fact, Slot, SlotStatus
from shopwalker.state.copies import changed
from shopwalker.state.dialogue import Asking
from shopwalker.state.schema import OPEN_QUESTION


def _its_slot(input: SlotInput) -> Hears:
    return lambda run, act: [] if act.attribute == OPEN_QUESTION else [(run.state.slot(act.attribute), input)]


_HEARS: Hearing = {
    Asked: _its_slot(SlotInput.ASK),
    Decline: _its_slot(SlotInput.DECLINE),
    Exhaust: _its_slot(SlotInput.EXHAUST),
}


def _its_question(run: Run, slot: Slot) -> Iterable[Asking]:
    asked = run.state.question
    return [run.state.asking] if asked and asked.attribute == slot.attribute else []


def _its_facts(run: Run, slot: Slot) -> Iterable[Fact]:
    return (fact for fact in run.state.facts if fact.attribute == slot.attribute)


MACHINE = Machine(
    SLOT,
    "attribute, in a need",
    _HEARS,
    {
        SlotOutput.POSE: Output(
            "makes it the pending question", sends=(Send("question", QuestionInput.ASK),)
        ),
        SlotOutput.RENEW: Output("counts it as written in this turn", renew),
        SlotOutput.CLEAR: Output(
            "forgets its values, and voids a question about it",
            sends=(
                Send("question", QuestionInput.VOID, _its_question),
                Send("fact", FactInput.FORGET, _its_facts),
            ),
        ),
    },
    find=lambda state, attribute, _: state.slot(attribute),
    keep=lambda state, old, new: changed(state, slots=swapped(state.slots, old, new, SlotStatus.OPEN)),
    names=lambda slot: (slot.attribute, ""),
    among=lambda values: [(attribute, "") for attribute in values],
)
