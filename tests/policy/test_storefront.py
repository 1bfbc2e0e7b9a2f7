from itertools import pairwise

import pytest

from shopwalker.state import Accept, Bind, Decline, Exclude, Exhaust, Order, Remark, Sort, Topic

BOOTS = Bind("category", "boots")


def ids(reply):
    return [product.id for product in reply.products]


def test_the_question_is_the_one_that_splits_the_products_and_offers_their_values(shop):
    rows = [f"Black {material} Boots {n}" for n in range(8) for material in ("Suede", "Canvas", "Rubber")]
    question = shop(*rows, "Red Wool Hat").start().apply([BOOTS]).question
    assert (question.attribute, sorted(question.options)) == ("material", ["canvas", "rubber", "suede"])
    assert "boots" in question.text


def test_what_was_said_or_declined_is_never_asked_and_the_questions_end(demo):
    session, asked = demo.start(), []
    question = session.apply([BOOTS, Decline("color")]).question
    while question:
        asked.append(question.attribute)
        answer = Exhaust if question.attribute == "other" else Decline
        question = session.apply([answer(question.attribute)]).question
    assert asked
    assert len(set(asked)) == len(asked)
    assert not {"category", "color"} & set(asked)


def test_every_option_is_understood_as_an_answer(demo):
    for opening in ("hello, I am just looking around", "boots", "a women's dress", "a black jacket for men"):
        question = demo.start().say(opening).question
        for option in question.options:
            session = demo.start()
            session.say(opening)
            session.say(option)
            assert session.dialogue.state.wanted(question.attribute), (opening, option)


def test_a_contradiction_gets_its_question_and_a_lapse_is_said(demo):
    session = demo.start()
    session.apply([BOOTS, Exclude("material", "leather")])
    question = session.apply([Bind("material", "leather")]).question
    assert question.text == "Earlier you ruled out leather. Shall I include it now?"
    assert "take leather as a wish" in session.apply([Bind("color", "black")]).message


def test_a_replaced_hard_fact_is_offered_back(demo):
    session = demo.start()
    session.apply([BOOTS, Bind("color", "black")])
    assert session.apply([Bind("color", "brown")]).question.text == "Shall I keep black as well?"
    session.say("yes")
    assert {fact.value for fact in session.dialogue.state.wanted("color")} == {"black", "brown"}


def test_an_aside_keeps_the_page_and_the_question(demo):
    session = demo.configured(demo.config.changed({"shop.answers.returns": "Free for 30 days."})).start()
    before, after = session.apply([BOOTS]), session.apply([Remark(Topic.SHOP, "returns")])
    assert after.message.startswith("Free for 30 days.")
    assert (ids(after), after.question) == (ids(before), before.question)
    assert len(ids(before)) == 10


def test_more_shows_unseen_products(demo):
    session = demo.start()
    assert set(ids(session.apply([BOOTS]))).isdisjoint(ids(session.apply([Remark(Topic.MORE)])))


def test_sorting_keeps_to_what_was_asked_for(demo):
    session = demo.start()
    session.apply([BOOTS])
    products = session.apply([Sort(Order.CHEAPEST)]).products
    assert all("Boots" in product.title for product in products)
    assert [product.price for product in products] == sorted(product.price for product in products)


def test_browsing_varies_the_page_and_diversity_can_be_switched_off(shop):
    rows = [*["Black Suede Boots"] * 12, "Green Rubber Boots"]
    for diversity, shown in ((2.0, True), (0.0, False)):
        assert ("p12" in ids(shop(*rows, policy__diversity=diversity).start().apply([BOOTS]))) is shown


def test_exploring_splits_the_page_between_the_nearest_and_the_different(shop):
    rows = [{"title": "Black Suede Boots", "rating_number": 2}] * 30 + ["Green Rubber Boots"]
    session = shop(*rows).start()
    first = session.apply([BOOTS, Bind("style", "casual"), Bind("budget", "..90")])
    exploring = session.apply([Exhaust("other")])
    assert set(ids(first)).isdisjoint(ids(exploring))
    assert ids(exploring).index("p30") == 5
    assert exploring.question is None


def test_ties_and_wishes_that_nothing_fits_are_said(shop):
    engine = shop("Elm Boots", "Oak Boots", "Ash Boots", "Yew Boots")
    assert "tells them apart" in engine.start().apply([BOOTS]).message
    assert (
        "Nothing in the catalog fits lawnmower" in engine.start().apply([Bind("text", "lawnmower")]).message
    )


def test_the_reply_says_how_much_of_the_page_fits(shop):
    engine = shop("Red Boots", "Elm Boots", "Rack for Boots")
    assert engine.start().apply([BOOTS]).message == "I found 2 boots."
    message = engine.start().apply([BOOTS, Bind("color", "red")]).message
    assert message == "I found one match for red boots. The rest only come close."
    assert "whose listing confirms “under $9”" in engine.start().apply([Bind("budget", "..9")]).message


def test_details_give_the_price_and_what_can_be_chosen(shop):
    session = shop({"title": "Navy Suede Boots", "price": 40, "details": {"Size": "7, 8"}}).start()
    message = session.apply([Remark(Topic.DETAILS, "p0")]).message
    assert all(part in message for part in ("Navy Suede Boots costs $40", "in 7 and 8"))


def test_no_reply_opens_as_the_one_before_did(demo):
    session = demo.start()
    wishes = [BOOTS, Bind("color", "black"), Bind("size", "8"), Bind("feature", "waterproof")]
    openings = [session.apply([wish]).message.split()[0] for wish in wishes]
    assert all(one != other for one, other in pairwise(openings))


def test_taking_a_product_closes_the_dialogue(demo):
    session = demo.start()
    chosen = session.apply([BOOTS]).products[1]
    reply = session.apply([Accept(chosen.id)])
    assert (session.snapshot()["phase"], reply.question) == ("closed", None)
    assert chosen.title in reply.message


@pytest.mark.parametrize("leaving", ["thanks, bye", "have a nice day!", "see you later", "ok goodbye"])
def test_a_goodbye_gets_no_question_and_keeps_the_search(demo, leaving):
    session = demo.start()
    before = session.say("black boots")
    reply = session.say(leaving)
    assert before.question
    assert (reply.question, ids(reply)) == (None, ids(before))
    assert reply.message.startswith("Goodbye")


def test_no_question_is_about_what_few_of_the_kind_have(shop):
    rows = [f"Claw Hammer {n}" for n in range(20)] + ["Red Hammer", "Blue Hammer", "Gold Hammer"]
    question = shop(*rows, policy__question_cost=0.0).start().apply([Bind("category", "hammer")]).question
    assert question.attribute == "other"


def test_kinds_are_offered_as_siblings_in_the_shops_words(shop):
    shelves = ["Ankle Boots", "Boots", "Sandals", "Hats"] * 4
    rows = [{"title": f"Model {n}", "categories": ["Clothing", shelf]} for n, shelf in enumerate(shelves)]
    question = shop(*rows).start().apply([Remark(Topic.JUST_LOOKING)]).question
    assert sorted(option.rstrip("s") for option in question.options) == ["boot", "hat", "sandal"]


def test_price_bands_leave_no_gap(shop):
    rows = [{"title": f"Boots {n}", "price": price} for n, price in enumerate([86] * 12 + [104] * 12)]
    assert shop(*rows).start().apply([BOOTS]).question.options == ("under $100", "over $100")
