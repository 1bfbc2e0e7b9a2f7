"""Units: the stretches of a message that mean one thing, and the clauses that they make."""

from collections.abc import Iterator
from enum import Enum, auto

from attrs import define, field

from shopwalker.language.senses import WANTING, Cue, Sense, Stance
from shopwalker.state import Budget

_NO_SENSE = Sense()


class Kind(Enum):
    CUE = auto()  # a phrase of the grammar
    VALUE = auto()  # of an attribute: "navy"
    NAME = auto()  # of an attribute: "colour"
    QUOTE = auto()
    NUMBER = auto()  # until it turns out to be an amount, a size or a word
    AMOUNT = auto()
    WORD = auto()  # claimed by no rule


class Link(Enum):
    """How a mention is tied to the one before it."""

    NONE = auto()
    PHRASE = auto()
    AND = auto()
    OR = auto()


@define(eq=False)
class Unit:
    """Every unit but a cue is a mention: a thing that the shopper has a stance on."""

    kind: Kind
    text: str
    start: int
    end: int
    key: str = ""
    sense: Sense = _NO_SENSE
    attribute: str = ""
    rivals: tuple[str, ...] = ()  # other attributes that the words could be a value of
    weak: bool = False  # a guess, which binds softly
    number: float | None = None
    budget: Budget | None = None
    link: Link = Link.NONE
    lead: frozenset[Cue] = frozenset()  # the cues between its phrase and the mention before
    stance: Stance = Stance.WANT
    cued: bool = False  # its stance was said, not assumed
    part: bool = False  # it describes a part of the product: "rubber" in "rubber sole"

    @property
    def cues(self) -> frozenset[Cue]:
        return self.sense.cues

    @property
    def wanted(self) -> bool:
        return self.stance in WANTING

    def become(self, kind: Kind, attribute: str = "") -> None:
        self.kind, self.attribute, self.sense = kind, attribute, _NO_SENSE


@define(eq=False)
class Clause:
    units: list[Unit]
    sentence: int
    question: bool = False
    listed: bool = False  # an item of a list of requirements, which only ever adds
    cues: set[Cue] = field(factory=set)
    # Stances that found nothing in the message to apply to: "I don't mind", "that's not essential".
    loose: list[Stance] = field(factory=list)

    @property
    def mentions(self) -> list[Unit]:
        return [unit for unit in self.units if unit.kind is not Kind.CUE]

    def phrases(self) -> Iterator[list[Unit]]:
        phrase: list[Unit] = []
        for mention in self.mentions:
            if phrase and mention.link is not Link.PHRASE:
                yield phrase
                phrase = []
            phrase.append(mention)
        if phrase:
            yield phrase

    def mute(self) -> None:
        for mention in self.mentions:
            mention.stance = Stance.SKIP
