"""What each part of the engine is worth."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from shopwalker.config import Config, as_config
from shopwalker.evaluation.comparison import play_all
from shopwalker.evaluation.metrics import difference, mean_score
from shopwalker.evaluation.suite import Suite
from shopwalker.evaluation.suite_runner import SuiteRunner
from shopwalker.evaluation.tunables import switches
from shopwalker.extras import MissingExtra


def ablate(
    suites: Sequence[Suite], config: Config | str | Path | None = None, *, workers: int = 1
) -> dict[str, Any]:
    """Flip each part in turn. A result's `difference` is the flipped engine's score less the whole one's."""
    config = as_config(config)
    flips = switches(config)
    parts: dict[str, dict[str, Any]] = {
        key: {"key": key, "turned": "off" if on else "on", "value": value, "skipped": None, "results": []}
        for key, (on, value) in flips.items()
    }
    scores = []
    for suite in suites:
        with SuiteRunner(suite, config, workers) as runner:
            whole = play_all(runner, config, suite.name)
            scores.append({"name": suite.name, "count": len(whole), "score": mean_score(whole)})
            for key, part in parts.items():
                try:
                    played = play_all(runner, config.changed({key: part["value"]}), f"{suite.name}: {key}")
                except MissingExtra as error:
                    part["skipped"] = str(error)
                else:
                    gain = difference(played, whole, suite.seed)
                    part["results"].append({"score": mean_score(played), "difference": gain})
    return {"suites": scores, "parts": list(parts.values())}
