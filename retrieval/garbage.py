"""Importing, and building or opening an index, make no garbage, yet looking for some takes time."""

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
            if not gc.get_freeze_count():
                # This makes all objects old at a stroke. Else each is walked twice on its way there.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
            _pausing.release()
