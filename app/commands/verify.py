"""Check each table, then search every state of several small worlds for a conversation that breaks a law.
With --agent, hold an agent to the laws of behaviour instead."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from shopwalker.agent import Agent
from shopwalker.commands import options, rules
from shopwalker.evaluation.suite_runner import load_rival
from shopwalker.extras import needs
from shopwalker.fst import Tables
from shopwalker.fst.changes import Version, changed_attributes, changed_rows
from shopwalker.fst.report import Counterexample, Difference, Report, told
from shopwalker.fst.verifier import differences, verify
from shopwalker.terminal import plain, print_table, progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--quick", action="store_true", help="search only the smallest worlds: seconds")
    parser.add_argument("--strict", action="store_true", help="fail when a row of yours is UNCHECKED")
    rules.add_arguments(parser, "also find the shortest conversation that goes differently under")
    parser.add_argument("--save", metavar="LOG", type=Path, help="write the conversation found as an act log")
    parser.add_argument(
        "--agent",
        metavar="MODULE:CLASS",
        action="append",
        help="check this agent's behaviour: yours, shopwalker:Agent, starter or leaders (may repeat)",
    )
    parser.add_argument("--seed", type=int, default=0, help="with --agent: which conversations to play")
    options.add_json(parser)
    parser.epilog = "Exits with 1 when a check fails. A difference from --against is no failure."


def run(args: argparse.Namespace) -> int:
    if args.agent:
        return _check_agents(args)
    ours = rules.in_force(args)
    former = rules.against(args.against, ours) if args.against else None
    how = {"quick": args.quick, "watch": progress}
    report = verify(
        ours.tables, ours.schema, laws=rules.laws(args), waive=args.waive, strict=args.strict, **how
    )
    found = differences(ours, former, **how) if former else []
    difference = found[0].conversation if found else None

    if args.json:
        data: dict[str, Any] = report.to_data()
        if former:
            data["difference"] = difference and difference.to_data()
            data["changed_attributes"] = [
                each.name for each in changed_attributes(ours.schema, former.schema)
            ]
        print(json.dumps(data, indent=2))
    else:
        _print_report(report, ours.tables)
        if former:
            _print_differences(found, ours, former)
        unchecked = f" Unchecked rows: {len(report.unchecked)}." * bool(report.unchecked)
        print(f"\nOK: {len(report.laws)} laws hold.{unchecked}" if report.ok else "\nFAILED")
    if args.save and (saved := report.counterexample or difference):
        args.save.write_text(json.dumps(saved.log(ours.tables).to_data(), indent=1), "utf-8")
        print(f"The conversation is saved in {args.save}", file=sys.stderr)
    return 0 if report.ok else 1


def _check_agents(args: argparse.Namespace) -> int:
    if given := [f"--{flag}" for flag in ("against", "law", "save") if getattr(args, flag)]:
        raise ValueError(f"--agent judges an agent from outside, and takes no {' or '.join(given)}")
    with needs("conformance"):
        from shopwalker.fst.conformance.behaviour import examine
        from shopwalker.fst.conformance.conduct import CONDUCT

    makers, config = {name: load_rival(name) for name in args.agent}, rules.config(args)
    with redirect_stdout(sys.stderr):  # what an agent prints must not end up in the report
        findings = {
            name: examine(
                partial(Agent, config=config) if make is Agent else make, args.waive, seed=args.seed
            )
            for name, make in makers.items()
        }
    ok = not any(each.broken for each in findings.values())
    if args.json:
        print(json.dumps({"ok": ok, "agents": {name: f.to_data() for name, f in findings.items()}}, indent=2))
        return 0 if ok else 1
    for name, each in findings.items():
        for failure in each.broken.values():
            print(plain(f"{name} breaks {failure}\n"))
    rows = [(law.name, *(each.verdict(law.name) for each in findings.values())) for law in CONDUCT]
    print_table(
        ("Law", *findings), [*rows, ("judged in", *(" and ".join(f.voices) for f in findings.values()))]
    )
    print("OK" if ok else "FAILED")
    return 0 if ok else 1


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
    for each in report.unchecked:
        print(f"UNCHECKED {each}")
    if found := report.counterexample:
        for name, words in found.laws.items():
            print(f"BROKEN {name}: {words}")
        _section("\nThe shortest conversation that shows it:", _conversation(found))
        _section("Its last act:", found.ending(tables))


def _print_differences(found: list[Difference], ours: Version, former: Version) -> None:
    cells = [each.name for each in changed_rows(ours.tables, former.tables)]
    attributes = [each.name for each in changed_attributes(ours.schema, former.schema)]
    print(plain(f"\nRows that differ from {former.name}: {'; '.join(cells) or 'none'}"))
    print(plain(f"Attributes that differ from {former.name}: {', '.join(attributes) or 'none'}"))
    for each in found:
        _section(
            "The shortest conversation on which they behave differently:", _conversation(each.conversation)
        )
        _section("Its last act here:", each.conversation.ending(each.ours.tables))
        _section(f"And under {former.name}:", each.theirs.ending(each.former.tables))
    if (cells or attributes) and not found:
        print("No conversation in these worlds tells them apart.")
