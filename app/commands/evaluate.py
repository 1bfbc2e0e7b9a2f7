"""Score the engine, and other agents, on simulated shoppers."""

import argparse
import json

from shopwalker.commands import options, suite_options
from shopwalker.evaluation import ablate, evaluate, printing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suite_options.add_suites(parser, also="with --ablate: another catalog and its sessions; repeatable")
    parser.add_argument(
        "--agent",
        action="append",
        default=[],
        metavar="MODULE:CLASS",
        help="another agent to play the same sessions, or the built-in 'leaders'; repeatable",
    )
    parser.add_argument("--no-baseline", action="store_true", help="do not play the starter agent")
    parser.add_argument("--out", metavar="FILE", help="save every session as JSON")
    parser.add_argument("--ablate", action="store_true", help="flip each part of the engine in turn")


def run(args: argparse.Namespace) -> int:
    suites, config = suite_options.suites(args), options.config(args)
    if args.ablate:
        if args.agent or args.out:
            raise ValueError("--ablate compares the engine with itself; it takes neither --agent nor --out")
        report, show = ablate(suites, config, workers=args.workers), printing.print_ablation
    else:
        if args.also:
            raise ValueError("--also goes with --ablate; otherwise evaluate one set of sessions a run")
        report = evaluate(
            suites[0],
            config,
            agents=args.agent,
            baseline=not args.no_baseline,
            workers=args.workers,
            out=args.out,
        )
        show = printing.print_evaluation
    if args.json:
        print(json.dumps(report, indent=2))
    else:
        show(report)
    return 0
