"""What a diagram shows, whatever its format: rows merged into few enough edges to read on one screen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import Enum, auto

from attrs import frozen

from shopwalker.fst.table import Row, Table
from shopwalker.state import Phase, Schema, Status
from shopwalker.state.schema import UNDECLARED

ANY = "any state"


class Look(Enum):
    PLAIN = auto()
    START = auto()
    ALARM = auto()  # contradiction
    FAINT = auto()  # stands for several things
    MARKED = auto()  # taken by a conversation, or changed
    FORMER = auto()  # a row of the other table


@frozen
class Label:
    """Inputs that share their outputs. `note` says when a conversation took them, or that they changed."""

    inputs: str
    outputs: str = ""
    note: str = ""


@frozen
class Node:
    name: str
    look: Look = Look.PLAIN
    lines: tuple[Label, ...] = ()


@frozen
class Edge:
    source: str
    target: str
    look: Look = Look.PLAIN
    lines: tuple[Label, ...] = ()


@frozen
class Graph:
    name: str
    nodes: tuple[Node, ...]
    edges: tuple[Edge, ...]


def machine(table: Table, notes: Mapping[Row, str], former: Iterable[Row] = ()) -> Graph:
    """A row that stays in its state is written inside the state, and an idle one only if it has a note.

    What every state does alike, or all but one, is drawn once from `any state`.
    """
    drawn: dict[tuple[str, str], dict[tuple[str, str], list[str]]] = defaultdict(lambda: defaultdict(list))
    shared = set()
    for input, target, group in _alike(table):
        missing = [state for state in table.every_state if state not in {row.state for row in group}]
        drawn[ANY, target][", ".join(group[0].emit), ""].append(
            input + "".join(f" (unless {s})" for s in missing)
        )
        shared.update(group)
    for row in table.rows:
        if row in notes or not (row.idle or row in shared):
            drawn[row.state, row.to][", ".join(row.emit), notes.get(row, "")].append(row.input)
    labels = {
        ends: tuple(Label(", ".join(inputs), *rest) for rest, inputs in lines.items())
        for ends, lines in drawn.items()
    }
    nodes = [Node(str(s), _state_look(table, s), labels.get((s, s), ())) for s in table.every_state]
    if shared:
        nodes.append(Node(ANY, Look.FAINT, labels.get((ANY, ANY), ())))
    edges = [
        Edge(str(a), str(b), _edge_look(a, b, lines), lines) for (a, b), lines in labels.items() if a != b
    ]
    edges += [
        Edge(str(row.state), str(row.to), Look.FORMER, (Label(row.input, ", ".join(row.emit), "was"),))
        for row in former
    ]
    return Graph(table.name, tuple(nodes), tuple(edges))


def _alike(table: Table) -> Iterable[tuple[str, str, list[Row]]]:
    for input in table.every_input:
        for target in (ANY, *table.every_state):
            by_outputs = defaultdict(list)
            for row in table.rows:
                if row.input == input and row.to == (row.state if target == ANY else target):
                    by_outputs[row.emit].append(row)
            for group in by_outputs.values():
                if len(group) >= len(table.every_state) - 1 and not all(row.idle for row in group):
                    yield input, target, group


def _alarming(state: str) -> bool:
    return state in (Status.CONTRADICTED, Phase.CONTRADICTION)


def _state_look(table: Table, state: str) -> Look:
    if _alarming(state):
        return Look.ALARM
    return Look.START if state == next(iter(table.states)) else Look.PLAIN


def _edge_look(source: str, target: str, lines: Iterable[Label]) -> Look:
    if any(line.note for line in lines):
        return Look.MARKED
    if _alarming(target):
        return Look.ALARM
    return Look.FAINT if source == ANY else Look.PLAIN


def traits(schema: Schema, name: str) -> tuple[str, ...]:
    attribute = schema[name]
    return (
        "multiple" if attribute.multiple else "single",
        *["survives override"] * attribute.survives_override,
    )


def dependencies(schema: Schema) -> Graph:
    """An edge leads from a parent to a child that is forgotten when the parent is replaced."""
    others = "any undeclared"
    edges = [
        Edge(parent, others if child == UNDECLARED else child)
        for parent, children in schema.dependencies.items()
        for child in dict.fromkeys(children)
    ]
    nodes = [Node(name, lines=(Label("", ", ".join(traits(schema, name))),)) for name in schema.attributes]
    if any(edge.target == others for edge in edges):
        nodes.append(Node(others, Look.FAINT))
    return Graph("dependencies", tuple(nodes), tuple(edges))
