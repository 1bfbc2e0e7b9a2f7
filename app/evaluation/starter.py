"""The benchmark's starter agent, rebuilt from its description: BM25 on the latest message.

It imports nothing of ours, so that the speed benchmark can time its start alone.
"""

import gzip
import json
import re
import sqlite3
from typing import Any

WEIGHTS = {"title": 6, "categories": 4, "features": 2.5, "details": 2.5, "store": 1.5, "description": 1}
STOP_WORDS = frozenset(
    "a an and are as at be but by for from i in is it me my of on or please some that the this to want "  # noqa: SIM905
    "with would you looking".split()
)


class Starter:
    def __init__(self, catalog_path: str) -> None:
        self._db = sqlite3.connect(":memory:")
        self._db.execute(
            f"CREATE VIRTUAL TABLE products USING fts5(id UNINDEXED, {', '.join(WEIGHTS)},"
            " tokenize='unicode61 remove_diacritics 2')"
        )
        with (gzip.open if str(catalog_path).endswith(".gz") else open)(catalog_path, "rb") as lines:
            rows = (json.loads(line) for line in lines if line.strip())
            self._db.executemany(
                f"INSERT INTO products VALUES (?{', ?' * len(WEIGHTS)})",
                ([row["parent_asin"], *(_text(row.get(name)) for name in WEIGHTS)] for row in rows),
            )

    def reset(self, session_id: str, user_profile: dict[str, Any]) -> None:
        """The starter remembers nothing."""

    def respond(self, session_id: str, user_message: str, turn: int, top_k: int) -> dict[str, Any]:
        words = dict.fromkeys(word.lower() for word in re.findall(r"[A-Za-z0-9]{2,}", user_message))
        query = " OR ".join([f'"{word}"' for word in words if word not in STOP_WORDS][:40])
        found = query and self._db.execute(
            "SELECT id FROM products WHERE products MATCH ?"
            f" ORDER BY bm25(products, 0, {', '.join(map(str, WEIGHTS.values()))}) LIMIT ?",
            (query, top_k),
        )
        return {
            "message": "These match your last message.",
            "ask_attribute": None,
            "recommendations": [{"parent_asin": row[0]} for row in found],
        }


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{key} {item}" for key, item in value.items())
    return " ".join(map(str, value)) if isinstance(value, list) else str(value or "")
