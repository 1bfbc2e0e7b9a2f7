"""A WooCommerce export in another language. Its column names are translated, but not its keywords."""

import re
from collections.abc import Iterable, Iterator, Sequence

from shopwalker.retrieval.files.report import CatalogError, RowProblem
from shopwalker.retrieval.files.row import Record
from shopwalker.retrieval.files.source import FileReading, ranked
from shopwalker.retrieval.files.text import normal
from shopwalker.retrieval.files.woocommerce import FIELDS

_TYPE = re.compile(r"(?:simple|variable|variation|grouped|external)(?:, ?(?:downloadable|virtual))*")
_ATTRIBUTE = re.compile(r"(?i)at+ribu|atrybu|eigenschap|egenskap|ominaisuu|атрибут|属性")
# The order in which an attribute's columns are written.
_PARTS = ("name", "value(s)", "visible", "global", "default")
_NEEDED = ("title", "price", "published")
_WANTED = ("visibility", "in_stock", "sale_price", "category")


def type_column(records: Sequence[Record]) -> str | None:
    """The column that holds WooCommerce's product types, beside its ID."""
    names = records[0][1] if records else {}
    typed = (name for name in names if all(_TYPE.fullmatch(cells[name]) for _, cells in records))
    return next(typed, None) if "id" in map(normal, names) else None


def in_english(records: Iterable[Record], source: FileReading, typed: str) -> Iterator[Record]:
    """With the type's and the attributes' columns renamed. The owner names the others."""
    rows = list(records)
    header = list(rows[0][1])
    names = {typed: "Type"}
    numbered: dict[str, list[str]] = {}
    for column in header:
        if _ATTRIBUTE.search(column) and (number := re.search(r"\d+", column)):
            numbered.setdefault(number[0], []).append(column)
    for key, columns in numbered.items():
        names |= {column: f"Attribute {key} {part}" for column, part in zip(columns, _PARTS, strict=False)}
    known = ranked(FIELDS)
    found = {*source.shop.columns, *(known[name][0] for name in map(normal, header) if name in known)}
    varied = any("variation" in cells[typed] for _, cells in rows)
    missing = [name for name in (*_NEEDED, *["group"] * varied, *_WANTED) if name not in found]
    advice = "seems to be a WooCommerce export in another language; export it again with your WordPress "
    advice += "profile's language set to English, or use the shop's Google Merchant feed"
    if varied and not numbered:
        raise CatalogError(advice)
    if set(missing) - set(_WANTED):
        raise CatalogError(
            f"{advice}, or say under catalog.columns which of {', '.join(map(repr, header[:60]))} hold "
            f"{', '.join(missing)}" + " (group is the parent)" * ("group" in missing)
        )
    source.warnings += (RowProblem("catalog.columns", f"no column is read as {name}") for name in missing)
    renamed = {column: name for column, name in names.items() if column not in source.shop.columns.values()}
    for place, cells in rows:
        yield place, {renamed.get(column, column): cell for column, cell in cells.items()}
