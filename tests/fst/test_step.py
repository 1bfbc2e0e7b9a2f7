"""What the verbs do, in conversations that state their own outcome."""

import pytest

from shopwalker.fst import Dialogue, step
from shopwalker.state import (
    Accept,
    Asked,
    Attribute,
    Bind,
    Budget,
    Decline,
    Demote,
    Estimate,
    Exclude,
    Exhaust,
    Forget,
    Intent,
    Lift,
    Like,
    Mode,
    OverrideReset,
    Reconsider,
    Reject,
    Remark,
    Restart,
    Schema,
    Shown,
    Source,
    State,
    Topic,
)  # fmt: skip

BOOTS, SANDALS = Bind("category", "boots"), Bind("category", "sandals")
RED, BLUE = Bind("color", "red"), Bind("color", "blue")
LEATHER, WOOL = Bind("material", "leather"), Bind("material", "wool")
NO_LEATHER = Exclude("material", "leather", words="no leather")
THANKS = Remark(Topic.THANKS)


def after(*messages, profile=(), dialogue=None):
    dialogue = (dialogue or Dialogue()).open(Bind(*taste, 0.3, source=Source.PROFILE) for taste in profile)
    for acts in messages:
        dialogue = dialogue.hear("", acts)
    return dialogue.state


def facts(state):
    return {fact.value: fact.status for fact in state.facts}


FACTS = {
    "0.75 is hard and less is soft": (
        [[Bind("color", "red", 0.75), Bind("size", "9", 0.74)]], {"red": "hard", "9": "soft"}),
    "a must is hard however unsure": ([[Bind("color", "red", 0.2, must=True)]], {"red": "hard"}),
    "repeating a wish makes it hard": ([[Bind("color", "red", 0.65)]] * 2, {"red": "hard"}),
    "a mild repeat does not demote": ([[RED], [Bind("color", "red", 0.2)]], {"red": "hard"}),
    "a single attribute is replaced": ([[RED], [BLUE]], {"blue": "hard"}),
    "a multiple attribute is added to": (
        [[Bind("feature", "zip")], [Bind("feature", "hood")]], {"zip": "hard", "hood": "hard"}),
    "adding keeps a single attribute's value": (
        [[RED], [Bind("color", "blue", mode=Mode.ADD)]], {"red": "hard", "blue": "hard"}),
    "two values in one message both stay": ([[RED, BLUE]], {"red": "hard", "blue": "hard"}),
    "repeating one of two values chooses it": ([[RED, BLUE], [RED]], {"red": "hard"}),
    "demoting keeps the value as soft": ([[RED], [Demote("color", "red")]], {"red": "soft"}),
    "decay spares a must only": (
        [[RED, Bind("size", "9", must=True)],
         [Demote("color", "red", decay=True), Demote("size", "9", decay=True)]],
        {"red": "soft", "9": "hard"}),
    "forgetting an attribute leaves its exclusions": (
        [[WOOL, NO_LEATHER], [Forget("material")]], {"leather": "excluded"}),
    "forgetting a value leaves the others": ([[RED, BLUE], [Forget("color", "red")]], {"blue": "hard"}),
    "ruling out a wanted value moves it": ([[LEATHER], [NO_LEATHER]], {"leather": "excluded"}),
    "declining clears the attribute": ([[RED, BOOTS], [Decline("color")]], {"boots": "hard"}),
    "exhausting keeps it": ([[RED], [Exhaust("color")]], {"red": "hard"}),
    "restarting clears even exclusions": ([[RED, NO_LEATHER], [Restart()]], {}),

    "an override keeps the category, answers, budget and exclusions": (
        [[BOOTS, RED, NO_LEATHER, Bind("budget", "..80")], [Bind("size", "9", source=Source.ANSWERED)],
         [OverrideReset()]],
        {"boots": "hard", "red": "retracted", "leather": "excluded", "..80": "hard", "9": "hard"}),
    "an override spares its own message": (
        [[RED], [WOOL, OverrideReset()]], {"red": "retracted", "wool": "hard"}),
    "a replaced value is not kept as retracted": ([[RED], [OverrideReset(), BLUE]], {"blue": "hard"}),
    "an answer that is repeated is still an answer": (
        [[Bind("color", "red", source=Source.ANSWERED)], [RED], [OverrideReset()]], {"red": "hard"}),

    "asking for an excluded value contradicts it and replaces nothing": (
        [[WOOL, NO_LEATHER], [LEATHER]], {"wool": "hard", "leather": "contradicted"}),
    "saying it twice in one message settles nothing": (
        [[NO_LEATHER], [LEATHER, LEATHER]], {"leather": "contradicted"}),
    "saying it in the next message ends the ban": (
        [[WOOL, NO_LEATHER], [LEATHER], [LEATHER]], {"leather": "hard"}),
    "ruling it out again keeps the ban": ([[NO_LEATHER], [LEATHER], [NO_LEATHER]], {"leather": "excluded"}),
    "moving on to a rival keeps the ban": (
        [[NO_LEATHER], [LEATHER], [WOOL]], {"leather": "excluded", "wool": "hard"}),
    "left unsettled the later statement wins as soft": (
        [[NO_LEATHER], [LEATHER], [BOOTS]], {"leather": "soft", "boots": "hard"}),
    "an aside settles nothing": ([[NO_LEATHER], [LEATHER], [THANKS], []], {"leather": "contradicted"}),
    "lifting the ban is no contradiction": (
        [[NO_LEATHER], [Lift("material", "leather"), LEATHER]], {"leather": "hard"}),
    "choosing a product keeps the ban": ([[NO_LEATHER], [LEATHER], [Accept("p1")]], {"leather": "excluded"}),

    "a new category forgets its descendants only": (
        [[BOOTS, RED, WOOL, NO_LEATHER, Bind("brand", "acme"), Bind("text", "warm"), Bind("shaft", "tall")],
         [SANDALS]],
        {"sandals": "hard", "red": "hard", "leather": "excluded", "acme": "hard"}),
    "a cascade spares its own message": ([[BOOTS], [WOOL, SANDALS]], {"wool": "hard", "sandals": "hard"}),
    "a cascade forgets retracted descendants": (
        [[BOOTS, WOOL], [OverrideReset()], [SANDALS]], {"sandals": "hard"}),
    "a contradicted descendant goes back to excluded": (
        [[BOOTS, NO_LEATHER], [LEATHER], [SANDALS]], {"sandals": "hard", "leather": "excluded"}),
    "narrowing keeps the broader value and does not cascade": (
        [[BOOTS, WOOL], [Bind("category", "snow boots", mode=Mode.NARROW)]],
        {"boots": "hard", "wool": "hard", "snow boots": "hard"}),
    "the first category does not cascade": ([[WOOL], [BOOTS]], {"wool": "hard", "boots": "hard"}),
    "repeating the category does not cascade": ([[BOOTS, WOOL], [BOOTS]], {"boots": "hard", "wool": "hard"}),
}  # fmt: skip

SLOTS = {
    "a bind fills": ([[WOOL]], "filled"),
    "an exclusion does not": ([[NO_LEATHER]], "open"),
    "forgetting the last value lets it be asked again": ([[WOOL], [Forget("material")]], "open"),
    "forgetting one of two does not": ([[WOOL, LEATHER], [Forget("material", "wool")]], "filled"),
    "a declined slot cannot be asked": ([[Decline("material")], [Asked("material")]], "declined"),
    "a bind reopens a declined slot": ([[Decline("material")], [WOOL]], "filled"),
    "a cascade reopens a declined slot": ([[BOOTS, Decline("material")], [SANDALS]], "open"),
    "but not one declined in its own message": ([[BOOTS], [Decline("material"), SANDALS]], "declined"),
    "nor one exhausted in its own message": ([[BOOTS, WOOL], [Exhaust("material"), SANDALS]], "exhausted"),
}

PHASES = {
    "a greeting leaves the opening alone": ([[Remark(Topic.GREETING)]], "opening"),
    "a request begins browsing": ([[BOOTS]], "browsing"),
    "an unsure estimate flips nothing": ([[Estimate(Intent.BUYING)], [Estimate(Intent.UNSURE)]], "buying"),
    "no estimate ends a contradiction": ([[NO_LEATHER], [LEATHER, Estimate(Intent.BUYING)]], "contradiction"),
    "one of two contradictions settled leaves the other": (
        [[NO_LEATHER, Exclude("color", "red"), LEATHER], [RED, NO_LEATHER]], "contradiction"),
    "nothing more to the open question begins exploring": ([[BOOTS], [Exhaust("other")]], "exploring"),
    "you choose is only a deflection": ([[BOOTS], [Decline("other")]], "browsing"),
    "a bind ends exploring": ([[Exhaust("other")], [RED]], "browsing"),
    "choosing closes, and thanks do not reopen": ([[BOOTS], [Accept("p1")], [THANKS]], "closed"),
    "a new request reopens": ([[Accept("p1")], [BOOTS]], "browsing"),
}  # fmt: skip


@pytest.mark.parametrize(("messages", "expected"), FACTS.values(), ids=FACTS)
def test_facts(messages, expected):
    assert facts(after(*messages)) == expected


@pytest.mark.parametrize(("messages", "expected"), SLOTS.values(), ids=SLOTS)
def test_slots(messages, expected):
    assert after(*messages).slot("material").status == expected


@pytest.mark.parametrize(("messages", "expected"), PHASES.values(), ids=PHASES)
def test_phases(messages, expected):
    assert after(*messages).phase == expected


def test_a_ban_that_wins_is_as_it_was_said():
    demand = Bind("material", "leather", 0.3, words="100% Leather", must=True, quoted=True)
    ban = after([NO_LEATHER], [demand], [Forget("material")]).fact("material", "leather")
    assert (ban.words, ban.confidence, ban.turn, ban.must, ban.quoted) == ("no leather", 0.9, 1, False, False)


def test_the_profile_is_soft_leaves_the_slot_open_and_yields_to_the_shopper():
    state = after(profile=[("color", "red")])
    assert (facts(state), state.slots, state.phase) == ({"red": "soft"}, (), "opening")
    assert facts(after([BLUE], profile=[("color", "red")])) == {"blue": "hard"}


def test_replacing_the_profiles_category_keeps_what_the_shopper_said():
    assert facts(after([WOOL], [BOOTS], profile=[("category", "sandals")])) == {
        "wool": "hard",
        "boots": "hard",
    }


def test_a_cascade_passes_through_an_empty_attribute_and_round_a_cycle():
    schema = Schema({name: Attribute() for name in "abc"}, {"a": ("b",), "b": ("c",), "c": ("a",)})
    state = after([Bind("a", "old"), Bind("c", "leaf")], [Bind("a", "new")], dialogue=Dialogue(schema))
    assert facts(state) == {"new": "hard"}


@pytest.mark.parametrize("act", [OverrideReset(), Reconsider()])
def test_a_changed_request_clears_what_was_shown_but_not_what_was_rejected(act):
    browsing = after([Shown(["p1", "p2"]), Reject("p2"), Like("p1")], [act]).browsing
    assert (browsing.page, browsing.seen, browsing.liked, browsing.rejected) == ((), set(), None, {"p2"})


def test_the_later_verdict_on_a_product_wins():
    assert after([Like("p1")], [Reject("p1")]).browsing.liked is None
    assert after([Reject("p1")], [Like("p1")]).browsing.rejected == set()


def test_the_latest_budget_holds():
    assert after([Bind("budget", "..80")], [Bind("budget", "40..70")]).budget == Budget(40, 70)


def test_step_reports_its_rows_in_order_and_leaves_its_argument_alone():
    before = after([BOOTS, WOOL])
    _, fired = step(before, SANDALS)
    assert [f"{each.subject}: {each.row.name}" for each in fired if not each.row.idle] == [
        "fact category 'sandals': absent + bind hard",
        "slot category: filled + fill",
        "fact category 'boots': hard + replace",
        "fact material 'wool': hard + forget",
        "slot material: filled + reopen",
        *["need 1: in focus + reconsider"] * 2,
    ]
    assert before == after([BOOTS, WOOL])


def test_step_refuses_what_is_no_act():
    with pytest.raises(TypeError, match="'boots' is not an act"):
        step(State(), "boots")
