"""Products in the order of one figure: the lightest, the quietest, the cheapest."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from attrs import evolve

from shopwalker.retrieval.citation import Evidence
from shopwalker.retrieval.figures import measured
from shopwalker.retrieval.listing import titled_lines
from shopwalker.retrieval.product import Product, Variant
from shopwalker.retrieval.subjects import subjects
from shopwalker.state import Budget
from shopwalker.state.aspects import OVERALL_SIZE, Degree
from shopwalker.state.quantity import Measure, listed_measures

_ANY = Budget()


class Figure(NamedTuple):
    """`amount` is in a unit that the others share, and `text` is as the listing has it."""

    amount: float
    text: str = ""


def comparable(found: Sequence[Evidence | None]) -> list[Figure | None]:
    """The figures that most of some lines can be compared by. The other lines have none."""
    stated = [each.measure.quantities if each and each.measure else () for each in found]
    amounts = [{u: (a + b) / 2 for u, a, b in own[0].ranges()} if len(own) == 1 else {} for own in stated]
    units = (own[0].unit for own in stated if own)
    unit = max(units, key=lambda unit: sum(unit in each for each in amounts), default="")
    return [
        Figure(own[unit], each.measured or "") if each and unit in own else None
        for own, each in zip(amounts, found, strict=True)
    ]


def figures(products: Sequence[Product], degree: Degree, budget: Budget = _ANY) -> list[Figure | None]:
    if not (subject := subjects()[degree.subject]).units:
        return [None if product.price is None else Figure(product.price) for product in products]
    return comparable([_optioned(p, degree, budget) or measured(titled_lines(p), subject) for p in products])


def extreme_option(variants: Sequence[Variant], degree: Degree) -> dict[str, str]:
    """The biggest or the smallest value of the first option that is a measure: 60 ml, of 30 ml and 60 ml."""
    for name in variants[0].options if variants and degree.subject == OVERALL_SIZE else ():
        sizes = {value: _size(value) for value in (variant.options.get(name, "") for variant in variants)}
        amounts = {value: min(size.quantities[0].ranges()) for value, size in sizes.items() if size}
        if len(amounts) == len(sizes):
            return {name: max(amounts, key=lambda value: degree.end * amounts[value][1])}
    return {}


def _size(value: str) -> Measure | None:
    return next(iter(listed_measures(value)), None)


def end_on_offer(variants: Sequence[Variant], degree: Degree, budget: Budget) -> dict[str, str]:
    """Of those in stock and within the budget. "Big" may be said of the dog, so it takes "bigger"."""
    low, high = budget.min or 0, inf if budget.max is None else budget.max
    ready = [each for each in variants if each.in_stock and low <= (each.price or low) <= high]
    return extreme_option(ready, degree) if degree.compares and variants[1:] else {}


def _optioned(product: Product, degree: Degree, budget: Budget) -> Evidence | None:
    """A thing that is sold in sizes has that of the one which is meant."""
    end = next(iter(end_on_offer(product.variants, degree, budget).values()), None)
    if not end or not (size := _size(end)):
        return None
    return Evidence(end, measure=evolve(size, start=0, end=len(end), quantities=size.quantities[:1]))


def in_order(stated: Sequence[Figure | None], end: int) -> list[int]:
    """The places of the figures from one end, and then of those that are missing."""
    keys = [(0, -end * figure.amount) if figure else (1, 0) for figure in stated]
    return sorted(range(len(keys)), key=keys.__getitem__)
