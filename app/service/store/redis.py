"""The store in Redis, which workers on any number of machines can share. The one module that knows redis."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from shopwalker.service.store.contract import PATIENCE, Kind, StoreDown

# A log is a list. A sorted set for each kind holds the keys by the time at which they expire.
_APPEND = """
local log, index = unpack(KEYS)
local key, entry, at, now, keep = unpack(ARGV)
if at ~= '' and redis.call('LLEN', log) ~= tonumber(at) then return 0 end
redis.call('RPUSH', log, entry)
redis.call('PEXPIRE', log, keep)
redis.call('ZADD', index, now + keep, key)
redis.call('ZREMRANGEBYSCORE', index, 0, now)
return 1
"""


class RedisStore:
    def __init__(self, url: str) -> None:
        self._redis = Redis.from_url(
            url,
            decode_responses=True,
            socket_timeout=PATIENCE,
            socket_connect_timeout=PATIENCE,
            # A write that is sent again would collide with itself, and its turn be taken twice.
            retry=Retry(NoBackoff(), 0),
        )
        try:
            self._redis.connection_pool.make_connection()  # not yet connected: this only checks the options
        except TypeError as error:
            option = str(error).rpartition(" ")[2]
            raise ValueError(
                f"the Redis address has an unknown option, {option}; for TLS, begin the address with rediss://"
            ) from None
        self._append = self._redis.register_script(_APPEND)

    def read(self, kind: Kind, key: str) -> list[str]:
        with self._connection() as redis:
            return list(redis.lrange(f"shopwalker:{kind}:{key}", 0, -1))

    def append(self, kind: Kind, key: str, entry: str, days: float, at: int | None = None) -> bool:
        keys = [f"shopwalker:{kind}:{key}", f"shopwalker:{kind}"]
        with self._connection():
            return bool(self._append(keys, [key, entry, "" if at is None else at, _now(), int(days * 864e5)]))

    def delete(self, kind: Kind, key: str) -> None:
        with self._connection() as redis:
            redis.pipeline().delete(f"shopwalker:{kind}:{key}").zrem(f"shopwalker:{kind}", key).execute()

    def latest(self, kind: Kind, limit: int | None = None) -> list[str]:
        with self._connection() as redis:
            return list(redis.zrevrangebyscore(f"shopwalker:{kind}", "+inf", _now(), 0, limit or -1))

    def check(self) -> None:
        with self._connection() as redis:
            redis.set("shopwalker:health", "", px=1)

    def close(self) -> None:
        self._redis.close()

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        try:
            yield self._redis
        except RedisError as error:
            raise StoreDown(f"Redis: {error}") from error


def _now() -> int:
    return int(time.time() * 1000)
