from xml.etree import ElementTree

import pytest

from shopwalker.fst import TABLES, Dialogue, FactInput, Row
from shopwalker.fst.diagrams import DIAGRAMS, draw, graph, path
from shopwalker.state import Attribute, Bind, Exclude, Schema, Status

KEEPING = TABLES.replacing(Row(Status.HARD, FactInput.OVERRIDE_RESET, Status.HARD, why="kept"))
TALK = Dialogue().hear("", [Exclude("material", "leather")]).hear("", [Bind("material", "leather")])
TRACE = path(Dialogue(), TALK.opening, TALK.turns)


def texts(svg):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("table", [*TABLES, KEEPING.fact], ids=lambda table: table.name)
def test_the_rows_that_do_something_can_be_read_back_from_the_picture(table):
    drawn = graph.machine(table, {})
    arrows = [(e.source, e.target, e.lines) for e in drawn.edges] + [
        (n.name, None, n.lines) for n in drawn.nodes
    ]
    read = set()
    for source, target, labels in arrows:
        for label in labels:
            for entry in label.inputs.split(", "):
                input, _, unless = entry.removesuffix(")").partition(" (unless ")
                states = set(table.states) - {unless} if source == "any state" else {source}
                read |= {(state, input, target or state, label.outputs) for state in states}
    busy = {row for row in read if row[0] != row[2] or row[3]}
    assert busy == {row.cells[:4] for row in table.rows if not row.idle}
    assert len({(edge.source, edge.target) for edge in drawn.edges}) == len(drawn.edges)


def test_edges_are_labelled_with_input_and_outputs_and_idle_rows_left_to_the_table():
    mermaid = draw("fact")
    assert 'n2 -->|"<b>demote</b> / soften"| n1' in mermaid
    assert "spare" not in mermaid
    assert "| hard | spare | hard |  |" in draw("fact", "table")


@pytest.mark.parametrize(("machine", "state"), [("fact", "contradicted"), ("phase", "contradiction")])
def test_contradiction_stands_out(machine, state):
    drawn = graph.machine(getattr(TABLES, machine), {})
    assert [node.name for node in drawn.nodes if node.look is graph.Look.ALARM] == [state]
    assert {edge.target for edge in drawn.edges if edge.look is graph.Look.ALARM} == {state}


@pytest.mark.parametrize("name", DIAGRAMS)
def test_every_diagram_renders_as_svg(name):
    state = {"fact": "retracted", "slot": "exhausted", "phase": "exploring", "dependencies": "material"}[name]
    assert state in texts(draw(name, "svg"))


def test_a_trace_marks_the_rows_taken_with_their_turns():
    dot = draw("fact", "dot", trace=TRACE)
    marked = [line.split()[:3] for line in dot.splitlines() if "[turn" in line]
    assert sorted(marked) == [["n0", "->", "n3"], ["n3", "->", "n4"]]
    assert "| 2 | material leather | excluded | bind hard | contradicted |" in draw(
        "fact", "table", trace=TRACE
    )


def test_against_shows_the_old_row_and_the_new():
    assert draw("fact", "table", KEEPING, against=TABLES).splitlines()[4:] == [
        "| was | hard | override reset | retracted | unwanted | a volunteered demand is withdrawn |",
        "| now | hard | override reset | hard |  | kept |",
    ]
    assert "No row differs" in draw("slot", "table", KEEPING, against=TABLES)
    assert {"[was] override reset", "[now] override reset"} <= set(
        texts(draw("fact", "svg", KEEPING, against=TABLES))
    )


def test_a_schemas_names_stay_text():
    name = 'wheel "size" <b>&|#1 \u00d8'
    schema = Schema({name: Attribute()}, {"category": (name,)})
    assert name in texts(draw("dependencies", "svg", schema=schema))
    assert "wheel #34;size#34; #60;b#62;#38;#124;#35;1 \u00d8" in draw("dependencies", schema=schema)
    assert r"&\|#1" in draw("dependencies", "table", schema=schema)


def test_an_unknown_diagram_is_refused():
    with pytest.raises(ValueError, match="the diagrams are fact, slot, phase, dependencies"):
        draw("belief")
