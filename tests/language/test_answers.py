import pytest

from shopwalker.language import Listed
from shopwalker.state import (
    Accept,
    AddToCart,
    Asked,
    Compare,
    Decline,
    Exhaust,
    Inquire,
    Like,
    Offered,
    Order,
    Reject,
    Remark,
    Sort,
    Source,
    Topic,
)  # fmt: skip

COLORS = Asked("color", ("black", "Sake", "red"))


@pytest.mark.parametrize(
    ("said", "value"),
    [("red", "red"), ("sake", "sake"), ("the first", "black"), ("the last one please", "red")],
)
def test_an_option_or_its_place_answers_the_question(talk, said, value):
    [fact] = talk.say("boots").note(COLORS).say(said).state.wanted("color")
    assert (fact.value, fact.source) == (value, Source.ANSWERED)


@pytest.mark.parametrize(("asked", "size", "most"), [("size", ["40"], None), ("budget", [], 40)])
def test_a_bare_number_is_read_against_the_question(talk, asked, size, most):
    state = talk.say("boots").note(Asked(asked)).say("40").state
    assert ([fact.value for fact in state.wanted("size")], state.budget.max) == (size, most)


def test_a_bare_number_chooses_the_option_that_it_measures(talk):
    assert "18v" in talk.say("boots").note(Asked("feature", ("12v", "18v"))).say("18").facts


@pytest.mark.parametrize(("said", "facts"), [("my mum", {"boots", "women?"}), ("it's for me", {"boots"})])
def test_who_it_is_for_may_be_a_relative_or_oneself(talk, said, facts):
    assert talk.say("boots").note(Asked("audience")).say(said).facts == facts
    assert Remark(Topic.NOT_UNDERSTOOD) not in talk.acts


@pytest.mark.parametrize("said", ["the second one looks good", "I like the second", "second and third"])
def test_a_look_or_several_places_mean_the_page_and_not_an_option(talk, said):
    assert talk.say("boots").note(COLORS).say(said).acts[0] == Like("p2")


@pytest.mark.parametrize("said", ["what do you mean?", "hm?", "sorry, say that again"])
def test_puzzlement_leaves_a_contradiction_open(talk, said):
    assert talk.say("boots, no leather", "leather", said).facts == {"boots", "leather<>"}


def test_going_with_it_settles_a_contradiction_and_buys_nothing(talk):
    assert talk.say("boots, no leather", "leather", "I'll go with that").facts == {"boots", "leather"}
    assert not any(isinstance(act, Accept) for act in talk.acts)


def test_it_is_the_product_just_asked_about(reader):
    page = [Listed("p1"), Listed("p2", discussed=True)]
    assert reader.read("I'll take it", page=page).acts == (Accept("p2"), AddToCart("p2"))


@pytest.mark.parametrize("said", ["the last two pairs I had broke", "something that would go with it"])
def test_talk_of_other_things_chooses_nothing_on_the_page(talk, said):
    assert not any(isinstance(act, Like | Accept) for act in talk.say("boots", said).acts)


def test_a_place_chooses_among_price_options(talk):
    talk.say("boots").note(Asked("budget", ("under $30", "$30 to $60"))).say("the second")
    assert talk.state.snapshot()["budget"] == {"min": 30, "max": 60}


def test_a_value_of_another_attribute_is_volunteered(talk):
    assert (
        talk.say("boots").note(COLORS).say("leather").state.fact("material", "leather").source
        == "volunteered"
    )


@pytest.mark.parametrize(
    ("question", "said", "acts"),
    [
        (COLORS, "no", [Decline("color")]),
        (COLORS, "oh I don't mind really, I'm too tired for opinions", [Decline("color")]),
        (COLORS, "that's all", [Exhaust("color"), Exhaust("other")]),
        (Asked("material"), "not important", [Exhaust("material")]),
        (Asked("other"), "no idea", [Exhaust("other")]),
        (Asked("other"), "you choose", [Remark(Topic.DEFLECTION)]),
    ],
)
def test_a_shrug_ends_the_question_and_takes_nothing_back(talk, question, said, acts):
    assert talk.say("leather boots").note(question).say(said).acts == acts
    assert talk.facts == {"boots", "leather"}


@pytest.mark.parametrize(
    ("said", "facts"), [("yes", {"black", "brown"}), ("both", {"black", "brown"}), ("no", {"brown"})]
)
def test_an_offer_to_keep_the_old_value_is_taken_or_left(talk, said, facts):
    assert talk.say("black", "make it brown").note(Offered("color", "black")).say(said).facts == facts


@pytest.mark.parametrize(
    "said", ["mostly for school, she lives in leggings", "a wolf charm and a quote about being brave"]
)
def test_a_noun_in_a_descriptive_answer_does_not_change_the_product(talk, said):
    talk.say("a cotton sweatshirt").note(Asked("other")).say(said)
    assert [fact.value for fact in talk.state.wanted("category")] == ["sweatshirt"]
    assert "cotton" in talk.facts


@pytest.mark.parametrize(
    ("said", "acts"),
    [
        ("more like the second one", [Like("p2")]),
        ("I like the 2nd but not the 3rd", [Like("p2"), Reject("p3")]),
        ("something like number 3", [Like("p3")]),
        ("I like number 1 and 3", [Like("p1"), Like("p3")]),
        ("not the first two", [Reject("p1"), Reject("p2")]),
        ("the last two are ugly", [Reject("p2"), Reject("p3")]),
        ("compare 1 and 3", [Compare(("p1", "p3"))]),
        ("which one do you recommend?", [Compare(("p1", "p2", "p3"))]),
        ("buy number 2", [Accept("p2"), AddToCart("p2")]),
        ("I'll go with that", [Accept("p1"), AddToCart("p1")]),
        ("show me 10 more", [Remark(Topic.MORE)]),
        ("do you gift wrap?", [Remark(Topic.SHOP, "delivery")]),
        ("not the first or third", [Reject("p1"), Reject("p3")]),
        ("I've already seen these", [Remark(Topic.MORE)]),
        ("how do I wash it?", [Inquire("p1", words="how do I wash?")]),
        ("any student discount?", [Remark(Topic.SHOP, "discounts")]),
        ("where are you based", [Remark(Topic.SHOP, "contact")]),
        ("can I pick it up in store", [Remark(Topic.SHOP, "delivery")]),
        ("you're not listening", [Remark(Topic.SMALL_TALK)]),
        ("not that one", [Reject("p1")]),
        ("I'll take it", [Accept("p1"), AddToCart("p1")]),
        ("I'll take number 3", [Accept("p3"), AddToCart("p3")]),
        ("I'll take the red one", [Accept("p2"), AddToCart("p2", "red")]),
        ("how much is the last one?", [Inquire("p3", "budget", words="how much is?")]),
        ("is the second one waterproof?", [Inquire("p2", words="is waterproof?")]),
        ("is the second one in stock?", [Inquire("p2", "stock", words="is in stock?")]),
        ("cheapest first", [Sort(Order.CHEAPEST)]),
        ("more like the ninth one", [Remark(Topic.NOT_UNDERSTOOD)]),
        ("do you ship to Canada?", [Remark(Topic.SHOP, "delivery")]),
        ("can I return the sandals if they don't fit?", [Remark(Topic.SHOP, "returns")]),
    ],
)
def test_references_to_the_page_and_questions_for_the_shop(talk, said, acts):
    assert talk.say("boots", said).acts == acts


@pytest.mark.parametrize(("said", "most"), [("cheaper", 45), ("cheaper than the second one", 72)])
def test_cheaper_is_measured_from_the_page(talk, said, most):
    assert talk.say("boots", said).state.budget.max == most


@pytest.mark.parametrize("said", ["a soft strap with a round face", "some padding on the sides, and light"])
def test_the_words_of_a_long_answer_lean_the_search_and_keep_the_kind(talk, said):
    state = talk.say("a leather watch").note(Asked("other")).say(said).state
    assert {"watch", "leather"} < talk.facts | {fact.value for fact in state.wanted("text")}


@pytest.mark.parametrize(
    ("text", "idle"),
    [("a scarf for a baby shower. please choose pink color.", "color"), ("a wool hat in a six pack", "a")],
)
def test_a_word_that_no_listing_could_bear_out_is_no_demand(demo, text, idle):
    session = demo.start()
    session.say(text)
    assert idle not in [fact["value"] for fact in session.snapshot()["facts"]]
