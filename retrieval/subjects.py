"""What a question about a product is after: its subject, its other words, and the form of its answer."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import chain

from attrs import evolve, field, frozen

from shopwalker.retrieval import text as full_text
from shopwalker.state.aspects import subject_data
from shopwalker.state.quantity import Quantity, find_quantities
from shopwalker.state.units import entries
from shopwalker.state.words import key, words

Stems = tuple[str, ...]

_CLAUSE = re.compile(r"(?<=[?.!;])\s+")
_POINTING = re.compile(r"\b(?:the|that|this) (?:[\w-]+ ){1,2}ones?\b")
_OPEN = frozenset({"how", "what", "whats", "which", "where", "wheres", "when", "who", "whos", "why", "or"})
_ASKING = _OPEN - {"or"} | {"is", "are", "does", "do", "can", "will", "would", "has", "have", "could"}
_AMOUNT = re.compile(r"\b(?:how many|how much|more|most|less|least|fewer|higher|highest|lower|lowest) (\w+)")
_LESS = frozenset({"less", "least", "fewer", "lower", "lowest"})
_MORE = frozenset({"more", "most", "higher", "highest", "better", "best"})


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> Stems:
    """The index's stems, with one for all the words that are alike."""
    return tuple((full_text.alike(stem) or [stem])[0] for stem in full_text.stems(text))


def _phrases(text: str) -> tuple[Stems, ...]:
    return tuple(map(stems, entries(text)))


@frozen
class Subject:
    """An entry of `state/subjects.toml`, which explains the fields."""

    name: str
    asks: tuple[str, ...] = field(default="", converter=entries)
    more: tuple[str, ...] = field(default="", converter=entries)
    less: tuple[str, ...] = field(default="", converter=entries)
    labels: tuple[Stems, ...] = field(default="", converter=_phrases)
    against: tuple[Stems, ...] = field(default="", converter=_phrases)
    yes: tuple[Stems, ...] = field(default="", converter=_phrases)
    no: tuple[Stems, ...] = field(default="", converter=_phrases)
    units: tuple[str, ...] = field(default="", converter=entries)
    bare: tuple[str, ...] = field(default="", converter=entries)
    much: str = ""  # these two only order a search
    little: str = ""
    general: bool = False
    loose: bool = False
    open: bool = False
    compared: bool = True


@cache
def subjects() -> dict[str, Subject]:
    return {name: Subject(name, **entry) for name, entry in subject_data().items() if isinstance(entry, dict)}


@cache
def phrases(name: str) -> tuple[Stems, ...]:
    """One of the file's plain lists."""
    return _phrases(subject_data()[name])


def places(said: Sequence[str], sought: Iterable[Stems]) -> list[int]:
    """Where any of some phrases starts."""
    return [
        at
        for phrase in sought
        if phrase[0] in said
        for at in range(len(said))
        if tuple(said[at : at + len(phrase)]) == phrase
    ]


@frozen
class Inquiry:
    """`naming` are the stems that name the `subject`, and `terms` the other telling ones.

    `counted` is what an amount is asked of ("how much protein"), and `end` is 1 or -1 when a comparison
    wants the most or the least. A `polar` question takes yes or no, and a `negative` one asks whether a
    thing is absent.
    """

    subject: Subject | None = None
    naming: Stems = ()
    terms: Stems = ()
    counted: str | None = None
    end: int = 0
    polar: bool = False
    negative: bool = False
    parts: frozenset[str] = frozenset()  # stems that may name a part of the product
    words: frozenset[str] = frozenset()  # as they were spelled, in the singular
    quantity: Quantity | None = None  # the one that the question names
    besides: frozenset[str] = frozenset()  # the telling stems that are no part of that

    @property
    def needing(self) -> bool:
        """Whether it asks what the shopper must have or do."""
        return "need" in self.words or {"have", "to", "i"} <= self.words

    @property
    def weak(self) -> frozenset[str]:
        return frozenset(term for term in self.terms if (term,) in phrases("weak"))


def is_question(text: str) -> bool:
    return text.rstrip().endswith("?") or not _ASKING.isdisjoint(words(text)[:1])


def telling(text: str) -> list[str]:
    said = stems(text)
    idle = {at + step for each in phrases("idle") for at in places(said, [each]) for step in range(len(each))}
    return [stem for at, stem in enumerate(said) if at not in idle]


def inquiry(text: str) -> Inquiry:
    """Sentences that ask nothing ("It rains a lot here.") are left out, if the rest say enough."""
    text = _POINTING.sub("it", text.lower())
    clauses = _CLAUSE.split(text)
    asking = " ".join(c for c in clauses if is_question(c))
    found = _read(asking)
    return found if found.terms or (found.subject and not found.subject.loose) else _read(text)


def _read(text: str) -> Inquiry:
    said, plain = stems(text), words(text)
    subject, naming, end = _subject(said)
    negative = "free" in said[1:] or "without" in said
    terms = [term for term in telling(text) if term not in (*naming, "free", "without")]
    amounts = (stem for match in _AMOUNT.findall(" ".join(plain)) for stem in stems(match))
    counted = next((stem for stem in amounts if stem in terms), None)
    if counted and naming == stems("how much"):
        subject, naming = None, ()
    if counted in stems(" ".join(subjects()["count"].units)):  # "more pods" is the size of the pack
        subject, terms = subjects()["count"], [term for term in terms if term != counted]
    end = end or (-1 if _LESS.intersection(plain) else 1 if _MORE.intersection(plain) else 0)
    polar = not _OPEN.intersection(plain)
    after = (said[at + 1 : at + 3] for at, stem in enumerate(said) if stem in ("the", "it", "each"))
    before = (said[at - 1 : at] for at, stem in enumerate(said) if stem in naming)
    parts = frozenset(chain(*after, *before) if len(terms) > 2 or counted else terms)
    if counted:  # "how much food does it hold?" is about the whole, and "how many pockets?" is not
        parts = parts | {counted} if naming == stems("how many") else parts - {counted}
    spelled = frozenset(key(text).split())
    return Inquiry(
        subject,
        naming,
        tuple(dict.fromkeys(terms)),
        counted,
        end,
        polar,
        negative,
        parts,
        spelled,
        *_quantity(text),
    )


def _quantity(text: str) -> tuple[Quantity | None, frozenset[str]]:
    if len(found := find_quantities(text)) != 1 or found[0].quantities[1:]:
        return None, frozenset()
    [measure] = found
    aspect, start, end = measure.label(text, wished=True) or ("", 0, 0)
    besides = {*telling(f"{text[: measure.start]} {text[measure.end :]}")} - {*stems(text[start:end])}
    return evolve(measure.quantities[0], aspect=aspect), frozenset(besides)


def _subject(said: Stems) -> tuple[Subject | None, Stems, int]:
    for subject in subjects().values():
        ways = ((subject.less, -1), (subject.more, 1), (subject.asks, 0))
        found = [
            (stems(entry), end)
            for wordings, end in ways
            for entry in wordings
            if all(places(said, [stems(part)]) for part in entry.split(" + "))
        ]
        if found:
            return subject, tuple(dict.fromkeys(stem for naming, _ in found for stem in naming)), found[0][1]
    return None, (), 0
