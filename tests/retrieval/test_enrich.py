import pytest

from shopwalker.retrieval.enrich import Enricher
from shopwalker.retrieval.product import Product
from shopwalker.state import Vocabulary, default_schema

VOCABULARY = Vocabulary(default_schema())


def confirmed(attribute, title="Item", options=None, **fields):
    product = Product("p", title, **fields)
    enricher = Enricher(VOCABULARY, [product])
    found = enricher.variant(enricher.product(product), options or {})
    return {value for value, sure in found.get(attribute, {}).items() if sure}


@pytest.mark.parametrize(
    ("attribute", "listing", "expected"),
    [
        ("color", {"description": ("In navy. Also available in Black and Red.",)}, {"navy"}),
        ("color", {"description": ("Pair it with white sneakers. Dyed green.",)}, {"green"}),
        ("color", {"title": "Red Top", "description": ("A blue story",)}, {"red"}),
        ("color", {"title": "Red Top", "options": {"COLOUR": "Grey"}}, {"gray"}),
        ("color", {"options": {"Option": "Black"}}, {"black"}),
        ("size", {"description": ("The model is wearing a small.",)}, set()),
        ("size", {"options": {"Size": "M"}}, {"medium"}),
        ("size", {"options": {"Size": "X Large"}}, {"xl"}),
        ("size", {"options": {"Size": "41 1/2"}}, {"41.5"}),
        ("size", {"options": {"Size": "S/M"}}, {"small", "medium"}),
        ("material", {"title": "Cashmere Sweater", "features": ("90% Wool, 10% Cashmere",)}, {"wool"}),
        ("material", {"features": ("90% Wool, 10% Cashmere",)}, {"wool"}),
        ("material", {"features": ("Canvas with leather trim",)}, {"canvas"}),
        ("material", {"features": ("Faux leather upper",)}, {"faux leather"}),
        ("material", {"features": ("Nickel free, no wool",)}, set()),
        ("material", {"details": {"Outer Material": "Suede"}}, {"suede"}),
        ("color", {"title": "Factor 30 Sun Cream"}, set()),
        ("color", {"title": "Cold Pressed Olive Oil"}, set()),
        ("audience", {"categories": ("Men", "Denim"), "details": {"Gender": "female"}}, {"men"}),
        ("material", {"tags": ("Linen",)}, {"linen"}),
        ("audience", {"categories": ("men's coats & jackets",)}, {"men"}),
        ("audience", {"details": {"Department": "unisex-adult"}}, {"unisex", "men", "women"}),
        ("style", {"title": "Long Sleeve Floral Top"}, {"long sleeve", "floral"}),
        ("feature", {"title": "Logo Hoodie", "options": {"Logo": "No"}}, set()),
        ("feature", {"options": {"Waterproof": "Yes"}}, {"waterproof"}),
        ("brand", {"brand": "Moss & Pell"}, {"moss pell"}),
    ],
)
def test_a_listing_confirms_only_what_is_true_of_the_product(attribute, listing, expected):
    assert confirmed(attribute, **listing) == expected


def test_details_that_products_share_become_facets_and_identifiers_do_not(shop):
    rows = [{"title": "Drill", "details": {"Voltage": f"{12 + n % 2 * 6}V", "SKU": n % 3}} for n in range(6)]
    counts = shop(*rows).vocabulary.counts
    assert counts["voltage"] == {"12v": 3, "18v": 3}
    assert "sku" not in counts
