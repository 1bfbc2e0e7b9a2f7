"""Facets as arrays. They hold on offers: a product's variants in stock, or else the product itself."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from shopwalker.retrieval.arrays import Array, Lists
from shopwalker.retrieval.enrich import Enricher, Found
from shopwalker.retrieval.product import Product, Variant
from shopwalker.retrieval.prose import SIZE
from shopwalker.state import Schema, Vocabulary
from shopwalker.state.schema import BRAND, CATEGORY
from shopwalker.state.words import key, words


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


def offers(product: Product) -> list[tuple[int, Variant]]:
    """Each offer with its place among the variants. A sold-out product keeps one, which is never shown."""
    variants = list(enumerate(product.variants)) or [(-1, Variant(price=product.price))]
    return [(place, variant) for place, variant in variants if variant.in_stock] or variants[:1]


def facet_arrays(
    products: Sequence[Product], schema: Schema, tracked: Iterable[Product]
) -> tuple[dict[str, Array], dict[str, Any]]:
    """The arrays, and the plain data, that `Facets` is opened from. `tracked` yields `products` again."""
    enricher, vocabulary = Enricher(schema, products), Vocabulary(schema)
    ids: dict[tuple[str, str], int] = {}
    names: list[tuple[str, str]] = []

    def number(attribute: str, value: str) -> int:
        if _name(attribute, value) not in ids:
            ids[_name(attribute, value)] = len(names)
            names.append((attribute, value))
        return ids[_name(attribute, value)]

    @cache
    def tiers(attribute: str, values: tuple[tuple[str, bool | None], ...]) -> list[list[int]]:
        return [[number(attribute, v) for v in tier] for tier in _tiers(vocabulary, attribute, dict(values))]

    held: list[list[list[int]]] = [[] for _ in Tier]
    table: list[tuple[int, int, float, bool]] = []
    ancestry: dict[str, set[str]] = {}
    for row, product in enumerate(tracked):
        found = enricher.product(product)
        _descend(ancestry, product, found)
        for place, variant in offers(product):
            own = enricher.variant(found, variant.options) if variant.options else found
            each = [tiers(attribute, tuple(values.items())) for attribute, values in own.items() if values]
            for tier, lists in enumerate(held):
                lists.append(list({value for of_attribute in each for value in of_attribute[tier]}))
            table.append((row, place, np.nan if variant.price is None else variant.price, variant.in_stock))

    rows, places, prices, stocked = map(np.array, zip(*table, strict=True))
    arrays = {"offer_rows": rows, "offer_places": places, "offer_prices": prices, "offer_stocked": stocked}
    for name, lists in zip(Tier, held, strict=True):
        own_values = Lists.of(lists)
        holders = own_values.inverted(len(names))
        arrays |= {f"{name}_starts": holders.starts, f"{name}_offers": holders.items}
        if name is Tier.CONFIRMED:
            arrays |= {"held_starts": own_values.starts, "held_values": own_values.items}
            counts = [int(np.count_nonzero(np.diff(rows[holders[i]], prepend=-1))) for i in range(len(names))]
    labels = enricher.labels | _declared_labels(schema)
    values = [(*name, labels.get(name, name[1]), count) for name, count in zip(names, counts, strict=True)]
    return arrays, {"values": values, "ancestry": {kind: sorted(above) for kind, above in ancestry.items()}}


def _tiers(vocabulary: Vocabulary, attribute: str, values: Mapping[str, bool | None]) -> list[list[str]]:
    family, declared = partial(vocabulary.family, attribute), vocabulary.declared.get(attribute, ())
    named = [value for value in values if values[value]]
    hinted = [value for value in values if values[value] is False]
    above = [member for value in named for member in family(value)[1:]]
    if attribute != CATEGORY:
        hinted = [member for value in hinted for member in family(value)]
    elif above:
        # Shops file sneakers under Clothing, which makes no sneaker a possible shirt.
        named = [value for value in named if value not in declared or family(value)[1:]]
    systems = [system(attribute, v) for v in named if attribute != SIZE or v in declared or not v.isalpha()]
    return [[value for value in named if value not in above], named + above + systems, hinted]


def _name(attribute: str, value: str) -> tuple[str, str]:
    return attribute, value.replace(" ", "")  # 58cm is 58 cm


def _declared_labels(schema: Schema) -> dict[tuple[str, str], str]:
    return {
        (name, key(value)): value
        for name, attribute in schema.attributes.items()
        for broad, narrow in (*attribute.synonyms.items(), *attribute.values.items())
        for value in (broad, *narrow)
    }


def _descend(ancestry: dict[str, set[str]], product: Product, found: Found) -> None:
    """Keep, for each category, those that stand above it in every path."""
    path = [node for node in map(key, product.categories) if node in found[CATEGORY]]
    for depth, node in enumerate(path):
        ancestry[node] = ancestry.get(node, set(path[:depth])).intersection(path[:depth])


class Facets:
    def __init__(self, arrays: Mapping[str, Array], data: Mapping[str, Any]) -> None:
        self.rows, self.places = arrays["offer_rows"], arrays["offer_places"]
        self.prices, self.stocked = arrays["offer_prices"], arrays["offer_stocked"]
        self.firsts = np.flatnonzero(np.diff(self.rows, prepend=-1))
        self._offers = Lists(np.append(self.firsts, len(self.rows)), np.arange(len(self.rows)))
        # Each value's attribute, key, label and number of products.
        self.values: Sequence[tuple[str, str, str, int]] = data["values"]
        self.held = Lists(arrays["held_starts"], arrays["held_values"])
        self._holders = {tier: Lists(arrays[f"{tier}_starts"], arrays[f"{tier}_offers"]) for tier in Tier}
        # Whether listings name a value themselves, unlike a mere heading such as "sleeve length".
        self.named = 5 * np.diff(self._holders[Tier.NAMED].starts) > np.diff(
            self._holders[Tier.CONFIRMED].starts
        )
        self._ids: dict[tuple[str, str], int] = {}
        counts: dict[str, dict[str, int]] = defaultdict(dict)
        for number, (attribute, value, _, count) in enumerate(self.values):
            self._ids[_name(attribute, value)] = number
            if count and not value.startswith("#"):
                counts[attribute][value] = count
        self.counts, self.filled = dict(counts), cache(self._filled)

    def holders(self, attribute: str, value: str, tier: Tier = Tier.CONFIRMED) -> Array:
        """The offers that have a value, given by its key."""
        number = self._ids.get(_name(attribute, value))
        return np.empty(0, np.int32) if number is None else self._holders[tier][number]

    @property
    def varied(self) -> bool:
        """Whether any product has several offers."""
        return len(self.rows) > len(self.firsts)

    def mentioning(self, text: str) -> Array:
        """The offers with a value that has all the words of a text: "front" finds the option Front Brake."""
        numbers = [self._by_word.get(word, set()) for word in key(text).split()]
        shared = sorted(set.intersection(*numbers)) if numbers else []
        return np.unique(self._holders[Tier.NAMED].gather(shared)[0])

    @cached_property
    def _by_word(self) -> dict[str, set[int]]:
        numbers = defaultdict(set)
        for number, (attribute, value, *_) in enumerate(self.values):
            for word in words(value) if attribute not in (BRAND, CATEGORY) else ():
                numbers[word].add(number)
        return numbers

    def _filled(self, attribute: str) -> float:
        """The share of products that have some value of an attribute."""
        numbers = [self._ids[_name(attribute, value)] for value in self.counts.get(attribute, ())]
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

    def spread(self, of_products: Array) -> Array:
        """An array over products as one over offers."""
        return of_products[self.rows] if self.varied else of_products

    def of_products(self, of_offers: Array, chosen: Array) -> Array:
        """An array over offers as one over products, each standing for its chosen offer."""
        return of_offers[chosen] if self.varied else of_offers

    def best(self, scores: Callable[[], Array]) -> Array:
        """Each product's offer with the highest score, and of those the cheapest."""
        if not self.varied:
            return self.firsts
        return np.lexsort((self.prices, -scores(), self.rows))[self.firsts]
