"""What a listing bears out: quantities, words, codes and sales, on one variant."""

import numpy as np
import pytest

from shopwalker import Engine
from shopwalker.retrieval import belief
from shopwalker.retrieval.arrays import top
from shopwalker.state import Bind, Exclude, Order, Recall, Remark, Sort, Topic

HOSES = """id,title,category,sku,length,colour,price,compare at price,stock
h,Garden Hose,Hoses,GH-15-G,15 m,Green,20,,4
h,Garden Hose,Hoses,GH-30-G,30 m,Green,35,45,4
h,Garden Hose,Hoses,GH-30-Y,30 m,Yellow,36,,0
h,Garden Hose,Hoses,GH-15-Y,15 m,Yellow,21,,4
n,Hose Nozzle,Nozzles,NZ-7,,,6,,9
"""


@pytest.fixture
def hoses(tmp_path):
    (tmp_path / "hoses.csv").write_text(HOSES)
    return Engine.open(tmp_path / "hoses.csv")


def meeting(engine, *words):
    reply = engine.start().apply([Bind("feature", word) for word in words])
    confirmed = [p.title for p in reply.products if not (p.why.misses or p.why.unconfirmed)]
    assert [product.title for product in reply.products[: reply.fitting]] == confirmed
    return sorted(confirmed)


@pytest.mark.parametrize(
    ("wanted", "right", "wrong"),
    [
        ("3/4 inch", 'Elbow 3/4"', 'Elbow 1-3/4"'),
        ("0.75 in", "3/4 in. Elbow", "3 in. Elbow"),
        ("at least 2 kg", "Flour 5 lb", "Flour 4 lb"),
        ("at most 60 cm", "Shelf 23 in.", "Shelf 24 in."),
        ("about 1 litre", "Jug 1 qt", "Jug 1 gal"),
        ("at least 50 pack", "Pegs, Box of 60", "Pegs 24 ct"),
        ("at least spf 30", "Lotion SPF50", "Lotion SPF 15"),
        ("6 drawer", "Six Drawer Chest", "4-Drawer Chest, 6 ft"),
        ("12 x 12", "12 in. x 12 in. Tile", "12 in. x 24 in. Tile"),
        ("31.6 mm", "Post 31.6", "Post 31.8 mm"),
    ],
)
def test_a_quantity_is_compared_as_a_number_across_units(shop, wanted, right, wrong):
    assert meeting(shop(wrong, right), wanted) == [right]


def test_a_quantity_comes_from_details_and_prose_unless_the_title_says_otherwise(shop):
    engine = shop(
        {"title": "Elm Lamp", "details": {"Lumens": "800"}},
        {"title": "Oak Lamp", "description": ["Gives up to 900 lumens."]},
        {"title": "Ash Lamp 300 lm", "description": ["Our big one gives 900 lumens."]},
    )
    assert meeting(engine, "at least 700 lumen") == ["Elm Lamp", "Oak Lamp"]


def test_a_range_holds_on_the_numbers_of_a_column(shop):
    engine = shop(*({"title": f"Flight {n}", "details": {"Duration": str(n)}} for n in (3, 5, 12)))
    reply = engine.start().apply([Bind("duration", "..5")])
    assert (reply.fitting, reply.products[-1].title) == (2, "Flight 12")


def test_wishes_hold_on_one_variant_in_stock(hoses):
    long = [Bind("category", "hose"), Bind("feature", "at least 80 ft")]
    reply = hoses.start().apply(long)
    assert (reply.fitting, reply.products[0].price) == (1, 35)
    assert sorted(reply.products[0].options.values()) == ["30 m", "Green"]
    assert hoses.start().apply([*long, Bind("color", "yellow")]).fitting == 0
    assert hoses.start().apply([*long, Bind("budget", "..25")]).fitting == 0


def test_a_sale_is_a_price_and_not_a_word(hoses, shop):
    reply = hoses.start().apply([Bind("feature", "on sale")])
    assert (reply.fitting, reply.products[0].price, reply.products[0].was) == (1, 35, 45)
    assert meeting(shop("Yard Sale Sign"), "on sale") == []


def test_a_code_finds_its_variant_however_it_is_punctuated(hoses):
    assert hoses.vocabulary.coded("gh15y") == ("h",)
    reply = hoses.start().apply([Bind("feature", "gh 15 y"), Recall("h")])
    assert (reply.fitting, reply.products[0].price) == (1, 21)


@pytest.mark.parametrize(
    ("said", "right", "wrong"),
    [
        ("rq200", "Velo RQ-200 Radio", "Velo RQ-300 Radio, 200 Presets"),
        ("m3+", "Lumo M3+ Tablet", "Lumo M3 Tablet"),
        ("redfern", "Red Fern Tea", "Red Rose Tea"),
        ("lodz", "Łódź Poster", "Lyon Poster"),
        ("geese", "Goose Decoy", "Duck Decoy"),
        ("nuts", "Flapjack with Nuts", "Nut Free Flapjack"),
        ("sugar free", "Cola, No Sugar", "Cola with Sugar, Free Straw"),
    ],
)
def test_a_word_is_borne_out_however_it_is_written_and_not_when_denied(shop, said, right, wrong):
    assert meeting(shop(wrong, right), said) == [right]


def test_a_name_in_part_gives_the_closest_titles_first(shop):
    engine = shop("Cover for Orla Kettle", "Orla Kettle Descaler Pack", "Orla Kettle", "Orla Toaster")
    assert engine.vocabulary.named("orla")[-1] == "p1"
    assert engine.vocabulary.named("orla kettles") == ("p2",)  # a descaler is no kettle


def test_an_exclusion_is_met_only_by_a_listing_that_says_what_it_is_made_of(shop):
    products = shop("Canvas Bag", "Plain Bag").start().apply([Exclude("material", "leather")]).products
    assert {p.title: (p.why.meets, p.why.unconfirmed) for p in products} == {
        "Canvas Bag": (("no leather",), ()),
        "Plain Bag": ((), ("no leather",)),
    }


def test_context_and_a_use_lean_the_ranking_and_do_not_count(shop):
    acts = [Bind("category", "boots"), Bind("use_case", "hiking"), Bind("text", "rainy")]
    reply = shop("Town Boots", "Rainy Day Hiking Boots").start().apply(acts)
    assert (reply.fitting, reply.products[0].why.meets) == (2, ("boots", "for hiking"))


@pytest.mark.parametrize(
    ("wishes", "opening"),
    [
        ([Bind("category", "canoe")], "I found no canoe in this shop."),
        ([Bind("category", "kettle"), Bind("feature", "whistling")], "whose listing confirms “whistling”"),
        ([Bind("category", "kettle"), Bind("color", "red"), Bind("budget", "..25")], "with all of that"),
    ],
)
def test_when_nothing_fits_the_reply_first_says_what_is_missing(shop, wishes, opening):
    engine = shop(
        {"title": "Red Kettle", "price": 40}, {"title": "Blue Kettle", "price": 20}, "Canoe Paddle Bag"
    )
    reply = engine.start().apply(wishes)
    assert reply.fitting == 0
    assert opening in reply.message[: reply.message.index(".") + 1]
    assert all(product.why.misses or product.why.unconfirmed for product in reply.products)


def test_counts_orders_and_further_pages_reach_beyond_the_candidates(shop, monkeypatch):
    monkeypatch.setattr(belief, "CANDIDATES", 12)
    mugs = [{"title": f"Mug {n}", "price": n + 1, "rating_number": 10 * n} for n in range(40)]
    session = shop(*mugs, *["Mug Rack"] * 20).start()
    replies = [session.apply([act]) for act in (Bind("category", "mug"), *[Remark(Topic.MORE)] * 3)]
    assert replies[0].fitting == 40
    assert {p.title for reply in replies for p in reply.products} == {mug["title"] for mug in mugs}
    session = shop(*mugs).start()
    assert session.apply([Bind("category", "mug"), Sort(Order.CHEAPEST)]).products[0].price == 1


@pytest.mark.parametrize("levels", [1, 3, 100_000])
def test_the_top_scores_are_those_of_a_full_sort_with_ties_to_the_earlier(levels):
    scores = np.random.default_rng(levels).integers(levels, size=20_000).astype(np.float32)
    for count in (1, 10, 300):
        assert top(scores, count).tolist() == np.argsort(-scores, kind="stable")[:count].tolist()


@pytest.mark.parametrize(
    ("wish", "denying", "bearing"),
    [
        ("noise cancelling", "No noise cancelling.", "Active noise cancelling."),
        ("nubuck", "Not for suede or nubuck.", "Safe on nubuck."),
        ("27 inch", "Takes screens up to 24 inches.", "Takes screens up to 32 inches."),
        ("110 volt", "Takes up to 240 volts.", "Runs on 110 volts."),
        ("at least 16gb ram", "8 GB RAM, 256 GB SSD.", "32 GB RAM, 128 GB SSD."),
        ("under 60 cm wide", "80 cm wide, 40 cm deep.", "Width: 55 cm. 90 cm tall."),
    ],
)
def test_a_denial_a_limit_and_a_label_say_what_a_listing_bears_out(shop, wish, denying, bearing):
    engine = shop({"title": "Ash", "description": [denying]}, {"title": "Elm", "description": [bearing]})
    assert meeting(engine, wish) == ["Elm"]
