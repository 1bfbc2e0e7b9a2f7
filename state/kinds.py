"""The general vocabulary of kinds: what things are called, and what each is a kind of."""

import tomllib
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from attrs import frozen

from shopwalker.state.schema import Attribute
from shopwalker.state.words import singular, words

GENERAL = "general"  # the department of plain nouns, such as "holder"
_AISLE = 25  # narrower kinds
SHOPS_OWN = "shop"  # that of the kinds which only a schema has


class Sense(NamedTuple):
    """One kind. "Pump" names several: a shoe, and a thing that pumps."""

    department: str
    label: str


@frozen
class Kind:
    """What is known of a phrase as a kind: whether the vocabulary has it, and how many the shop sells."""

    general: bool
    products: int


@lru_cache(maxsize=1 << 13)
def kind_key(phrase: str) -> str:
    """What a kind's spellings share: "Seat Posts" and "seatpost"."""
    return singular("".join(map(singular, words(phrase))))


class Kinds:
    """The general kinds, with those that a schema's `category` adds."""

    def __init__(self, declared: Attribute) -> None:
        senses, names, parents = _general()
        self._senses, self._names, self._parents = dict(senses), dict(names), dict(parents)
        for value, others in declared.synonyms.items():
            for sense in self._declare(value):
                self._names[sense] += others
            self._senses.update(dict.fromkeys(map(kind_key, others), self.senses(value)))
        for broad, narrow in declared.values.items():
            above = self._declare(broad)
            for sense in (sense for value in narrow for sense in self._declare(value)):
                self._parents[sense] = (*self._parents.get(sense, ()), *above)

    @property
    def keys(self) -> Container[str]:
        return self._senses.keys()

    def __contains__(self, key: object) -> bool:
        return key in self._senses

    def __iter__(self) -> Iterator[str]:
        """Every name, as it is written."""
        return iter(dict.fromkeys(name for names in self._names.values() for name in names))

    def senses(self, phrase: str) -> tuple[Sense, ...]:
        return self.keyed(kind_key(phrase))

    def keyed(self, key: str) -> tuple[Sense, ...]:
        return self._senses.get(key, ())

    def names(self, sense: Sense) -> Sequence[str]:
        return self._names[sense]

    def family(self, senses: Iterable[Sense]) -> list[Sense]:
        """Some kinds and all above them, nearest first."""
        family = list(senses)
        for member in family:
            family.extend(parent for parent in self._parents.get(member, ()) if parent not in family)
        return family

    def broad(self, sense: Sense) -> bool:
        """Whether a kind is a whole aisle, as toys are and bikes are not."""
        return self._breadth[sense] >= _AISLE

    @cached_property
    def _breadth(self) -> Counter[Sense]:
        return Counter(above for sense in self._names for above in self.family([sense])[1:])

    def usual(self, phrase: str) -> str | None:
        """The first name that means all that a phrase does and no more: "pants" for "trousers"."""
        senses = self.senses(phrase)
        names = self._names[senses[0]] if senses else ()
        return next((name for name in names if self.senses(name) == senses), None)

    def _declare(self, name: str) -> tuple[Sense, ...]:
        if not self.senses(name):
            sense = Sense(SHOPS_OWN, name)
            self._senses[kind_key(name)], self._names[sense] = (sense,), (name,)
        return self.senses(name)


@cache
def _general() -> tuple[
    dict[str, tuple[Sense, ...]], dict[Sense, tuple[str, ...]], dict[Sense, tuple[Sense, ...]]
]:
    senses: dict[str, tuple[Sense, ...]] = {}
    names: dict[Sense, tuple[str, ...]] = {}
    parents: dict[Sense, tuple[Sense, ...]] = {}

    def enter(department: str, entry: str) -> Sense:
        given = entry.split(" = ")
        sense = Sense(department, given[0])
        had = names.get(sense, ())
        for name in given:
            if name not in had:
                had += (name,)
                # As `kind_key`, but quicker, since the file has only small letters, digits and hyphens.
                key = singular("".join(map(singular, name.replace("-", " ").split())))
                if sense not in (known := senses.get(key, ())):
                    senses[key] = (*known, sense)
        names[sense] = had
        return sense

    departments = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))
    for department, kinds in departments.items():
        for broad, narrow in kinds.items():
            above = () if broad == "*" else (enter(department, broad),)
            for entry in narrow.replace("\n", ", ").split(", "):
                sense = enter(department, entry)
                parents[sense] = parents.get(sense, ()) + above
    return senses, names, parents
