import json
import subprocess
import sys

import pytest

from shopwalker import Agent, Engine
from shopwalker.cli import main
from shopwalker.evaluation import Suite, evaluate, speed
from shopwalker.evaluation.run_file import read_run

RIVAL = """
import json

class First:
    def __init__(self, path):
        print("loading")
        with open(path) as rows:
            self.id = json.loads(next(rows))["parent_asin"]

    def reset(self, session_id, profile):
        pass

    def respond(self, session_id, message, turn, top_k):
        return {"message": "", "recommendations": [{"parent_asin": self.id}]}
"""


@pytest.fixture
def rival(tmp_path, monkeypatch):
    (tmp_path / "rival_agent.py").write_text(RIVAL)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return "rival_agent:First"


def untimed(value):
    if isinstance(value, dict):
        return {key: untimed(item) for key, item in value.items() if key not in ("seconds", "latency_ms")}
    return list(map(untimed, value)) if isinstance(value, list) else value


def test_other_agents_play_the_same_sessions(catalog, jsonl, session_row, rival, capsys):
    sessions = jsonl("s.jsonl", [session_row("a", "P0"), session_row("b", "P7", "browsing")])
    assert (
        main(["evaluate", f"--catalog={catalog}", f"--sessions={sessions}", "--agent", rival, "--json"]) == 0
    )
    ours, starter, first = json.loads(capsys.readouterr().out)["agents"]
    assert [ours["name"], starter["name"], first["name"]] == ["shopwalker", "starter", rival]
    assert {name: group["score"] for name, group in first["scenarios"].items()} == {
        "buying": 1,
        "browsing": 0,
    }
    assert ours["overall"]["hit_rate"] == 1
    assert first["difference"]["mean"] == pytest.approx(0.5 - ours["overall"]["score"])


def test_with_no_files_it_draws_sessions_from_the_bundled_catalog(rival, capsys):
    assert main(["evaluate", "--count=20", "--agent", rival, "--agent=leaders"]) == 0
    shown = capsys.readouterr().out
    assert all(word in shown for word in ("intent_override", "Hit@10", "starter", "leaders", "20 sessions"))


def test_a_broken_row_does_not_stop_the_other_agents(catalog, rival):
    suite = Suite(catalog, count=5)
    clean = evaluate(suite, agents=[rival])["agents"]
    catalog.write_text("{oops\n" + catalog.read_text())
    assert untimed(evaluate(suite, agents=[rival])["agents"]) == untimed(clean)


def test_the_engine_plays_without_importing_the_evaluator(catalog):
    code = "import sys, shopwalker; shopwalker.Agent(sys.argv[1]).respond('s', 'hats'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code, catalog], text=True).split()
    assert "shopwalker.agent" in modules
    assert "shopwalker.evaluation" not in modules


def test_workers_give_identical_sessions(catalog, tmp_path, rival):
    suite = Suite(catalog, count=20, reword=True, drop_prices=True, seed=3)
    for workers in (1, 2):
        evaluate(suite, agents=[rival], workers=workers, out=tmp_path / f"{workers}.json")
    assert untimed(read_run(tmp_path / "1.json")) == untimed(read_run(tmp_path / "2.json"))


def test_a_saved_run_explains_where_the_target_stood_on_each_of_our_turns(
    catalog, jsonl, session_row, tmp_path
):
    suite = Suite(catalog, jsonl("s.jsonl", [session_row("a", "P0", "intent_override")]), seed=7)
    report = evaluate(suite, out=tmp_path / "run.json")
    run = read_run(tmp_path / "run.json")
    [ours], [starter] = (agent["sessions"] for agent in run["agents"])
    assert (run["seed"], run["titles"]["P0"]) == (7, "Black Wool Boots")
    assert run["catalog"]["digest"] == Engine.open(catalog).catalog.digest
    assert {turn["explain"]["target"]["id"] for turn in ours["turns"]} == {"P0"}
    assert [turn["counts"] for turn in ours["turns"]][:2] == [False, False]
    assert {turn["explain"] for turn in starter["turns"]} == {None}
    assert report["agents"][0]["overall"] == evaluate(suite)["agents"][0]["overall"]


def test_dropped_prices_are_gone_for_the_shopper_and_the_agent(catalog, tmp_path):
    priced = []

    class Asking:
        def __init__(self, path):
            with open(path) as rows:
                priced.extend(row["parent_asin"] for row in map(json.loads, rows) if row["price"])

        def reset(self, session_id, profile):
            pass

        def respond(self, session_id, message, turn, top_k):
            return {"message": "", "ask_attribute": "budget"}

    suite = Suite(catalog, count=40, targets="even", drop_prices=True)
    evaluate(suite, agents=[Asking], baseline=False, out=tmp_path / "run.json")
    sessions = read_run(tmp_path / "run.json")["agents"][1]["sessions"]
    quoted = {one["target"] for one in sessions if any("$" in turn["message"] for turn in one["turns"])}
    assert len(priced) == 5
    assert quoted == {one["target"] for one in sessions} & set(priced) != set()


def test_state_cases_give_a_pass_rate_per_kind_and_list_the_failures(catalog, jsonl, capsys):
    cases = [
        {"id": "right", "kind": "plain", "turns": ["wool boots"], "expect": {"wanted": ["wool"]}},
        {"id": "wrong", "kind": "odd", "turns": ["[bold] hats"], "expect": {"excluded": ["hat"]}},
    ]
    path = jsonl("cases.jsonl", cases)
    [ours] = evaluate(Suite(catalog, path))["agents"]
    assert {kind: group["score"] for kind, group in ours["scenarios"].items()} == {"plain": 1, "odd": 0}
    assert [failure["id"] for failure in ours["failures"]] == ["wrong"]
    main(["evaluate", f"--catalog={catalog}", f"--sessions={path}"])
    assert "[bold] hats" in capsys.readouterr().out


def test_requests_are_scored_on_a_storefront_page(catalog, jsonl, tmp_path):
    requests = jsonl("requests.jsonl", [{"text": "hats", "target": f"P{n}"} for n in range(12, 24)])
    ours = evaluate(Suite(catalog, requests), baseline=False)["agents"][0]
    assert ours["overall"]["score"] == pytest.approx(sum(1 / rank for rank in range(1, 11)) / 12)


def test_a_fault_in_our_engine_stops_the_run_and_names_the_turn(catalog, monkeypatch):
    monkeypatch.setattr(Agent, "respond", lambda *given: 1 / 0)
    with pytest.raises(ZeroDivisionError, match="popular_0_0000, turn 1"):
        evaluate(Suite(catalog, count=1))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--sessions=s.jsonl"], "1 of 1 targets are not in the catalog, first 'gone'"),
        (["--sessions=s.jsonl", "--out=s.jsonl"], "will not overwrite s.jsonl"),
        (["--sessions=missing.jsonl"], "missing.jsonl"),
        (["--agent=rival_agent"], "module:Class"),
        (["--agent=rival_agent:Second"], "has no attribute 'Second'"),
        (["--out=nowhere/run.json"], "no such folder"),
        (["--count=0"], "at least 1"),
        (["--workers=0"], "at least 1"),
        (["--ablate", "--agent=leaders"], "neither --agent nor --out"),
    ],
)
def test_a_mistake_is_named(catalog, jsonl, session_row, rival, capsys, flags, cause):
    jsonl("s.jsonl", [session_row("a", "gone")])
    assert main(["evaluate", f"--catalog={catalog}", *flags]) == 2
    assert cause in capsys.readouterr().err


def test_a_run_of_another_version_is_refused(tmp_path):
    (tmp_path / "run.json").write_text('{"format": "shopwalker-evaluation", "version": 2}')
    with pytest.raises(ValueError, match="format version 2"):
        read_run(tmp_path / "run.json")


def test_the_speed_benchmark_gives_ratios_to_the_starter(catalog, capsys, monkeypatch):
    monkeypatch.setattr(speed, "REPEATS", 1)
    monkeypatch.setattr(speed, "MESSAGES", 100)
    # The benchmark moves the cache for the rest of its process.
    monkeypatch.setenv("SHOPWALKER_CACHE", str(catalog.parent / "cache"))
    queries = catalog.with_name("queries.jsonl")
    queries.write_text('{"query": "black boots"}\n{"query": "zzz"}\n')
    speed.main(
        [f"--catalog={catalog}", "--count=3", "--growth", "--json", "--queries", str(catalog), str(queries)]
    )
    measures = {measure["name"]: measure for measure in json.loads(capsys.readouterr().out)}
    assert {"median turn, popular draw", "p99 turn, shelf of 12", "first index build"} <= measures.keys()
    assert {
        "median keyword query, against bm25s",
        "index build, 240 rows",
        "time, 100 turns",
    } <= measures.keys()
    assert all(m["ratio"] == m["ours"] / m["reference"] > 0 for m in measures.values())
