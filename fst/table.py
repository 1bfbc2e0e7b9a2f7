"""What a table is: total, deterministic rows over two enums."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from functools import cached_property
from typing import Any

from attrs import evolve, field, frozen

from shopwalker.fst.runner import Runner


class TableError(ValueError):
    pass


def _outputs(outputs: Iterable[StrEnum]) -> tuple[StrEnum, ...]:
    return tuple(outputs)


@frozen
class Row:
    state: StrEnum
    input: StrEnum
    to: StrEnum
    emit: tuple[StrEnum, ...] = field(default=(), converter=_outputs)
    why: str = ""

    @property
    def name(self) -> str:
        return f"{self.state} + {self.input}"

    @property
    def idle(self) -> bool:
        return self.to is self.state and not self.emit

    @property
    def cells(self) -> tuple[str, ...]:
        return self.state, self.input, self.to, ", ".join(self.emit), self.why

    def to_data(self) -> dict[str, Any]:
        symbols = {"state": str(self.state), "input": str(self.input), "to": str(self.to)}
        return {**symbols, "emit": list(map(str, self.emit)), "why": self.why}


@frozen
class Fired:
    """A row that fired, and the fact or slot that it moved."""

    machine: str
    row: Row
    attribute: str = ""
    value: str = ""

    @property
    def subject(self) -> str:
        return " ".join(filter(None, (self.machine, self.attribute, self.value and repr(self.value))))

    def __str__(self) -> str:
        outputs = f" / {', '.join(self.row.emit)}" if self.row.emit else ""
        return f"{self.subject}: {self.row.name} -> {self.row.to}{outputs} ({self.row.why})"

    def to_data(self) -> dict[str, Any]:
        return {
            "machine": self.machine,
            "attribute": self.attribute,
            "value": self.value,
            **self.row.to_data(),
        }


def rows(
    states: Iterable[StrEnum],
    input: StrEnum,
    *,
    to: StrEnum | None = None,
    emit: Iterable[StrEnum] = (),
    why: str,
) -> list[Row]:
    """The same row for several states. Without `to`, each stays where it is."""
    return [Row(state, input, to or state, emit, why) for state in states]


@frozen(slots=False)
class Table:
    """One machine. It starts in the first of its `states`."""

    name: str
    states: type[StrEnum]
    inputs: type[StrEnum]
    outputs: type[StrEnum]
    rows: tuple[Row, ...]

    def __attrs_post_init__(self) -> None:
        filled = set()
        for row in self.rows:
            parts = [(row.state, self.states), (row.input, self.inputs), (row.to, self.states)]
            for symbol, kind in parts + [(output, self.outputs) for output in row.emit]:
                if not isinstance(symbol, kind):
                    raise TableError(f"{self.name} table, cell {row.name}: {symbol!r} is no {kind.__name__}")
            if (row.state, row.input) in filled:
                raise TableError(f"{self.name} table, cell {row.name}: there are two rows")
            if not row.why:
                raise TableError(f"{self.name} table, cell {row.name}: the row gives no reason")
            filled.add((row.state, row.input))
        gaps = [f"{s} + {i}" for s in self.states for i in self.inputs if (s, i) not in filled]
        if gaps:
            raise TableError(f"{self.name} table has no row for the cell {', '.join(gaps)}")

    @cached_property
    def fire(self) -> Callable[[StrEnum, StrEnum], Row]:
        """`fire(state, input)` runs the machine for one input and gives the row that it took."""
        return Runner(self.states, self.rows)

    @cached_property
    def behaviour(self) -> str:
        """All that the rows do, whatever their order and reasons."""
        return ";".join(sorted(f"{row.name}>{row.to}/{','.join(row.emit)}" for row in self.rows))

    def replacing(self, *changed: Row) -> "Table":
        """This table with other rows in some cells."""
        cells = {(row.state, row.input) for row in changed}
        place = {row.name: at for at, row in enumerate(self.rows)}
        kept = (row for row in self.rows if (row.state, row.input) not in cells)
        return evolve(self, rows=tuple(sorted((*kept, *changed), key=lambda row: place.get(row.name, 0))))
