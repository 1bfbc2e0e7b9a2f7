import json
from collections import Counter

import pytest

from shopwalker.evaluation.expectations import unmet
from shopwalker.evaluation.samples import draw_samples, read_samples
from shopwalker.evaluation.suite import without_most_prices, write_rows
from shopwalker.retrieval.card import card
from shopwalker.retrieval.files import FileSettings, read_catalogs
from shopwalker.retrieval.product import Product

REQUEST = '{"text": "boots", "target": "P0"}'
PAIR = [Product("rare", "Hat", rating_count=1), Product("common", "Cap", rating_count=99)]
SNAPSHOT = {
    "budget": {"min": None, "max": 80},
    "declined": ["color", "size"],
    "facts": [
        {"value": "ankle boots", "status": "hard"},
        {"value": "wool", "status": "soft"},
        {"value": "leather", "status": "excluded"},
    ],
}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no sessions"),
        (f"{REQUEST}\n{{oops", "line 2"),
        ("[1]", "line 1: a row needs"),
        ('{"ground_truth": {"parent_asin": "P0"}, "sample_id": "a"}', "'scenario_type' is missing"),
        ('{"ground_truth": "P0", "scenario_type": "buying"}', "'ground_truth' must be of type dict"),
        ('{"turns": ["hi"], "expect": {"wnated": ["x"]}}', "unknown expectation 'wnated'"),
        ('{"turns": ["hi"], "expect": {"wanted": "boots"}}', "'wanted' is a list of words"),
        (REQUEST + '\n{"turns": ["hi"], "expect": {}}', "cases cannot be mixed with requests"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "s.jsonl").write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_samples(tmp_path / "s.jsonl")


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    line = json.dumps({"text": "café\u2028boots", "target": "P0"}, ensure_ascii=False)
    (tmp_path / "s.jsonl").write_bytes(f"{line}\r\n\r\n".encode("utf-8-sig"))
    assert [sample.lines for sample in read_samples(tmp_path / "s.jsonl")] == [("café\u2028boots",)]


def test_draws_are_seeded_and_in_the_benchmarks_mix():
    drawn = draw_samples(PAIR, 200, "even", 1)
    assert drawn == draw_samples(PAIR, 200, "even", 1)
    assert [s.target for s in drawn] != [s.target for s in draw_samples(PAIR, 200, "even", 2)]
    mix = Counter(sample.scenario for sample in drawn)
    assert mix == {"buying": 80, "browsing": 80, "intent_override": 30, "boundary": 10}


@pytest.mark.parametrize(("targets", "share"), [("popular", 0.99), ("even", 0.5)])
def test_targets_are_drawn_by_rating_count_or_evenly(targets, share):
    drawn = Counter(sample.target for sample in draw_samples(PAIR, 1000, targets, 0))
    assert drawn["common"] / 1000 == pytest.approx(share, abs=0.05)


def test_four_prices_in_five_are_dropped():
    products = [Product(str(n), "Hat", price=5.0, listed_price="5.0") for n in range(50)]
    left = Counter((p.price, p.listed_price) for p in without_most_prices(products, 0))
    assert left == {(5.0, "5.0"): 10, (None, None): 40}


def test_rewritten_rows_keep_their_cards(jsonl, tmp_path):
    rows = [{"parent_asin": str(p), "title": "Hat", "price": p} for p in (20, 20.0, "from 12.99", "—", None)]
    products, _ = read_catalogs([jsonl("c.jsonl", rows)], FileSettings())
    again, _ = read_catalogs([write_rows(products, tmp_path / "again.jsonl")], FileSettings())
    assert [card(p)[0].removeprefix("budget around ") for p in again] == [
        "$20",
        "$20.0",
        "$from 12.99",
        "$—",
        "Hat",
    ]


@pytest.mark.parametrize(
    ("expect", "problems"),
    [
        ({"wanted": ["boot", "wool"], "not_wanted": ["leather"], "excluded": ["leather"]}, 0),
        ({"budget": {"min": None, "max": 80.0}, "declined": ["color"]}, 0),
        ({"hard": ["wool"], "soft": ["boot"], "contradicted": ["leather"]}, 3),
        ({"not_wanted": ["ankle"], "not_excluded": ["leather"]}, 2),
        ({"budget": {"min": None, "max": None}, "declined": ["brand"]}, 2),
    ],
)
def test_a_case_reports_each_unmet_expectation(expect, problems):
    assert len(unmet(expect, SNAPSHOT)) == problems
