"""A turn as `chat` and `demo` print it."""

from collections.abc import Callable, Sequence
from typing import Any

from shopwalker.policy.wording import money, price_range
from shopwalker.session import Session
from shopwalker.state import Budget
from shopwalker.terminal import plain

Data = dict[str, Any]
Shown = tuple[Data, Data, list[Data]]  # the reply, the snapshot and the rows


def local(session: Session) -> Callable[[str], Shown]:
    def say(text: str) -> Shown:
        reply = session.say(text)
        return reply.to_data(), session.snapshot(), [fired.to_data() for fired in session.dialogue.fired]

    return say


def print_turn(reply: Data, snapshot: Data, rows: Sequence[Data], *, listing: bool = True) -> None:
    for place, product in enumerate(reply["products"] if listing else (), 1):
        price = "" if product["price"] is None else money(product["price"], product["currency"])
        notes = [
            f"{kind}: {', '.join(facts)}"
            for kind, facts in product["why"].items()
            if facts and kind != "meets"
        ]
        notes += [f"sold by {', '.join(product['shops'])}"] * bool(product["shops"])
        title = product["title"] if len(product["title"]) <= 80 else product["title"][:79] + "…"
        print(plain(f"  {place:2}. {price:>9}  {title}" + "".join(f"  ({note})" for note in notes)))
        if product["url"]:
            print(plain(f"{'':17}{product['url']}"))
    facts = [f"{fact['attribute']} {fact['value']} ({fact['status']})" for fact in snapshot["facts"]]
    if (budget := Budget(**snapshot["budget"])) != Budget():
        facts.append(price_range(budget, next((product["currency"] for product in reply["products"]), None)))
    facts += [f"any {attribute}" for attribute in snapshot["declined"]]
    print(plain(f"  [{snapshot['phase']}] {'; '.join(facts)}"))
    print_rows(rows)
    print(plain(reply["message"]), end="\n\n", flush=True)


def print_rows(rows: Sequence[Data]) -> None:
    for row in rows:
        subject = " ".join(filter(None, (row["machine"], row["attribute"], row["value"])))
        outputs = f" / {', '.join(row['emit'])}" if row["emit"] else ""
        print(
            plain(f"    {subject}: {row['state']} + {row['input']} -> {row['to']}{outputs}  ({row['why']})")
        )
