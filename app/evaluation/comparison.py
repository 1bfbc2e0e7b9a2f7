"""Our engine and other agents on the same sessions."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import asdict

from shopwalker.config import Config, as_config
from shopwalker.evaluation.metrics import difference, summary
from shopwalker.evaluation.play import PlayedSample
from shopwalker.evaluation.run_file import FORMAT, VERSION, check_writable
from shopwalker.evaluation.samples import SampleKind
from shopwalker.evaluation.suite import Place, Suite
from shopwalker.evaluation.suite_runner import Player, Rival, SuiteRunner, load_rival
from shopwalker.terminal import progress


def evaluate(
    suite: Suite,
    config: Config | str | Path | None = None,
    *,
    agents: Sequence[Rival] = (),
    baseline: bool = True,
    workers: int = 1,
    out: Place | None = None,
) -> dict[str, Any]:
    """Play our engine, the starter (if `baseline`) and `agents`, and give the report as plain data.

    `out` also gets every session, with the engine's explanation of each of its turns.
    """
    config = as_config(config)
    for agent in agents:
        load_rival(agent)
    if out:
        check_writable(Path(out), [*suite.catalog, suite.sessions])
    with SuiteRunner(suite, config, workers) as runner:
        if runner.kind is SampleKind.CASES and agents:
            raise ValueError("state cases look inside Shopwalker's state, so other agents cannot play them")
        starter = ["starter"] if baseline and runner.kind is not SampleKind.CASES else []
        players: list[Player] = list(dict.fromkeys([*starter, *agents]))
        results = [play_all(runner, player, _name(player), bool(out)) for player in [config, *players]]
        report = _conditions(runner, config)
        report["agents"] = [
            {
                "name": _name(player),
                **summary(played, runner.kind, suite.seed),
                "difference": None if player is config else difference(played, results[0], suite.seed),
            }
            for player, played in zip([config, *players], results, strict=True)
        ]
        if out:
            Path(out).write_text(json.dumps(_in_full(report, results, runner)), encoding="utf-8")
    return report


def play_all(runner: SuiteRunner, player: Player, label: str, explain: bool = False) -> list[PlayedSample]:
    return list(progress(runner.play(player, explain=explain), label, total=len(runner.samples)))


def _name(player: Player) -> str:
    if isinstance(player, Config):
        return "shopwalker"
    return player if isinstance(player, str) else getattr(player, "__name__", repr(player))


def _conditions(runner: SuiteRunner, config: Config) -> dict[str, Any]:
    """All that is needed to repeat the run."""
    suite = runner.suite
    return {
        "format": FORMAT,
        "version": VERSION,
        "kind": runner.kind.value,
        "seed": suite.seed,
        "config": config.to_data(),
        "catalog": {
            "paths": list(map(str, suite.catalog)),
            "digest": runner.digest,
            "products": len(runner.local.ids),
        },
        "suite": {
            "sessions": str(suite.sessions) if suite.sessions else None,
            "count": len(runner.samples),
            "targets": None if suite.sessions else suite.targets,
            "reword": suite.reword,
            "drop_prices": suite.drop_prices,
        },
    }


def _in_full(
    report: dict[str, Any], results: list[list[PlayedSample]], runner: SuiteRunner
) -> dict[str, Any]:
    named = {key for played in results for one in played for turn in one.turns for key in turn.shown}
    named.update(sample.target for sample in runner.samples if sample.target)
    return report | {
        "agents": [
            agent | {"sessions": list(map(asdict, played))}
            for agent, played in zip(report["agents"], results, strict=True)
        ],
        "titles": {key: runner.local.engine.catalog[key].title for key in sorted(named)},
    }
