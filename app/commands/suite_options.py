"""The command-line options that `evaluate` and `tune` share."""

import argparse

from shopwalker.commands import options
from shopwalker.evaluation.suite import TARGETS, Suite
from shopwalker.evaluation.suite_runner import DRAWN


def add_suites(parser: argparse.ArgumentParser, also: str) -> None:
    options.add_catalog(parser)
    options.add_config(parser)
    options.add_json(parser)
    add = parser.add_argument
    add("--sessions", metavar="FILE", help="sessions, requests, cases or conversations (default: draw)")
    add("--also", nargs=2, action="append", default=[], metavar=("CATALOG", "SESSIONS"), help=also)
    add("--count", type=int, metavar="N", help=f"draw N sessions (default {DRAWN}), or play a file's first N")
    add("--targets", choices=TARGETS, help="draw targets by rating count (the default) or evenly")
    add("--reword", action="store_true", help="reword the shopper's frames and drop a fifth of each quote")
    add("--drop-prices", action="store_true", help="remove four prices in five from the catalog")
    add("--seed", type=int, default=0, metavar="N", help="seeds all that is random (default 0)")
    add("--workers", type=int, default=1, metavar="N", help="play in N processes, with the same results")


def suites(args: argparse.Namespace) -> list[Suite]:
    if args.sessions and args.targets:
        raise ValueError("--targets says how to draw sessions, so it cannot go with --sessions")
    first = Suite(
        options.catalogs(args),
        args.sessions,
        count=args.count,
        targets=args.targets or "popular",
        reword=args.reword,
        drop_prices=args.drop_prices,
        seed=args.seed,
    )
    return [first, *(Suite(*files, count=args.count, seed=args.seed) for files in args.also)]
