"""What a table is: total, deterministic rows over the states and inputs of one machine."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from functools import cache, cached_property
from itertools import product
from typing import Any

from attrs import evolve, field, frozen

from shopwalker.fst.runner import Runner


class TableError(ValueError):
    pass


def _outputs(outputs: Iterable[str]) -> tuple[str, ...]:
    return tuple(outputs)


@frozen
class Row:
    state: str
    input: str
    to: str
    emit: tuple[str, ...] = field(default=(), converter=_outputs)
    why: str = ""

    @property
    def name(self) -> str:
        return f"{self.state} + {self.input}"

    @property
    def idle(self) -> bool:
        return self.to == self.state and not self.emit

    @property
    def cells(self) -> tuple[str, ...]:
        return self.state, self.input, self.to, ", ".join(self.emit), self.why

    def to_data(self) -> dict[str, Any]:
        symbols = {"state": str(self.state), "input": str(self.input), "to": str(self.to)}
        return {**symbols, "emit": list(map(str, self.emit)), "why": self.why}


@frozen(slots=False)
class Fired:
    """A row that `act` fired, the name of what it moved, and that instance as it `was` and `now` is."""

    machine: str
    row: Row
    attribute: str = ""
    value: str = ""
    was: Any = field(default=None, eq=False, repr=False)
    now: Any = field(default=None, eq=False, repr=False)
    act: Any = field(default=None, eq=False, repr=False)

    @property
    def input(self) -> str:
        return self.row.input

    @property
    def idle(self) -> bool:
        return self.row.idle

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


def symbol(word: str, known: Iterable[str], role: str) -> str:
    """The one of some states, inputs or outputs that a person means by a word."""
    names = {_plain(name): name for name in known}
    if _plain(word) not in names:
        raise TableError(f"{word.strip()!r} is no {role}; use one of {', '.join(names.values())}")
    return names[_plain(word)]


def _plain(word: str) -> str:
    return " ".join(word.lower().replace("_", " ").split())


@frozen(slots=False)
class Table:
    """One machine's rows. It starts in the first of its `states`.

    `states` and `inputs` are the stock ones. A user's own states are the keys of `likes`, each with the stock
    state that it is like, and their own inputs are `signals`.
    """

    name: str
    states: type[StrEnum]
    inputs: type[StrEnum]
    outputs: type[StrEnum]
    rows: tuple[Row, ...]
    likes: Mapping[str, str] = field(factory=dict, hash=False)
    signals: tuple[str, ...] = ()

    def __attrs_post_init__(self) -> None:
        filled = set()
        own = {self.states: self.likes, self.inputs: self.signals, self.outputs: ()}
        for row in self.rows:
            parts = [(row.state, self.states), (row.input, self.inputs), (row.to, self.states)]
            for name, kind in parts + [(output, self.outputs) for output in row.emit]:
                if not isinstance(name, kind) and name not in own[kind]:
                    raise TableError(f"{self.name} table, cell {row.name}: {name!r} is no {kind.__name__}")
            if (row.state, row.input) in filled:
                raise TableError(f"{self.name} table, cell {row.name}: there are two rows")
            if not row.why:
                raise TableError(f"{self.name} table, cell {row.name}: the row gives no reason")
            filled.add((row.state, row.input))
        gaps = [f"{s} + {i}" for s, i in product(self.every_state, self.every_input) if (s, i) not in filled]
        if gaps:
            raise TableError(f"{self.name} table has no row for the cell {', '.join(gaps)}")

    @property
    def every_state(self) -> tuple[str, ...]:
        return (*self.states, *self.likes)

    @property
    def every_input(self) -> tuple[str, ...]:
        return (*self.inputs, *self.signals)

    @cached_property
    def fire(self) -> Callable[[str, str], Row]:
        """`fire(state, input)` gives the row that the machine takes. It is run once for each cell."""
        return cache(Runner(self.every_state, self.rows))

    @cached_property
    def behaviour(self) -> str:
        """All that the rows do, whatever their order and reasons."""
        return behaviour(self.rows) + "".join(f";{own}~{like}" for own, like in sorted(self.likes.items()))

    @cached_property
    def stated(self) -> tuple[Row, ...]:
        """The rows that do not follow from the others."""
        cells = {(row.state, row.input): row for row in self.rows}
        stock = list(product(self.states, self.inputs))
        return tuple(
            row for cell, row in cells.items() if cell in stock or row != _implied(*cell, cells, self.likes)
        )

    def replacing(self, *changed: Row) -> "Table":
        """This table with other rows in some cells."""
        return self._with(changed, self.likes, self.signals)

    def extending(self, states: Mapping[str, str], inputs: Iterable[str], rows: Iterable[Row]) -> "Table":
        """This table with more states and inputs, and with rows whose symbols may be plain text."""
        likes, signals, changed = dict(self.likes), list(self.signals), []
        place = f"{self.name} table"
        try:
            for name, like in states.items():
                likes[_new(name, [*self.states, *likes], "state")] = symbol(like, self.states, "stock state")
            for name in [inputs] if isinstance(inputs, str) else inputs:
                signals.append(_new(name, [*self.inputs, *signals], "input"))
            for row in rows:
                place = f"{self.name} table, cell {row.name}"
                changed.append(self.spelled(row, likes, signals))
        except TableError as error:
            raise TableError(f"{place}: {error}") from None
        return self._with(changed, likes, tuple(signals))

    def spelled(self, row: Row, states: Iterable[str] = (), inputs: Iterable[str] = ()) -> Row:
        """A row in this table's own symbols, and perhaps some further ones."""
        states = [*self.every_state, *states]
        return Row(
            symbol(row.state, states, "state"),
            symbol(row.input, [*self.every_input, *inputs], "input"),
            symbol(row.to, states, "state"),
            [symbol(output, self.outputs, "output") for output in row.emit],
            row.why,
        )

    def _with(self, changed: Iterable[Row], likes: Mapping[str, str], signals: tuple[str, ...]) -> "Table":
        cells, given = {(row.state, row.input): row for row in self.stated}, set()
        for row in changed:
            if row.name in given:
                raise TableError(f"{self.name} table, cell {row.name}: there are two rows")
            given.add(row.name)
            cells[row.state, row.input] = row
        stock = [row for (s, i), row in cells.items() if s not in likes and i not in signals]
        own = [
            cells.setdefault((state, input), _implied(state, input, cells, likes))
            for state, input in product([*self.states, *likes], [*self.inputs, *signals])
            if state in likes or input in signals
        ]
        return evolve(self, rows=(*stock, *own), likes=likes, signals=signals)


def behaviour(rows: Iterable[Row]) -> str:
    return ";".join(sorted(f"{row.name}>{row.to}/{','.join(row.emit)}" for row in rows))


def _new(name: str, taken: Iterable[str], role: str) -> str:
    if not isinstance(name, str) or not name.strip() or not name.isprintable() or set(name) & set("|,"):
        raise TableError(f"{name!r} cannot name a new {role}: use plain words")
    if _plain(name) in map(_plain, taken):
        raise TableError(f"{name!r} is already among its {role}s")
    return " ".join(name.split())


def _implied(state: str, input: str, cells: Mapping[tuple[str, str], Row], likes: Mapping[str, str]) -> Row:
    """A new state takes the row of the one that it is like, and a new input does nothing."""
    if state not in likes:
        return Row(state, input, state, why="it has no rule here")
    row = cells[likes[state], input]
    return evolve(row, state=state, to=state if row.to == row.state else row.to)
