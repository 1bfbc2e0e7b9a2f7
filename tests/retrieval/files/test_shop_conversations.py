"""Model-written conversations over real Shopify exports, checked against the files without our reader."""

import csv
import re

import pytest

from shopwalker import Config, Engine

SHOP = "https://shop.example"
XS, S, M, L, XL = r"^x.?small|^xs", r"^small|\bs/m|xs/s", r"^medium|s/m|m/l", r"^large|m/l", r"^x.?large"
WOMEN, MEN = r"women|unisex", r"\bmen|unisex"
BLUE, GREY = "blue|navy|indigo|marine|denim|sky|cobalt|midnight", "gr[ae]y|charcoal|slate|anthracite|smoke"
WHITE = "white|ivory|cream"
DRESS, PANTS, SHOES = r"dress(?!.?s(ho|hi))", "pant|trouser|jean|denim|chino", "shoe|boot|sandal|sneaker"
COAT, KNIT = "coat|jacket|outerwear|blazer", "knits|knitwear|sweater|cardigan|pullover"
TEE = r"t-shirt|\btee"
FIXIE = "fixed gear bi|glow series"
CASHMERE = r"(100|[5-9]\d)% [a-z ]{0,12}cashmere|^[^%]*cashmere[^%]*$"

# What the shopper says, and the patterns that one variant must match (or, under no_, must not).
FASHION = [
    (["a black dress in size small"], {"kind": DRESS, "color": "black", "size": S}),
    (["I need a dress", "black please", "size M"], {"kind": DRESS, "color": "black", "size": M}),
    (["dresses under $200"], {"kind": DRESS, "most": 200}),
    (["a dress, anything but black", "under $300"], {"kind": DRESS, "no_color": "black", "most": 300}),
    (
        ["a black dress in size 2", "actually, make it navy"],
        {"kind": DRESS, "color": "navy", "size": r"\b2\b"},
    ),
    (
        ["women's tops in white, size large"],
        {"kind": "top|shirt|blouse|tee", "color": WHITE, "size": L, "type": WOMEN},
    ),
    (["men's t-shirts in XL"], {"kind": TEE, "size": XL, "type": MEN}),
    (["men's t-shirts", "grey", "medium"], {"kind": TEE, "color": GREY, "size": M, "type": MEN}),
    (["a navy jacket for men"], {"kind": COAT, "color": "navy", "type": MEN}),
    (["a men's coat between $300 and $600"], {"kind": COAT, "least": 300, "most": 600, "type": MEN}),
    (["women's jacket, extra small"], {"kind": COAT, "size": XS, "type": WOMEN}),
    (["a jacket with no leather, under $400"], {"kind": COAT, "no_text": "leather", "most": 400}),
    (["women's shoes in size 38"], {"kind": SHOES, "size": "38", "type": WOMEN}),
    (["black boots", "I wear a 39"], {"kind": "boot", "color": "black", "size": "39"}),
    (["men's shoes size 42, not black"], {"kind": SHOES, "size": "42", "no_color": "black", "type": MEN}),
    (["sandals under $400"], {"kind": "sandal", "most": 400}),
    (["a black skirt", "size 40"], {"kind": "skirt", "color": "black", "size": "40"}),
    (["a skirt in size 4 for less than 400 dollars"], {"kind": "skirt", "size": r"\b4\b", "most": 400}),
    (["blue pants for women"], {"kind": PANTS, "color": BLUE, "type": WOMEN}),
    (["men's trousers in size 50"], {"kind": PANTS, "size": "50", "type": MEN}),
    (
        ["a cashmere scarf"],
        {"kind": "scarf|scarves|shawl", "text": CASHMERE},
    ),
    (["a cashmere sweater"], {"kind": KNIT, "text": CASHMERE}),
    (["a sweater in medium, no wool"], {"kind": KNIT, "size": M, "no_text": r"\bwool|merino"}),
    (["a navy camisole in small"], {"kind": "cami", "color": "navy", "size": S}),
    (
        ["a black leather bag"],
        {"kind": "bag|tote|clutch|purse", "color": "black", "text": "leather|suede|calf"},
    ),
    (["a silver bracelet under $200"], {"kind": "bracelet|cuff|bangle", "text": "silver", "most": 200}),
    (["shoes by Marsell", "in black"], {"kind": SHOES, "vendor": "marsell", "color": "black"}),
    (["a dress, but nothing by Lilith", "size large"], {"kind": DRESS, "no_vendor": "lilith", "size": L}),
    (
        ["a black dress in small", "forget the dress, I want a belt instead"],
        {"kind": "belt", "color": "black"},
    ),
    (
        ["men's shirts in large under $100", "I can go up to $200"],
        {"kind": "shirt|button|tee", "size": L, "most": 200},
    ),
]
BICYCLES = [
    (["a fixed gear bike in 54 cm"], {"kind": FIXIE, "size": "54"}),
    (["a fixed gear bike, 47cm, under $350"], {"kind": FIXIE, "size": "47", "most": 350}),
    (["a brake kit", "for the rear"], {"kind": "brake", "position": "rear"}),
    (["a bike rack, not for the front"], {"kind": r"\brack", "no_position": "front"}),
    (["a 16T freewheel under $30"], {"kind": "freewheel", "teeth": "16t", "most": 30}),
    (["a brown saddle"], {"kind": "saddle", "color": "brown"}),
]


def variants_of(path):
    """Each variant that a shopper can buy, as a flat dict, straight from the file."""
    heads, variants = {}, []
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            head = heads.setdefault(row["Handle"], row)
            tracked = row["Variant Inventory Tracker"] and row["Variant Inventory Policy"] == "deny"
            if not row["Variant Price"] or head["Published"] != "true":
                continue
            if tracked and int(row["Variant Inventory Qty"]) <= 0:
                continue
            options = {head[f"Option{n} Name"].lower(): row[f"Option{n} Value"] for n in "123"}
            text = re.sub(r"<style.*?</style>|<[^>]*>", " ", head["Body (HTML)"], flags=re.DOTALL)
            variants.append(
                # Some listings keep their colour, size or teeth under another option's name.
                {"color": head["Title"], "size": options.get("title", ""), "teeth": options.get("size", "")}
                | options
                | {
                    "handle": row["Handle"],
                    "names": (row["Variant SKU"].lstrip("'"), " / ".join(filter(None, options.values()))),
                    "price": float(row["Variant Price"]),
                    "type": head["Type"],
                    "vendor": head["Vendor"],
                    "kind": f"{head['Title']} {head['Type']}",
                    "text": f"{head['Title']} {' '.join(options.values())} {text}",
                }
            )
    return variants


def faults(variant, wanted):
    found = []
    for name, value in wanted.items():
        if name in ("least", "most"):
            holds = variant["price"] >= value if name == "least" else variant["price"] <= value
        else:
            said = re.search(value, variant.get(name.removeprefix("no_"), ""), re.IGNORECASE)
            holds = bool(said) != name.startswith("no_")
        found += [] if holds else [name]
    return found


def check(engine, variants, turns, wanted):
    session = engine.start()
    page = [session.say(text) for text in turns][-1].products
    fitting = {variant["handle"] for variant in variants if not faults(variant, wanted)}
    assert fitting, "the file has nothing for this shopper"
    assert len(page) >= min(len(fitting), 3)
    for rank, shown in enumerate(page):
        own = [variant for variant in variants if variant["handle"] == shown.id]
        named = [variant for variant in own if shown.variant in variant["names"]]
        assert named or (len(own) == 1 and shown.variant == shown.id), f"{shown.id}: not in stock"
        variant = (named or own)[0]
        assert (shown.price, shown.url) == (variant["price"], f"{SHOP}/products/{shown.id}")
        if wrong := faults(variant, wanted):
            fault = f"{rank + 1}. {variant['kind']} {variant['names']} fails {wrong}; {shown.why}"
            assert rank >= min(len(fitting), 5), fault
            assert shown.why.misses or shown.why.unconfirmed or wrong == ["kind"], f"unsaid: {fault}"


def shop(data, name, **changes):
    config = Config().changed({"catalog.shop_url": SHOP, **changes})
    return Engine.open(data / "exports" / name, config), variants_of(data / "exports" / name)


@pytest.fixture(scope="module")
def fashion(data):
    return shop(data, "shopify-fashion.csv")


@pytest.fixture(scope="module")
def bicycles(data):
    return shop(data, "shopify-bicycles.csv")


@pytest.mark.parametrize(("turns", "wanted"), FASHION, ids=[" | ".join(turns) for turns, _ in FASHION])
def test_a_fashion_shopper_gets_variants_that_fit_and_are_in_stock(fashion, turns, wanted):
    check(*fashion, turns, wanted)


@pytest.mark.parametrize(("turns", "wanted"), BICYCLES, ids=[" | ".join(turns) for turns, _ in BICYCLES])
def test_a_bicycle_shops_options_are_facets_without_a_schema(bicycles, turns, wanted):
    check(*bicycles, turns, wanted)


SYNONYMS = """
extends = "apparel"
[attributes.color]
synonyms = { black = ["phantom", "noir"] }
"""
CYCLING = """
[dependencies]
category = ["frame_size", "*"]
[attributes.category]
values = { bike = ["fixed gear bike"] }
synonyms = { "fixed gear bike" = ["fixie", "fixed gear bicycle"], saddle = ["seat"] }
[attributes.frame_size]
names = ["size"]
values = { small = ["43 cm", "47 cm"], medium = ["50 cm", "54 cm"], large = ["58 cm", "61 cm"] }
[attributes.color]
"""


@pytest.mark.parametrize(
    ("export", "schema", "turns", "wanted"),
    [
        ("fashion", SYNONYMS, ["a noir skirt"], {"kind": "skirt", "color": "black|phantom"}),
        ("fashion", SYNONYMS, ["a dress, not noir"], {"kind": DRESS, "no_color": "black|phantom"}),
        (
            "fashion",
            SYNONYMS,
            ["anything by Lilith", "no black"],
            {"vendor": "lilith", "no_color": "black|phantom"},
        ),
        ("bicycles", CYCLING, ["a large fixie"], {"kind": FIXIE, "size": "58|61"}),
        ("bicycles", CYCLING, ["a small fixie", "actually I need a seat instead"], {"kind": "saddle"}),
    ],
    ids=["synonym wanted", "synonym ruled out", "listing's synonym ruled out", "own family", "own cascade"],
)
def test_a_shops_own_words_filter_and_exclude(data, tmp_path, export, schema, turns, wanted):
    (tmp_path / "schema.toml").write_text(schema)
    check(*shop(data, f"shopify-{export}.csv", schema=tmp_path / "schema.toml"), turns, wanted)


def test_a_plain_files_column_can_be_asked_about_bound_and_ruled_out(tmp_path):
    rows = [f"{n},Drill {n},Drills,{volts}\n" for n, volts in enumerate(["12V", "18V", "230V"] * 8)]
    (tmp_path / "tools.csv").write_text("id,name,category,voltage\n" + "".join(rows))
    engine = Engine.open(tmp_path / "tools.csv")
    session = engine.start()
    assert session.say("a drill").question.attribute == "voltage"
    assert {int(shown.id) % 3 for shown in session.say("18V").products[:8]} == {1}
    assert {int(shown.id) % 3 for shown in engine.start().say("a drill, not 18V").products} == {0, 2}
