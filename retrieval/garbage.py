"""Building or opening an index makes no garbage, yet looking for some takes a fifth of the time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_pausing = Lock()  # held by the one caller who is to switch collection on again


@contextmanager
def uncollected() -> Iterator[None]:
    if pauses := gc.isenabled() and _pausing.acquire(blocking=False):
        gc.disable()
    try:
        yield
    finally:
        if pauses:
            gc.enable()
            _pausing.release()
