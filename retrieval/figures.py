"""The figure in a listing that answers a question: a weight, a count, a limit."""

import re
from collections.abc import Iterator, Sequence

from attrs import evolve

from shopwalker.retrieval.citation import CLAUSE, REACH, Evidence, essence, heading
from shopwalker.retrieval.subjects import Inquiry, Subject, places, stems
from shopwalker.state.aspects import OVERALL_SIZE
from shopwalker.state.quantity import Measure, Quantity, amount, labelled_measures, listed_measures
from shopwalker.state.units import Bound

_LOAD = "load"
_NUMBER = re.compile(r"\d[\d,.]*")
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_COUNT = re.compile(
    rf"\d[\d,.]*|(?<!-)\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:{'|'.join(_TENS)})(?!-))\b",
    re.IGNORECASE,
)
_LIMIT = re.compile(r"(?:up to|max\w*\W+)\s*$", re.IGNORECASE)


def may_measure(line: str, subject: Subject) -> bool:
    """Whether it has a number, and not only such as are of other units."""
    measures = listed_measures(line)
    other = all(measure.quantities[0].unit and not _in(measure, subject.units) for measure in measures)
    return len(_NUMBER.findall(line)) > len(measures) * other


def unlabelled(own: Sequence[str], subject: Subject) -> Evidence | None:
    """A figure in the subject's units that nothing labels as another's. It may be the one asked for."""
    for line in own:
        for measure, aspect in labelled_measures(line):
            if not aspect and measure.sure and _in(measure, subject.units):
                return Evidence(line, measure=measure)
    return None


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
    if given.upper:
        return Evidence(line, measure=measure)  # "from 30 to 50 lb" speaks for itself
    limit = aspect == _LOAD or _LIMIT.search(line[: measure.start])
    if wanted.comparison is Bound.EXACTLY:
        if not (
            (limit and asked.subject and asked.subject.name in (_LOAD, "compatibility"))
            or wanted.aspect == aspect == _LOAD
        ):
            return None
        wanted = evolve(wanted, comparison=Bound.AT_LEAST)
    elif sides or (aspect != wanted.aspect and (wanted.aspect or aspect != "weight")):
        return None
    elif not asked.besides <= {*stems(line), *stems(own[-1])}:
        return None  # "is the cord under 50 cm?"
    holds = any(low <= given.amount <= high for unit, low, high in wanted.ranges() if unit == given.unit)
    return Evidence(line, holds, measure)


def figure(own: Sequence[str], asked: Inquiry) -> Evidence | None:
    return _checked(own, asked) or _asked_for(own, asked)


def _asked_for(own: Sequence[str], asked: Inquiry) -> Evidence | None:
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
    if subject.name == "count" and not others:
        # A pack is counted in the things that its title names: "28 chews".
        counts = (_counted(own[:-1], thing) for thing in reversed(stems(own[-1])[-2:]))
        return measured(own, subject) or next(filter(None, counts), None)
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
            worse = sum(later) if measure and subject.name == OVERALL_SIZE else 2
            found.append(((named, -worse, strength, -len(said) // 8), Evidence(line, measure=measure)))
    return max(found, key=lambda each: each[0])[1] if found else None


def _statements(line: str, subject: Subject, *, bare: bool) -> Iterator[tuple[float, Measure | None]]:
    """The measures in a line that may be the subject's, each with how plainly it is labelled."""
    labelled = list(labelled_measures(line, spelled="pack" in subject.units[:1]))
    measures = [measure for measure, _ in labelled]
    head = heading(line)
    for at, measure in enumerate(measures):
        start = measures[at - 1].end if at else 0
        end = measures[at + 1].start if at + 1 < len(measures) else len(line)
        before = stems(CLAUSE.split(line[start : measure.start])[-1])[-REACH:]
        after = stems(CLAUSE.split(line[measure.end : end])[0])
        if not _in(measure, subject.units) or places((*head, *before, *after[:2]), subject.against):
            continue
        if not subject.general and labelled[at][1] not in ("", subject.name) and "hour" in subject.units:
            continue  # "runs 40 minutes and charges by USB"
        if places(after[:1], subject.labels) or places(before[-2:], subject.labels):
            yield 3, measure
        elif places((*head, *before, *after[:2]), subject.labels):
            yield 2, measure
        elif len(measure.quantities) > 1 and "cm" in subject.units:
            yield 1, None  # which side is which is the reader's to judge
        elif _in(measure, subject.bare) and (measure.sure or measure.quantities[0].unit != "inch"):
            # A weight or a length in running text is mostly that of something else: "18 oz canvas".
            alone = len(stems(line)) <= len(stems(line[measure.start : measure.end])) + 1
            alone = alone or not (after or essence(before))
            if alone or bare or not _in(measure, ("kg", "cm", "hour")):
                yield (1 if alone or not after else 0.5), measure
    sides = [stems("dimensions")] if "cm" in subject.units else []
    if places(head, [*subject.labels, *sides]) and not places(head, subject.against):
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
                    count = Quantity(
                        "", 10 * (_TENS.index(digits) + 2) if digits in _TENS else amount(digits)
                    )
                    measures.append(Measure(number.start(), number.start() + len(digits), (count,)))
        for measure in measures:
            after = stems(line[measure.start : measure.end])[-1:] + stems(
                CLAUSE.split(line[measure.end :])[0]
            )
            if thing in after[:REACH] and not any(word.isdecimal() for word in after[1 : after.index(thing)]):
                found.append((after.index(thing), Evidence(line, measure=measure)))
            elif thing in stems(line[: measure.start])[-1:]:
                found.append((REACH, Evidence(line, measure=measure)))
    return min(found, key=lambda each: each[0])[1] if found else None
