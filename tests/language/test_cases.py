import tomllib
from pathlib import Path

import pytest

KINDS = tomllib.loads(Path(__file__).with_name("cases.toml").read_text("utf-8"))
CASES = [(said, facts) for cases in KINDS.values() for said, facts in cases.items()]


@pytest.mark.parametrize(("said", "facts"), CASES)
def test_a_conversation_leaves_exactly_these_facts(talk, said, facts):
    assert talk.say(*said.split(" // ")).facts == set(filter(None, facts.split(", ")))


@pytest.mark.parametrize(
    ("said", "low", "high"),
    [
        ("shoes between fifty and eighty dollars", 50, 80),
        ("coat, 100-150 bucks", 100, 150),
        ("I've only got 30 dollars for a hat", None, 30),
        ("hat, can't go over 25", None, 25),
        ("hat, I don't want to spend more than twenty five", None, 25),
        ("hat <$29.99", None, 29.99),
        ("hat, nothing under £20 and nothing over £60", 20, 60),
        ("a watch, nothing less expensive than $200", 200, None),
        ("boots under $100 // cut it to 70", None, 70),
        ("ring, $1,500+", 1500, None),
        ("ring, no more than a grand", None, 1000),
        ("ring, a hundred and fifty tops", None, 150),
        ("ring around $50", None, 60),
        ("ring, over 60 SEK", 60, None),
        ("no leather under $80", None, 80),
        ("14k gold ring size 7 under 300", None, 300),
        ("boots // anything over $90 is too much", None, 90),
        ("boots under $100 // at least 50 though", 50, 100),
        ("boots $40-$70 // under 30", None, 30),
        ("size 11 boots under 100 // bring that down to 75", None, 75),
        ("boots under $100 // raise it by 20", None, 120),
        ("boots under $100 // add ten dollars to that", None, 110),
        ("boots under $100 // I can do $20 more", None, 120),
        ("boots under $100 // $60 not more", None, 60),
        ("ring, up to 2 hundred", None, 200),
        ("shirts, 25 dollars each, need 3", None, 25),
        ("boots under $100 // the sky's the limit", None, None),
        ("I paid $120 for my last boots", None, None),
        ("socks for kids under 10", None, None),
        ('a belt, 40" at least', None, None),
        ("a hat that I lose about six times a day", None, None),
    ],
)
def test_budgets_are_read_and_other_numbers_are_not(talk, said, low, high):
    assert talk.say(*said.split(" // ")).state.snapshot()["budget"] == {"min": low, "max": high}


@pytest.mark.parametrize(
    ("said", "declined"),
    [
        ("colour doesn't matter", ["color"]),
        ("doesn't matter what color it is", ["color"]),
        ("not bothered about colour or fabric", ["color", "material"]),
        ("I couldn't care less who makes it", ["brand"]),
        ("remove the colour filter", ["color"]),
        ("size? no idea", ["size"]),
        ("cost is not a concern", ["budget"]),
        ("the colour is fine", []),
        ("any shade of blue", []),
    ],
)
def test_indifference_declines_the_attributes_named(talk, said, declined):
    assert sorted(talk.say("a red dress", said).state.snapshot()["declined"]) == declined


def test_unclaimed_words_are_soft_text_in_their_order_and_chatter_is_not(talk):
    talk.say("um, so I really need something for a garden wedding in the Cotswolds, with luck, thanks")
    assert "cotswolds" not in talk.facts
    talk.say("start over", "hi there, could you find me something for removing dead skin please")
    assert [(f.attribute, f.value, f.status) for f in talk.state.facts] == [
        ("text", "removing dead skin", "soft")
    ]
