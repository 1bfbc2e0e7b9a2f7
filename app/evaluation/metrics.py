"""Scores with bootstrap intervals, as plain data."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from shopwalker.evaluation.play import PlayedSample
from shopwalker.evaluation.samples import SampleKind
from shopwalker.retrieval.card import TURNS

RESAMPLES = 2000


def interval(values: Sequence[float], seed: int) -> list[float]:
    """The percentile bootstrap's 95% interval for the mean."""
    rng, array = np.random.default_rng(abs(seed)), np.array(values)
    means = [array[rng.integers(len(array), size=len(array))].mean() for _ in range(RESAMPLES)]
    return [float(end) for end in np.percentile(means, [2.5, 97.5])]


def mean_score(played: Sequence[PlayedSample]) -> float:
    return fmean(one.score for one in played)


def difference(
    played: Sequence[PlayedSample], reference: Sequence[PlayedSample], seed: int
) -> dict[str, Any]:
    """How much better `played` did than `reference`, session by session."""
    gains = [one.score - other.score for one, other in zip(played, reference, strict=True)]
    return {"mean": fmean(gains), "interval": interval(gains, seed)}


def latency(played: Sequence[PlayedSample]) -> dict[str, float]:
    milliseconds = np.percentile([1000 * turn.seconds for one in played for turn in one.turns], [50, 99, 100])
    return dict(zip(("median", "p99", "max"), map(float, milliseconds), strict=True))


def summary(played: Sequence[PlayedSample], kind: SampleKind, seed: int) -> dict[str, Any]:
    turns = [turn for one in played for turn in one.turns]
    return {
        "overall": _metrics(played, kind, seed),
        "scenarios": {
            scenario: _metrics([one for one in played if one.scenario == scenario], kind, seed)
            for scenario in sorted({one.scenario for one in played})
        },
        "latency_ms": latency(played),
        "errors": sum(turn.error is not None for turn in turns),
        "first_error": next((turn.error for turn in turns if turn.error), None),
        "usage": {
            "prompt_tokens": sum(turn.tokens[0] for turn in turns),
            "completion_tokens": sum(turn.tokens[1] for turn in turns),
        },
        "failures": [
            {"id": one.id, "said": [turn.message for turn in one.turns], "problems": list(one.problems)}
            for one in played
            if one.problems
        ],
    }


def _metrics(played: Sequence[PlayedSample], kind: SampleKind, seed: int) -> dict[str, Any]:
    scores = [one.score for one in played]
    metrics = {"count": len(played), "score": fmean(scores), "interval": interval(scores, seed)}
    if kind is SampleKind.SESSIONS:
        metrics["hit_rate"] = fmean(one.rank is not None for one in played)
        metrics["mrr"] = fmean(1 / one.rank if one.rank else 0 for one in played)
        metrics["mttc"] = fmean(one.hit_turn or TURNS + 1 for one in played)
    return metrics
