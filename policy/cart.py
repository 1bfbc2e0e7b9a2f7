"""The cart against the catalog: which variant an act means, and what the lines cost and are worth today."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import Any

from attrs import evolve, field, frozen

from shopwalker.policy.variants import SIZE, Named, Options, label, variants_of
from shopwalker.policy.wording import money
from shopwalker.retrieval.catalog import Catalog
from shopwalker.retrieval.index import Index
from shopwalker.retrieval.product import Variant
from shopwalker.state import (
    Accept,
    Act,
    AddToCart,
    ChangeCart,
    NeedStatus,
    RemoveFromCart,
    State,
    Stock,
)
from shopwalker.state.products import Line

BUYING = Accept | AddToCart | ChangeCart | RemoveFromCart  # the acts that need `stocked`
_MOST_CHOICES = 12


@frozen
class CartLine:
    """A line as the catalog has it now. `change` tells what is different since it was added."""

    product: str
    title: str
    variant: str | None
    quantity: int
    available: bool = False
    price: float | None = None
    currency: str | None = None
    options: Mapping[str, str] = field(factory=dict)
    variant_id: str | None = None
    sku: str | None = None
    url: str | None = None
    image: str | None = None
    change: str | None = None

    @property
    def name(self) -> str:
        return f"{self.title} ({self.variant})" if self.variant else self.title


@frozen
class Cart:
    """`total` is that of the lines available, unless one has no price or their currencies differ."""

    lines: tuple[CartLine, ...] = ()
    total: float | None = 0.0
    currency: str | None = None


_EMPTY = Cart()


def checked(lines: Sequence[Line], catalog: Catalog) -> Cart:
    if not lines:
        return _EMPTY
    fresh = tuple(_checked(line, catalog) for line in lines)
    buying = [line for line in fresh if line.available]
    currencies = {line.currency for line in buying}
    if len(currencies) > 1 or any(line.price is None for line in buying):
        return Cart(fresh, None)
    total = round(sum((line.price or 0) * line.quantity for line in buying), 2)
    return Cart(fresh, total, next(iter(currencies), None))


def _checked(line: Line, catalog: Catalog) -> CartLine:
    product = next(map(catalog.at, catalog.rows([line.product])), None)
    now = CartLine(line.product, product.title if product else line.product, line.variant, line.quantity)
    same = [v for v in variants_of(product) if label(v.options) == line.variant] if product else []
    if not product or not same:
        return evolve(now, sku=line.sku, change=f"{now.name} is no longer sold.")
    variant = _best([v for v in same if v.sku == line.sku] or same)
    currency, change = variant.currency or product.currency, None
    if not variant.in_stock:
        change = f"{now.name} has sold out since you added it."
    elif variant.price is not None and line.price is not None and variant.price != line.price:
        then = money(line.price, currency)
        change = f"{now.name} is now {money(variant.price, currency)}; it was {then} when you added it."
    return evolve(
        now,
        available=variant.in_stock,
        price=variant.price,
        currency=currency,
        options=variant.options,
        variant_id=variant.id or None,
        sku=variant.sku,
        url=variant.url or product.url,
        image=variant.image or product.image,
        change=change,
    )


def _best(variants: Sequence[Variant]) -> Variant:
    """Several shops may sell the very same variant."""
    return min(variants, key=lambda v: (not v.in_stock, inf if v.price is None else v.price))


def stocked(acts: Sequence[Act], state: State, index: Index) -> list[Act]:
    """The acts, with what the catalog says of each variant in place of the shopper's words for it.

    Choosing a product puts it in the cart, and one that is sold out is not chosen.
    """
    resolved = [_resolved(act, state, index) for act in _with_additions(acts, state, index.catalog)]
    additions = [act for act in resolved if isinstance(act, AddToCart)]
    refused = {act.product for act in additions} - {a.product for a in additions if a.stock != Stock.SOLD_OUT}
    kept = [act for act in resolved if not (isinstance(act, Accept) and act.product in refused)]
    if refused and isinstance(kept[-1], RemoveFromCart):
        kept.pop()  # what was to make way for it stays
    # One question can be pending, and the last act raises it: that on the first product which needs one.
    asking = [act for act in additions if act.stock is Stock.OPEN][: len(additions) > 1]
    return [act for act in kept if act not in asking] + list(asking)


def _with_additions(acts: Sequence[Act], state: State, catalog: Catalog) -> Iterator[Act]:
    removed = {act.product for act in acts if isinstance(act, RemoveFromCart)}
    held = {line.product for line in state.cart if removed.isdisjoint((line.product, None))}
    held |= {act.product for act in acts if isinstance(act, AddToCart)}
    waiting = state.asking.variant
    unplaced = waiting.product if waiting else None
    chosen = state.need().status is NeedStatus.MET or any(isinstance(act, Accept) for act in acts)
    for act in acts:
        match act:
            case Accept(str(product)) if product in catalog and product not in held:
                yield from (act, AddToCart(product))
            case ChangeCart(product) if product == unplaced and product not in held and act.quantity != 0:
                # "Make it a large", after the medium was refused.
                yield from (Accept(product), AddToCart(product, act.to or act.variant, act.quantity or 1))
            case AddToCart(product) if product == unplaced and not chosen:
                yield from (Accept(product), act)  # the choice that was refused is made again
            case _:
                yield act


def _resolved(act: Act, state: State, index: Index) -> Act:
    if not isinstance(act, AddToCart | ChangeCart | RemoveFromCart) or act.product is None:
        return act
    if act.product not in index.catalog:
        if isinstance(act, RemoveFromCart):
            return act
        return evolve(act, sku=None, price=None, stock=Stock.SOLD_OUT, choices=())
    options = Options(index.catalog[act.product], index.vocabulary)
    lines = state.lines(act.product)
    pending = state.asking.variant
    earlier = None
    if pending and pending.product == act.product:
        earlier = pending.to if isinstance(pending, ChangeCart) else pending.variant
    if isinstance(act, AddToCart):
        named = options.named(act.variant).over(options.named(earlier))
        named = named.over(options.named(lines[-1].variant) if lines else options.wished(state))
        variant, rest = _choice(options, named)
        return evolve(act, variant=variant, **rest)
    line = _line(act.variant, lines, options)
    if isinstance(act, RemoveFromCart):
        said = options.named(act.variant)
        return evolve(
            act, variant=line.variant if line else act.variant if said.values or said.lacking else None
        )
    line = line or (lines[-1] if lines else None)
    held = line.variant if line else act.variant
    if not act.to:
        return ChangeCart(act.product, held, act.quantity)
    named = options.named(act.to)
    if named.values or named.lacking:  # words that name no option leave them all to be asked
        named = named.over(options.named(earlier)).over(options.named(held))
    to, rest = _choice(options, named)
    return evolve(act, variant=held, to=to, **rest)


def _line(text: str | None, lines: Sequence[Line], options: Options) -> Line | None:
    """The latest line that some words single out."""
    named = options.named(text)
    labels = {text, *(label(v.options) for v in options.variants if named.values and named.fits(v))} - {None}
    return next((line for line in reversed(lines) if line.variant in labels), None)


def _choice(options: Options, named: Named) -> tuple[str | None, dict[str, Any]]:
    """The label of what is settled, and the fields that a cart act takes from the catalog."""
    fitting = [] if named.lacking else list(filter(named.fits, options.variants))
    ready = [variant for variant in fitting if variant.in_stock]
    if not ready:
        asked = {name: values[0] for name, values in named.values.items()} | dict(named.lacking)
        choices = options.nearest(named)[:_MOST_CHOICES]
        asked = {name: asked[name] for name in options.values if name in asked}
        return label(asked), {"sku": None, "price": None, "stock": Stock.SOLD_OUT, "choices": choices}
    left, made = options.among(ready), options.among(fitting)
    # The last colour in stock will do, and the reply names it. The last size may fit nobody.
    unsettled = [name for name in left if len((made if options.attribute(name) == SIZE else left)[name]) > 1]
    if unsettled and all(variant.options for variant in ready):
        settled = label({name: values[0] for name, values in left.items() if name not in unsettled})
        choices = left[unsettled[0]][:_MOST_CHOICES]
        return settled, {"sku": None, "price": None, "stock": Stock.OPEN, "choices": choices}
    best = _best(ready)
    return label(best.options), {"sku": best.sku, "price": best.price, "stock": Stock.READY, "choices": ()}
