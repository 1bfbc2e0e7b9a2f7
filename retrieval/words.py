"""What the listings' words say: who has a word or a phrase, and one fielded score in which it counts once."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import pairwise
from math import log

import numpy as np

from shopwalker.retrieval.arrays import Array, Keyed, among, digest
from shopwalker.retrieval.postings import (
    LEVELS,
    PAIRING,
    USUAL_LENGTH,
    Place,
    density,
    only_in_limits,
    tokens,
)
from shopwalker.retrieval.settings import BeliefSettings
from shopwalker.retrieval.text import STOP, Phrases, spelled, stemmed, stems
from shopwalker.state.words import singular

_SATURATION = 1.2  # BM25's k1
_FIELD = 8  # how many uses in the prose a field's weight of 1 stands for
_SHORTNESS = 0.4  # BM25's b, for titles
_RARER = 20  # how much rarer than a word its parted spelling may be
_SAMPLE = 1000  # listings
_FOR = 0.5  # the share of the title's weight that its "for ..." has


def impacts(settings: BeliefSettings) -> Array:
    """The worth of each code, by BM25F. A word in both the title and the category counts in the better."""
    places = np.arange(1 << Place.BITS)
    length, dense = np.arange(LEVELS)[:, None], np.arange(LEVELS)[:, None, None]
    titled = np.maximum(places & Place.TITLE > 0, _FOR * (places & Place.PURPOSE > 0))
    title = settings.title * titled / (1 - _SHORTNESS + _SHORTNESS * length / USUAL_LENGTH)
    label = settings.kind * _FOR * (places & Place.LABEL > 0) * (titled == 0)
    uses = _FIELD * (title + label) + density(dense)
    worth = (1 + _SATURATION) * uses / (_SATURATION + uses) + settings.head * (places & Place.HEAD > 0)
    return np.asarray(settings.text * worth, np.float32).ravel()


class Words:
    def __init__(
        self, arrays: Mapping[str, Array], phrases: Phrases, spellings: Container[str], products: int
    ) -> None:
        self._pairs, self._options = Keyed(arrays, "pairs"), Keyed(arrays, "options")
        self._numbers = Keyed(arrays, "stems")
        self._phrases, self._spellings, self.listings = phrases, spellings, products
        # The rows that have a stem, in order, and their codes. These are views, which hold no memory.
        self.postings = lru_cache(maxsize=1 << 13)(Keyed(arrays, "words").__getitem__)
        self.respellings = lru_cache(maxsize=1 << 12)(self._respellings)
        self.naming = lru_cache(maxsize=1 << 13)(self._naming)

    def frequency(self, stem: str) -> int:
        return len(self.postings(stem)[0])

    def rarity(self, holders: int) -> float:
        """BM25's inverse document frequency."""
        return log(1 + (self.listings - holders + 0.5) / (holders + 0.5))

    def _naming(self, stem: str) -> float:
        """The share of a word's listings in which it says what the thing is: high for "lamp"."""
        codes = self.postings(stem)[1]
        sample = codes[:: 1 + len(codes) // _SAMPLE]
        return np.count_nonzero(sample & (Place.LABEL | Place.HEAD)) / (1 + len(sample))

    def rarest(self, said: Iterable[str], count: int) -> list[str]:
        """The most telling of some stems, among those that some listing has."""
        telling = [stem for stem in dict.fromkeys(said) if stem not in STOP and self.frequency(stem)]
        return sorted(telling, key=self.frequency)[:count]

    def holders(self, said: Sequence[str], places: int = Place.AFFIRMED) -> Array:
        """The rows that have each of some stems in one of some places."""
        found = sorted((self.postings(stem) for stem in said), key=lambda each: len(each[0]))
        if not found:
            return np.empty(0, np.int32)
        rows = found[0][0][found[0][1] & places > 0]
        for others, codes in found[1:]:
            at = np.minimum(others.searchsorted(rows), len(others) - 1)
            rows = rows[(others[at] == rows) & (codes[at] & places > 0)]
        return rows

    def named(self, said: Sequence[str], count: int) -> Array:
        """The rows whose title or brand has all of some stems, the shortest titles first."""
        if not len(rows := self.holders(said, Place.TITLE)):
            return rows
        holders, codes = self.postings(said[0])
        return rows[
            np.argsort((codes[holders.searchsorted(rows)] >> Place.BITS) % LEVELS, kind="stable")[:count]
        ]

    def denying(self, stem: str) -> Array:
        """The rows that have a word only to deny it: "no parabens", "paraben free"."""
        rows, codes = self.postings(stem)
        return np.asarray(rows[codes & Place.AFFIRMED == 0])

    def unsuited(self, said: Sequence[str]) -> Array:
        """The rows that have all of some stems, and one only to say what the product is not for."""
        found = [self.postings(stem) for stem in said if stem not in STOP]
        limited = np.concatenate([np.empty(0, np.int32), *(rows[only_in_limits(c)] for rows, c in found)])
        return reduce(lambda rows, each: rows[among(rows, each[0])], found, np.unique(limited))

    def phrase(self, said: Sequence[str], gap: int = 0) -> Array:
        """The rows that have some stems side by side, or with at most `gap` others between them."""
        lists = sorted((self.postings(stem)[0] for stem in said), key=len)
        possible = reduce(lambda rows, others: rows[among(rows, others)], lists)
        if len(said) == 1 or not len(possible):
            return possible
        return self._phrases.holders(self._tokens(said), len(possible), gap)

    def titled(self, first: str, second: str) -> Array:
        """The rows whose title has two stems side by side. A row may come twice."""
        return self._pairs[digest(first) * PAIRING % (1 << 64) ^ digest(second)][0]

    def optioned(self, stem: str) -> Array:
        """The offers that have a stem in their options, where other variants of the product lack it."""
        return self._options[stem][0]

    def nearest(self, text: str, count: int) -> list[int]:
        """The best of the rows that have most of a text's rarest words."""
        telling = self.rarest(stems(text), 7)
        if len(telling) <= 3:
            return []
        return self._phrases.best(self._tokens(telling), count, least=len(telling) // 2 + 1)

    def _tokens(self, said: Sequence[str]) -> list[str]:
        return [tokens(self._numbers[stem][0].tobytes()) for stem in said]

    def _respellings(self, text: str) -> list[tuple[str, ...]]:
        """Listings join and part words as they please: jumpsuit, jump suit."""
        said = spelled(text)
        return list(dict.fromkeys(self._respelled(said))) if len(said) <= 4 else []

    def _respelled(self, said: list[str]) -> Iterator[tuple[str, ...]]:
        for place, pair in enumerate(pairwise(said)):
            if joined := self.joined(*pair):
                yield stems(" ".join([*said[:place], joined, *said[place + 2 :]]))
        for place, word in enumerate(said):
            if parted := self._parted(word):
                yield stems(" ".join([*said[:place], parted, *said[place + 1 :]]))

    def joined(self, first: str, second: str) -> str | None:
        """Two words as one, if listings write them so."""
        word = first + second
        return word if len(word) > 4 and second != "s" and self._written(word) else None

    def _written(self, word: str) -> bool:
        return word in self._spellings or f"{word}s" in self._spellings or singular(word) in self._spellings

    def _parted(self, word: str) -> str | None:
        if len(word) == 4 and not self.frequency(stemmed(word)):  # "wifi" is "Wi-Fi"
            halves = f"{word[:2]} {word[2:]}"
            listed = word.isalpha() and STOP.isdisjoint(stems(halves)) and len(self.phrase(stems(halves)))
            return halves if listed else None
        if not 5 < len(word) < 24 or not word.isalpha():
            return None
        found, least = [], self.frequency(stemmed(word)) // _RARER
        for cut in range(3, len(word) - 2):
            if self._written(head := word[:cut]) and self._written(tail := word[cut:]):
                found.append((len(self.titled(stemmed(head), stemmed(tail))), f"{head} {tail}"))
        count, parted = max(found, default=(0, ""))
        return parted if count > least else None
