"""The graphs of a machine, of all the machines together, and of a schema."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from shopwalker.fst.changes import ChangedRow, changed_attributes, outlines
from shopwalker.fst.diagrams.graph import Edge, Graph, Label, Look, Node
from shopwalker.fst.diagrams.trace import Path, Restored
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.table import Row, Table
from shopwalker.fst.tables import Tables
from shopwalker.state import Phase, QuestionStatus, Schema, Status
from shopwalker.state.schema import UNDECLARED

ANY = "any state"
_ALARMING = (Status.CONTRADICTED, Phase.CONTRADICTION, QuestionStatus.WHICH_HOLDS)
_LISTED = 4  # turns or names on one label
_Marks = list[tuple[Row, Label]]


def machine(table: Table, taken: Path = (), changed: Sequence[ChangedRow] = ()) -> Graph:
    """A row that stays in its state is written inside the state, and an idle one only if it is marked.

    What every state does alike, or all but one, is drawn once from `any state`.
    """
    marks = _changes(changed) + _turns(taken)
    alarming = () if changed else _ALARMING  # a change is to be the loudest thing in its picture
    plain: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    drawn = {row for row, label in marks if label.look is Look.MARKED}
    for input, target, group in _alike(table):
        missing = [state for state in table.every_state if state not in {row.state for row in group}]
        plain[ANY, target][", ".join(group[0].emit)].append(
            input + "".join(f" (unless {s})" for s in missing)
        )
        drawn.update(group)
    for row in table.stated:
        if row not in drawn and (row.state in table.likes or not row.idle):
            plain[row.state, row.to][", ".join(row.emit)].append(row.input)

    # A marked row has an arrow of its own, so that the mark is not taken for its neighbours'.
    arrows: dict[tuple[str, str, Look], list[Label]] = defaultdict(list)
    for (source, target), lines in plain.items():
        look = Look.ALARM if target in alarming else Look.FAINT if source == ANY else Look.PLAIN
        arrows[source, target, look] = [
            Label(", ".join(inputs), outputs) for outputs, inputs in lines.items()
        ]
    for row, label in marks:
        arrows[row.state, row.to, label.look].append(label)

    def node(state: str) -> Node:
        like = [Label("", remarks=(f"otherwise like {table.likes[state]}",))] if state in table.likes else []
        inside = [line for (a, b, _), lines in arrows.items() if a == b == state for line in lines]
        return Node(
            str(state), Look.ALARM if state in alarming else _state_look(table, state), (*inside, *like)
        )

    states = dict.fromkeys([*table.every_state, *(end for *ends, _ in arrows for end in ends)])
    edges = (Edge(str(a), str(b), look, tuple(lines)) for (a, b, look), lines in arrows.items() if a != b)
    marked = ["a row as it is now"] * bool(changed) + ["a row that the conversation took"] * bool(taken)
    return Graph(
        table.name,
        tuple(map(node, states)),
        tuple(edges),
        f"The {table.name} machine: one for each {MACHINES[table.name].one_per}",
        (
            "A box is a state, and an arrow a row. Its label, to its right, reads <b>input</b> / outputs.",
            "A row that stays in its state is written inside the box. Rows that do nothing are left out.",
        ),
        {
            Look.START: "the start",
            Look.ALARM: "contradiction",
            Look.FAINT: "what all states do alike",
            Look.MARKED: f"{', or '.join(marked)}, with its reason",
            Look.FORMER: "a row as it was, with its reason",
            Look.RESTORED: "what an undo restored",
        },
    )


def _changes(changed: Iterable[ChangedRow]) -> _Marks:
    return [
        (row, Label(row.input, ", ".join(row.emit), note, (f"why: {row.why}",), look))
        for each in changed
        for row, note, look in (
            (each.now, "now" if each.was else "new", Look.MARKED),
            (each.was, "was", Look.FORMER),
        )
        if row
    ]


def _turns(taken: Path) -> _Marks:
    names: dict[Row, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for turn, fired in taken:
        names[fired.row][turn].append(f"{fired.attribute} {fired.value}".strip())

    def label(row: Row, turns: dict[int, list[str]]) -> Label:
        moved = [f"{turn}: " * (len(turns) > 1) + _few(each) for turn, each in turns.items() if any(each)]
        moved[_LISTED:] = ["..."] * (len(moved) > _LISTED)
        look = Look.RESTORED if isinstance(row, Restored) else Look.MARKED
        return Label(
            row.input, ", ".join(row.emit), f"turn {_few(map(str, turns))}", (*moved, f"why: {row.why}"), look
        )

    return [(row, label(row, turns)) for row, turns in names.items()]


def _few(names: Iterable[str]) -> str:
    every = list(dict.fromkeys(names))
    return ", ".join(every[:_LISTED]) + f" and {len(every) - _LISTED} more" * (len(every) > _LISTED)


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


def _state_look(table: Table, state: str) -> Look:
    if state not in table.every_state:
        return Look.FAINT if state == ANY else Look.FORMER
    return Look.START if state == table.every_state[0] else Look.PLAIN


def wiring(tables: Tables) -> list[tuple[str, str, str, str]]:
    """Each output that some row emits, after its machine, with where it goes and as which input."""
    return [
        (table.name, name, send.machine, send.input)
        for table in tables
        for name, output in MACHINES[table.name].outputs.items()
        if any(name in row.emit for row in table.rows)
        for send in output.sends
    ]


def overview(tables: Tables) -> Graph:
    sent: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for source, output, target, input in wiring(tables):
        sent[source, target][input].append(output)
    labels = {
        ends: tuple(Label(input, ", ".join(outputs), sent=True) for input, outputs in lines.items())
        for ends, lines in sent.items()
    }

    def node(table: Table) -> Node:
        about = Label(
            "", remarks=(f"one for each {MACHINES[table.name].one_per}", ", ".join(table.every_state))
        )
        return Node(table.name, lines=(about, *labels.get((table.name, table.name), ())))

    return Graph(
        "overview",
        tuple(map(node, tables)),
        tuple(Edge(a, b, lines=lines) for (a, b), lines in labels.items() if a != b),
        "The machines, and what they send each other",
        (
            "A box is a machine. An arrow's label, to its right, reads outputs \u2192 <b>input</b>:",
            "those outputs of one machine become that input of the other. What it sends itself is inside.",
        ),
        {},
    )


def dependencies(schema: Schema, former: Schema | None = None) -> Graph:
    others = "any undeclared"
    ours, theirs = outlines(schema), outlines(former or schema)
    changed = {each.name: each for each in changed_attributes(schema, former or schema)}

    def node(name: str) -> Node:
        was, now = (each[name].cells[0] if name in each else None for each in (theirs, ours))
        if name not in changed or was == now:
            return Node(name, lines=(Label("", now or ""),))
        sides = ((now, "now" if was else "new", Look.MARKED), (was, "was", Look.FORMER))
        lines = tuple(Label("", traits, note, look=look) for traits, note, look in sides if traits)
        return Node(name, lines[0].look, lines)

    now, was = ([(name, child) for name in each for child in each[name].children] for each in (ours, theirs))
    edges = [
        Edge(
            parent,
            others if child == UNDECLARED else child,
            Look.FORMER
            if (parent, child) not in now
            else Look.PLAIN
            if (parent, child) in was
            else Look.MARKED,
        )
        for parent, child in dict.fromkeys(now + was)
    ]
    undeclared = [Node(others, Look.FAINT)] * any(edge.target == others for edge in edges)
    return Graph(
        "dependencies",
        (*map(node, ours | theirs), *undeclared),
        tuple(edges),
        "The attributes, and which depend on which",
        ("An arrow leads from a parent to a child that is forgotten when the parent's value is replaced.",),
        {
            Look.FAINT: "every attribute that a catalog has and the schema does not name",
            Look.MARKED: "as it is now",
            Look.FORMER: "as it was",
        },
    )
