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


@pytest.mark.parametrize(("one", "other"), [("mice", "mouse"), ("tomatoes", "tomato"), ("Søl", "sol")])
def test_odd_plurals_and_letters_share_a_key(one, other):
    assert key(one) == key(other)


def test_a_kind_is_known_however_it_is_spaced_even_if_the_shop_has_none():
    kind = VOCABULARY.kind("Wheel-Barrows")
    assert (kind.general, kind.products) == (True, 0)
    assert VOCABULARY.kind("commute") is None


def test_a_schema_adds_names_and_parents_to_the_general_kinds():
    category = Attribute(values={"brewing kit": ("kettle",)}, synonyms={"kettle": ("billy",)})
    kinds = Vocabulary(Schema({"category": category})).kinds
    above = {sense.label for sense in kinds.family(kinds.senses("billies"))}
    assert above >= {"kettle", "brewing kit", "appliance"}
    assert not VOCABULARY.kinds.senses("billy")


def test_two_lengths_are_rivals_and_a_length_and_a_weight_are_not():
    assert VOCABULARY.rivals("feature", "25 ft", "at least 10 m")
    assert not VOCABULARY.rivals("feature", "25 ft", "2 kg")
