"""The vocabulary, arranged for finding its phrases among tokens."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from shopwalker.language.grammar import Grammar
from shopwalker.language.spelling import Speller, near
from shopwalker.language.tokens import Token
from shopwalker.state import Vocabulary
from shopwalker.state.schema import BRAND, TEXT
from shopwalker.state.words import key

_LONGEST = 5  # words in a value
_FEW_ATTRIBUTES, _FEW_VALUES = 30, 250
_DISTINCTIVE = 0.3  # of the products that use a word, the share that have it as a value
_MEASURE = re.compile(r"([\d.]+) ?([a-z]+)")


def _attributes_by_value(values: Mapping[str, Iterable[str]]) -> dict[str, tuple[str, ...]]:
    attributes: dict[str, tuple[str, ...]] = {}
    for attribute, phrases in values.items():
        for phrase in phrases:
            attributes[phrase] = (*attributes.get(phrase, ()), attribute)
    return attributes


class Lexicon:
    """Every table is built at its first use, so that opening an engine does not wait for it."""

    def __init__(self, vocabulary: Vocabulary, grammar: Grammar, speller: Speller) -> None:
        self._vocabulary = vocabulary
        self._grammar = grammar
        self._speller = speller

    @cached_property
    def declared(self) -> dict[str, tuple[str, ...]]:
        """Key of a phrase of the schema -> the attributes that it is a value of."""
        return _attributes_by_value(self._vocabulary.declared)

    def listed(self, phrase: str) -> tuple[str, ...]:
        """The attributes that have this value in the catalog."""
        return self._listed.get(phrase, ())

    @cached_property
    def _listed(self) -> dict[str, tuple[str, ...]]:
        return _attributes_by_value(self._vocabulary.counts)

    @cached_property
    def names(self) -> dict[str, str]:
        """Key of a name -> its attribute. A catalog's column called "Logo" does not hide the value."""
        schema = self._vocabulary.schema
        found = {key(name): name for name in self._vocabulary.counts if key(name) not in self.declared}
        others = {key(other): name for name in schema.attributes for other in schema[name].names}
        return found | others | {key(name): name for name in schema.attributes if name != TEXT}

    @cached_property
    def _onward(self) -> dict[str, list[str]]:
        """The first words of a declared phrase -> the words that can come next."""
        onward: dict[str, list[str]] = {}
        for parts in (phrase.split() for phrase in (*self.declared, *self.names)):
            for length in range(1, len(parts)):
                onward.setdefault(" ".join(parts[:length]), []).append(parts[length])
        return onward

    def declared_at(self, tokens: list[Token], start: int) -> tuple[int, str]:
        """The end and the key of the longest declared value or name at `start`."""
        found, phrase = (start, ""), tokens[start].key
        for at in range(start + 1, len(tokens) + 1):
            if phrase in self.declared or phrase in self.names:
                found = at, phrase
            if phrase not in self._onward or at == len(tokens):
                break
            token, expected = tokens[at], self._onward[phrase]
            if token.key not in expected and self._may_be_misplaced(token, phrase):
                for meant, _ in near(token.key, expected)[:1]:
                    token.key = token.shown = meant
            if token.key or token.word != "and":
                phrase = f"{phrase} {token.key}"
        return found

    def _may_be_misplaced(self, token: Token, before: str) -> bool:
        """A good but rare word may be a typo where a commoner one is due: "surgical steal"."""
        known = token.key in self.declared or token.word in self._grammar.words
        return (
            len(token.key) > 4
            and not known
            and self._speller.frequency(token.key) < 0.2 * max(self._speller.frequency(before), 5)
        )

    def listed_at(self, tokens: list[Token], start: int, beyond: int) -> tuple[int, str]:
        """The longest value that only the catalog has, if it ends `beyond` and hides nothing declared."""
        found, phrase, content = (start, ""), "", False
        for at, token in enumerate(tokens[start : start + _LONGEST], start + 1):
            if not token.key:
                if token.word == "and" and phrase:
                    continue
                break
            phrase = f"{phrase} {token.key}".lstrip()
            if at == start + 2 and token.key in self._grammar.units and tokens[start].number is not None:
                phrase = f"{tokens[start].number:g} {token.key}"  # "twelve volts"
            content = content or (
                token.word not in self._grammar.in_phrases and token.key not in self.declared
            )
            if at <= beyond or not (content or at == start + 1):
                continue
            measure = _MEASURE.fullmatch(phrase)
            for value in self._spellings(*measure.groups()) if measure else (phrase,):
                if attributes := self.listed(value):
                    parts = value.split()
                    hides = parts[0] in ("no", "not") or any(part in self.declared for part in parts)
                    hides = hides and not (measure and measure[2] in self._grammar.units)  # "8 l" is no large
                    if not hides or (BRAND in attributes and self.is_distinctive(value, BRAND)):
                        found = at, value
        return found

    def _spellings(self, number: str, unit: str) -> list[str]:
        """ "18 volt", "18 v" and "18v" are one."""
        return [f"{number}{gap}{form}" for form in self._grammar.units.get(unit, [unit]) for gap in (" ", "")]

    def measure_as_listed(self, number: float, unit: str) -> str | None:
        """The listings' one word for a measure whose unit they never write apart: "1000w"."""
        if unit not in self._grammar.units or self._speller.frequency(unit):
            return None
        joined = (word for word in self._spellings(f"{number:g}", unit) if " " not in word)
        return next(filter(self._speller.frequency, joined), None)

    def is_curated(self, attribute: str) -> bool:
        """A shop's short lists are its options. A marketplace's long ones hold a little of everything."""
        counts = self._vocabulary.counts
        return len(counts) <= _FEW_ATTRIBUTES and len(counts.get(attribute, ())) <= _FEW_VALUES

    def is_distinctive(self, phrase: str, attribute: str) -> bool:
        """Whether the words mostly mean this value, unlike those of a brand called "Classic"."""
        products = self._vocabulary.counts.get(attribute, {}).get(phrase, 0)
        uses = min(map(self._speller.frequency, phrase.split()), default=0)
        if not products or products < _DISTINCTIVE * uses:
            return False
        return products > 1 or attribute != BRAND or not self._speller.is_english(phrase)
