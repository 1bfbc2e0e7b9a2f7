"""A catalog and the shoppers to play on it."""

import gzip
import json
import random
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from shopwalker.retrieval.product import Product

Place = str | PathLike[str]
TARGETS = ("popular", "even")


def _paths(catalog: Place | Sequence[Place] | None) -> tuple[Path, ...]:
    return (Path(catalog),) if isinstance(catalog, str | PathLike) else tuple(map(Path, catalog or ()))


def _path(sessions: Place | None) -> Path | None:
    return None if sessions is None else Path(sessions)


@frozen
class Suite:
    """Without `catalog`, the bundled one. Without `sessions`, `count` are drawn from the catalog.

    `seed` fixes the draw, the rewording, the prices dropped and the bootstrap.
    """

    catalog: tuple[Path, ...] = field(default=None, converter=_paths)
    sessions: Path | None = field(default=None, converter=_path)
    count: int | None = field(default=None, kw_only=True)
    targets: str = field(default="popular", kw_only=True)
    reword: bool = field(default=False, kw_only=True)
    drop_prices: bool = field(default=False, kw_only=True)
    seed: int = field(default=0, kw_only=True)

    def __attrs_post_init__(self) -> None:
        if self.count is not None and self.count < 1:
            raise ValueError(f"the count of sessions must be at least 1, not {self.count}")
        if self.targets not in TARGETS:
            raise ValueError(f"targets are drawn as {' or '.join(map(repr, TARGETS))}, not {self.targets!r}")

    @property
    def name(self) -> str:
        source = self.sessions.stem if self.sessions else f"{self.targets} draw"
        return source + ", reworded" * self.reword + ", few prices" * self.drop_prices


def without_most_prices(products: Sequence[Product], seed: int) -> list[Product]:
    """Four prices in five removed, as in the official catalog."""
    priced = [product.id for product in products if _price(product) is not None]
    dropped = set(random.Random(seed).sample(priced, round(0.8 * len(priced))))
    return [evolve(p, price=None, listed_price=None) if p.id in dropped else p for p in products]


def write_rows(products: Iterable[Product], path: Path) -> Path:
    """Write products in the benchmark's row format, the only one that other people's agents read."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", encoding="utf-8") as file:
        for product in products:
            row = {
                "parent_asin": product.id,
                "title": product.title,
                "features": product.features,
                "description": product.description,
                "price": _price(product),
                "categories": product.categories,
                "details": dict(product.details),
                "average_rating": product.rating,
                "rating_number": product.rating_count,
                "store": product.brand,
            }
            print(json.dumps(row), file=file)
    return path


def _price(product: Product) -> Any:
    """The price in the form that prints as the file's did, since the card quotes it."""
    if product.listed_price in (None, str(product.price)):
        return product.price
    return int(product.listed_price) if product.listed_price.isdecimal() else product.listed_price
