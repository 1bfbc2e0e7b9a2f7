"""A message being read, with all that it is read against."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from shopwalker.language.frame import Clause, Said
from shopwalker.language.grammar import Grammar
from shopwalker.language.labels import WISHING, Move
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.settings import ReaderSettings
from shopwalker.state import Bind, Fact, Mode, Source, State, Vocabulary
from shopwalker.state.schema import FEATURE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key, lowered


@frozen
class Listed:
    """A product that the shopper has seen."""

    id: str
    title: str = ""
    price: float | None = None
    discussed: bool = False  # they asked about it last, and have not moved on
    words: str = ""  # what else it may be called by: its brand, its kind, its options
    kind: str = ""
    fits: bool = True  # it bore out all that is wanted

    @property
    def called(self) -> set[str]:
        return {*key(f"{self.title} {self.words}").split()}


@frozen(slots=False)
class Message:
    text: str
    clauses: Sequence[Clause]
    state: State
    page: Sequence[Listed]
    earlier: Sequence[Listed]
    lexicon: Lexicon
    settings: ReaderSettings
    # The shopper is reading lines off a listing, all of which stay true of it.
    quoting: bool = False

    @property
    def vocabulary(self) -> Vocabulary:
        return self.lexicon.vocabulary

    @property
    def grammar(self) -> Grammar:
        return self.lexicon.grammar

    @cached_property
    def lowered(self) -> str:
        return lowered(self.text)

    @property
    def asked(self) -> str | None:
        return self.state.question.attribute if self.state.question else None

    @property
    def wishes(self) -> list[tuple[Clause, Said]]:
        return [(clause, said) for clause in self.clauses if clause.move in WISHING for said in clause.said]

    def makes(self, *moves: Move) -> bool:
        return any(clause.move in moves for clause in self.clauses)

    def cued(self, *tags: str) -> bool:
        return any(clause.cued(*tags) for clause in self.clauses)

    def source(self, attribute: str, clause: Clause) -> Source:
        if self.makes(Move.OVERRIDE):
            return Source.OVERRIDE
        fits = clause.listed or self.asked in (OPEN_QUESTION, attribute) or attribute in (FEATURE, TEXT)
        return Source.ANSWERED if self.asked and fits and clause.move is not Move.FIX else Source.VOLUNTEERED

    def bind(self, attribute: str, value: str, **more: Any) -> Bind:
        settings = self.settings
        stated: dict[str, Any] = {
            "confidence": settings.stated,
            "words": self.text,
            "hard_from": settings.hard_from,
        }
        return Bind(attribute, value, **stated | more)

    def repeat(self, fact: Fact, must: bool) -> Bind:
        kept = {"source": fact.source, "words": fact.words, "quoted": fact.quoted}
        confidence = self.settings.must if must else fact.confidence
        return self.bind(fact.attribute, fact.value, confidence=confidence, mode=Mode.ADD, must=must, **kept)
