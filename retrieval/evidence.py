"""The one line of a listing that answers a question, if any does."""

from collections.abc import Sequence
from itertools import pairwise
from math import log

from attrs import evolve

from shopwalker.retrieval.citation import Evidence, affirms, essence, heading
from shopwalker.retrieval.claims import claims
from shopwalker.retrieval.figures import figure, may_measure
from shopwalker.retrieval.listing import titled_lines
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.subjects import Inquiry, phrases, places, stems
from shopwalker.retrieval.words import Words
from shopwalker.state.words import key

_ENOUGH = 0.15  # the share of a question's weight that a line must cover
_MINOR = 0.3  # the weight of a weak word, or of one that may only name the product
_TITLE = 0.6  # that of the title as an answer, since it has every word that names the product
_LOOSE = 0.5  # that of a loose subject, against a word that no listing has
_FEW = 3  # telling words in a question
_BRIEF = 12  # words


def evidence(product: Product, asked: Inquiry, words: Words) -> Evidence | None:
    own = titled_lines(product)
    if found := figure(own, asked):
        return found
    subject = asked.subject
    if subject and subject.units and not asked.polar:
        own = [line for line in own if may_measure(line, subject)]
    if found := _Coverage(asked, product.title, words).best(own):
        return found
    # A long question may only touch on its subject: "my dryer is 240 volts, will the door kit do?".
    wordy = subject and not subject.loose and len(asked.terms) > _FEW
    return _Coverage(evolve(asked, subject=None), product.title, words).best(own) if wordy else None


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
            met = {term for term in asked.terms if term in said or term in joined or f"{term}abl" in said}
            met |= {term for pair in pairwise(asked.terms) if "".join(pair) in said for term in pair}
            if (share := self._share(line, met)) >= _ENOUGH:
                holds = _holds(line, asked, self._telling or set(last)) if asked.polar else None
                share *= _TITLE if line is self._title and holds is None else 1
                headed = bool(self._subject and places(heading(line), self._subject.labels))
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
        listing = subject and self._loose and (subject.open or places(heading(line), subject.labels))
        if paired or (listing and labelled and line is not self._title):
            return _ENOUGH + (1 - _ENOUGH) * share * (1 if told else _MINOR)
        if subject and not self._loose:
            return share * bool(
                (labelled or not subject.labels) and (told or not (subject.units and self._telling))
            )
        return share * bool(told if self._telling else met)


def _holds(line: str, asked: Inquiry, terms: set[str]) -> bool | None:
    """Whether a clause of the line affirms or denies all that was asked, in the question's own words."""
    subject = asked.subject
    # "Not included" does not say whether a thing is needed.
    if asked.needing and not places(stems(line := claims(line).told), phrases("needing")):
        return None
    if subject and subject.loose and places(stems(line), subject.against):
        return None  # "takes AA batteries" does not say that it comes with any
    if subject and subject.yes and not terms:
        if places(stems(line), subject.no):
            return False
        verdicts = (affirms(line, frozenset(phrase)) for phrase in subject.yes)
        return next((verdict for verdict in verdicts if verdict is not None), None)
    sought = terms | set(essence(asked.naming) if subject and not subject.loose else ())
    spelled = set(stems(" ".join(asked.words.intersection(key(line).split()))))
    if len(stems(line)) > _BRIEF and (not sought <= spelled or tuple(sought) in phrases("opinions")):
        return None  # in a long sentence, a word of the same stem is often about something else
    affirmed = affirms(line, frozenset(sought)) if sought else None
    return None if affirmed is None else affirmed != asked.negative
