"""Fit the engine's thresholds and weights to sessions, and write them as a config file."""

import argparse
import json
import sys

from shopwalker.commands import options, suite_options
from shopwalker.evaluation import printing, tune


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suite_options.add_suites(parser, also="another catalog and its sessions to fit on as well; repeatable")
    add = parser.add_argument
    add("--out", default="tuned.toml", metavar="FILE", help="the config file to write (default tuned.toml)")
    add("--trials", type=int, default=100, metavar="N", help="how many settings to try (default 100)")
    add("--held-out", type=float, default=0.3, metavar="SHARE", help="targets kept for the report (0.3)")
    add("--only", action="append", default=[], metavar="KEY", help="tune this key or section; repeatable")


def run(args: argparse.Namespace) -> int:
    report = tune(
        suite_options.suites(args),
        options.config(args),
        out=args.out,
        trials=args.trials,
        held_out=args.held_out,
        only=args.only,
        workers=args.workers,
    )
    if args.json:
        print(json.dumps(report, indent=2))
    else:
        printing.print_tuning(report)
    if not any(suite["difference"]["interval"][0] > 0 for suite in report["held_out"]):
        print("No gain on held-out targets is larger than chance would give.", file=sys.stderr)
    print(f"Wrote {args.out}; use it with --config.", file=sys.stderr)
    return 0
