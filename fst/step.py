"""`step`: the only place where dialogue state changes.

An act becomes an input of one machine. The machine's row sets its state and emits outputs, which
outputs.py turns into data or into inputs of other machines. The step ends when no output is waiting.
"""

from collections.abc import Callable

from shopwalker.fst import symbols
from shopwalker.fst.fact_table import FactInput
from shopwalker.fst.outputs import Run
from shopwalker.fst.phase_table import PhaseInput
from shopwalker.fst.slot_table import SlotInput
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, Schema, State, acts
from shopwalker.state.schema import OPEN_QUESTION, default_schema

Step = Callable[[State, Act, Schema, Tables], tuple[State, tuple[Fired, ...]]]

_INTENT = {
    acts.Intent.BROWSING: PhaseInput.SEEMS_BROWSING,
    acts.Intent.BUYING: PhaseInput.SEEMS_BUYING,
    acts.Intent.UNSURE: PhaseInput.SEEMS_UNSURE,
}


def step(
    state: State, act: Act, schema: Schema | None = None, tables: Tables = TABLES
) -> tuple[State, tuple[Fired, ...]]:
    """The state after `act`, and the rows that fired. Pure."""
    run = Run(state, act, schema or default_schema(), tables)
    _enter(run, act)
    run.finish()
    return run.state, tuple(run.fired)


def _enter(run: Run, act: Act) -> None:
    """Hand the act to the machine that it addresses."""
    find = run.state.fact
    match act:
        case acts.Bind():
            fact = find(act.attribute, act.value)
            run.fact(fact, symbols.bind(fact, act, run.now))
        case acts.Demote():
            fact = find(act.attribute, act.value)
            run.fact(fact, symbols.demote(fact, act))
        case acts.Forget(attribute, value):
            for fact in run.facts_of(attribute) if value is None else [find(attribute, value)]:
                run.fact(fact, FactInput.FORGET)
        case acts.Exclude(attribute, value):
            run.fact(find(attribute, value), FactInput.EXCLUDE)
        case acts.Lift(attribute, value):
            run.fact(find(attribute, value), FactInput.LIFT)
        case acts.EndOfMessage(undone):
            run.phase(PhaseInput.UNDONE if undone else PhaseInput.END_OF_MESSAGE)
        case acts.Estimate(intent):
            run.phase(_INTENT[intent])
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
        case _:
            raise TypeError(f"{act!r} is not an act")
