"""Enrichment: the facets of a listing, from its structured values first and its prose last."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import compress
from typing import Any

from shopwalker.retrieval.product import Product
from shopwalker.state import Schema, Vocabulary
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, TEXT
from shopwalker.state.words import key, singular, words

AUDIENCE, COLOR, MATERIAL, SIZE = "audience", "color", "material", "size"
# attribute -> key of a value -> whether the listing confirms it or only hints at it
Found = dict[str, dict[str, bool]]
Match = tuple[str, str, int, int]  # attribute, key of the value, first word, word after the last

_PROSE = 2000  # characters; what comes later is mostly about the shop
_NOT_IN_PROSE = frozenset({CATEGORY, AUDIENCE, SIZE, BRAND})
# After one of these, the rest of the sentence is about another product.
_ELSEWHERE = (
    *(
        "also available",
        "also comes",
        "also sold",
        "available in",
        "comes in",
        "other colors",
        "other colours",
    ),
    *("unlike", "is wearing", "are wearing", "model is", "model wears"),
    *(
        f"{verb} {filler} {link}"
        for verb in (
            "pair",
            "paired",
            "wear",
            "worn",
            "match",
            "matched",
            "style",
            "team",
            "goes",
            "go",
            "layer",
            "look",
        )
        for filler in ("", "it", "them", "well", "great", "perfectly")
        for link in ("with", "over", "under")
    ),
)
_PLAIN = (str, int, float)
_NOWHERE: dict[str, Any] = {}
_STOP, _PAUSE = "xxstop", "xxpause"  # punctuation, as words
_NEGATORS = frozenset({"no", "non", "not", "without", "faux", "fake", "imitation", "vegan", "like"})
_NEGATED_BY = frozenset({"free", "like", "look", "effect", "feel", "tone"})
_PARTS = frozenset(
    {"trim", "lining", "lined", "sole", "outsole", "insole", "patch", "detail", "accent", "blend"}
)
_SHARE = re.compile(r"(\d{1,3}) ?% ?([a-z][a-z -]*)")
_TITLE_END = re.compile(r",| [-\u2013|] | ?\(| (?:for|with|w/|in|compatible|fits?|by) ")
_SEVERAL = re.compile(r"[,/|;&+]| and ")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NO_FACET = re.compile(
    r"date|rank|asin|model|number|sku|dimension|weight|package|upc|ean|barcode|discontinued|tag"
)


class Enricher:
    def __init__(self, schema: Schema, products: Sequence[Product]) -> None:
        self._schema, self._vocabulary = schema, Vocabulary(schema)
        self._named = {
            key(name): attribute
            for attribute, declared in schema.attributes.items()
            for name in (attribute, *declared.names)
            if attribute not in (BUDGET, TEXT)
        }
        # A tree of words. Under "", a node lists the attributes and values that its phrase names.
        self._phrases: dict[str, Any] = {}
        elsewhere = dict.fromkeys(map(key, _ELSEWHERE), "")
        for attribute, phrases in {**self._vocabulary.declared, "": elsewhere}.items():
            for phrase, value in phrases.items():
                node = reduce(lambda node, word: node.setdefault(word, {}), phrase.split(), self._phrases)
                node.setdefault("", []).append((attribute, value))
        self._narrows, self._singular = cache(self._vocabulary.narrows), cache(singular)
        self._attribute, self._values, self._path = (
            cache(self._attribute_of),
            cache(self._read),
            cache(self._walk),
        )
        self._discovered = self._discover(products)
        # The spelling to show for each value that the schema does not declare.
        self.labels: dict[tuple[str, str], str] = {}

    def product(self, product: Product) -> Found:
        found: Found = defaultdict(dict)
        for attribute, value, confirmed in self._path(product.categories):
            found[attribute][value] = confirmed
        self._structured(found, [*product.details.items(), (BRAND, product.brand)], self._discovered)
        title = product.title.lower()
        self._title(found, title)
        if product.tags:
            self._tier(found, (said for said in self._said(". ".join(product.tags)) if said[0] == AUDIENCE))
        prose = ". ".join((*product.features, *product.description))[:_PROSE].lower()
        self._tier(found, (said for said in self._said(prose) if said[0] not in _NOT_IN_PROSE))
        self._shares(found, f"{title} . {prose}")
        if found[AUDIENCE].get("unisex") and len(found[AUDIENCE]) == 1:
            found[AUDIENCE].update(men=True, women=True)
        return found

    def options(self, options: Iterable[tuple[str, str]]) -> Found:
        """A variant's own facets. They stand in for all else that the listing says of their attributes."""
        found: Found = defaultdict(dict)
        self._structured(found, options, None)
        return found

    def _structured(self, found: Found, entries: Iterable[tuple[str, object]], kept: set[str] | None) -> None:
        for name, entry in entries:
            attribute = self._attribute(name)
            if attribute and (kept is None or attribute in kept or attribute in self._schema.attributes):
                for text in entry if isinstance(entry, list) else [entry]:
                    if isinstance(text, _PLAIN):
                        found[attribute].update(dict.fromkeys(self._values(attribute, str(text)), True))

    def _attribute_of(self, name: str) -> str | None:
        """The schema's attribute that a column names ("Colour", "Outer Material"), or else its own name."""
        normal = key(name)
        last = normal.rpartition(" ")[2]
        qualified = last in (COLOR, "colour", MATERIAL) or normal in (
            "fabric type",
            "material type",
            "brand name",
        )
        if qualified and (known := self._named.get(last) or self._named.get(normal.partition(" ")[0])):
            return known
        own = " ".join(words(name))
        return self._named.get(normal) or (own if own not in ("", "price", "other", BUDGET, TEXT) else None)

    def _discover(self, products: Sequence[Product]) -> set[str]:
        """The details that behave like facets: short values, which some products share and others lack."""
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for product in products:
            for name, value in product.details.items():
                attribute = self._attribute(name)
                if attribute and isinstance(value, _PLAIN) and len(str(value)) <= 40:
                    seen[attribute][str(value).lower()] += 1
        return {
            attribute
            for attribute, values in seen.items()
            if 2 <= len(values) <= max(8, values.total() / 2)
            and values.total() >= len(products) / 200
            and not _NO_FACET.search(attribute)
        }

    def _read(self, attribute: str, text: str) -> tuple[str, ...]:
        values: list[str] = []
        whole = attribute == BRAND or key(text) in self._vocabulary.declared.get(attribute, ())
        for part in [text] if whole else _SEVERAL.split(text):
            value = self._vocabulary.canonical(attribute, part)
            if value in self._vocabulary.declared.get(attribute, ()):
                values.append(value)
                continue
            inside = [match[1] for match in self._scan(value.split()) if match[0] == attribute]
            if attribute == SIZE:
                inside += _NUMBER.findall(part)[:1]
            values += inside
            if value and value.count(" ") < 4 and not (inside and attribute in (AUDIENCE, MATERIAL)):
                values.append(value)
                self.labels.setdefault((attribute, value), " ".join(part.lower().split()))
        return tuple(values)

    def _walk(self, path: tuple[str, ...]) -> list[tuple[str, str, bool]]:
        """A path's facets. A node of several things ("Hats & Caps") hints at each, if it is the leaf."""
        found = []
        for depth, node in enumerate(path, 1):
            parts = _SEVERAL.split(node)
            alone = len(parts) == 1
            for part in parts if alone or (depth == len(path) and (depth > 1 or len(parts) == 2)) else ():
                said = key(part).split()
                matches = [m for m in self._scan(said) if m[0] and (m[0] != CATEGORY or m[3] == len(said))]
                found += [
                    (attribute, value, alone or attribute == AUDIENCE) for attribute, value, *_ in matches
                ]
                whose = {i for a, _, start, end in matches if a == AUDIENCE for i in range(start, end)}
                rest = [word for i, word in enumerate(words(part)) if i not in whose]
                if rest and not any(
                    a != AUDIENCE and end - start == len(rest) for a, _, start, end in matches
                ):
                    found += [(CATEGORY, value, alone) for value in self._read(CATEGORY, " ".join(rest))[-1:]]
        return sorted(found, key=lambda facet: facet[2])

    def _title(self, found: Found, title: str) -> None:
        """What a thing is comes last in its title's first phrase: a "watch box for men" is no watch."""
        said = list(self._said(title))
        phrases = (list(map(self._singular, words(phrase))) for phrase in _TITLE_END.split(title))
        kinds = ([value for a, value, *_ in self._scan(phrase) if a == CATEGORY] for phrase in phrases)
        for head in next(filter(None, kinds), [])[-1:]:
            found[CATEGORY][head] = True
        for attribute, value, _ in said:
            if attribute in (CATEGORY, SIZE):
                found[attribute].setdefault(value, False)
        self._tier(found, (entry for entry in said if entry[0] not in (CATEGORY, SIZE)))

    def _tier(self, found: Found, said: Iterable[tuple[str, str, bool]]) -> None:
        """Add what a less reliable part of the listing says: of a settled attribute it can only hint."""
        settled = {a for a, values in found.items() if any(values.values()) and not self._schema[a].multiple}
        for attribute, value, confirmed in dict.fromkeys(said):
            values = found[attribute]
            if not values.get(value):
                fits = attribute not in settled or any(
                    self._narrows(attribute, value, v) for v in values if values[v]
                )
                if fits or attribute != COLOR:
                    values[value] = confirmed and fits

    def _said(self, text: str) -> Iterator[tuple[str, str, bool]]:
        for mark, word in ((". ", _STOP), ("! ", _STOP), ("; ", _STOP), (", ", _PAUSE)):
            text = text.replace(mark, f" {word} ")
        said, skipped = [_STOP, *map(self._singular, words(text)), _STOP], 0
        for attribute, value, start, end in self._scan(said):
            denied = said[start - 1] in _NEGATORS or (said[end] in _NEGATED_BY and attribute != COLOR)
            if not attribute:
                skipped = said.index(_STOP, start)
            elif start > skipped and not denied and (end - start > 1 or len(said[start]) > 1):
                yield attribute, value, said[end] not in _PARTS or attribute not in (MATERIAL, COLOR)

    def _shares(self, found: Found, text: str) -> None:
        """A tenth of cashmere makes no cashmere sweater."""
        shares: dict[str, int] = {}
        for share, name in _SHARE.findall(text) if "%" in text else ():
            for value in [match[1] for match in self._scan(key(name).split()[:3]) if match[0] == MATERIAL][
                :1
            ]:
                shares.setdefault(value, int(share))
        for value, share in shares.items():
            if value in found[MATERIAL] and share < 50 and (share < 30 or share < max(shares.values())):
                found[MATERIAL][value] = False

    def _scan(self, said: list[str]) -> list[Match]:
        """The schema's phrases in some words. A longer phrase hides those inside it."""
        matches: list[Match] = []
        done, count = 0, len(said)
        for start in compress(range(count), map(self._phrases.__contains__, said)):
            if start >= done:
                node, end, longest = self._phrases, start, ()
                while end < count and (node := node.get(said[end], _NOWHERE)):
                    end += 1
                    if "" in node:
                        longest, done = node[""], end
                for attribute, value in longest:
                    matches.append((attribute, value, start, done))
        return matches
