"""A turn as `chat` and `demo` print it."""

from collections.abc import Callable, Sequence
from typing import Any

from shopwalker.policy.wording import money, price_range
from shopwalker.session import Session
from shopwalker.state import Budget
from shopwalker.state.schema import CATEGORY
from shopwalker.terminal import plain, print_table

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
        if product.get("was"):
            notes.insert(0, f"was {money(product['was'], product['currency'])}")
        if product.get("options"):
            notes.insert(0, " / ".join(product["options"].values()))
        print(plain(f"  {place:2}. {price:>9}  {title}" + "".join(f"  ({note})" for note in notes)))
        if product["url"]:
            print(plain(f"{'':17}{product['url']}"))
    facts = [f"{fact['attribute']} {fact['value']} ({fact['status']})" for fact in snapshot["facts"]]
    if (budget := Budget(**snapshot["budget"])) != Budget():
        facts.append(price_range(budget, next((product["currency"] for product in reply["products"]), None)))
    facts += [f"any {attribute}" for attribute in snapshot["declined"]]
    print(plain(f"  [{snapshot['phase']}] {'; '.join(facts)}"))
    if len(needs := snapshot.get("needs", ())) > 1:
        print(plain(f"  [list] {'; '.join(map(_need, needs))}"))
    _print_cart(reply.get("cart"), links=reply.get("checkout", False))
    print_rows(rows)
    if (comparison := reply.get("comparison")) and comparison["rows"]:
        cells = [
            [row["name"], *(value or "not stated" for value in row["values"])] for row in comparison["rows"]
        ]
        print_table(["", *comparison["titles"]], cells)
    print(plain(reply["message"]), end="\n\n", flush=True)


def _need(need: Data) -> str:
    kinds = [
        f["value"] for f in need["facts"] if f["attribute"] == CATEGORY and f["status"] in ("hard", "soft")
    ]
    return f"{' or '.join(kinds) or 'something'} ({need['status']})"


def _print_cart(cart: Data | None, *, links: bool) -> None:
    for line in cart["lines"] if cart else ():
        notes = [line["variant"], None if line["available"] else "no longer to be had"]
        price = "" if line["price"] is None else f", {money(line['price'], line['currency'])}"
        name = line["title"] + "".join(f" ({note})" for note in notes if note)
        print(plain(f"  [cart] {line['quantity']} x {name}{price}"))
        if links and line["url"]:
            print(plain(f"{'':9}{line['url']}"))


def print_rows(rows: Sequence[Data]) -> None:
    for row in rows:
        subject = " ".join(filter(None, (row["machine"], row["attribute"], row["value"])))
        outputs = f" / {', '.join(row['emit'])}" if row["emit"] else ""
        print(
            plain(f"    {subject}: {row['state']} + {row['input']} -> {row['to']}{outputs}  ({row['why']})")
        )
