"""Draw the fact, slot and phase machines and the dependency graph, from the rows in force."""

import argparse
from pathlib import Path

from shopwalker.commands import options
from shopwalker.extras import needs
from shopwalker.fst import Dialogue, load_tables
from shopwalker.fst.diagrams import DIAGRAMS, FORMATS, draw, path
from shopwalker.fst.log import read_log
from shopwalker.terminal import plain

_SUFFIX = {"mermaid": "mmd", "dot": "dot", "svg": "svg", "table": "md"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--machine", choices=DIAGRAMS, action="append", help="draw only this (may repeat)")
    parser.add_argument("--format", choices=FORMATS, default="mermaid", help="default: mermaid")
    parser.add_argument("--out", metavar="DIR", type=Path, help="write one file for each into this folder")
    parser.add_argument("--trace", metavar="LOG", help="mark the path of the conversation in this act log")
    parser.add_argument("--against", metavar="FILE", help="mark the rows that differ from this tables file")
    options.add_config(parser)
    parser.add_argument("--schema", metavar="FILE", help="a schema to use in place of the config's")
    parser.epilog = "Without --out, text goes to standard output, and several SVGs into ./diagrams."


def run(args: argparse.Namespace) -> int:
    config = options.config(args)
    if args.schema:
        config = config.changed({"schema": args.schema})
    schema, tables = config.load_schema(), config.load_tables()
    trace = path(Dialogue(schema, tables), *read_log(args.trace)) if args.trace else None
    against = load_tables(args.against) if args.against else None
    marking = args.trace or args.against
    names = args.machine or ([table.name for table in tables] if marking else DIAGRAMS)
    with needs("diagrams"):
        drawn = {n: draw(n, args.format, tables, schema, trace=trace, against=against) for n in names}

    folder = args.out or (Path("diagrams") if args.format == "svg" and len(drawn) > 1 else None)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in drawn.items():
            file = folder / f"{name}.{_SUFFIX[args.format]}"
            file.write_text(text, "utf-8")
            print(file)
    elif args.format == "mermaid" and len(drawn) > 1:
        # A Mermaid file holds one diagram, so several make a Markdown page.
        print("\n".join(f"## {name}\n\n```mermaid\n{text}```\n" for name, text in drawn.items()), end="")
    else:
        print(plain("\n".join(drawn.values())), end="")
    return 0
