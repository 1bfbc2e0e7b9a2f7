"""The `shopwalker` command. Each subcommand is a module of `commands`, imported only when it is run."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from shopwalker.extras import MissingExtra
from shopwalker.terminal import plain

COMMANDS = {
    "demo": "play a conversation on the bundled catalog",
    "chat": "shop in the terminal",
    "index": "build a catalog's index and say what was read",
    "evaluate": "score the engine and other agents on simulated shoppers",
    "tune": "fit the settings to your sessions",
    "verify": "check the tables against the laws",
    "diagram": "draw the machines",
    "replay": "review a saved run or stored conversations in the browser",
    "serve": "run the HTTP service and the shop page",
}


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(prog="shopwalker", description="Conversational shopping search.")
    parser.add_argument("--version", action="version", version=f"shopwalker {version('shopwalker')}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary)
        if name in argv[:1]:
            module = import_module(f"shopwalker.commands.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        return int(args.run(args))
    except BrokenPipeError:
        return 1
    except (ValueError, OSError, MissingExtra) as error:
        print(f"shopwalker {args.command}: {plain(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
