"""The tables as Markdown: the text that people read is also the file that they edit.

A section `## fact` gives a machine's stock cells, and `## extending fact` new states, new inputs and rows.
`## dependencies` records the schema, which has a file of its own: it serves for comparing, and sets nothing.
"""

import hashlib
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from attrs import evolve

from shopwalker.fst import released
from shopwalker.fst.changes import TRAITS, changed_attributes, outlines
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.table import Row, Table, TableError, symbol
from shopwalker.fst.tables import Tables
from shopwalker.state import Attribute, Schema, default_schema

FORMAT = 2
COLUMNS = ("State", "Input", "To", "Outputs", "Why")
DEPENDENCIES, ATTRIBUTES = "dependencies", ("Attribute", "Kind", "Children")
_STATES, _INPUTS = ("New state", "Like"), ("New input",)
_EXTENDING = "extending "
_VERSION = re.compile(r"<!-- shopwalker tables, format (\d+) -->")
_SEAL = re.compile(r"<!-- a record of the schema (\w+): to change it, edit the schema's own file -->")
_RULE = re.compile(r"[\s|:-]+")
Lines = list[tuple[int, tuple[str, ...], list[str]]]  # each one's number, its table's header, and its cells


def markdown(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    grid = [header, ["---"] * len(header), *lines]
    escaped = ((" ".join(cell.split()).replace("|", r"\|") for cell in line) for line in grid)
    return "".join(f"| {' | '.join(line)} |\n" for line in escaped)


def table_text(table: Table) -> str:
    """The sections of a tables file that give one machine."""
    own = [row for row in table.stated if {row.state, row.input, row.to} & {*table.likes, *table.signals}]
    # A stock cell that leads to a new state stands below, and above as it was.
    stock = MACHINES[table.name].table
    kept = (
        row if row not in own else stock.fire(row.state, row.input) for row in table.rows[: len(stock.rows)]
    )
    version = f"<!-- shopwalker tables, format {FORMAT} -->\n"
    parts = [f"## {table.name}\n", version, markdown(COLUMNS, (row.cells for row in kept))]
    if table.likes or table.signals:
        grids: dict[Sequence[str], Sequence[Sequence[str]]] = {
            _STATES: list(table.likes.items()),
            _INPUTS: [(name,) for name in table.signals],
            COLUMNS: [row.cells for row in own],
        }
        parts += [f"## {_EXTENDING}{table.name}\n", *(markdown(*grid) for grid in grids.items() if grid[1])]
    return "\n".join(parts)


def schema_text(schema: Schema) -> str:
    lines = ((name, *outline.cells) for name, outline in outlines(schema).items())
    table = markdown(ATTRIBUTES, lines)
    seal = _seal(_sections(f"## {DEPENDENCIES}\n{table}")[DEPENDENCIES])
    note = f"<!-- a record of the schema {seal}: to change it, edit the schema's own file -->"
    return f"## {DEPENDENCIES}\n\n{note}\n\n{table}"


def load_tables(path: str | Path, schema: Schema | None = None) -> Tables:
    """Read what `shopwalker diagram --format table` writes. A machine that is left out keeps its rows.

    An edit to its record of the schema is refused, unless the `schema` in force has had the same edit.
    """
    with _reading(path) as text:
        sections, schema = _sections(text), schema or default_schema()
        record, seal = sections.pop(DEPENDENCIES, None), _SEAL.search(text)
        if record and not (seal and seal[1] == _seal(record)):
            changed = changed_attributes(schema, _recorded(record, schema, sealed=bool(seal)))
            # An earlier release left no seal, so its record may be out of date and not edited.
            names = ", ".join(each.name for each in changed if seal or each.was)
            problem = (
                f"its dependencies table differs from the schema in {names}, and a tables file cannot change"
                " the schema: make the change in a schema file, and name that as `schema` in the config"
            )
            if names and seal:
                raise TableError(problem)
            if names:
                warnings.warn(f"tables {path}: {problem}", stacklevel=2)
        if not sections:
            raise TableError(f"there is no table under a heading such as '## fact' or '## {_EXTENDING}fact'")
        return _tables(sections)


def load_record(path: str | Path, schema: Schema) -> tuple[Tables, Schema | None]:
    """A tables file's tables and the schema that it records, to compare with `schema`."""
    with _reading(path) as text:
        sections = _sections(text)
        if not sections:
            raise TableError(f"there is no table under a heading such as '## fact' or '## {DEPENDENCIES}'")
        record = sections.get(DEPENDENCIES)
        return _tables(sections), _recorded(
            record, schema, sealed=bool(_SEAL.search(text))
        ) if record else None


@contextmanager
def _reading(path: str | Path) -> Iterator[str]:
    try:
        yield Path(path).read_text("utf-8-sig")
    except (OSError, ValueError) as error:
        raise TableError(f"tables {path}: {error}") from error


def _tables(sections: dict[str, Lines]) -> Tables:
    return Tables(
        *(
            _extended(_stock_cells(each.table, sections.get(name)), sections.get(_EXTENDING + name, []))
            for name, each in MACHINES.items()
        )
    )


def _seal(record: Lines) -> str:
    return hashlib.sha256(repr([cells for *_, cells in record]).encode()).hexdigest()[:8]


def _recorded(record: Lines, schema: Schema, *, sealed: bool) -> Schema:
    """A record without a seal does not say what is required or decays, so that is as in `schema`."""
    attributes, dependencies = {}, {}
    for number, _, cells in record:
        if len(cells) != len(ATTRIBUTES):
            raise TableError(
                f"line {number}: expected the columns {', '.join(ATTRIBUTES)}, but found {len(cells)}"
            )
        name, kind, children = (cell.replace(r"\|", "|") for cell in cells)
        said = [symbol(word, TRAITS, f"kind (line {number})") for word in kind.split(",") if word.strip()]
        _, multiple, survives, required, lasts = (trait in said for trait in TRAITS)
        known = schema.attributes.get(name, Attribute()) if not sealed else Attribute()
        attributes[name] = Attribute(
            multiple, survives, required=required or known.required, decays=known.decays and not lasts
        )
        dependencies[name] = tuple(filter(None, map(str.strip, children.split(","))))
    return Schema(attributes, {name: below for name, below in dependencies.items() if below})


def _sections(text: str) -> dict[str, Lines]:
    found: dict[str, Lines] = {}
    headers = {tuple(map(str.lower, header)): header for header in (COLUMNS, _STATES, _INPUTS)}
    heading = ""
    header: tuple[str, ...] = COLUMNS
    tabled = False
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        ours = heading.removeprefix(_EXTENDING) in MACHINES
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|"))]
        named = headers.get(tuple(map(str.lower, cells)))
        # Markdown lets a table's lines go without their outer bars.
        goes_on = tabled and (len(cells) > 1 or (header == _INPUTS and line != ""))
        tabled = line.startswith("|") or named is not None or goes_on
        if line.startswith("#"):
            heading, header = " ".join(line.strip("# ").lower().split()), COLUMNS
        elif (version := _VERSION.fullmatch(line)) and not 1 <= int(version[1]) <= FORMAT:
            raise TableError(f"it has format {version[1]}, and this release reads up to {FORMAT}")
        elif tabled and not _RULE.fullmatch(line):
            if heading == DEPENDENCIES:
                if tuple(map(str.title, cells)) != ATTRIBUTES:
                    found.setdefault(heading, []).append((number, ATTRIBUTES, cells))
            elif named:
                header = named
                if not ours:
                    raise TableError(
                        f"line {number}: the heading {heading!r} is none of {', '.join(MACHINES)}"
                    )
                if header != COLUMNS and heading in MACHINES:
                    raise TableError(
                        f"line {number}: this belongs under the heading '## {_EXTENDING}{heading}'"
                    )
            elif ours:
                found.setdefault(heading, []).append((number, header, cells))
    return found


def _stock_cells(stock: Table, lines: Lines | None) -> Table:
    """A section has every cell of the first release. For a later cell that it lacks, the stock row holds."""
    if lines is None:
        return stock
    rows = [released.present(stock, _row(stock, *line)) for line in lines]
    given = {row.name for row in rows}
    rows += [row for row in stock.rows if row.name not in given and not released.has(stock, row)]
    table = evolve(stock, rows=tuple(rows))
    return stock.replacing(*table.rows)


def _extended(table: Table, lines: Lines) -> Table:
    for number, header, cells in lines:
        if header != COLUMNS:
            with _at(table, number, header, cells):
                table = (
                    table.extending({cells[0]: cells[1]}, (), ())
                    if header == _STATES
                    else table.extending({}, cells, ())
                )
    return table.replacing(*(_row(table, *line) for line in lines if line[1] == COLUMNS))


def _row(table: Table, number: int, header: Sequence[str], cells: list[str]) -> Row:
    with _at(table, number, header, cells):
        state, input, to, outputs, why = cells
        return table.spelled(
            Row(state, input, to, filter(str.strip, outputs.split(",")), why.replace(r"\|", "|"))
        )


@contextmanager
def _at(table: Table, number: int, header: Sequence[str], cells: list[str]) -> Iterator[None]:
    place = f"line {number}" + f", {table.name} table, cell {' + '.join(cells[:2])}" * (header == COLUMNS)
    if len(cells) != len(header):
        raise TableError(f"{place}: expected the columns {', '.join(header)}, but found {len(cells)}")
    try:
        yield
    except TableError as error:
        raise TableError(f"{place}: {error}") from None
