"""The store in a SQLite file, which the workers of one machine can share."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from shopwalker.service.store.contract import PATIENCE, Kind, StoreDown

_APPLICATION, _FORMAT = int.from_bytes(b"SHWK"), 1
_PROBE = "." * 65536  # more than a turn takes
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS logs (
    id INTEGER PRIMARY KEY, kind TEXT, key TEXT, length INTEGER, expires REAL, UNIQUE (kind, key));
CREATE INDEX IF NOT EXISTS logs_by_expiry ON logs (expires);
CREATE TABLE IF NOT EXISTS entries (
    log INTEGER REFERENCES logs ON DELETE CASCADE, position INTEGER, entry TEXT, PRIMARY KEY (log, position));
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {_FORMAT};
COMMIT;
"""
# The trigger makes an append one statement. Between several, a thread would wait for the interpreter
# while it held the file's lock, and starve the other writers.
_CONNECTION = """
PRAGMA synchronous = FULL;
PRAGMA foreign_keys = ON;
PRAGMA secure_delete = ON;
CREATE TEMP VIEW appends (kind, key, entry, at, now, expires) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TEMP TRIGGER append INSTEAD OF INSERT ON appends BEGIN
    DELETE FROM logs WHERE kind = new.kind AND key = new.key AND expires <= new.now;
    DELETE FROM logs WHERE id IN (SELECT id FROM logs WHERE expires <= new.now LIMIT 10);
    SELECT RAISE(ABORT, 'the log has another length')
        WHERE new.at != (SELECT total(length) FROM logs WHERE kind = new.kind AND key = new.key);
    INSERT INTO logs (kind, key, length, expires) VALUES (new.kind, new.key, 1, new.expires)
        ON CONFLICT (kind, key) DO UPDATE SET length = length + 1, expires = excluded.expires;
    INSERT INTO entries SELECT id, length - 1, new.entry FROM logs WHERE kind = new.kind AND key = new.key;
END;
"""


class SqliteStore:
    def __init__(self, path: str) -> None:
        self._path = path
        self._idle: list[sqlite3.Connection] = []
        self._writer = threading.Lock()
        self._failed_at = 0.0
        # Conversations are personal, so a new file is its owner's alone.
        if not os.path.exists(path):
            os.close(os.open(path, os.O_CREAT, 0o600))
        with self._connection() as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchall():
                db.executescript(_TABLES)
            [(application, format)] = db.execute("SELECT * FROM pragma_application_id, pragma_user_version")
            if application != _APPLICATION:
                raise ValueError(f"{path} is some other program's database")
            if format != _FORMAT:
                raise ValueError(
                    f"{path} has format {format}, and this release reads {_FORMAT}: upgrade Shopwalker"
                )
            db.executescript("PRAGMA journal_mode = WAL")

    def read(self, kind: Kind, key: str) -> list[str]:
        return self._column(
            "SELECT entry FROM logs JOIN entries ON log = id"
            " WHERE kind = ? AND key = ? AND expires > ? ORDER BY position",
            (kind, key, time.time()),
        )

    def append(self, kind: Kind, key: str, entry: str, days: float, at: int | None = None) -> bool:
        with self._writing() as db:
            now = time.time()
            try:
                db.execute(
                    "INSERT INTO appends VALUES (?, ?, ?, ?, ?, ?)",
                    (kind, key, entry, at, now, now + days * 86400),
                )
            except sqlite3.IntegrityError:
                return False
        return True

    def delete(self, kind: Kind, key: str) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM logs WHERE kind = ? AND key = ?", (kind, key))
            _checkpoint(db)  # or the deleted text would stay in the write-ahead log

    def latest(self, kind: Kind, limit: int | None = None) -> list[str]:
        return self._column(
            "SELECT key FROM logs WHERE kind = ? AND expires > ? ORDER BY expires DESC LIMIT ?",
            (kind, time.time(), limit or -1),
        )

    def check(self) -> None:
        with self._writing() as db:
            # Only a real write finds a full disk. This one has expired already, so the next clears it away.
            db.execute("INSERT INTO appends VALUES ('health', '', ?, NULL, 0, 0)", (_PROBE,))

    def close(self) -> None:
        with self._writing() as db:
            _checkpoint(db)
        while self._idle:
            self._idle.pop().close()

    def _column(self, query: str, values: tuple[object, ...]) -> list[str]:
        with self._connection() as db:
            return [text for (text,) in db.execute(query, values)]

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        """Writers queue here, as SQLite's own waiting is unfair. If one fails, those behind it give up."""
        queued_at = time.monotonic()
        with self._writer:
            if self._failed_at > queued_at:
                raise StoreDown(f"{self._path}: an earlier write failed")
            try:
                with self._connection() as db:
                    yield db
            except StoreDown:
                self._failed_at = time.monotonic()
                raise

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """An idle connection or a new one. One that failed is not used again."""
        try:
            try:
                db = self._idle.pop()
            except IndexError:
                db = sqlite3.connect(self._path, PATIENCE, isolation_level=None, check_same_thread=False)
                db.executescript(_CONNECTION)
            yield db
            self._idle.append(db)
        except sqlite3.Error as error:
            raise StoreDown(f"{self._path}: {error}") from error


def _checkpoint(db: sqlite3.Connection) -> None:
    """Move the write-ahead log into the file and empty it. A long reader, such as a backup, puts that off."""
    db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
