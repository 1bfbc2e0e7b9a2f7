import re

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
    TableError,
    Tables,
    load_tables,
)  # fmt: skip
from shopwalker.fst.tables_file import table_text
from shopwalker.state import Bind, OverrideReset, Phase, Status

FACT = table_text(TABLES.fact)
LINE = "| hard | override reset | retracted | unwanted | a volunteered demand is withdrawn |\n"
KEEP = Row(Status.HARD, FactInput.OVERRIDE_RESET, Status.HARD, why="a | in a reason")


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "rules.md").write_bytes(text.encode())
        return load_tables(tmp_path / "rules.md")

    return loaded


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (TABLES.fact.rows[1:], "no row for the cell absent + bind soft"),
        ((*TABLES.fact.rows, KEEP), "cell hard + override reset: there are two rows"),
        ((evolve(KEEP, why=""),), "cell hard + override reset: the row gives no reason"),
        ((evolve(KEEP, to="soft"),), "cell hard + override reset: 'soft' is no Status"),
        ((evolve(KEEP, emit=[PhaseOutput.RECORD]),), "is no FactOutput"),
        ((evolve(KEEP, input=SlotInput.RESTART),), "is no FactInput"),
    ],
)
def test_a_broken_table_is_refused_with_the_cell_named(rows, cause):
    with pytest.raises(TableError, match=re.escape(cause)):
        evolve(TABLES.fact, rows=rows)


def test_a_table_cannot_stand_in_for_another_machine():
    with pytest.raises(TableError, match="the slot table cannot stand in for the fact table"):
        Tables(fact=TABLES.slot)


def test_a_row_of_no_machine_is_refused():
    with pytest.raises(TableError, match="'hard' is none of Status, SlotStatus, Phase"):
        TABLES.replacing(evolve(KEEP, state="hard"))


def test_a_changed_row_changes_the_dialogue_and_only_its_cell():
    tables = TABLES.replacing(KEEP)
    state = Dialogue(tables=tables).hear("", [Bind("color", "red")]).hear("", [OverrideReset()]).state
    assert state.facts[0].status == "hard"
    assert [(name, ours.to, theirs.to) for name, ours, theirs in tables.differences(TABLES)] == [
        ("fact", "hard", "retracted")
    ]


def test_outputs_that_loop_are_an_error_and_not_a_hang():
    tables = TABLES.replacing(
        Row(Phase.BROWSING, PhaseInput.BIND, Phase.BROWSING, [PhaseOutput.RETRACT], "loops"),
        Row(Status.HARD, FactInput.SPARE, Status.HARD, [FactOutput.WANTED], "loops"),
    )
    with pytest.raises(TableError, match="loop for ever"):
        Dialogue(tables=tables).hear("", [Bind("feature", name) for name in "abc"])


def test_printed_tables_load_as_they_were(load):
    tables = TABLES.replacing(KEEP)
    assert load("\n".join(map(table_text, tables))) == tables


def test_a_file_may_give_one_machine(load):
    tables = load(FACT.replace(LINE, "| hard | override reset | hard | | kept |\n"))
    assert tables == TABLES.replacing(evolve(KEEP, why="kept"))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace(" | ", "    |  ").replace("---", ":----"),
        lambda text: text.replace("## fact", "# Our rules\n\n| A | B |\n|-|-|\n| 1 | 2 |\n\n### Fact"),
        lambda text: text.replace("| hard | override reset |", "| HARD | OVERRIDE_RESET |").replace(
            " |\n", "\n"
        ),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_tables(load, saved):
    assert load(saved(FACT)) == TABLES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FACT.replace(LINE, ""), "fact table has no row for the cell hard + override reset"),
        (FACT + LINE, "cell hard + override reset: there are two rows"),
        (
            FACT.replace(LINE, LINE.replace("retracted", "gone")),
            "cell hard + override reset: 'gone' is no state",
        ),
        (
            FACT.replace(LINE, LINE.replace("unwanted", "shout")),
            "'shout' is no output; use one of record, firm",
        ),
        (FACT.replace(LINE, "| hard | override reset | hard |\n"), "expected the columns"),
        (FACT.replace("## fact", "## facts"), "line 5: the heading 'facts' is none of fact, slot, phase"),
        (FACT.replace("format 2", "format 3"), "it has format 3, and this release reads up to 2"),
        ("", "there is no table"),
    ],
    ids=lambda text: text[:40],
)
def test_a_broken_file_is_refused_with_its_name_and_cause(load, text, cause):
    with pytest.raises(TableError, match=r"rules\.md: .*" + re.escape(cause)):
        load(text)
