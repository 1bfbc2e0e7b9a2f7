import json
import sys
import tomllib

import pytest

from shopwalker import Config
from shopwalker.cli import main
from shopwalker.evaluation import Suite, ablate, ablation, tune
from shopwalker.evaluation.suite_runner import SuiteRunner
from shopwalker.evaluation.tunables import ranges, switches
from shopwalker.evaluation.tuning import split


@pytest.fixture
def requests(jsonl):
    """Shoppers who ask only for the kind of product, and want one of the six most rated of it."""
    wanted = {"boots": range(6, 12), "hats": range(18, 24)}
    return jsonl(
        "requests.jsonl", [{"text": kind, "target": f"P{n}"} for kind in wanted for n in wanted[kind]]
    )


def test_both_ends_of_every_declared_range_are_valid_settings():
    tunable = ranges(Config())
    assert "belief.prior" in tunable
    for key, (value, low, high) in tunable.items():
        assert low <= value <= high, key
        assert Config().changed({key: low}) != Config().changed({key: high})


def test_a_part_is_flipped_off_when_on_and_on_when_off():
    assert switches(Config())["belief.card"] == (True, False)
    flips = switches(Config().changed({"belief.card": False, "belief.prior": 0.0}))
    assert flips["belief.card"] == (False, True)
    assert flips["belief.prior"] == (False, Config().belief.prior)


def test_ablation_shows_which_parts_pay(catalog, requests, monkeypatch):
    flips = {"belief.prior": (True, 0.0), "belief.card": (True, False)}
    monkeypatch.setattr(ablation, "switches", lambda config: flips)
    report = ablate([Suite(catalog, requests), Suite(catalog, count=4)])
    prior, card = (part["results"][0]["difference"] for part in report["parts"])
    assert [suite["name"] for suite in report["suites"]] == ["requests", "popular draw"]
    assert prior["mean"] < 0
    assert card == {"mean": 0, "interval": [0, 0]}


def test_no_target_is_both_fitted_on_and_held_out(catalog):
    fitted, held = set(), set()
    for seed in (1, 2):
        with SuiteRunner(Suite(catalog, count=100, targets="even", seed=seed), Config()) as runner:
            for side, numbers in zip((fitted, held), split(runner, 0.3, 0), strict=True):
                side.update(runner.samples[number].target for number in numbers)
    assert len(fitted) > len(held) > 0
    assert not fitted & held


def test_tuning_mends_a_bad_setting_and_leaves_idle_ones_alone(catalog, requests, tmp_path, capsys):
    start, out = tmp_path / "start.toml", tmp_path / "tuned.toml"
    start.write_text('[belief]\nprior = 0.0\n[shop.answers]\nreturns = "Within \\"30\\" days"\n')
    flags = [f"--catalog={catalog}", f"--sessions={requests}", f"--config={start}", f"--out={out}"]
    assert (
        main(["tune", *flags, "--trials=4", "--only=belief.prior", "--only=belief.retracted", "--json"]) == 0
    )
    report, written = json.loads(capsys.readouterr().out), tomllib.loads(out.read_text())
    assert report["fitted"]["after"] > report["fitted"]["before"]
    assert report["held_out"][0]["difference"]["mean"] > 0
    assert written["belief"].keys() == {"prior"}
    assert Config.load(out) == Config.load(start).changed({"belief.prior": written["belief"]["prior"]})


@pytest.mark.parametrize(
    "settings", ["[policy.answers]\nother = 0.4\ncolor = 0.1", '[catalog.files."a.csv"]\ncurrency = "EUR"']
)
def test_the_tuned_file_keeps_the_tables_of_the_config_it_started_from(catalog, requests, tmp_path, settings):
    start, out = tmp_path / "start.toml", tmp_path / "tuned.toml"
    start.write_text(settings)
    tune([Suite(catalog, requests)], start, out=out, trials=1, only=["belief.prior"])
    assert Config.load(out) == Config.load(start)


def test_the_same_seed_tunes_alike(catalog, requests):
    suites = [Suite(catalog, requests), Suite(catalog, count=12, targets="even")]
    assert tune(suites, trials=3, only=["belief"]) == tune(suites, trials=3, only=["belief"])


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--only=belief.prio", "'belief.prio' cannot be tuned; these can:"),
        ("--held-out=1", "between 0 and 1"),
        ("--trials=0", "at least one trial"),
        ("--count=1", "too few different targets"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(catalog, tmp_path, capsys, flag, cause):
    assert main(["tune", f"--catalog={catalog}", f"--out={tmp_path / 'tuned.toml'}", flag]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "tuned.toml").exists()


def test_without_the_extra_it_says_how_to_install_it(catalog, monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(ImportError, match=r"\.\[tune\]"):
        tune([Suite(catalog)])
