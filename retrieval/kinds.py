"""What each product is. Its title decides first, then its category, its tags and its first sentence.

A product is filed under the shop's own words for it, and under the general kinds that those words mean in
this shop, with all the kinds above them.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np
from attrs import frozen

from shopwalker.retrieval.arrays import Array, Keyed, Lines
from shopwalker.retrieval.naming import Name, Namer, Naming
from shopwalker.retrieval.product import Product
from shopwalker.state import Vocabulary
from shopwalker.state.kinds import GENERAL, Kinds, Sense, kind_key
from shopwalker.state.words import key as plain

_PRESENT = 0.03  # the share of a shop at which a department's meaning of a word beats the plain one
_MAIN = 0.25  # that at which it is what the shop is about
# The word that a shop of one department leaves out of its shelves' names.
_UNSAID = {
    "automotive": "car", "baby": "baby", "camping_and_outdoors": "camping", "crafts": "artist",
    "cycling": "bike", "fishing": "fishing", "garden": "garden", "pets": "pet",
}  # fmt: skip
_SENTENCE = 80  # characters; a longer first sentence tells a story
_SPARE = re.compile(r"\b(?:replacement|spare|part)\b", re.IGNORECASE)
_UNNAMED = "?"  # the key of products of no known kind
# What is used up comes in a form, which says little of what it is: a "Shampoo Bar" is shampoo.
_FORMS = frozenset(
    "bar cream gel spray powder oil lotion stick pouch can wheel patch wipe wand tablet".split()  # noqa: SIM905
)
_USED_UP = frozenset({"beauty", "health", "groceries", "pets", "cleaning_and_household"})
_ASSORTED = frozenset(
    map(kind_key, ("accessories", "parts", "components", "supplies", "equipment", "gear", "fuel"))
)


class Filing:
    """How surely a product is filed under a key. Plain numbers, for numpy."""

    HINTED = 0
    CONFIRMED = 1
    NARROWEST = 2  # confirmed, and nothing narrower is known


def _key(sense: Sense) -> str:
    return f"{sense.department}/{sense.label}"


@frozen
class _Path:
    """What a category path says. `named` is its deepest known kind; `either`, those of "Hats & Caps"."""

    own: tuple[Name, ...]
    named: Name | None
    either: tuple[Name, ...]
    above: tuple[Name, ...]
    departments: Mapping[str, float]
    modifiers: frozenset[str]  # the keys of kinds that stand before a head: "Bike Fenders"
    assorted: bool = False  # it holds the parts or accessories of something


class KindsWriter:
    def __init__(self, vocabulary: Vocabulary, products: Sequence[Product]) -> None:
        self._kinds, self._namer, self._lines = vocabulary.kinds, Namer(vocabulary), Lines("ib")
        self._path, self._family = cache(self._read_path), cache(self._family_keys)
        self._tag, self._votes = cache(self._namer.category), cache(self._departments)
        self._labels: dict[str, int] = {"": 0}
        self._labelled: list[int] = []
        self._spellings: dict[Sense, str] = {}
        shares: Counter[str] = Counter()
        sample = products[:: 1 + len(products) // 4000]
        for product in sample:
            path = self._path(product.categories)
            for name in self._namer.title(product.title).heads[:1] or ([path.named] if path.named else []):
                shares.update(self._votes(name.key))
        self._shares = {department: votes / len(sample) for department, votes in shares.items()}

    def add(self, row: int, product: Product) -> tuple[str, ...]:
        """File a product. Gives the word for its everyday kind (boots, for ankle boots), and for any form."""
        path, title = self._path(product.categories), self._namer.title(_unbranded(product))
        heads, hints = self._decide(product, title, path)
        if heads and heads[0] in title.heads:  # a "Crossbody Sling Bag" is both sorts of bag
            noun = kind_key(heads[0].text.rpartition(" ")[2])
            sorts = (name for name in title.mentioned[1:3] if name not in heads and name.key != noun)
            heads += (name for name in sorts if noun in self._family(self._sense(name, title, path))[1:])
        senses = [self._sense(name, title, path) for name in heads]
        senses += self._local(product, title)
        filed: dict[str, int] = {}
        for name in hints:
            filed |= dict.fromkeys((name.key, *self._family(self._sense(name, title, path))), Filing.HINTED)
        for name in path.above:
            # Under "Bikes", the vocabulary knows a pedal for no bike. Under "Toys", a kit is a toy.
            aisle = self._sense(name, title, path)
            if not any(own.department == aisle.department for own in senses):
                filed[name.key] = Filing.CONFIRMED if self._kinds.broad(aisle) else Filing.HINTED
        named = title.own if not heads or heads[0] in title.heads or not title.heads else ()
        # On the shelf "Litter", a litter scoop is for litter.
        modifiers = {*plain(product.title).split()} - {name.key for name in title.own} if title.heads else ()
        shelved = (name for name in path.own if name.key not in modifiers or len(path.own) > 1)
        confirmed = [name.key for name in (*heads, *named, *shelved)]
        confirmed += [key for sense in senses for key in self._family(sense)]
        filed |= dict.fromkeys(confirmed, Filing.CONFIRMED)
        if senses or not path.assorted:
            filed[_key(senses[0]) if senses else _UNNAMED] = Filing.NARROWEST
        for key, filing in filed.items():
            self._lines.add(key, row, filing)
        label = heads[0].text if heads else _own(path) or next((name.text for name in title.own), "")
        self._labelled.append(self._labels.setdefault(label, len(self._labels)))
        forms = (name.text for name in heads[1:] if name.key in _FORMS)
        return self._everyday(heads[0], senses[0], path) if heads else _own(path), *forms

    def written(self) -> tuple[dict[str, Array], dict[str, Any]]:
        arrays = self._lines.arrays("kinds") | {"kind_labels": np.array(self._labelled, np.int32)}
        return arrays, {"kinds": list(self._labels)}

    def _decide(self, product: Product, title: Naming, path: _Path) -> tuple[list[Name], list[Name]]:
        """The kinds that a product is, the narrowest first, and those that it may be."""
        heads, shelf = list(title.heads), [path.named] if path.named else []
        filed = (*shelf, *path.either)
        if _SPARE.search(product.title) and not any(self._related(one, on) for one in heads for on in filed):
            return heads, []  # shops shelve a spare with what it is for
        if heads and heads[0].key in _FORMS and (formed := self._formed(title, path)):
            return list(dict.fromkeys([*formed, *heads])), []
        agreed = [name for name in (*heads, *title.loose) if any(self._related(name, on) for on in filed)]
        if heads and shelf and not agreed:
            if self._misleading(product, title, path):
                heads = []
            elif self._strange(title, path) and len(title.own) < 3:
                # Two words may be a mere name, but "Nitrile Gloves" under First Aid are gloves.
                broad = self._kinds.broad(self._sense(shelf[0], title, path))
                return [*heads, *shelf] if broad or " " in heads[0].text else [*shelf, *heads], []
        if agreed and (not heads or agreed[0] in heads or len(title.mentioned) > 2):
            narrower = [name for name in shelf if self._under(name, agreed[0]) and name.key != agreed[0].key]
            return [*narrower, *dict.fromkeys([*agreed[:1], *heads]), *shelf], []
        if heads:
            return heads, [*filed, *title.loose]
        if shelf:
            return shelf, list(title.loose)
        tagged = [name for tag in product.tags for each in self._tag(tag) for name in each.heads]
        # A "Ski Wax" is tagged with what it is for, and so is a thing shelved under Accessories.
        described = " " in product.title and path.assorted
        if len({name.key for name in tagged}) == 1 and not (described or tagged[0] in title.loose):
            return tagged[:1], [*filed, *title.loose]
        opening = _opening(product)
        told = self._namer.title(opening).heads if len(opening) < _SENTENCE and not title.loose else ()
        return list(told), [*filed, *title.loose, *tagged]

    def _local(self, product: Product, title: Naming) -> list[Sense]:
        """In a garden shop, the gloves on the shelf "Gloves" are garden gloves."""
        noun = title.own[0] if title.own and product.categories else None
        if not noun or {kind_key(product.categories[-1]), *(head.key for head in title.heads)} != {noun.key}:
            return []
        main = ((own, word) for own, word in _UNSAID.items() if self._shares.get(own, 0) >= _MAIN)
        return [
            s for own, word in main for s in self._kinds.senses(f"{word} {noun.text}") if s.department == own
        ]

    def _formed(self, title: Naming, path: _Path) -> list[Name]:
        """What comes in the form that ends a title. Without a shelf, "Garlic Powder" is no garlic."""
        before = title.mentioned[1:2]
        if not (kind := path.named or next(iter(before), None)):
            return []
        department = self._sense(kind, title, path).department
        if department not in (_USED_UP if path.named else {"health"}):
            return []
        return [*(name for name in before if self._sense(name, title, path).department == department), kind]

    def _strange(self, title: Naming, path: _Path) -> bool:
        """Whether a title's head is of a department that neither its shelf nor its shop has."""
        department = self._sense(title.heads[0], title, path).department
        return department not in (GENERAL, *path.departments) and self._shares.get(department, 0) < _PRESENT

    def _related(self, one: Name, other: Name) -> bool:
        return self._under(one, other) or self._under(other, one)

    def _under(self, narrow: Name, broad: Name) -> bool:
        above = {key for sense in self._kinds.keyed(narrow.key) for key in self._family(sense)}
        return broad.key in above or not above.isdisjoint(map(_key, self._kinds.keyed(broad.key)))

    def _misleading(self, product: Product, title: Naming, path: _Path) -> bool:
        """Whether a title's head is a mere name ("Whiskey", a bicycle), a flavour, or what it goes with."""
        strange = self._strange(title, path)
        shelved = any(path.named and self._related(name, path.named) for name in title.mentioned)
        modifier = shelved and title.heads[0].key in path.modifiers
        opening = plain(_opening(product)).split()
        denied = path.named and plain(path.named.text).split()[-1] in opening and not shelved
        denied = denied and strange and title.heads[0].key not in "".join(opening)
        return bool((strange and " " not in product.title) or title.late or modifier or denied)

    def _sense(self, name: Name, title: Naming, path: _Path) -> Sense:
        """The meaning of a name in the department that its listing and its shop suggest."""
        senses = self._kinds.keyed(name.key)
        if len(senses) == 1:
            return senses[0]
        others = [self._votes(other.key) for other in title.mentioned if other.key != name.key]

        def support(sense: Sense) -> float:
            department = sense.department
            near = path.departments.get(department, 0) + sum(each.get(department, 0) for each in others) / 4
            return _PRESENT if department == GENERAL else near + self._shares.get(department, 0)

        return max(senses, key=support)

    def _departments(self, key: str) -> dict[str, float]:
        """A name's vote for each department. One that could mean several things has little say."""
        departments = {sense.department for sense in self._kinds.keyed(key)}
        return dict.fromkeys(sorted(departments - {GENERAL}), 1 / len(departments) ** 3)

    def _family_keys(self, sense: Sense) -> tuple[str, ...]:
        """The keys of a kind and those above it, and of their last words: a bike light is a light."""
        family = self._kinds.family([sense])
        return (*map(_key, family), *(kind_key(member.label.split()[-1]) for member in family))

    def _read_path(self, categories: tuple[str, ...]) -> _Path:
        nodes = [parts for node in reversed(categories) if (parts := self._tag(node))]
        votes: Counter[str] = Counter()
        for name in (name for parts in nodes for part in parts for name in part.mentioned):
            votes.update(self._votes(name.key) if len(self._kinds.keyed(name.key)) == 1 else {})
        named, settled, assorted = None, False, False
        either: tuple[Name, ...] = ()
        own: list[Name] = []
        above: list[Name] = []
        for depth, parts in enumerate(nodes):
            heads = tuple(name for part in parts for name in part.heads)
            assorted = any(name.key in _ASSORTED for part in parts for name in part.own[:1])
            for part in parts:
                # A category of the shop's own is what it says. One that the vocabulary knows may be wrong.
                names = part.own if depth == 0 and len(parts) == 1 else part.own[-1:]
                own += (name for name in names if name.key not in self._kinds)
            if settled:
                # Under "Shoes", "Shoe Care" holds no shoes.
                below = _modifiers(nodes[:depth])
                above += (name for name in heads if len(parts) == 1 and name.key not in below)
            elif len(parts) > 1:
                either = heads if depth < len(nodes) - 1 or len(parts) == 2 else ()
            elif heads and not assorted:
                named = heads[0]
            settled = settled or bool(heads) or assorted
            if assorted:
                break  # what stands above "Accessories" is what they are for
        return _Path(tuple(own), named, either, tuple(above), votes, frozenset(_modifiers(nodes)), assorted)

    def _everyday(self, name: Name, sense: Sense, path: _Path) -> str:
        last = kind_key(sense.label.split()[-1])
        everyday = next((s for s in self._kinds.family([sense]) if kind_key(s.label) == last), sense)
        # In the shop's spelling, and best in that of its categories, which are plural where that is usual.
        for known in (*path.either, path.named):
            if known and everyday in self._kinds.keyed(known.key):
                self._spellings.setdefault(everyday, known.text)
        written = name.text if everyday == sense else everyday.label
        return self._spellings.setdefault(everyday, written)


def _modifiers(nodes: Iterable[Sequence[Naming]]) -> set[str]:
    return {
        name.key for parts in nodes for part in parts for name in part.mentioned if name not in part.heads
    }


def _opening(product: Product) -> str:
    return next(iter((*product.description, *product.features)), "").partition(". ")[0]


def _unbranded(product: Product) -> str:
    """A brand called Saris makes no bike rack a sari."""
    return product.title.removeprefix(f"{product.brand} ")


def _own(path: _Path) -> str:
    return max(
        (name.text for name in path.own[:3] if name.text.endswith(path.own[0].text)), key=len, default=""
    )


class ProductKinds:
    def __init__(self, arrays: Mapping[str, Array], data: Mapping[str, Any], kinds: Kinds) -> None:
        self._lines, self._kinds = Keyed(arrays, "kinds"), kinds
        self._labels, self._labelled = data["kinds"], arrays["kind_labels"]

    def label(self, row: int) -> str | None:
        return self._labels[self._labelled[row]] or None

    def holders(self, phrase: str, least: int = Filing.CONFIRMED) -> Array:
        """The rows of the kind that a phrase names, in the shop's words or in others. Some come twice."""
        senses = self._kinds.senses(phrase)
        rows = np.concatenate([*self._filed([kind_key(phrase), *map(_key, senses)], least)])
        if len(rows) or not senses:
            return rows
        # The shop may have another name for it, of which we took the wrong meaning.
        names = (name for sense in senses for name in self._kinds.names(sense))
        telling = (n for n in names if all(sense.department != GENERAL for sense in self._kinds.senses(n)))
        return np.concatenate([rows, *self._filed(map(kind_key, telling), least)])

    def count(self, phrase: str) -> int:
        rows = self.holders(phrase)
        chosen = np.zeros(len(self._labelled) if len(rows) else 0, bool)
        chosen[rows] = True
        return int(np.count_nonzero(chosen))

    def vaguer(self, phrases: Iterable[str]) -> Array:
        """The rows known only as one of some kinds, or as a kind above them. A "shoe" may be a sneaker."""
        family = self._kinds.family(sense for phrase in phrases for sense in self._kinds.senses(phrase))
        return np.concatenate([*self._filed([_UNNAMED, *map(_key, family)], Filing.NARROWEST)])

    def parents(self, phrase: str) -> list[str]:
        """The names of the kinds that one is a sort of."""
        return [
            parent.label
            for sense in self._kinds.senses(phrase)
            for parent in self._kinds.family([sense])[1:2]
        ]

    @property
    def unnamed(self) -> Array:
        """The rows of no kind that the vocabulary knows."""
        return self._lines[_UNNAMED][0]

    def _filed(self, keys: Iterable[str], least: int) -> Iterator[Array]:
        for key in keys:
            rows, filings = self._lines[key]
            yield rows[filings >= least]
