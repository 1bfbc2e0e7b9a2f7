"""The age of the child that a thing is wanted for, and the least age that a listing states."""

import re
from collections.abc import Iterable

from shopwalker.retrieval.listing import titled_lines
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.prose import AUDIENCE
from shopwalker.state import Fact

_STATED = re.compile(r"(\d\d?)[ -]?(?:(m)|y)", re.IGNORECASE)
_LEAST = re.compile(
    r"\b(?:ages?:? |adults |from (?=\d+ (?:months|years))|not (?:suitable )?for (?:children )?under )"
    r"(\d\d?)(?:(?: ?(?:-|to) ?\d+)? ?(months?|mths?|mos?\b|m\b))?"
    r"|\b(\d\d?) ?(?:(months)|years?) ?(?:\+|and (?:up|over|older))",
    re.IGNORECASE,
)


def _years(number: str, months: str | None) -> float:
    return int(number) / (12 if months else 1)


def stated_age(facts: Iterable[Fact]) -> float | None:
    """In years, from the words for an audience: "my 2 year old"."""
    found = (_STATED.search(fact.words) for fact in facts if fact.attribute == AUDIENCE)
    return next((_years(*each.groups()) for each in found if each), None)


def too_young(age: float, product: Product) -> str | None:
    """The line by which a child of this age is too young for the product."""
    for line in titled_lines(product):
        if found := _LEAST.search(line):
            number, months = (found[1], found[2]) if found[1] else (found[3], found[4])
            if age < _years(number, months):
                return line
    return None
