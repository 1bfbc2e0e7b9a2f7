"""What a turn gives back."""

from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from shopwalker.policy.answers import Answer
from shopwalker.policy.cart import Cart
from shopwalker.policy.comparison import Comparison
from shopwalker.retrieval.why import Why
from shopwalker.state.codec import unstructure


@frozen
class Question:
    """Saying one of the `options` answers it."""

    attribute: str
    text: str
    options: tuple[str, ...] = ()


@frozen
class Match:
    """A product on the page. Price, link and picture are those of the `variant` that fits best."""

    id: str
    title: str
    price: float | None
    why: Why
    currency: str | None = None
    url: str | None = None
    image: str | None = None
    shops: tuple[str, ...] = ()
    variant: str | None = None
    options: Mapping[str, str] = field(factory=dict)
    brand: str | None = None
    kind: str | None = None
    was: float | None = None


@frozen
class Reply:
    """`message` ends with the question's text, if there is one."""

    message: str
    question: Question | None = None
    products: tuple[Match, ...] = ()
    understood: bool = True
    usage: Mapping[str, int] = field(factory=lambda: {"prompt_tokens": 0, "completion_tokens": 0})
    answers: tuple[Answer, ...] = ()
    comparison: Comparison | None = None
    cart: Cart = field(factory=Cart)
    checkout: bool = False  # the shopper asks to pay, so the cart is to be handed to the shop
    fitting: int = 0  # how many products in stock bear out the whole request

    def to_data(self) -> dict[str, Any]:
        return dict(unstructure(self))
