"""What every format says alike about a thing for sale: its dated prices, its stock and its codes."""

import itertools
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from attrs import evolve

from shopwalker.retrieval.files import amounts, flags
from shopwalker.retrieval.files.report import CatalogError
from shopwalker.retrieval.files.row import CatalogRow
from shopwalker.retrieval.files.source import FileReading
from shopwalker.retrieval.prices import at_cheapest, variant_at
from shopwalker.retrieval.product import DatedPrice, Product, Variant

UNCLEAR_STOCK = "is not understood, so it counts as sold out"
_DAYS = ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y")


def offer(row: CatalogRow, source: FileReading) -> Variant:
    """The variant at the price that holds now."""
    price, sale, was = (_price(row, name, source) for name in ("price", "sale_price", "was"))
    schedule = [_dated(0, price, was)]
    if sale and (period := _sale_period(row, source)):
        start, end = period
        schedule += [_dated(start, min(sale, price or sale), was or price), _dated(end, price, was)]
    # A sale without a start replaces the usual price, and one without an end never gives way to it.
    schedule = list({each.since: each for each in schedule if each.since < math.inf}.values())
    signed = amounts.currency(row["price"] or row["sale_price"], source.shop.currency)
    named = row["currency"].upper() or row.priced_in
    variant = Variant(
        price=schedule[0].price,
        was=schedule[0].was,
        schedule=tuple(schedule) if len(schedule) > 1 else (),
        expires=expiry(row, source),
        currency=named if re.fullmatch("[A-Z]{3}", named) else amounts.currency(named, signed),
        sku=row.code("sku") or None,
        barcode=_barcode(row.code("barcode")) or None,
        image=source.link(row, "image"),
    )
    return variant_at(variant, source.now)


def in_stock(row: CatalogRow, name: str, source: FileReading) -> bool:
    """What a word or a count says. A blank cell is stock that the shop does not track."""
    if not row[name] and not row.raw(name).startswith("#"):
        return True
    if row[name].isdecimal():
        return float(row[name]) > 0
    said, count = flags.in_stock(row.word(name).rpartition("schema.org/")[2]), amounts.count(row[name])
    if said is None and count is None:
        source.warn(row, name, UNCLEAR_STOCK)
    return said is not False and (bool(said) if count is None else count > 0)


def expiry(row: CatalogRow, source: FileReading) -> float | None:
    try:
        return _moment(row["expires"], source, day_end=True)
    except ValueError:
        source.warn(row, "expires", "is not a date like 2030-01-31")
        return None


def with_variants(product: Product, variants: Sequence[Variant]) -> Product:
    """The product at the price of its cheapest variant in stock. Variants inherit its link and picture."""
    only = variants[0] if len(variants) == 1 else Variant()
    whole = evolve(
        product,
        sku=product.sku or only.sku,
        barcode=product.barcode or only.barcode,
        url=product.url or next((v.url for v in variants if v.url), None),
        image=product.image or next((v.image for v in variants if v.image), None),
        variants=tuple(_inheriting(v, product) if product.url or product.image else v for v in variants),
    )
    return at_cheapest(whole)


def _inheriting(variant: Variant, product: Product) -> Variant:
    return evolve(variant, url=variant.url or product.url, image=variant.image or product.image)


def _barcode(text: str) -> str:
    """The first of several, without its kind ("ean:4006381333931; upc:…") or a spreadsheet's thousands."""
    if re.fullmatch(r"\d{1,3}(?:[,. ]\d{3})+", text):
        return re.sub(r"\D", "", text)
    return re.sub(r"^\w+:|[;,].*", "", text)


def _dated(since: float, price: float | None, was: float | None) -> DatedPrice:
    return DatedPrice(since, price, was if price and was and was > price else None)


def _price(row: CatalogRow, name: str, source: FileReading) -> float | None:
    if not (text := row[name]):
        return None
    if isinstance(number := row.fields.get(name), float) and 0 <= number < math.inf:
        return number
    # Where cells are not separated by semicolons, nobody writes three decimals after a comma.
    grouped = "." if "," in text and source.separator != ";" else None
    try:
        value = amounts.amount(text, source.decimal or grouped)
    except amounts.AmbiguousAmount:
        raise CatalogError(
            f"{row.place}: the price {text!r} may have decimals or thousands, and no other price settles "
            'it; set catalog.decimal to "." or ","'
        ) from None
    if value is None:
        source.warn(row, name, "is no price")
    return value


def _sale_period(row: CatalogRow, source: FileReading) -> tuple[float, float] | None:
    first, _, last = row["sale_dates"].partition("/")
    try:
        start = _moment(first or row["sale_starts"], source) or 0
        end = _moment(last or row["sale_ends"], source, day_end=True) or math.inf
    except ValueError:
        source.warn(row, "sale_price", "has dates that are not like 2030-01-31, so it is not used")
        return None
    return (max(start, 0), end) if max(start, 0) < end else None


def _moment(text: str, source: FileReading, day_end: bool = False) -> float | None:
    """Without a zone, a date is the shop's own time, or else this machine's."""
    if not (text := text.strip()) or text.startswith("0000"):
        return None
    moment = _date(text)
    # "Never" is often written as the year 9999, past which no date can be reckoned.
    moment = moment.replace(year=min(max(moment.year, 1972), 2996))
    if day_end and not re.search(r"\d:\d|T\d", text):
        moment += timedelta(days=1)
    if not moment.tzinfo and source.shop.timezone:
        moment = moment.replace(tzinfo=ZoneInfo(source.shop.timezone))
    return moment.timestamp()


def _date(text: str) -> datetime:
    """In ISO 8601, or as a spreadsheet writes it back if that can mean only one day."""
    with suppress(ValueError):
        # WooCommerce writes the hour with one digit.
        return datetime.fromisoformat(re.sub(r"(?<=[ T])(?=\d:)", "0", text.replace("/", "-")))
    meanings = set()
    for day, hour in itertools.product(_DAYS, ("", " %H:%M", " %H:%M:%S")):
        with suppress(ValueError):
            meanings.add(datetime.strptime(text, day + hour))
    if len(meanings) != 1:
        raise ValueError(text)
    return meanings.pop()
