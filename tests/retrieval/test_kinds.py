import pytest

from shopwalker import Engine
from shopwalker.state import Bind, Exclude

OTHERS = ("Pillar Candle", "Step Ladder", "Door Mat")


def fitting(engine, *acts):
    reply = engine.start().apply(acts)
    confirmed = [p.title for p in reply.products if not (p.why.misses or p.why.unconfirmed)]
    assert reply.fitting == len(confirmed)
    return confirmed


@pytest.mark.parametrize(
    ("listing", "kind"),
    [
        ("Leather Strap for Dive Watch", "strap"),
        ("Knit Sweater Dress in Navy", "dress"),
        ("Orla Kettle with Limescale Filter, 1.7 L", "kettle"),
        ("12 in. Porcelain Floor Tile (6-Pack)", "floor tile"),
        ("Chisel Set", "chisel"),
        ("Wool Sweater Cream", "sweater"),
        ("Shea Hand Cream", "hand cream"),
        ("Slide In Gas Range", "range"),
        ({"title": "Meridian", "categories": ["Outdoors", "Tents"]}, "tents"),
        ({"title": "Tent Peg", "categories": ["Tents"]}, "tent peg"),
        ({"title": "Ada Voss", "description": ["Framed art print. Signed."]}, "art print"),
        ({"title": "Peak Fuel - Milk Chocolate", "categories": ["Protein Powder"]}, "protein powder"),
        ({"title": "Padded Strap Bass Ukulele", "categories": ["Ukulele Straps"]}, "straps"),
        ("Brass Astrolabe", "astrolabe"),
    ],
)
def test_a_product_is_what_the_head_of_its_title_or_else_its_category_says(shop, listing, kind):
    assert shop(listing).start().apply([Bind("text", "any")]).products[0].kind == kind


@pytest.mark.parametrize(
    ("wanted", "title"),
    [
        ("nappies", "Overnight Diapers"),
        ("secateurs", "Bypass Pruning Shears"),
        ("taps", "Single Lever Kitchen Faucet"),
        ("cookware", "Cast Iron Skillet"),
        ("wheel barrow", "Steel Wheelbarrow"),
        ("knives", "Paring Knife"),
        ("astrolabes", "Brass Astrolabe"),
    ],
)
def test_a_kind_is_found_under_another_name_a_parent_or_the_shops_own_word(shop, wanted, title):
    assert fitting(shop(*OTHERS, title), Bind("category", wanted)) == [title]


def test_an_accessory_misses_the_kind_and_comes_after_all_of_it(shop):
    popular = [{"title": t, "rating_number": 9000} for t in ("Red Guitar Stand", "Red Case for Guitar")]
    reply = shop(*popular, "Blue Guitar").start().apply([Bind("category", "guitar"), Bind("color", "red")])
    assert reply.products[0].title == "Blue Guitar"
    assert [product.why.misses for product in reply.products[1:]] == [("guitar",)] * 2


def test_a_sibling_is_left_off_the_page_and_a_vaguer_listing_is_unconfirmed(shop):
    reply = (
        shop("Desk Fan", "Quiet Fan", "Ceiling Fan", *OTHERS * 5)
        .start()
        .apply([Bind("category", "ceiling fan")])
    )
    assert [(p.title, p.why.misses, p.why.unconfirmed) for p in reply.products] == [
        ("Ceiling Fan", (), ()),
        ("Quiet Fan", (), ("ceiling fan",)),
    ]


def test_a_kind_of_several_words_needs_its_head_and_the_rest(shop):
    engine = shop("Chain Oil", "Tyre Gauge", {"title": "Wear Gauge", "features": ["Fits any chain"]})
    assert fitting(engine, Bind("category", "chain gauge")) == ["Wear Gauge"]


def test_a_word_of_two_meanings_has_that_of_its_shop(shop):
    shoes = shop("Suede Pump", "Ankle Boot", "Penny Loafer")
    assert "Suede Pump" in fitting(shoes, Bind("category", "shoes"))
    plumbing = shop("Transfer Pump", *["Ball Valve", "Kitchen Faucet"] * 4)
    assert fitting(plumbing, Bind("category", "shoes")) == []


def test_a_whole_aisle_holds_all_under_it_and_a_narrow_kind_does_not(shop):
    paths = {"Stomp Launcher": ["Toys", "Outdoor Play"], "Spoke Nipple": ["Bikes", "Small Bits"]}
    engine = shop(*({"title": title, "categories": path} for title, path in paths.items()))
    assert fitting(engine, Bind("category", "toys")) == ["Stomp Launcher"]
    assert fitting(engine, Bind("category", "bikes")) == []


def test_a_spare_is_not_what_it_is_shelved_with(shop):
    spare = {"title": "Replacement Blender Coupler", "categories": ["Blenders"]}
    assert fitting(shop(spare, "Jug Blender"), Bind("category", "blender")) == ["Jug Blender"]


def test_excluding_a_kind_excludes_its_narrower_ones_and_no_accessory(shop):
    engine = shop("Ankle Boots", "Boot Tray", "Sandals")
    shown = engine.start().apply([Exclude("category", "boots")]).products
    assert {product.title for product in shown} == {"Boot Tray", "Sandals"}


def test_a_category_path_is_no_evidence_beside_a_title_that_says_the_same(shop):
    engine = shop("Oak Stool", {"title": "Oak Stool", "categories": ["Furniture", "Stools"]}, *OTHERS)
    session = engine.start()
    session.apply([Bind("category", "stool"), Bind("feature", "oak")])
    first, second = session.explain()["products"][:2]
    assert first["score"] == second["score"]


@pytest.mark.parametrize(
    ("title", "shelf", "wanted", "fits"),
    [
        ("Nettle Conditioner Bar", "Conditioner", "conditioner", True),
        ("Cooling Aloe Gel", "Moisturisers", "moisturiser", True),
        ("Duck Terrine Pouches", "Dog Food", "dog food", True),
        ("Melatonin Tablets", "Night", "melatonin", True),
        ("Garlic Powder", "Shelf", "garlic", False),
        ("Chrome Grab Bar", "Toilets", "toilet", False),
        ("Linen Cushion Cover", "Cushions", "cushion", False),
    ],
)
def test_the_form_of_a_thing_that_is_used_up_does_not_hide_its_kind(shop, title, shelf, wanted, fits):
    engine = shop(*OTHERS, {"title": title, "categories": [shelf]})
    assert fitting(engine, Bind("category", wanted)) == [title] * fits


def test_two_words_from_another_department_are_still_what_they_say(shop):
    plasters = [{"title": f"Bandage {n}", "categories": ["First Aid"]} for n in range(40)]
    engine = shop(*plasters, {"title": "Vinyl Gloves", "categories": ["First Aid"]})
    assert fitting(engine, Bind("category", "gloves")) == ["Vinyl Gloves"]


def test_a_shop_of_one_department_leaves_its_word_unsaid_and_no_other(shop):
    garden = ["Lawn Mower", "Hedge Trimmer", "Wheelbarrow", "Leaf Blower"]
    shelved = [
        {"title": "Thorn Gloves", "categories": ["Gloves"]},
        {"title": "Flex Hose", "categories": ["Hoses"]},
    ]
    engine = shop(*garden, *shelved)
    assert fitting(engine, Bind("category", "gardening gloves")) == ["Thorn Gloves"]
    assert fitting(engine, Bind("category", "soaker hose")) == []
    assert fitting(shop(*OTHERS, *shelved[:1]), Bind("category", "gardening gloves")) == []


def test_a_tag_that_the_title_has_as_a_modifier_is_not_the_kind(tmp_path):
    (path := tmp_path / "shop.csv").write_text("id,title,tags\nresin,Violin Gloop,violin\nown,Amati,violin\n")
    assert fitting(Engine.open(path), Bind("category", "violin")) == ["Amati"]


def test_an_option_may_name_the_kind_and_a_longer_model_is_another(tmp_path):
    (path := tmp_path / "shop.csv").write_text(
        "Handle,Title,Type,Option1 Name,Option1 Value,Variant Price\n"
        "pasta,Durum Pasta,Pasta,Shape,Penne,2\npasta,,,,Linguine,3\n"
        "slim,Slim Case,Cases,Model,Nova 7,9\nslim,,,,Nova 8,9\n"
        "tough,Tough Case,Cases,Model,Nova 7 Max,9\ntough,,,,Nova 8,9\n"
    )
    engine = Engine.open(path)
    reply = engine.start().apply([Bind("category", "linguine")])
    assert (reply.fitting, reply.products[0].options) == (1, {"Shape": "Linguine"})
    assert fitting(engine, Bind("model", "nova 7")) == ["Slim Case"]
