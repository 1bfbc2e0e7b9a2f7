"""A product as every catalog format is read into."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import field, frozen


class DatedPrice(NamedTuple):
    since: float
    price: float | None
    was: float | None


@frozen
class Variant:
    """One thing that can be put in a basket. `options` are named as the shop names them."""

    id: str = ""
    options: Mapping[str, str] = field(factory=dict)
    price: float | None = None
    in_stock: bool = True
    url: str | None = None
    image: str | None = None
    barcode: str | None = None
    shop: str | None = None
    currency: str | None = None
    # `id` is unique within the product and never empty; `sku` is the shop's own, which may be neither.
    sku: str | None = None
    # The price before a sale, while one is on.
    was: float | None = None
    # Only where a sale has dates: every price that it has or will have, in order. See `prices`.
    schedule: tuple[DatedPrice, ...] = ()
    expires: float | None = None


@frozen
class Product:
    """A product without `variants` is in stock at `price`."""

    id: str
    title: str
    features: tuple[str, ...] = ()
    description: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(factory=dict)
    tags: tuple[str, ...] = ()
    brand: str | None = None
    price: float | None = None
    # The price as the file wrote it, which may be no number ("from 12.99").
    listed_price: str | None = None
    currency: str | None = None
    rating: float | None = None
    rating_count: int = 0
    url: str | None = None
    image: str | None = None
    variants: tuple[Variant, ...] = ()
    # The catalogs that sell it, when there are several.
    shops: tuple[str, ...] = ()
    # Its own, or those of its only variant.
    sku: str | None = None
    barcode: str | None = None
    # What the variant that gives `price` cost before a sale.
    was: float | None = None
