import pytest

from shopwalker.state import Attribute, Schema, Vocabulary
from shopwalker.state.words import key

COLOR = Attribute(values={"blue": ("navy",), "navy": ("midnight",), "gray": ()}, synonyms={"gray": ("grey",)})
VOCABULARY = Vocabulary(
    Schema({"color": COLOR}),
    counts={"color": {"gray": 3}, "finish": {"gray": 1}},
    ancestry={"loafer": ["shoe"]},
)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Women's T-Shirts", "womens t shirt"),
        ("dresses", "dress"),
        ("watches", "watch"),
        ("hoodies", "hoodie"),
        ("accessories", "accessory"),
        ("ties", "tie"),
        ("scarves", "scarf"),
        ("Caf\u00e9", "cafe"),
    ],
)
def test_spellings_of_one_thing_share_a_key(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(("one", "other"), [("shorts", "short"), ("glasses", "glass"), ("10.5", "10 5")])
def test_different_things_do_not(one, other):
    assert key(one) != key(other)


def test_a_phrase_means_a_value_of_each_attribute_that_has_it():
    assert [(m.attribute, m.declared, m.products) for m in VOCABULARY.meanings("Gray")] == [
        ("color", True, 3),
        ("finish", False, 1),
    ]
    assert [(m.value, m.products) for m in VOCABULARY.meanings("grey")] == [("gray", 3)]


def test_a_family_runs_from_the_nearest_value_up():
    assert VOCABULARY.family("color", "midnight") == ["midnight", "navy", "blue"]


@pytest.mark.parametrize(
    ("attribute", "narrow", "broad"),
    [("color", "midnight", "blue"), ("category", "running shoes", "shoes"), ("category", "loafers", "shoes")],
)
def test_narrowing_goes_one_way_by_schema_last_words_or_catalog(attribute, narrow, broad):
    assert VOCABULARY.narrows(attribute, narrow, broad)
    assert not VOCABULARY.narrows(attribute, broad, narrow)
    assert not VOCABULARY.narrows(attribute, broad, broad)
