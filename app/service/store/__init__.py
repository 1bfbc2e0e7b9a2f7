"""Where conversations are kept: a SQLite file or Redis."""

from shopwalker.service.store.contract import Store as Store
from shopwalker.service.store.contract import StoreDown as StoreDown
from shopwalker.service.store.sqlite import SqliteStore


def open_store(place: str) -> Store:
    if place.startswith(("redis://", "rediss://", "unix://")):
        from shopwalker.service.store.redis import RedisStore  # the `serve` extra's

        return RedisStore(place)
    if "://" in place:
        raise ValueError(f"a store is a SQLite file or a redis:// address, not {place.split('://')[0]}://")
    return SqliteStore(place)
