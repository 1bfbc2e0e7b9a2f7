"""The words of a schema and a catalog together: all that a reader knows of the shop."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

from attrs import field, frozen

from shopwalker.state.aspects import Degree
from shopwalker.state.kinds import Kind, Kinds, kind_key
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import CATEGORY, Schema
from shopwalker.state.words import key

_WORDS_ALONE = re.compile(r"[\w '\N{RIGHT SINGLE QUOTATION MARK}-]+")
_GAP = re.compile(r"(?<!\d) | (?!\d)")  # a space that parts no two numbers


@frozen
class Meaning:
    """One thing a phrase can name. `value` is the key that its synonyms share."""

    attribute: str
    value: str
    declared: bool
    products: int


@frozen
class Quote:
    """`text[start:end]` repeats a listing's own words, and is one opaque fact."""

    start: int
    end: int
    attribute: str
    value: str


@frozen(slots=False, eq=False)
class Vocabulary:
    schema: Schema
    # attribute -> key of a value -> how many products have it. Includes attributes the schema lacks.
    counts: Mapping[str, Mapping[str, int]] = field(factory=dict)
    # key of a category -> keys of those above it, where the general vocabulary does not say
    ancestry: Mapping[str, Sequence[str]] = field(factory=dict)
    # How many products use a word, in any inflection.
    frequency: Callable[[str], int] = lambda word: 0
    # The commoner words of the catalog as they are spelled, with their counts, for repairing typos.
    spellings: Mapping[str, int] = field(factory=dict)
    find_quotes: Callable[[str], Sequence[Quote]] = lambda text: ()
    # How many products are of the kind that a phrase names.
    sold: Callable[[str], int] = lambda phrase: 0
    # The ids of the products whose id, SKU or barcode is this text.
    coded: Callable[[str], tuple[str, ...]] = lambda text: ()
    # The ids of a few products whose title or brand has all of these words, the closest first.
    named: Callable[[str], tuple[str, ...]] = lambda phrase: ()
    # Whether a text names a shelf or repeats a line exactly, which is quicker to tell than `find_quotes`.
    has_quote: Callable[[str], bool] = lambda text: True
    # Whether some listing has the words of both phrases.
    together: Callable[[str, str], bool] = lambda one, other: True
    # Of some products' ids, that of the lightest or the like, if any of their listings gives the figure.
    extreme: Callable[[Sequence[str], Degree], str | None] = lambda ids, degree: None
    # Whether the product with an id is, or may be, of the kind that a phrase names.
    may_be: Callable[[str, str], bool] = lambda id, phrase: True

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(self.schema[CATEGORY])

    def kind(self, phrase: str) -> Kind | None:
        """What is known of a phrase as the name of a kind, if it is one."""
        kind = Kind(kind_key(phrase) in self.kinds, self.sold(phrase))
        return kind if kind.general or kind.products else None

    @cached_property
    def attributes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.schema.attributes, *self.counts]))

    @cached_property
    def declared(self) -> dict[str, dict[str, str]]:
        """attribute -> key of each of the schema's phrases -> key of the value that it names"""
        declared: dict[str, dict[str, str]] = {}
        for name, attribute in self.schema.attributes.items():
            values = (key(v) for broad, narrow in attribute.values.items() for v in (broad, *narrow))
            declared[name] = {value: value for value in values}
            for value, others in attribute.synonyms.items():
                same = declared[name].get(key(value), key(value))
                declared[name].update({key(word): same for word in (value, *others)})
        return declared

    @cached_property
    def _parents(self) -> dict[tuple[str, str], list[str]]:
        parents: dict[tuple[str, str], list[str]] = {}
        for name, attribute in self.schema.attributes.items():
            for broad, narrow in attribute.values.items():
                for value in narrow:
                    parents.setdefault((name, self.canonical(name, value)), []).append(
                        self.canonical(name, broad)
                    )
        return parents

    @cached_property
    def canonical(self) -> Callable[[str, str], str]:
        """The key that an attribute's phrase shares with its plural and its synonyms."""
        return lru_cache(maxsize=1 << 12)(self._canonical)

    def _canonical(self, attribute: str, phrase: str) -> str:
        if attribute == CATEGORY:
            return key(self.kinds.usual(phrase) or phrase)
        normal = key(phrase)
        return self.declared.get(attribute, {}).get(normal, normal)

    @cached_property
    def identity(self) -> Callable[[str, str], str]:
        """What all the spellings of an attribute's value share, or "" if its signs count, as in "k7+"."""

        @lru_cache(maxsize=1 << 12)
        def identity(attribute: str, value: str) -> str:
            return _GAP.sub("", self.canonical(attribute, value)) if _WORDS_ALONE.fullmatch(value) else ""

        return identity

    def meanings(self, phrase: str) -> list[Meaning]:
        normal, found = key(phrase), []
        for attribute in self.attributes:
            value = self.declared.get(attribute, {}).get(normal)
            if attribute == CATEGORY and (value or (self.kinds.senses(phrase) and self.sold(phrase))):
                value = self.canonical(attribute, phrase)
            products = self.counts.get(attribute, {}).get(value or normal, 0)
            if value or products:
                found.append(Meaning(attribute, value or normal, value is not None, products))
        return found

    def family(self, attribute: str, value: str) -> list[str]:
        """The key `value` and those that the schema puts above it, nearest first: navy, blue."""
        family = [value]
        for member in family:
            family.extend(p for p in self._parents.get((attribute, member), ()) if p not in family)
        return family

    @cached_property
    def narrows(self) -> Callable[[str, str, str], bool]:
        """Whether one phrase is a kind of another: by the schema, the general kinds, or its last words."""
        return lru_cache(maxsize=1 << 12)(self._narrows)

    def _narrows(self, attribute: str, narrow: str, broad: str) -> bool:
        narrow, broad = self.canonical(attribute, narrow), self.canonical(attribute, broad)
        parts = narrow.split()
        heads = [self.canonical(attribute, " ".join(parts[i:])) for i in range(len(parts))]
        above = {member for head in heads for member in self.family(attribute, head)}
        if attribute == CATEGORY:
            above.update(self.ancestry.get(narrow, ()))
            senses = next(filter(None, map(self.kinds.senses, heads)), ())
            above.update([broad] if set(self.kinds.family(senses)) & set(self.kinds.senses(broad)) else [])
        return narrow != broad and broad in above

    def rivals(self, attribute: str, one: str, other: str) -> bool:
        """Whether two values stand in for each other: two lengths, or two patterns."""
        first, second = quantities(one), quantities(other)
        if first and second:
            alike = first[0].comparable(second[0]) and len({first[0].aspect, second[0].aspect} - {""}) < 2
            return len(first) == len(second) and first != second and alike
        mine, theirs = (self.family(attribute, self.canonical(attribute, each)) for each in (one, other))
        return mine[0] not in theirs and theirs[0] not in mine and not set(mine).isdisjoint(theirs)
