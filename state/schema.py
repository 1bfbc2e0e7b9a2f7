"""The attribute schema: which attributes exist, their words, and which depend on which."""

import tomllib
from collections.abc import Container, Mapping
from functools import cache
from pathlib import Path

from attrs import field, frozen

from shopwalker.state.codec import structure
from shopwalker.state.facts import BUDGET as BUDGET

CATEGORY = "category"
BRAND = "brand"
FEATURE = "feature"
TEXT = "text"
ON_SALE = "on sale"  # a feature, which a price bears out and no words do
OPEN_QUESTION = "other"
UNDECLARED = "*"


class SchemaError(ValueError):
    pass


@frozen
class Attribute:
    multiple: bool = False
    survives_override: bool = False
    # What shoppers and catalog columns call it, beside its own name.
    names: tuple[str, ...] = ()
    # Each value with its narrower ones; a narrower value may be a key in turn.
    values: Mapping[str, tuple[str, ...]] = field(factory=dict)
    # Each value with the other words for the very same thing.
    synonyms: Mapping[str, tuple[str, ...]] = field(factory=dict)
    required: bool = False  # it is asked for before anything else
    decays: bool = True  # a wish that goes unmentioned softens


_RESERVED = {
    CATEGORY: Attribute(survives_override=True, decays=False),
    BRAND: Attribute(),
    BUDGET: Attribute(survives_override=True, names=("price",), decays=False),
    FEATURE: Attribute(multiple=True),
    TEXT: Attribute(multiple=True),
}
_FOUND_IN_CATALOG = Attribute()


def _with_reserved(attributes: Mapping[str, Attribute]) -> Mapping[str, Attribute]:
    return {**_RESERVED, **attributes}


@frozen
class Schema:
    """Every schema has category, brand, budget, feature and text.

    In `dependencies`, the child `*` stands for every attribute found in a catalog but not declared.
    """

    attributes: Mapping[str, Attribute] = field(factory=dict, converter=_with_reserved)
    dependencies: Mapping[str, tuple[str, ...]] = field(factory=dict)

    def __attrs_post_init__(self) -> None:
        if OPEN_QUESTION in self.attributes:
            raise SchemaError(f"{OPEN_QUESTION!r} is the open question and cannot be an attribute")
        if UNDECLARED in self.attributes:
            raise SchemaError(f"{UNDECLARED!r} stands for undeclared attributes and cannot be declared")
        for parent, children in self.dependencies.items():
            for name in (parent, *(child for child in children if child != UNDECLARED)):
                if name not in self.attributes:
                    raise SchemaError(f"dependencies name {name!r}, which is not an attribute")

    def __getitem__(self, name: str) -> Attribute:
        return self.attributes.get(name, _FOUND_IN_CATALOG)

    def descends(self, name: str, parent: str) -> bool:
        """Whether a change of `parent` reaches `name`. Even in a cycle nothing descends from itself."""
        goal = name if name in self.attributes else UNDECLARED
        reached, queue = {parent}, [parent]
        for ancestor in queue:
            queue.extend(child for child in self.dependencies.get(ancestor, ()) if child not in reached)
            reached.update(queue)
        return name != parent and goal in reached


@frozen
class _SchemaFile:
    extends: str | None = None
    attributes: Mapping[str, Attribute] = field(factory=dict)
    dependencies: Mapping[str, tuple[str, ...]] = field(factory=dict)


def load_schema(path: str | Path) -> Schema:
    """Read a schema from TOML. With `extends = "apparel"` it adds to the default instead of replacing it."""
    try:
        data = tomllib.loads(Path(path).read_text("utf-8-sig"))
        file = structure(data, _SchemaFile)
        if file.extends not in (None, "apparel"):
            raise SchemaError(f"extends must be 'apparel', not {file.extends!r}")
        base = default_schema() if file.extends else Schema()
        attributes = dict(base.attributes)
        for name, attribute in file.attributes.items():
            attributes[name] = _extended(base[name], attribute, data["attributes"][name])
        return Schema(attributes, _united(base.dependencies, file.dependencies))
    except (OSError, ValueError) as error:
        raise SchemaError(f"schema {path}: {error}") from error


@cache
def default_schema() -> Schema:
    return load_schema(Path(__file__).with_name("apparel.toml"))


def _extended(base: Attribute, more: Attribute, given: Container[str]) -> Attribute:
    flags = ("multiple", "survives_override", "required", "decays")
    return Attribute(
        **{flag: getattr(more if flag in given else base, flag) for flag in flags},
        names=base.names + more.names,
        values=_united(base.values, more.values),
        synonyms=_united(base.synonyms, more.synonyms),
    )


def _united(*lists: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    united: dict[str, tuple[str, ...]] = {}
    for entries in lists:
        for name, words in entries.items():
            united[name] = united.get(name, ()) + words
    return united
