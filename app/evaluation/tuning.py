"""Fitting the settings to sessions with Optuna."""

import random
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from typing import Any

from attrs import fields_dict, has

from shopwalker.config import Config, as_config
from shopwalker.evaluation.metrics import difference, mean_score
from shopwalker.evaluation.run_file import check_writable
from shopwalker.evaluation.suite import Place, Suite
from shopwalker.evaluation.suite_runner import SuiteRunner
from shopwalker.evaluation.tunables import ranges
from shopwalker.extras import needs
from shopwalker.state.codec import unstructure
from shopwalker.terminal import progress

# A trial plays the fitting sessions in this many rounds, and may be given up after each but the last.
ROUNDS = 5


def tune(
    suites: Sequence[Suite],
    config: Config | str | Path | None = None,
    *,
    out: Place | None = None,
    trials: int = 100,
    held_out: float = 0.3,
    only: Sequence[str] = (),
    workers: int = 1,
) -> dict[str, Any]:
    """Maximise the mean of the suites' scores, and report on targets that no trial has played.

    `only` names keys or sections to tune. `out` gets `config` with the fitted values, as TOML.
    """
    with needs("tune"):
        import tomli_w
    config = as_config(config)
    if trials < 1 or not suites:
        raise ValueError("tuning needs at least one trial and one suite")
    if not 0 < held_out < 1:
        raise ValueError(f"the share held out must lie between 0 and 1, not {held_out}")
    if out:
        check_writable(Path(out), [path for suite in suites for path in (*suite.catalog, suite.sessions)])
    space, seed = _space(config, only), suites[0].seed
    with ExitStack() as stack:
        runners = [stack.enter_context(SuiteRunner(suite, config, workers)) for suite in suites]
        fitting, held = zip(*(split(runner, held_out, seed) for runner in runners), strict=True)
        values, search = _search(config, space, list(zip(runners, fitting, strict=True)), trials, seed)
        tuned = config.changed(values)
        if out:
            Path(out).write_text(tomli_w.dumps(_changes(tuned, Config())), "utf-8")
        results = []
        for runner, numbers in zip(runners, held, strict=True):
            before, after = (list(runner.play(player, numbers)) for player in (config, tuned))
            results.append(
                {
                    "name": runner.suite.name,
                    "count": len(numbers),
                    "before": mean_score(before),
                    "after": mean_score(after),
                    "difference": difference(after, before, seed),
                }
            )
    settings = {key: {"before": space[key][0], "after": values.get(key, space[key][0])} for key in space}
    return {"seed": seed, **search, "settings": settings, "held_out": results}


def split(runner: SuiteRunner, share: float, seed: int) -> tuple[list[int], list[int]]:
    """The samples to fit on and those held out. A target falls on one side, whatever suite it is in."""
    fitting: list[int] = []
    held: list[int] = []
    for number, sample in enumerate(runner.samples):
        lot = random.Random(f"{seed}\0{sample.target or sample.id}").random()
        (held if lot < share else fitting).append(number)
    if not fitting or not held:
        raise ValueError(f"{runner.suite.name} has too few different targets to hold {share:.0%} of them out")
    random.Random(seed).shuffle(fitting)
    return fitting, held


def _space(config: Config, only: Sequence[str]) -> dict[str, tuple[Any, Any, Any]]:
    tunable = ranges(config)
    space = {}
    for name in only:
        named = {key: span for key, span in tunable.items() if f"{key}.".startswith(f"{name}.")}
        if not named:
            raise ValueError(f"{name!r} cannot be tuned; these can: {', '.join(tunable)}")
        space.update(named)
    return space or tunable


def _search(
    config: Config,
    space: Mapping[str, tuple[Any, Any, Any]],
    fitting: Sequence[tuple[SuiteRunner, list[int]]],
    trials: int,
    seed: int,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The best values found, none if no trial beats `config`, and an account of the search."""
    with needs("tune"):
        import optuna

    def score(player: Config, trial: optuna.Trial | None = None) -> float:
        scores: list[list[float]] = [[] for _ in fitting]
        for step in range(ROUNDS):
            for (runner, numbers), found in zip(fitting, scores, strict=True):
                found += [one.score for one in runner.play(player, numbers[step::ROUNDS])]
            if trial and step < ROUNDS - 1:
                trial.report(fmean(map(fmean, scores)), step)
                if trial.should_prune():
                    raise optuna.TrialPruned
        return fmean(map(fmean, scores))

    def objective(trial: optuna.Trial) -> float:
        values = {
            key: trial.suggest_int(key, low, high)
            if all(isinstance(number, int) for number in (value, low, high))
            else trial.suggest_float(key, low, high)
            for key, (value, low, high) in space.items()
        }
        return score(config.changed(_rounded(values)), trial)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(
        direction="maximize",
        sampler=optuna.samplers.TPESampler(seed=seed % 2**32),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=3),
    )
    # The search starts from the settings in force, as far as they lie within their ranges.
    study.enqueue_trial({key: min(max(value, low), high) for key, (value, low, high) in space.items()})
    before = score(config)
    for _ in progress(range(trials), "Tuning"):
        study.optimize(objective, n_trials=1)
    values, best = (
        (_rounded(study.best_params), study.best_value) if study.best_value > before else ({}, before)
    )
    # The search also moves settings that these sessions say nothing about. Each change must earn its place.
    for key in progress(list(values), "Checking each change"):
        others = {other: value for other, value in values.items() if other != key}
        if (without := score(config.changed(others))) >= best:
            values, best = others, without
    return values, {
        "trials": trials,
        "pruned": sum(trial.state is optuna.trial.TrialState.PRUNED for trial in study.trials),
        "fitted": {"count": sum(len(numbers) for _, numbers in fitting), "before": before, "after": best},
    }


def _rounded(values: Mapping[str, Any]) -> dict[str, Any]:
    """Four figures are plenty, and trials play the very values that the file will hold."""
    return {
        key: float(f"{value:.4g}") if isinstance(value, float) else value for key, value in values.items()
    }


def _changes(section: Any, defaults: Any) -> dict[str, Any]:
    """The settings that differ. A table of the user's own keys stays whole, for it replaces the default."""
    pairs = {name: (getattr(section, name), getattr(defaults, name)) for name in fields_dict(type(section))}
    return {
        name: _changes(value, default) if has(type(value)) else _without_none(unstructure(value))
        for name, (value, default) in pairs.items()
        if value is not None and value != default
    }


def _without_none(data: Any) -> Any:
    """TOML says "none" by leaving a key out."""
    if not isinstance(data, dict):
        return data
    return {key: _without_none(value) for key, value in data.items() if value is not None}
