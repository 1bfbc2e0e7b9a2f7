import json

import pytest
from attrs import evolve

from shopwalker.fst import TABLES, Dialogue, FactInput, LogError, Row
from shopwalker.fst.log import read_log
from shopwalker.state import (
    Asked,
    Attribute,
    Bind,
    Demote,
    EndOfMessage,
    Exclude,
    Remark,
    Restart,
    Schema,
    Shown,
    Source,
    Status,
    Topic,
    Undo,
)  # fmt: skip

BOOTS, RED, WOOL = Bind("category", "boots"), Bind("color", "red"), Bind("material", "wool")
SANDALS = Bind("category", "sandals")
KEEPING = TABLES.replacing(Row(Status.HARD, FactInput.OVERRIDE_RESET, Status.HARD, why="kept"))


def talk(*messages):
    dialogue = Dialogue().open([Bind("brand", "acme", 0.3, source=Source.PROFILE)])
    for acts in messages:
        dialogue = dialogue.hear("words", acts).note([Shown([f"p{len(dialogue.turns)}"]), Asked("size")])
    return dialogue


def values(dialogue):
    return [fact.value for fact in dialogue.state.facts]


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        pytest.param([[BOOTS, WOOL], [SANDALS], [Undo()]], ["boots", "wool"], id="a cascade"),
        pytest.param([[BOOTS], [Restart()], [Undo()]], ["boots"], id="a restart"),
        pytest.param([[BOOTS], [RED], [WOOL], [Undo()], [Undo()]], ["boots"], id="twice goes further back"),
        pytest.param([[BOOTS], [RED], [WOOL], [Undo(), Undo()]], ["boots"], id="twice in one message"),
        pytest.param([[BOOTS], [RED], [Undo(), WOOL]], ["boots", "wool"], id="with a new request"),
        pytest.param([[BOOTS], [RED], [Undo(), WOOL], [Undo()]], ["boots"], id="never redoes"),
        pytest.param([[BOOTS], [RED], [Undo(), Remark(Topic.THANKS)], [Undo()]], [], id="with thanks"),
        pytest.param([[Undo()], [BOOTS], [Undo()], [Undo()]], [], id="with nothing to undo"),
    ],
)
def test_undo_takes_back_the_last_message_and_the_turn_advances(messages, expected):
    dialogue = talk(*messages)
    assert values(dialogue) == ["acme", *expected]
    assert dialogue.state.turn == len(dialogue.turns) == len(messages)
    assert Dialogue.from_data(json.loads(json.dumps(dialogue.to_data()))) == dialogue


def test_undo_takes_back_the_engines_acts_of_that_turn():
    state = talk([BOOTS], [RED]).note([Demote("category", "boots", decay=True)]).hear("", [Undo()]).state
    assert (state.fact("category", "boots").status, state.browsing.seen) == ("hard", {"p0"})


def test_undoing_an_answer_brings_the_contradiction_back():
    assert talk([Exclude("color", "red")], [RED], [RED], [Undo()]).state.phase == "contradiction"


def test_fired_holds_the_latest_turn_only():
    assert {each.value for each in talk([BOOTS], [RED]).fired} == {"red", "p1", ""}


def test_a_greeting_noted_before_any_message_replays():
    dialogue = Dialogue().note([Shown(["p1"])]).hear("", [RED])
    assert Dialogue.from_data(dialogue.to_data()).state.browsing.page == ("p1",)


@pytest.mark.parametrize(
    "misuse", [lambda d: d.hear("", [EndOfMessage()]), lambda d: d.note([Undo()]), lambda d: d.open([RED])]
)
def test_acts_that_would_not_replay_are_refused(misuse):
    with pytest.raises(LogError, match=r"out of place|after its first message"):
        misuse(talk([BOOTS]))


def test_a_log_of_the_first_format_keeps_replaying():
    # A change to the built-in rows, or to the attributes of apparel, would refuse every stored log.
    stored = {
        "format": 1,
        "tables": "8b75f9cb2b9c",
        "schema": "381d639bb99c",
        "opening": [],
        "turns": [
            {
                "text": "red",
                "acts": [{"act": "Bind", "attribute": "color", "value": "red"}, {"act": "EndOfMessage"}],
            }
        ],
    }
    assert values(Dialogue.from_data(stored)) == ["red"]


def test_a_log_keeps_the_threshold_that_was_in_force():
    stored = Dialogue().hear("", [Bind("color", "red", 0.6, hard_from=0.5)]).to_data()
    assert Dialogue.from_data(stored).state.facts[0].status == "hard"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": None}, "names no format version"),
        ({"format": True}, "names no format version"),
        ({"format": 3}, "has format 3, and this release reads up to 2"),
        ({"opening": 3}, "damaged in its opening"),
        ({"turns": [{"text": "hi"}]}, "damaged in turn 1: 'acts' is missing"),
        ({"turns": [{"text": 5, "acts": []}]}, "damaged in turn 1: expected str, not 5"),
        (
            {"turns": [{"text": "", "acts": [{"act": "Shout"}]}]},
            "turn 1: an act is an object whose 'act' is one of",
        ),
        ({"turns": [{"text": "", "acts": [{"act": "Bind", "attribute": "color"}]}]}, "missing at value"),
        ({"turns": [{"text": "", "acts": [{"act": "EndOfMessage"}] * 2}]}, "EndOfMessage is out of place"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(change, cause):
    with pytest.raises(LogError, match=cause):
        Dialogue.from_data(talk([BOOTS]).to_data() | change)


@pytest.mark.parametrize(("name", "rules"), [("tables", KEEPING), ("schema", Schema({"gear": Attribute()}))])
def test_a_log_of_other_rules_replays_only_on_request(name, rules):
    stored = talk([BOOTS]).to_data()
    with pytest.raises(LogError, match=f"ran under the {name}"):
        Dialogue.from_data(stored, **{name: rules})
    assert values(Dialogue.from_data(stored, **{name: rules}, other_rules=True)) == ["acme", "boots"]


def test_reasons_and_words_may_change_without_refusing_a_log():
    dialogue = talk([BOOTS])
    tables = TABLES.replacing(evolve(TABLES.fact.rows[0], why="reworded"))
    color = evolve(dialogue.schema["color"], synonyms={"red": ("rouge",)})
    schema = evolve(dialogue.schema, attributes={**dialogue.schema.attributes, "color": color})
    assert Dialogue.from_data(dialogue.to_data(), schema, tables).state == dialogue.state


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff\xfe\x00", b"[" * 100_000])
def test_a_file_that_is_no_log_is_named(tmp_path, content):
    (tmp_path / "talk.json").write_bytes(content)
    with pytest.raises(LogError, match=r"talk\.json"):
        read_log(tmp_path / "talk.json")
