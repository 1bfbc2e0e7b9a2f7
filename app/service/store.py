"""What a store is: append-only logs of text that expire."""

from typing import Literal, Protocol

Kind = Literal["conversation", "shopper"]
PATIENCE = 5.0  # seconds, after which a silent store counts as down


class StoreDown(OSError):
    pass


class Store(Protocol):
    """Every method is atomic, safe across threads and processes, and may raise `StoreDown`."""

    def read(self, kind: Kind, key: str) -> list[str]:
        """The log's entries: none if it never was, or has expired."""

    def append(self, kind: Kind, key: str, entry: str, days: float, at: int | None = None) -> bool:
        """Add an entry and keep the log for `days` more. With `at`, only if the log is exactly that long."""

    def delete(self, kind: Kind, key: str) -> None: ...

    def latest(self, kind: Kind, limit: int) -> list[str]:
        """The keys of the logs that will expire last."""

    def check(self) -> None:
        """Raise unless the store can be written to."""


def open_store(place: str) -> Store:
    if place.startswith(("redis://", "rediss://", "unix://")):
        from shopwalker.service.redis_store import RedisStore

        return RedisStore(place)
    if "://" in place:
        raise ValueError(f"a store is a SQLite file or a redis:// address, not {place.split('://')[0]}://")
    from shopwalker.service.sqlite_store import SqliteStore

    return SqliteStore(place)
