"""Shop in the terminal. Type /rows to see the rows that fired, and /quit to leave."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from typing import Any

from shopwalker.commands import options
from shopwalker.commands.transcript import Shown, local, print_rows, print_turn
from shopwalker.engine import Engine
from shopwalker.extras import needs

_HELP = "/rows shows the rows that fired, /quit leaves"


def add_arguments(parser: ArgumentParser) -> None:
    options.add_catalog(parser)
    options.add_config(parser)
    parser.add_argument("--url", help="talk to a running `shopwalker serve` instead")
    parser.add_argument("--rows", action="store_true", help="show the rows that fire in every turn")
    parser.add_argument("--json", action="store_true", help="print each turn as a line of JSON")


def run(args: Namespace) -> int:
    say = (
        _remote(args.url)
        if args.url
        else local(Engine.open(options.catalogs(args), options.config(args)).start())
    )
    if not args.json:
        print(f"What are you looking for? ({_HELP})")
    rows: list[dict[str, Any]] = []
    page: list[dict[str, Any]] = []
    for text in filter(None, map(str.strip, _messages(echo=not args.json))):
        if text == "/quit":
            break
        if text == "/rows":
            print_rows(rows)
        elif text.startswith("/"):
            print(_HELP, file=sys.stderr)
        else:
            reply, snapshot, rows = say(text)
            if args.json:
                print(json.dumps({"reply": reply, "snapshot": snapshot, "rows": rows}), flush=True)
            else:
                print_turn(reply, snapshot, rows if args.rows else [], listing=reply["products"] != page)
            page = reply["products"]
    return 0


def _remote(url: str) -> Callable[[str], Shown]:
    with needs("serve"):
        from shopwalker.service.client import RemoteSession
    session = RemoteSession(url)
    return lambda text: (session.say(text), session.snapshot(), session.rows)


def _messages(*, echo: bool) -> Iterator[str]:
    while True:
        try:
            text = input("> " if echo else "")
        except EOFError:
            return
        if echo and not sys.stdin.isatty():
            print(text)
        yield text
