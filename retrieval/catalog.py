"""The products of an index. They stay on disk and are read one at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import numpy as np
from attrs import asdict

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.product import Product, Variant


def write_products(path: Path, products: Iterable[Product]) -> Array:
    """Write one product after another, and give the place where each ends."""
    encode = json.JSONEncoder(
        default=lambda value: asdict(value, recurse=False), separators=(",", ":")
    ).encode
    with path.open("wb") as file:
        return np.cumsum([0, *(file.write(encode(product).encode()) for product in products)])


class Catalog:
    """Has a length, iterates over its products, and gives one by its id. `digest` stands for its content."""

    def __init__(self, path: Path, ends: Array, ids: Sequence[str], digest: str) -> None:
        with path.open("rb") as file:
            self._data = mmap(file.fileno(), 0, access=ACCESS_READ)
        self._ends, self.ids, self.digest = ends, ids, digest
        self.at = lru_cache(maxsize=2048)(self._read)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Product]:
        return map(self._read, range(len(self)))

    def __contains__(self, id: object) -> bool:
        return id in self._rows

    def __getitem__(self, id: str) -> Product:
        return self.at(self._rows[id])

    def rows(self, ids: Iterable[str | None]) -> list[int]:
        """The rows of those ids that are here: a conversation may outlive a product."""
        return [self._rows[id] for id in ids if id in self._rows]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.ids, range(len(self)), strict=True))

    def _read(self, row: int) -> Product:
        data: dict[str, Any] = json.loads(self._data[self._ends[row] : self._ends[row + 1]])
        data["variants"] = [Variant(**variant) for variant in data["variants"]]
        data |= {name: tuple(value) for name, value in data.items() if isinstance(value, list)}
        return Product(**data)
