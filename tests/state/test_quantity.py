import pytest

from shopwalker.state.quantity import Quantity, find_quantities, quantities


@pytest.mark.parametrize(
    ("text", "said", "value"),
    [
        ("a kettle of at least 1.7 litres", "at least 1.7 litres", "at least 1.7 litre"),
        ("heater, 2kW or more please", "2kW or more", "at least 2 kw"),
        ("lotion with factor 30 or higher", "factor 30 or higher", "at least spf 30"),
        ("SPF50+ stick", "SPF50+", "at least spf 50"),
        ("screws, a box of 200", "box of 200", "200 pack"),
        ("pens, at least 6 in a pack", "at least 6 in a pack", "at least 6 pack"),
        ("a shelf no wider than 60cm", "no wider than 60cm", "at most 60 cm"),
        ("between 2 and 3 kg", "between 2 and 3 kg", "2 to 3 kg"),
        ("roughly .5 oz", "roughly .5 oz", "about 0.5 oz"),
        ('3/4" elbow', '3/4"', "3/4 inch"),
        ("1-1/4 in. pipe", "1-1/4 in", "1-1/4 inch"),
        ("2½ ft", "2½ ft", "2.5 ft"),
        ("tile 12x24 in", "12x24 in", "12 inch x 24 inch"),
        ("4ftx8ft sheet", "4ftx8ft", "4 ft x 8 ft"),
        ("a 2 by 4", "2 by 4", "2 x 4"),
        ("three drawer chest", "three drawer", "3 drawer"),
        ("1,200 lumens", "1,200 lumens", "1200 lumen"),
    ],
)
def test_a_measure_is_found_with_its_comparison_and_reads_back(text, said, value):
    [measure] = find_quantities(text)
    assert (text[measure.start : measure.end], measure.value) == (said, value)
    assert quantities(value) == measure.quantities


@pytest.mark.parametrize(
    "text", ["under $50 in red", "under 80", "model TX-630", "2 in 1", "the 80's", "size 9"]
)
def test_prices_codes_and_bare_numbers_are_no_measures(text):
    assert find_quantities(text) == []


@pytest.mark.parametrize(("text", "sure"), [("10 in black", False), ("40 pounds", False), ("10in", True)])
def test_a_unit_that_may_be_a_mere_word_is_not_sure(text, sure):
    assert [measure.sure for measure in find_quantities(text)] == [sure]


def test_other_units_are_compared_with_room_for_rounding_and_the_same_unit_with_none():
    ranges = {unit: (low, high) for unit, low, high in Quantity("kg", 4.5).ranges()}
    assert ranges["lb"][0] < 10 < ranges["lb"][1] < 11
    assert ranges["kg"] == pytest.approx((4.5, 4.5), rel=1e-5)
    assert "mm" not in ranges
