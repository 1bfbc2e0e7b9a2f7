"""A message being read, with all that it is read against."""

from collections.abc import Sequence
from typing import Any

from attrs import define, evolve, frozen

from shopwalker.language.grammar import Grammar
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.settings import ReaderSettings
from shopwalker.language.spelling import Speller
from shopwalker.language.units import Clause, Kind, Unit
from shopwalker.state import Bind, Fact, Source, State, Vocabulary
from shopwalker.state.schema import OPEN_QUESTION
from shopwalker.state.words import key


@frozen
class Listed:
    """A product on the page that the shopper is looking at."""

    id: str
    title: str = ""
    price: float | None = None
    discussed: bool = False  # they asked about it last, and have not moved on


@define
class Message:
    text: str
    clauses: list[Clause]
    cues: set[Cue]
    state: State
    page: Sequence[Listed]
    vocabulary: Vocabulary
    lexicon: Lexicon
    grammar: Grammar
    speller: Speller
    settings: ReaderSettings
    # It fills in the picture of one product, so nothing in it is a change of mind unless it says so.
    describes: bool = False
    # The shopper is reading lines off a listing, all of which stay true of it.
    quotes: bool = False

    @property
    def mentions(self) -> list[Unit]:
        return [mention for clause in self.clauses for mention in clause.mentions]

    @property
    def asked(self) -> str | None:
        return self.state.question.attribute if self.state.question else None

    @property
    def corrects(self) -> bool:
        return not self.cues.isdisjoint((Cue.CORRECT, Cue.RETRACT, Cue.OVERRIDE))

    @property
    def loose(self) -> set[Stance]:
        """The stances that apply to nothing in the message: "I don't mind", "that's not essential"."""
        return {stance for clause in self.clauses for stance in clause.loose}

    @property
    def shrugs(self) -> bool:
        return Stance.ANY in self.loose or (Stance.OKAY in self.loose and self.asked is not None)

    def said(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    def holds(self, mention: Unit) -> bool:
        """Whether the state wants these words, as a value or as part of one."""
        return any(f" {mention.key} " in f" {key(fact.value)} " for fact in self.state.wanted())

    def is_guess(self, category: Fact) -> bool:
        """Whether the reader only guessed at this category, so that another takes its place unasked."""
        return category.confidence <= self.settings.text and not category.quoted

    def source(self, mention: Unit, listed: bool = False) -> Source:
        if self.said(Cue.OVERRIDE):
            return Source.OVERRIDE
        answers = listed or mention.kind in (Kind.WORD, Kind.QUOTE)
        answers = answers or self.asked in (OPEN_QUESTION, mention.attribute)
        return Source.ANSWERED if self.asked and answers and not self.corrects else Source.VOLUNTEERED

    def bind(self, attribute: str, value: str, **more: Any) -> Bind:
        stated = Bind(
            attribute, value, self.settings.stated, words=self.text, hard_from=self.settings.hard_from
        )
        return evolve(stated, **more)
