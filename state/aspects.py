"""What a number measures: 2 kg may be a weight or a load. The aspects are the measured subjects of
`subjects.toml`, and are told the same way in listings and in wishes."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from shopwalker.state.units import Bound, entries, units

OTHER = "other"  # something that no aspect is, such as a warranty or a parcel
OVERALL_SIZE = "overall size"
_REACH = 32  # characters from a label to its number
_CLAUSE = re.compile(r".*(?:[,;.!]\s|[(|\n]| [-\u2013\u2014] | but )", re.DOTALL)
_ABBREVIATED = r"(?:(?:(?<=in|ft|lb|oz)|(?<=lbs))\.)?"  # a full stop that ends no sentence
_OF_THE_NEXT = r"(?![/:]|(?: up to| of| for| in)? ?\d)"  # a label that leads up to another number


class Label(NamedTuple):
    """`text[start:end]` says that a number is of this `aspect`."""

    aspect: str
    start: int
    end: int


class Degree(NamedTuple):
    """A word for much (`end` is 1) or little (-1) of a subject. "Lighter" `compares`; "light" does not."""

    subject: str
    end: int
    compares: bool


@cache
def subject_data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("subjects.toml").read_text("utf-8"))


@cache
def _measured() -> dict[str, dict[str, Any]]:
    return {name: each for name, each in subject_data().items() if isinstance(each, dict) and "units" in each}


@cache
def aspect_number(aspect: str) -> int:
    """0 stands for none."""
    return ["", OTHER, *_measured()].index(aspect)


def degree(phrase: str) -> Degree | None:
    """ "Longest + run" in the data stands for any phrase that begins "longest run"."""
    return _degrees().get(" ".join(phrase.split()[:2])) or _degrees().get(phrase)


@cache
def _degrees() -> dict[str, Degree]:
    ways = (("more", 1, True), ("less", -1, True), ("much", 1, False), ("little", -1, False))
    return {
        phrase.replace(" + ", " "): Degree(name, end, compares)
        for name, subject in reversed([*_measured().items(), ("price", subject_data()["price"])])
        for way, end, compares in ways
        for phrase in entries(subject.get(way, ""))
    }


class _Labels:
    """The words that tell apart the aspects which one unit may measure."""

    def __init__(self, unit: str, wished: bool) -> None:
        alike = units().factors.get(unit, {unit: 1}).keys()
        subjects = {
            name: subject
            for name, subject in _measured().items()
            if not subject.get("general") and not alike.isdisjoint(entries(subject["units"]))
        }
        self.against = {name: entries(subject.get("against", "")) for name, subject in subjects.items()}
        self.aspects = {word: OTHER for words in self.against.values() for word in words}
        for name, subject in reversed(subjects.items()):
            self.aspects |= dict.fromkeys(entries(subject["labels"]), name)
        # "Up to 2 kg" is a load in a listing, and any limit in a wish.
        self.words = [w for w in self.aspects if not (wished and units().comparisons.get(w) is Bound.AT_MOST)]
        self.words.sort(key=len, reverse=True)
        label = "|".join(f"({_inflected(word)})" for word in self.words)
        self.before = re.compile(rf"\b(?:{label})\b(?!/)")
        self.after = re.compile(rf"{_ABBREVIATED} (?:of |in )?(?:{label})\b{_OF_THE_NEXT}")

    def word(self, found: re.Match[str]) -> str:
        return self.words[(found.lastindex or 0) - 1]


_labels = cache(_Labels)


def _inflected(word: str) -> str:
    return rf"{word.removesuffix('e')}(?:e|es|s|ed|ing)?" if len(word) > 2 else word


def label_of(
    text: str, start: int, end: int, unit: str, *, floor: int = 0, wished: bool = False
) -> Label | None:
    """The word just after the measure `text[start:end]`, or else the nearest before it in its clause and from
    `floor` on. The text is in small letters."""
    labels = _labels(unit, wished)
    if not labels.words:
        return None
    first = max(floor, start - _REACH)
    if clause := _CLAUSE.match(text, first, start):
        first = clause.end()
    found = [*labels.before.finditer(text, first, end if wished else start)]
    if after := labels.after.match(text, end):
        found.append(after)
    if not found:
        return None
    aspect = labels.aspects[labels.word(found[-1])]
    # "Max user weight" is a load, and a "package weight" is not the product's.
    for word in (word for word in map(labels.word, found) if word in labels.against.get(aspect, ())):
        aspect = labels.aspects[word]
    return Label(aspect, *found[-1].span(found[-1].lastindex or 0))
