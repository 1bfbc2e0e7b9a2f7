"""The tables of all the machines together: the stock ones, or a user's own."""

from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve, field, frozen

from shopwalker.fst.machines import MACHINES
from shopwalker.fst.table import Row, Table, TableError


@frozen
class Tables:
    fact: Table = field(default=MACHINES["fact"].table)
    slot: Table = field(default=MACHINES["slot"].table)
    phase: Table = field(default=MACHINES["phase"].table)
    need: Table = field(default=MACHINES["need"].table)
    question: Table = field(default=MACHINES["question"].table)
    product: Table = field(default=MACHINES["product"].table)

    def __attrs_post_init__(self) -> None:
        for name, machine in MACHINES.items():
            table, stock = self[name], machine.table
            if (table.name, table.states, table.inputs) != (name, stock.states, stock.inputs):
                raise TableError(f"the {table.name} table cannot stand in for the {name} table")

    def __iter__(self) -> Iterator[Table]:
        return (self[name] for name in MACHINES)

    def __getitem__(self, machine: str) -> Table:
        if machine not in MACHINES:
            raise TableError(f"{machine!r} is no machine; use one of {', '.join(MACHINES)}")
        table: Table = getattr(self, machine)
        return table

    def replacing(self, *changed: Row) -> "Tables":
        """These tables with other rows in some cells. A row's state says which machine it is for."""
        for row in changed:
            if not any(isinstance(row.state, table.states) for table in self):
                kinds = ", ".join(table.states.__name__ for table in self)
                raise TableError(f"cell {row.name}: {row.state!r} is none of {kinds}; `extending` takes text")
        return Tables(*(t.replacing(*(r for r in changed if isinstance(r.state, t.states))) for t in self))

    def extending(
        self,
        machine: str,
        states: Mapping[str, str] | None = None,
        inputs: Iterable[str] = (),
        rows: Iterable[Row] = (),
    ) -> "Tables":
        """These tables with new `states`, each named with the stock one that it is like, new `inputs`, and
        `rows` for any cells of that machine."""
        return evolve(self, **{machine: self[machine].extending(states or {}, inputs, rows)})

    def widened(self, other: "Tables") -> "Tables":
        """These tables with the other's own states and inputs too, and no rows for them."""
        return Tables(*map(_widened, self, other))

    def differences(self, other: "Tables") -> list[tuple[str, Row, Row]]:
        """The machine, our row and the other's, for each cell that acts differently. Reasons do not count.

        Where only one side has a state or an input, the other side's row is the one that it would imply.
        """
        found = []
        for ours, theirs in zip(self.widened(other), other.widened(self), strict=True):
            pairs = ((row, theirs.fire(row.state, row.input)) for row in ours.rows)
            found += [(ours.name, a, b) for a, b in pairs if (a.to, a.emit) != (b.to, b.emit)]
        return found


def _widened(table: Table, other: Table) -> Table:
    states = {name: like for name, like in other.likes.items() if name not in table.likes}
    inputs = [name for name in other.signals if name not in table.signals]
    return table.extending(states, inputs, ()) if states or inputs else table


TABLES = Tables()
