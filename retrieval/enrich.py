"""Enrichment: the facets of a listing, from its structured values first and its prose last."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache

from shopwalker.retrieval.claims import claims
from shopwalker.retrieval.product import Product
from shopwalker.retrieval.prose import AUDIENCE, COLOR, MATERIAL, SIZE, Prose, Said
from shopwalker.state import Vocabulary
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, ON_SALE, TEXT
from shopwalker.state.words import key, words

# attribute -> key of a value -> whether the listing confirms it, only hints at it, or denies it (None)
Found = dict[str, dict[str, bool | None]]

_PROSE = 1200  # characters; what comes later is mostly about the shop
_NOT_IN_PROSE = frozenset({AUDIENCE, SIZE, BRAND})
_PLAIN = (str, int, float)
_ANSWERS = {"yes": True, "true": True, "no": None, "false": None}
_SEVERAL = re.compile(r"[,/|;&+]| and ")
_HALF = re.compile(r"(?<=\d)(?: 1/2| ?½|,5)\b|(?<=\d) ?½")
_MEASURED = re.compile(r"^[ab]\d\b|\d ?(?:k?g|m?l|[gt]b|oz|lbs?)\b")  # A4 and 250 g are not sizes 4 and 250
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NO_FACET = re.compile(
    r"\b(date|rank|asin|model|number|sku|dimensions?|weight|package|upc|ean|discontinued|tags?)\b"
)


class Enricher:
    def __init__(self, vocabulary: Vocabulary, products: Sequence[Product]) -> None:
        self._schema = schema = vocabulary.schema
        self._vocabulary = vocabulary
        self._prose, self._narrows = Prose(vocabulary), vocabulary.narrows
        self._named = {
            key(name): attribute
            for attribute, declared in schema.attributes.items()
            for name in (attribute, *declared.names)
            if attribute not in (BUDGET, TEXT)
        }
        # Catalogs repeat their names, values and paths without end.
        self._attribute, self._values = cache(self._attribute_of), lru_cache(maxsize=1 << 14)(self._read)
        self._path = cache(self._walk)
        self._multiple = {name for name, attribute in schema.attributes.items() if attribute.multiple}
        self._faceted = self._discover(products) | set(schema.attributes)
        # The spelling to show for each value that the schema does not declare.
        self.labels: dict[tuple[str, str], str] = {}

    def product(self, product: Product, kind: str = "", *forms: str) -> Found:
        found: Found = defaultdict(dict)
        for attribute, value, confirmed in self._path(product.categories):
            found[attribute][value] = confirmed
        shelved = dict(found[AUDIENCE])
        for name, entry in (*product.details.items(), (BRAND, product.brand)):
            if (attribute := self._attribute(name)) in self._faceted and attribute != CATEGORY:
                self._structured(found, attribute, entry)
        if {"men", "women"} & shelved.keys():
            # A feed's gender is often left at a default, and a shopper sees the shelf.
            found[AUDIENCE] = (
                dict.fromkeys(sorted(found[AUDIENCE].keys() - {"men", "women"}), False) | shelved
            )
        # A brand called Black Diamond makes nothing black.
        self._title(found, product.title.removeprefix(f"{product.brand} "))
        if tags := self._prose.said(". ".join(product.tags)) if product.tags else []:
            self._tier(found, [said for said in tags if said[0] == AUDIENCE])
        prose = claims(". ".join((*product.features, *product.description))[:_PROSE]).told
        minor = self._prose.minor_materials(f"{product.title}. {prose}")
        found[MATERIAL].update(dict.fromkeys(minor, False))
        for told in filter(None, (self._prose.said(prose), tags)):
            self._tier(
                found, [said for said in told if said[0] not in _NOT_IN_PROSE and said[1] not in minor]
            )
        found[FEATURE].pop(ON_SALE, None)
        if kind:
            for noun in (kind, *forms):  # a night cream is not cream
                found[COLOR].pop(key(noun), None)
            found[CATEGORY] = {self._vocabulary.canonical(CATEGORY, kind): True}
            self.labels.setdefault((CATEGORY, next(iter(found[CATEGORY]))), kind)
        if found[AUDIENCE].get("unisex") and len(found[AUDIENCE]) == 1:
            found[AUDIENCE].update(men=True, women=True)
        return found

    def variant(self, of_product: Found, options: Mapping[str, str], *, on_sale: bool = False) -> Found:
        """An option stands in for all else that the listing says of a single attribute."""
        own: Found = defaultdict(dict)
        if on_sale:
            own[FEATURE][ON_SALE] = True
        for name, entry in options.items():
            attribute = self._attribute(name)
            self._structured(own, attribute, entry)
            # A column called Option or Style often holds sizes or colours.
            for other in (SIZE, COLOR) if attribute not in (SIZE, COLOR, MATERIAL) else ():
                if key(entry) in self._vocabulary.declared.get(other, ()):
                    self._structured(own, other, entry)
                elif other == COLOR and (
                    last := key(entry).rpartition(" ")[2]
                ) in self._vocabulary.declared.get(COLOR, ()):
                    self._structured(own, other, last)  # a finish called Matte Black
        added = {a: {**of_product.get(a, {}), **values} for a, values in own.items() if a in self._multiple}
        return of_product | own | added

    def _structured(self, found: Found, attribute: str, entry: object) -> None:
        for text in entry if isinstance(entry, list) else [entry]:
            if attribute and isinstance(text, _PLAIN):
                for name, value, confirmed in self._values(attribute, str(text)):
                    found[name][value] = confirmed

    def _attribute_of(self, name: str) -> str:
        """The schema's attribute that a column names ("Colour", "Outer Material"), or else its own name."""
        normal = key(name)
        first, last = normal.partition(" ")[0], normal.rpartition(" ")[2]
        meant = last if self._named.get(last) in (COLOR, MATERIAL) and last != "fabric" else normal
        if normal in (f"{first} type", f"{first} name") and self._named.get(first) in (
            MATERIAL,
            BRAND,
            COLOR,
        ):
            meant = first
        own = " ".join(words(name))
        return self._named.get(meant) or (own if own not in ("price", "other", BUDGET, TEXT) else "")

    def _discover(self, products: Sequence[Product]) -> set[str]:
        """The details that behave like facets: short values, which some products share and others lack."""
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for product in products:
            for name, value in product.details.items():
                if isinstance(value, _PLAIN) and len(text := str(value)) <= 40:
                    seen[self._attribute(name)][text.lower()] += 1
        return {
            attribute
            for attribute, values in seen.items()
            if 2 <= len(values) <= max(8, values.total() / 2)
            and values.total() >= len(products) / 200
            and not _NO_FACET.search(attribute)
        }

    def _read(self, attribute: str, text: str) -> list[tuple[str, str, bool | None]]:
        """The values in a cell. "Waterproof: yes" is the feature waterproof."""
        declared, canonical = self._vocabulary.declared.get(attribute, ()), self._vocabulary.canonical
        if text.lower() in _ANSWERS and attribute not in self._schema.attributes:
            return [(FEATURE, canonical(FEATURE, attribute), _ANSWERS[text.lower()])]
        text = _HALF.sub(".5", text) if attribute == SIZE else text
        values: list[str] = []
        for part in [text] if attribute == BRAND or key(text) in declared else _SEVERAL.split(text):
            value, inside = canonical(attribute, part), []
            if value not in declared:
                inside = [match[1] for match in self._prose.scan(value.split()) if match[0] == attribute]
                plain = attribute == SIZE and not _MEASURED.search(part.lower())
                inside += _NUMBER.findall(part)[:1] if plain else []
            values += inside
            if value and value.count(" ") < 4 and not (inside and attribute in (AUDIENCE, MATERIAL)):
                values.append(value)
                self.labels.setdefault((attribute, value), " ".join(part.lower().split()))
        return [(attribute, value, True) for value in values]

    def _walk(self, path: tuple[str, ...]) -> list[Said]:
        """A path's facets. A node of several things ("Hiking & Camping") hints at each, if it is the leaf."""
        found = []
        for depth, node in enumerate(path, 1):
            parts = _SEVERAL.split(node)
            alone = len(parts) == 1
            for part in parts if alone or (depth == len(path) and (depth > 1 or len(parts) == 2)) else ():
                found += [
                    (name, value, alone or name == AUDIENCE) for name, value, _ in self._prose.said(part)
                ]
        return sorted(found, key=lambda facet: facet[2])

    def _title(self, found: Found, title: str) -> None:
        said = self._prose.said(title)
        sizes = dict.fromkeys(value for attribute, value, _ in said if attribute == SIZE)
        for size in sizes:
            found[SIZE].setdefault(size, len(sizes) == 1 and not found[SIZE])
        self._tier(found, (entry for entry in said if entry[0] != SIZE))

    def _tier(self, found: Found, said: Iterable[Said]) -> None:
        """Add what a less reliable part of the listing says: of a settled attribute it can only hint."""
        said = dict.fromkeys(said)
        single = {attribute for attribute, _, _ in said} - self._multiple
        settled = {a for a in single if a in found and any(found[a].values())}
        for attribute, value, confirmed in said:
            values = found[attribute]
            if values.get(value, False) is False:
                fits = attribute not in settled or any(
                    self._narrows(attribute, value, other) for other in values if values[other]
                )
                if fits or attribute != COLOR:
                    values[value] = confirmed and fits
