"""How one version of the rules differs from another: in its rows, and in its schema."""

from collections.abc import Iterator

from attrs import field, frozen

from shopwalker.fst.table import Row, Table
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Schema, default_schema

TRAITS = ("single", "multiple", "survives override", "required", "never decays")


@frozen
class Version:
    """Tables with a schema, and what to call them."""

    tables: Tables = TABLES
    schema: Schema = field(factory=default_schema)
    name: str = "the stock rules"


@frozen
class ChangedRow:
    """A side is None where those tables lack the row's state or input."""

    machine: str
    was: Row | None
    now: Row | None

    @property
    def cell(self) -> Row:
        return next(row for row in (self.now, self.was) if row)

    @property
    def name(self) -> str:
        return f"{self.machine}: {self.cell.name}"


@frozen
class Outline:
    """All of an attribute but its words."""

    traits: tuple[str, ...]
    children: tuple[str, ...]

    @property
    def cells(self) -> tuple[str, str]:
        return ", ".join(self.traits), ", ".join(self.children)


@frozen
class ChangedAttribute:
    name: str
    was: Outline | None
    now: Outline | None


def changed_rows(tables: Tables, former: Tables) -> list[ChangedRow]:
    """The rows that somebody wrote differently. Those that only follow from them are left out."""

    def held(table: Table, row: Row) -> Row | None:
        return row if row.state in table.every_state and row.input in table.every_input else None

    return [
        ChangedRow(machine, held(former[machine], theirs), held(tables[machine], ours))
        for machine, ours, theirs in tables.differences(former)
        if ours in tables[machine].stated or theirs in former[machine].stated
    ]


def outlines(schema: Schema) -> dict[str, Outline]:
    def traits(name: str) -> Iterator[str]:
        each = schema[name]
        held = (not each.multiple, each.multiple, each.survives_override, each.required, not each.decays)
        return (trait for trait, holds in zip(TRAITS, held, strict=True) if holds)

    return {
        name: Outline(tuple(traits(name)), tuple(dict.fromkeys(schema.dependencies.get(name, ()))))
        for name in schema.attributes
    }


def changed_attributes(schema: Schema, former: Schema) -> list[ChangedAttribute]:
    def said(outline: Outline | None) -> object:
        return outline and (outline.traits, set(outline.children))

    ours, theirs = outlines(schema), outlines(former)
    pairs = (ChangedAttribute(name, theirs.get(name), ours.get(name)) for name in ours | theirs)
    return [pair for pair in pairs if said(pair.was) != said(pair.now)]
