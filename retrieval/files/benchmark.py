"""The benchmark's rows. Text stays exactly as written, because its shopper quotes it."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from shopwalker.retrieval.files import amounts
from shopwalker.retrieval.files.row import Record
from shopwalker.retrieval.files.source import FileReading
from shopwalker.retrieval.product import Product

ID = "parent_asin"
_PICTURES = ("https://", "http://", "data:image/")


def products(records: Iterable[Record], source: FileReading) -> Iterator[Product]:
    places: dict[str, str] = {}
    # One copy of each category, detail name and brand, which thousands of rows repeat.
    shared: dict[str, str] = {}
    share = shared.setdefault
    for place, row in records:
        asin, details, price = row.get(ID), row.get("details") or {}, row.get("price")
        if not isinstance(asin, str | int) or not (asin := str(asin).strip()):
            source.skip(place, f"no {ID}")
        elif asin in places:
            source.skip(place, f"repeats the id {asin!r} of {places[asin]}")
        elif not isinstance(details, dict):
            source.skip(place, "details is not an object")
        else:
            places[asin] = place
            store = str(row.get("store") or "")
            yield Product(
                id=asin,
                title=str(row.get("title") or ""),
                features=_lines(row.get("features")),
                description=_lines(row.get("description")),
                categories=tuple([share(name, name) for name in _lines(row.get("categories"))]),
                details={share(name, name): value for name, value in details.items()},
                brand=share(store, store) or None,
                price=_number(price),
                listed_price=None if price in (None, "") else str(price),
                currency=source.shop.currency or "USD",
                rating=_number(row.get("average_rating")),
                rating_count=int(_number(row.get("rating_number")) or 0),
                image=image if (image := str(row.get("image"))).startswith(_PICTURES) else None,
            )


def _lines(value: Any) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple([str(line) for line in value if line is not None])
    return (str(value),) if value else ()


def _number(value: Any) -> float | None:
    if type(value) is float:
        return value if 0 <= value < math.inf else None
    if type(value) is int:
        return float(value) if 0 <= value < 1e300 else None
    return amounts.amount(value, ".") if isinstance(value, str) else None
