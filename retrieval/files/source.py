"""One file being read: its rows under our field names, their values, and the tally of what was left out."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any
from urllib.parse import urljoin, urlsplit

from attrs import define, evolve, field, frozen

from shopwalker.retrieval.files import amounts
from shopwalker.retrieval.files.report import CatalogError, Skipped
from shopwalker.retrieval.files.settings import Shop
from shopwalker.retrieval.files.text import clean, inline, normal
from shopwalker.retrieval.product import Product, Variant

# Where a row stands in its file, and its cells under the file's own names.
Record = tuple[str, dict[str, Any]]
# Our name for a field -> the columns that may hold it, best first, as `normal` writes them.
Fields = Mapping[str, str]

NO = frozenset({"false", "0", "no", "n", "f", "falsch", "faux", "falso", "onwaar", "nein", "non"})
_PROSE = ("description", "summary")
_SPREADSHEET_MARKS = re.compile(r"^'|^=\"(.*)\"$|^(\d+)\.0$")
_BLANK = frozenset({"n/a", "#n/a", "nan", "null", "-", "\u2013", "\u2014"})


@frozen
class Row:
    place: str
    fields: Mapping[str, Any]
    # The cells that are none of the format's fields.
    rest: Mapping[str, Any]
    _texts: dict[str, str] = field(init=False, eq=False)

    @_texts.default
    def _as_texts(self) -> dict[str, str]:
        return {name: as_text(value) for name, value in self.fields.items() if name not in _PROSE}

    def __getitem__(self, name: str) -> str:
        return self._texts.get(name, "")

    def raw(self, name: str) -> str:
        """With its markup and line breaks; the entries of a list each get a line."""
        value = self.fields.get(name, "")
        return "\n".join(map(str, value)) if isinstance(value, list) else str(value)

    def code(self, name: str) -> str:
        """An id or a barcode, without what a spreadsheet adds: '0012, ="0012", 12.0."""
        return self[name] and _SPREADSHEET_MARKS.sub(r"\1\2", self[name])

    def word(self, name: str) -> str:
        """A flag or a status, in one spelling: "Out of stock" is outofstock, and -1 keeps its sign."""
        return self[name] and re.sub(r"(?<=\w)[\s_-]+|\.0+$", "", self[name].lower())


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    text = "" if value is None else inline(str(value))
    # Exporters put an apostrophe before what a spreadsheet would take for a formula.
    text = text[1:] if text.startswith(("'-", "'+", "'=", "'@")) else text
    return "" if text.lower() in _BLANK else text


def split(text: str, separators: str = ",") -> list[str]:
    """The distinct entries of a list in one cell. A backslash keeps a comma, as WooCommerce writes it."""
    parts = (part.replace("\\,", ",").strip() for part in re.split(rf"(?<!\\)[{separators}]", text))
    return list(dict.fromkeys(filter(None, parts)))


def category_path(*paths: str) -> tuple[str, ...]:
    """Paths joined end to end. A taxonomy's bare number says nothing to a shopper."""
    levels = (level.strip() for path in paths for level in re.split(r"[>\u203a\u00bb]| / ", path))
    named = {level.lower(): level for level in levels if level and not level.isdigit()}
    return tuple(level for lower, level in named.items() if lower not in ("uncategorized", "uncategorised"))


def with_variants(product: Product, variants: Sequence[Variant]) -> Product:
    """The product at the price of its cheapest variant in stock. Variants inherit its link and picture."""
    currency = next((v.currency for v in variants if v.price is not None), product.currency)
    priced = (v for v in variants if v.price is not None and v.currency == currency)
    cheapest = min(priced, key=lambda v: (not v.in_stock, v.price), default=Variant())
    only = variants[0] if len(variants) == 1 else Variant()
    url = product.url or next((v.url for v in variants if v.url), None)
    image = product.image or next((v.image for v in variants if v.image), None)
    return evolve(
        product,
        price=cheapest.price,
        was=cheapest.was,
        sku=product.sku or only.sku,
        barcode=product.barcode or only.barcode,
        currency=currency,
        url=url,
        image=image,
        variants=tuple(evolve(v, url=v.url or product.url, image=v.image or product.image) for v in variants),
    )


@define
class Source:
    shop: Shop
    now: float
    # What a table's cells are separated by, which hints at its locale.
    separator: str = ""
    decimal: str | None = None
    hidden: int = 0
    # The columns that `rows` met: as `normal` writes each -> as the file does.
    columns: dict[str, str] = field(factory=dict)
    skipped: list[Skipped] = field(factory=list)
    warnings: list[Skipped] = field(factory=list)

    def skip(self, place: str, reason: str) -> None:
        self.skipped.append(Skipped(place, reason))

    def warn(self, row: Row, name: str, problem: str) -> None:
        self.warnings.append(Skipped(row.place, f"{name.replace('_', ' ')} {row[name][:60]!r} {problem}"))

    def rows(self, records: Iterable[Record], fields: Fields, usual_decimal: str | None) -> list[Row]:
        """Name the cells of each record, and learn the decimal mark from all of their prices."""
        mapped = {normal(column): name for name, column in self.shop.columns.items()}
        ignored = set(map(normal, self.shop.ignore))
        known = {
            column: (name, rank)
            for name, columns in fields.items()
            for rank, column in enumerate(columns.split())
            if column not in mapped
        }
        known |= {column: (name, -1) for column, name in mapped.items() if name in fields}
        rows = []
        for place, cells in records:
            found, rest = [], {}
            for column, value in cells.items():
                key = normal(column)
                self.columns[key] = column
                if key in ignored or value in (None, "", []):
                    continue
                if key in known:
                    found.append((*known[key], value))
                else:
                    rest[mapped.get(key) or clean(column)] = value
            found.sort(key=lambda cell: -cell[1])
            rows.append(Row(place, {name: value for name, _, value in found}, rest))
        for setting, names in (("ignore", self.shop.ignore), ("columns", self.shop.columns.values())):
            absent = (name for name in names if normal(name) not in self.columns)
            self.warnings += (Skipped(f"catalog.{setting}", f"there is no column {n!r}") for n in absent)
        shown = amounts.decimal_mark({row[name] for row in rows for name in ("price", "sale_price")})
        self.decimal = self.shop.decimal or shown or (None if self.separator == ";" else usual_decimal)
        return rows

    def number(self, row: Row, name: str) -> float | None:
        """A rating or a count; stock may be negative."""
        if not (text := row[name]):
            return None
        # In a rating 4.333 has decimals, and in a count 4.333 has thousands.
        decimal = "," if ("," in text) == (name == "rating") else "."
        value = amounts.amount(re.sub(r"^-|\s?(?:/|out of).*", "", text), decimal)
        if value is None:
            self.warn(row, name, "is no number")
        return value and (-value if text.startswith("-") else value)

    def price(self, row: Row, name: str = "price") -> float | None:
        if not (text := row[name]):
            return None
        if isinstance(number := row.fields.get(name), float) and 0 <= number < math.inf:
            return number
        # Where cells are not separated by semicolons, nobody writes three decimals after a comma.
        grouped = "." if "," in text and self.separator != ";" else None
        try:
            value = amounts.amount(text, self.decimal or grouped)
        except amounts.Ambiguous:
            raise CatalogError(
                f"{row.place}: the price {text!r} may have decimals or thousands, and no other price settles "
                'it; set catalog.decimal to "." or ","'
            ) from None
        if value is None:
            self.warn(row, name, "is no price")
        return value

    def offer(self, row: Row, sale_dates: tuple[str, str] = ("", "")) -> Variant:
        """A variant with what every format says alike: prices, currency, SKU, barcode and picture."""
        price, sale, was = self.price(row), self.price(row, "sale_price"), self.price(row, "was")
        if sale and self._on_sale(row, *sale_dates):
            price, was = min(sale, price or sale), was or price
        signed = amounts.currency(row["price"] or row["sale_price"], self.shop.currency)
        named = row["currency"].upper()
        currency = named if re.fullmatch("[A-Z]{3}", named) else amounts.currency(named, signed)
        # Shopify lists several, each perhaps with its kind: "ean:4006381333931; upc:036000291452".
        barcode = re.sub(r"^\w+:|[;,].*", "", row.code("barcode"))
        return Variant(
            price=price,
            was=was if price and was and was > price else None,
            currency=currency,
            sku=row.code("sku") or None,
            barcode=barcode or None,
            image=self.link(row, "image"),
        )

    def link(self, row: Row, name: str) -> str | None:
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

    def _on_sale(self, row: Row, start: str, end: str) -> bool:
        try:
            first, last = (
                date.fromisoformat(day[:10].replace("/", "-")) if day else None for day in (start, end)
            )
        except ValueError:
            self.warn(row, "sale_price", "has dates that are not like 2030-01-31")
            return False
        return (first or date.min) <= date.today() <= (last or date.max)
