"""Tokens to mentions, by lookup alone. What a mention does in its sentence is for the frame to decide."""

from collections.abc import Iterator, Sequence
from enum import StrEnum, auto

from attrs import frozen

from shopwalker.language.grammar import CLASSES, Grammar
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.tokens import MEASURE, Token
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key

_LONGEST = 5  # words in a value
_FEW = 6  # products, fewer than which share a name
_OF_NUMBERS = frozenset(
    {"at_most", "at_least", "or_less", "or_more", "about", "raise", "lower", "size", "count"}
)


class Type(StrEnum):
    """What lookup takes some words for."""

    WORD = auto()  # nothing that it knows, or a mark
    NUMBER = auto()
    KIND = auto()
    VALUE = auto()
    NAME = auto()  # of an attribute: "colour"
    MEASURE = auto()
    QUOTE = auto()  # a listing's own words


@frozen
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

    def cue(self, section: str) -> str | None:
        """The key that it stands under in a section of the cue phrases: the 2 of `ordinal=2`."""
        return min(
            (tag.partition("=")[2] for tag in self.cues if tag.startswith(f"{section}=")), default=None
        )


def find_mentions(text: str, tokens: Sequence[Token], lexicon: Lexicon) -> list[Mention]:
    grammar = lexicon.grammar
    words = [token.word for token in tokens]
    cues, topics, mentions, at = grammar.cues(words), grammar.topics(words), [], 0
    figures = {
        near
        for at, token in enumerate(tokens)
        if token.key[:1].isdigit() or token.number
        for near in range(at - 6, at + 7)
    }
    cues = [own if at in figures else own - _OF_NUMBERS for at, own in enumerate(cues)]  # "a floor pump"
    while at < len(tokens):
        token = tokens[at]
        end, type_, phrase, attributes = _look_up(tokens, at, lexicon, grammar)
        run = tokens[at:end]
        shown = token.shown + "".join(("-" if each.joined else " ") + each.shown for each in run[1:])
        if type_ in (Type.VALUE, Type.KIND):
            shown = shown if "brand" in attributes else shown.removesuffix("'s")
            shown = shown if key(shown) == phrase else phrase
        elif type_ is Type.MEASURE and attributes:
            shown = phrase
        mention = Mention(
            type_,
            token.start,
            run[-1].end,
            shown,
            phrase,
            " ".join(each.word for each in run),
            small=not token.key or (len(run) == 1 and bool(cues[at])),
            familiar=len(run) == 1 and token.word in grammar.words,
            joined=token.joined,
            attributes=attributes,
            number=token.number if len(run) == 1 else None,
            products=token.products,
            cues=cues[at] & cues[end - 1] if type_ is not Type.WORD or len(run) == 1 else frozenset(),
            topics=topics[at],
            traits=tuple(_traits(text, token, type_, attributes, phrase, lexicon)),
        )
        mentions.append(mention)
        at = end
    return mentions


def _look_up(
    tokens: Sequence[Token], start: int, lexicon: Lexicon, grammar: Grammar
) -> tuple[int, Type, str, tuple[str, ...]]:
    """The end, the type, the key and the attributes of the longest known phrase at `start`."""
    token = tokens[start]
    if token.quote:
        return start + 1, Type.QUOTE, key(token.shown), (token.quote.attribute,)
    if token.word == MEASURE:
        listed = lexicon.measured(token.shown)
        return start + 1, Type.MEASURE, listed or token.key, lexicon.listed(listed or "")
    plain = Type.WORD if token.number is None else Type.NUMBER
    found, phrase, content = (start + 1, plain, token.key, lexicon.listed(token.key)), "", False
    for end, token in enumerate(tokens[start : start + _LONGEST], start + 1):
        if (
            token.quote
            or token.products
            or token.word == MEASURE
            or not (token.key or (phrase and token.word == "and"))
        ):
            break
        phrase = lexicon.extended(phrase, token.key)
        content = content or not (token.word in grammar.in_phrases or lexicon.declared(token.key))
        if not token.key or (end == start + 1 and plain is Type.NUMBER):
            continue
        if name := lexicon.named(phrase):
            found = end, Type.NAME, phrase, (name,)
        elif attributes := lexicon.declared(phrase) or (content and lexicon.mostly_means(phrase)):
            found = end, Type.KIND if attributes[0] == CATEGORY else Type.VALUE, phrase, attributes
        elif tokens[start].word not in grammar.lists["particles"] and (kind := lexicon.kind(phrase)):
            found = (end, Type.KIND, phrase, (CATEGORY,)) if kind.general else found
    # An unknown word with hyphens is one word, whatever its parts may mean: "cut-out", "no-tie".
    stop = next(
        (at for at in range(start + 1, min(start + _LONGEST, len(tokens))) if not tokens[at].joined), None
    )
    run = tokens[start : stop or start + _LONGEST]
    if (
        start + len(run) > found[0]
        and run[-1].word != "ish"
        and run[0].word != "must"
        and all(each.key.isalpha() for each in run)
    ):
        phrase = " ".join(each.key for each in run)
        return start + len(run), Type.WORD, phrase, lexicon.listed(phrase)
    return found


def _traits(
    text: str, token: Token, type_: Type, attributes: Sequence[str], phrase: str, lexicon: Lexicon
) -> Iterator[str]:
    yield from (name for name in CLASSES if token.word in lexicon.grammar.lists[name])
    kind = phrase and type_ is not Type.QUOTE and lexicon.kind(phrase)
    if type_ in (Type.VALUE, Type.NAME, Type.QUOTE):
        yield f"of {attributes[0]}"
    if (kind or CATEGORY in attributes) and type_ in (Type.WORD, Type.VALUE, Type.NAME):
        yield "sold"
    if (
        type_ is Type.WORD
        and token.word not in lexicon.grammar.words
        and 0 < len(lexicon.titled(phrase)) < _FEW
    ):
        yield "name"
    before = text[max(token.start - 2, 0) : token.start].strip()
    if text[token.start : token.end].istitle() and before.islower() and token.word != "i":
        yield "capital"
