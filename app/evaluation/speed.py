"""Time the engine beside the starter in one run: python -m shopwalker.evaluation.speed"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from attrs import asdict, evolve, frozen

from shopwalker import Agent, Config
from shopwalker.commands import options
from shopwalker.evaluation import starter
from shopwalker.evaluation.arena import DRAWN, Arena
from shopwalker.evaluation.comparison import play_all
from shopwalker.evaluation.metrics import latency
from shopwalker.evaluation.samples import draw_samples
from shopwalker.evaluation.suite import Suite, write_rows
from shopwalker.extras import MissingExtra
from shopwalker.retrieval.card import shelf
from shopwalker.terminal import print_table, progress

# Each is run as a new process, given the catalog and one more path. VmHWM is the peak resident size since
# exec; getrusage would report this process's, which a child inherits.
OURS = "from shopwalker import Agent; agent = Agent(sys.argv[1], sys.argv[2] or None)"
STARTER = "import runpy; agent = runpy.run_path(sys.argv[2])['Starter'](sys.argv[1])"
FIRST_REPLY = """
agent.reset("probe", {})
agent.respond("probe", "I need black leather boots under $80", 1, 10)
print(flush=True)
if sys.platform == "linux":
    print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
REPEATS = 3
GROWTH = 10
MESSAGES = 1000


@frozen
class Measure:
    """`ours` beside a `reference`: the starter or, for growth, ourselves at a tenth of the size."""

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
    def met(self) -> bool:
        return self.ours <= self.most if self.most else self.ratio <= (self.most_ratio or 0)


def starts(rows: Path, config: str) -> Iterator[Measure]:
    with TemporaryDirectory() as cache:
        built, _ = _first_reply(OURS, rows, config, cache)
        pairs = [
            (_first_reply(OURS, rows, config, cache), _first_reply(STARTER, rows, starter.__file__, cache))
            for _ in progress(range(REPEATS), "New processes")
        ]
    (seconds, peak), (their_seconds, their_peak) = (
        map(median, zip(*runs, strict=True)) for runs in zip(*pairs, strict=True)
    )
    yield Measure("first index build", "s", built, their_seconds, most_ratio=6)
    yield Measure("first reply, cached index", "s", seconds, their_seconds, most_ratio=1 / 4)
    if peak:
        yield Measure("peak memory, cached index", "MB", peak, their_peak, most=250)


def turns(arena: Arena, name: str, config: Config, semantic: bool) -> Iterator[Measure]:
    ours, theirs = (latency(play_all(arena, player, name)) for player in (config, "starter"))
    most = 1 / 3 if arena.samples[0].script else 1 / 10
    yield Measure(f"median turn, {name}", "ms", ours["median"], theirs["median"], most_ratio=most)
    yield Measure(f"p99 turn, {name}", "ms", ours["p99"], theirs["p99"], most_ratio=1)
    if semantic:
        # A new engine, whose caches have not heard these sessions.
        with Arena(arena.suite, config) as fresh:
            fresh.samples = arena.samples
            ours = latency(play_all(fresh, config.changed({"semantic.enabled": True}), f"{name}, semantic"))
        yield Measure(f"p99 turn, {name}, semantic", "ms", ours["p99"], theirs["p99"], most_ratio=1)


def growth(arena: Arena, config: Config, config_path: str) -> Iterator[Measure]:
    """Ten times the rows should cost at most ten times as much."""
    products = list(arena.court.engine.catalog)
    copies = (evolve(p, id=f"{p.id}-{n}" if n else p.id) for n in range(GROWTH) for p in products)
    sizes = []
    with TemporaryDirectory() as folder:
        os.environ["SHOPWALKER_CACHE"] = folder
        small, large = (
            write_rows(products, Path(folder, "1.jsonl")),
            write_rows(copies, Path(folder, "n.jsonl")),
        )
        for rows in (large, small):
            built, _ = _first_reply(OURS, rows, config_path, folder)
            seconds, peak = _first_reply(OURS, rows, config_path, folder)
            with Arena(evolve(arena.suite, catalog=rows), config) as grown:
                sizes.append((built, seconds, peak, latency(play_all(grown, config, "Growth"))["median"]))
    names = ("index build", "s"), ("first reply", "s"), ("peak memory", "MB"), ("median turn", "ms")
    for (name, unit), more, fewer in zip(names, *sizes, strict=True):
        yield Measure(f"{name}, {GROWTH * len(products):,} rows", unit, more, fewer, most_ratio=GROWTH)


def long_conversations(arena: Arena, config: Config) -> Iterator[Measure]:
    """The same messages as conversations of 100 turns and of 10, costed per conversation."""
    said = [turn.message for played in arena.play(config) for turn in played.turns]
    messages = list(islice(cycle(said), MESSAGES))
    costs = []
    for length in (10, 100, 10):  # the first pass only warms the engine's caches
        agent = Agent(arena.court.engine, config)
        seconds, size = 0.0, 0
        for start in range(0, len(messages), length):
            agent.reset("long", {})
            started = time.perf_counter()
            for turn, message in enumerate(messages[start : start + length], 1):
                agent.respond("long", message, turn, 10)
            seconds += time.perf_counter() - started
            size += len(json.dumps(agent.session("long").save()))
        costs.append([total * length / len(messages) for total in (1000 * seconds, size / 1000)])
    for name, unit, long, short in zip(("time", "saved size"), ("ms", "kB"), *costs[1:], strict=True):
        yield Measure(f"{name}, 100 turns", unit, long, short, most_ratio=GROWTH)


def _first_reply(start: str, rows: Path, path: str, cache: str) -> tuple[float, float]:
    """Seconds from launch to the first reply, and the peak megabytes by then (0 where unknown)."""
    command = [sys.executable, "-P", "-c", f"import sys; {start}{FIRST_REPLY}", str(rows), path]
    started = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"SHOPWALKER_CACHE": cache}
    ) as child:
        assert child.stdout
        child.stdout.readline()
        seconds = time.perf_counter() - started
        kibibytes = child.stdout.read()
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)
    return seconds, int(kibibytes or 0) * 1024 / 1e6


def measure(args: argparse.Namespace) -> Iterator[Measure]:
    config, config_path = options.config(args), str(args.config or "")
    suites = [Suite(options.catalogs(args), path, count=args.count) for path in args.sessions or [None]]
    for suite in suites:
        with Arena(suite, config) as arena:
            yield from turns(arena, suite.name, config, args.semantic)
    with Arena(suites[0], config) as arena:
        products, usual = list(arena.court.engine.catalog), arena.samples
        [(largest, size)] = Counter(map(shelf, products)).most_common(1)
        arena.samples = draw_samples(
            [p for p in products if shelf(p) == largest], args.count or DRAWN, "even", 0
        )
        yield from turns(arena, f"shelf of {size:,}", config, args.semantic)
        arena.samples = usual
        yield from starts(arena.rows, config_path)
        if args.growth:
            yield from long_conversations(arena, config)
            yield from growth(arena, config, config_path)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m shopwalker.evaluation.speed", description=__doc__)
    options.add_catalog(parser)
    options.add_config(parser)
    options.add_json(parser)
    parser.add_argument("--sessions", action="append", metavar="FILE", help="sessions to time; repeatable")
    parser.add_argument("--count", type=int, metavar="N", help="play only N sessions of each set")
    parser.add_argument("--semantic", action="store_true", help="also time turns with semantic.enabled")
    parser.add_argument("--growth", action="store_true", help="also try ten times the rows and the turns")
    args = parser.parse_args(argv)
    try:
        measures = list(measure(args))
    except (ValueError, OSError, MissingExtra) as error:
        parser.exit(2, f"{error}\n")
    if args.json:
        print(json.dumps([asdict(m) | {"ratio": m.ratio, "met": m.met} for m in measures], indent=2))
    else:
        print_table(["Measure", "Ours", "Reference", "Ratio", "At most", "Met"], list(map(_row, measures)))


def _row(m: Measure) -> list[str]:
    limit = f"{m.most} {m.unit}" if m.most else f"{m.most_ratio:.2f}"
    sides = (f"{side:.2f} {m.unit}" for side in (m.ours, m.reference))
    return [m.name, *sides, f"{m.ratio:.3f}", limit, "yes" if m.met else "no"]


if __name__ == "__main__":
    main()
