"""The fact machine at work."""

from collections.abc import Callable, Iterable
from typing import Any

from shopwalker.fst import symbols
from shopwalker.fst.fact_table import FACT, FactInput, FactOutput
from shopwalker.fst.machine import Heard, Hearing, Hears, Machine, Output, Run, Send, swapped
from shopwalker.fst.need_table import NeedInput
from shopwalker.fst.phase_table import PhaseInput
from shopwalker.fst.question_table import QuestionInput
from shopwalker.fst.slot_table import SlotInput
from shopwalker.state import Fact, Mode, Slot, Source, Status, acts
from shopwalker.state.copies import changed
from shopwalker.state.facts import Sentence
from shopwalker.state.needs import Need

SOFTENED = 0.5  # the confidence of a wish that came out of a contradiction
_SENTENCES = 4  # that a fact remembers


def _named(classify: Callable[[Fact, Any, Run], FactInput]) -> Hears:
    def hears(run: Run, act: Any) -> Heard:
        fact = run.state.fact(act.attribute, act.value)
        return [(fact, classify(fact, act, run))]

    return hears


def _forgotten(run: Run, act: acts.Forget) -> Heard:
    if act.value is not None:
        return [(run.state.fact(act.attribute, act.value), FactInput.FORGET)]
    return [(fact, FactInput.FORGET) for fact in run.state.facts if fact.attribute == act.attribute]


_HEARS: Hearing = {
    acts.Bind: _named(lambda fact, act, run: symbols.bind(fact, act, run.now)),
    acts.Demote: _named(lambda fact, act, _: symbols.demote(fact, act)),
    acts.Withdraw: _named(lambda fact, _, run: symbols.withdraw(fact, run.state)),
    acts.Exclude: _named(lambda *_: FactInput.EXCLUDE),
    acts.Lift: _named(lambda *_: FactInput.LIFT),
    acts.Forget: _forgotten,
}


def _record(run: Run, fact: Fact) -> Fact:
    act = run.act
    if isinstance(act, acts.Signal):
        return changed(fact, confidence=1.0, turn=run.now)
    if not isinstance(act, (acts.Bind, acts.Exclude)):
        return fact
    turn = 0 if act.source is Source.PROFILE else run.now
    said = (fact.attribute, fact.value, fact.status, act.confidence, turn, act.words, act.source)
    sentences: tuple[Sentence, ...] = (act.sentence,) if act.sentence else ()
    if isinstance(act, acts.Exclude):
        return Fact(*said, sentences=sentences, label=fact.label)
    mode = act.mode or (Mode.ADD if run.schema[act.attribute].multiple else Mode.REPLACE)
    ban = None
    if fact.status is Status.CONTRADICTED:
        ban = fact.ban or changed(fact, status=Status.EXCLUDED, label="")
    if fact.sentences:
        sentences = tuple(dict.fromkeys(fact.sentences + sentences))[-_SENTENCES:]
    must = act.must and fact.status is not Status.SOFT
    return Fact(*said, mode, must, act.quoted, ban, sentences, fact.label)


def _firm(run: Run, fact: Fact) -> Fact:
    if not isinstance(run.act, acts.Bind):
        return fact
    said = _record(run, fact)
    source = Source.ANSWERED if fact.source is Source.ANSWERED else said.source
    return changed(said, confidence=symbols.firmed(fact, run.act), must=fact.must or said.must, source=source)


def _soften(run: Run, fact: Fact) -> Fact:
    ceiling = run.act.confidence if isinstance(run.act, acts.Demote) else SOFTENED
    return changed(fact, confidence=min(fact.confidence, ceiling), must=False, ban=None)


def _restore_ban(_: Run, fact: Fact) -> Fact:
    return changed(fact.ban, status=fact.status, label=fact.label) if fact.ban else fact


def renew(run: Run, written: Fact | Slot) -> Fact | Slot:
    return written if written.turn == run.now else changed(written, turn=run.now)


def _emptied_slot(run: Run, fact: Fact) -> Iterable[Slot]:
    left = any(other.source is not Source.PROFILE for other in run.state.wanted(fact.attribute))
    return [] if left else [run.state.slot(fact.attribute)]


def _rivals(input: FactInput) -> Send:
    def rivals(run: Run, fact: Fact) -> Iterable[Fact]:
        others = (f for f in run.state.facts if f.attribute == fact.attribute and f.value != fact.value)
        return others if fact.mode is Mode.REPLACE else ()

    return Send("fact", input, rivals, lambda run, rival: symbols.rival(rival, input, run.now))


def _below(run: Run, parent: Fact, among: Iterable[Fact | Slot]) -> Iterable[Fact | Slot]:
    return (each for each in among if run.schema.descends(each.attribute, parent.attribute))


def _need_if_stated(run: Run, fact: Fact) -> Iterable[Need]:
    return [run.state.need()] * (fact.source is not Source.PROFILE)


def _if_last(machine: str, input: str) -> Send:
    return Send(
        machine, input, lambda run, _: [] if run.state.having(Status.CONTRADICTED) else [run.at_hand(machine)]
    )


_WISH = Send("need", NeedInput.WISH)
_RECONSIDER = Send("need", NeedInput.RECONSIDER, _need_if_stated)

MACHINE = Machine(
    FACT,
    "attribute and value, in a need",
    _HEARS,
    {
        FactOutput.RECORD: Output("keeps the act's confidence, words, sentence, source and turn", _record),
        FactOutput.FIRM: Output("records, with more confidence than before", _firm),
        FactOutput.SOFTEN: Output("lowers the confidence; it is no longer a must", _soften),
        FactOutput.RENEW: Output("counts it as written in this turn", renew),
        FactOutput.RESTORE_BAN: Output("brings back the exclusion as it was said", _restore_ban),
        FactOutput.WANTED: Output(
            "tells its slot, the phase and the need of a wish",
            sends=(
                Send("slot", SlotInput.FILL, lambda run, fact: [run.state.slot(fact.attribute)]),
                Send("phase", PhaseInput.BIND),
                _WISH,
            ),
        ),
        FactOutput.UNWANTED: Output(
            "empties its slot if it was the last value, and lets what was shown come again",
            sends=(
                Send("slot", SlotInput.EMPTY, _emptied_slot, lambda run, slot: symbols.empty(slot, run.now)),
                _RECONSIDER,
            ),
        ),
        FactOutput.RULED_OUT: Output(
            "tells the phase and the need of an exclusion", sends=(Send("phase", PhaseInput.EXCLUDE), _WISH)
        ),
        FactOutput.REPLACE_RIVALS: Output(
            "after a replacing bind, replaces the attribute's other values",
            sends=(_rivals(FactInput.REPLACE),),
        ),
        FactOutput.FORGET_RIVALS: Output(
            "likewise forgets them, without a cascade", sends=(_rivals(FactInput.FORGET),)
        ),
        FactOutput.CASCADE: Output(
            "forgets its descendants, reopens their slots, and lets what was shown come again",
            sends=(
                Send(
                    "fact",
                    FactInput.FORGET,
                    lambda run, parent: _below(run, parent, run.state.facts),
                    lambda run, fact: symbols.sweep(fact, FactInput.FORGET, run.now),
                ),
                Send(
                    "slot",
                    SlotInput.REOPEN,
                    lambda run, parent: _below(run, parent, run.state.slots),
                    lambda run, slot: symbols.reopen(slot, run.now),
                ),
                _RECONSIDER,
            ),
        ),
        FactOutput.ASK_WHICH_HOLDS: Output(
            "raises the contradiction",
            sends=(Send("phase", PhaseInput.CONTRADICT), Send("question", QuestionInput.CONTRADICT), _WISH),
        ),
        FactOutput.SETTLED: Output(
            "ends the contradiction, if it was the last",
            sends=(_if_last("phase", PhaseInput.SETTLE), _if_last("question", QuestionInput.SETTLE)),
        ),
    },
    find=lambda state, attribute, value: state.fact(attribute, value),
    keep=lambda state, old, new: changed(state, facts=swapped(state.facts, old, new, Status.ABSENT)),
    names=lambda fact: (fact.attribute, fact.value),
    among=lambda values: [(attribute, value) for attribute in values for value in values[attribute]],
)
