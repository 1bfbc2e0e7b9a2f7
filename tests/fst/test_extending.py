import json
import re

import pytest

from shopwalker import Engine
from shopwalker.fst import TABLES, Dialogue, FactInput, LogError, Row, TableError, load_tables
from shopwalker.fst.laws import Judge
from shopwalker.fst.tables_file import table_text
from shopwalker.fst.verifier import search
from shopwalker.fst.worlds import QUICK
from shopwalker.state import Bind, Demote, Exclude, OverrideReset, Shown, Signal, Status, Undo

PINNING = TABLES.extending(
    "fact",
    states={"pinned": "hard"},
    inputs=["pin"],
    rows=[
        Row("hard", "pin", to="pinned", why="the shopper pinned it"),
        Row("pinned", "override reset", to="pinned", why="a pin outlasts an override"),
    ],
)
FILE = """
## Extending fact

| New state | Like |
|---|---|
| pinned | hard |

| New input |
|---|
| pin |

| State | Input | To | Outputs | Why |
|---|---|---|---|---|
| hard | pin | pinned | | the shopper pinned it |
| pinned | override reset | pinned | | a pin outlasts an override |
"""
RED, PIN = Bind("color", "red"), Signal("fact", "pin", "colour", "Red")


def talk(*messages, tables=PINNING):
    dialogue = Dialogue(tables=tables)
    for acts in messages:
        dialogue = dialogue.hear("", acts)
    return dialogue


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "rules.md").write_text(text)
        return load_tables(tmp_path / "rules.md")

    return loaded


@pytest.mark.parametrize(
    ("messages", "status"),
    [
        pytest.param([[RED], [PIN]], "pinned", id="its own row"),
        pytest.param([[RED], [PIN], [OverrideReset()]], "pinned", id="a row in place of the stock one"),
        pytest.param([[RED], [PIN], [RED]], "pinned", id="a stock row that stays put"),
        pytest.param([[RED], [PIN], [Demote("color", "red")]], "soft", id="a stock row that moves"),
        pytest.param([[Bind("color", "red", 0.5)], [PIN]], "soft", id="no row for the new input"),
        pytest.param([[RED], [PIN], [Undo()]], "hard", id="undone"),
    ],
)
def test_a_new_state_is_like_a_stock_one_but_for_its_own_rows(messages, status):
    assert [fact["status"] for fact in talk(*messages).state.snapshot()["facts"]] == [status]


def test_a_new_state_follows_later_changes_to_the_one_that_it_is_like():
    firm = PINNING.replacing(Row(Status.HARD, FactInput.DEMOTE, Status.HARD, why="firm"))
    assert firm.fact.fire("pinned", "demote").to == "pinned"


def test_a_signal_that_does_nothing_lets_no_contradiction_lapse():
    assert talk([Exclude("color", "red")], [RED], [PIN]).state.phase == "contradiction"


def test_retrieval_sees_a_new_state_as_the_stock_one():
    engine = Engine.open(None, tables=PINNING)
    pinned, plain = engine.start(), engine.start()
    assert pinned.apply([RED, PIN]).products == plain.apply([RED]).products


def test_the_laws_see_a_new_state_as_the_stock_one():
    found = search(QUICK[0], PINNING, Judge()).counterexample
    assert list(found.laws) == ["override-retracts-hard"]
    assert Signal("fact", "pin", "color", "red") in found.acts
    assert search(QUICK[0], PINNING, Judge(waive=found.laws)).outcome == "complete"


@pytest.mark.parametrize(
    ("machine", "like", "signal", "position"),
    [
        ("slot", "filled", ("color",), lambda state: state.slot("color").label),
        ("phase", "browsing", (), lambda state: state.snapshot()["phase"]),
        ("need", "in focus", (), lambda state: state.snapshot()["needs"][0]["status"]),
        ("question", "none", (), lambda state: state.asking.label),
        ("product", "shown", ("p1",), lambda state: state.product("p1").label),
    ],
)
def test_every_machine_can_be_extended(machine, like, signal, position):
    tables = TABLES.extending(machine, {"marked": like}, ["mark"], [Row(like, "mark", "marked", why="so")])
    dialogue = talk([RED], tables=tables).note([Shown(["p1"])]).hear("", [Signal(machine, "mark", *signal)])
    assert position(dialogue.state) == "marked"


def test_a_log_is_restored_under_its_extended_tables_and_under_others_on_request():
    dialogue = talk([RED], [PIN])
    saved = json.loads(json.dumps(dialogue.to_data()))
    assert Dialogue.from_data(saved, tables=PINNING).state == dialogue.state
    with pytest.raises(LogError, match="other_rules=True"):
        Engine.open(None).restore(saved)
    assert Engine.open(None).restore(saved, other_rules=True).snapshot()["facts"][0]["status"] == "hard"


def test_a_tables_file_says_the_same(load):
    assert load(FILE) == PINNING
    leading = PINNING.extending("fact", rows=[Row("hard", "bind hard", "pinned", ["firm"], "said twice")])
    assert load("\n".join(map(table_text, leading))) == leading


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("| pinned | hard |\n", "| pinned | firm |\n", "line 6: fact table: 'firm' is no stock state"),
        ("| pinned | hard |\n", "| soft | hard |\n", "'soft' is already among its states"),
        ("| pin |\n", "| forget |\n", "'forget' is already among its inputs"),
        ("| pin |\n", "", "cell hard + pin: 'pin' is no input"),
        ("| pinned | | the", "| pinned | shout | the", "'shout' is no output"),
        ("| pinned | override reset |", "| hard | pin |", "cell hard + pin: there are two rows"),
        ("Extending fact", "fact", "this belongs under the heading '## extending fact'"),
    ],
)
def test_a_faulty_extension_is_refused_with_its_cause(load, old, new, cause):
    with pytest.raises(TableError, match=re.escape(cause)):
        load(FILE.replace(old, new))


@pytest.mark.parametrize("bars", [r"(?m)^\| | \|$", r"(?m)^\| (?=hard \| pin)"], ids=["all", "one"])
def test_a_line_without_its_outer_bars_is_still_a_row(load, bars):
    assert load(re.sub(bars, "", table_text(PINNING.fact))) == PINNING
