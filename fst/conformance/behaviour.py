"""Holds any agent with the benchmark's `reset` and `respond` to the laws of behaviour."""

import random
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from attrs import frozen

from shopwalker.fst.conformance.conduct import CONDUCT, Bench, Conduct, Trial, cuts, finds_described_product
from shopwalker.fst.conformance.contract import Agent
from shopwalker.fst.conformance.failure import LawBroken, shrunk
from shopwalker.fst.conformance.shop import write_catalog
from shopwalker.fst.conformance.talk import VOICES, AgentFault

TRIALS = 12  # of each law, in each voice


@frozen
class Findings:
    """`voices` are those in which the agent was judged, and `broken` holds each broken law's failure."""

    voices: tuple[str, ...]
    waived: tuple[str, ...]
    broken: Mapping[str, LawBroken]

    def verdict(self, law: str) -> str:
        return "waived" if law in self.waived else "broken" if law in self.broken else "holds"

    def to_data(self) -> dict[str, Any]:
        return {
            "ok": not self.broken,
            "voices": list(self.voices),
            "laws": {law.name: self.verdict(law.name) for law in CONDUCT},
            "failures": {
                name: {"fault": failure.place, "conversation": list(failure.conversation)}
                for name, failure in self.broken.items()
            },
        }


def check_behaviour(
    agent: Callable[[str], Agent], *, waive: Iterable[str] = (), examples: int = TRIALS, seed: int = 0
) -> None:
    """Make an `agent` from the path of the kit's own catalog, and raise `LawBroken` if it breaks a law.

    The message holds each broken law with the shortest conversation that was found for it.
    """
    failures = list(examine(agent, waive, examples, seed).broken.values())
    if failures:
        failures[0].more += [f"\nAlso {failure}" for failure in failures[1:]]
        raise failures[0]


def examine(
    make: Callable[[str], Agent], waive: Iterable[str] = (), examples: int = TRIALS, seed: int = 0
) -> Findings:
    waived, names = tuple([waive] if isinstance(waive, str) else waive), [law.name for law in CONDUCT]
    if unknown := [name for name in waived if name not in names]:
        raise ValueError(f"no law of behaviour is named {unknown[0]!r}; they are {', '.join(names)}")
    if examples < 1:
        raise ValueError(f"examples must be at least 1, not {examples}")
    if not callable(make):
        raise TypeError(f"give what makes an agent from a catalog's path, such as its class, not {make!r}")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        catalog = str(write_catalog(Path(folder)))
        bench = Bench(make(catalog), make(catalog))

        def trials(law: Conduct) -> list[Trial]:
            chance = random.Random(f"{seed} {law.name}")
            return [law.trial(chance) for _ in range(examples)]

        def speaks(voice: str) -> bool:
            failed = [
                _failure(finds_described_product, bench, voice, each)
                for each in trials(finds_described_product)
            ]
            return 2 * failed.count(None) >= len(failed)

        voices = tuple(filter(speaks, VOICES)) or VOICES
        # The agent that has heard nothing yet is the one on which a leak shows best.
        bench.agent, bench.twin = bench.twin, bench.agent
        found = (_shortest(law, bench, voices, trials(law)) for law in CONDUCT if law.name not in waived)
        return Findings(voices, waived, {failure.law: failure for failure in found if failure})


def _shortest(law: Conduct, bench: Bench, voices: Iterable[str], trials: list[Trial]) -> LawBroken | None:
    for trial in sorted(trials, key=lambda trial: sum(map(len, trial.scripts))):
        for voice in voices:
            if failure := _failure(law, bench, voice, trial):
                return shrunk(trial, failure, cuts, partial(_play, law, bench, voice))[1]
    return None


def _failure(law: Conduct, bench: Bench, voice: str, trial: Trial) -> LawBroken | None:
    try:
        _play(law, bench, voice, trial)
    except LawBroken as failure:
        return failure
    return None


def _play(law: Conduct, bench: Bench, voice: str, trial: Trial) -> None:
    bench.transcript = []
    try:
        fault, cause = trial.fault(bench, voice, *trial.scripts), None
    except AgentFault as error:
        fault, cause = str(error), error.__cause__
    if fault:
        raise LawBroken(law.name, law.words, f"{voice}: {fault}", bench.transcript) from cause
