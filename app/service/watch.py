"""Keeps a running service's catalog current. Every worker watches for itself, so none needs to be told."""

import gc
import logging
import os
import threading
import time
from collections.abc import Callable, Sequence

from shopwalker import CatalogError, Config, Engine
from shopwalker.service.conversations import Conversations

log = logging.getLogger(__name__)
_LONGEST_PAUSE = 12  # polls between two tries


class Shrunk(CatalogError):
    pass


class Watch:
    """Make it before the files are first read, so that a change during that reading is noticed."""

    def __init__(self, paths: Sequence[str], config: Config) -> None:
        self._paths, self._config = paths, config
        self._settled = self._seen = self._stamps()
        self._failures = self._pause = 0
        self._problems: dict[str, str] = {}
        self._swapping = threading.Lock()

    @property
    def problem(self) -> str | None:
        """Why the catalog is out of date. Anyone may read this, so the cause is only in the log."""
        return "; ".join(list(self._problems.values())) or None

    def start(self, conversations: Conversations) -> None:
        def every(seconds: float, look: Callable[[Conversations], None]) -> None:
            while True:
                time.sleep(seconds)
                with self._swapping:
                    look(conversations)

        for job in ((1, self.follow_clock), (self._config.service.watch_seconds, self.poll)):
            if self._paths and job[0]:
                threading.Thread(target=every, args=job, name="catalog watch", daemon=True).start()

    def follow_clock(self, conversations: Conversations) -> None:
        try:
            if (engine := conversations.engine.current()) is not conversations.engine:
                _swap(conversations, engine, "serving the prices that now hold")
        except Exception as error:  # whatever is wrong, the shop must stay open
            if "clock" not in self._problems:
                log.error("a sale began or ended, but the prices could not be changed: %s", error)
            self._problems["clock"] = "a sale began or ended, and changing the prices will be tried again"
        else:
            self._problems.pop("clock", None)

    def poll(self, conversations: Conversations) -> None:
        """Load files that changed once they stand still between polls, as a copy may be under way."""
        before, self._seen = self._seen, self._stamps()
        if self._seen != before:
            self._failures = self._pause = 0
        elif self._pause:
            self._pause -= 1
        elif self._seen != self._settled:
            try:
                _swap(conversations, self._open(conversations), "serving the new catalog")
            except Exception as error:
                self._failed(error)
            else:
                self._settled = self._seen
                self._problems.pop("files", None)

    def _open(self, conversations: Conversations) -> Engine:
        engine = Engine.open(self._paths, self._config)
        for old, new in zip(conversations.engine.reports, engine.reports, strict=False):
            if old.products - new.products > old.products * self._config.service.max_catalog_loss:
                raise Shrunk(
                    f"{new.path} went from {old.products} products to {new.products}, so it may be cut off;"
                    " if it is right, restart the service or raise service.max_catalog_loss"
                )
        return engine

    def _failed(self, error: Exception) -> None:
        log.error("the new catalog was not loaded, and the old one stays: %s", error)
        if isinstance(error, CatalogError):
            # The fault is the file's own, so only another file can mend it.
            self._settled = self._seen
            fault = "has lost too many products" if isinstance(error, Shrunk) else "cannot be read"
        else:
            self._failures += 1
            self._pause = min(self._failures, _LONGEST_PAUSE)
            fault = "could not be indexed, which will be tried again"
        self._problems["files"] = f"the new export {fault}, so the old catalog stays"

    def _stamps(self) -> list[tuple[int, ...] | None]:
        return [_stamp(path) for path in self._paths]


def _swap(conversations: Conversations, engine: Engine, news: str) -> None:
    conversations.swap(engine)
    log.info("%s: %d products", news, len(engine.catalog))
    # An index refers to itself, so its files stay mapped until a collection, which a quiet service never has.
    gc.collect()


def _stamp(path: str) -> tuple[int, ...] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
