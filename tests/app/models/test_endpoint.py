import json

import pytest
from attrs import evolve
from openai.types.chat import ChatCompletion
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from pydantic import TypeAdapter

from shopwalker import Agent, Config

VAGUE = "something for dreamy, whimsical days"
NOTHING = {"acts": []}
ALL_USES = {"rewrite": True, "reorder": True}


def dribble(request):
    request.send(200, "", length=10**6)
    while not request.server.over.wait(0.02):
        request.wfile.write(b" ")


FAULTS = {
    "server error": lambda request: request.send(500, "{}"),
    "rate limit": lambda request: request.send(429, '{"error": {"message": "slow down"}}'),
    "wrong key": lambda request: request.send(401, '{"error": {"message": "no"}}'),
    "hangs up": lambda request: None,
    "not JSON": lambda request: request.send(200, "<html>"),
    "no completion": lambda request: request.send(200, "[1]"),
    "no choices": lambda request: request.send(200, '{"choices": [], "usage": {"prompt_tokens": "many"}}'),
    "refusal": lambda request: request.complete(None, refusal="I cannot help with that."),
    "cut short": lambda request: request.complete(json.dumps(NOTHING), finish="length"),
    "prose": lambda request: request.complete("Sure! Try a sundress."),
    "another shape": lambda request: request.complete('{"acts": [{"act": 7}]}'),
    "null": lambda request: request.complete("null"),
}


def assert_offline(session, offline):
    expected = offline.start()
    reply, plain = session.say(VAGUE), expected.say(VAGUE)
    assert evolve(reply, usage=plain.usage) == plain
    assert session.save() == expected.save()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gives_the_offline_reply_and_is_not_retried(fault, endpoint, with_llm, offline):
    endpoint.answers["reading"] = FAULTS[fault]
    assert_offline(with_llm(**ALL_USES).start(), offline)
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize("stall", [dribble, lambda request: request.server.over.wait()])
def test_an_answer_that_never_ends_gives_the_offline_reply(stall, endpoint, with_llm, offline):
    endpoint.answers["reading"] = stall
    assert_offline(with_llm(seconds=0.3).start(), offline)


def test_a_server_that_has_stopped_gives_the_offline_reply(endpoint, with_llm, offline):
    endpoint.shutdown()
    endpoint.server_close()
    assert_offline(with_llm().start(), offline)


def test_the_uses_of_one_turn_share_its_time(endpoint, with_llm, monkeypatch):
    now = [0]
    monkeypatch.setattr("shopwalker.models.advice.monotonic", lambda: now[0])

    def slowly(request):
        now[0] += 16
        request.complete(json.dumps({"acts": [], "search": "dress"}))

    endpoint.answers = {"reading": slowly, "rewriting": slowly}
    with_llm(seconds=30, **ALL_USES).start().say(VAGUE)
    assert [request.task for request in endpoint.requests] == ["reading", "rewriting"]


def test_three_failures_in_a_row_rest_the_endpoint_for_a_minute(endpoint, with_llm, monkeypatch):
    engine, skipped = with_llm(), [0]
    monkeypatch.setattr("shopwalker.models.endpoint.monotonic", lambda: skipped[0])

    def calls(turns, answer, later=0):
        endpoint.answers["reading"], before = answer, len(endpoint.requests)
        skipped[0] += later
        for _ in range(turns):
            engine.start().say(VAGUE)
        return len(endpoint.requests) - before

    failing = FAULTS["server error"]
    assert [calls(2, failing), calls(1, NOTHING), calls(5, failing)] == [2, 1, 3]
    assert calls(1, NOTHING, later=59) == 0
    assert calls(3, failing, later=2) == 1
    assert calls(3, NOTHING, later=61) == 3


def test_tokens_are_reported_for_each_turn_even_when_wasted(endpoint, with_llm):
    endpoint.answers = {"reading": NOTHING, "rewriting": FAULTS["prose"]}
    agent = Agent(engine := with_llm(rewrite=True), engine.config)
    agent.reset("s", {})
    assert agent.respond("s", VAGUE, 1, 10)["usage"] == {"prompt_tokens": 140, "completion_tokens": 18}
    assert agent.respond("s", "start over", 2, 10)["usage"] == {"prompt_tokens": 0, "completion_tokens": 0}


def test_requests_and_our_servers_answers_have_the_shapes_of_the_api(endpoint, with_llm):
    """The client's types are generated from the API's specification."""
    endpoint.answers = {"reading": NOTHING, "rewriting": {"search": "dress"}, "order": {"ids": []}}
    with_llm(**ALL_USES).start().say(VAGUE)
    assert [request.task for request in endpoint.requests] == ["reading", "rewriting", "order"]
    adapter = TypeAdapter(CompletionCreateParamsNonStreaming)
    for request in endpoint.requests:
        assert request.path == "/v1/chat/completions"
        parsed = adapter.validate_python(request.body)
        assert parsed.keys() == request.body.keys()
        assert [message["role"] for message in parsed["messages"]] == ["system", "user"]
        assert ChatCompletion.model_validate(request.sent).choices
        assert "ethereal" not in request.body["messages"][0]["content"]


def test_the_key_comes_from_the_environment_and_stays_out_of_the_log(endpoint, with_llm, monkeypatch, caplog):
    endpoint.answers["reading"] = lambda request: request.send(401, '{"error": "bad key test-key-1"}')
    with_llm().start().say(VAGUE)
    caplog.clear()
    monkeypatch.setenv("SHOP_KEY", "test-key-1")
    with_llm(key_variable="SHOP_KEY").start().say(VAGUE)
    assert [request.headers["Authorization"] for request in endpoint.requests] == [None, "Bearer test-key-1"]
    assert "401" in caplog.text
    assert "test-key-1" not in caplog.text


@pytest.mark.parametrize("llm", [{}, {"model": "m"}, {"model": "m", "base_url": "example"}])
def test_there_is_no_default_endpoint(llm):
    with pytest.raises(ValueError, match=r"llm\.base_url"):
        Config().changed({"llm": {"enabled": True, **llm}})


def test_what_some_models_refuse_is_sent_only_when_set(endpoint, with_llm):
    endpoint.answers["reading"] = NOTHING
    with_llm().start().say(VAGUE)
    with_llm(temperature=0.0, max_tokens=9000, reasoning_effort="low").start().say(VAGUE)
    plain, chosen = (request.body for request in endpoint.requests)
    assert plain.keys() == {"model", "messages", "response_format"}
    assert chosen == plain | {"temperature": 0, "max_completion_tokens": 9000, "reasoning_effort": "low"}


@pytest.mark.parametrize(
    "header",
    [("Retry-After", "120"), ("retry-after-ms", "120000"), ("Retry-After", "Thu, 01 Jan 1970 00:02:00 GMT")],
)
def test_a_server_that_asks_for_a_wait_gets_it(endpoint, with_llm, monkeypatch, header):
    engine, calls, now = with_llm(), [], [0]
    for clock in ("monotonic", "time"):
        monkeypatch.setattr(f"shopwalker.models.endpoint.{clock}", lambda: now[0])
    endpoint.answers["reading"] = lambda request: request.send(429, "{}", headers=[header])
    for now[0] in (0, 119, 121):
        engine.start().say(VAGUE)
        calls.append(len(endpoint.requests))
    assert calls == [1, 1, 2]


def test_an_openai_account_is_not_named_to_another_server(endpoint, with_llm, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-test")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "project-test")
    endpoint.answers["reading"] = NOTHING
    with_llm().start().say(VAGUE)
    assert "-test" not in str(endpoint.requests[0].headers)
