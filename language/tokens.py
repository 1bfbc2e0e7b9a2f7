"""Text to tokens: contractions opened, numbers read, punctuation reduced to four marks."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from attrs import evolve, frozen

from shopwalker.language.grammar import Grammar
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.numbers import spelled_number
from shopwalker.language.spelling import Speller
from shopwalker.state.quantity import find_quantities
from shopwalker.state.vocabulary import Quote
from shopwalker.state.words import key, singular, words

NUMBER, QUOTE, MEASURE = "#", "<quote>", "<measure>"
_CODE = re.compile(r"(?<![$£€])\b[^\W_]+(?:[-_/.][^\W_]+)*(?:\+(?!\w))?")
_FRACTION = re.compile(r"(?<![\w$/.])(\d{1,3}[ -])?\d{1,2}/(2|4|8|16|32|64)\b(?!/)")
_MODEL = re.compile(r"(?!size|under|max|usd|rs|uk|us|eu)[a-z]{1,5}-?\d[a-z\d]*(-[a-z]?\d[a-z\d]*)*\+?")
_CODE_WORD = re.compile(r"\b(sku|code|id|barcode|ref)\W+", re.IGNORECASE)
_CALLED_CODE = re.compile(f"{_CODE_WORD.pattern}$", re.IGNORECASE)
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
_LONGEST_WORD = 40
_MULTIPLES = {"hundred": 100, "thousand": 1000, "grand": 1000}
_CLITIC = re.compile(r"(.+?)(n't|'(?:m|re|ve|ll|d|s))")


@frozen(slots=False)
class Token:
    word: str  # as the grammar knows it
    key: str  # as the vocabulary knows it
    shown: str  # the shopper's own, lower-cased and spelled right
    start: int
    end: int
    joined: bool = False  # hyphenated to the one before
    number: float | None = None
    quote: Quote | None = None
    products: tuple[str, ...] = ()  # those whose id, SKU or barcode it is


def tokenise(text: str, lexicon: Lexicon, quotes: Iterable[Quote] = ()) -> list[Token]:
    """A quote, a code and a measure are one token each, so nothing inside them is read."""
    tokens: list[Token] = []
    at, grammar, speller = 0, lexicon.grammar, lexicon.speller
    wholes = [Token(QUOTE, key(q.value), q.value, q.start, q.end, quote=q) for q in quotes]
    for whole in sorted([*wholes, *_wholes(text, lexicon)], key=lambda t: (t.start, not t.quote, -t.end)):
        if whole.start >= at:
            tokens += [*_scan(text, at, whole.start, grammar, speller), whole]
            at = whole.end
    tokens += _scan(text, at, len(text), grammar, speller)
    opened = tokens[:1]
    for before, token in pairwise(tokens):
        if before.shown.endswith("'s") and token.word in grammar.lists["predicates"]:
            opened.append(Token("is", "is", "is", before.end, before.end))
        opened.append(token)
    return list(_with_spelled_numbers(opened, grammar))


def _wholes(text: str, lexicon: Lexicon) -> Iterator[Token]:
    for measure in find_quantities(text):
        start, end = measure.start, measure.end
        written, after = text[start:end].lower(), words(text[end : end + 20])[:1]
        # "Size 10 in black" and "under 50 pounds" measure nothing.
        small = (w for w in after if w in lexicon.grammar.lists["particles"] or w in ("total", "stock"))
        means_in = written.endswith(" in") and (
            written == "one in"
            or any(small)
            or any(len(w) > 1 and {"color", "size"} & {*lexicon.declared(w)} for w in after)
        )
        if measure.sure or not (
            means_in or "pound" in written or "size" in text[max(start - 8, 0) : start].lower()
        ):
            yield Token(MEASURE, key(written), " ".join(written.split()), start, end)
    for found in _FRACTION.finditer(text):
        yield Token(MEASURE, key(found[0]), found[0], *found.span())
    called = _CODE_WORD.search(text)
    for found in _CODE.finditer(text):
        written, before = found[0].lower(), text[max(found.start() - 12, 0) : found.start()]
        if written.isalpha() and not called:
            continue
        # A small number or a plain word is a product's id only when it is called one.
        odd = not written.replace("-", "").isalpha() and (len(written) > 4 or written[0].isalpha())
        products = lexicon.vocabulary.coded(written) if odd or _CALLED_CODE.search(before) else ()
        if products or _MODEL.fullmatch(written):
            yield Token(written, key(written), written, *found.span(), products=products)


def _scan(text: str, start: int, end: int, grammar: Grammar, speller: Speller) -> Iterator[Token]:
    joined = False
    for found in _TOKEN.finditer(text, start, end):
        kind, written, span = found.lastgroup, found[0].lower(), found.span()
        if kind == "number":
            digits = re.sub(r",(?=\d{3})", "", written).replace(",", ".")
            yield Token(NUMBER, digits, written, *span, joined, float(digits))
        elif kind == "word":
            for place, (word, normal, shown) in enumerate(_forms(written, grammar, speller)):
                number = float(word) if word.isascii() and word.isdigit() and len(word) < 10 else None
                yield Token(
                    word if number is None else NUMBER, normal, shown, *span, joined and not place, number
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
    elif (
        len(written) < _LONGEST_WORD
        and (clitic := _CLITIC.fullmatch(written))
        and (clitic[2] != "n't" or clitic[1] in grammar.words)
    ):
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
                normal = token.key if length == 1 else f"{number:.15g}"
                token = Token(NUMBER, normal, shown, token.start, run[-1].end, token.joined, number)
        elif (
            token.word == "grand"
            and at
            and tokens[at - 1].word == "a"
            and all(t.word in [".", ",", "at", "tops", "max", "or"] for t in tokens[at + 1 : at + 2])
        ):
            token = evolve(token, word=NUMBER, number=1000)
        at += length
        number, end = token.number, token.end
        if number is not None and at < len(tokens) and (times := _MULTIPLES.get(tokens[at].word)):
            number, end, at = number * times, tokens[at].end, at + 1
        if number in (100, 1000) and any(each.word == "couple" for each in tokens[max(at - 3, 0) : at]):
            number *= 2
        if number is not None and [each.word for each in tokens[at : at + 3]] == ["and", "a", "half"]:
            number, end, at = number + 0.5, tokens[at + 2].end, at + 3
        written = f"{number or 0:.15g}"
        yield (
            token
            if number == token.number
            else evolve(token, key=written, shown=written, end=end, number=number)
        )
