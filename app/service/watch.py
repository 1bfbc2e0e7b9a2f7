"""Swaps in a new export of the catalog. Every worker watches for itself, so none needs to be told."""

import logging
import os
import threading
import time
from collections.abc import Callable, Sequence

log = logging.getLogger(__name__)


class Watch:
    """Make it before the files are first read, so that a change during that reading is noticed."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths
        self._loaded = self._seen = self._stamps()

    def poll(self, load: Callable[[], None]) -> None:
        """Load files that changed once they stand still between polls, as a copy may be under way."""
        before, self._seen = self._seen, self._stamps()
        if self._seen == before != self._loaded:
            self._loaded = self._seen
            try:
                load()
            except Exception as error:  # whatever is wrong with it, the shop must stay open
                log.error("the new catalog was not loaded, and the old one stays: %s", error)

    def start(self, load: Callable[[], None], seconds: float) -> None:
        def forever() -> None:
            while True:
                time.sleep(seconds)
                self.poll(load)

        threading.Thread(target=forever, name="catalog watch", daemon=True).start()

    def _stamps(self) -> list[tuple[int, int, int] | None]:
        return [_stamp(path) for path in self._paths]


def _stamp(path: str) -> tuple[int, int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns
