"""What a machine is, and how one step runs the machines.

An output writes data at once, or sends inputs to other machines. What it sends waits in a queue, so that the
facts of one sweep move together.
"""

from collections.abc import Callable, Iterable, Mapping
from types import UnionType
from typing import TYPE_CHECKING, Any

from attrs import frozen

from shopwalker.fst.table import Fired, Table, TableError
from shopwalker.state import Act, Schema, State
from shopwalker.state.copies import changed

if TYPE_CHECKING:
    from shopwalker.fst.tables import Tables

_LONGEST_CHAIN = 50  # of outputs that cause outputs; only changed tables that loop come near it
_USUAL_CHAIN = 5

Heard = Iterable[tuple[Any, str]]  # instances, each with an input
Hears = Callable[["Run", Any], Heard]  # what an act is to a machine
Hearing = Mapping[type | UnionType, Hears]  # by the kind of act; each entry that fits is heard in turn


@frozen(eq=False)
class Send:
    """`input` goes to the instances of `machine` that `to` picks, or to the one at hand.

    `unless` may put another input in its place, such as `spare`.
    """

    machine: str
    input: str
    to: Callable[["Run", Any], Iterable[Any]] | None = None
    unless: Callable[["Run", Any], str] | None = None


@frozen(eq=False)
class Output:
    """`does` says it in words. `write` takes the instance that moved, and gives it back with its data."""

    does: str
    write: Callable[["Run", Any], Any] | None = None
    sends: tuple[Send, ...] = ()


@frozen(eq=False)
class Machine:
    """`table` is the stock one. An instance is a frozen value with a `status` and a `label`."""

    table: Table
    one_per: str
    hears: Hearing
    outputs: Mapping[str, Output]
    find: Callable[[State, str, str], Any]  # an instance by its name, or with none, the one at hand
    keep: Callable[[State, Any, Any], State]  # the state with a new instance in place of the old
    names: Callable[[Any], tuple[str, str]] = lambda instance: ("", "")
    # The names of the instances that a small world has, given its attributes with their values.
    among: Callable[[Mapping[str, Iterable[str]]], Iterable[tuple[str, str]]] = lambda values: [("", "")]

    @property
    def name(self) -> str:
        return self.table.name


class Run:
    """The working copy of one step."""

    def __init__(
        self, state: State, act: Act, schema: Schema, tables: "Tables", machines: Mapping[str, Machine]
    ) -> None:
        self.state, self.schema, self.tables, self._machines = state, schema, tables, machines
        self.act: Any = act  # each output knows the kinds of act that it reads
        self.now = state.turn + 1
        self.fired: list[Fired] = []
        self._waiting: list[tuple[Output, Any]] = []

    def fire(self, machine: Machine, old: Any, input: str) -> None:
        table: Table = getattr(self.tables, machine.table.name)
        row, new = table.fire(old.label or old.status, input), old
        if row.to != row.state:
            like = table.likes.get(row.to)
            new = changed(old, status=like or row.to, label=row.to if like else "")
        if row.emit:
            outputs = [machine.outputs[name] for name in row.emit]
            for output in outputs:
                if output.write:
                    new = output.write(self, new)
            for output in outputs:
                if output.sends:
                    self._waiting.append((output, new))
        self.fired.append(Fired(table.name, row, *machine.names(old), old, new, self.act))
        if new is not old:
            self.state = machine.keep(self.state, old, new)

    def at_hand(self, machine: str) -> Any:
        """The one instance of a machine that the shopper is speaking of."""
        return self._machines[machine].find(self.state, "", "")

    def change(self, **changes: Any) -> None:
        self.state = changed(self.state, **changes)

    def browse(self, **changes: Any) -> None:
        self.state = changed(self.state, browsing=changed(self.state.browsing, **changes))

    def finish(self) -> None:
        """Send what the outputs send, and what that causes, until nothing is waiting."""
        for length in range(_LONGEST_CHAIN):
            if not self._waiting:
                return
            # Changed tables may emit one output many times over; sending it once keeps a loop from doubling.
            waiting, self._waiting = self._waiting, []
            for output, sender in dict.fromkeys(waiting) if length > _USUAL_CHAIN else waiting:
                for send in output.sends:
                    self._send(send, sender)
        looping = next(fired for fired in reversed(self.fired) if fired.row.emit)
        raise TableError(f"{looping.machine} table, cell {looping.row.name}: its outputs loop for ever")

    def _send(self, send: Send, sender: Any) -> None:
        machine = self._machines[send.machine]
        for instance in send.to(self, sender) if send.to else [self.at_hand(send.machine)]:
            self.fire(machine, instance, send.unless(self, instance) if send.unless else send.input)


def swapped(stored: tuple[Any, ...], old: Any, new: Any, *unstored: str) -> tuple[Any, ...]:
    """Instances in their order, with one changed. One that has come to an `unstored` state is left out."""
    kept = () if new.status in unstored and not new.label else (new,)
    for at, instance in enumerate(stored):
        if instance is old:
            return stored[:at] + kept + stored[at + 1 :]
    return stored + kept
