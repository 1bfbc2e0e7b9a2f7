import pytest

from shopwalker.models.request import request_text
from shopwalker.retrieval.belief import Searcher
from shopwalker.state import Bind, Exclude


def request(session, engine):
    dialogue, searcher = session.dialogue, Searcher(engine._pipeline.index, engine.config.belief)
    return request_text(searcher.believe(dialogue.state))


@pytest.mark.parametrize(
    ("messages", "present", "absent"),
    [
        (["something for a beach wedding"], "something for a beach wedding", "hello"),
        (["hello", "boots", "do you ship abroad?"], "boots", "hello"),
        (["boots, no leather"], "boots", "leather"),
        (["black leather boots", "actually no leather"], "black", "leather"),
        (["no leather", "leather boots"], "boots", "leather"),
        (["red boots", "make that blue"], "blue", "red"),
        (["boots", "in red", "undo"], "boots", "red"),
        (["a wool sweater", "start over", "a hat"], "hat", "wool"),
        (["a waterprof jacket"], "waterproof", "hello"),
    ],
)
def test_only_what_is_still_wanted_reaches_a_model(offline, messages, present, absent):
    session = offline.start({"preference_tags": ["hello"]})
    for message in messages:
        session.say(message)
    assert present in request(session, offline)
    assert absent not in request(session, offline)


def test_an_excluded_word_inside_a_wish_does_not_reach_a_model(offline):
    session = offline.start()
    session.apply([Bind("category", "bag"), Bind("text", "sequins trim"), Exclude("feature", "sequin")])
    assert request(session, offline) == "bag"


def test_a_long_conversation_keeps_its_latest_wish_within_reach(offline):
    session = offline.start()
    session.say("I would really like " * 30 + "boots")
    session.say("waterproof")
    assert request(session, offline) == "boots waterproof"
