"""The store in a SQLite file, which the workers of one machine can share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from shopwalker.service.store import PATIENCE, Kind, StoreDown

_APPLICATION, _FORMAT = int.from_bytes(b"SHWK"), 1
_TABLES = (
    "CREATE TABLE logs (id INTEGER PRIMARY KEY, kind TEXT, key TEXT, length INTEGER, expires REAL)",
    "CREATE UNIQUE INDEX logs_by_key ON logs (kind, key)",
    "CREATE INDEX logs_by_expiry ON logs (expires)",
    "CREATE TABLE entries (log INTEGER REFERENCES logs ON DELETE CASCADE, position INTEGER, entry TEXT,"
    " PRIMARY KEY (log, position))",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {_FORMAT}",
)
_SWEEP = 50  # expired logs that each new one clears away


class SqliteStore:
    def __init__(self, path: str) -> None:
        self._path, self._lock = path, threading.Lock()
        # Conversations are personal, so a new file is its owner's alone.
        if not os.path.exists(path):
            os.close(os.open(path, os.O_CREAT, 0o600))
        try:
            self._db = sqlite3.connect(path, PATIENCE, isolation_level=None, check_same_thread=False)
            self._prepare()
        except sqlite3.Error as error:
            raise StoreDown(f"{path}: {error}") from error

    def read(self, kind: Kind, key: str) -> list[str]:
        return self._column(
            "SELECT entry FROM logs JOIN entries ON log = id"
            " WHERE kind = ? AND key = ? AND expires > ? ORDER BY position",
            (kind, key, time.time()),
        )

    def append(self, kind: Kind, key: str, entry: str, days: float, at: int | None = None) -> bool:
        with self._writing() as db:
            now = time.time()
            found = db.execute(
                "SELECT length FROM logs WHERE kind = ? AND key = ? AND expires > ?", (kind, key, now)
            ).fetchone()
            length = found[0] if found else 0
            if at not in (None, length):
                return False
            if not found:
                db.execute("DELETE FROM logs WHERE kind = ? AND key = ?", (kind, key))
                db.execute(
                    "DELETE FROM logs WHERE id IN (SELECT id FROM logs WHERE expires <= ? LIMIT ?)",
                    (now, _SWEEP),
                )
            [(log,)] = db.execute(
                "INSERT INTO logs (kind, key, length, expires) VALUES (?, ?, 1, ?) ON CONFLICT (kind, key)"
                " DO UPDATE SET length = length + 1, expires = excluded.expires RETURNING id",
                (kind, key, now + days * 86400),
            )
            db.execute("INSERT INTO entries VALUES (?, ?, ?)", (log, length, entry))
            return True

    def delete(self, kind: Kind, key: str) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM logs WHERE kind = ? AND key = ?", (kind, key))

    def latest(self, kind: Kind, limit: int) -> list[str]:
        return self._column(
            "SELECT key FROM logs WHERE kind = ? AND expires > ? ORDER BY expires DESC LIMIT ?",
            (kind, time.time(), limit),
        )

    def check(self) -> None:
        with self._writing():
            pass

    def _prepare(self) -> None:
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "secure_delete = ON"):
            self._db.execute(f"PRAGMA {pragma}")
        with self._writing() as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _TABLES:
                    db.execute(statement)
            [(application, format)] = db.execute("SELECT * FROM pragma_application_id, pragma_user_version")
        if application != _APPLICATION:
            raise ValueError(f"{self._path} is some other program's database")
        if format != _FORMAT:
            raise ValueError(
                f"{self._path} has format {format}, and this release reads {_FORMAT}: upgrade Shopwalker"
            )
        self._db.execute("PRAGMA journal_mode = WAL")

    def _column(self, query: str, values: tuple[object, ...]) -> list[str]:
        with self._connection() as db:
            return [text for (text,) in db.execute(query, values)]

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._connection() as db, db:
            db.execute("BEGIN IMMEDIATE")
            yield db

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if not self._lock.acquire(timeout=PATIENCE):
            raise StoreDown(f"{self._path}: database is busy")
        try:
            yield self._db
        except sqlite3.Error as error:
            raise StoreDown(f"{self._path}: {error}") from error
        finally:
            self._lock.release()
