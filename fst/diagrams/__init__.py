"""Draws each machine, the dependency graph and the overview, from the live rows."""

import html
from collections.abc import Sequence
from typing import Literal, overload

from shopwalker.fst.changes import ChangedAttribute, ChangedRow, changed_attributes, changed_rows
from shopwalker.fst.diagrams import formats, subjects
from shopwalker.fst.diagrams.picture import picture
from shopwalker.fst.diagrams.trace import Path, path, tells
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.fst.tables_file import ATTRIBUTES, COLUMNS, DEPENDENCIES, markdown, schema_text, table_text
from shopwalker.state import Schema, default_schema

__all__ = ["DIAGRAMS", "FORMATS", "draw", "path"]

OVERVIEW = "overview"
DIAGRAMS = (*(table.name for table in TABLES), DEPENDENCIES, OVERVIEW)
FORMATS = ("mermaid", "dot", "svg", "png", "table")


@overload
def draw(  # type: ignore[overload-overlap]
    name: str,
    format: Literal["png"],
    tables: Tables = ...,
    schema: Schema | None = ...,
    *,
    trace: Path | None = ...,
    against: Tables | None = ...,
    against_schema: Schema | None = ...,
) -> bytes: ...
@overload
def draw(
    name: str,
    format: str = ...,
    tables: Tables = ...,
    schema: Schema | None = ...,
    *,
    trace: Path | None = ...,
    against: Tables | None = ...,
    against_schema: Schema | None = ...,
) -> str: ...
def draw(
    name: str,
    format: str = "mermaid",
    tables: Tables = TABLES,
    schema: Schema | None = None,
    *,
    trace: Path | None = None,
    against: Tables | None = None,
    against_schema: Schema | None = None,
) -> str | bytes:
    """One of `DIAGRAMS` in one of `FORMATS`, marking a conversation's `path`, or what differs from other
    tables or another schema. A PNG is bytes, and the rest are text."""
    if name not in DIAGRAMS or format not in FORMATS:
        raise ValueError(f"the diagrams are {', '.join(DIAGRAMS)}, and the formats {', '.join(FORMATS)}")
    schema = schema or default_schema()
    if name == OVERVIEW:
        if format == "table":
            return f"## {name}\n\n{markdown(('From', 'Output', 'To', 'Input'), subjects.wiring(tables))}"
        graph = subjects.overview(tables)
    elif name == DEPENDENCIES:
        if format == "table":
            differing = against_schema and _attribute_table(changed_attributes(schema, against_schema))
            return differing or schema_text(schema)
        graph = subjects.dependencies(schema, against_schema)
    else:
        taken = [(turn, f) for turn, f in trace or () if f.machine == name and tells(f.row, tables[name])]
        changed = [each for each in changed_rows(tables, against or tables) if each.machine == name]
        if format == "table":
            sections = [_path_table(name, taken)] if trace is not None else []
            sections += [_row_table(name, changed)] if against else []
            return "\n".join(sections) or table_text(tables[name])
        graph = subjects.machine(tables[name], taken, changed)
    if format in ("mermaid", "dot"):
        return formats.mermaid(graph) if format == "mermaid" else formats.dot(graph)
    return picture(graph, format) if format == "png" else picture(graph, format).decode()


def _path_table(name: str, taken: Path) -> str:
    lines = (
        (str(turn), html.escape(f"{f.attribute} {f.value}", quote=False), *f.row.cells) for turn, f in taken
    )
    return f"## {name}: the path taken\n\n{markdown(('Turn', 'Of', *COLUMNS), lines)}"


def _row_table(name: str, changed: Sequence[ChangedRow]) -> str:
    lines = [
        (side, *row.cells) for each in changed for side, row in (("was", each.was), ("now", each.now)) if row
    ]
    body = markdown(("Row", *COLUMNS), lines) if lines else "No row differs.\n"
    return f"## {name}: differences\n\n{body}"


def _attribute_table(changed: Sequence[ChangedAttribute]) -> str:
    lines = [
        (side, each.name, *outline.cells)
        for each in changed
        for side, outline in (("was", each.was), ("now", each.now))
        if outline
    ]
    body = markdown(("Row", *ATTRIBUTES), lines) if lines else "No attribute differs in kind or children.\n"
    return f"## {DEPENDENCIES}: differences\n\n{body}"
