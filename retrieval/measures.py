"""The listings' quantities, by unit and aspect. They hold on offers, as a price does."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations

from shopwalker.retrieval.arrays import Array, Keyed, Lines, Memo, among
from shopwalker.retrieval.claims import claims
from shopwalker.retrieval.facets import offer_places
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.text import STOP
from shopwalker.state.aspects import aspect_number
from shopwalker.state.quantity import Quantity, amount, labelled_measures
from shopwalker.state.units import Bound, units
from shopwalker.state.words import key

_PROSE = 1500  # characters
# Details that do not measure the product.
_PACKAGING = re.compile(r"[Pp]ackag|[Ss]hipping|[Rr]ank|[Dd]ate\b|ASIN|[Mm]odel|UPC")
_LENGTH = Quantity("mm", 1)
_TAKEN = (_LENGTH, Quantity("kg", 1), Quantity("sq m", 1))
_SAME_PART = 3  # prose gives many lengths, and one so many times off the mark is that of another part
_DIGIT = re.compile(r"\d")
_FIGURE = re.compile(r"(\d{1,9}(?:,\d\d\d){0,3}(?:\.\d+)?) ?([^\W\d]{0,12})")
_DESCRIBED_COUNT = re.compile(r"(\d(?<![\w.,$]\d)\d{0,3}) ([a-z-]{3,20}) ([a-z]{3,12})s\b")
Stated = tuple[str, float, int]  # a unit, or two sides; an amount; and the number of its aspect


def _sides(one: float, other: float) -> str:
    return f"{min(one, other):g} x {max(one, other):g}"


def _limit(unit: str) -> str:
    return f"up to {unit}"


def _counts(text: str) -> Iterator[Stated]:
    """A word may stand between a count and its thing: "240 lined pages"."""
    for number, between, things in _DESCRIBED_COUNT.findall(text):
        if (
            between not in STOP
            and between not in units().spellings
            and (unit := units().spellings.get(things))
        ):
            yield from [(unit, float(number), 0)] * (unit not in units().factors)


def _stated(text: str, *, spelled: bool = False) -> Iterator[Stated]:
    limit = -1  # where the last measure that is a limit ends
    for measure, aspect in labelled_measures(text, spelled=spelled):
        if text.endswith(("up to ", "Up to "), 0, measure.start) or text[limit : measure.start] == " and ":
            yield _limit(measure.quantities[0].unit), measure.quantities[0].amount, aspect_number(aspect)
            limit = measure.end
        for quantity in measure.quantities:
            if quantity.unit:
                yield quantity.unit, quantity.amount, aspect_number(aspect)
            if quantity.comparison is Bound.BETWEEN:
                yield quantity.unit, quantity.upper, aspect_number(aspect)
        if len(measure.quantities) > 1:
            for one, other in combinations(measure.quantities[:3], 2):
                yield _sides(one.amount, other.amount), 0, 0


@lru_cache(maxsize=1 << 12)
def _of_cell(name: str, value: str) -> tuple[Stated, ...]:
    """A bare number takes its unit from its column: "Lumens: 300", "Length (cm): 40"."""
    number = _FIGURE.fullmatch(value)
    in_column = [(_column(name), amount(number[1]), 0)] if number else []
    if number and not number[2]:
        value = f"{value} {name.rpartition('(')[2]}"
    return (*in_column, *_stated(f"{name}: {value}" if name.replace(" ", "").isalpha() else value))


def _column(name: str) -> str:
    return f"column {key(name)}"


class MeasuresWriter:
    def __init__(self) -> None:
        self._lines, self._offers = Lines("if?b"), 0
        self._measuring = Memo[str, bool](lambda name: not _PACKAGING.search(name))

    def add(self, row: int, product: Product) -> None:
        prose = claims("\n".join((*product.features, *product.description))[:_PROSE]).told
        found = dict.fromkeys(_stated(prose), False)
        plain = {unit for unit, *_ in found}  # beside "200 pages", "4 index pages" count a part
        found |= dict.fromkeys((count for count in _counts(prose) if count[0] not in plain), False)
        for name, value in product.details.items():
            if self._measuring[name] and _DIGIT.search(cell := str(value)):
                found |= dict.fromkeys(_of_cell(name, cell), False)
        found |= dict.fromkeys(_stated(product.title, spelled=True), True)
        own = [
            dict.fromkeys((each for cell in variant.options.items() for each in _of_cell(*cell)), True)
            for variant in product.variants
        ]
        # A listing that names all its sizes has each in one variant only.
        if sizes := {each[:2] for options in own for each in options}:
            found = {each: named for each, named in found.items() if each[:2] not in sizes}
        for place in offer_places(product):
            for (unit, number, aspect), named in (found | own[place] if own else found).items():
                self._lines.add(unit, self._offers, min(number, 1e30), named, aspect)
            self._offers += 1

    def arrays(self) -> dict[str, Array]:
        return self._lines.arrays("measures")


class Measures:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._lines = Keyed(arrays, "measures")

    def compared(self, wanted: Quantity) -> Iterator[tuple[Array, Array, Array]]:
        """For each comparable unit: the offers that state some, which of these are as wanted, and which are
        named in a title or an option, or labelled as the aspect wanted, and not merely mentioned."""
        for unit, low, high in wanted.ranges():
            holders, amounts, named, aspects = self._lines[unit]
            if wanted.aspect:
                labelled = aspects == aspect_number(wanted.aspect)
                # Where a listing labels the figure wanted, its other numbers are of other things.
                kept = labelled | ((aspects == 0) & ~among(holders, holders[labelled]))
                holders, amounts, named = holders[kept], amounts[kept], (named | labelled)[kept]
            if len(holders):
                inside = (amounts >= min(low, 1e30)) & (amounts <= min(high, 1e30))
                if wanted.comparable(_LENGTH) and wanted.comparison is Bound.AT_LEAST:
                    inside &= named | (amounts <= min(_SAME_PART * low, 1e30))
                elif wanted.comparable(_LENGTH) and wanted.comparison is Bound.AT_MOST:
                    inside &= named | (amounts >= min(high / _SAME_PART, 1e30))
                yield holders, inside, named
            # What takes "up to 32 inches" takes 27, but what takes up to 240 volts may not take 110.
            if wanted.comparison is Bound.EXACTLY and any(map(wanted.comparable, _TAKEN)):
                holders, amounts, named, _ = self._lines[_limit(unit)]
                yield holders, (amounts >= min(low, 1e30)) & (amounts <= min(_SAME_PART * low, 1e30)), named

    def column(self, name: str) -> list[Array]:
        """The offers that have a number in a detail or an option of this name, and those numbers."""
        return self._lines[_column(name)][:2]

    def sided(self, one: Quantity, other: Quantity) -> Array:
        """The offers that have two sides of these numbers, in either order."""
        return self._lines[_sides(one.amount, other.amount)][0]
