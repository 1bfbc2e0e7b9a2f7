"""The full-text index: fielded BM25 and phrases. The one module that knows Tantivy.

A word's hits are fetched whole and kept, so a turn pays only for its new words, scores add up exactly,
and the same hits serve filters and explanations.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from pathlib import Path

import numpy as np
import tantivy
from attrs import frozen
from tantivy import Occur, Query

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.prose import title_phrases, without_siblings
from shopwalker.retrieval.quotes import listing_lines
from shopwalker.state.words import words

FIELDS = ("body", "title", "kind", "head")  # the body holds the others as well
STOP = frozenset(
    "a an and are as at be but by for from has have i in is it its me my of on or so some that the this to "  # noqa: SIM905
    "too very with you".split()
)
_TELLING = 8  # the words of one text that are searched for, rarest first
_ALIAS = 0.8  # the weight of another spelling
_UNITS = [
    {"ounc", "oz"}, {"pound", "lb", "lbs"}, {"foot", "feet", "ft"}, {"pack", "pcs", "piec", "count", "ct"},
    {"gigabyt", "gb"}, {"terabyt", "tb"}, {"millimet", "mm"}, {"millilit", "ml"}, {"karat", "carat", "kt"},
]  # fmt: skip
_SPELLED = 5000  # listings whose every word is counted; after them, titles bring the new words
_UNIT = re.compile(r"[0-9](?=[a-z])")
_ANALYZER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)


def _spaced(text: str) -> str:
    return _UNIT.sub(lambda digit: digit[0] + " ", " ".join(words(text)))


@lru_cache(maxsize=1 << 14)
def stems(text: str) -> tuple[str, ...]:
    return tuple(_ANALYZER.analyze(_spaced(text)))


def write_text(folder: Path, products: Iterable[Product]) -> Counter[str]:
    """Index the products in order, and count their words."""
    spellings: Counter[str] = Counter()
    builder = tantivy.SchemaBuilder()
    for name in FIELDS:
        builder.add_text_field(
            name, tokenizer_name="stems", index_option="position" if name in FIELDS[:2] else "freq"
        )
    builder.add_integer_field("row", fast=True)
    folder.mkdir()
    index = tantivy.Index(builder.build(), str(folder))
    index.register_tokenizer("stems", _ANALYZER)
    # One thread gives the same segments, and so the same sums, in every build.
    writer = index.writer(heap_size=256_000_000, num_threads=1)
    for row, product in enumerate(products):
        options = dict.fromkeys(value for variant in product.variants for value in variant.options.values())
        title, kind = _spaced(product.title), _spaced(" ".join((*product.categories, product.brand or "")))
        rest = _spaced(
            without_siblings(
                ". ".join((*listing_lines(product), *product.description, *product.tags, *options))
            )
        )
        body = f"{title} {kind} {rest}"
        spellings.update((body if row < _SPELLED else title).split())
        # The last word of a name says what the thing is, and so tells a bike from a bike rack.
        names = (title_phrases(product.title)[0], *product.categories[-1:])
        head = " ".join(word for name in names for word in words(name)[-1:] if word.isalpha())
        document = tantivy.Document(title=title, kind=kind, head=head, body=body)
        document.add_integer("row", row)
        writer.add_document(document)
    writer.commit()
    writer.wait_merging_threads()
    return spellings


@frozen(eq=False)
class Hits:
    """The rows that have a word or phrase, with their scores: `counts` for each of `FIELDS` in turn."""

    rows: Array
    scores: Array
    counts: Array

    @property
    def anywhere(self) -> Array:
        return self.rows[: self.counts[0]]

    @property
    def named(self) -> Array:
        """The rows that have it in their title, category or brand."""
        return self.rows[self.counts[0] :]

    @property
    def heads(self) -> Array:
        """The rows that are this kind of thing."""
        return self.rows[len(self.rows) - self.counts[-1] :]


class Text:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        index.config_reader(reload_policy="manual")
        self._schema, self._searcher = index.schema, index.searcher()
        self.hits = lru_cache(maxsize=4096)(self._hits)
        self.phrases = lru_cache(maxsize=4096)(self._phrases)
        self.frequency = lru_cache(maxsize=1 << 14)(self._frequency)

    def _phrases(self, text: str) -> list[tuple[tuple[str, ...], float | None]]:
        """What to search for a text, each with its share of the text's weight; None for words side by side.

        Listings join and part words as they please (jumpsuit, jump suit), and shorten their units.
        """
        said, telling = stems(text), self.rarest(text, _TELLING)
        found: list[tuple[tuple[str, ...], float | None]] = [((stem,), 1) for stem in telling]
        found += [(pair, None) for pair in pairwise(said) if set(pair) <= set(telling)]
        found += [((other,), _ALIAS) for stem in said for units in _UNITS if stem in units for other in units]
        if len(said) <= _TELLING:
            joined = (stem for pair in pairwise(words(text)) for stem in stems("".join(pair)))
            found += [((stem,), 1) for stem in joined if stem not in said and self.frequency(stem)]
            found += [(parts, _ALIAS) for word in words(text) for parts in self._parted(word)]
        return found

    def _parted(self, word: str) -> list[tuple[str, ...]]:
        if len(word) < 7 or not word.isalpha():
            return []
        partings = [stems(f"{word[:cut]} {word[cut:]}") for cut in range(3, min(len(word) - 2, 12))]
        whole = min(map(self.frequency, stems(word)))
        return [parts for parts in partings if min(map(self.frequency, parts)) > whole][:1]

    def rarest(self, text: str, count: int) -> list[str]:
        """The most telling stems of a text, among those that some listing has."""
        telling = [stem for stem in dict.fromkeys(stems(text)) if stem not in STOP and self.frequency(stem)]
        return sorted(telling, key=self.frequency)[:count]

    def nearest(self, text: str, count: int) -> list[int]:
        """The best of the rows that have most of a text's rarest words."""
        terms = [(Occur.Should, self._query("body", [stem])) for stem in self.rarest(text, 7)]
        query = Query.boolean_query(terms, minimum_number_should_match=len(terms) // 2 + 1)
        return self._search(query, count)[0] if len(terms) > 2 else []

    def _frequency(self, stem: str) -> int:
        return self._searcher.doc_freq("body", stem)

    def _hits(self, *phrase: str) -> Hits:
        most = min(map(self.frequency, phrase), default=0)
        rows: list[int] = []
        scores: list[float] = []
        counts = np.zeros(len(FIELDS), np.intp)
        for place, name in enumerate(FIELDS if len(phrase) == 1 else FIELDS[:2]):
            if most:
                found, worth = self._search(self._query(name, phrase), most)
                rows += found
                scores += worth
                counts[place], most = len(found), most if place else len(found)
        return Hits(np.fromiter(rows, np.int32), np.fromiter(scores, np.float32), counts)

    def _query(self, field: str, phrase: Sequence[str]) -> Query:
        if len(phrase) == 1:
            return Query.term_query(self._schema, field, phrase[0], "freq")
        return Query.phrase_query(self._schema, field, list(phrase))

    def _search(self, query: Query, count: int) -> tuple[list[int], list[float]]:
        hits = self._searcher.search(query, count, count=False).hits
        rows = self._searcher.fast_field_values("row", list(map(itemgetter(1), hits)))
        return rows, list(map(itemgetter(0), hits))  # type: ignore[return-value]
