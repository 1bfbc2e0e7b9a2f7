"""Model-written conversations in which what was meant depends on what the shop has."""

import pytest

from shopwalker import Engine

GOODS = """id,title,category,description,price
bowl,Cat Food Bowl,Feeding,Glazed stoneware.,8
kibble,Harbour Cat Food,Food,Dry.,14
chunks,Moorland Dog Food,Food,Wet.,12
scoop,Litter Scoop,Litter,For any tray.,4
litter,Pine Cat Litter,Litter,Low dust.,9
tethered,Nib Wired Keyboard,Keyboards,A wired board.,30
free,Nib Wireless Keyboard,Keyboards,A wireless board.,45
cover,Stand Mixer Cover,Kitchen,Quilted.,15
pan,Hearth Casserole,Kitchen,Enamelled.,60
cleanser,Rice Moon Cleanser,Skin,Gentle.,18
lotion,Shore Sunscreen SPF 30,Skin,Light.,16
blush,Dab Cream Blush,Face,Sheer.,11
sieve,Footed Colander,Kitchen,Drains pasta fast.,13
flask,Ridge Flask,Kitchen,Holds 600 ml.,20
small,Pocket Flask,Kitchen,Holds 200 ml.,10
"""


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    (path := tmp_path_factory.mktemp("shop") / "goods.csv").write_text(GOODS)
    return Engine.open(path)


def fitting(engine, said):
    session = engine.start()
    reply = [session.say(text) for text in said.split(" // ")][-1]
    return {product.id for product in reply.products[: reply.fitting]}


@pytest.mark.parametrize(
    ("said", "fits"),
    [
        ("some food for my cat", {"kibble"}),
        ("cat litter", {"litter"}),
        ("sunscreen", {"lotion"}),
        ("I need a blush", {"blush"}),
        ("a wired keyboard // sorry, wireless", {"free"}),
        ("a 750 ml flask // 600 then", {"flask"}),
        ("which brands of flask do you have? // under $15", {"small"}),
        ("do you sell tents? // a flask", {"flask", "small"}),
        ("rice moon", {"cleanser"}),
        ("a flask, half a litre or more", {"flask"}),
        ("something to drain pasta with", {"sieve"}),
        ("is the Ridge Flask in stock?", {"flask"}),
        ("a smart, sturdy flask", {"flask", "small"}),
        ("dog food // sorry, I meant cat", {"kibble"}),
        ("a flask // 200 ml", {"small"}),
        ("footed colander // show me keyboards // let me see the footed colander again", {"sieve"}),
    ],
)
def test_just_what_was_meant_fits(engine, said, fits):
    assert fitting(engine, said) == fits


@pytest.mark.parametrize("said", ["a stand mixer", "do you stock the Valdrin casserole?"])
def test_what_the_shop_lacks_is_not_made_up_of_other_listings_words(engine, said):
    assert fitting(engine, said) == set()


@pytest.mark.parametrize(
    ("said", "cart"),
    [
        ("cat litter // add two bags", {"litter": 2}),
        ("cat litter // add 3 // remove one", {"litter": 2}),
        ("a keyboard // add the cheaper one", {"tethered": 1}),
        ("add the Footed Colander // I also need sunscreen // add it", {"sieve": 1, "lotion": 1}),
        ("a keyboard // the wireless one", {}),
        ("I'll take the middle one", {}),
    ],
)
def test_the_cart_gets_what_was_meant(engine, said, cart):
    session = engine.start()
    for text in said.split(" // "):
        session.say(text)
    assert {line["product"]: line["quantity"] for line in session.snapshot()["cart"]} == cart


def test_a_ban_on_which_listings_are_silent_is_not_claimed(engine):
    assert "Not every listing confirms" in engine.start().say("a flask without lead").message


def test_a_long_number_is_kept_whole(engine):
    assert "1234567" in engine.start().say("a flask, part number 1234567").message


def test_two_kinds_joined_by_and_are_two_needs(engine):
    session = engine.start()
    session.say("sunscreen and cleanser")
    assert [need["status"] for need in session.snapshot()["needs"]] == ["in focus", "waiting"]


@pytest.mark.parametrize("budget", ["under $40 total", "under $40 for both.", "both under $40"])
def test_a_budget_for_several_things_bounds_each(engine, budget):
    session = engine.start()
    session.say(f"I need a flask and a keyboard, {budget}")
    assert [need["budget"]["max"] for need in session.snapshot()["needs"]] == [40, 40]


def test_a_budget_for_one_of_several_things_bounds_no_other(engine):
    session = engine.start()
    session.say("I need a flask and a keyboard under $40 that has both arrows and numbers")
    assert session.snapshot()["budget"]["max"] is None


def test_another_need_takes_no_word_from_the_one_before(engine):
    session = engine.start()
    session.say("ridge flask")
    assert "dropped" not in session.say("I also need a keyboard").message
    assert "ridge" in [fact["value"] for fact in session.snapshot()["needs"][0]["facts"]]


def test_talk_that_names_a_rival_measure_is_not_passed_over(engine):
    session = engine.start()
    session.say("a 200 ml flask")
    reply = session.say("my brother reckons I'm more of a 600 ml person")
    assert "600 ml" in reply.message


def test_more_like_a_named_product_means_its_kind(engine):
    assert fitting(engine, "ridge flask // more like this one") >= {"small"}


def test_a_number_among_keywords_is_no_price(engine):
    session = engine.start()
    session.say("keyboard 75")
    assert session.snapshot()["budget"] == {"min": None, "max": None}
