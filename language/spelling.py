"""Typo repair. The one module that knows rapidfuzz and pyspellchecker, both loaded at the first odd word."""

from collections.abc import Container, Iterable
from functools import cache, cached_property, lru_cache
from itertools import groupby
from math import log1p
from typing import Any

from shopwalker.state import Vocabulary
from shopwalker.state.words import singular, words

_COMMON_FROM = 50  # listings have typos too, but none is made this often
_DWARFED = 20  # a word this many times rarer than its neighbour may be a slip for it
_DEAREST, _LONG_WORDS = 6, 4  # the highest cost of a repair, and what a long word may add
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_CONFUSED = ("aeiouy", "cksz", "gj", *(row[at : at + 2] for row in _KEYBOARD for at in range(len(row))))
_TWO_SLIPS_FROM = 7  # letters


@cache
def _english() -> Container[str]:
    from spellchecker import SpellChecker

    return SpellChecker().word_frequency.dictionary


def near(word: str, candidates: Iterable[str], slips: int = 1) -> list[tuple[str, int]]:
    """The candidates within so many slips of the finger, each with its number of slips."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    scorer: Any = OSA.distance  # the library's own types reject its own scorer
    found = process.extract(word, candidates, scorer=scorer, score_cutoff=slips, limit=None)
    return [(candidate, int(distance)) for candidate, distance, _ in found]


def _sound(word: str) -> str:
    """Its first and last letters, and the consonants between, each once."""
    return word[0] + "".join(letter for letter, _ in groupby(word[1:-1]) if letter not in "aeiou") + word[-1]


class Speller:
    """Repairs a word only if neither the grammar, the schema, the catalog nor English has it."""

    def __init__(self, vocabulary: Vocabulary, grammar_words: frozenset[str], enabled: bool) -> None:
        self._vocabulary = vocabulary
        self._grammar_words = grammar_words
        self._enabled = enabled
        self.frequency = lru_cache(maxsize=1 << 14)(vocabulary.frequency)
        self.repair = lru_cache(maxsize=1 << 14)(self._repair)

    def is_word(self, word: str) -> bool:
        return self.frequency(word) > 0 or word in self._schema_words or self.is_english(word)

    @staticmethod
    def is_english(word: str) -> bool:
        return word in _english()

    @cached_property
    def _schema_words(self) -> frozenset[str]:
        phrases = [
            phrase
            for name, attribute in self._vocabulary.schema.attributes.items()
            for table in ({name: attribute.names}, attribute.values, attribute.synonyms)
            for head, others in table.items()
            for phrase in (head, *others)
        ]
        written = words(" ".join([*phrases, *self._vocabulary.kinds]))
        # The normal form of "hoodies" is no word, so a singular is made by dropping letters only.
        singulars = (word[:-1] if word.endswith("ies") else singular(word) for word in written)
        return frozenset(written).union(singulars)

    @cached_property
    def _anagrams(self) -> frozenset[str]:
        return frozenset("".join(sorted(word)) for word in self._schema_words)

    @cached_property
    def _expected(self) -> list[str]:
        return sorted(word for word in self._schema_words | self._grammar_words if word.isalpha())

    @cached_property
    def _catalog_words(self) -> dict[str, list[str]]:
        by_initial: dict[str, list[str]] = {}
        for word in self._vocabulary.spellings:
            by_initial.setdefault(word[:1], []).append(word)
        return by_initial

    def _repair(self, word: str) -> str:
        if word in self._grammar_words or word in self._schema_words or not self._enabled:
            return word
        if not (3 <= len(word) <= 24 and word.isascii() and word.isalpha()):
            return word
        uses = self._vocabulary.spellings.get(word, 0)
        known = self._vocabulary.kinds.senses(word) or (uses > 1 and self._vocabulary.meanings(word))
        if uses >= _COMMON_FROM or known:
            return word
        if "".join(sorted(word)) not in self._anagrams and self.is_english(word):
            return self._sold_as(word)
        slips = 2 if len(word) >= _TWO_SLIPS_FROM and not uses else 1
        found = near(word, self._expected, slips)
        if len(word) > 3:
            found += near(word, self._catalog_words.get(word[0], ()), slips)
        # Of the repairs that are cheap enough, the likeliest is cheap and common in this shop.
        most = _DEAREST + _LONG_WORDS * (len(word) > 5 and not self.frequency(word))
        found = [
            (meant, slips)
            for meant, slips in found
            if slips < 2 or self.frequency(meant) or meant in self._grammar_words
        ]
        costs = {meant: cost for meant, slips in found if (cost := self._cost(word, meant, slips)) <= most}
        if not costs:
            return word
        meant = min(costs, key=lambda each: (costs[each] - log1p(self.frequency(each)), each))
        coined = word.endswith("y") and self.frequency(word[:-1]) > uses  # "swishy" is made of "swish"
        if coined and meant not in self._grammar_words and meant not in self._schema_words:
            return word
        # A slip may leave the stem, and so the frequency, as it is: "adjustible".
        same = not uses and self.frequency(word) == self.frequency(meant) > 0
        dwarfed = same or max(uses, self.frequency(word)) * _DWARFED <= self.frequency(meant)
        if not self.is_english(word):
            return (
                meant
                if dwarfed
                or (meant in self._expected and self.frequency(word) <= min(1, self.frequency(meant)))
                else word
            )
        # A good word is left alone, unless it is a common value with two letters swapped: "sliver".
        swapped = len(word) > 4 and sorted(word) == sorted(meant) and meant in self._schema_words
        return meant if swapped and dwarfed and self.frequency(meant) >= _COMMON_FROM else word

    def _sold_as(self, word: str) -> str:
        """A word that no listing has may be a kind on sale but for a vowel or a doubled letter: "trimer"."""
        if len(word) < 6 or self.frequency(word) or not (alike := self._by_sound.get(_sound(singular(word)))):
            return word
        return next((kind for kind, _ in near(singular(word), alike) if self.frequency(kind)), word)

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        kinds: dict[str, list[str]] = {}
        for kind in filter(str.isalpha, sorted(self._schema_words)):
            kinds.setdefault(_sound(kind), []).append(kind)
        return kinds

    def _cost(self, word: str, candidate: str, slips: int) -> int:
        """Missed, doubled and swapped letters are likelier than wrong ones; shopping words than others."""
        letters = iter(candidate)
        slips = 1 if set(word) == set(candidate) and len(word) == len(candidate) else slips
        if set(word) == set(candidate) or all(letter in letters for letter in word):
            oddness = 5 if len(word) == 3 and candidate in self._schema_words and len(candidate) > 3 else 0
        else:
            changed = {
                letter for pair in zip(word, candidate, strict=False) if len({*pair}) > 1 for letter in pair
            }
            wrong = changed if len(word) == len(candidate) else set(word) ^ set(candidate)
            alike = len(wrong) == 1 or any(wrong <= set(group) for group in _CONFUSED)
            alike = alike and (
                len(word) == len(candidate) or word[-1] == candidate[-1] or len(word) > 5
            )  # "tango" is not "tang"
            oddness = 1 if alike and len(word) > 3 else 5
        rarity = 0 if candidate in self._schema_words or candidate in self._grammar_words else 3
        rarity += 2 * (not self.frequency(candidate) and singular(candidate) in self._vocabulary.kinds)
        return 2 * slips + oddness + rarity + 2 * (candidate[0] != word[0] and word[:2] != candidate[1::-1])
