"""Facets as arrays. They hold on offers: a product's variants in stock, or else the product itself."""

import json
from array import array
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np

from shopwalker.retrieval.arrays import Array, Keyed, Lists, Numbering, batches
from shopwalker.retrieval.enrich import Enricher, Found
from shopwalker.retrieval.kinds import KindsWriter
from shopwalker.retrieval.product import Product, Variant
from shopwalker.retrieval.prose import SIZE
from shopwalker.state import Schema, Vocabulary
from shopwalker.state.words import key

Value = tuple[str, str, str, int]  # its attribute, key, label and number of products


class Tier(StrEnum):
    NAMED = "named"  # the narrowest values that the listing confirms
    CONFIRMED = "confirmed"  # those, all above them in their families, and their system
    HINTED = "hinted"  # mentioned, but as a trim, a small share or the like; with their families


def system(attribute: str, value: str) -> str:
    """Only values of one system can contradict each other: size 8 says nothing about size 38."""
    if attribute != SIZE:
        return "#"
    number = next((word for word in value.split() if word.replace(".", "", 1).isdecimal()), None)
    if number is None:
        return "#any" if value == "one size" else "#letters"
    return "#low" if float(number) < 22 else "#high"


def offer_places(product: Product) -> list[int]:
    """Each offer's place among the variants, or -1. A sold-out product keeps one, which is never shown."""
    variants = product.variants
    return [place for place, each in enumerate(variants) if each.in_stock] or [0 if variants else -1]


def facet_arrays(
    products: Sequence[Product], vocabulary: Vocabulary, tracked: Iterable[Product]
) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays, and the plain data, that `Facets` is opened from. `tracked` yields `products` again."""
    enricher, kinds = Enricher(vocabulary, products), KindsWriter(vocabulary, products)
    ids = Numbering()
    names: list[tuple[str, str]] = []

    @cache
    def number(attribute: str, value: str) -> int:
        if (found := ids[_name(attribute, value)]) == len(names):
            names.append((attribute, value))
        return found

    family = cache(vocabulary.family)

    @lru_cache(maxsize=1 << 13)
    def tiers(attribute: str, values: tuple[tuple[str, bool | None], ...]) -> list[list[int]]:
        declared = vocabulary.declared.get(attribute, ())
        return [[number(attribute, v) for v in tier] for tier in _tiers(attribute, values, family, declared)]

    held = [(array("q", [0]), array("i")) for _ in Tier]  # where each offer's values end, and those
    table: list[tuple[int, int, float, bool]] = []
    sold_out: set[tuple[str, str]] = set()  # no offer has these values, but a shopper may ask for them
    for row, product, found in _enriched(tracked, kinds, enricher):
        for place in offer_places(product):
            variant = (
                product.variants[place] if product.variants else Variant(price=product.price, was=product.was)
            )
            on_sale = variant.was is not None
            own = (
                enricher.variant(found, variant.options, on_sale=on_sale)
                if variant.options or on_sale
                else found
            )
            each = [tiers(attribute, tuple(values.items())) for attribute, values in own.items() if values]
            for (ends, numbers), *tier in zip(held, *each, strict=True):
                numbers.extend(set(chain.from_iterable(tier)))
                ends.append(len(numbers))
            table.append((row, place, np.nan if variant.price is None else variant.price, variant.in_stock))
        for variant in (each for each in product.variants if not each.in_stock):
            sold_out.update(
                (a, v) for a, values in enricher.variant({}, variant.options).items() for v in values
            )

    rows, places, prices, stocked = map(np.array, zip(*table, strict=True))
    arrays = {"offer_rows": rows, "offer_places": places, "offer_prices": prices, "offer_stocked": stocked}
    for name, lists in zip(Tier, held, strict=True):
        own_values = Lists(*map(np.asarray, lists))
        holders = own_values.inverted(len(names))
        arrays |= {f"{name}_starts": holders.starts, f"{name}_offers": holders.items}
        if name is Tier.CONFIRMED:
            arrays |= {"held_starts": own_values.starts, "held_values": own_values.items}
            counts = _products(rows.astype(np.int32)[holders.items], holders.starts).tolist()
    labels = enricher.labels | _declared_labels(vocabulary.schema)
    values = [(*name, labels.get(name, name[1]), count) for name, count in zip(names, counts, strict=True)]
    counted: dict[str, dict[str, int]] = defaultdict(dict)
    for attribute, value, _, count in filter(_counts, values):
        counted[attribute][value] = count
    for attribute, value in sorted(sold_out):
        counted[attribute].setdefault(value, 1)
    numbers = np.arange(len(names), dtype=np.int32)
    arrays |= Keyed.arrays("values", ids.digests(), numbers, numbers)
    # As bytes, to be parsed when first needed: a start would spend a tenth of its time on them.
    arrays["value_list"] = np.frombuffer(json.dumps(values).encode(), np.uint8)
    filed, data = kinds.written()
    return arrays | filed, data | {"counts": counted}


def _enriched(
    products: Iterable[Product], kinds: KindsWriter, enricher: Enricher
) -> Iterator[tuple[int, Product, Found]]:
    for batch in batches(products):
        filed = [(row, product, kinds.add(row, product)) for row, product in batch]
        yield from [(row, product, enricher.product(product, *kind)) for row, product, kind in filed]


def _counts(value: Value) -> bool:
    """Whether it is a value that some product has, and not a mere system."""
    return bool(value[3]) and not value[1].startswith("#")


def _products(rows: Array, starts: Array) -> Array:
    """How many different rows each of some ordered lists holds."""
    firsts = np.ones(len(rows) + 1, bool)
    firsts[1:-1] = rows[1:] != rows[:-1]
    firsts[starts] = True
    return np.diff(firsts.cumsum(dtype=np.int32)[starts])


def _tiers(
    attribute: str,
    values: Sequence[tuple[str, bool | None]],
    family: Callable[[str, str], list[str]],
    declared: Container[str],
) -> list[list[str]]:
    named = [value for value, confirmed in values if confirmed]
    above = [member for value in named for member in family(attribute, value)[1:]]
    hinted = [
        member for value, confirmed in values if confirmed is False for member in family(attribute, value)
    ]
    systems = [system(attribute, v) for v in named if attribute != SIZE or v in declared or not v.isalpha()]
    return [[value for value in named if value not in above], named + above + systems, hinted]


def _name(attribute: str, value: str) -> str:
    return f"{attribute}\t{value.replace(' ', '')}"  # 58cm is 58 cm


def _declared_labels(schema: Schema) -> dict[tuple[str, str], str]:
    return {
        (name, key(value)): value
        for name, attribute in schema.attributes.items()
        for broad, narrow in (*attribute.synonyms.items(), *attribute.values.items())
        for value in (broad, *narrow)
    }


class Facets:
    def __init__(self, arrays: Mapping[str, Array], data: Mapping[str, Any]) -> None:
        self.rows, self.places = arrays["offer_rows"], arrays["offer_places"]
        self.prices, self.stocked = arrays["offer_prices"], arrays["offer_stocked"]
        self.firsts = np.flatnonzero(np.diff(self.rows, prepend=-1))
        self._offers = Lists(np.append(self.firsts, len(self.rows)), np.arange(len(self.rows)))
        self.held = Lists(arrays["held_starts"], arrays["held_values"])
        self._holders = {tier: Lists(arrays[f"{tier}_starts"], arrays[f"{tier}_offers"]) for tier in Tier}
        # Whether listings name a value themselves, unlike a mere heading such as "sleeve length".
        self.named = 5 * np.diff(self._holders[Tier.NAMED].starts) > np.diff(
            self._holders[Tier.CONFIRMED].starts
        )
        self._numbers, self._value_list = Keyed(arrays, "values"), arrays["value_list"]
        self.counts: Mapping[str, Mapping[str, int]] = data["counts"]
        self.filled, self.number = cache(self._filled), lru_cache(maxsize=1 << 12)(self._number)

    @cached_property
    def values(self) -> Sequence[Value]:
        return list(map(tuple, json.loads(self._value_list.tobytes())))

    def holders(self, attribute: str, value: str, tier: Tier = Tier.CONFIRMED) -> Array:
        """The offers that have a value, given by its key."""
        number = self.number(attribute, value)
        return np.empty(0, np.int32) if number is None else self._holders[tier][number]

    def _number(self, attribute: str, value: str) -> int | None:
        return next(iter(self._numbers[_name(attribute, value)][0].tolist()), None)

    @property
    def varied(self) -> bool:
        """Whether any product has several offers."""
        return len(self.rows) > len(self.firsts)

    def in_stock(self, row: int) -> bool:
        return bool(self.stocked[self.firsts[row]])

    def _filled(self, attribute: str) -> float:
        """The share of products that have some value of an attribute."""
        numbers = [at for at, value in enumerate(self.values) if value[0] == attribute and _counts(value)]
        having = np.zeros(len(self.firsts), bool)
        having[self.rows[self._holders[Tier.CONFIRMED].gather(numbers)[0]]] = True
        return float(having.mean())

    def of_product(self, row: int) -> dict[str, list[str]]:
        """The labels of the narrowest values that a product's offers have, by attribute."""
        offers, labels = self._offers[row], defaultdict(list)
        for number in dict.fromkeys(self.held.gather(offers)[0].tolist()):
            attribute, _, label, _ = self.values[number]
            if np.isin(offers, self._holders[Tier.NAMED][number]).any():
                labels[attribute].append(label)
        return labels

    def offers_of(self, rows: Array) -> tuple[Array, Array]:
        """The offers of some products, and for each the place of its product among `rows`."""
        return self._offers.gather(rows)

    def of_products(self, of_offers: Array) -> Array:
        """An array over offers as one over products, each with the most that an offer of it has."""
        return np.maximum.reduceat(of_offers, self.firsts) if self.varied else of_offers
