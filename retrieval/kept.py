"""Results that later turns will want again, in caches bounded by bytes. It alone knows cachetools."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from threading import Lock
from typing import Generic, TypeVar, TypeVarTuple

from cachetools import LRUCache

_MOST = 64_000_000  # bytes in each cache
_ENTRY = 20_000  # what an entry is taken to cost beside its arrays, with a long message in its key
Given = TypeVarTuple("Given")
Result = TypeVar("Result")


class Kept(Generic[Result]):
    """The latest results. They are shared, and must not be changed."""

    def __init__(self, size: Callable[[Result], int]) -> None:
        self._cache: LRUCache[Hashable, Result] = LRUCache(_MOST, lambda result: _ENTRY + size(result))
        self._lock = Lock()

    def __getitem__(self, key: Hashable) -> Result:
        with self._lock:
            return self._cache[key]

    def keep(self, key: Hashable, result: Result) -> Result:
        with self._lock, suppress(ValueError):  # it alone is larger than the cache
            self._cache[key] = result
        return result


def kept(function: Callable[[*Given], Result], size: Callable[[Result], int]) -> Callable[[*Given], Result]:
    """A function that remembers its latest results, in a third of the time of `cachetools.cached`."""
    results = Kept(size)

    def remembering(*given: *Given) -> Result:
        try:
            return results[given]
        except KeyError:
            pass
        return results.keep(given, function(*given))

    return remembering
