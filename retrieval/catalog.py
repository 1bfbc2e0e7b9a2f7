"""The products of an index. They stay on disk and are read one at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from mmap import ACCESS_READ, mmap
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from attrs import fields_dict

from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.product import DatedPrice, Product, Variant

# A value is stored as the list of its fields, which is quicker to write and to read than their names.
_NAMES = {kind: list(fields_dict(kind)) for kind in (Product, Variant)}
_FIELDS = {kind: attrgetter(*names) for kind, names in _NAMES.items()}
_TUPLES = [_NAMES[Product].index(name) for name in ("features", "description", "categories", "tags", "shops")]
_VARIANTS, _SCHEDULE = _NAMES[Product].index("variants"), _NAMES[Variant].index("schedule")
_decode = json.JSONDecoder().raw_decode


def write_products(path: Path, products: Iterable[Product]) -> Array:
    """Write one product after another, and give the place where each ends."""
    encode = json.JSONEncoder(
        default=lambda value: _FIELDS[type(value)](value), separators=(",", ":"), check_circular=False
    ).encode
    with path.open("wb") as file:
        return np.cumsum([0, *(file.write(encode(product).encode()) for product in products)])


def _product(stored: bytes) -> Product:
    cells = _decode(stored.decode())[0]
    for at in _TUPLES:
        cells[at] = tuple(cells[at])
    cells[_VARIANTS] = tuple(map(_variant, cells[_VARIANTS]))
    return Product(*cells)


def _variant(cells: list[Any]) -> Variant:
    cells[_SCHEDULE] = tuple(map(DatedPrice._make, cells[_SCHEDULE]))
    return Variant(*cells)


def stored_products(path: Path, ends: Array) -> Iterator[Product]:
    """One after another. A mapped file would count towards the memory of the process, all of it."""
    with path.open("rb") as file:
        yield from map(_product, map(file.read, np.diff(ends).tolist()))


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
        return [row for row in map(self._rows.get, ids) if row is not None]

    @cached_property
    def _rows(self) -> dict[str | None, int]:
        return dict(zip(self.ids, range(len(self)), strict=True))

    def _read(self, row: int) -> Product:
        return _product(self._data[self._ends[row] : self._ends[row + 1]])
