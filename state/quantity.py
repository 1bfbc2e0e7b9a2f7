"""Quantities: numbers with their units, found the same way in listings and in wishes.

As a fact, a quantity is a `feature` whose value reads "at least 140 psi".
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import inf

from attrs import evolve, field, frozen

from shopwalker.state.aspects import Label, label_of
from shopwalker.state.units import Bound, Units, units
from shopwalker.state.words import lowered, singular

_ROUNDING = 0.02  # a listing in other units has been rounded
_ROUGHLY = 0.12
_SPELLED = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_VULGAR = {"½": 1 / 2, "¼": 1 / 4, "¾": 3 / 4, "⅛": 1 / 8, "⅜": 3 / 8, "⅝": 5 / 8, "⅞": 7 / 8}
_FRACTION = rf"/\d\d?(?![\d/])|\d*(?:[ -]| & )\d\d?/\d\d?(?![\d/])|\d* ?[{''.join(_VULGAR)}]"
# It starts with a digit, which is quick to find, and only then looks back: a price or a code is no number.
_DIGITS = rf"\d(?<![a-eg-wz\d$£€#/]\d)(?:\d?{_FRACTION}|\d*(?:,\d\d\d)*(?:\.\d+)?)"
_NUMBER = re.compile(_DIGITS)
_IN_WORDS = rf"{'|'.join(_SPELLED)}|half an?|a(?= (?:kilo|lit[re]|met[re]|pint|gallon))"
_ANY_NUMBER = re.compile(rf"{_DIGITS}|[{''.join(_VULGAR)}]|\b(?:{_IN_WORDS})\b")
_UNIT = re.compile(r"""(\+?[ -]?)(''|["'%°\u2019\u201d\u2032\u2033]|[a-z]+)(?:\.? ?([a-z]+))?""")
_TIMES = re.compile(r"\.? ?(?:[lwhd]\.? ?)?(?:x|\u00d7|\*|by) ?")
_THROUGH = re.compile(r" ?(?:-|\u2013|to) ?")
_IN_A_PACK = re.compile(r" (?:in|to) (?:a|the|each|one) (?:pack|packet|box|case|set|bag)\b")
_SQUARED = re.compile(r"[2²](?![\w.,/]\d|\w)")
_NOT_INCHES = re.compile(r"[ -]?(?:\d|one\b|(?:a|an|the|my|stock|total|size)\b)")


@frozen
class Quantity:
    """`upper` is the far end of `between`. A side of "2x4" has no unit. `aspect` is what a wish measures."""

    unit: str
    amount: float
    comparison: Bound = Bound.EXACTLY
    upper: float = 0
    aspect: str = field(default="", eq=False)

    def __str__(self) -> str:
        ends = (self.amount, self.upper) if self.comparison is Bound.BETWEEN else (self.amount,)
        number = " to ".join(_written(end, self.unit) for end in ends)
        gap = "" if self.unit in units().attached else " "
        said = f"{self.unit} {number}" if self.unit in ("spf", "upf") else f"{number}{gap}{self.unit}".strip()
        bare = self.comparison in (Bound.EXACTLY, Bound.BETWEEN)
        return said if bare else f"{self.comparison} {said}"

    def ranges(self) -> Iterator[tuple[str, float, float]]:
        """In each unit that it can be compared with, the least and the most that satisfy it."""
        low, high = {
            Bound.AT_LEAST: (self.amount, inf),
            Bound.AT_MOST: (0, self.amount),
            Bound.BETWEEN: (self.amount, self.upper),
            Bound.ABOUT: (self.amount * (1 - _ROUGHLY), self.amount * (1 + _ROUGHLY)),
        }.get(self.comparison, (self.amount, self.amount))
        for unit, factor in units().factors.get(self.unit, {self.unit: 1}).items():
            slack = 1e-6 if factor == 1 else _ROUNDING if low == high else _ROUNDING / 4
            yield unit, low * factor * (1 - slack), high * factor * (1 + slack)

    def comparable(self, other: "Quantity") -> bool:
        return any(unit == other.unit for unit, *_ in self.ranges())


@frozen
class Measure:
    """`text[start:end]` states one quantity, or the sides of something ("12 x 24 in").

    It is not `sure` when its unit may be a mere word, as in "size 10 in black".
    """

    start: int
    end: int
    quantities: tuple[Quantity, ...]
    sure: bool = True

    @property
    def value(self) -> str:
        return " x ".join(map(str, self.quantities))

    def label(self, text: str, floor: int = 0, *, wished: bool = False) -> Label | None:
        """What the words around it, in small letters, say that it measures. Several sides have no label."""
        unit = "" if self.quantities[1:] else self.quantities[0].unit
        return label_of(text, self.start, self.end, unit, floor=floor, wished=wished)


def find_quantities(text: str) -> list[Measure]:
    """The measures in a request, each with the words that compare it."""
    text = lowered(text)
    known, found = units(), list[Measure]()
    for measure in _measures(text, _ANY_NUMBER):
        start, end, first = measure.start, measure.end, measure.quantities[0]
        done = found[-1].end if found else 0
        if start < done:
            continue
        said = next((inside for inside in ("+", "at least") if inside in text[start:end]), "")
        if before := known.leading.search(text, max(done, start - 30), start):
            start, said = before.start(), before[1]
        if after := known.trailing.match(text, end):
            end, said = after.end(), after[1]
        if packed := _IN_A_PACK.match(text, end):
            end = packed.end()
        if said in known.comparisons and first.comparison is Bound.EXACTLY:
            compared = tuple(evolve(each, comparison=known.comparisons[said]) for each in measure.quantities)
            measure = evolve(measure, quantities=compared)
        found.append(evolve(measure, start=start, end=end))
    return found


@lru_cache(maxsize=1 << 12)
def quantities(value: str) -> tuple[Quantity, ...]:
    """What a fact's value measures, if it is a measure and nothing else but its label: "16gb ram"."""
    if len(found := find_quantities(value)) != 1:
        return ()
    [measure] = found
    aspect, start, end = measure.label(lowered(value), wished=True) or ("", measure.start, measure.end)
    if (value[: min(start, measure.start)] + value[max(end, measure.end) :]).strip(" ."):
        return ()
    return tuple(evolve(each, aspect=aspect) for each in measure.quantities)


def listed_measures(text: str, *, spelled: bool = False) -> list[Measure]:
    """The measures in a listing. "Up to 160 psi" states 160 psi, so comparisons are not read."""
    return _measures(lowered(text), _ANY_NUMBER if spelled else _NUMBER)


def labelled_measures(text: str, *, spelled: bool = False) -> Iterator[tuple[Measure, str]]:
    """Each with its aspect, if the listing says what it measures."""
    text, floor = lowered(text), 0
    for measure in _measures(text, _ANY_NUMBER if spelled else _NUMBER):
        aspect, _, end = measure.label(text, floor) or ("", 0, 0)
        floor = max(end, measure.end)
        yield measure, aspect


@lru_cache(maxsize=1 << 12)
def amount(number: str) -> float:
    """The value of "1-1/2", "2½", "1,200" or "six"."""
    if number in _SPELLED:
        return _SPELLED.index(number) + 1
    if number.startswith(("half", "a")):
        return 1 if number == "a" else 0.5
    if number[-1] in _VULGAR:
        return float(number[:-1].strip() or 0) + _VULGAR[number[-1]]
    if "/" not in number:
        return float(number.replace(",", ""))
    *whole, above, below = map(float, re.findall(r"\d+", number))
    return sum(whole) + above / (below or 1)


def in_words(number: float) -> str | None:
    return _SPELLED[int(number) - 1] if number in range(2, len(_SPELLED) + 1) else None


# A number with its unit: where it starts and ends, the unit, the amount, and whether the unit is sure.
# A catalog has millions, of which few become a `Measure`.
_Term = tuple[int, int, str, float, bool]


def _measures(text: str, numbers: re.Pattern[str]) -> list[Measure]:
    """Numbers that "x" or "to" joins are one measure, and share a unit that is said once."""
    found: list[Measure] = []
    run: list[_Term] = []
    link, done, known = "", 0, units()
    for number in numbers.finditer(text):
        if number.start() < done:
            continue
        term, joint = _term(text, number, known), ""
        if run and term[0] - done < 8:
            gap = text[done : term[0]]
            between = gap == " and " and text.endswith("between ", 0, run[0][0])
            joint = "x" if _TIMES.fullmatch(gap) else "to" if between or _THROUGH.fullmatch(gap) else ""
        if run and (not joint or (link and "to" in (link, joint))):
            found += _joined(run, link)
            run, joint = [], ""
        run.append(term)
        link, done = joint, term[1]
    return found + _joined(run, link) if run else found


def _term(text: str, number: re.Match[str], known: Units) -> _Term:
    (start, end), value = number.span(), amount(number[0])
    if text[start - 1 : start] == "." and not text[start - 2 : start - 1].isalnum() and number[0].isdecimal():
        start, value = start - 1, float(f".{number[0]}")
    unit, sure = "", True
    if after := _UNIT.match(text, end):
        gap, first, second = after.groups()
        if second and (unit := known.spellings.get(f"{first} {singular(second)}", "")):
            end = after.end()
        elif unit := known.spellings.get(word := singular(first), ""):
            rest = after.end(2)
            sure = " " not in gap or word not in known.doubtful or text.startswith(". ", rest)
            if (
                (gap and word in known.attached)
                or (word == "x" and text[rest : rest + 2].strip()[:1].isdecimal())
                or (word == "in" and gap and _NOT_INCHES.match(text, rest))
                or (word in "'\u2019" and second == "s")
            ):
                unit = ""
            else:
                end = rest
        elif first.endswith("x") and (unit := known.spellings.get(first[:-1], "")):
            end = after.end(2) - 1  # 4ftx8ft
    if unit in ("m", "ft") and _SQUARED.match(text, end):
        unit, end = f"sq {unit}", end + 1
    if unit in ("", "pack") and _IN_A_PACK.match(text, end):
        unit = "pack"
    elif not unit and (lead := text[max(0, start - 16) : start].rstrip(" -:")).endswith(known.leads):
        said = max((said for said in known.leads if lead.endswith(said)), key=len)
        unit, start = known.before[said], text.rindex(said, 0, start)
    return start, end, unit, value, sure or not unit


def _joined(run: list[_Term], link: str) -> list[Measure]:
    if link:
        starts, ends, units, amounts, sure = zip(*run, strict=True)
        shared = next(filter(None, reversed(units)), "")
        if link == "x":
            sides = tuple(Quantity(unit or shared, side) for unit, side in zip(units, amounts, strict=True))
            return [Measure(starts[0], ends[-1], sides)]
        if units[1] and units[0] in ("", shared) and amounts[0] < amounts[1]:  # 5W-30 is no range
            between = Quantity(shared, amounts[0], Bound.BETWEEN, amounts[1])
            return [Measure(starts[0], ends[1], (between,), sure[1])]
    return [
        Measure(start, end, (Quantity(unit, value),), sure) for start, end, unit, value, sure in run if unit
    ]


def _written(number: float, unit: str) -> str:
    whole, part = divmod(number, 1)
    if unit in ("inch", "") and part and (part * 64).is_integer() and (not whole or part != 0.5):
        above, below = part.as_integer_ratio()
        return f"{whole:.0f}-{above}/{below}".removeprefix("0-")
    return f"{number:.4f}".rstrip("0").rstrip(".")
