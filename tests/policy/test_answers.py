import json

import pytest

from shopwalker import Engine
from shopwalker.state import Bind, Compare, Inquire, Remark, Survey, Topic


def ask(engine, product, words, about=""):
    [answer] = engine.start().apply([Inquire(product, about, words=words)]).answers
    return answer


@pytest.mark.parametrize(
    ("product", "words", "verdict", "told"),
    [
        ("ridge", "how heavy is it", "value", "420 g"),
        ("fell", "what does it weigh?", "value", "1.2 lbs"),
        ("perch", "how heavy is it", "value", "900 g"),
        ("perch", "how much weight can it take", "value", "110 kg"),
        ("perch", "how wide is it", "value", '12"'),
        ("flask", "how much does it hold", "value", "750 ml"),
        ("flask", "how long does it keep tea hot", "value", "12 hours"),
        ("fell", "how many pockets has it got", "value", "3 zipped pockets"),
        ("lantern", "how long is the cord", "value", "1.5 m cable"),
        ("lantern", "how long does it take to charge", "value", "2 hours"),
        ("lantern", "can I use it outside", "no", "indoor use only"),
        ("ridge", "where is it made", "value", "Portugal"),
        ("ridge", "what's it made of", "value", "80% nylon"),
        ("ridge", "how much is it", "value", "$120 to $130"),
        ("ridge", "how much is the large", "value", "costs $130"),
        ("ridge", "who makes it", "value", "Tarn"),
        ("fell", "what sizes are there", "value", "Small and Medium. Sold out: Small"),
        ("ridge", "is it waterproof? I live in Wales.", "yes", "waterproof seams"),
        ("ridge", "does it come in blue", "yes", "Navy"),
        ("ridge", "have you got it in a medium", "yes", "Medium"),
        ("flask", "is it bpa free", "yes", "BPA-free"),
        ("flask", "can it go in the dishwasher", "yes", "Dishwasher safe"),
        ("fell", "is it wool", "yes", "wool"),
        ("ridge", "is it in stock in navy, size m", "no", "sold out"),
        ("ridge", "does it come in yellow", "no", "Navy and Red"),
        ("ridge", "is it cotton", "no", "80% nylon"),
        ("ridge", "is it machine washable", "no", "Not machine washable"),
        ("ridge", "can it go in the washing machine", "no", "Not machine washable"),
        ("ridge", "is it made in Japan", "value", "says \u201cMade in Portugal"),
        ("ridge", "is it in stock", "yes", "Small, Medium and Large; Navy and Red"),
        ("fell", "does it come with a hood", "no", "sold separately"),
        ("flask", "does it contain bpa", "no", "BPA-free"),
        ("lantern", "is it in stock", "no", "sold out"),
        ("fell", "is it waterproof", "unknown", "The listing doesn't say"),
        ("lantern", "how long does the battery last", "unknown", "The listing doesn't say"),
        ("lantern", "is it aluminium", "unknown", "The listing doesn't say"),
        ("perch", "is it safe for the oven", "unknown", "The listing doesn't say"),
        ("ridge", "does the colour fade", "unknown", "The listing doesn't say"),
    ],
)
def test_a_question_gets_what_the_listing_bears_out(store, product, words, verdict, told):
    answer = ask(store, product, words)
    assert (answer.product, answer.verdict) == (product, verdict)
    assert told in answer.text


def test_a_quoted_line_is_the_source_and_opens_the_message(store):
    reply = store.start().apply([Inquire("ridge", words="how heavy is it")])
    assert reply.answers[0].source == "Weight: 420 g"
    assert reply.message.startswith(reply.answers[0].text)


def test_a_line_that_every_listing_repeats_is_no_description(store):
    told = ask(store, "ridge", "tell me about it").text
    assert "A shell for wet days" in told
    assert "Orders placed" not in told


def test_a_silent_listing_points_to_the_shop(outfitter):
    engine = outfitter(answers={"contact": "ring 555 0100.", "warranty": "Two years on everything."})
    assert "ring 555 0100" in ask(engine, "fell", "is it windproof").text
    assert "Two years" in engine.start().apply([Inquire("fell", words="what is the warranty")]).message


def test_an_owner_adds_questions_of_their_own(outfitter):
    engine = outfitter(answers={"Do you repair jackets?": "Yes, within a week.", "gift wrap": "It is free."})
    assert engine.start().say("can you repair my jacket?").answers[0].text == "Yes, within a week."
    assert "It is free." in engine.start().apply([Remark(Topic.SHOP, "is gift wrapping possible")]).message
    assert engine.start().apply([Remark(Topic.SHOP, "loyalty card")]).answers[0].verdict == "unknown"
    assert not engine.start().say("jackets").answers


def test_a_comparison_holds_only_the_rows_that_differ(store):
    reply = store.start().apply([Compare(["ridge", "fell"])])
    rows = {row.name: row.values for row in reply.comparison.rows}
    assert rows["Price"] == ("$120 to $130", "$90")
    assert rows["Weight"] == ("420 g", "1.2 lbs")
    assert rows["Origin"] == ("Made in Portugal", None)
    assert "Stock" not in rows
    assert [(answer.product, answer.verdict) for answer in reply.answers] == [
        ("ridge", "value"),
        ("fell", "value"),
    ]


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("which is lighter", "Ridge Jacket is the lighter: 420 g, against 1.2 lbs"),
        ("which is heavier", "Fell Jacket is the heavier"),
        ("which costs less", "Fell Jacket is the cheaper: $90"),
        ("which is waterproof", "The listing doesn't say for Fell Jacket"),
        ("which is more breathable", "The listings don't say"),
    ],
)
def test_one_thing_asked_of_two_products_is_answered_directly(store, words, told):
    assert told in store.start().apply([Compare(["fell", "ridge"], words=words)]).message


def test_the_winner_of_a_comparison_is_what_it_means_next(store):
    session = store.start()
    session.apply([Compare(["ridge", "fell"], words="which is cheaper")])
    assert session.say("how heavy is it?").answers[0].product == "fell"


@pytest.mark.parametrize(
    ("survey", "told"),
    [
        (Survey("brand"), "Tarn, Scree and Brook"),
        (Survey("brand", "jackets"), "are Tarn and Scree."),
        (Survey("size", "jacket"), "Small, Medium and Large"),
        (Survey("budget", "jackets"), "from $90 to $130"),
        (Survey("category"), "jackets, stools and flasks"),
        (Survey("color", "kayaks"), "no kayaks"),
    ],
)
def test_the_range_is_that_of_what_is_in_stock(store, survey, told):
    [answer] = store.start().apply([survey]).answers
    assert answer.product is None
    assert told in answer.text


def test_the_range_is_of_the_kind_being_shopped_for(store):
    session = store.start()
    session.apply([Bind("category", "jackets")])
    assert "are Tarn and Scree." in session.apply([Survey("brand")]).message
    session.apply([Bind("budget", "..100")])
    assert "the only brand in stock is Scree." in session.apply([Survey("brand")]).message
    assert "from $90 to $130" in session.apply([Survey("budget")]).message


def test_people_s_questions_are_answered_or_left_alone(data):
    engine, right = Engine.open(data / "exports/asked-about.jsonl"), {"answered": [], "silent": []}
    for case in map(json.loads, (data / "language/people-ask.jsonl").read_text().splitlines()):
        if case["kind"] in right:
            turn = case["turns"][-1]
            [wanted] = turn["answers"]
            answer = ask(engine, wanted["product"], turn["say"])
            found = any(words in (answer.source or "").lower() for words in wanted.get("mentions", [[]])[0])
            right[case["kind"]].append(found if case["kind"] == "answered" else answer.verdict == "unknown")
    assert sum(right["answered"]) >= 0.5 * len(right["answered"])
    assert sum(right["silent"]) >= 0.75 * len(right["silent"])


def test_a_reply_says_what_was_found_and_echoes_no_loose_words(store):
    wishes = [
        Bind("category", "jacket"),
        Bind("brand", "tarn"),
        Bind("text", "hill"),
        Bind("feature", "seams"),
    ]
    message = store.start().apply(wishes).message
    assert "one match for jackets by Tarn as you described." in message
    assert "hill" not in message
    assert "seams" not in message


def test_what_the_owner_has_not_said_is_sought_in_the_listing_under_discussion(store):
    session = store.start()
    session.apply([Inquire("flask")])
    assert "Five-year warranty" in session.apply([Remark(Topic.SHOP, "warranty")]).message
    assert session.apply([Remark(Topic.SHOP, "returns")]).message.startswith("The shop has not told me that")
