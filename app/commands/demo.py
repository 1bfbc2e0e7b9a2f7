"""Play a conversation through the engine, on the bundled catalog of fictional products."""

from argparse import ArgumentParser, Namespace

from shopwalker.commands import options
from shopwalker.commands.transcript import local, print_turn
from shopwalker.engine import Engine

_SHOWN = 3
_MACHINES = ("fact", "phase", "need")  # those whose moves are printed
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
    ("A question, answered from the listing", "what is the first one made of?"),
    ("One that the listing does not answer", "does it have a hood?"),
    ("A comparison", "compare the first two"),
    ("A second need, with wishes of its own", "I also need a scarf"),
    ("The shop's range", "which brands do you have?"),
    ("Choosing meets a need, and the next is offered", "I'll take the second one"),
    ("The jacket's search is as it was left", "yes"),
    ("The cart", "I'll take the first one in medium"),
    ("A total, at today's prices and stock", "what's my total?"),
)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_config(parser)


def run(args: Namespace) -> int:
    say = local(Engine.open(None, options.config(args)).start())
    page = None
    for note, text in _SCRIPT:
        print(f"# {note}\n> {text}")
        reply, snapshot, rows = say(text)
        moves = [row for row in rows if row["machine"] in _MACHINES and row["state"] != row["to"]]
        shown = reply["products"][:_SHOWN]
        print_turn({**reply, "products": shown}, snapshot, moves, listing=shown != page)
        page = shown
    print("Now try it yourself: shopwalker chat")
    return 0
