"""The three tables together, and their Markdown: the text that people read is also the file they edit."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from pathlib import Path

from attrs import Attribute, evolve, field, frozen

from shopwalker.fst.fact_table import FACT
from shopwalker.fst.phase_table import PHASE
from shopwalker.fst.slot_table import SLOT
from shopwalker.fst.table import Row, Table, TableError

FORMAT = 1
COLUMNS = ("State", "Input", "To", "Outputs", "Why")
_VERSION = re.compile(r"<!-- shopwalker tables, format (\d+) -->")
_RULE = re.compile(r"[\s|:-]+")


@frozen
class Tables:
    fact: Table = field(default=FACT)
    slot: Table = field(default=SLOT)
    phase: Table = field(default=PHASE)

    @fact.validator
    @slot.validator
    @phase.validator
    def _has_the_symbols_of_its_machine(self, place: "Attribute[Table]", table: Table) -> None:
        ours = _BUILT_IN[place.name]
        if (table.name, table.states, table.inputs) != (ours.name, ours.states, ours.inputs):
            raise TableError(f"the {table.name} table cannot stand in for the {ours.name} table")

    def __iter__(self) -> Iterator[Table]:
        return iter((self.fact, self.slot, self.phase))

    def replacing(self, *changed: Row) -> "Tables":
        """These tables with other rows in some cells. A row's state says which machine it is for."""
        for row in changed:
            if not any(isinstance(row.state, table.states) for table in self):
                raise TableError(f"cell {row.name}: {row.state!r} is no Status, SlotStatus or Phase")
        return Tables(*(t.replacing(*(r for r in changed if isinstance(r.state, t.states))) for t in self))

    def differences(self, other: "Tables") -> list[tuple[str, Row, Row]]:
        """The machine, our row and the other's, for each cell that acts differently. Reasons do not count."""
        return [
            (ours.name, row, rival)
            for ours, theirs in zip(self, other, strict=True)
            for row in ours.rows
            if ((rival := theirs.fire(row.state, row.input)).to, rival.emit) != (row.to, row.emit)
        ]


_BUILT_IN = {table.name: table for table in (FACT, SLOT, PHASE)}
TABLES = Tables()


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    grid = [header, ["---"] * len(header), *lines]
    escaped = ((" ".join(cell.split()).replace("|", r"\|") for cell in line) for line in grid)
    return "".join(f"| {' | '.join(line)} |\n" for line in escaped)


def table_text(table: Table) -> str:
    """A section of a tables file."""
    lines = (row.cells for row in table.rows)
    return f"## {table.name}\n\n<!-- shopwalker tables, format {FORMAT} -->\n\n{markdown(COLUMNS, lines)}"


def load_tables(path: str | Path) -> Tables:
    """Read what `shopwalker diagram --format table` writes. A machine that is left out keeps its rows."""
    try:
        found = _sections(Path(path).read_text("utf-8-sig"))
        if not found:
            raise TableError("there is no table under a heading '## fact', '## slot' or '## phase'")
        return Tables(**{name: evolve(_BUILT_IN[name], rows=tuple(rows)) for name, rows in found.items()})
    except (OSError, ValueError) as error:
        raise TableError(f"tables {path}: {error}") from error


def _sections(text: str) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {}
    heading = ""
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("#"):
            heading = line.strip("# ").lower()
        elif (version := _VERSION.fullmatch(line)) and int(version[1]) != FORMAT:
            raise TableError(f"it has format {version[1]}, and this release reads {FORMAT}")
        elif line.startswith("|") and not _RULE.fullmatch(line):
            cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line[1:].removesuffix("|"))]
            is_header = tuple(map(str.title, cells)) == COLUMNS
            if is_header and heading not in _BUILT_IN:
                raise TableError(f"line {number}: the heading {heading!r} is not fact, slot or phase")
            if heading in _BUILT_IN and not is_header:
                found.setdefault(heading, []).append(_row(_BUILT_IN[heading], cells, number))
    return found


def _row(table: Table, cells: list[str], number: int) -> Row:
    place = f"line {number}, {table.name} table, cell {' + '.join(cells[:2])}"
    if len(cells) != len(COLUMNS):
        raise TableError(f"{place}: expected the columns {', '.join(COLUMNS)}, but found {len(cells)}")

    def symbol(word: str, kind: type[StrEnum], role: str) -> StrEnum:
        try:
            return kind(" ".join(word.lower().replace("_", " ").split()))
        except ValueError:
            raise TableError(
                f"{place}: {word.strip()!r} is no {role}; use one of {', '.join(kind)}"
            ) from None

    state, input, to, outputs, why = cells
    return Row(
        symbol(state, table.states, "state"),
        symbol(input, table.inputs, "input"),
        symbol(to, table.states, "state"),
        [symbol(output, table.outputs, "output") for output in outputs.split(",") if output.strip()],
        why.replace(r"\|", "|"),
    )
