"""The scores that a change must not lose. docs/figures.md has the present ones."""

import pytest

from shopwalker.evaluation import Suite, evaluate


@pytest.mark.parametrize(
    ("catalog", "sessions", "options", "least"),
    [
        ("crowded", "sessions/popular", {}, 0.974),
        ("crowded", "sessions/uniform", {}, 0.947),
        ("crowded", "sessions/popular", {"drop_prices": True}, 0.973),
        ("crowded", "sessions/popular", {"reword": True}, 0.93),
        ("clothing", "sessions/popular", {}, 0.974),
        ("clothing", "language/state-cases", {}, 0.95),
        ("webshop", "language/webshop-requests", {}, 0.58),
        ("mixed-50k", "sessions/own-words", {}, 0.80),
    ],
)
def test_the_score_holds(data, catalog, sessions, options, least):
    suite = Suite(data / f"catalogs/{catalog}.jsonl.gz", data / f"{sessions}.jsonl", **options)
    ours = evaluate(suite, baseline=False)["agents"][0]
    assert ours["errors"] == 0
    assert ours["overall"]["score"] >= least
