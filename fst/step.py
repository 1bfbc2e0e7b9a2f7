"""`step`: the only place where dialogue state changes.

Each machine says what the act is to it: an input for some of its instances, or nothing. The row for an
instance's state and that input sets its next state and emits outputs. An output writes data, or sends inputs
to other machines. The step ends when nothing is left to send.
"""

from collections.abc import Callable

from shopwalker.fst.machine import Run
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, Schema, Signal, State, default_schema

Step = Callable[[State, Act, Schema, Tables], tuple[State, tuple[Fired, ...]]]


def step(
    state: State, act: Act, schema: Schema | None = None, tables: Tables = TABLES
) -> tuple[State, tuple[Fired, ...]]:
    """The state after `act`, and the rows that fired. Pure."""
    if not isinstance(act, Act):
        raise TypeError(f"{act!r} is not an act")
    run = Run(state, act, schema or default_schema(), tables, MACHINES)
    for name, machine in MACHINES.items():
        if not isinstance(act, Signal):
            for instance, input in machine.hears(run):
                run.fire(machine, instance, input)
        elif act.machine == name and act.input in tables[name].signals:
            run.fire(machine, machine.find(state, act.attribute, act.value), act.input)
    run.finish()
    return run.state, tuple(run.fired)
