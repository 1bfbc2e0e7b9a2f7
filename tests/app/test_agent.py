import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from shopwalker import Agent, Config
from shopwalker.policy import benchmark

TALK = [
    "women's boots, no leather",
    "maybe brown or black",
    "actually a warm wool sweater",
    "under $90",
    "undo",
]


def play(agent, id):
    agent.reset(id, {"preference_tags": ["comfort"]})
    return [agent.respond(id, text, turn, 10) for turn, text in enumerate(TALK, 1)]


def test_a_reply_has_the_contracts_keys_and_no_more_than_top_k_products(demo):
    reply = Agent(demo, demo.config.changed({"policy.objective": "storefront"})).respond("s", "boots", 1, 3)
    assert set(reply) == {"message", "ask_attribute", "recommendations", "usage"}
    assert len(reply["recommendations"]) == 3


def test_a_catalogs_own_attribute_is_asked_under_one_of_the_benchmarks_names(shop):
    rows = [{"title": "Wheel", "details": {"Rim Size": f"{26 + n % 3} inch"}} for n in range(24)]
    reply = Agent(shop(*rows, policy__objective="storefront")).respond("s", "a wheel", 1, 10)
    assert ("rim size" in reply["message"], reply["ask_attribute"]) == (True, "size")


def test_a_fault_is_counted_and_leaves_the_state_intact(demo, monkeypatch, caplog):
    agent = Agent(demo, Config())
    agent.respond("s", "black boots", 1, 10)
    before = agent.session("s").save()
    monkeypatch.setattr(benchmark, "plan", lambda *_: 1 / 0)
    assert agent.respond("s", "no leather", 2, 10)["recommendations"] == []
    assert agent.session("s").save() == before
    assert agent.faults == {"ZeroDivisionError": 1}
    assert "ZeroDivisionError" in caplog.text
    with pytest.raises(ZeroDivisionError):
        Agent(demo, Config(strict=True)).respond("s", "boots", 1, 10)


def test_nonsense_arguments_never_raise(demo):
    agent = Agent(demo, Config())
    agent.reset([], None)
    agent.reset("s", "no mapping")
    assert isinstance(agent.respond("s", None, 1, 10)["message"], str)
    assert agent.respond("s", "boots", 2, 10)["recommendations"]
    assert agent.faults.total() == 3


def test_only_the_latest_sessions_are_kept(demo):
    agent = Agent(demo, Config(sessions=2))
    for id in "abac":
        agent.respond(id, "boots", 1, 10)
    assert agent.session("a").snapshot()["turn"] == 2
    with pytest.raises(KeyError):
        agent.session("b")


def test_sessions_on_many_threads_do_not_affect_each_other(demo):
    agent, alone = Agent(demo), play(Agent(demo), "alone")
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda n: play(agent, str(n)), range(16))) == [alone] * 16


@pytest.mark.parametrize("seed", ["1", "2"])
def test_another_hash_seed_and_a_new_index_give_the_same_replies(demo, tmp_path, seed):
    code = (
        "import json, sys, shopwalker; session = shopwalker.Engine.open().start()\n"
        "print(json.dumps([(session.say(text).to_data(), session.explain()) for text in sys.argv[1:]]))"
    )
    environment = {**os.environ, "PYTHONHASHSEED": seed, "SHOPWALKER_CACHE": str(tmp_path)}
    there = subprocess.check_output([sys.executable, "-c", code, *TALK], env=environment)
    session = demo.start()
    assert json.loads(there) == [[session.say(text).to_data(), session.explain()] for text in TALK]
