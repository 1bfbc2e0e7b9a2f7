"""What an owner expects of one turn of a labelled conversation, and where a reply falls short of it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from attrs import field, frozen, validators

from shopwalker.evaluation.expectations import check_form, unmet
from shopwalker.policy.answers import Verdict
from shopwalker.reply import Reply
from shopwalker.state.words import words

Snapshot = Mapping[str, Any]
_LEADING = 3  # the places at the top of a page that must go to products that fit


def _id_or_place(_: object, __: object, product: object) -> None:
    if not (isinstance(product, str) or (type(product) is int and product > 0)):
        raise ValueError(f"a product is its id in quotes, or its place on the page from 1, not {product!r}")


@frozen
class ExpectedAnswer:
    """Without a `verdict`, any but "unknown" will do."""

    product: Any = field(default=None, validator=validators.optional(_id_or_place))
    verdict: Verdict | None = None
    mentions: tuple[tuple[str, ...], ...] = ()


@frozen
class ExpectedLine:
    product: Any = field(validator=_id_or_place)
    variant: str = ""
    quantity: int = 1


@frozen
class LabelledTurn:
    """A message and its labels. A product is an id, or a number: its place on the page before the message."""

    say: str
    fits: tuple[str, ...] | None = None
    may: tuple[str, ...] = ()
    first: str | None = None
    absent: tuple[str, ...] = ()
    answers: tuple[ExpectedAnswer, ...] = ()
    mentions: tuple[tuple[str, ...], ...] = ()
    same: bool = False
    state: Mapping[str, Any] = field(factory=dict)
    needs: int | None = None
    cart: tuple[ExpectedLine, ...] | None = None

    def __attrs_post_init__(self) -> None:
        check_form(self.state)

    def ids(self) -> list[str]:
        placed = [answer.product for answer in self.answers] + [line.product for line in self.cart or ()]
        named = (*(self.fits or ()), *self.may, self.first, *self.absent, *placed)
        return [id for id in named if isinstance(id, str)]

    def problems(self, reply: Reply, before: Snapshot, after: Snapshot, page: Sequence[str]) -> Iterator[str]:
        yield from self._of_page(reply)
        for expected in self.answers:
            yield from _of_answer(expected, reply, _id(expected.product, page))
        for choices in _unmentioned(self.mentions, reply.message):
            yield f"the message should mention {choices}: {reply.message}"
        if self.same and _wishes(before) != _wishes(after):
            yield "the wishes should have stayed as they were"
        yield from unmet(self.state, after)
        if self.needs not in (None, len(after["needs"])):
            yield f"there should be {self.needs} needs, not {len(after['needs'])}"
        if self.cart is not None and not _holds(after["cart"], self.cart, page):
            held = (
                f"{line['quantity']} of {line['product']} {line['variant'] or ''}" for line in after["cart"]
            )
            yield f"the cart holds {', '.join(map(str.strip, held)) or 'nothing'}"

    def _of_page(self, reply: Reply) -> Iterator[str]:
        shown = [product.id for product in reply.products]
        if self.first and shown[:1] != [self.first]:
            yield f"{self.first} should lead the page, not {''.join(shown[:1]) or 'nothing'}"
        for product in reply.products:
            if product.id in self.absent and not product.why.misses:
                yield f"{product.id} should not be offered"
        if self.fits is None:
            return
        right, places = {*self.fits, *self.may}, min(_LEADING, len(self.fits))
        if len(right.intersection(shown[:places])) < places:
            yield f"the page should begin with what fits, not with {', '.join(shown[:places]) or 'nothing'}"
        for product in reply.products:
            if product.id not in right and not product.why.misses and not product.why.unconfirmed:
                yield f"{product.id} is shown as fitting, and does not"


def _id(product: object, page: Sequence[str]) -> object:
    return page[product - 1] if isinstance(product, int) and 0 < product <= len(page) else product


def _unmentioned(mentions: Sequence[Sequence[str]], text: str) -> list[str]:
    lacking = (each for each in mentions if not any(word.casefold() in text.casefold() for word in each))
    return [" or ".join(map(repr, each)) for each in lacking]


def _of_answer(expected: ExpectedAnswer, reply: Reply, product: object) -> Iterator[str]:
    verdicts = {expected.verdict} if expected.verdict else set(Verdict) - {Verdict.UNKNOWN}
    texts = [
        f"{a.text} {a.source or ''}" for a in reply.answers if a.product == product and a.verdict in verdicts
    ]
    if all(_unmentioned(expected.mentions, text) for text in texts):
        which = f"{expected.verdict} " if expected.verdict else ""
        yield f"no {which}answer as labelled about {product or 'the shop'}: {reply.message}"


def _wishes(snapshot: Snapshot) -> tuple[object, ...]:
    held = [fact for fact in snapshot["facts"] if fact["status"] != "retracted"]
    return snapshot["budget"], {(fact["value"], fact["status"] == "excluded") for fact in held}


def _holds(cart: Sequence[Snapshot], expected: Sequence[ExpectedLine], page: Sequence[str]) -> bool:
    return len(cart) == len(expected) and all(
        any(
            (line["product"], line["quantity"]) == (_id(wanted.product, page), wanted.quantity)
            and set(words(wanted.variant)) <= set(words(line["variant"] or ""))
            for line in cart
        )
        for wanted in expected
    )
