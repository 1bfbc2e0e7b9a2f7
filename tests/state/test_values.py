import json

import pytest

from shopwalker.state import Bind, Budget, Fact, Mode, Phase, Shown, Slot, SlotStatus, Source, State, Status
from shopwalker.state.codec import act_from_data, act_to_data


@pytest.mark.parametrize(
    ("text", "budget"),
    [("40..70", Budget(40, 70)), ("..79.99", Budget(None, 79.99)), ("0..", Budget(0, None))],
)
def test_a_budget_is_written_as_it_is_read(text, budget):
    assert (Budget.parse(text), budget.value) == (budget, text)


@pytest.mark.parametrize("text", ["cheap", "80", "1..2..3", "-5..", "..inf", "nan.."])
def test_a_bad_budget_is_refused_before_it_reaches_the_state(text):
    with pytest.raises(ValueError, match="budget"):
        Bind("budget", text)


@pytest.mark.parametrize("confidence", [-0.1, 1.1, float("nan")])
def test_confidence_is_a_probability(confidence):
    with pytest.raises(ValueError, match="confidence"):
        Bind("color", "red", confidence)


def test_an_act_takes_plain_strings_and_lists():
    act = Bind("color", "red", mode="add", source="answered")
    assert act.mode is Mode.ADD
    assert act.source is Source.ANSWERED
    assert Shown(["p1"]) == Shown(("p1",))


def test_a_stored_act_names_its_kind_and_every_field():
    stored = {
        "act": "Bind", "attribute": "color", "value": "red", "confidence": 0.85, "mode": None,
        "source": "volunteered", "words": "", "must": False, "quoted": False, "hard_from": 0.75,
    }  # fmt: skip
    assert act_to_data(Bind("color", "red")) == stored
    assert act_from_data(stored) == Bind("color", "red")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"must": "false"}, "expected bool, not 'false' at must"),
        ({"value": 9}, "expected str, not 9 at value"),
        ({"mode": "swap"}, "'swap' is not a valid Mode"),
        ({"confidence": 2}, "confidence"),
        ({"colour": "red"}, "colour"),
        ({"act": ["Bind"]}, "one of Bind, Demote"),
    ],
)
def test_a_bad_stored_act_is_refused_with_its_cause(change, cause):
    with pytest.raises(ValueError, match=cause):
        act_from_data({"act": "Bind", "attribute": "color", "value": "red"} | change)


def test_a_snapshot_is_json_without_text_facts_and_with_the_budget_apart():
    facts = (
        Fact("material", "leather", Status.EXCLUDED, 0.9, 1),
        Fact("budget", "..80", Status.HARD),
        Fact("text", "warm", Status.SOFT),
    )
    state = State(
        Phase.BUYING, 1, facts, (Slot("color", SlotStatus.DECLINED), Slot("size", SlotStatus.ASKED))
    )
    assert json.loads(json.dumps(state.snapshot())) == {
        "phase": "buying", "turn": 1, "budget": {"min": None, "max": 80}, "declined": ["color"],
        "facts": [{"attribute": "material", "value": "leather", "status": "excluded", "source": "volunteered",
                   "turn": 1, "confidence": 0.9}],
        "needs": [], "cart": [],
    }  # fmt: skip
