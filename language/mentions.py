"""Tokens to mentions, by lookup alone. What a mention does in its sentence is for the frame to decide."""

from collections.abc import Sequence
from enum import StrEnum, auto
from itertools import takewhile

from attrs import frozen

from shopwalker.language.grammar import CLASSES
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.tokens import MEASURE, Token
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key, singular

_LONGEST = 5  # words in a value
_FEW = 6  # products, fewer than which share a name
_COMMON = 200  # listings, from which a word is no name


class Type(StrEnum):
    """What lookup takes some words for."""

    WORD = auto()  # nothing that it knows, or a mark
    NUMBER = auto()
    KIND = auto()
    VALUE = auto()
    NAME = auto()  # of an attribute: "colour"
    MEASURE = auto()
    QUOTE = auto()  # a listing's own words


@frozen(slots=False)
class Mention:
    """A stretch of the message that means one thing. Together, a message's mentions cover all its tokens."""

    type: Type
    start: int
    end: int
    text: str  # the shopper's own words, lower-cased and spelled right
    key: str  # as the vocabulary knows them
    word: str  # as the grammar knows them
    small: bool = False  # it is a mark, or a cue here
    familiar: bool = False  # the grammar has the word
    joined: bool = False  # hyphenated to the one before
    attributes: tuple[str, ...] = ()  # those that it could name, or be a value of, likeliest first
    number: float | None = None
    products: tuple[str, ...] = ()  # those whose code it is
    cues: frozenset[str] = frozenset()  # the tags of the cue phrases that it is part of
    topics: frozenset[str] = frozenset()
    traits: tuple[str, ...] = ()  # what else the model may know of it

    @property
    def unknown(self) -> bool:
        """Whether it is a word with a meaning of its own, which lookup does not know."""
        return self.type is Type.WORD and not self.small

    @property
    def sold(self) -> bool:
        return self.type is Type.KIND and "sold" in self.traits

    def cue(self, section: str) -> str | None:
        """The key that it stands under in a section of the cue phrases: the 2 of `ordinal=2`."""
        return min(
            (tag.partition("=")[2] for tag in self.cues if tag.startswith(f"{section}=")), default=None
        )


def find_mentions(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> list[Mention]:
    grammar, words = lexicon.grammar, [token.word for token in tokens]
    cues, topics, mentions, at = grammar.cues(words), grammar.topics(words), [], 0
    while at < len(tokens):
        token = tokens[at]
        end, type_, phrase, attributes = _look_up(tokens, at, lexicon)
        shown, word, alone = token.shown, token.word, end == at + 1
        for each in tokens[at + 1 : end]:
            shown, word = f"{shown}{'-' if each.joined else ' '}{each.shown}", f"{word} {each.word}"
        if type_ in (Type.VALUE, Type.KIND):
            shown = shown if "brand" in attributes else shown.removesuffix("'s")
            shown = shown if key(shown) == phrase else phrase
        elif type_ is Type.MEASURE and attributes:
            shown = phrase
        own = cues[at] & cues[end - 1]
        own = own if alone or type_ is not Type.WORD else own & {"after:must"}  # a "cut-out" bans nothing
        small = not token.key or (bool(own) and (alone or type_ is Type.WORD))
        traits = _traits(token.word, phrase, type_, attributes, lexicon) if token.key else ()
        if small and token.key and at and words[at - 1] == "the" and "ordinal" not in cues[at]:
            named = [shown, *(each.shown for each in tokens[end : end + 1] if each.key)]
            traits += ("titled",) * bool(
                named[1:] and lexicon.kind(named[1]) and lexicon.titled(" ".join(named))
            )
        if text[token.start : token.end].istitle() and word != "i":
            traits += ("capital",) * text[max(token.start - 2, 0) : token.start].strip().islower()
        mention = Mention(
            type_,
            token.start,
            tokens[end - 1].end,
            shown,
            phrase,
            word,
            small=small,
            familiar=alone and word in grammar.words,
            joined=token.joined,
            attributes=attributes,
            number=token.number if alone else None,
            products=token.products,
            cues=own,
            topics=topics[at],
            traits=traits,
        )
        mentions.append(mention)
        at = end
    return mentions


def _look_up(tokens: Sequence[Token], start: int, lexicon: Lexicon) -> tuple[int, Type, str, tuple[str, ...]]:
    """The end, the type, the key and the attributes of the longest known phrase at `start`."""
    first, grammar = tokens[start], lexicon.grammar
    if first.quote:
        return start + 1, Type.QUOTE, first.key, (first.quote.attribute,)
    if first.word == MEASURE:
        listed = lexicon.measured(first.shown)
        return start + 1, Type.MEASURE, listed or first.key, lexicon.listed(listed or "")
    found = (
        start + 1,
        Type.WORD if first.number is None else Type.NUMBER,
        first.key,
        lexicon.listed(first.key),
    )
    phrase, content, noun = "", False, first.word not in grammar.lists["particles"]
    for end, token in enumerate(tokens[start : start + _LONGEST], start + 1):
        if token.quote or token.products or token.word == MEASURE:
            break
        if not token.key and not (phrase and token.word == "and"):
            break
        phrase = lexicon.extended(phrase, token.key)
        content = content or not (token.word in grammar.in_phrases or lexicon.declared(token.key))
        if not token.key or (token is first and token.number is not None):
            continue
        if name := lexicon.named(phrase):
            found = end, Type.NAME, phrase, (name,)
        elif attributes := lexicon.declared(phrase) or (content and lexicon.mostly_means(phrase)):
            found = end, Type.KIND if attributes[0] == CATEGORY else Type.VALUE, phrase, attributes
        elif noun and singular(phrase.replace(" ", "")) in lexicon.vocabulary.kinds:
            found = end, Type.KIND, phrase, (CATEGORY,)
    # An unknown word with hyphens is one word, whatever its parts may mean: "cut-out", "no-tie".
    run = [first, *takewhile(lambda token: token.joined, tokens[start + 1 : start + _LONGEST])]
    if start + len(run) > found[0] and run[-1].word != "ish" and first.word != "must":
        phrase = " ".join(each.key for each in run)
        if phrase.replace(" ", "").isalpha():
            return start + len(run), Type.WORD, phrase, lexicon.listed(phrase)
    return found


def _traits(
    word: str, phrase: str, type_: Type, attributes: Sequence[str], lexicon: Lexicon
) -> tuple[str, ...]:
    lists, plain = lexicon.grammar.lists, type_ is Type.WORD and word not in lexicon.grammar.words
    traits = [name for name in CLASSES if word in lists[name]]
    if type_ in (Type.VALUE, Type.NAME, Type.QUOTE):
        traits.append(f"of {attributes[0]}")
    if type_ in (Type.VALUE, Type.NAME) and (CATEGORY in attributes or lexicon.kind(phrase)):
        traits.append("noun")
    if (plain or type_ in (Type.KIND, Type.VALUE)) and lexicon.sold(phrase):
        traits.append("sold")
    if plain and lexicon.speller.frequency(phrase) < _COMMON and 0 < len(lexicon.titled(phrase)) < _FEW:
        traits.append("name")
    return tuple(traits)
