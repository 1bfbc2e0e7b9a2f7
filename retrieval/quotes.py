"""Finding the spans of a message that repeat a listing's line or a shelf, whole or with words dropped."""

import re
from array import array
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

import numpy as np
from attrs import evolve

from shopwalker.retrieval.arrays import Array, digest
from shopwalker.retrieval.card import ITEM_LENGTH, as_item, listing_lines
from shopwalker.retrieval.product import Product
from shopwalker.state.schema import CATEGORY, FEATURE
from shopwalker.state.vocabulary import Quote
from shopwalker.state.words import words

LONG = 6  # words that nobody repeats by chance
_BOILERPLATE = 8  # listings that share a line
_KEPT = 0.7  # the share of a line's words that a loose quote keeps
_STARTS = re.compile(r"^|(?<=[:;.!?,] )|(?<=[\"\u201c])|(?<= )(?=[A-Z\d])")
_ENDS = re.compile(r"(?=[;.!?,](?: |$)|[\"\u201d]| and )|$")
_PIECE = re.compile(r"\S+")


class QuotesWriter:
    def __init__(self) -> None:
        self._digests, self._rows = array("Q"), array("i")
        # Many lines are in thousands of listings: "Imported", "Machine Wash".
        self._digest = lru_cache(maxsize=1 << 12)(lambda line: digest(as_item(line).lower()))

    def add(self, row: int, product: Product) -> None:
        digests = set(map(self._digest, listing_lines(product)))
        self._digests.extend(digests)
        self._rows.extend([row] * len(digests))

    def arrays(self) -> dict[str, Array]:
        order = np.argsort(self._digests, kind="stable")
        return {"line_digests": np.asarray(self._digests)[order], "line_rows": np.asarray(self._rows)[order]}


class Quotes:
    """`nearest` gives the few products whose listings best match some words.

    `declared` says whether a phrase is a value of the schema, which is better read as that value.
    """

    def __init__(
        self,
        arrays: Mapping[str, Array],
        shelves: Mapping[str, Array],
        nearest: Callable[[Sequence[str]], Iterable[Product]],
        declared: Callable[[str], bool],
    ) -> None:
        self._declared = declared
        self._digests, self._rows, self._nearest = arrays["line_digests"], arrays["line_rows"], nearest
        # The reader asks whether a message has a quote, and then for its quotes.
        self.exact = lru_cache(maxsize=8)(self._find_exact)
        # What stands between quotes is mostly said again and again.
        self._gap = lru_cache(maxsize=256)(lambda text: tuple(self._loose(text, 0, len(text))))
        self._shelves: dict[str, list[str]] = {}
        self._shelved: dict[str, Array] = {}
        for name in sorted(shelves, key=len, reverse=True):
            twin = self._shelved.get(name.lower())
            self._shelved[name.lower()] = shelves[name] if twin is None else np.union1d(twin, shelves[name])
            if " " in name:
                self._shelves.setdefault(name.split()[0].lower(), []).append(name)

    def holders(self, attribute: str, value: str) -> Array:
        """The rows on a shelf, or with a line in their listing, given in lower case. They are in order."""
        if attribute == CATEGORY and value in self._shelved:
            return self._shelved[value]
        wanted = np.uint64(digest(value))
        return self._rows[self._digests.searchsorted(wanted) : self._digests.searchsorted(wanted, "right")]

    def _find_exact(self, text: str) -> Sequence[Quote]:
        found = list(self._exact(text, 0, after_quote=False))
        first = next(self._named_shelves(text[: found[0].start if found else None]), None)
        return [first, *self._exact(text, first.end, after_quote=True)] if first else found

    def find(self, text: str) -> list[Quote]:
        found = list(self.exact(text))
        edges = [0, *(edge for quote in found for edge in (quote.start, quote.end)), len(text)]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            found += (evolve(q, start=start + q.start, end=start + q.end) for q in self._gap(text[start:end]))
        return sorted(found, key=lambda quote: quote.start)

    def _named_shelves(self, text: str) -> Iterator[Quote]:
        """People say "women dresses" too, so a short shelf counts only in its own capitals."""
        for piece in _PIECE.finditer(text):
            for name in self._shelves.get(piece[0].lower(), ()):
                start, end = piece.start(), piece.start() + len(name)
                said = text[start:end]
                framed = not name.islower() or text[:start].endswith("for ")
                same = (said == name and framed) or (said.lower() == name.lower() and name.count(" ") > 2)
                if same and not text[end : end + 1].isalnum():
                    yield Quote(start, end, CATEGORY, name.lower())

    def _exact(self, text: str, done: int, *, after_quote: bool) -> Iterator[Quote]:
        """A short line could be anyone's words, unless it has capitals and is set off or boilerplate."""
        ends = [end.start() for end in _ENDS.finditer(text)]
        for found in _STARTS.finditer(text):
            if (start := found.start()) < done:
                continue
            set_off = text[start - 2 : start] in (": ", "; ") or (after_quote and start <= done + 2)
            for end in reversed(ends[bisect(ends, start) : bisect(ends, start + ITEM_LENGTH)][:24]):
                said = text[start:end]
                capitals = not said.islower() and (set_off or (start > 1 and text[start - 2].isalpha()))
                least = 1 if said.count(" ") >= LONG - 1 or (capitals and set_off) else _BOILERPLATE
                if (least == 1 or capitals) and len(self.holders(FEATURE, said.lower())) >= least:
                    if not self._declared(said):
                        yield Quote(start, end, FEATURE, said.lower())
                        done, after_quote = end, True
                    break

    def _loose(self, text: str, start: int, end: int, tries: int = 2) -> Iterator[Quote]:
        pieces = [(word, piece) for piece in _PIECE.finditer(text, start, end) for word in words(piece[0])]
        said = [word for word, _ in pieces[:100]]
        if len(said) < LONG or not tries:
            return
        best: tuple[int, int, int, str] = (0, 0, 0, "")
        heard = set(said)
        for line in (as_item(line) for product in self._nearest(said) for line in listing_lines(product)):
            written = words(line) if line.count(" ") >= LONG - 2 else []
            if sum(word in heard for word in written) < max(LONG, _KEPT * len(written)):
                continue
            blocks = SequenceMatcher(None, said, written, autojunk=False).get_matching_blocks()[:-1]
            # A quote drops words and adds none, so it is a run of blocks that touch.
            while len(blocks) > 1 and blocks[0].a + blocks[0].size < blocks[1].a - 1:
                blocks.pop(0 if blocks[0].size < sum(block.size for block in blocks[1:]) else 1)
            while len(blocks) > 1 and blocks[-2].a + blocks[-2].size < blocks[-1].a - 1:
                blocks.pop()
            size = sum(block.size for block in blocks)
            if size >= max(LONG, _KEPT * len(written)):
                best = max(best, (size, blocks[0].a, blocks[-1].a + blocks[-1].size - 1, line))
        if best[0]:
            left, right = pieces[best[1]][1].start(), pieces[best[2]][1].end()
            yield Quote(left, len(text[:right].rstrip(";.,")), FEATURE, best[3].lower())
            yield from self._loose(text, start, left, tries - 1)
            yield from self._loose(text, right, end, tries - 1)
