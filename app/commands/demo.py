"""Play a conversation through the engine, on the bundled catalog of fictional products."""

from argparse import ArgumentParser, Namespace

from shopwalker.commands import options
from shopwalker.commands.transcript import local, print_turn
from shopwalker.engine import Engine

_SHOWN = 3
_SCRIPT = (
    ("A request, an exclusion and a budget", "I need women's boots, no leather, under $120"),
    ("A wish, not a demand", "maybe waterproof, and brown would be nice"),
    ("A contradiction: leather was ruled out", "I'd like leather ones"),
    ("Settling it", "yes"),
    (
        "A cascade: what was said of the boots goes, colour and budget stay",
        "actually, I want a jacket instead",
    ),
    ("A look at the page", "cheapest first"),
    ("Choosing", "I'll take the first one"),
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_config(parser)


def run(args: Namespace) -> int:
    say = local(Engine.open(None, options.config(args)).start())
    for note, text in _SCRIPT:
        print(f"# {note}\n> {text}")
        reply, snapshot, rows = say(text)
        moves = [row for row in rows if row["machine"] != "slot" and row["state"] != row["to"]]
        print_turn({**reply, "products": reply["products"][:_SHOWN]}, snapshot, moves)
    print("Now try it yourself: shopwalker chat")
    return 0
