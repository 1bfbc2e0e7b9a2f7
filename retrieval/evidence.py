"""The one line of a listing that answers a question, if any does."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log
from textwrap import shorten

from attrs import evolve, frozen

from shopwalker.retrieval.listing import lines
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.subjects import Inquiry, Stems, Subject, phrases, places, stems
from shopwalker.retrieval.words import Words
from shopwalker.state.quantity import Measure, Quantity, amount, labelled_measures, listed_measures
from shopwalker.state.units import Bound
from shopwalker.state.words import key

_ENOUGH = 0.15  # the share of a question's weight that a line must cover
_MINOR = 0.3  # the weight of a weak word, or of one that may only name the product
_TITLE = 0.6  # that of the title as an answer, since it has every word that names the product
_LOOSE = 0.5  # that of a loose subject, against a word that no listing has
_TOGETHER = 6  # words that may lie among those asked for, in a line that says yes or no
_FEW = 3  # telling words in a question
_BRIEF = 12  # words
_REACH = 4  # words from a denial to what it denies, or from a label to its number
_QUOTED = 220  # characters
_CLAUSE = re.compile(r"[,;(|]\s|[.!]\s| [-\u2013\u2014] | but ")
_DENIED_CELL = re.compile(r": (?:no|false|none)\W*$", re.IGNORECASE)
_NUMBER = re.compile(r"\d[\d,.]*")
_COUNT = re.compile(r"\d[\d,.]*|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve)\b", re.IGNORECASE)
_LIMIT = re.compile(r"(?:up to|max\w*\W+)\s*$", re.IGNORECASE)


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
        start = self.line.rfind(", ", 0, self._at)
        return self.line[start + 1 :].split(", ")[0].strip() if self._at else self.line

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


def evidence(product: Product, asked: Inquiry, words: Words) -> Evidence | None:
    own = [*lines(product), product.title]
    if found := _checked(own, asked) or _figure(own, asked):
        return found
    subject = asked.subject
    if subject and subject.units and not asked.polar:
        own = [line for line in own if _may_measure(line, subject)]
    if found := _Coverage(asked, product.title, words).best(own):
        return found
    # A long question may only touch on its subject: "my dryer is 240 volts, will the door kit do?".
    wordy = subject and not subject.loose and len(asked.terms) > _FEW
    return _Coverage(evolve(asked, subject=None), product.title, words).best(own) if wordy else None


def _may_measure(line: str, subject: Subject) -> bool:
    """Whether it has a number, and not only such as are of other units."""
    measures = listed_measures(line)
    other = all(measure.quantities[0].unit and not _in(measure, subject.units) for measure in measures)
    return len(_NUMBER.findall(line)) > len(measures) * other


def _checked(own: Sequence[str], asked: Inquiry) -> Evidence | None:
    """ "Is it under 2 kg?" and "will it hold 130 kg?" take yes or no, if the listing has one such figure."""
    if not (asked.polar and (wanted := asked.quantity)):
        return None
    stated = {
        measure.quantities: (line, measure, aspect)
        for line in reversed(own)
        for measure, aspect in labelled_measures(line)
        if wanted.comparable(measure.quantities[0]) and (not wanted.aspect or aspect in (wanted.aspect, ""))
    }
    stated = {sides: each for sides, each in stated.items() if each[2] == wanted.aspect != ""} or stated
    if len(stated) != 1:
        return None
    [((given, *sides), (line, measure, aspect))] = stated.items()
    if wanted.comparison is Bound.EXACTLY and (aspect == "load" or _LIMIT.search(line[: measure.start])):
        wanted = evolve(wanted, comparison=Bound.AT_LEAST)
    elif sides or wanted.comparison is Bound.EXACTLY or (wanted.aspect and not aspect):
        return None
    holds = any(low <= given.amount <= high for unit, low, high in wanted.ranges() if unit == given.unit)
    return None if given.upper else Evidence(line, holds, measure)


def _figure(own: Sequence[str], asked: Inquiry) -> Evidence | None:
    subject = asked.subject
    packed = subject and asked.counted and asked.counted not in asked.terms and measured(own, subject)
    if asked.counted and (found := packed or _counted(own, asked.counted)):
        return found
    if not subject or not subject.units:
        return None
    others = set(asked.terms) - set(stems(own[-1])) - asked.weak
    if (
        asked.polar and others
    ):  # "is it 240 volts?" is told the voltage, but "is the height adjustable?" is not
        return measured(own, subject) if any(term.isdecimal() for term in others) else None
    # "How long is the cord?" is not answered by the length of the lamp.
    return measured(own, subject, others) or (None if others & asked.parts else measured(own, subject))


def measured(
    own: Sequence[str], subject: Subject, parts: frozenset[str] | set[str] = frozenset()
) -> Evidence | None:
    """The best statement of a measured subject, in a line that names one of the `parts` if there are any.

    The last line is the title.
    """
    found: list[tuple[tuple[float, ...], Evidence]] = []
    for line in own:
        said = stems(line)
        named = len(parts.intersection(said))
        if (parts and not named) or not _COUNT.search(line):
            continue
        for strength, measure in _statements(line, subject, bare=bool(named) or line is own[-1]):
            # A thing's size is best told by the first of its units, and last by its weight.
            later = (_in(measure, subject.units[at:]) for at in range(len(subject.units)) if measure)
            worse = sum(later) if measure and not subject.compared else 2
            found.append(((named, -worse, strength, -len(said) // 8), Evidence(line, measure=measure)))
    return max(found, key=lambda each: each[0])[1] if found else None


def _statements(line: str, subject: Subject, *, bare: bool) -> Iterator[tuple[float, Measure | None]]:
    """The measures in a line that may be the subject's, each with how plainly it is labelled."""
    labelled = list(labelled_measures(line, spelled="pack" in subject.units[:1]))
    measures = [measure for measure, _ in labelled]
    heading = _heading(line)
    for at, measure in enumerate(measures):
        start = measures[at - 1].end if at else 0
        end = measures[at + 1].start if at + 1 < len(measures) else len(line)
        before = stems(_CLAUSE.split(line[start : measure.start])[-1])[-_REACH:]
        after = stems(_CLAUSE.split(line[measure.end : end])[0])
        if not _in(measure, subject.units) or places((*heading, *before, *after[:2]), subject.against):
            continue
        if not subject.general and labelled[at][1] not in ("", subject.name) and "hour" in subject.units:
            continue  # "runs 40 minutes and charges by USB"
        if places(after[:1], subject.labels) or places(before[-2:], subject.labels):
            yield 3, measure
        elif places((*heading, *before, *after[:2]), subject.labels):
            yield 2, measure
        elif len(measure.quantities) > 1 and "cm" in subject.units:
            yield 1, None  # which side is which is the reader's to judge
        elif _in(measure, subject.bare) and (measure.sure or measure.quantities[0].unit != "inch"):
            # A weight or a length in running text is mostly that of something else: "18 oz canvas".
            alone = len(stems(line)) <= len(stems(line[measure.start : measure.end])) + 1
            alone = alone or not (after or _essence(before))
            if alone or bare or not _in(measure, ("kg", "cm", "hour")):
                yield (1 if alone or not after else 0.5), measure
    sides = [stems("dimensions")] if "cm" in subject.units else []
    if places(heading, [*subject.labels, *sides]) and not places(heading, subject.against):
        yield 0.8, None


def _in(measure: Measure, units: Sequence[str]) -> bool:
    return any(measure.quantities[0].comparable(Quantity(unit, 1)) for unit in units)


def _counted(own: Sequence[str], thing: str) -> Evidence | None:
    """A number just before a thing ("8 vents", "25g protein"), or else just after it ("Protein: 25 g")."""
    found = []
    for line in own if any(thing in stems(line) for line in own) else ():
        measures = list(listed_measures(line, spelled=True))
        for number in _COUNT.finditer(line):
            if not any(m.start <= number.start() < m.end for m in measures):
                digits = number[0].rstrip(",.").lower()
                if "." not in digits:
                    count = Quantity("", amount(digits))
                    measures.append(Measure(number.start(), number.start() + len(digits), (count,)))
        for measure in measures:
            after = stems(line[measure.start : measure.end])[-1:] + stems(
                _CLAUSE.split(line[measure.end :])[0]
            )
            if thing in after[:_REACH] and not any(
                word.isdecimal() for word in after[1 : after.index(thing)]
            ):
                found.append((after.index(thing), Evidence(line, measure=measure)))
            elif thing in stems(line[: measure.start])[-1:]:
                found.append((_REACH, Evidence(line, measure=measure)))
    return min(found, key=lambda each: each[0])[1] if found else None


class _Coverage:
    """How much of a question a line covers, its words weighed by how rare they are in the shop."""

    def __init__(self, asked: Inquiry, title: str, words: Words) -> None:
        self._asked, self._title, self._subject = asked, title, asked.subject
        count, named = words.listings + 100, set(stems(title))
        self._telling = set(asked.terms) - named - asked.weak
        self._weights = {
            term: log(count / (1 + words.frequency(term))) * (1 if term in self._telling else _MINOR)
            for term in asked.terms
        }
        self._loose = bool(asked.subject and asked.subject.loose and asked.terms)
        self._of_subject = log(count) * (_LOOSE if self._loose else 1) if asked.subject else 0

    def best(self, own: Sequence[str]) -> Evidence | None:
        asked, found = self._asked, []
        # Of words that are all in the title, the last is what is asked and the others name the product.
        last = [t for t in asked.terms if t not in asked.weak and (self._loose or not self._subject)][-1:]
        for line in own:
            said = stems(line)
            joined = {first + second for first, second in pairwise(said)}
            met = {term for term in asked.terms if term in said or term in joined}
            met |= {term for pair in pairwise(asked.terms) if "".join(pair) in said for term in pair}
            if (share := self._share(line, met)) >= _ENOUGH:
                holds = _holds(line, asked, self._telling or set(last)) if asked.polar else None
                share *= _TITLE if line is self._title and holds is None else 1
                headed = bool(self._subject and places(_heading(line), self._subject.labels))
                rank = round(share, 3), holds is not None, headed, line is not self._title, -len(said)
                found.append((rank, Evidence(line, holds, whole=self._telling <= met, focus=frozenset(met))))
        return max(found, key=lambda each: each[0])[1] if found else None

    def _share(self, line: str, met: set[str]) -> float:
        subject, said, told = self._subject, stems(line), met & self._telling
        labelled = bool(subject and places(said, subject.labels))
        covered = sum(map(self._weights.__getitem__, met)) + self._of_subject * labelled
        share = covered / ((sum(self._weights.values()) + self._of_subject) or 1)
        # However long the story around them, two of the question's words side by side are no accident.
        paired = any(told.intersection(pair) and places(said, [pair]) for pair in pairwise(self._asked.terms))
        listing = subject and self._loose and (subject.open or places(_heading(line), subject.labels))
        if paired or (listing and labelled and line is not self._title):
            return _ENOUGH + (1 - _ENOUGH) * share * (1 if told else _MINOR)
        if subject and not self._loose:
            return share * bool(
                (labelled or not subject.labels) and (told or not (subject.units and self._telling))
            )
        return share * bool(told if self._telling else met)


def _heading(line: str) -> Stems:
    return stems(line.partition(": ")[0]) if ": " in line[:40] else ()


def _holds(line: str, asked: Inquiry, terms: set[str]) -> bool | None:
    """Whether a clause of the line affirms or denies all that was asked, in the question's own words."""
    subject = asked.subject
    if subject and subject.loose and places(stems(line), subject.against):
        return None  # "takes AA batteries" does not say that it comes with any
    if subject and subject.yes and not terms:
        if places(stems(line), subject.no):
            return False
        verdicts = (affirms(line, frozenset(phrase)) for phrase in subject.yes)
        return next((verdict for verdict in verdicts if verdict is not None), None)
    sought = terms | set(_essence(asked.naming) if subject and not subject.loose else ())
    spelled = set(stems(" ".join(asked.words.intersection(key(line).split()))))
    if len(stems(line)) > _BRIEF and (not sought <= spelled or tuple(sought) in phrases("opinions")):
        return None  # in a long sentence, a word of the same stem is often about something else
    affirmed = affirms(line, frozenset(sought)) if sought else None
    return None if affirmed is None else affirmed != asked.negative


def _essence(naming: Stems) -> Stems:
    return tuple(stem for stem in naming if (stem,) not in phrases("idle"))


def affirms(line: str, sought: frozenset[str]) -> bool | None:
    """Whether a line affirms or denies some stems. None unless one clause has them all, close together."""
    for clause in _CLAUSE.split(line):
        said = stems(clause)
        if sought <= set(said):
            first, last = min(map(said.index, sought)), max(map(said.index, sought))
            if last - first < len(sought) + _TOGETHER:
                return _undenied(line, clause, first, last)
    return None


def _undenied(line: str, clause: str, first: int, last: int) -> bool:
    said = stems(clause)
    before, after = said[max(0, first - _REACH - 2) : last], said[last + 1 :]
    rest = stems(line.partition(clause)[2])
    denials = [phrase for phrase in phrases("denied") if len(phrase) > 1]
    return not (
        places(before, phrases("denying"))
        or 0 in places(after, phrases("denied"))
        or places((*after, *rest)[: _REACH + 1], denials)
        or _DENIED_CELL.search(line)
    )
