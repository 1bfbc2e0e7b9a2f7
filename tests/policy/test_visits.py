"""Short visits to a small shop, in a shopper's words. The shop and the messages are model-written."""

import pytest

from shopwalker import Config, Engine

SHOP = """id,title,category,description,colour,price,stock
dart,Dart Scooter,Scooters,"Holds up to 50 kg. Folds, 3 kg. Runs 40 minutes, charges in 3 hours.",Red,90,0
dart,Dart Scooter,Scooters,,Blue,90,2
dart,Dart Scooter,Scooters,,Green,90,2
ox,Ox Scooter,Scooters,"Holds up to 120 kg. Weighs 9 kg. Runs for 2 hours. Climbs hills. Three wheels.",,300,3
go,Go Scooter,Scooters,"Weighs 6 kg. Holds up to 100 kg. Runs for 90 minutes. Not for hills.",,200,3
zip,Zip Scooter,Scooters,"Weighs 7 kg. Holds up to 100 kg.",,220,3
tot,Tot Scooter,Scooters,"Weighs 2 kg. Holds up to 20 kg.",,40,3
bell,Scooter Bell,Accessories,Brass.,,5,9
hook,Wall Hook,Accessories,Hangs a scooter on a wall.,,8,9
lid,Crash Helmet,Helmets,Vented.,,30,0
"""


@pytest.fixture(scope="module")
def visit(tmp_path_factory, _own_cache):
    path = tmp_path_factory.mktemp("scooters") / "scooters.csv"
    path.write_text(SHOP)
    engine = Engine.open(path, Config(strict=True))
    return lambda messages: last_reply(engine, *messages.split(" // "))


def last_reply(engine, *messages):
    session = engine.start()
    return [session.say(message) for message in messages][-1]


def fitting(reply):
    return {product.id for product in reply.products[: reply.fitting]}


def cart(reply):
    return [(line.product, line.variant, line.quantity) for line in reply.cart.lines]


@pytest.mark.parametrize(
    ("messages", "fits"),
    [
        ("a scooter that runs for at least 1 hour", {"ox", "go"}),
        ("a scooter that charges in under 4 hours", {"dart"}),
        ("a scooter that weighs at least 8 kg", {"ox"}),
        ("a scooter that holds at least 100 kg // it should weigh under 8 kg", {"go", "zip"}),
        ("a scooter with 3 wheels", {"ox"}),
    ],
)
def test_a_number_is_matched_by_what_it_measures(visit, messages, fits):
    assert fitting(visit(messages)) == fits


@pytest.mark.parametrize("messages", ["the lightest scooter", "scooters // anything lighter"])
def test_a_degree_orders_the_page_and_the_reply_gives_the_figure(visit, messages):
    reply = visit(messages)
    assert [product.id for product in reply.products] == ["tot", "dart", "go", "zip", "ox"]
    assert "Tot Scooter is the lightest: 2 kg." in reply.message


@pytest.mark.parametrize(
    ("messages", "bought"),
    [
        ("scooters // which is the heaviest? // I'll take it", "ox"),
        ("scooters over $150 // which is cheapest? // I'll take it", "go"),
        ("scooters over $150 // add the lightest one", "go"),
        ("scooters over $150 // which one climbs hills? // I'll take it", "ox"),
        ("add the Ox // swap it for the Zip", "zip"),
        ("add the Ox // ok add it", "ox"),
        ("something to hang my scooter on // I'll take it", "hook"),
    ],
)
def test_the_product_meant_is_the_one_bought(visit, messages, bought):
    assert cart(visit(messages)) == [(bought, None, 1)]


def test_a_kind_can_be_compared_before_any_search(visit):
    products = visit("compare the scooters").comparison.products
    assert len(products) == 4
    assert "bell" not in products


def test_a_small_word_can_be_a_name(visit):
    assert visit("compare the Go and the Ox").comparison.products == ("go", "ox")


@pytest.mark.parametrize(
    ("question", "verdict"),
    [("will it hold 45 kg?", "yes"), ("will it hold 80 kg?", "no"), ("how much does it weigh?", "value")],
)
def test_a_question_on_a_figure_is_answered_from_it(visit, question, verdict):
    [answer] = visit(f"the Dart scooter // {question}").answers
    assert (answer.product, answer.verdict) == ("dart", verdict)


def test_what_is_sold_out_is_said_to_be(visit):
    assert "Dart Scooter is sold out in Red. In stock: Blue and Green." in visit("a red scooter").message
    assert "Crash Helmet is sold out." in visit("a helmet").message
    [answer] = visit("a helmet // is it in stock?").answers
    assert (answer.product, answer.verdict) == ("lid", "no")


def test_a_value_that_cannot_be_had_is_not_offered_back(visit):
    reply = visit("a red scooter // blue then")
    assert (fitting(reply), reply.question) == ({"dart"}, None)


def test_nothing_is_bought_as_it_when_the_page_is_of_other_things(visit):
    reply = visit("a skateboard // I'll take it")
    assert (cart(reply), reply.understood) == ([], False)


def test_an_order_of_two_things_asks_for_the_variant_that_is_open(visit):
    bought = visit("add the Dart and the bell // green")
    assert cart(bought) == [("bell", None, 1), ("dart", "Green", 1)]


def test_buying_a_thing_that_was_waiting_meets_its_need(visit):
    reply = visit("I need a scooter and a bell // add the Ox // add the bell")
    assert (len(cart(reply)), reply.question) == (2, None)


@pytest.mark.parametrize("question", ["is it under 5 kg?", "is the cord under 50 cm?", "is it 2 litres?"])
def test_a_figure_of_something_else_gives_no_yes_or_no(shop, question):
    about = ["Holds 120 kg.", "Stands 45 cm tall.", "Its tank takes up to 3 litres."]
    session = shop({"title": "Pump Stool", "description": about}).start()
    session.say("a stool")
    assert session.say(question).answers[0].verdict not in ("yes", "no")


def test_a_page_that_is_not_in_the_order_of_a_figure_names_no_extreme(shop):
    tents = [{"title": f"Tent {n}", "description": [f"Weighs {5 - n} kg."]} for n in range(4)]
    reply = shop(*tents, policy__objective="benchmark").start().say("the lightest tent")
    assert reply.products and "is the lightest" not in reply.message


def test_a_superlative_says_when_it_has_not_weighed_all_that_fit(shop):
    tents = [{"title": f"Tent {n}", "description": [f"Weighs {1000 + n} g."]} for n in range(120)]
    assert "Of the 100 best matches, " in shop(*tents).start().say("the lightest tent").message


@pytest.mark.parametrize(
    ("messages", "held"),
    [
        ("add the Ox // swap it for the Crash Helmet", [("ox", None, 1)]),
        ("add 3 of the Ox // change it to 2, no more", [("ox", None, 2)]),
        ("add the Dart in blue // one more in green", [("dart", "Blue", 1), ("dart", "Green", 1)]),
    ],
)
def test_a_change_of_the_cart_loses_and_adds_nothing_else(visit, messages, held):
    assert cart(visit(messages)) == held


@pytest.mark.parametrize(
    "messages", ["scooters // green one please", "a scooter, not blue // get me the blue"]
)
def test_nothing_is_bought_without_a_word_for_it_or_against_a_ban(visit, messages):
    assert cart(visit(messages)) == []


def test_one_that_does_is_a_wish_for_what_was_asked(visit):
    assert fitting(visit("scooters // does the Go climb hills? // show me one that does")) == {"ox"}


def test_a_run_of_keywords_asks_for_its_last_noun(shop):
    engine = shop("Tub and Shower Faucet", "Acrylic Tub", "Tool Drawer", "Multi Tool", "Shower Faucet")
    for query, title in [("tub and shower faucet", "Tub and Shower Faucet"), ("tool drawers", "Tool Drawer")]:
        session = engine.start()
        assert session.say(query).products[0].title == title
        assert len(session.snapshot()["needs"]) == 1


def test_a_models_code_means_the_thing_and_with_a_noun_its_spare(shop):
    prices = {
        "Orla K20 Filter": 9,
        "Orla K40 Filter": 12,
        "Orla K20 Air Purifier": 90,
        "Orla K40 Air Purifier": 150,
    }
    engine = shop(*({"title": title, "price": price} for title, price in prices.items()))
    assert last_reply(engine, "compare the K20 and the K40").comparison.products == ("p2", "p3")
    assert "$9." in last_reply(engine, "how much is the K20 filter?").message


def test_all_in_a_name_does_not_order_the_page(shop):
    engine = shop(*({"title": f"{name} Flour", "price": 3} for name in ("Rye", "Spelt", "All Purpose")))
    assert cart(last_reply(engine, "flour", "add the all purpose")) == [("p2", None, 1)]


def test_of_two_the_cheaper_one_is_one_of_them(shop):
    engine = shop({"title": "Oak Stool", "price": 50}, {"title": "Pine Stool", "price": 48})
    assert cart(last_reply(engine, "a stool", "the cheaper one", "add it")) == [("p1", None, 1)]


@pytest.mark.parametrize(
    ("line", "question", "said"),
    [
        ("Needs no tools and has a padded seat.", "is it padded?", "Yes, "),
        ("For riders from 20 to 45 kg.", "he weighs 30 kg, is that ok?", "20 to 45 kg"),
        ("Pairs over Wi-Fi.", "does it have wifi?", "Wi-Fi"),
        ("Stops in 5 seconds.", "does it stop in 5 seconds?", "5 seconds"),
    ],
)
def test_a_line_that_answers_is_given(shop, line, question, said):
    engine = shop({"title": "Balance Bike", "description": [line]})
    assert said in last_reply(engine, "a balance bike", question).message


def test_a_holder_before_of_is_not_what_is_wanted(shop):
    assert fitting(last_reply(shop("Steel Bottle", "Red Wine"), "a bottle of wine")) == {"p1"}


def test_a_comparison_names_each_figure_for_what_it_measures(shop):
    lines = {
        "Oak Stool": "It weighs 4 kg and holds up to 90 kg.",
        "Pine Stool": "It weighs 2 kg and holds up to 70 kg.",
    }
    engine = shop(*({"title": title, "description": [line]} for title, line in lines.items()))
    rows = last_reply(engine, "a stool", "compare them").comparison.rows
    assert {row.name: set(row.values) for row in rows if row.name not in ("Material", "Description")} == {
        "Weight": {"4 kg", "2 kg"},
        "Load": {"90 kg", "70 kg"},
    }
