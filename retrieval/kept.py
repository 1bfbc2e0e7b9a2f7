"""Results that later turns will want again, in caches bounded by bytes. It alone knows cachetools."""

from collections.abc import Callable
from threading import Lock
from typing import ParamSpec, TypeVar

from cachetools import LRUCache, cached

_MOST = 24_000_000  # bytes in each cache
_ENTRY = 20_000  # what an entry is taken to cost beside its arrays, with a long message in its key
Given = ParamSpec("Given")
Result = TypeVar("Result")


def kept(function: Callable[Given, Result], size: Callable[[Result], int]) -> Callable[Given, Result]:
    """A function that remembers its latest results. They are shared, and must not be changed."""
    cache: LRUCache[object, Result] = LRUCache(_MOST, lambda result: _ENTRY + size(result))
    return cached(cache, lock=Lock())(function)
