"""What products cost at a moment, given as seconds since 1970. Sales begin and end, and offers expire."""

from collections.abc import Iterable

from attrs import evolve

from shopwalker.retrieval.product import Product, Variant


def at_cheapest(product: Product) -> Product:
    """The product at the price of its cheapest variant in stock."""
    currency = next((v.currency for v in product.variants if v.price is not None), product.currency)
    priced = (v for v in product.variants if v.price is not None and v.currency == currency)
    cheapest = min(priced, key=lambda v: (not v.in_stock, v.price), default=Variant())
    return evolve(product, price=cheapest.price, was=cheapest.was, currency=currency)


def moments(variants: Iterable[Variant]) -> list[float]:
    """When any of them changes, in order."""
    dated = (v for v in variants if v.schedule or v.expires)
    return sorted({at for v in dated for at in (v.expires, *(price.since for price in v.schedule)) if at})


def product_at(product: Product, now: float) -> Product:
    if not any(variant.schedule or variant.expires for variant in product.variants):
        return product
    return at_cheapest(evolve(product, variants=tuple(variant_at(v, now) for v in product.variants)))


def variant_at(variant: Variant, now: float) -> Variant:
    if begun := [price for price in variant.schedule if price.since <= now]:
        variant = evolve(variant, price=begun[-1].price, was=begun[-1].was)
    return evolve(variant, in_stock=False) if variant.expires and variant.expires <= now else variant
