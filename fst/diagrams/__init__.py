"""Draws each machine, and the dependency graph, from the live rows."""

import html
from collections import defaultdict
from collections.abc import Iterable, Sequence

from shopwalker.fst.diagrams import formats, graph
from shopwalker.fst.log import Dialogue
from shopwalker.fst.table import Fired, Row
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.fst.tables_file import COLUMNS, markdown, table_text
from shopwalker.state import Act, Schema, Turn, default_schema

__all__ = ["DIAGRAMS", "FORMATS", "draw", "path"]

DIAGRAMS = (*(table.name for table in TABLES), "dependencies")
FORMATS = ("mermaid", "dot", "svg", "table")
Path = Sequence[tuple[int, Fired]]


def path(rules: Dialogue, opening: Iterable[Act], turns: Iterable[Turn]) -> Path:
    """Each row that a conversation fires, with its turn. The profile's are turn 0."""
    dialogue = rules.open(opening)
    taken = [(0, fired) for fired in dialogue.fired]
    for number, turn in enumerate(turns, 1):
        dialogue = dialogue.replay([turn])
        taken += [(number, fired) for fired in dialogue.fired]
    return taken


def draw(
    name: str,
    format: str = "mermaid",
    tables: Tables = TABLES,
    schema: Schema | None = None,
    *,
    trace: Path | None = None,
    against: Tables | None = None,
) -> str:
    """One of `DIAGRAMS` in one of `FORMATS`, marking a conversation's `path` or the rows that differ."""
    if name not in DIAGRAMS or format not in FORMATS:
        raise ValueError(f"the diagrams are {', '.join(DIAGRAMS)}, and the formats {', '.join(FORMATS)}")
    render = {"mermaid": formats.mermaid, "dot": formats.dot, "svg": formats.svg}.get(format)
    if name == "dependencies":
        schema = schema or default_schema()
        return render(graph.dependencies(schema)) if render else _dependency_table(schema)
    taken = [(turn, fired) for turn, fired in trace or () if fired.machine == name and not fired.row.idle]
    changed = [rows for machine, *rows in tables.differences(against or tables) if machine == name]
    if render:
        notes = _turn_notes(taken) | {ours: "now" for ours, _ in changed}
        return render(graph.machine(tables[name], notes, [theirs for _, theirs in changed]))
    if trace is None and against is None:
        return table_text(tables[name])
    sections = [_path_table(name, taken)] if trace is not None else []
    return "\n".join(sections + ([_difference_table(name, changed)] if against else []))


def _turn_notes(taken: Path) -> dict[Row, str]:
    turns: dict[Row, dict[str, None]] = defaultdict(dict)
    for turn, fired in taken:
        turns[fired.row][str(turn)] = None
    return {row: "turn " + ", ".join([*list(t)[:4], *["..."] * (len(t) > 4)]) for row, t in turns.items()}


def _path_table(name: str, taken: Path) -> str:
    lines = (
        (str(turn), html.escape(f"{f.attribute} {f.value}", quote=False), *f.row.cells) for turn, f in taken
    )
    return f"## {name}: the path taken\n\n{markdown(('Turn', 'Of', *COLUMNS), lines)}"


def _difference_table(name: str, changed: Sequence[Sequence[Row]]) -> str:
    lines = [line for ours, theirs in changed for line in (("was", *theirs.cells), ("now", *ours.cells))]
    body = markdown(("Row", *COLUMNS), lines) if lines else "No row differs.\n"
    return f"## {name}: differences\n\n{body}"


def _dependency_table(schema: Schema) -> str:
    lines = (
        (name, ", ".join(graph.traits(schema, name)), ", ".join(schema.dependencies.get(name, ())))
        for name in schema.attributes
    )
    return f"## dependencies\n\n{markdown(('Attribute', 'Kind', 'Children'), lines)}"
