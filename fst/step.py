"""`step`: the only place where dialogue state changes.

Each machine says what the act is to it: an input for some of its instances, or nothing. The row for an
instance's state and that input sets its next state and emits outputs. An output writes data, or sends inputs
to other machines. The step ends when nothing is left to send.
"""

from collections.abc import Callable
from functools import cache

from shopwalker.fst.machine import Hears, Machine, Run
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.table import Fired
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, Schema, Signal, State, default_schema

Step = Callable[[State, Act, Schema, Tables], tuple[State, tuple[Fired, ...]]]


def step(
    state: State, act: Act, schema: Schema | None = None, tables: Tables = TABLES
) -> tuple[State, tuple[Fired, ...]]:
    """The state after `act`, and the rows that fired. Pure."""
    kind: type = type(act)
    run = Run(state, act, schema or default_schema(), tables, MACHINES)
    if isinstance(act, Signal):
        if act.machine in MACHINES and act.input in tables[act.machine].signals:
            machine = MACHINES[act.machine]
            run.fire(machine, machine.find(state, act.attribute, act.value), act.input)
    elif listeners := _listeners(kind):
        for machine, hears in listeners:
            for instance, input in hears(run, act):
                run.fire(machine, instance, input)
    else:
        raise TypeError(f"{act!r} is not an act")
    run.finish()
    return run.state, tuple(run.fired)


@cache
def _listeners(act: type) -> list[tuple[Machine, Hears]]:
    return [
        (machine, hears)
        for machine in MACHINES.values()
        for kind, hears in machine.hears.items()
        if issubclass(act, kind)
    ]
