"""The vocabulary, arranged for finding its phrases among tokens."""

from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache

from shopwalker.language.grammar import english
from shopwalker.language.spelling import Speller, near
from shopwalker.state import Vocabulary
from shopwalker.state.quantity import Quantity, quantities
from shopwalker.state.schema import BRAND, CATEGORY, TEXT
from shopwalker.state.words import key

_FEW_ATTRIBUTES, _FEW_VALUES = 30, 250
_DISTINCTIVE = 0.3  # of the products that use a word, the share that have it as a value
_RARE = 0.2  # of the uses of the words before it


def _attributes_by_value(values: Mapping[str, Iterable[str]]) -> dict[str, tuple[str, ...]]:
    attributes: dict[str, tuple[str, ...]] = {}
    for attribute, phrases in values.items():
        for phrase in phrases:
            attributes[phrase] = (*attributes.get(phrase, ()), attribute)
    return attributes


class Lexicon:
    """Every table is built at its first use, so that opening an engine does not wait for it."""

    def __init__(self, vocabulary: Vocabulary, repair_typos: bool = True) -> None:
        self.vocabulary, self.grammar = vocabulary, english()
        self.speller = Speller(vocabulary, self.grammar.words, repair_typos)
        self.kind = lru_cache(maxsize=1 << 14)(vocabulary.kind)
        self.titled = lru_cache(maxsize=1 << 14)(vocabulary.named)
        self.sold = vocabulary.sold

    def declared(self, phrase: str) -> tuple[str, ...]:
        """The attributes that have this value in the schema."""
        return self._declared.get(phrase, ())

    def listed(self, phrase: str) -> tuple[str, ...]:
        """The attributes that have this value in the catalog."""
        return self._listed.get(phrase, ())

    def measured(self, measure: str) -> str | None:
        """The catalog's own spelling of a measure that is one of its options: "18v" for "18 volts"."""
        return self._measures.get(quantities(measure))

    def named(self, phrase: str) -> str | None:
        return self._names.get(phrase)

    def mostly_means(self, phrase: str) -> tuple[str, ...]:
        """The attributes that a phrase is a value of in the catalog, and seldom a mere word."""
        if not (listed := self.listed(phrase)):
            return ()
        parts = phrase.split()
        # "No closure" and "black leather" are better read word by word.
        hides = parts[0] in ("no", "not") or any(map(self.declared, parts))
        return tuple(
            name
            for name in listed
            if (name == BRAND and self._is_distinctive(phrase, name))
            or (
                name != BRAND
                and not (
                    hides
                    and (name in self.vocabulary.declared or not self._is_curated(name) or not parts[1:])
                )
                and (self._is_curated(name) or self._is_distinctive(phrase, name))
            )
        )

    def extended(self, phrase: str, word: str) -> str:
        """The phrase with one more word. A rare one may be a typo for one that is due: "surgical steal"."""
        due, frequency = self._onward.get(phrase, ()), self.speller.frequency
        odd = due and len(word) > 4 and word not in due and word not in self.grammar.words
        if odd and not self.declared(word) and frequency(word) < _RARE * max(frequency(phrase), 5):
            word = next((meant for meant, _ in near(word, due)), word)
        return f"{phrase} {word}".strip()

    @cached_property
    def _declared(self) -> dict[str, tuple[str, ...]]:
        return _attributes_by_value(self.vocabulary.declared)

    @cached_property
    def _listed(self) -> dict[str, tuple[str, ...]]:
        return _attributes_by_value(self.vocabulary.counts)

    @cached_property
    def _measures(self) -> dict[tuple[Quantity, ...], str]:
        options = (
            value
            for name, values in self.vocabulary.counts.items()
            if self._is_curated(name)
            for value in values
        )
        # A key has lost its signs, so one with two numbers may have been a fraction.
        plain = (value for value in options if sum(word[0].isdigit() for word in value.split()) == 1)
        return {found: value for value in plain if (found := quantities(value))}

    @cached_property
    def _names(self) -> dict[str, str]:
        """A catalog's column called "Logo" does not hide the value."""
        schema = self.vocabulary.schema
        found = {key(name): name for name in self.vocabulary.counts if not self.declared(key(name))}
        others = {key(other): name for name in schema.attributes for other in schema[name].names}
        return found | others | {key(name): name for name in schema.attributes if name != TEXT}

    @cached_property
    def _onward(self) -> dict[str, list[str]]:
        """The first words of a declared value -> the words that can come next."""
        onward: dict[str, list[str]] = {}
        for parts in (phrase.split() for phrase, names in self._declared.items() if CATEGORY not in names):
            for length in range(1, len(parts)):
                onward.setdefault(" ".join(parts[:length]), []).append(parts[length])
        return onward

    def _is_curated(self, attribute: str) -> bool:
        """A shop's short lists are its options. A marketplace's long ones hold a little of everything."""
        counts = self.vocabulary.counts
        return len(counts) <= _FEW_ATTRIBUTES and len(counts[attribute]) <= _FEW_VALUES

    def _is_distinctive(self, phrase: str, attribute: str) -> bool:
        """Whether the words mostly mean this value, unlike those of a brand called "Classic"."""
        products = self.vocabulary.counts[attribute][phrase]
        if products < _DISTINCTIVE * min(map(self.speller.frequency, phrase.split())):
            return False
        return products > 1 or attribute != BRAND or not self.speller.is_english(phrase)
