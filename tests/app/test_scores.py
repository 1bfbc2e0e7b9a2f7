"""The scores that a change must not lose. docs/figures.md has the present ones."""

import json
import runpy

import pytest

from shopwalker.evaluation import Suite, evaluate


@pytest.mark.parametrize(
    ("catalog", "sessions", "options", "least"),
    [
        ("crowded", "sessions/popular", {}, 0.9755),
        ("crowded", "sessions/uniform", {}, 0.9505),
        ("crowded", "sessions/popular", {"drop_prices": True}, 0.973),
        ("crowded", "sessions/popular", {"reword": True}, 0.96),
        ("clothing", "sessions/popular", {}, 0.974),
        ("clothing", "language/state-cases", {}, 0.985),
        ("webshop", "language/webshop-requests", {}, 0.583),
        ("mixed-50k", "sessions/own-words", {}, 0.89),
    ],
)
def test_the_score_holds(data, catalog, sessions, options, least):
    suite = Suite(data / f"catalogs/{catalog}.jsonl.gz", data / f"{sessions}.jsonl", **options)
    ours = evaluate(suite, baseline=False)["agents"][0]
    assert ours["errors"] == 0
    assert ours["overall"]["score"] >= least


def scorer(data, name):
    """The scorers lie beside the data, and are no part of the project either."""
    path = data.parent / "tools" / f"{name}.py"
    if not path.exists():
        pytest.skip(f"there is no {path}")
    return runpy.run_path(str(path))["score"]


@pytest.mark.parametrize(("cases", "least"), [("conversations", 184), ("people-ask", 704), ("reported", 39)])
def test_labelled_conversations_pass(data, cases, least):
    lines = (data / f"language/{cases}.jsonl").read_text("utf-8").splitlines()
    kinds = scorer(data, "converse")(map(json.loads, lines), data / "exports")
    assert sum(passed for passed, _ in kinds.values()) >= least


def test_keyword_queries_rank_above_bm25(data):
    files = data / "language/hardware-queries.jsonl.gz", data / "catalogs/hardware.jsonl.gz"
    ours, plain = scorer(data, "rank")(*files)
    assert ours - plain >= 0.035
