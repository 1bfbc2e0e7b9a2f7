import json

import pytest
from attrs import evolve

from shopwalker.language import Listed
from shopwalker.models.second_reader import SecondReader
from shopwalker.state import Bind, Decline, Exclude, Forget, Like, Mode, Remark, Topic

ODD = "wool and yours truly parted company aeons back"
VAGUE = "something dreamy and romantic for lazy days"


def act(name, attribute, value, words):
    return {"act": name, "attribute": attribute, "value": value, "words": words}


def facts(session):
    return {fact["value"]: fact["status"] for fact in session.snapshot()["facts"]}


@pytest.fixture
def merge(offline):
    session = offline.start()
    session.apply([Bind("color", "red")])

    def merged(text, ours, *proposed):
        page = [Listed("A1", "A hat", 9.0)]
        reader = SecondReader(offline.vocabulary, text, session.dialogue.state, page, ours)
        return list(reader.task().check({"acts": list(proposed)}))

    return merged


def test_the_model_is_not_asked_when_our_reader_is_sure(endpoint, with_llm):
    session = with_llm().start()
    session.say("black boots under $80")
    assert facts(session) == {"black": "hard", "boots": "hard"}
    assert not endpoint.requests


def test_its_acts_pass_through_the_tables_and_replay_without_it(endpoint, with_llm, offline):
    endpoint.answers["reading"] = {"acts": [act("Exclude", "material", "wool", ODD)]}
    session = with_llm().start()
    session.say("a sweater")
    session.say(ODD)
    assert facts(session) == {"sweater": "hard", "wool": "excluded"}
    assert any(row["value"] == "wool" and row["to"] == "excluded" for row in session.explain()["rows"])
    assert offline.restore(session.save()).dialogue.state == session.dialogue.state
    assert [request.data["message"] for request in endpoint.requests] == [ODD]


def test_an_inferred_value_only_leans_and_replaces_nothing(merge):
    ours = [Remark(Topic.NOT_UNDERSTOOD)]
    assert merge("like the sea", ours, act("Bind", "color", "Blue", "the sea")) == [
        Bind("color", "blue", 0.55, Mode.ADD, words="the sea")
    ]


def test_it_can_forget_decline_point_and_set_a_budget(merge):
    proposed = [
        act("Forget", "color", "red", "meh"),
        act("Decline", "size", "", "meh"),
        act("Like", "text", "A1", "meh"),
        act("Bind", "budget", "..1200", "1,200"),
    ]
    assert merge("meh 1,200", [], *proposed) == [
        Forget("color", "red"),
        Decline("size"),
        Like("A1"),
        Bind("budget", "..1200", words="1,200"),
    ]


def test_it_cannot_undo_an_exclusion_that_our_reader_found(merge):
    ours = [Exclude("material", "leather")]
    assert merge("no leather", ours, act("Bind", "material", "leather", "leather")) == ours


@pytest.mark.parametrize(
    "invented",
    [
        act("Bind", "color", "blue", "I love blue"),
        act("Bind", "color", "blue", ""),
        act("Bind", "color", "nice", "nice"),
        act("Bind", "horsepower", "nice", "nice"),
        act("Bind", "feature", "zorbing", "nice"),
        act("Bind", "budget", "..90", "40"),
        act("Bind", "budget", "..", "40"),
        act("Bind", "budget", "cheap", "40"),
        act("Exclude", "budget", "40", "40"),
        act("Exclude", "material", "wool", "nice for 40"),
        act("Forget", "color", "green", "nice"),
        act("Like", "text", "B2", "nice"),
        act("Restart", "text", "", "nice"),
        act("Shown", "text", "A1", "nice"),
        act("Bind", "color", "blue", "nice") | {"must": True},
    ],
)
def test_one_invented_act_voids_the_answer(merge, invented):
    with pytest.raises(ValueError):
        merge("nice for 40", [], act("Decline", "size", "", "nice"), invented)


def test_a_vague_need_is_rewritten_without_what_was_ruled_out(endpoint, with_llm):
    endpoint.answers["rewriting"] = {"search": "sandals"}
    engine = with_llm(read=False, rewrite=True)
    session = engine.start()
    reply = session.say(VAGUE)
    assert "sandal" in reply.products[0].title.lower()
    assert "sandals" not in json.dumps(session.save())

    endpoint.answers["rewriting"] = {"search": "leather"}
    acts = [Bind("text", "dreamy", 0.5), Exclude("material", "leather")]
    plain = with_llm(read=False).start().apply(acts)
    assert engine.start().apply(acts).products == plain.products


def test_a_named_product_is_not_rewritten(endpoint, with_llm):
    assert with_llm(rewrite=True).start().say("black boots").products
    assert not endpoint.requests


def test_the_short_list_takes_the_models_order(endpoint, with_llm):
    def backwards(request):
        request.complete(json.dumps({"ids": [product["id"] for product in request.data["products"]][::-1]}))

    endpoint.answers["order"] = backwards
    config = with_llm(reorder=True).config.changed({"policy.diversity": 0})
    reply = with_llm().configured(config).start().say("boots")
    given = [product["id"] for product in endpoint.requests[0].data["products"]]
    assert [product.id for product in reply.products] == given[::-1]


@pytest.mark.parametrize("use", ["rewrite", "reorder"])
def test_invented_words_or_ids_give_the_offline_reply(use, endpoint, with_llm, offline):
    plain = offline.start().say(VAGUE)
    endpoint.answers = {"rewriting": {"search": "zzqx"}, "order": {"ids": [plain.products[3].id, "NEW1"]}}
    reply = with_llm(read=False, **{use: True}).start().say(VAGUE)
    assert reply.usage["prompt_tokens"] == 70
    assert evolve(reply, usage=plain.usage) == plain
