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

    def latest(self, kind: Kind, limit: int | None = None) -> list[str]:
        """The keys of the logs, from the one that will expire last."""

    def check(self) -> None:
        """Raise unless the store could take a turn now."""

    def close(self) -> None:
        """Let go of the store, and leave it ready to be copied."""
