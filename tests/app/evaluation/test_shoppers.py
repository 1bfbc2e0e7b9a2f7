import json
import random

import pytest

from shopwalker.evaluation.samples import ChangeOfMind, EvaluationSample, SampleKind, Script, read_samples
from shopwalker.evaluation.shoppers import Quoting, Scripted
from shopwalker.evaluation.wordings import FRAMES, Wording
from shopwalker.retrieval.files import FileSettings, read_catalogs
from shopwalker.retrieval.product import Product

BOOTS = Product(
    "B", "Black leather boots", ("Rubber sole", "Wide fit"), categories=("Clothing", "Men", "Boots")
)
SCRIPT = Script("warm socks", (("size", "mid calf"), ("color", "grey"), ("size", "a ten")), "dunno", "nope")


def said(shopper, *asks):
    return [shopper.say(turn, asked) for turn, asked in enumerate([None, *asks], 1)]


def quoting(scenario, product=BOOTS, rng=None):
    return Quoting(EvaluationSample(SampleKind.SESSIONS, "s", scenario, product.id), product, Wording(rng))


def test_the_reference_transcripts_are_reproduced_exactly(data):
    products = {p.id: p for p in read_catalogs([data / "catalogs/crowded.jsonl.gz"], FileSettings())[0]}
    samples = {sample.id: sample for sample in read_samples(data / "sessions/uniform.jsonl")}
    transcripts = [
        json.loads(line) for line in (data / "sessions/transcripts.jsonl").read_bytes().splitlines()
    ]
    assert len(transcripts) == 60
    for transcript in transcripts:
        sample = samples[transcript["sample_id"]]
        shopper = Quoting(sample, products[sample.target], Wording())
        assert said(shopper, *transcript["asks"][:9]) == transcript["messages"]


def test_a_buyer_tells_each_item_once():
    assert said(quoting("buying"), None, "size", "other", "other") == [
        "I'm looking for Men Boots. A key requirement is: leather.",
        "Those options are not quite right yet. Ask me about one specific attribute.",
        "For that, what matters is: Wide fit.",
        "For that, what matters is: color: black; Rubber sole.",
        "I don't have an additional preference for other.",
    ]


def test_an_unknown_attribute_is_echoed_as_other_except_in_the_boundary_refusal():
    assert said(quoting("boundary", Product("B", "Clogs")), "heel", "heel", "heel") == [
        "I'm looking for clothing item, but I'm still exploring.",
        "I don't have a preference for heel; please use your judgment.",
        "For that, what matters is: Clogs; Clogs.",
        "I don't have an additional preference for other.",
    ]


def test_a_given_card_and_behavior_replace_the_derived_ones(jsonl, session_row):
    card = {"hard_constraints": ["tall", "dry"], "soft_preferences": ["plain"]}
    override = {"turn": 2, "old_value": "cheap", "new_value": "tall", "message": "No: tall."}
    rows = [
        session_row("both", "B", "intent_override", intent_card=card, behavior={"override": override}),
        session_row("card alone", "B", intent_card=card),
    ]
    both, alone = (Quoting(sample, BOOTS, Wording()) for sample in read_samples(jsonl("s.jsonl", rows)))
    assert said(both, "other", "other") == [
        "I'm looking for Men Boots. cheap",
        "No: tall.",
        "For that, what matters is: dry; plain.",
    ]
    assert both.counts_from == 2
    assert said(alone) == ["I'm looking for Men Boots. A key requirement is: leather."]


def test_a_script_gives_each_answer_once():
    shopper = Scripted(EvaluationSample(SampleKind.SESSIONS, "s", "buying"), SCRIPT)
    expected = ["warm socks", "nope", "grey", "dunno", "mid calf", "a ten", "dunno"]
    assert said(shopper, None, "color", "color", "other", "size", "other") == expected


@pytest.mark.parametrize(
    ("scenario", "before", "after"), [("switch", "dunno", "mid calf"), ("correction", "mid calf", "a ten")]
)
def test_only_a_switch_withholds_answers_before_the_change(scenario, before, after):
    shopper = Scripted(
        EvaluationSample(SampleKind.SESSIONS, "s", scenario, change=ChangeOfMind(3, "no, tights")), SCRIPT
    )
    assert said(shopper, "size", "size", "size") == ["warm socks", before, "no, tights", after]
    assert shopper.counts_from == 3


def test_rewording_drops_a_fifth_of_a_quote_and_keeps_its_order():
    words = [f"w{n}" for n in range(10)]
    for seed in range(20):
        message = Wording(random.Random(seed)).say("answer", " ".join(words))
        kept = [word for word in message.rstrip(".").split() if word in words]
        assert len(kept) == 8
        assert kept == sorted(kept)


def test_rewording_never_uses_the_benchmarks_frames():
    for frame in FRAMES.keys() - {"and"}:
        parts = {"shelf": "Hats", "attribute": "size"}
        variants = {Wording(random.Random(seed)).say(frame, "wool", **parts) for seed in range(30)}
        assert len(variants) >= 3
        assert Wording().say(frame, "wool", **parts) not in variants
