"""What a listing says that its product is not for, and what it says of other products."""

import pytest

from shopwalker.retrieval.claims import claims
from shopwalker.state import Bind, Exclude


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("Not for slate or marble. Good on oak.", ["slate or marble"]),
        ("Sharp. Cannot cut metal.", ["cut metal"]),
        ("It doesn't fit 27.5 inch wheels.", ["27.5 inch wheels"]),
        ("Not strong enough for masonry.", ["masonry"]),
        ("Not microwave safe, sadly.", ["microwave safe"]),
        ("Not for ovens - dishwasher safe.", ["ovens "]),
        ("Not for riders under 8.", []),
        ("You cannot go wrong, not only for walks.", []),
        ("If it does not fit you can send it back.", []),
    ],
)
def test_a_limit_reaches_to_the_end_of_its_clause(text, limits):
    assert claims(text).limits == limits


def whys(shop, lines, *acts):
    rows = [{"title": f"Saw {name}", "description": [line]} for name, line in zip("AB", lines, strict=True)]
    products = shop(*rows).start().apply([Bind("category", "saw"), *acts]).products
    return [product.why for product in sorted(products, key=lambda product: product.title)]


@pytest.mark.parametrize(
    ("wish", "lines"),
    [
        ("cut metal", ["Can cut metal.", "Cannot cut metal."]),
        ("plaster", ["For plaster.", "Does not work on tile or plaster."]),
        ("laser", ["Has a laser.", "No dust bag or laser."]),
        ("diamond", ["Diamond teeth.", "These are not real diamonds."]),
        ("brake", ["Has a brake.", "Does not have a brake."]),
        ("waterproof", ["Waterproof.", "Not waterproof."]),
    ],
)
def test_a_denied_wish_is_missed(shop, wish, lines):
    first, second = whys(shop, lines, Bind("feature", wish))
    assert wish in first.meets and second.misses == (wish,)


@pytest.mark.parametrize(
    ("wish", "line"),
    [
        ("galvanized", "Galvanised."),
        ("colored", "Coloured."),
        ("backlit", "Backlight."),
        ("4 speed", "Four speed."),
        ("at least 20 settings", "Has 24 depth settings."),
        ("oven safe", "Oven and freezer safe."),
    ],
)
def test_another_spelling_bears_a_wish_out(shop, wish, line):
    first, second = whys(shop, [line, "Plain."], Bind("feature", wish))
    assert wish in first.meets and wish not in second.meets


@pytest.mark.parametrize(
    ("wish", "line"),
    [
        ("oven safe", "Avoid the oven. Freezer safe."),
        ("at most 10 settings", "24 settings, with 2 slow settings."),
    ],
)
def test_words_that_are_about_something_else_bear_nothing_out(shop, wish, line):
    assert wish not in whys(shop, [line, "Plain."], Bind("feature", wish))[0].meets


def test_a_measure_in_a_limit_is_not_the_products(shop):
    first, second = whys(
        shop, ["Takes 190 mm blades.", "Does not fit 190 mm blades."], Bind("feature", "190 mm")
    )
    assert "190 mm" in first.meets and "190 mm" not in second.meets


@pytest.mark.parametrize(
    "line",
    [
        "Cordless - battery not included.",
        "Cordless! Case sold separately.",
        "Cordless with case not supplied.",
    ],
)
def test_what_stands_before_an_extra_still_holds(line):
    assert "Cordless" in claims(line).told


@pytest.mark.parametrize("act", [Bind("feature", "battery"), Exclude("feature", "battery")])
def test_what_is_sold_separately_is_neither_had_nor_lacked(shop, act):
    lines = ["Light. Battery - not included.", "Light. Battery sold separately."]
    assert [len(why.unconfirmed) for why in whys(shop, lines, act)] == [1, 1]
