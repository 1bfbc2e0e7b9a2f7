"""The products of an index. They stay on disk and are read one at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import numpy as np
from attrs import fields

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.product import DatedPrice, Product, Variant


def write_products(path: Path, products: Iterable[Product]) -> Array:
    """Write one product after another, and give the place where each ends."""
    encode = json.JSONEncoder(default=_filled, separators=(",", ":")).encode
    with path.open("wb") as file:
        return np.cumsum([0, *(file.write(encode(product).encode()) for product in products)])


def _filled(value: Product | Variant) -> dict[str, Any]:
    """Most fields of most products are at their default, which need not be written or read."""
    named = ((field, getattr(value, field.name)) for field in fields(type(value)))
    return {field.name: own for field, own in named if own != field.default}


def _variant(data: dict[str, Any]) -> Variant:
    data["schedule"] = tuple(map(DatedPrice._make, data.get("schedule", ())))
    return Variant(**data)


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
        data["variants"] = list(map(_variant, data.get("variants", ())))
        data |= {name: tuple(value) for name, value in data.items() if isinstance(value, list)}
        return Product(**data)
