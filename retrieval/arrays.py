"""The array shapes that the index is made of."""

import hashlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Array = NDArray[Any]
_STRIDE = 16


def digest(text: str) -> int:
    """64 bits that stand for a text, the same in every process."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def top(scores: Array, count: int) -> Array:
    """The places of the highest scores, best first. Ties go to the earlier place."""
    # The best of a sample are a floor, which most scores are below.
    floor = np.sort(scores[::_STRIDE])[-count] if count * _STRIDE < len(scores) else -np.inf
    places = np.flatnonzero(scores >= floor)
    if count < len(places):
        # Sorting beats partitioning here, which degrades when most scores are equal.
        kept = scores[places]
        least = np.sort(kept)[-count]
        above = places[kept > least]
        places = np.concatenate([above, places[kept == least][: count - len(above)]])
    return places[np.argsort(-scores[places], kind="stable")]


@frozen(eq=False)
class Lists:
    """Many lists of integers in two flat arrays."""

    starts: Array
    items: Array

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Self:
        return cls(np.cumsum([0, *map(len, lists)]), np.fromiter(chain.from_iterable(lists), np.int32))

    def __getitem__(self, index: int) -> Array:
        return self.items[self.starts[index] : self.starts[index + 1]]

    def gather(self, indexes: Iterable[int] | Array) -> tuple[Array, Array]:
        """The items of several lists, and for each item the place of its list among `indexes`."""
        chosen = np.asarray(indexes, np.intp)
        lengths = self.starts[chosen + 1] - self.starts[chosen]
        places = np.repeat(np.arange(len(chosen)), lengths)
        offsets = self.starts[chosen] - (np.cumsum(lengths) - lengths)
        return self.items[np.arange(len(places)) + offsets[places]], places

    def inverted(self, size: int) -> "Lists":
        """For each integer below `size`, the lists that hold it."""
        owners = np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), np.diff(self.starts))
        starts = np.concatenate([[0], np.cumsum(np.bincount(self.items, minlength=size))])
        return Lists(starts, owners[np.argsort(self.items, kind="stable")])
