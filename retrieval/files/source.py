"""One file being read: its rows under our field names, their values, and the tally of what was left out."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any
from urllib.parse import urljoin, urlsplit

from attrs import define, field

from shopwalker.retrieval.files import amounts
from shopwalker.retrieval.files.columns import currency_of
from shopwalker.retrieval.files.report import HELD_BACK, NOT_READ, CatalogError, RowProblem
from shopwalker.retrieval.files.row import CatalogRow, Record
from shopwalker.retrieval.files.settings import ShopFileSettings
from shopwalker.retrieval.files.text import clean, normal

# Our name for a field -> the columns that may hold it, best first, as `normal` writes them.
Fields = Mapping[str, str]
# A column as `normal` writes it -> its field, and its rank among the columns that hold that field.
Known = Mapping[str, tuple[str, int]]

_CODES = ("id", "group", "sku", "variant_id", "barcode")
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?[eE]\+(\d\d)")
_FORMULA_ERRORS = frozenset({"#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"})
_BRACKETS = str.maketrans("\uff08\uff09", "()")
# Left blank, these would put a product on sale.
_FLAGS = ("published", "status", "visibility", "hidden", "in_stock", "stock")


def ranked(fields: Fields) -> dict[str, tuple[str, int]]:
    return {
        column: (name, rank)
        for name, columns in fields.items()
        for rank, column in enumerate(columns.split())
    }


@define
class FileReading:
    shop: ShopFileSettings
    now: float
    # What a table's cells are separated by, which hints at its locale.
    separator: str = ""
    decimal: str | None = None
    hidden: int = 0
    # The columns that `rows` met: as `normal` writes each -> as the file does.
    columns: dict[str, str] = field(factory=dict)
    # What became of each column that holds anything. See `FileReport.columns`.
    uses: dict[str, str] = field(factory=dict)
    skipped: list[RowProblem] = field(factory=list)
    warnings: list[RowProblem] = field(factory=list)

    def skip(self, place: str, reason: str) -> None:
        self.skipped.append(RowProblem(place, reason))

    def warn(self, row: CatalogRow, name: str, problem: str) -> None:
        self.warnings.append(
            RowProblem(row.place, f"{name.replace('_', ' ')} {row.raw(name)[:60]!r} {problem}")
        )

    def listed(self) -> str:
        return ", ".join(repr(name[:40]) for name in list(self.columns.values())[:40])

    def rows(self, records: Iterable[Record], known: Known, usual_decimal: str | None) -> list[CatalogRow]:
        """Name the cells of each record, and learn the decimal mark from all of their prices."""
        mapped = {normal(column): name for name, column in self.shop.columns.items()}
        ignored = set(map(normal, self.shop.ignore))
        fields = {name for name, _ in known.values()}
        known = {column: own for column, own in known.items() if column not in mapped}
        known |= {column: (name, -2) for column, name in mapped.items() if name in fields}
        rows = []
        for place, cells in records:
            found, rest = [], {}
            for column, value in cells.items():
                key = normal(column)
                self.columns[key] = column
                if value in (None, "", []):
                    continue
                name, rank = known.get(key, ("", 0))
                if key in ignored:
                    self.uses[column] = HELD_BACK
                elif (value := self._undamaged(place, column, name, value)) is None:
                    continue
                elif name:
                    self.uses[column] = name
                    found.append((rank, name, column, value))
                else:
                    own = mapped.get(key) or clean(column).translate(_BRACKETS)
                    self.uses.setdefault(own, NOT_READ)
                    rest[own] = value
            # The best column comes last, and so stays. Of equals that is the first.
            found = sorted(found, key=lambda cell: cell[0])[::-1]
            priced_in = [currency_of(column) for _, name, column, _ in found if name == "price"] or [""]
            rows.append(CatalogRow(place, {name: value for _, name, _, value in found}, rest, priced_in[-1]))
        for setting, names in (("ignore", self.shop.ignore), ("columns", self.shop.columns.values())):
            absent = (name for name in names if normal(name) not in self.columns)
            self.warnings += (RowProblem(f"catalog.{setting}", f"there is no column {n!r}") for n in absent)
        shown = amounts.decimal_mark({row[name] for row in rows for name in ("price", "sale_price")})
        self.decimal = self.shop.decimal or shown or (None if self.separator == ";" else usual_decimal)
        return rows

    def _undamaged(self, place: str, column: str, name: str, value: Any) -> Any:
        """A cell as it was before a spreadsheet saved it, or None if that cannot be known."""
        if not isinstance(value, str):
            return value
        if value in _FORMULA_ERRORS and name not in _FLAGS:
            problem = "is a spreadsheet's error"
        elif name in _CODES and (number := _SCIENTIFIC.fullmatch(value)):
            if len(number[1] or "") == int(number[2]):
                return f"{Decimal(value.replace(',', '.')):f}"
            problem = "was rounded by a spreadsheet"
        else:
            return value
        if name in ("id", "group"):
            raise CatalogError(
                f"{place}: {column} {value!r} {problem}, so products cannot be told apart; export the file "
                "again, and open it in a spreadsheet only with that column as text"
            )
        self.warnings.append(RowProblem(place, f"{column} {value!r} {problem}"))
        return None

    def shown(self, row: CatalogRow, **readings: Callable[[str], bool | None]) -> bool | None:
        """Whether each of these fields lets shoppers see the row. If one is not understood, it is skipped."""
        filled = [name for name in readings if name in row.fields]
        said = {name: readings[name](row.word(name)) for name in filled if row[name]}
        said |= {name: None for name in filled if row.raw(name).startswith("#")}
        if False in said.values():
            return False
        for name in (name for name, shown in said.items() if shown is None):
            self.skip(
                row.place,
                f"{name} {row.raw(name)[:60]!r} is not understood, so it may be hidden; write yes or no, or "
                "list the column under catalog.ignore",
            )
            return None
        return True

    def number(self, row: CatalogRow, name: str) -> float | None:
        """A rating or a count; stock may be negative."""
        value = amounts.count(row[name], fractional=name == "rating") if row[name] else None
        if row[name] and value is None:
            self.warn(row, name, "is no number")
        return value

    def link(self, row: CatalogRow, name: str) -> str | None:
        """The first address in a cell, if it is one that a page may safely link to."""
        if not row[name]:
            return None
        text = re.split(r"\n|[,;|]\s*(?=https?:)|,\s", row.raw(name).strip())[0]
        try:
            address = urljoin(self.page("") or "https:", re.sub(r"^www\.", "//www.", clean(text)))
            parts = urlsplit(address)
            if parts.scheme in ("http", "https") and parts.netloc:
                return address.replace(" ", "%20")
        except ValueError:
            pass
        self.warn(row, name, "is no web address" + ("" if self.shop.shop_url else "; set catalog.shop_url"))
        return None

    def page(self, path: str) -> str | None:
        return self.shop.shop_url and f"{self.shop.shop_url.rstrip('/')}/{path}"
