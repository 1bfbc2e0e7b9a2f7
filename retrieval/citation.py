"""A line of a listing as evidence: what to quote of it, and whether it affirms or denies some words."""

import re
from textwrap import shorten

from attrs import frozen

from shopwalker.retrieval.subjects import Stems, phrases, places, stems
from shopwalker.state.quantity import Measure

_TOGETHER = 6  # words that may lie among those asked for, in a line that says yes or no
REACH = 4  # words from a denial to what it denies, or from a label to its number
_QUOTED = 220  # characters
_VERB = "has|is|are|can|will|comes|holds|weighs|fits|takes|runs|includes"
CLAUSE = re.compile(rf"[,;(|]\s|[.!]\s| [-\u2013\u2014] | but | and (?=(?:{_VERB})\b)")
_DENIED_CELL = re.compile(r": (?:no|false|none)\W*$", re.IGNORECASE)


@frozen
class Evidence:
    """`holds` is None unless the line plainly says yes or no, and `whole` if it covers all that was asked.

    `measure` is the figure that was asked for, and `focus` the stems that made the line the answer.
    """

    line: str
    holds: bool | None = None
    measure: Measure | None = None
    whole: bool = True
    focus: frozenset[str] = frozenset()

    @property
    def denies(self) -> bool:
        """Whether it denies the words that made it the answer, whatever the form of the question."""
        return affirms(self.line, self.focus) is False

    @property
    def _at(self) -> int:
        said = re.finditer(r"\S+", self.line)
        hits = [word.start() for word in said if self.focus.intersection(stems(word[0]))]
        return self.measure.start if self.measure else hits[-1] if hits else 0

    @property
    def phrase(self) -> str:
        """The part between commas that answers, as suits a title."""
        at = self._at
        start = self.line.rfind(", ", 0, at)
        return self.line[start + 1 :].split(", ")[0].strip() if at else self.line

    @property
    def excerpt(self) -> str:
        """A long line is cut down to the part that answers."""
        at = self._at
        start = (
            0
            if len(self.line) <= _QUOTED or at < _QUOTED * 0.6
            else self.line.find(" ", at - _QUOTED // 3) + 1
        )
        return "…" * bool(start) + shorten(self.line[start:], _QUOTED, placeholder="…")

    @property
    def measured(self) -> str | None:
        return self.line[self.measure.start : self.measure.end] if self.measure else None


def heading(line: str) -> Stems:
    return stems(line.partition(": ")[0]) if ": " in line[:40] else ()


def essence(naming: Stems) -> Stems:
    return tuple(stem for stem in naming if (stem,) not in phrases("idle"))


def affirms(line: str, sought: frozenset[str]) -> bool | None:
    """Whether a line affirms or denies some stems. None unless one clause has them all, close together."""
    for clause in CLAUSE.split(line):
        said = stems(clause)
        if sought <= set(said):
            first, last = min(map(said.index, sought)), max(map(said.index, sought))
            if last - first < len(sought) + _TOGETHER:
                return _undenied(line, clause, first, last)
    return None


def _undenied(line: str, clause: str, first: int, last: int) -> bool:
    said = stems(clause)
    before, after = said[max(0, first - REACH - 2) : last], said[last + 1 :]
    rest = stems(line.partition(clause)[2])
    denials = [phrase for phrase in phrases("denied") if len(phrase) > 1]
    return not (
        places(before, phrases("denying"))
        or said[:2] == ("not", "for")
        or 0 in places(after, phrases("denied"))
        or places((*after, *rest)[: REACH + 1], denials)
        or _DENIED_CELL.search(line)
    )
