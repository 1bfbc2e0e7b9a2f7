"""The products that have come up in a dialogue: on the page, and in the cart."""

from enum import StrEnum

from attrs import frozen

from shopwalker.state.acts import Order


class ProductStatus(StrEnum):
    UNSEEN = "unseen"
    SHOWN = "shown"
    DISCUSSED = "discussed"
    LIKED = "liked"
    REJECTED = "rejected"
    IN_CART = "in the cart"


@frozen(slots=False)
class Item:
    """A product that has come up. It has been shown so many `times`, last in this `turn` and `need`."""

    id: str
    status: ProductStatus = ProductStatus.UNSEEN
    times: int = 0
    turn: int = 0
    need: int = 0
    label: str = ""


@frozen(slots=False)
class Line:
    """One variant in the cart, with its price when it was put there."""

    product: str
    variant: str | None = None
    sku: str | None = None
    quantity: int = 1
    price: float | None = None


@frozen(slots=False)
class Browsing:
    """What was shown, and what the shopper made of it.

    `discussed` is what "it" means, and `named` is to lead the next page.
    """

    page: tuple[str, ...] = ()
    seen: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()
    liked: str | None = None
    chosen: str | None = None
    order: Order = Order.BEST
    discussed: str | None = None
    named: str | None = None
