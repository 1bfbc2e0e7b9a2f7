"""Check each table, then search every state of several small worlds for a conversation that breaks a law."""

import argparse
import json
import pkgutil
import sys
from pathlib import Path
from typing import Any

from shopwalker.commands import options
from shopwalker.fst import Tables, load_tables
from shopwalker.fst.laws import Law
from shopwalker.fst.report import Counterexample, Report, told
from shopwalker.fst.verifier import compare, verify
from shopwalker.terminal import plain, print_table, progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="search only the smallest worlds: seconds")
    options.add_config(parser)
    parser.add_argument("--schema", metavar="FILE", help="a schema to use in place of the config's")
    parser.add_argument(
        "--against", metavar="FILE", help="also find the shortest conversation on which these tables differ"
    )
    parser.add_argument("--waive", metavar="LAW", action="append", default=[], help="leave out (may repeat)")
    parser.add_argument(
        "--law", metavar="MODULE:NAME", action="append", default=[], help="add a law of yours (may repeat)"
    )
    parser.add_argument("--save", metavar="LOG", type=Path, help="write the conversation found as an act log")
    options.add_json(parser)
    parser.epilog = "Exits with 1 when a check fails. A difference from --against is no failure."


def run(args: argparse.Namespace) -> int:
    config = options.config(args)
    if args.schema:
        config = config.changed({"schema": args.schema})
    schema, tables = config.load_schema(), config.load_tables()
    other = load_tables(args.against) if args.against else None
    laws = [_imported(name) for name in args.law]

    report = verify(tables, schema, laws=laws, waive=args.waive, quick=args.quick, watch=progress)
    difference = compare(tables, other, schema, quick=args.quick, watch=progress) if other else None

    if args.json:
        data: dict[str, Any] = report.to_data()
        if other:
            data["difference"] = difference and difference.to_data()
        print(json.dumps(data, indent=2))
    else:
        _print_report(report, tables)
        if other:
            _print_difference(difference, tables, other, args.against)
        print(f"\nOK: {len(report.laws)} laws hold." if report.ok else "\nFAILED")
    if args.save and (found := report.counterexample or difference):
        args.save.write_text(json.dumps(found.log(tables).to_data(), indent=1), "utf-8")
        print(f"The conversation is saved in {args.save}", file=sys.stderr)
    return 0 if report.ok else 1


def _imported(name: str) -> Law:
    sys.path.append(str(Path.cwd()))  # as `python -m` would, so that a file beside the config is found
    try:
        found = pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise ValueError(f"--law {name}: {error}") from error
    if not isinstance(found, Law):
        raise ValueError(f"--law {name} is no law: name a function that is decorated with @law(...)")
    return found


def _section(title: str, lines: list[str]) -> None:
    print(plain("\n  ".join([title, *lines])))


def _conversation(found: Counterexample) -> list[str]:
    parents = [f"{parent} -> {', '.join(names)}" for parent, names in found.schema.dependencies.items()]
    return told(found.turns) + [f"where {'; '.join(parents)}"] * bool(parents)


def _print_report(report: Report, tables: Tables) -> None:
    for table in tables:
        problems = report.problems[table.name]
        verdict = "; ".join(problems) or "every state reachable, no dead end, every output handled"
        print(f"{table.name} table: {len(table.rows)} rows, total, deterministic; {verdict}")
    counts = [(s.world, s.states, s.edges, s.outcome) for s in report.searches]
    counts.append(("all", sum(s.states for s in report.searches), sum(s.edges for s in report.searches), ""))
    print_table(("World", "States", "Edges", "Search"), [(w, f"{s:,}", f"{e:,}", o) for w, s, e, o in counts])
    if report.waived:
        print(f"Waived: {', '.join(report.waived)}")
    if found := report.counterexample:
        for name, words in found.laws.items():
            print(f"BROKEN {name}: {words}")
        _section("\nThe shortest conversation that shows it:", _conversation(found))
        _section("Its last act:", found.ending(tables))


def _print_difference(found: Counterexample | None, tables: Tables, other: Tables, file: str) -> None:
    cells = [f"{machine}: {row.name}" for machine, row, _ in tables.differences(other)]
    print(f"\nRows that differ from {file}: {'; '.join(cells) or 'none'}")
    if found:
        _section("The shortest conversation on which they behave differently:", _conversation(found))
        _section("Its last act here:", found.ending(tables))
        _section(f"And under {file}:", found.ending(other))
    elif cells:
        print("No conversation in these worlds tells them apart.")
