"""Draw the machines, the dependency graph and the overview from the rows in force, or write a review page."""

import argparse
import sys
from pathlib import Path
from typing import Any

from shopwalker.commands import rules
from shopwalker.engine import Engine
from shopwalker.extras import needs
from shopwalker.fst import Dialogue, Tables
from shopwalker.fst.changes import Version
from shopwalker.fst.diagrams import DIAGRAMS, FORMATS, OVERVIEW, draw, path
from shopwalker.fst.diagrams.review import review
from shopwalker.fst.log import read_log
from shopwalker.fst.report import Counterexample
from shopwalker.fst.tables_file import DEPENDENCIES
from shopwalker.state import EndOfMessage, OverrideReset, Restart, acts
from shopwalker.terminal import plain, progress

_SUFFIX = {"mermaid": "mmd", "table": "md"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--machine", choices=DIAGRAMS, action="append", help="draw only this (may repeat)")
    parser.add_argument("--format", choices=(*FORMATS, "html"), default="mermaid", help="default: mermaid")
    parser.add_argument("--out", metavar="DIR", type=Path, help="write one file for each into this folder")
    parser.add_argument("--trace", metavar="LOG", help="mark the path of the conversation in this act log")
    rules.add_arguments(parser, "mark what differs from")
    parser.add_argument(
        "--full", action="store_true", help="for html: search all the worlds, which takes minutes"
    )
    parser.epilog = (
        "Without --out, text goes to standard output, and PNGs or several SVGs into ./diagrams. "
        "--waive and --law are for the verdicts of --format html."
    )


def run(args: argparse.Namespace) -> int:
    if args.format != "html" and (args.waive or args.law or args.full):
        raise ValueError("--waive, --law and --full go with --format html")
    ours = rules.in_force(args)
    trace = path(Dialogue(ours.schema, ours.tables), *read_log(args.trace)) if args.trace else None
    former = rules.against(args.against, ours) if args.against else None
    drawn: dict[str, str | bytes]
    with needs("diagrams"):
        if args.format == "html":
            checks = {
                "laws": rules.laws(args),
                "waive": args.waive,
                "quick": not args.full,
                "watch": progress,
            }
            names = args.machine or DIAGRAMS
            drawn = {
                "review": review(
                    ours, former or Version(), names=names, trace=trace, rehearse=_rehearse, **checks
                )
            }
        else:
            against: dict[str, Any] = (
                {"against": former.tables, "against_schema": former.schema} if former else {}
            )
            drawn = {
                name: draw(name, args.format, ours.tables, ours.schema, trace=trace, **against)
                for name in args.machine or _names(args)
            }

    pictures = args.format == "png" or (args.format == "svg" and len(drawn) > 1)
    if folder := args.out or (Path("diagrams") if pictures else None):
        for name, made in drawn.items():
            file = folder / f"{name}.{_SUFFIX.get(args.format, args.format)}"
            file = (
                folder if folder.suffix == file.suffix and len(drawn) == 1 and not folder.is_dir() else file
            )
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(made if isinstance(made, bytes) else made.encode())
            print(file)
    elif args.format == "mermaid" and len(drawn) > 1:
        # A Mermaid file holds one diagram, so several make a Markdown page.
        print("\n".join(f"## {name}\n\n```mermaid\n{text!s}```\n" for name, text in drawn.items()), end="")
    else:
        sys.stdout.write(plain("\n".join(map(str, drawn.values()))))
    return 0


def _rehearse(found: Counterexample, tables: Tables) -> list[str]:
    """The demo shop's last reply, if the conversation holds nothing but wishes and what becomes of them."""
    sayable = acts.FactAct | acts.Decline | acts.Exhaust | OverrideReset | Restart | EndOfMessage
    if not all(isinstance(act, sayable) for act in found.acts):
        return []
    session = Engine.open(None, tables=tables).start()
    for turn in found.turns:
        reply = session.apply([act for act in turn.acts if not isinstance(act, EndOfMessage)])
    return [reply.message, *(product.title for product in reply.products[:4])]


def _names(args: argparse.Namespace) -> list[str]:
    """A tables file leaves the overview out, as an edit to that could not be honoured."""
    unmarked = [OVERVIEW] * bool(args.trace or args.against or args.format == "table")
    unmarked += [DEPENDENCIES] * bool(args.trace and not args.against)
    return [name for name in DIAGRAMS if name not in unmarked]
