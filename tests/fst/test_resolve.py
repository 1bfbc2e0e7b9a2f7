"""Every message's acts pass through `resolve`, whoever read them."""

from itertools import permutations

import pytest

from shopwalker.fst import Dialogue
from shopwalker.state import (
    AddToCart,
    Bind,
    Compare,
    Decline,
    Exclude,
    FocusNeed,
    Forget,
    Lift,
    Like,
    Reject,
    Remark,
    Signal,
    Topic,
    Withdraw,
)


def talk(*messages):
    dialogue = Dialogue()
    for acts in messages:
        dialogue = dialogue.hear("", acts)
    return dialogue


def facts(*messages):
    return {fact.value: fact.status for fact in talk(*messages).state.facts}


@pytest.mark.parametrize(
    ("attribute", "first", "later"),
    [
        ("material", "leather", "Leather"),
        ("color", "grey", "gray"),
        ("color", "light blue", " Light  Blue "),
        ("category", "t-shirts", "t shirt"),
        ("feature", "waterproof", "water proof"),
        ("weight", "..5", "..5.0"),
    ],
)
def test_a_value_has_one_identity_and_keeps_the_shoppers_first_word(attribute, first, later):
    assert facts([Exclude(attribute, first)], [Bind(attribute, later)]) == {first: "contradicted"}
    assert facts([Bind(attribute, first), Bind(attribute, later)]) == {first: "hard"}
    assert facts([Bind(attribute, first)], [Forget(attribute, later)]) == {}


@pytest.mark.parametrize(
    ("one", "other"), [("k7", "k7+"), ("1/2", "12"), ("..5", "5.."), ("👢", "🔥"), ("1 2", "12")]
)
def test_values_that_differ_in_their_signs_stay_apart(one, other):
    assert facts([Exclude("feature", one)], [Bind("feature", other)]) == {one: "excluded", other: "hard"}


@pytest.mark.parametrize(
    ("earlier", "message", "expected"),
    [
        (
            [Bind("category", "boots"), Bind("size", "9")],
            [Exclude("category", "boots"), Bind("category", "sandals"), Bind("color", "red")],
            {"boots": "excluded", "sandals": "hard", "red": "hard"},
        ),
        (
            [Exclude("material", "leather")],
            [Bind("material", "leather"), Lift("material", "Leather"), Exclude("color", "red")],
            {"leather": "hard", "red": "excluded"},
        ),
    ],
)
def test_the_way_that_a_sentence_ran_does_not_matter(earlier, message, expected):
    assert [facts(earlier, acts) for acts in permutations(message)] == [expected] * 6


def test_of_two_acts_that_dispute_a_value_the_later_is_the_last_word():
    assert facts([Bind("color", "red"), Exclude("color", "red")]) == {"red": "excluded"}
    assert facts([Exclude("color", "red"), Lift("color", "red"), Bind("color", "red")]) == {"red": "hard"}


def test_a_liked_product_outlasts_a_wish_that_its_own_message_replaces():
    state = talk([Bind("color", "red")], [Like("p1"), Bind("color", "blue")]).state
    assert state.browsing.liked == "p1"


def test_withdrawing_a_value_takes_its_narrower_ones_and_all_that_hung_on_it():
    said = [Bind("category", "boots"), Bind("color", "navy"), Bind("size", "9")]
    assert facts(said, [Withdraw("color", "blue")]) == {"boots": "hard", "9": "hard"}
    assert facts(said, [Withdraw("category", "boot")]) == {"navy": "hard"}
    assert "9" in facts([*said, Bind("category", "sandals")], [Withdraw("category", "boots")])


def test_an_attributes_other_names_count_in_a_question():
    assert talk([Compare(["p1", "p2"], "Colour")]).state.queries == (Compare(["p1", "p2"], "color"),)


def test_an_attributes_other_names_count(demo):
    session = demo.start()
    reply = session.apply([Bind("category", "boots"), Decline("Colour"), Bind("price", "..80")])
    snapshot = session.snapshot()
    assert (snapshot["declined"], snapshot["budget"]["max"]) == (["color"], 80)
    assert not reply.question or reply.question.attribute != "color"


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (Reject(None), "could not be saved and restored: expected str, not None"),
        (Bind("color", 5), "expected str, not 5"),
        (Bind("color", "red", must="yes"), "expected bool"),
        (Compare([1, 2]), "expected str, not 1"),
        (AddToCart("p1", quantity=1.5), "expected int"),
        (Remark(Topic.SHOP, object()), "could not be saved"),
        (Exclude("price", "cheap"), "written like '40..70'"),
        (FocusNeed(7), "there is no need 7: the needs are 1"),
        (Signal("fact", "pin", "color", "red"), "needs tables that add an input"),
        (Signal("basket", "pin"), "'basket' is no machine"),
    ],
)
def test_an_act_that_cannot_be_taken_says_why_and_changes_nothing(demo, act, cause):
    session = demo.start()
    session.apply([Bind("category", "boots")])
    saved = session.save()
    with pytest.raises((ValueError, TypeError), match=cause):
        session.apply([Bind("color", "black"), act])
    assert session.save() == saved


def test_a_full_need_gives_up_its_oldest_soft_words():
    old = [Bind("color", "red", 0.5), *(Bind("text", f"old {n}", 0.5) for n in range(2))]
    kept = facts(old, [Bind("text", f"new {n}", 0.5) for n in range(198)])
    assert (len(kept), "red" in kept, "old 0" in kept, "old 1" in kept) == (200, True, False, True)


def test_a_need_full_of_firm_wishes_refuses_another_but_takes_a_correction(demo):
    session = demo.start()
    session.apply([Bind("color", "red"), *(Bind("feature", f"thing {n}") for n in range(199))])
    reply = session.apply([Bind("material", "wool"), Bind("color", "blue")])
    values = [fact["value"] for fact in session.snapshot()["facts"]]
    assert (len(values), "wool" in values, "blue" in values) == (200, False, True)
    assert "200" in reply.message and "wool" in reply.message
