"""The vocabulary, arranged for finding its phrases among tokens."""

from functools import cached_property

from shopwalker.language.grammar import Grammar
from shopwalker.language.spelling import Speller, near
from shopwalker.language.tokens import NUMBER, Token
from shopwalker.state import Vocabulary
from shopwalker.state.schema import BRAND, CATEGORY, TEXT
from shopwalker.state.words import key

_LONGEST = 6  # words in a value
# Of the products that use a word, the share that must have it as a value for the word to mean that value.
_AS_NAME, _AS_OPTION = 0.3, 0.1


class Lexicon:
    """Every table is built at its first use, so that opening an engine does not wait for it."""

    def __init__(self, vocabulary: Vocabulary, grammar: Grammar, speller: Speller) -> None:
        self._vocabulary = vocabulary
        self._grammar = grammar
        self._speller = speller

    @cached_property
    def declared(self) -> dict[str, tuple[str, ...]]:
        """Key of a phrase of the schema -> the attributes that it is a value of."""
        declared: dict[str, tuple[str, ...]] = {}
        for attribute, phrases in self._vocabulary.declared.items():
            for phrase in phrases:
                declared[phrase] = (*declared.get(phrase, ()), attribute)
        return declared

    @cached_property
    def listed(self) -> dict[str, tuple[str, ...]]:
        """Key of a value of the catalog -> the attributes that it is a value of."""
        listed: dict[str, tuple[str, ...]] = {}
        for attribute, values in self._vocabulary.counts.items():
            for value in values:
                listed[value] = (*listed.get(value, ()), attribute)
        return listed

    @cached_property
    def names(self) -> dict[str, str]:
        """Key of a name -> its attribute. A catalog's column called "Logo" does not hide the value."""
        schema = self._vocabulary.schema
        found = {key(name): name for name in self._vocabulary.counts if key(name) not in self.declared}
        others = {key(other): name for name in schema.attributes for other in schema[name].names}
        return found | others | {key(name): name for name in schema.attributes if name != TEXT}

    @cached_property
    def _measures(self) -> dict[str, str]:
        """Values with a digit, by their letters alone: "47cm" and "47 cm" are one."""
        return {value.replace(" ", ""): value for value in self.listed if value[:1].isdigit()}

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
        """A good but rare word may be a typo where a commoner one is due: "stainless steal"."""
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
            content = content or (token.word not in self._grammar.words and token.key not in self.declared)
            value = phrase
            if phrase not in self.listed and phrase[0].isdigit() and not phrase[-1].isdigit():
                value = self._measures.get(phrase.replace(" ", ""), phrase)
            if at > beyond and (content or token.word == NUMBER) and value in self.listed:
                hides = any(part in self.declared for part in value.split())
                if not hides or (BRAND in self.listed[value] and self.is_distinctive(value, BRAND)):
                    found = at, value
        return found

    def is_distinctive(self, phrase: str, attribute: str) -> bool:
        """Whether the catalog mostly uses these words as this value, unlike a brand called "Classic"."""
        products = self._vocabulary.counts.get(attribute, {}).get(phrase, 0)
        uses = min(map(self._speller.frequency, phrase.split()))
        if attribute not in (BRAND, CATEGORY):
            return products >= _AS_OPTION * uses
        lone = products == 1 and phrase.isalpha() and self._speller.is_english(phrase)
        return products >= _AS_NAME * uses and not lone
