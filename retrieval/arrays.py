"""The array shapes that the index is made of."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

Array = NDArray[Any]
K = TypeVar("K")
V = TypeVar("V")
_SAMPLE = 1000
_BATCH = 500


def digest(text: str) -> int:
    """64 bits that stand for a text, the same in every process."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest())


def save(folder: Path, arrays: Mapping[str, Array]) -> None:
    for name, each in arrays.items():
        np.save(folder / f"{name}.npy", each)


def batches(items: Iterable[V]) -> Iterator[list[tuple[int, V]]]:
    """Numbered items, some at a time. A stage that takes many in a row stays in the processor's caches."""
    numbered = enumerate(items)
    return iter(lambda: list(islice(numbered, _BATCH)), [])


def best(scores: Array, count: int) -> Array:
    """The places of the highest scores, in the order of places. Ties go to the earlier place."""
    if count >= len(scores):
        return np.arange(len(scores))
    # A sample gives a floor that most scores are below. Sorting beats partitioning, which ties slow down.
    stride = max(1, min(len(scores) // _SAMPLE, count // 8))
    sample = np.sort(scores[::stride])
    floor = sample[-min(len(sample), 2 * count // stride)]
    places = np.flatnonzero(scores > floor)
    if len(places) < count:
        tied = np.flatnonzero(scores == floor)[: count - len(places)]
        if len(places) + len(tied) == count:
            return np.sort(np.concatenate([places, tied]))
        places = np.arange(len(scores))
    kept = scores[places]
    least = np.sort(kept)[-count]
    chosen = kept > least
    chosen[np.flatnonzero(kept == least)[: count - np.count_nonzero(chosen)]] = True
    return np.asarray(places[chosen])


def top(scores: Array, count: int) -> Array:
    """The places of the highest scores, best first."""
    if len(scores) <= _SAMPLE:
        return (-scores).argsort(kind="stable")[:count]
    places = best(scores, count)
    return places[np.argsort(-scores[places], kind="stable")]


def among(items: Array, ordered: Array) -> Array:
    """Which of some items an ordered array holds."""
    if not len(ordered):
        return np.zeros(len(items), bool)
    items = items.astype(ordered.dtype, copy=False)  # or numpy would convert all of the longer array
    return np.asarray(ordered.take(ordered.searchsorted(items), mode="clip") == items)


class Numbering(dict[str, int]):
    """Gives each new key the next number."""

    def __missing__(self, key: str) -> int:
        self[key] = number = len(self)
        return number

    def digests(self) -> Array:
        return np.fromiter(map(digest, self), np.uint64, len(self))


class Memo(dict[K, V]):
    """The results of a function. Looking one up takes half the time of a call through `functools.cache`."""

    def __init__(self, function: Callable[[K], V]) -> None:
        self._function = function

    def __missing__(self, key: K) -> V:
        self[key] = value = self._function(key)
        return value


class Keyed:
    """Columns whose lines are grouped by a key. Only the keys' digests are kept, so it opens at once."""

    def __init__(self, arrays: Mapping[str, Array], name: str) -> None:
        self._keys, self._starts = arrays[f"{name}_keys"], arrays[f"{name}_starts"]
        self._columns = [arrays[column] for column in sorted(arrays) if column.startswith(f"{name}_column")]

    def __getitem__(self, key: str | int) -> list[Array]:
        wanted = np.uint64(digest(key) if isinstance(key, str) else key)
        place = self._keys.searchsorted(wanted)
        found = place < len(self._keys) and self._keys[place] == wanted
        start, end = self._starts[place : place + 2].tolist() if found else (0, 0)
        return [column[start:end] for column in self._columns]

    @staticmethod
    def arrays(name: str, digests: Array, keys: Array, *columns: Array) -> dict[str, Array]:
        """`keys` gives each line's key as a place in `digests`. A key's lines keep their order."""
        order = np.argsort(digests)
        ranks = np.argsort(order).astype(np.int32)[keys]
        starts = np.concatenate([[0], np.cumsum(np.bincount(ranks, minlength=len(order)))])
        lines = np.argsort(ranks, kind="stable")
        del ranks
        grouped = {f"{name}_column{place}": column[lines] for place, column in enumerate(columns)}
        return {f"{name}_keys": digests[order], f"{name}_starts": starts} | grouped

    @staticmethod
    def merged(name: str, digests: Array, chunks: Sequence[Sequence[Array]]) -> dict[str, Array]:
        """As `arrays`, in a third of the memory, from chunks of keys and columns that are in order of key."""
        order = np.argsort(digests)
        counts = sum(np.bincount(keys, minlength=len(order)) for keys, *_ in chunks)
        starts = np.concatenate([[0], np.cumsum(np.take(counts, order))])
        free = starts[np.argsort(order)]  # the next place for a line of each key
        grouped = [np.empty(starts[-1], column.dtype) for column in chunks[0][1:]]
        for keys, *columns in chunks:
            places = free[keys] + np.arange(len(keys)) - keys.searchsorted(keys)
            np.add.at(free, keys, 1)
            for whole, column in zip(grouped, columns, strict=True):
                whole[places] = column
        named = {f"{name}_column{place}": column for place, column in enumerate(grouped)}
        return {f"{name}_keys": digests[order], f"{name}_starts": starts} | named


class Lines:
    """Collects the lines of a `Keyed`. `types` has one of `array`'s codes for each column."""

    def __init__(self, types: str) -> None:
        self._numbers, self._keys, self._types = Numbering(), array("i"), types
        self._cells = array("d")

    def add(self, key: str, *cells: float) -> None:
        self._keys.append(self._numbers[key])
        self._cells.extend(cells)

    def arrays(self, name: str) -> dict[str, Array]:
        table = np.asarray(self._cells).reshape(-1, len(self._types))
        columns = (column.astype(code) for column, code in zip(table.T, self._types, strict=True))
        return Keyed.arrays(name, self._numbers.digests(), np.asarray(self._keys), *columns)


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
