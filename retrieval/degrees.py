"""Products in the order of one figure: the lightest, the quietest, the cheapest."""

from collections.abc import Sequence
from typing import NamedTuple

from shopwalker.retrieval.citation import Evidence
from shopwalker.retrieval.figures import measured
from shopwalker.retrieval.listing import titled_lines
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.subjects import subjects
from shopwalker.state.aspects import Degree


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


def figures(products: Sequence[Product], degree: Degree) -> list[Figure | None]:
    if not (subject := subjects()[degree.subject]).units:
        return [None if product.price is None else Figure(product.price) for product in products]
    return comparable([measured(titled_lines(product), subject) for product in products])


def in_order(stated: Sequence[Figure | None], end: int) -> list[int]:
    """The places of the figures from one end, and then of those that are missing."""
    keys = [(0, -end * figure.amount) if figure else (1, 0) for figure in stated]
    return sorted(range(len(keys)), key=keys.__getitem__)
