import pytest

from shopwalker import Agent
from shopwalker.retrieval.card import card, item_class
from shopwalker.retrieval.product import Product

LINE = "Pairs well with jeans or boots, but not with leather belts of any kind"
PATH = ["Clothing, Shoes & Jewelry", "Women", "Scarves"]


def row(*features, ratings=0):
    return {"title": "Wrap", "features": features, "categories": PATH, "rating_number": ratings}


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("I'm looking for Women Scarves. It has: No closure.", ["women scarves", "no closure"]),
        (f"This matters: {LINE}; No closure.", [LINE.lower(), "no closure"]),
        ("so it pairs well with jeans boots, but not with belts of any kind I think", [LINE.lower()]),
        ("some women scarves with no closure", []),
        ("Material: Silk", []),
    ],
)
def test_only_a_listings_own_words_are_quotes(shop, text, quoted):
    quotes = shop(row(LINE, "No closure", "Silk")).vocabulary.find_quotes(text)
    assert [quote.value for quote in quotes] == quoted


def test_nothing_inside_a_quote_is_read(shop):
    session = shop(row(LINE, "No closure")).start()
    session.say(f"I'm looking for Women Scarves. A key requirement is: {LINE}.")
    facts = [(fact["value"], fact["status"]) for fact in session.snapshot()["facts"]]
    assert facts == [("women scarves", "hard"), (LINE.lower(), "hard")]


def test_the_card_leads_with_the_earliest_material_and_colour():
    product = Product("p", "Greyish Redwood Wool Hat", ("Blue silk lining.", "wool"), listed_price="20.0")
    assert card(product) == ("wool", "color: blue", "Blue silk lining", "budget around $20.0")
    assert [item_class(item) for item in ("Covered seams", "Under 5 oz", "Imported")] == [
        "color",
        "budget",
        "feature",
    ]


@pytest.mark.parametrize(("card_model", "first"), [(True, "p1"), (False, "p0")])
def test_the_card_model_prefers_the_product_whose_shopper_would_say_exactly_this(shop, card_model, first):
    engine = shop(
        row("Imported", "Tie closure", ratings=900), row("Tie closure", "Imported"), belief__card=card_model
    )
    reply = Agent(engine).respond(
        "s", "I'm looking for Women Scarves. A key requirement is: Tie closure.", 1, 10
    )
    assert reply["recommendations"][0] == {"parent_asin": first}


def test_a_shopper_may_drift_from_quotes_to_their_own_words(shop):
    agent = Agent(
        shop(
            *[row("Imported", ratings=2)] * 9,
            row("Imported", "Hand embroidered peacocks"),
        )
    )
    agent.respond("s", "I'm looking for Women Scarves. A key requirement is: Imported.", 1, 10)
    assert agent.respond("s", "the one with peacocks on it", 2, 10)["recommendations"][0] == {
        "parent_asin": "p9"
    }
