"""What an owner can act on, read from a conversation's stored turns alone."""

from collections.abc import Iterator
from typing import Any

from shopwalker.state import Stock

Turns = list[dict[str, Any]]


def findings(turns: Turns) -> list[dict[str, Any]]:
    """Each has its `kind`, the `subject` by which it is counted, and the index of its first `turn`."""
    first: dict[tuple[str, str], int] = {}
    for kind, find in {"lacking": _lacking, "unanswered": _unanswered, "unclear": _unclear}.items():
        for index, subject in find(turns):
            first.setdefault((kind, subject), index)
    return [{"kind": kind, "subject": subject, "turn": index} for (kind, subject), index in first.items()]


def titles(turns: Turns) -> dict[str, str]:
    """What each product was called when it was shown, or in the cart."""
    replies = [turn["reply"] for turn in turns]
    return {
        **{line["product"]: line["title"] for r in replies for line in r.get("cart", {}).get("lines", ())},
        **{product["id"]: product["title"] for reply in replies for product in reply["products"]},
    }


def _lacking(turns: Turns) -> Iterator[tuple[int, str]]:
    unmet: list[set[str]] = []
    for index, turn in enumerate(turns):
        # Once nothing fits, that a further wish finds nothing is no news.
        if (wishes := turn.get("unmet")) and not any(earlier <= set(wishes) for earlier in unmet):
            unmet.append(set(wishes))
            yield index, ", ".join(wishes)
        for act in turn["log"]["acts"]:
            if act.get("stock") == Stock.SOLD_OUT and (name := titles(turns).get(act["product"])):
                variant = act.get("to") or act["variant"]
                yield index, f"{name}{f' ({variant})' if variant else ''}, sold out"


def _unanswered(turns: Turns) -> Iterator[tuple[int, str]]:
    for index, turn in enumerate(turns):
        for answer in turn["reply"].get("answers", ()):
            if answer["verdict"] == "unknown":
                product = answer["product"]
                name = titles(turns).get(product, product) if product else "The shop"
                yield index, f"{name}: {answer['about']}"


def _unclear(turns: Turns) -> Iterator[tuple[int, str]]:
    for index, turn in enumerate(turns):
        if not turn["reply"]["understood"]:
            yield index, turn["request"].get("text", "")
