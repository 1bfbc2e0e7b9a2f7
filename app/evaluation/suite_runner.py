"""A suite made ready to play, in this process or in several."""

import importlib
import multiprocessing
import os
import random
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, redirect_stdout
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from attrs import evolve

from shopwalker import Agent, Config, Engine
from shopwalker.evaluation.play import Contestant, PlayedSample, play
from shopwalker.evaluation.samples import EvaluationSample, SampleKind, draw_samples, read_samples
from shopwalker.evaluation.shoppers import Quoting, Reciting, Scripted, Shopper
from shopwalker.evaluation.suite import Suite, without_most_prices, write_rows
from shopwalker.evaluation.wordings import Wording
from shopwalker.retrieval.index import open_index
from shopwalker.terminal import progress

DRAWN = 200
BUILT_IN = {
    "starter": "shopwalker.evaluation.starter:Starter",
    "leaders": "shopwalker.evaluation.leaders:Leaders",
}

# Someone else's agent: `module:Class`, a built-in name, or whatever makes one from a catalog's path.
Rival = str | Callable[[str], Contestant]
# Our own engine plays under a Config.
Player = Config | Rival


def load_rival(rival: Rival) -> Callable[[str], Contestant]:
    if not isinstance(rival, str):
        return rival
    module, _, name = BUILT_IN.get(rival, rival).partition(":")
    if not module or not name or module.startswith("."):
        raise ValueError(f"an agent is named as module:Class, starter or leaders, not as {rival!r}")
    # A console script, unlike `python -m`, does not look in the working directory.
    if os.getcwd() not in sys.path:
        sys.path.insert(0, os.getcwd())
    try:
        with redirect_stdout(sys.stderr):
            make: Callable[[str], Contestant] = getattr(importlib.import_module(module), name)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise ValueError(f"cannot load the agent {rival}: {error}") from error
    return make


class SampleRunner:
    """Plays samples in one process. It keeps the latest agent, so each is built once for all its sessions."""

    def __init__(self, suite: Suite, paths: Sequence[Path], config: Config) -> None:
        self._suite = suite
        self.engine = Engine.open(list(paths) or None, config)
        self.ids = frozenset(product.id for product in self.engine.catalog)
        self._latest: tuple[Player, Contestant] | None = None

    def play(
        self, player: Player, rows: str, explain: bool, numbered: tuple[int, EvaluationSample]
    ) -> PlayedSample:
        number, sample = numbered
        # What an agent prints must not end up in a report that a program reads.
        with redirect_stdout(sys.stderr):
            if not self._latest or self._latest[0] != player:
                self._latest = player, self._agent(player, rows, sample.kind)
            # Not the sample's id, from which the override turn can be worked out.
            return play(
                self._latest[1], f"session-{number}", sample, self._shopper(sample), self.ids, explain
            )

    def _agent(self, player: Player, rows: str, kind: SampleKind) -> Contestant:
        if not isinstance(player, Config):
            return load_rival(player)(rows)
        objective = {} if kind is SampleKind.SESSIONS else {"policy.objective": "storefront"}
        config = evolve(player.changed(objective), strict=True, catalog=self.engine.config.catalog)
        return Agent(self.engine, config)

    def _shopper(self, sample: EvaluationSample) -> Shopper:
        if sample.lines or sample.target is None:
            return Reciting(sample.lines)
        if sample.script:
            return Scripted(sample, sample.script)
        rng = random.Random(f"{self._suite.seed}\0{sample.id}") if self._suite.reword else None
        return Quoting(sample, self.engine.catalog[sample.target], Wording(rng))


class SuiteRunner(ExitStack):
    """A context that holds a suite's engine, samples, temporary files and worker processes."""

    def __init__(self, suite: Suite, config: Config, workers: int = 1) -> None:
        super().__init__()
        if workers < 1:
            raise ValueError(f"workers must be at least 1, not {workers}")
        self.suite, self._config, self._workers = suite, config, workers
        read = read_samples(suite.sessions)[: suite.count] if suite.sessions else None
        self._paths = suite.catalog
        self.local = SampleRunner(suite, self._paths, config)
        catalog = self.local.engine.catalog
        self.digest = catalog.digest
        self.samples = read or draw_samples(list(catalog), suite.count or DRAWN, suite.targets, suite.seed)
        self.kind = self.samples[0].kind
        if lost := [s for s in self.samples if s.target is not None and s.target not in self.local.ids]:
            raise ValueError(
                f"{suite.sessions}: {len(lost)} of {len(self.samples)} targets are not in the catalog, "
                f"first {lost[0].target!r} ({lost[0].id}); is this the catalog that the file was made for?"
            )
        # A misspelt id under `absent` would pass for ever.
        for sample in self.samples:
            if unknown := [id for turn in sample.labelled for id in turn.ids() if id not in catalog]:
                raise ValueError(f"{suite.sessions}: {unknown[0]!r} ({sample.id}) is not in the catalog")

    def __enter__(self) -> Self:
        if self.suite.drop_prices:
            products = without_most_prices(list(self.local.engine.catalog), self.suite.seed)
            self._paths = (write_rows(products, self._scratch()),)
            # How the user's file is read has no bearing on the copy.
            self._config = evolve(self._config, catalog=Config().catalog)
            self.local = SampleRunner(self.suite, self._paths, self._config)
        return self

    def play(
        self, player: Player, numbers: Iterable[int] | None = None, explain: bool = False
    ) -> Iterator[PlayedSample]:
        """Play the samples with these numbers, or all, giving the results in that order."""
        numbered = [(n, self.samples[n]) for n in (range(len(self.samples)) if numbers is None else numbers)]
        rows = "" if isinstance(player, Config) else str(self.rows)
        if self._workers == 1:
            return map(partial(self.local.play, player, rows, explain), numbered)
        chunk = 1 + len(numbered) // (8 * self._workers)
        return self._pool.map(partial(_play_in_worker, player, rows, explain), numbered, chunksize=chunk)

    @cached_property
    def rows(self) -> Path:
        """The catalog as one file in the benchmark's format: the user's own, if its rows are sound."""
        if len(self._paths) == 1 and self._paths[0].name.endswith((".jsonl", ".jsonl.gz")):
            [report] = open_index(
                self._paths, self._config.catalog, self._config.load_schema(), progress
            ).reports
            if not report.skipped:
                return self._paths[0]
        return write_rows(self.local.engine.catalog, self._scratch())

    def _scratch(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory()), "catalog.jsonl")

    @cached_property
    def _pool(self) -> ProcessPoolExecutor:
        # A forked child would inherit the index's locks without the threads that hold them.
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(
            self._workers, context, _start_worker, (self.suite, self._paths, self._config)
        )
        self.callback(pool.shutdown, cancel_futures=True)
        return pool


_worker: SampleRunner


def _start_worker(suite: Suite, paths: Sequence[Path], config: Config) -> None:
    global _worker
    _worker = SampleRunner(suite, paths, config)


def _play_in_worker(
    player: Player, rows: str, explain: bool, numbered: tuple[int, EvaluationSample]
) -> PlayedSample:
    return _worker.play(player, rows, explain, numbered)
