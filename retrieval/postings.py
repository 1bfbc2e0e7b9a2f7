"""For each stem, the listings that have it, and a code for where and how often. Written once, as arrays.

A code is all that a score needs, so a turn scores a word with one look-up, whatever the weights.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain

import numpy as np

from shopwalker.retrieval.arrays import Array, Keyed, Lines, Memo, Numbering
from shopwalker.retrieval.claims import claims
from shopwalker.retrieval.facets import offer_places
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.text import STOP, spelled, stemmed
from shopwalker.retrieval.titles import naming_phrases, split_purpose

DENIALS = ("no", "non", "not", "without", "anti", "zero", "never")
FREE = "free"
LEVELS = 32  # of a title's length, and of how dense a word is in the prose
USUAL_LENGTH = 10  # the level of an average title
PAIRING = 1_000_003  # the key of two stems side by side is the first's digest times this, xor the second's
BREAK = "xxbreak"  # between lines and sentences, as a word
_CHUNK = 1 << 18  # words that are sorted at a time
_SPELLED = 4000  # listings whose every word is counted for typos; after them, titles bring the new words


class Place:
    """The low bits of a code. Above them stand the level of the title's length, and that of the density."""

    TITLE = 1  # or the brand
    PURPOSE = 2  # the title's "for ..."
    LABEL = 4  # a category, a tag or an option
    HEAD = 8  # the last word of the title's first phrase
    AFFIRMED = 16  # somewhere without "no" before it or "free" after it
    VARIES = 32  # in the options of some variants and not of others
    BITS = 6
    NAMED = TITLE | PURPOSE | LABEL


# Not stored: a word that a listing has only in its limits has no place, and no density in the prose.
_LIMIT = 1 << Place.BITS


def only_in_limits(codes: Array) -> Array:
    return np.asarray(codes & ~np.uint16((LEVELS - 1) << Place.BITS) == 0)


def density(level: Array) -> Array:
    """How often a word is in the prose, for a listing of average length."""
    return np.where(level > 0, 2 ** (level / 4 - 4), 0)


def tokens(numbers: bytes) -> str:
    """The numbers of some stems as words for the index of phrases. It saves looking up each word twice."""
    return numbers.hex(" ", 4)


class PostingsWriter:
    """`keep` is given each row's stems in order, as `tokens`. `spellings` counts the words as written."""

    def __init__(self, keep: Callable[[int, str], None]) -> None:
        self.spellings: Counter[str] = Counter()
        self._keep, self._stems, self._options = keep, Memo(stemmed), Lines("i")
        # Each word's stems as the bytes of their numbers, which are quicker to join than numbers to append.
        self._numbers, self._packed = Numbering(), Memo(self._pack)
        self._break, self._free, *self._denials = map(self._numbers.__getitem__, (BREAK, FREE, *DENIALS))
        self._stop = [self._numbers[word] for word in (BREAK, *sorted(STOP))]
        # The words not yet sorted, and for each stretch of them its row, its place and its length.
        self._words, self._stretches = array("i"), array("i")
        self._postings: list[tuple[Array, ...]] = []
        self._pairs: list[Array] = []
        self._lengths, self._offers = array("i"), 0

    def add(self, row: int, product: Product) -> None:
        name, purpose = split_purpose(product.title)
        title, (prose, limits) = spelled(name.replace(", ", f" {BREAK} ")), _prose(product)
        head = [word for phrase in naming_phrases(name)[:1] for word in spelled(phrase) if word.isalpha()]
        labels = spelled(f" {BREAK} ".join((*product.categories, *product.tags)))
        self.spellings.update(chain(title, labels, prose) if row < _SPELLED else title)
        stretches = [
            (Place.TITLE, title),
            (Place.PURPOSE, spelled(purpose)),
            (Place.TITLE, spelled(product.brand or "")),
            (Place.LABEL, labels),
            (0, prose),
            (_LIMIT, limits),
            *self._of_variants(product),
        ]
        self._lengths.extend((len(title) + len(stretches[1][1]), len(prose)))
        packed = [self._stretch(row, place, said) for place, said in stretches if said]
        self._keep(row, tokens(b"".join(packed)))
        self._stretch(row, Place.HEAD, head[-1:])
        if len(self._words) > _CHUNK:
            self._sort()

    def arrays(self) -> dict[str, Array]:
        self._sort()
        self._stems.clear()
        self._packed.clear()
        titles, proses = np.asarray(self._lengths, np.float32).reshape(-1, 2).T
        length = np.minimum(USUAL_LENGTH * titles / max(1, titles.mean()) + 0.5, LEVELS - 1).astype(np.uint16)
        norm = 0.25 + 0.75 * proses / max(1, proses.sum() / max(1, np.count_nonzero(proses)))
        digests = self._numbers.digests()
        numbers = np.arange(len(digests), dtype=np.int32)
        self._numbers.clear()
        for at, (stems, rows, places, counts) in enumerate(self._postings):
            dense = np.clip(4 * np.log2(np.maximum(counts, 1e-3) / norm[rows]) + 16.5, 1, LEVELS - 1) * (
                counts > 0
            )
            codes = places | (length[rows] + LEVELS * dense.astype(np.uint16)) << Place.BITS
            self._postings[at] = stems, rows, codes
        words = Keyed.merged("words", digests, self._postings)
        self._postings.clear()
        first, second, holders = np.concatenate(self._pairs, axis=1)
        pairs, keys = np.unique(digests[first] * np.uint64(PAIRING) ^ digests[second], return_inverse=True)
        return (
            words
            | Keyed.arrays("stems", digests, numbers, numbers)
            | Keyed.arrays("pairs", pairs, keys, holders)
            | self._options.arrays("options")
        )

    def _of_variants(self, product: Product) -> Iterator[tuple[int, list[str]]]:
        """The options' words. Each offer's own are noted, and those that only some variants have."""
        said = [spelled(f" {BREAK} ".join(variant.options.values())) for variant in product.variants]
        each = [{stem for word in own for stem in self._stems[word].split()} for own in said]
        varying = set.union(*each) - set.intersection(*each) - {BREAK} if each else set()
        for place in offer_places(product):
            for stem in sorted(varying & each[place]) if varying else ():
                self._options.add(stem, self._offers)
            self._offers += 1
        for own in dict.fromkeys(map(tuple, said)):
            yield Place.LABEL, list(own)
        if varying:
            self._stretches.extend((len(self._lengths) // 2, Place.VARIES, len(varying)))
            self._words.extend(map(self._numbers.__getitem__, sorted(varying)))

    def _stretch(self, row: int, place: int, said: list[str]) -> bytes:
        packed = b"".join(map(self._packed.__getitem__, said)) + self._packed[BREAK]
        self._words.frombytes(packed)
        self._stretches.extend((row, place, len(packed) // self._words.itemsize))
        return packed

    def _pack(self, word: str) -> bytes:
        return array("i", map(self._numbers.__getitem__, stemmed(word).split())).tobytes()

    def _sort(self) -> None:
        if not self._words:
            return
        stems, stretches = np.array(self._words), np.array(self._stretches).reshape(-1, 3)
        del self._words[:], self._stretches[:]
        rows, places = (stretches[:, column].repeat(stretches[:, 2]) for column in (0, 1))
        titled = np.flatnonzero(
            (places & (Place.TITLE | Place.PURPOSE) > 0) & ~np.isin(stems, self._stop[1:])
        )
        pairs = np.stack([stems[titled[:-1]], stems[titled[1:]], rows[titled[1:]]])
        self._pairs.append(pairs[:, (pairs[:2] != self._break).all(axis=0)])

        denied = np.roll(np.isin(stems, self._denials), 1) | np.roll(stems == self._free, -1)
        in_prose, said = places == 0, places & (Place.HEAD | Place.VARIES | _LIMIT) == 0
        places = places & ~_LIMIT | Place.AFFIRMED * (said & ~denied)
        keys = stems.astype(np.int64) << 32 | rows
        order = np.argsort(keys)
        order = order[~np.isin(stems[order], self._stop[:1])]
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        joined = np.bitwise_or.reduceat(places[order], firsts).astype(np.uint16)
        counts = np.minimum(np.add.reduceat(in_prose[order], firsts, dtype=np.int32), 255).astype(np.uint8)
        self._postings.append((stems[order[firsts]], rows[order[firsts]], joined, counts))


def _prose(product: Product) -> tuple[list[str], list[str]]:
    """The words of the running text, and those of its limits."""
    details = (
        f"no {name}" if str(value).lower() in ("no", "false") else f"{name} {value}"
        for name, value in product.details.items()
        if value not in (None, "", [])
    )
    told, limits = claims(". ".join((*product.features, *details, *product.description)))
    return (
        spelled(told.replace(". ", f" {BREAK} ").replace(", ", f" {BREAK} ")),
        [word for limit in limits for word in ("not", *spelled(limit), BREAK)],
    )
