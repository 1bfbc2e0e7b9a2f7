"""Tokens to units, by longest match among the grammar, the schema and the catalog."""

from shopwalker.language.grammar import Grammar
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.senses import Cue, Sense, Stance
from shopwalker.language.tokens import NUMBER, Token
from shopwalker.language.units import Kind, Unit
from shopwalker.state.schema import BRAND, CATEGORY, OPEN_QUESTION
from shopwalker.state.words import key

_STOPS_NEGATION = {Cue.SUBJECT, Cue.SPLIT, Cue.COMMA, Cue.STOP, Cue.QUESTION, Cue.COLON, Cue.AND, Cue.OR}
_CAN_BE_REFUSED = {Cue.RESTART, Cue.UNDO, Cue.OVERRIDE, Cue.TAKE, Cue.CHEAPER, Cue.DEARER, Cue.EXCEPT}
_REFUSALS = (Stance.BAN, Stance.DROP, Stance.DENY, Stance.RELAX)
_PLAIN = {Cue.FILLER, Cue.SPLIT, Cue.WITH, Cue.PREPOSITION, Cue.ARTICLE}
_BEFORE_NOUN = {Cue.ARTICLE, Cue.REQUEST, Cue.NOT}
_OBJECTS = {Cue.ARTICLE, Cue.ONE, Cue.THIS, Cue.THOSE, Cue.ORDINAL}
_EDGE = Unit(Kind.CUE, "", 0, 0)
# Words that keep their meaning inside a longer phrase.
_KEPT = {"also": Cue.ALSO, "actually": Cue.CORRECT}


class Tagger:
    def __init__(self, lexicon: Lexicon, grammar: Grammar) -> None:
        self._lexicon = lexicon
        self._grammar = grammar

    def tag(self, text: str, tokens: list[Token], asked: str | None) -> list[Unit]:
        words = [token.word for token in tokens]
        units: list[Unit] = []
        at = 0
        while at < len(tokens):
            at, unit = self._next(tokens, words, at)
            if (unit.key or unit.kind is not Kind.WORD) and not _negate(units, unit):
                units.append(unit)
        alone = sum(unit.kind is not Kind.CUE for unit in units) <= 1
        for at, (before, unit, after) in enumerate(
            zip([_EDGE, *units], units, [*units[1:], _EDGE], strict=False)
        ):
            self._check_place(before, unit, after)
            if unit.rivals:
                self._settle(text, units, at, asked if alone or unit.kind is Kind.VALUE else None)
        return units

    def _check_place(self, before: Unit, unit: Unit, after: Unit) -> None:
        """Take its sense from a cue that stands where it cannot have it."""
        lists = self._grammar.lists
        if Cue.AFFIX in unit.cues:  # "leather-free" is a ban, and "gluten-free" two words
            if (before if unit.sense.after else after).kind is not Kind.VALUE:
                unit.become(Kind.WORD if unit.key not in lists["particles"] else Kind.CUE)
        elif before.kind is Kind.WORD and unit.key in lists["nouns"]:
            unit.become(Kind.WORD)
        elif unit.kind is Kind.CUE and CATEGORY in unit.rivals and self._is_sold(before, unit, after):
            unit.key = key(unit.text)
            unit.become(Kind.WORD)
        elif before.kind is Kind.NUMBER and unit.key in lists["measures"]:
            before.become(Kind.WORD)
        elif unit.kind is Kind.NUMBER and before.key in lists["heights"]:
            unit.become(Kind.WORD)
        elif before.key in ("a", "an") and unit.sense.before is Stance.BAN and after.kind is Kind.WORD:
            unit.become(Kind.WORD)  # "a no fear hoodie"
        elif Cue.ADJACENT in unit.cues and after.kind is Kind.CUE:
            unit.sense = Sense(cues=frozenset({Cue.FILLER}))
        elif Cue.NO in unit.cues and (
            Cue.SUBJECT in after.cues or after.key.split(" ")[0] in lists["openers"]
        ):
            unit.sense = Sense(cues=frozenset({Cue.NO, Cue.SLIP}))  # "no it's blue"

    def _is_sold(self, before: Unit, word: Unit, after: Unit) -> bool:
        """Whether a small word names what the shop sells: "a cordless saw", but not "I saw a drill"."""
        lexicon = self._lexicon
        described = before.kind is not Kind.CUE and Cue.PERSON not in before.cues
        led = before is _EDGE or described or not before.cues.isdisjoint(_BEFORE_NOUN)
        led = led or before.key in self._grammar.lists["praise"]
        has_object = (
            after.kind is Kind.WORD or not after.cues.isdisjoint(_OBJECTS) or after.key in ("it", "of")
        )
        sold = lexicon.is_curated(CATEGORY) or lexicon.is_distinctive(key(word.text), CATEGORY)
        return led and sold and not has_object

    def _next(self, tokens: list[Token], words: list[str], at: int) -> tuple[int, Unit]:
        token, lexicon = tokens[at], self._lexicon
        if token.quote:
            return at + 1, _unit(Kind.QUOTE, [token], key(token.shown), token.quote.attribute)
        cue_end, sense = self._cue_at(tokens, words, at)
        end, phrase = lexicon.declared_at(tokens, at)
        bounds = (
            end == cue_end and sense and Cue.OR_LESS in sense.cues and NUMBER in words[max(at - 3, 0) : at]
        )
        if bounds or (end == at + 1 and self._is_plain_word(words, at, token.joined)):  # "$30 tops"
            end = at
        far, listed = lexicon.listed_at(tokens, at, max(end, cue_end))
        if listed:
            number = token.number if far == at + 1 else None
            unit = _unit(Kind.WORD if number is None else Kind.NUMBER, tokens[at:far], listed)
            unit.rivals, unit.number = lexicon.listed(listed), number
            return far, unit
        united = token.number is not None and at + 1 < len(tokens) and max(end, cue_end) <= at + 1
        if united and (measure := lexicon.measure_as_listed(token.number or 0, tokens[at + 1].key)):
            return at + 2, Unit(Kind.WORD, measure, token.start, tokens[at + 1].end, measure)
        if end > at and end >= cue_end:
            if phrase in lexicon.names and _inside_word(tokens, end):
                return end, _unit(Kind.WORD, tokens[at:end], phrase)
            if phrase in lexicon.names:
                return end, _unit(Kind.NAME, tokens[at:end], phrase, lexicon.names[phrase])
            unit = _unit(Kind.VALUE, tokens[at:end], phrase, lexicon.declared[phrase][0])
            unit.rivals = lexicon.declared[phrase][1:]
            return end, unit
        if sense:
            return cue_end, self._cue(tokens[at:cue_end], words[at:cue_end], sense)
        unit = _unit(Kind.NUMBER if token.word == NUMBER else Kind.WORD, [token], token.key)
        unit.number = token.number
        return at + 1, unit

    def _cue(self, tokens: list[Token], words: list[str], sense: Sense) -> Unit:
        unit = _unit(Kind.CUE, tokens, " ".join(words))
        unit.sense = sense
        if len(words) > 1:
            kept = {_KEPT[word] for word in words if word in _KEPT}
            kept |= {Cue.SUBJECT} if words[0] in self._grammar.lists["subjects"] else set()
            unit.sense |= Sense(cues=frozenset(kept))
            unit.number = next((token.number for token in tokens if token.number is not None), None)
        if Cue.NAME in sense.cues and (
            sense.about == OPEN_QUESTION or key(sense.about) in self._lexicon.names
        ):
            unit.become(Kind.NAME, sense.about)
            unit.stance = sense.after or unit.stance
        elif Cue.PERSON in sense.cues or Cue.WORDS in sense.cues:
            unit.kind = Kind.WORD
        elif len(words) == 1 and sense.cues == {Cue.FILLER} and len(words[0]) > 2:
            unit.rivals = self._lexicon.listed(tokens[0].key)
        return unit

    def _cue_at(self, tokens: list[Token], words: list[str], at: int) -> tuple[int, Sense | None]:
        match = self._grammar.match
        end, sense = match(words, at) or (at, None)
        if not sense:
            return at, None
        # Half of a hyphenated word is not a cue: "no-tie", "pull-over".
        if _inside_word(tokens, at) or (end < len(tokens) and _inside_word(tokens, end)):
            end, sense = (end > at + 1 and match(words, at, at + 1)) or (at, None)
            return (at, None) if _inside_word(tokens, at) or _inside_word(tokens, end) else (end, sense)
        if (
            sense.before not in (None, Stance.MUST)
            and end > at + 1
            and all(t.joined for t in tokens[at + 1 : end])
        ):
            return at, None  # nor is a whole one a command: "cut-out"
        if end == at + 1 or Cue.NOT in sense.cues:
            return end, sense
        pointer = match(words, end - 1) if Cue.SIMILAR in sense.cues or Cue.TAKE in sense.cues else None
        if pointer and pointer[0] > end and pointer[1].cues & {Cue.ORDINAL, Cue.THIS}:
            return end - 1, sense  # "something like number 3" leaves "number" to the 3
        if Cue.ORDINAL in sense.cues and words[end - 1] in ("and", "or"):
            return end - 1, sense  # "the first and third"
        # Longest first is not always right. "I have" gives way to "have to be", and "is off" to "off white".
        if self._lexicon.declared_at(tokens, end - 1)[0] > end:
            return match(words, at, end - 1) or (at, None)
        plain = not (sense.before or sense.after) and sense.cues <= _PLAIN
        if plain or words[at] in self._grammar.lists["subjects"]:
            for inner in range(at + 1, end):
                if (rival := match(words, inner)) and rival[0] > end:
                    return (inner, sense) if plain else match(words, at, at + 1) or (at, None)
        return end, sense

    def _is_plain_word(self, words: list[str], at: int, joined: bool) -> bool:
        """Whether a word that is also a value is something else here: "to watch", "they ripped"."""
        lists = self._grammar.lists
        if words[at] in lists["containers"] and words[at + 1 : at + 2] == ["of"]:
            return True
        if at and joined and words[at - 1] in ("no", "anti"):
            return True
        verb = words[at] in lists["verbs"] or (words[at].endswith("ed") and words[at - 1] in lists["actors"])
        return words[at] in lists["parts"] or (at > 0 and verb and words[at - 1] in lists["before_verbs"])

    def _settle(self, text: str, units: list[Unit], at: int, asked: str | None) -> None:
        """Choose among the attributes that a unit could be a value of."""
        unit, distinctive = units[at], self._lexicon.is_distinctive
        beside = [*units[at + 1 : at + 2], *reversed(units[max(at - 2, 0) : at])]
        named = [other.attribute for other in beside if other.kind is Kind.NAME]
        if at and Cue.BY in units[at - 1].cues:
            named.append(BRAND)
        # A capital in mid-sentence makes a name of a common word: "a Coach bag".
        before = text[max(unit.start - 2, 0) : unit.start].strip()
        capital = text[unit.start : unit.end].istitle() and before.islower() and not text.istitle()
        choices = (unit.attribute, *unit.rivals)
        if unit.kind is Kind.WORD and at and units[at - 1].key in ("to", "in") and capital:
            return  # a place: "going to Columbia"
        following = units[at + 1] if at + 1 < len(units) else None
        if unit.kind is Kind.CUE:  # a word as common as "guess" or "next"
            modifies = following is not None and following.attribute == CATEGORY
            branded = capital or (modifies and BRAND in choices and distinctive(unit.key, BRAND))
            between = (
                at and Cue.ARTICLE in units[at - 1].cues and following and following.kind is not Kind.CUE
            )
            options = [
                name
                for name in unit.rivals
                if name not in (BRAND, CATEGORY) and self._lexicon.is_curated(name)
            ]
            likely = [
                *[BRAND] * branded,
                *(options if between else ()),
                *named[:1],
                *[asked] * (len(units) == 1),
            ]
        else:
            likely = [*named, asked, *[BRAND] * capital]
        chosen = next((name for name in likely if name in choices), None)
        if not chosen and unit.kind is Kind.WORD and CATEGORY not in choices:
            chosen = next((name for name in unit.rivals if self._may_mean(unit, name, following)), None)
        if chosen:
            declared = unit.kind is Kind.VALUE
            unit.become(Kind.VALUE, chosen)
            unit.weak = not declared and chosen not in (*named, asked) and not distinctive(unit.key, chosen)
            unit.text = unit.text if declared or key(unit.text) == unit.key else unit.key
        unit.rivals = tuple(name for name in choices if name and name != unit.attribute)

    def _may_mean(self, word: Unit, attribute: str, following: Unit | None) -> bool:
        if attribute == BRAND:
            return word.key not in self._grammar.lists["qualities"] and self._lexicon.is_distinctive(
                word.key, BRAND
            )
        compound = following is not None and following.kind is Kind.WORD and CATEGORY not in following.rivals
        return not compound and (
            self._lexicon.is_curated(attribute) or self._lexicon.is_distinctive(word.key, attribute)
        )


def _inside_word(tokens: list[Token], at: int) -> bool:
    if at >= len(tokens) or not tokens[at].joined:
        return False
    return tokens[at - 1].word != "non" and tokens[at].word not in ("free", "ish")


def _unit(kind: Kind, tokens: list[Token], key: str, attribute: str = "") -> Unit:
    text = tokens[0].shown
    for token in tokens[1:]:
        text += ("-" if token.joined else " ") + token.shown
    if kind is Kind.VALUE and attribute != BRAND:
        text = text.removesuffix("'s")
    return Unit(kind, text, tokens[0].start, tokens[-1].end, key, attribute=attribute)


def _negate(units: list[Unit], unit: Unit) -> bool:
    """Fold `unit` into a negator just before it. "Don't want" is one ban, and "don't undo" is nothing."""
    negated, refusable = unit.sense.negated(), not unit.cues.isdisjoint(_CAN_BE_REFUSED)
    refusable = refusable and Cue.AT_MOST not in unit.cues  # "nothing cheaper than" is a bound
    if not (negated or refusable):
        return False
    for at in range(len(units) - 1, max(len(units) - 5, -1), -1):
        earlier = units[at]
        if refusable and earlier.sense.before in _REFUSALS and Cue.NO not in earlier.cues:
            negated = (
                Sense(Stance.MUST) if Cue.EXCEPT in unit.cues else Sense(cues=frozenset({Cue.SMALL_TALK}))
            )
        elif not (Cue.NOT in earlier.cues and earlier.sense.before) or earlier.cues & {Cue.NO, Cue.ADJACENT}:
            if earlier.kind is not Kind.CUE or earlier.sense.before or earlier.cues & _STOPS_NEGATION:
                return False
            continue
        if negated:
            earlier.sense, earlier.end = negated | Sense(cues=earlier.cues & {Cue.SUBJECT}), unit.end
            del units[at + 1 :]
        return negated is not None
    return False
