import pytest
from attrs import evolve

from shopwalker.fst import (
    TABLES,
    Dialogue,
    FactInput,
    FactOutput,
    PhaseInput,
    PhaseOutput,
    Row,
    SlotInput,
    step,
    verifier,
)
from shopwalker.fst.laws import Judge, Move, law
from shopwalker.fst.report import told
from shopwalker.fst.verifier import compare, search, verify
from shopwalker.fst.worlds import QUICK, whole
from shopwalker.state import (
    Attribute,
    Bind,
    DropNeed,
    EndOfMessage,
    Exclude,
    Inquire,
    OpenNeed,
    OverrideReset,
    Phase,
    Schema,
    Signal,
    SlotStatus,
    Status,
    default_schema,
)  # fmt: skip

KEEPING = TABLES.replacing(Row(Status.HARD, FactInput.OVERRIDE_RESET, Status.HARD, why="kept"))


def test_the_built_in_tables_keep_every_law():
    report = verify(quick=True)
    assert report.ok
    assert [each.outcome for each in report.searches] == ["complete"] * 6 + ["bounded"] * 2
    assert all(each.edges > each.states > 100 for each in report.searches[:3])


def test_a_bind_that_does_nothing_fails_at_once():
    idle = Row(Status.ABSENT, FactInput.BIND_HARD, Status.ABSENT, why="broken")
    found = verify(TABLES.replacing(idle), quick=True).counterexample
    assert found.acts == (Bind("color", "red"),)
    assert "bind-wants" in found.laws


def test_the_counterexample_is_the_shortest_conversation():
    found = verify(KEEPING, quick=True).counterexample
    assert found.acts == (Bind("color", "red"), EndOfMessage(), OverrideReset())
    assert list(found.laws) == ["override-retracts-hard"]
    assert told(found.turns) == ["1. Bind('color', 'red'), EndOfMessage()", "2. OverrideReset()"]


def test_a_law_can_be_waived_by_name():
    assert search(QUICK[0], KEEPING, Judge(waive=["override-retracts-hard"])).outcome == "complete"


@pytest.fixture
def one_world(monkeypatch):
    monkeypatch.setattr(verifier, "_worlds", lambda *_: QUICK[:1])


def test_a_row_is_unchecked_by_exactly_the_targets_that_pass_a_search_of_their_own(one_world):
    row = Row(Status.HARD, FactInput.OVERRIDE_RESET, Status.EXCLUDED, [FactOutput.UNWANTED], "a slip")
    waive = ["override-retracts-hard"]
    report = verify(TABLES.replacing(row), waive=waive, strict=True)
    mutants = {to: TABLES.replacing(evolve(row, to=to)) for to in Status if to is not row.to}
    passing = [to for to in mutants if not search(QUICK[0], mutants[to], Judge(waive=waive)).counterexample]
    assert [(each.row, list(each.others)) for each in report.unchecked] == [(row, passing)]
    assert 0 < len(passing) < len(mutants)
    assert (report.counterexample, report.ok) == (None, False)


def test_added_rows_are_unchecked_until_a_law_reads_their_label(one_world):
    tables = TABLES.extending(
        "fact", {"pinned": "hard"}, ["pin"], [Row("hard", "pin", "pinned", why="pinned")]
    )

    @law(Signal)
    def pins(move):
        fact = move.labelled[1].fact(move.act.attribute, move.act.value)
        return move.old.status is not Status.HARD or fact.label == "pinned"

    assert [each.row.name for each in verify(tables).unchecked] == ["hard + pin"]
    assert verify(tables, laws=[pins], strict=True).ok
    assert compare(TABLES, tables).acts == (Bind("color", "red"), Signal("fact", "pin", "color", "red"))


@pytest.mark.parametrize("turning", [OpenNeed(), DropNeed()])
def test_the_laws_see_through_a_users_state_when_the_need_changes(turning):
    tables = TABLES.extending(
        "fact", {"pinned": "hard"}, ["pin"], [Row("hard", "pin", "pinned", why="pinned")]
    )
    said = [Bind("color", "red"), Signal("fact", "pin", "color", "red"), Inquire("p1")]
    before = Dialogue(tables=tables).hear("", said).state
    assert not Judge().broken(Move(before, turning, step(before, turning, None, tables)[0], default_schema()))


def test_waiving_an_unknown_law_is_an_error():
    with pytest.raises(ValueError, match=r"no law is named 'bind-want'; the laws are bind-wants, "):
        verify(waive=["bind-want"])


def test_a_law_can_be_added():
    @law(Exclude)
    def one_ban_at_most(move):
        """No two values are excluded."""
        return len(move.after.having(Status.EXCLUDED)) < 2

    found = verify(laws=[one_ban_at_most], quick=True).counterexample
    assert found.laws == {"one-ban-at-most": "No two values are excluded."}
    assert found.acts == (Exclude("color", "red"), Exclude("color", "blue"))


def test_an_unreachable_state_and_a_dead_end_are_reported():
    never_asked = Row(SlotStatus.OPEN, SlotInput.ASK, SlotStatus.OPEN, why="broken")
    never_left = [Row(Phase.CLOSED, input, Phase.CLOSED, why="broken") for input in PhaseInput]
    problems = verify(TABLES.replacing(never_asked, *never_left), quick=True).problems
    assert {name: found for name, found in problems.items() if found} == {
        "slot": ("asked cannot be reached from open",),
        "phase": ("closed is a dead end: nothing leads from it back to opening",),
    }


def test_an_output_without_a_handler_is_reported(monkeypatch):
    fact = verifier.MACHINES["fact"]
    outputs = {name: output for name, output in fact.outputs.items() if name != FactOutput.CASCADE}
    monkeypatch.setitem(verifier.MACHINES, "fact", evolve(fact, outputs=outputs))
    monkeypatch.setattr(verifier, "_worlds", lambda *_: [])
    report = verify(quick=True)
    assert "cell hard + replace: nothing handles the output cascade" in report.problems["fact"]
    assert not report.ok


def test_outputs_that_loop_are_a_counterexample():
    tables = TABLES.replacing(
        Row(Phase.OPENING, PhaseInput.BIND, Phase.OPENING, [PhaseOutput.RETRACT], "loops"),
        Row(Status.HARD, FactInput.SPARE, Status.HARD, [FactOutput.WANTED], "loops"),
    )
    found = verify(tables, quick=True).counterexample
    assert list(found.laws) == ["step-ends"]
    assert "loop for ever" in found.ending(tables)[0]


def test_a_users_schema_is_searched_under_its_own_names(monkeypatch):
    schema = Schema(
        {"frame": Attribute(), "wheel": Attribute()}, {"frame": ("wheel", "*"), "wheel": ("frame",)}
    )
    assert search(whole(schema, 2), TABLES, Judge()).counterexample is None
    monkeypatch.setattr(Schema, "descends", lambda *_: False)
    found = search(whole(schema, 1), TABLES, Judge()).counterexample
    assert found.acts[-1].attribute == "frame"
    assert "cascade-forgets-descendants" in found.laws


def test_a_world_reaches_every_status_and_phase():
    reached = set()

    @law()
    def spy(move):
        reached.update([move.after.phase, *(each.status for each in move.after.facts + move.after.slots)])
        return True

    search(QUICK[1], TABLES, Judge([spy], built_in=()))
    assert reached == {*Status, *SlotStatus, *Phase} - {"absent", "open"}


def test_compare_gives_the_shortest_conversation_that_differs():
    assert compare(KEEPING, TABLES, quick=True).acts == (
        Bind("color", "red"),
        EndOfMessage(),
        OverrideReset(),
    )
    assert compare(TABLES, TABLES) is None
