from itertools import combinations
from xml.etree import ElementTree

import pytest

from shopwalker.fst import TABLES, Dialogue, FactInput, Row
from shopwalker.fst.diagrams import DIAGRAMS, draw, graph, path, subjects
from shopwalker.state import AddToCart, Attribute, Bind, Exclude, OverrideReset, Schema, Signal, Status, Undo

KEEPING = TABLES.replacing(Row(Status.HARD, FactInput.OVERRIDE_RESET, Status.HARD, why="kept"))
TALK = Dialogue().hear("", [Exclude("material", "leather")]).hear("", [Bind("material", "leather")])
TRACE = path(Dialogue(), TALK.opening, TALK.turns)


def texts(svg):
    return ["".join(each.itertext()) for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@pytest.mark.parametrize("table", [*TABLES, KEEPING.fact], ids=lambda table: table.name)
def test_the_rows_that_do_something_can_be_read_back_from_the_picture(table):
    drawn = subjects.machine(table)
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
    drawn = subjects.machine(TABLES[machine])
    assert [node.name for node in drawn.nodes if node.look is graph.Look.ALARM] == [state]
    assert {edge.target for edge in drawn.edges if edge.look is graph.Look.ALARM} == {state}


@pytest.mark.parametrize("name", DIAGRAMS)
def test_every_picture_has_a_legend_and_no_two_arrowheads_overlap(name):
    svg = draw(name, "svg")
    assert any(text.startswith("Legend") for text in texts(svg))
    heads = [
        [complex(*map(float, point.split(","))) for point in head.get("points").split()[:3]]
        for head in ElementTree.fromstring(svg).iterfind(".//{*}g[@class='edge']/{*}polygon")
    ]
    assert len(heads) == draw(name, "dot").count(" -> ") > 0
    assert min(abs(sum(one) - sum(other)) / 3 for one, other in combinations(heads, 2)) > 9


def test_a_picture_can_be_a_png():
    assert draw("slot", "png").startswith(b"\x89PNG")


def test_the_overview_shows_what_the_rows_send():
    assert "| fact | cascade | slot | reopen |" in draw("overview", "table")
    mute = TABLES.extending(
        "slot", rows=[Row(s, "ask", s, why="never asks") for s in ("open", "asked", "filled")]
    )
    assert "pose \u2192 <b>ask</b>" in draw("overview")
    assert "pose" not in draw("overview", tables=mute)


def traced(*messages, tables=TABLES):
    talk = Dialogue(tables=tables)
    for acts in messages:
        talk = talk.hear("", acts)
    return path(Dialogue(tables=tables), (), talk.turns)


def test_a_trace_names_what_moved_and_why():
    drawn = texts(draw("fact", "svg", trace=TRACE))
    assert {"material leather", "why: ruled out"} <= set(drawn)
    assert "<i>boot7</i>" in draw("product", trace=traced([AddToCart("boot7")]))


def test_a_trace_shows_what_an_undo_restored():
    trace = traced(
        [Bind("color", "red"), AddToCart("p1")], [Bind("color", "blue"), AddToCart("p1")], [Undo()]
    )
    table = draw("fact", "table", trace=trace)
    assert "| 3 | color red | absent | undo | hard |" in table
    assert "| 3 | color blue | hard | undo | absent |" in table
    assert "back from 2 of it to 1 of it" in draw("product", "table", trace=trace)
    assert "what an undo restored" in draw("fact", trace=trace)


def test_a_users_states_and_inputs_are_drawn_traced_and_compared():
    rows = [
        Row("hard", "pin", "pinned", why="pinned it"),
        Row("pinned", "override reset", "pinned", why="lasts"),
    ]
    pinning = TABLES.extending("fact", {"pinned": "hard"}, ["pin"], rows)
    assert {"pinned", "pin", "otherwise like hard"} <= set(texts(draw("fact", "svg", pinning)))
    assert draw("fact", "table", pinning, against=TABLES).splitlines()[4:] == [
        "| now | hard | pin | pinned |  | pinned it |",
        "| now | pinned | override reset | pinned |  | lasts |",
    ]
    assert {"pinned", "[was] pin"} <= set(texts(draw("fact", "svg", against=pinning)))
    said = [Bind("color", "red")], [Signal("fact", "pin", "color", "red")], [OverrideReset()]
    drawn = draw("fact", "mermaid", pinning, trace=traced(*said, tables=pinning))
    assert "[turn 2] pin" in drawn
    assert "[turn 3] override reset" in drawn


def test_against_shows_how_two_schemas_differ():
    was = Schema({"frame": Attribute(), "bell": Attribute()}, {"frame": ("bell",)})
    now = Schema({"frame": Attribute(multiple=True), "wheel": Attribute()}, {"frame": ("wheel",)})
    assert draw("dependencies", "table", schema=now, against_schema=was).splitlines()[4:] == [
        "| was | frame | single | bell |",
        "| now | frame | multiple | wheel |",
        "| now | wheel | single |  |",
        "| was | bell | single |  |",
    ]
    looks = {edge.target: edge.look.name for edge in subjects.dependencies(now, was).edges}
    assert looks == {"wheel": "MARKED", "bell": "FORMER"}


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
    with pytest.raises(ValueError, match="the diagrams are fact, slot, phase, need, "):
        draw("belief")
