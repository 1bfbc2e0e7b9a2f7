"""The reader against vocabularies other than the default: quotes, a catalog's columns, a user's schema."""

import re

import pytest
from attrs import evolve

from shopwalker.language import ReaderSettings
from shopwalker.state import Asked, Decline, Exhaust, OverrideReset, Remark, Topic, Vocabulary, load_schema
from shopwalker.state.vocabulary import Quote

LINES = {"Women Shoes": "category", "No closure, never slips": "feature"}


def find_quotes(text):
    found = ((match, name) for line, name in LINES.items() for match in re.finditer(line, text))
    return [Quote(match.start(), match.end(), name, match[0].lower()) for match, name in found]


@pytest.fixture
def quoting(talk_with, vocabulary):
    return talk_with(evolve(vocabulary, find_quotes=find_quotes))


def test_nothing_inside_a_quote_is_read(quoting):
    quoting.say("I'm looking for Women Shoes. A key requirement is: No closure, never slips.")
    assert [(act.attribute, act.words, act.quoted, act.must) for act in quoting.acts] == [
        ("category", "Women Shoes", True, False),
        ("feature", "No closure, never slips", True, True),
    ]


def test_a_negator_before_a_quote_excludes_it(quoting):
    assert quoting.say("not No closure, never slips").facts == {"-no closure, never slips"}


def test_short_lines_of_a_listing_only_ever_add(quoting):
    quoting.say("I'm looking for Women Shoes. A key requirement is: cotton.").note(Asked("other"))
    quoting.say(
        "For that, what matters is: leather; color: black.", "For that, what matters is: no logo; hat."
    )
    assert {fact.rstrip("?") for fact in quoting.facts} == {
        "women shoes",
        "cotton",
        "leather",
        "black",
        "logo",
        "hat",
    }


@pytest.mark.parametrize(
    "said", ["Actually, ignore my earlier preference. What I need is: wool.", "Scrap that. It has to be wool"]
)
def test_an_override_retracts_what_was_volunteered(quoting, said):
    assert OverrideReset() in quoting.say("I'm looking for Women Shoes. No closure, never slips", said).acts
    assert quoting.facts == {"women shoes", "(no closure, never slips)", "wool"}


@pytest.mark.parametrize(
    ("said", "act"),
    [
        ("I don't have an additional preference for use_case.", Exhaust("use_case")),
        ("I don't have an additional preference for other.", Exhaust("other")),
        ("I don't have a preference for feature; please use your judgment.", Decline("feature")),
        ("I don't have a preference for other; please use your judgment.", Remark(Topic.DEFLECTION)),
        ("Those options are not quite right yet. Ask me about one specific attribute.", Remark(Topic.MORE)),
    ],
)
def test_the_benchmarks_frames_are_one_act_each(quoting, said, act):
    assert quoting.say("I'm looking for Women Shoes, but I'm still exploring.", said).acts == [act]


@pytest.fixture
def bicycles(talk_with, tmp_path):
    path = tmp_path / "schema.toml"
    path.write_text('[dependencies]\ncategory = ["*"]\n[attributes.category.values]\nbikes = ["tandems"]\n')
    counts = {"category": {"saddle": 4}, "wheel size": {"700c": 3, "26 inch": 2}, "frame": {"47 cm": 1}}
    return talk_with(Vocabulary(load_schema(path), counts, frequency=lambda word: 3))


def test_a_catalogs_own_attribute_is_bound_excluded_and_declined(bicycles):
    assert bicycles.say("a bike, 700c, 47cm").facts == {"bike", "700c", "47 cm"}
    assert bicycles.state.fact("wheel size", "700c").wanted
    assert "-26 inch" in bicycles.say('not 26"').facts
    assert bicycles.say("any wheel size").acts == [Decline("wheel size")]
    assert bicycles.say("actually I need saddles").facts == {"saddles", "-26 inch"}


def test_a_users_schema_leaves_no_apparel_attribute_behind(bicycles):
    bicycles.say("a red leather tandem for my wife, size 8")
    assert {fact.attribute for fact in bicycles.state.facts} <= {"category", "feature", "text"}


@pytest.fixture
def hardware(talk_with, vocabulary):
    counts = {
        "category": {"saw": 3, "drill": 3, "light": 1, "pot": 2},
        "voltage": {"18v": 4, "12v": 1},
        "capacity": {"8 l": 1},
    }
    uses = {"saw", "drill", "light", "pot", "cordless", "1000w", "2l"}
    return talk_with(Vocabulary(vocabulary.schema, counts, frequency=lambda word: 3 * (word in uses)))


@pytest.mark.parametrize(
    ("said", "category"),
    [
        ("a cordless saw", ["saw"]),
        ("I need a saw", ["saw"]),
        ("a good saw under 100", ["saw"]),
        ("a drill // actually a saw", ["saw"]),
        ("a drill // my husband saw a cordless one", ["drill"]),
        ("I saw it yesterday", []),
        ("cordless lights", ["lights"]),
        ("drills 700x25", ["drills"]),
    ],
)
def test_a_small_word_is_the_product_where_the_shop_sells_it(hardware, said, category):
    assert [fact.value for fact in hardware.say(*said.split(" // ")).state.wanted("category")] == category


@pytest.mark.parametrize(
    ("said", "attribute", "value"),
    [
        ("a drill, 18 volt", "voltage", "18v"),
        ("an 18-volt drill", "voltage", "18v"),
        ("a drill, twelve volts", "voltage", "12v"),
        ("a pot, 8 litres", "capacity", "8 l"),
        ("a pot, 2 liters", "feature", "2 liters"),
        ("a 1000 watt drill", "feature", "1000 watt"),
    ],
)
def test_a_measure_is_one_fact_and_the_catalogs_option_if_it_has_one(hardware, said, attribute, value):
    assert hardware.say(said).state.fact(attribute, value).wanted


def test_a_common_word_is_a_brand_only_when_called_one(talk):
    assert not talk.say("a classic hat").state.wanted("brand")
    assert [fact.value for fact in talk.say("one by classic").state.wanted("brand")] == ["classic"]


def test_settings_decide_strength_and_repair(talk_with, vocabulary):
    talk = talk_with(vocabulary, ReaderSettings(hard_from=0.9, repair_typos=False))
    assert talk.say("lether boots, must be red").facts == {"boots?", "red", "lether?"}
