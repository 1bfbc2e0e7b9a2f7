"""Time the engine beside the starter in one run: python -m shopwalker.evaluation.speed"""

import argparse
import json
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from attrs import asdict, evolve, frozen

from shopwalker import Agent, Config, Engine
from shopwalker.commands import options
from shopwalker.evaluation import starter
from shopwalker.evaluation.comparison import play_all
from shopwalker.evaluation.launches import OURS, SEMANTIC, STARTER, first_reply
from shopwalker.evaluation.metrics import latency
from shopwalker.evaluation.samples import draw_samples
from shopwalker.evaluation.suite import Suite, write_rows
from shopwalker.evaluation.suite_runner import DRAWN, SuiteRunner
from shopwalker.evaluation.yardsticks import read_queries, yardsticks
from shopwalker.extras import MissingExtra
from shopwalker.retrieval.card import shelf
from shopwalker.retrieval.product import Product
from shopwalker.terminal import print_table, progress

REPEATS = 3
GROWTH = 10
MESSAGES = 1000


@frozen
class Figure:
    """`ours` beside a `reference`: the starter unless the name says what else. Some have no target."""

    name: str
    unit: str
    ours: float
    reference: float
    most: float | None = None
    most_ratio: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.reference if self.reference else float("nan")

    @property
    def met(self) -> bool | None:
        if self.most:
            return self.ours <= self.most
        return self.ratio <= self.most_ratio if self.most_ratio else None


def starts(rows: Path, config: str, semantic: bool) -> Iterator[Figure]:
    with TemporaryDirectory() as cache:
        built = first_reply(OURS, rows, config, cache)
        pairs = [
            (first_reply(OURS, rows, config, cache), first_reply(STARTER, rows, starter.__file__, cache))
            for _ in progress(range(REPEATS), "New processes")
        ]
        embedded = first_reply(SEMANTIC, rows, config, cache) if semantic else None
    seconds, theirs = (median(run.seconds for run in runs) for runs in zip(*pairs, strict=True))
    peak, their_peak = (median(run.megabytes for run in runs) for runs in zip(*pairs, strict=True))
    yield Figure("first index build", "s", built.seconds, theirs, most_ratio=5)
    yield Figure("first reply, cached index", "s", seconds, theirs, most_ratio=0.15)
    if peak:
        yield Figure("peak memory, index build", "MB", built.megabytes, their_peak, most=500)
        yield Figure("peak memory, cached index", "MB", peak, their_peak, most=150)
    if embedded:
        yield Figure(
            "embedding, against the index build", "s", embedded.seconds, built.seconds, most_ratio=15
        )


def turns(runner: SuiteRunner, name: str, config: Config, semantic: bool, most: float) -> Iterator[Figure]:
    ours, theirs = (latency(play_all(runner, player, name)) for player in (config, "starter"))
    yield Figure(f"median turn, {name}", "ms", ours["median"], theirs["median"], most_ratio=most)
    yield Figure(f"p99 turn, {name}", "ms", ours["p99"], theirs["p99"], most_ratio=1)
    if semantic:
        # A new engine, whose caches have not heard these sessions.
        with SuiteRunner(runner.suite, config) as fresh:
            fresh.samples = runner.samples
            ours = latency(play_all(fresh, config.changed({"semantic.enabled": True}), f"{name}, semantic"))
        yield Figure(f"p99 turn, {name}, semantic", "ms", ours["p99"], theirs["p99"], most_ratio=1)


def keywords(catalog: str, queries: str, config: Config) -> Iterator[Figure]:
    """A whole first turn, from reading to the question, against a bare search for ten titles."""
    engine, asked = Engine.open(catalog, config), read_queries(Path(queries))

    def timed(search: Callable[[str], object]) -> float:
        times = []
        for query in progress(asked, "Queries"):
            started = time.perf_counter()
            search(query)
            times.append(1000 * (time.perf_counter() - started))
        return median(times)

    ours = timed(lambda query: engine.start().say(query))
    with yardsticks([product.title for product in engine.catalog]) as searches:
        for name, search in searches.items():
            yield Figure(f"median keyword query, against {name}", "ms", ours, timed(search))


def growth(
    suites: Sequence[Suite], products: Sequence[Product], config: Config, path: str
) -> Iterator[Figure]:
    """Against a tenth of the rows. A build may cost ten times as much, and a turn twice."""
    copies = (evolve(p, id=f"{p.id}-{n}" if n else p.id) for n in range(GROWTH) for p in products)
    sizes = []
    with TemporaryDirectory() as folder:
        os.environ["SHOPWALKER_CACHE"] = folder
        for rows in (
            write_rows(copies, Path(folder, "n.jsonl")),
            write_rows(products, Path(folder, "1.jsonl")),
        ):
            built, opened = (first_reply(OURS, rows, path, folder) for _ in range(2))
            sizes.append([built.seconds, opened.seconds, opened.megabytes])
            for suite in suites:
                with SuiteRunner(evolve(suite, catalog=rows), config) as grown:
                    sizes[-1].append(latency(play_all(grown, config, "Growth"))["median"])
    names = [("index build", "s", GROWTH), ("first reply", "s", GROWTH), ("peak memory", "MB", GROWTH)]
    names += [(f"median turn, {suite.name}", "ms", 2) for suite in suites]
    for (name, unit, most), more, fewer in zip(names, *sizes, strict=True):
        yield Figure(f"{name}, {GROWTH * len(products):,} rows", unit, more, fewer, most_ratio=most)


def long_conversations(engine: Engine, config: Config) -> Iterator[Figure]:
    """Conversations of 100 turns against those of 10, costed per conversation. Each turn has a new word."""
    spellings = engine.vocabulary.spellings
    common = sorted((word for word in spellings if len(word) > 3), key=spellings.__getitem__, reverse=True)
    words = list(islice(cycle(common), 2 * MESSAGES))
    costs = []
    for length, own in ((10, words[::2]), (100, words[1::2])):
        agent, messages = Agent(engine, config), Random(0).sample(own, len(own))
        seconds, size = 0.0, 0
        for start in range(0, len(messages), length):
            agent.reset("long", {})
            started = time.perf_counter()
            for turn, word in enumerate(messages[start : start + length], 1):
                agent.respond("long", f"it should also be {word}", turn, 10)
            seconds += time.perf_counter() - started
            size += len(json.dumps(agent.session("long").save()))
        costs.append([total * length / len(messages) for total in (1000 * seconds, size / 1000)])
    for name, unit, short, long in zip(("time", "saved size"), ("ms", "kB"), *costs, strict=True):
        yield Figure(f"{name}, 100 turns", unit, long, short, most_ratio=GROWTH + 1)


def measure(args: argparse.Namespace) -> Iterator[Figure]:
    config, config_path = options.config(args), str(args.config or "")
    suites = [Suite(options.catalogs(args), path, count=args.count) for path in args.sessions or [None]]
    if args.queries:
        yield from keywords(args.queries[0], args.queries[1], config)
    for suite in suites:
        with SuiteRunner(suite, config) as runner:
            yield from turns(
                runner, suite.name, config, args.semantic, 0.2 if runner.samples[0].script else 0.07
            )
    with SuiteRunner(suites[0], config) as runner:
        products = list(runner.local.engine.catalog)
        [(largest, size)] = Counter(map(shelf, products)).most_common(1)
        shelved = [product for product in products if shelf(product) == largest]
        runner.samples = draw_samples(shelved, args.count or DRAWN, "even", 0)
        yield from turns(runner, f"shelf of {size:,}", config, args.semantic, 0.1)
        yield from starts(runner.rows, config_path, args.semantic)
        if args.growth:
            yield from long_conversations(runner.local.engine, config)
            yield from growth(suites, products, config, config_path)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m shopwalker.evaluation.speed", description=__doc__)
    options.add_catalog(parser)
    options.add_config(parser)
    options.add_json(parser)
    parser.add_argument("--sessions", action="append", metavar="FILE", help="sessions to time; repeatable")
    parser.add_argument("--count", type=int, metavar="N", help="play only N sessions of each set")
    parser.add_argument("--semantic", action="store_true", help="also time turns with semantic.enabled")
    parser.add_argument("--growth", action="store_true", help="also try ten times the rows and the turns")
    parser.add_argument("--queries", nargs=2, metavar=("CATALOG", "FILE"), help="also time keyword queries")
    args = parser.parse_args(argv)
    try:
        measures = list(measure(args))
    except (ValueError, OSError, MissingExtra) as error:
        parser.exit(2, f"{error}\n")
    if args.json:
        print(json.dumps([asdict(m) | {"ratio": m.ratio, "met": m.met} for m in measures], indent=2))
    else:
        print_table(["Measure", "Ours", "Reference", "Ratio", "At most", "Met"], list(map(_row, measures)))


def _row(m: Figure) -> list[str]:
    limit = f"{m.most} {m.unit}" if m.most else f"{m.most_ratio:.2f}" if m.most_ratio else ""
    sides = (f"{side:.2f} {m.unit}" for side in (m.ours, m.reference))
    return [m.name, *sides, f"{m.ratio:.3f}", limit, {True: "yes", False: "no", None: ""}[m.met]]


if __name__ == "__main__":
    main()
