"""Stems, and their order in listings: phrases and near quotes. The one module that knows Tantivy."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from operator import itemgetter
from pathlib import Path

import numpy as np
import tantivy
from tantivy import Occur, Query

from shopwalker.retrieval.arrays import Array
from shopwalker.state.aspects import subject_data
from shopwalker.state.quantity import amount
from shopwalker.state.units import entries
from shopwalker.state.words import singular, words

STOP = frozenset(
    "a an and are as at be but by for from has have i in is it its me my of on or so some that the this to "  # noqa: SIM905
    "too very with you".split()
)
_FRACTION = re.compile(r"\d(?<![\d/.]\d)(?:\d*[ -]\d)?\d?/\d\d?(?![\d/])")
_RUNS = re.compile(r"[\d.]+|\D+")
_AMERICAN = {"is": "iz", "our": "or", "re": "er", "sulph": "sulf", "mould": "mold"}
_BRITISH = re.compile(
    r"(?<=....[^aeiouw])is(?=(?:e[dr]?|ing|ation)$)|(?<=...)our(?=(?:ed|ing|ful|less)?$)|(?<=..[bt])re$|sulph|mould"
)
_STEMMER = (
    tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    .filter(tantivy.Filter.stemmer("english"))
    .build()
)
_WHITESPACE = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace()).build()


def spelled(text: str) -> list[str]:
    """A text's words, in which a fraction is one number."""
    return words(_FRACTION.sub(lambda found: f"{amount(found[0]):.4g}", text) if "/" in text else text)


def stemmed(word: str) -> str:
    """A word's stems. Letters part from digits, so that tx630 is TX-630."""
    parts = _american(singular(word)) if word.isalpha() else " ".join(_RUNS.findall(word))
    return " ".join(_STEMMER.analyze(parts))


def _american(word: str) -> str:
    """One spelling for two. It is only compared, so it need not be a word."""
    return _BRITISH.sub(lambda found: _AMERICAN[found[0]], word)


@lru_cache(maxsize=1 << 12)
def stems(text: str) -> tuple[str, ...]:
    return tuple(" ".join(map(stemmed, spelled(text))).split())


@cache
def _alike() -> dict[str, tuple[str, ...]]:
    return {stem: group for group in map(stems, entries(subject_data()["alike"])) for stem in group}


def alike(stem: str) -> tuple[str, ...]:
    """The stems that listings use for the same thing, if there are others, and always in one order."""
    return _alike().get(stem, ())


@contextmanager
def writing_phrases(folder: Path) -> Iterator[Callable[[int, str], None]]:
    """Gives a function that takes a row and its stems."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("stems", tokenizer_name="spaced")
    builder.add_integer_field("row", fast=True)
    folder.mkdir()
    index = tantivy.Index(builder.build(), str(folder))
    index.register_tokenizer("spaced", _WHITESPACE)
    # One thread gives the same segments, and so the same ties, in every build.
    writer = index.writer(heap_size=64_000_000, num_threads=1)

    def add(row: int, text: str) -> None:
        document = tantivy.Document(stems=text)
        document.add_integer("row", row)
        writer.add_document(document)

    yield add
    writer.commit()
    writer.wait_merging_threads()


class Phrases:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        index.config_reader(reload_policy="manual")
        self._schema, self._searcher = index.schema, index.searcher()

    def holders(self, phrase: Sequence[str], most: int, gap: int = 0) -> Array:
        """The rows that have two or more stems side by side. There are no more than `most`."""
        query = Query.phrase_query(self._schema, "stems", list(phrase), gap)
        return np.array(self._search(query, most), np.int32)

    def best(self, said: Sequence[str], count: int, least: int = 1) -> list[int]:
        """The best rows by Tantivy's own BM25, among those that have at `least` so many of some stems."""
        terms = [(Occur.Should, Query.term_query(self._schema, "stems", stem, "freq")) for stem in said]
        return self._search(Query.boolean_query(terms, minimum_number_should_match=least), count)

    def _search(self, query: Query, count: int) -> list[int]:
        hits = self._searcher.search(query, count, count=False).hits
        return self._searcher.fast_field_values("row", list(map(itemgetter(1), hits)))  # type: ignore[return-value]
