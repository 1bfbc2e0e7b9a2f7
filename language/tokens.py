"""Text to tokens: contractions opened, numbers read, punctuation reduced to four marks."""

import re
from collections.abc import Iterator, Sequence

from attrs import define

from shopwalker.language.grammar import Grammar
from shopwalker.language.numbers import spelled_number
from shopwalker.language.spelling import Speller
from shopwalker.state.vocabulary import Quote
from shopwalker.state.words import singular, words

NUMBER = "#"
_TOKEN = re.compile(
    r"""(?P<number>(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,9})(?:\.\d{1,9}|,\d\d(?!\d))?|(?<![\w.])\.\d{1,9})
            (?:(?![^\W_]|\.\d)|(?=(?:usd|eur|gbp|bucks|dollars|quid|ish|max)\b))
      | (?P<word>w/o\b|w/|(?:\d+\.(?=\d))*[^\W_][^\W_\u0300-\u036f]*(?:['\u2019`\u0300-\u036f]+[^\W_]+)*)
      | (?P<joint>(?<=[^\W_])-(?=[^\W\d_])|(?<=[^\W\d_])-(?=\d)|(?<=\d)/(?=\d))
      | (?P<range>(?<=[\d$])\s?[-\u2013\u2014]\s?(?=[\d$£€]))
      | (?P<plus>(?<=\d)\+(?!\d))
      | (?P<inch>(?<=\d)(?:''|["\u201d]))
      | (?P<mark>[<>]=?|[-.,;:!?()\n&+/~*%$£€₹¥#=\u2013\u2014\u2026\u2264\u2265👍👎])""",
    re.VERBOSE | re.IGNORECASE,
)
_MULTIPLES = {"hundred": 100, "thousand": 1000, "grand": 1000}
_CLITIC = re.compile(r"(.+?)(n't|'(?:m|re|ve|ll|d|s))")


@define
class Token:
    word: str  # as the grammar knows it
    key: str  # as the vocabulary knows it
    shown: str  # the shopper's own, lower-cased and spelled right
    start: int
    end: int
    joined: bool = False  # hyphenated to the one before
    number: float | None = None
    quote: Quote | None = None


def tokenise(text: str, quotes: Sequence[Quote], grammar: Grammar, speller: Speller) -> list[Token]:
    """Each quote is one token, so nothing inside it is read."""
    tokens: list[Token] = []
    at = 0
    for quote in sorted(quotes, key=lambda quote: quote.start):
        if quote.start >= at:
            tokens += _scan(text, at, quote.start, grammar, speller)
            tokens.append(Token("<quote>", "<quote>", quote.value, quote.start, quote.end, quote=quote))
            at = quote.end
    tokens += _scan(text, at, len(text), grammar, speller)
    for at in reversed(range(len(tokens) - 1)):
        if tokens[at].shown.endswith("'s") and tokens[at + 1].word in grammar.lists["predicates"]:
            tokens.insert(at + 1, Token("is", "is", "is", tokens[at].end, tokens[at].end))
    return list(_with_spelled_numbers(tokens, grammar))


def _scan(text: str, start: int, end: int, grammar: Grammar, speller: Speller) -> Iterator[Token]:
    joined = False
    for found in _TOKEN.finditer(text, start, end):
        kind, written, span = found.lastgroup, found[0].lower(), found.span()
        if kind == "number":
            digits = re.sub(r",(?=\d{3})", "", written).replace(",", ".")
            yield Token(NUMBER, digits, written, *span, joined, float(digits))
        elif kind == "word":
            for place, (word, key, shown) in enumerate(_forms(written, grammar, speller)):
                number = float(word) if word.isascii() and word.isdigit() and len(word) < 10 else None
                yield Token(
                    word if number is None else NUMBER, key, shown, *span, joined and not place, number
                )
        elif kind != "joint":
            mark = written if kind == "mark" else f"<{kind}>"
            for word in grammar.respelled.get(mark, (mark if mark != "\n" else ".",)):
                yield Token(word, word if kind == "inch" else "", word, *span)
        joined = kind == "joint"


def _forms(written: str, grammar: Grammar, speller: Speller) -> list[tuple[str, str, str]]:
    """Word, key and shown form of each token that one written word stands for."""
    written = written.replace("\u2019", "'").replace("`", "'")
    plain = written if written.isascii() and "'" not in written else "".join(words(written))
    if written in grammar.respelled:
        plain = written
    elif (clitic := _CLITIC.fullmatch(written)) and (clitic[2] != "n't" or clitic[1] in grammar.words):
        stem, ending = clitic.groups()
        if ending == "'s" and stem not in grammar.lists["pronouns"]:
            # A possessive, or an "is" that only the next word gives away.
            return [(*_forms(stem, grammar, speller)[0][:2], written)]
        opened = (*grammar.respelled.get(stem, (stem,)), *grammar.respelled[ending])
        return [(word, word, word) for word in opened]
    elif (repaired := speller.repair(plain)) != plain:
        plain = written = repaired
    said = grammar.respelled.get(plain, (plain,))
    if len(said) == 1 and plain in grammar.lists["inflections"]:
        return [(said[0], singular(plain), written)]
    return [(word, singular(word), written if said == (plain,) else word) for word in said]


def _with_spelled_numbers(tokens: list[Token], grammar: Grammar) -> Iterator[Token]:
    at = 0
    while at < len(tokens):
        token, length = tokens[at], 1
        if token.word in grammar.lists["numbers"]:
            length, number = spelled_number([each.word for each in tokens[at : at + 8]])
            # Alone, "one" is a pronoun far more often than a number.
            if number is not None and (length > 1 or token.word != "one"):
                run = tokens[at : at + length]
                shown = " ".join(each.shown for each in run)
                key = token.key if length == 1 else f"{number:g}"
                token = Token(NUMBER, key, shown, token.start, run[-1].end, token.joined, number)
        at += length
        if (
            token.number in (100, 1000)
            and at > 1
            and "couple" in (t.word for t in tokens[max(at - 3, 0) : at])
        ):
            token.number *= 2
        if token.number is not None and at < len(tokens) and (times := _MULTIPLES.get(tokens[at].word)):
            token.number, token.end, at = token.number * times, tokens[at].end, at + 1
            token.key = token.shown = f"{token.number:g}"
        if token.number is not None and [each.word for each in tokens[at : at + 3]] == ["and", "a", "half"]:
            token.number += 0.5
            token.key = token.shown = f"{token.number:g}"
            token.end = tokens[at + 2].end
            at += 3
        yield token
