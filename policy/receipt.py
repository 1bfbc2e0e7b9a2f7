"""The cart in words: what went in or out, what was refused and why, and what it all comes to."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from shopwalker.policy.cart import Cart, CartLine
from shopwalker.policy.variants import Options
from shopwalker.policy.wording import listed, money, name_of, some, spoken
from shopwalker.retrieval.index import Index
from shopwalker.state import AddToCart, ChangeCart, Remark, RemoveFromCart, State, Stock, Topic
from shopwalker.state.changes import Change, took
from shopwalker.state.dialogue import MOST_LINES, MOST_OF_A_LINE

_EMPTY = "Your cart is empty."
_CART, _CHECKOUT = Remark(Topic.CART), Remark(Topic.CHECKOUT)
_MOVING = ("add", "change", "remove", "remove one")
_TOLD = (*_MOVING, "sold out", "no room", "no line", "reject", "inquire")


@frozen
class Receipt:
    state: State
    changes: Sequence[Change]
    cart: Cart
    index: Index

    @property
    def checkout(self) -> bool:
        """Whether the shopper asks to pay, and there is something to pay for."""
        return _CHECKOUT in self.state.queries and any(line.available for line in self.cart.lines)

    def sentences(self) -> Iterator[str]:
        rows = [change for change in took(self.changes, "product") if change.input in _TOLD]
        yield from filter(None, map(self._row, rows))
        asked = _CART in self.state.queries or _CHECKOUT in self.state.queries
        moved = any(change.input in _MOVING and not change.idle for change in rows)
        lines = self.cart.lines
        if not lines:
            yield from [_EMPTY] * (asked or moved)
            return
        single = len(lines) == 1 and lines[0].quantity == 1 and took(self.changes, "product", "add", "change")
        if asked or (moved and not single) or took(self.changes, "question", "undo"):
            yield from (line.change for line in lines if line.change)
            if asked and (buying := [self._counted(line) for line in lines if line.available]):
                yield f"Your cart has {listed(buying)}."
            yield self._total(asked)
        if self.checkout:
            yield "You can pay for it at the shop's own checkout."

    def beyond_one(self) -> str:
        """The total, if it is more than one thing's price. "How much is that?" may have meant it."""
        return self._total(read_back=False) * (sum(line.quantity for line in self.cart.lines) > 1)

    def _total(self, read_back: bool) -> str:
        if not any(line.available for line in self.cart.lines):
            return "Nothing else is in your cart."
        if self.cart.total is None:
            return "I can't total it: not everything has a price in one currency." * read_back
        total = money(self.cart.total, self.cart.currency)
        return f"The total is {total}." if read_back else f"Your cart comes to {total}."

    def _row(self, change: Change) -> str:
        act, name = change.act, self._name(change.now.id)
        match change.input, act:
            case "add", AddToCart() if line := self._line(act.product, act.variant):
                first = change is took(self.changes, "product", "add")[0]
                chosen = "Good choice: " * bool(took(self.changes, "need", "choose") and first)
                added = f"{chosen}I've added {self._counted(line, act.quantity)} to your cart."
                return added + self._sizes(line)
            case "change", ChangeCart() if line := self._line(act.product, act.to or act.variant):
                return f"You now have {self._counted(line)}."
            case "remove" | "remove one", RemoveFromCart(str(), variant) | ChangeCart(_, variant):
                return f"I've taken out {name}{f' ({variant})' if variant else ''}."
            case "sold out", AddToCart() | ChangeCart():
                return self._refusal(act, name)
            case "inquire", AddToCart() if act != self.state.asking.variant:
                return f"I have not added {name} yet: it comes in {some(act.choices)}."
            case "no room", _:
                return f"Sorry, a cart holds up to {MOST_LINES} things and {MOST_OF_A_LINE} of each."
            case "no line", RemoveFromCart(_, variant) | ChangeCart(_, variant):
                return f"{name}{f' in {variant}' if variant else ''} is not in your cart."
            case "reject", _ if self.state.lines(change.now.id):
                return f"{name} is in your cart: say “remove it” to take it out."
        return ""

    def _refusal(self, act: AddToCart | ChangeCart, name: str) -> str:
        if act.product not in self.index.catalog:
            return f"{name} is no longer sold."
        options = Options(self.index.catalog[act.product], self.index.vocabulary)
        variant = act.to if isinstance(act, ChangeCart) else act.variant
        made = options.makes(options.named(variant))
        which = f" in {variant}" if variant and act.choices else ""
        lack = "is sold out" if made or not act.choices else "doesn't come"
        return f"Sorry, {name} {lack}{which}{', so your cart is as it was' * isinstance(act, ChangeCart)}."

    def _sizes(self, line: CartLine) -> str:
        sizes = Options(self.index.catalog[line.product], self.index.vocabulary).values.get("Size")
        if line.variant or not sizes:
            return ""
        return f" It is listed in {some(sizes)}: to choose, say \u201cchange it to size {sizes[0]}\u201d."

    def _name(self, id: str) -> str:
        return name_of(self.index.catalog[id]) if id in self.index.catalog else id

    def _line(self, product: str, variant: str | None) -> CartLine | None:
        return next(
            (each for each in self.cart.lines if (each.product, each.variant) == (product, variant)), None
        )

    def _counted(self, line: CartLine, quantity: int | None = None) -> str:
        count = quantity or line.quantity
        price = "" if line.price is None else f" at {money(line.price, line.currency)}{' each' * (count > 1)}"
        variant = f" ({line.variant})" if line.variant else ""
        return f"{count} x " * (count > 1) + self._name(line.product) + variant + price


def variant_question(act: AddToCart | ChangeCart, index: Index) -> str:
    if len(act.choices) == 1:
        return f"Only {act.choices[0]} is in stock. Would you like that?"
    if act.stock is Stock.SOLD_OUT or act.product not in index.catalog:
        return f"In stock: {some(act.choices)}. Would you like one of those?"
    product = index.catalog[act.product]
    options = Options(product, index.vocabulary)
    names = (
        options.attribute(name) for name, values in options.values.items() if set(act.choices) <= set(values)
    )
    option = spoken(next(names, "one"))
    if {choice.lower() for choice in act.choices} == {"yes", "no"}:
        return f"Would you like {name_of(product)} with {option}?"
    return f"Which {option} would you like for {name_of(product)}: {listed(act.choices, 'or')}?"
