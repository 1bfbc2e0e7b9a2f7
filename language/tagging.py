"""Tokens to units, by longest match among the grammar, the schema and the catalog."""

from functools import cached_property

from shopwalker.language.grammar import Grammar
from shopwalker.language.senses import Cue, Sense
from shopwalker.language.spelling import Speller, near
from shopwalker.language.tokens import NUMBER, Token
from shopwalker.language.units import Kind, Unit
from shopwalker.state import Vocabulary
from shopwalker.state.schema import BRAND, CATEGORY, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

_LONGEST = 6  # words in a value
_DISTINCTIVE = 0.3  # of the products that use a word, the share that must have it as a value
_STOPS_NEGATION = {Cue.SUBJECT, Cue.SPLIT, Cue.COMMA, Cue.STOP, Cue.QUESTION, Cue.COLON, Cue.AND, Cue.OR}

# Adverbs that keep their meaning inside another phrase.
_STRAY = {"also": Sense(cues=frozenset({Cue.ALSO})), "actually": Sense(cues=frozenset({Cue.CORRECT}))}


class Tagger:
    def __init__(self, vocabulary: Vocabulary, grammar: Grammar, speller: Speller) -> None:
        self._vocabulary = vocabulary
        self._grammar = grammar
        self._speller = speller

    def tag(self, text: str, tokens: list[Token], asked: str | None) -> list[Unit]:
        words = [token.word for token in tokens]
        units: list[Unit] = []
        at = 0
        while at < len(tokens):
            at, unit = self._next(tokens, words, at, units)
            if unit.kind is Kind.WORD and not unit.key:
                continue
            if not _negate(units, unit):
                units.append(unit)
        for at, unit in enumerate(units):
            if Cue.AFFIX in unit.cues:  # "leather-free" is a ban, and "gluten-free" two words
                stem = units[at - 1 : at] if unit.sense.after else units[at + 1 : at + 2]
                if not (stem and stem[0].kind is Kind.VALUE):
                    unit.become(Kind.WORD)
            elif unit.rivals:
                self._settle(text, units, at, asked)
        return units

    @cached_property
    def _declared(self) -> dict[str, tuple[str, ...]]:
        """Key of a phrase -> the attributes that it is a value of."""
        declared: dict[str, tuple[str, ...]] = {}
        for attribute, phrases in self._vocabulary.declared.items():
            for phrase in phrases:
                declared[phrase] = (*declared.get(phrase, ()), attribute)
        return declared

    @cached_property
    def _names(self) -> dict[str, str]:
        schema = self._vocabulary.schema
        attributes = [name for name in self._vocabulary.attributes if name != TEXT]
        others = {key(other): name for name in attributes for other in schema[name].names}
        return others | {key(name): name for name in attributes}

    @cached_property
    def _onward(self) -> dict[str, list[str]]:
        """The first words of a declared phrase -> the words that can come next."""
        onward: dict[str, list[str]] = {}
        for parts in (phrase.split() for phrase in (*self._declared, *self._names)):
            for length in range(1, len(parts)):
                onward.setdefault(" ".join(parts[:length]), []).append(parts[length])
        return onward

    @cached_property
    def _catalog(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for attribute, values in self._vocabulary.counts.items():
            for value in values:
                found[value] = (*found.get(value, ()), attribute)
        return found

    def _next(self, tokens: list[Token], words: list[str], at: int, units: list[Unit]) -> tuple[int, Unit]:
        token = tokens[at]
        if token.quote:
            return at + 1, _unit(Kind.QUOTE, [token], key(token.shown), token.quote.attribute)
        cue_end, sense = self._cue_at(tokens, words, at)
        # Half of a hyphenated word is not a cue: "no-tie", "pull-over".
        if sense and any(end < len(tokens) and _inside_word(tokens, end) for end in (at, cue_end)):
            cue_end, sense = at, None
        end, phrase = self._declared_at(tokens, at)
        after_number = any(unit.kind is Kind.NUMBER for unit in units[-2:]) or words[at - 2 : at] == [
            "$",
            ",",
        ]
        if end == cue_end and sense and Cue.OR_LESS in sense.cues and after_number:
            end = at
        if end == at + 1 and self._is_verb(words, at):
            end = at
        far, listed = self._listed_at(tokens, at, max(end, cue_end))
        if listed:
            unit = _unit(Kind.WORD, tokens[at:far], listed)
            unit.rivals, unit.number = self._catalog[listed], token.number if far == at + 1 else None
            unit.kind = Kind.WORD if unit.number is None else Kind.NUMBER
            return far, unit
        if end > at and end >= cue_end:
            if phrase in self._names:
                return end, _unit(Kind.NAME, tokens[at:end], phrase, self._names[phrase])
            unit = _unit(Kind.VALUE, tokens[at:end], phrase, self._declared[phrase][0])
            unit.rivals = self._declared[phrase][1:]
            return end, unit
        if sense:
            unit = _unit(Kind.CUE, tokens[at:cue_end], " ".join(words[at:cue_end]))
            unit.sense = sense
            unit.number = next((each.number for each in tokens[at:cue_end] if each.number is not None), None)
            for adverb in _STRAY.keys() & words[at:cue_end]:
                unit.sense |= _STRAY[adverb]
            if Cue.NAME in sense.cues and sense.about in (*self._vocabulary.attributes, OPEN_QUESTION):
                unit.become(Kind.NAME, sense.about)
            elif Cue.PERSON in sense.cues:
                unit.kind = Kind.WORD
            elif cue_end == at + 1 and BRAND in self._catalog.get(token.key, ()):
                unit.rivals = (BRAND,)
            return cue_end, unit
        unit = _unit(Kind.NUMBER if token.word == NUMBER else Kind.WORD, [token], token.key)
        unit.number = token.number
        return at + 1, unit

    def _cue_at(self, tokens: list[Token], words: list[str], at: int) -> tuple[int, Sense | None]:
        end, sense = self._grammar.match(words, at) or (at, None)
        if sense and end > at + 1 and Cue.NOT not in sense.cues:
            # A phrase gives up its last word to a value, and a filler to any phrase, that begins there.
            rival_end, rival = self._grammar.match(words, end - 1) or (at, None)
            plain = not (sense.before or sense.after) and sense.cues <= {Cue.FILLER, Cue.SPLIT, Cue.WITH}
            if plain and rival and rival_end > end:
                return end - 1, sense
            if self._declared_at(tokens, end - 1)[0] > end:
                return self._grammar.match([*words[: end - 1], ""], at) or (at, None)
        return end, sense

    def _declared_at(self, tokens: list[Token], start: int) -> tuple[int, str]:
        found, phrase = (start, ""), tokens[start].key
        for at in range(start + 1, len(tokens) + 1):
            if phrase in self._declared or phrase in self._names:
                found = at, phrase
            if phrase not in self._onward or at == len(tokens):
                break
            token, expected = tokens[at], self._onward[phrase]
            # A good word in the wrong place is a typo too: "stainless steal".
            odd = token.key not in expected and len(token.key) > 4 and token.key not in self._declared
            if odd and token.word not in self._grammar.words and (meant := near(token.key, expected)):
                token.key = token.shown = meant[0][0]
            if token.key or token.word != "and":
                phrase = f"{phrase} {token.key}"
        return found

    def _listed_at(self, tokens: list[Token], start: int, beyond: int) -> tuple[int, str]:
        """The longest value that only the catalog has, if it reaches `beyond` and hides nothing declared."""
        found, phrase, content = (start, ""), "", False
        for at, token in enumerate(tokens[start : start + _LONGEST], start + 1):
            if not token.key:
                if token.word == "and" and phrase:
                    continue
                break
            phrase = f"{phrase} {token.key}".lstrip()
            content = content or (token.word not in self._grammar.words and token.key not in self._declared)
            if at > beyond and (content or token.word == NUMBER) and phrase in self._catalog:
                parts = phrase.split()
                hides = any(part in self._declared or part in self._names for part in parts)
                if not hides or (BRAND in self._catalog[phrase] and self._distinctive(phrase, BRAND)):
                    found = at, phrase
        return found

    def _is_verb(self, words: list[str], at: int) -> bool:
        lists = self._grammar.lists
        return at > 0 and words[at] in lists["verbs"] and words[at - 1] in lists["before_verbs"]

    def _distinctive(self, phrase: str, attribute: str) -> bool:
        """Whether the catalog mostly uses these words as this value, unlike a brand called "Classic"."""
        products = self._vocabulary.counts[attribute][phrase]
        uses = min(map(self._speller.frequency, phrase.split()))
        return products >= _DISTINCTIVE * uses and (products > 1 or " " in phrase or not phrase.isalpha())

    def _settle(self, text: str, units: list[Unit], at: int, asked: str | None) -> None:
        """Choose among the attributes that a unit could be a value of."""
        unit = units[at]
        beside = [*units[at + 1 : at + 2], *reversed(units[max(at - 2, 0) : at])]
        named = [other.attribute for other in beside if other.kind is Kind.NAME]
        if at and Cue.BY in units[at - 1].cues and unit.kind is not Kind.CUE:
            named.append(BRAND)
        # A capital in mid-sentence makes a name of a common word: "a Coach bag".
        before = text[: unit.start].rstrip()[-1:]
        capital = text[unit.start : unit.end].istitle() and before.islower() and not text.istitle()
        alone = sum(other.kind is not Kind.CUE or other is unit for other in units) == 1
        if unit.kind is Kind.CUE:
            named = [BRAND] * (len(unit.text) > 2 and (capital or (len(units) == 1 and asked == BRAND)))
            named = named if unit.cues <= {Cue.FILLER} and not unit.sense.before else []
        elif asked and (alone or unit.kind is Kind.VALUE or " " in unit.key):
            named.append(asked)
        choices = (unit.attribute, *unit.rivals)
        chosen = next((name for name in (*named, *[BRAND] * capital) if name in choices), None)
        if chosen and (unit.kind is not Kind.CUE or named):
            unit.become(Kind.VALUE, chosen)
            unit.weak = chosen not in named and not self._distinctive(unit.key, chosen)
        elif unit.kind is Kind.WORD and unit.key not in self._grammar.lists["qualities"]:
            chosen = next((name for name in unit.rivals if self._distinctive(unit.key, name)), None)
            if chosen and chosen != CATEGORY:
                unit.become(Kind.VALUE, chosen)
        unit.rivals = tuple(name for name in choices if name and name != unit.attribute)


def _inside_word(tokens: list[Token], at: int) -> bool:
    return tokens[at].joined and tokens[at - 1].word != "non" and tokens[at].word not in ("free", "ish")


def _unit(kind: Kind, tokens: list[Token], key: str, attribute: str = "") -> Unit:
    text = "".join(("-" if token.joined else " ") + token.shown for token in tokens)[1:]
    return Unit(kind, text, tokens[0].start, tokens[-1].end, key, attribute=attribute)


def _negate(units: list[Unit], unit: Unit) -> bool:
    """Fold `unit` into a negator just before it: "don't" and "want" make one ban."""
    if negated := unit.sense.negated():
        for at in range(len(units) - 1, max(len(units) - 5, -1), -1):
            earlier = units[at]
            if Cue.NOT in earlier.cues and earlier.sense.before and Cue.NO not in earlier.cues:
                earlier.sense, earlier.end = negated, unit.end
                del units[at + 1 :]
                return True
            if earlier.kind is not Kind.CUE or earlier.sense.before or earlier.cues & _STOPS_NEGATION:
                break
    return False
