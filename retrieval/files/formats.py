"""One file read: which kind of file it is, and which format its rows have."""

import codecs
import gzip
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from shopwalker.retrieval.files import (
    benchmark,
    csv_records,
    json_records,
    plain,
    shopify,
    translated,
    woocommerce,
    xml_records,
)
from shopwalker.retrieval.files.offers import UNCLEAR_STOCK
from shopwalker.retrieval.files.platforms import platform_of
from shopwalker.retrieval.files.report import CatalogError, FileReport, RowProblem
from shopwalker.retrieval.files.row import Record
from shopwalker.retrieval.files.settings import ShopFileSettings
from shopwalker.retrieval.files.source import FileReading
from shopwalker.retrieval.files.text import normal
from shopwalker.retrieval.product import Product

_COLUMNS = {
    column
    for format in (plain, shopify, woocommerce)
    for columns in format.FIELDS.values()
    for column in columns.split()
}
_GZIP = b"\x1f\x8b"
# What a file's first bytes show that it is, when that is no catalog.
_NO_CATALOG = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or a zip archive; save or unpack it as CSV",
    (b"BZh9", b"\xfd7zXZ", b"(\xb5/\xfd", b"7z\xbc\xaf", b"Rar!", _GZIP): "an archive; unpack it first",
    (b"%PDF-",): "a PDF; export the products as CSV",
    (b"SQLite format",): "a database; export the products as CSV",
    (b"<!DOCTYPE html", b"<!doctype html", b"<html"): "a web page; the download may have failed",
}
_MARKS = {codecs.BOM_UTF8: "utf-8-sig", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}


def read_file(path: Path, shop: ShopFileSettings, now: float) -> tuple[list[Product], FileReport]:
    source = FileReading(shop, now)
    name = path.name.lower()
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
        kind, records = _records(file, Path(name.removesuffix(".gz")).suffix, source)
        format, found = _products(kind, records, source)
        products = list(found)
    skipped = sorted(source.skipped, key=lambda row: list(map(int, re.findall(r"\d+", row.place))))
    if not products:
        causes = [f"{source.hidden} unpublished or hidden"] if source.hidden else []
        causes += [f"{len(skipped)} skipped, first {row.place}: {row.reason}" for row in skipped[:1]]
        raise CatalogError("; ".join(["holds no products", *causes]))
    variants = [variant for product in products for variant in product.variants]
    unclear = next((each for each in source.warnings if each.reason.endswith(UNCLEAR_STOCK)), None)
    if unclear and not any(variant.in_stock for variant in variants):
        raise CatalogError(
            f"nothing is in stock; {unclear.place}: {unclear.reason}; write yes, no or a count, or list the "
            "column under catalog.ignore"
        )
    counts = len(products), len(variants), source.hidden
    return products, FileReport(
        str(path), format, *counts, tuple(skipped), tuple(source.warnings), source.uses
    )


def _records(
    file: gzip.GzipFile | io.BufferedReader, suffix: str, source: FileReading
) -> tuple[str, Iterator[Record]]:
    head = file.read(4096)
    file.seek(0)
    # The first mark tells the kind in any encoding, once spaces, zeros and a byte-order mark are passed.
    first = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if not first:
        raise CatalogError("the file is empty")
    for signs, what in _NO_CATALOG.items():
        if head.lstrip().startswith(signs):
            raise CatalogError(what)
    # A byte-order mark is the file's own word on its encoding, which outranks a setting made for another.
    marked = next((encoding for mark, encoding in _MARKS.items() if head.startswith(mark)), None)
    if first == b"<":
        # XML allows nothing before its declaration, but templates often leave a blank line there.
        file.seek(len(head) - len(head.lstrip()))
        return "xml", xml_records.records(file, None if marked else source.shop.encoding)
    text = io.TextIOWrapper(file, marked or source.shop.encoding or "utf-8")
    if suffix in (".jsonl", ".ndjson") and first != b"[":
        return "jsonl", json_records.line_records(text, source)
    if suffix == ".json" or (first in b"[{" and suffix not in (".csv", ".tsv")):
        return "json", json_records.document_records(text, source)
    return "csv", csv_records.records(text, source, _COLUMNS | set(map(normal, source.shop.columns.values())))


def _products(kind: str, records: Iterator[Record], source: FileReading) -> tuple[str, Iterator[Product]]:
    # Several rows decide, so that one bad row at the top does not.
    top = list(islice(records, 20))
    records = chain(top, records)
    columns = {normal(name) for _, cells in top for name in cells}
    if kind != "csv" and any(benchmark.ID in cells for _, cells in top):
        return "benchmark", benchmark.products(records, source)
    if kind == "csv" and (platform := platform_of(columns)):
        if not source.shop.columns:
            raise CatalogError(
                f"seems to be an export of {platform}, whose variants, prices and drafts would be misread; "
                "use the shop's Google Merchant feed instead, or, if each row is one product, name its "
                "columns under catalog.columns"
            )
        source.warnings.append(
            RowProblem("catalog.columns", f"an export of {platform} is read as a plain table")
        )
        return kind, plain.products(records, source, google=False)
    if kind == "csv" and shopify.recognises(columns):
        return "shopify", shopify.products(records, source)
    if kind == "csv" and woocommerce.recognises(columns):
        return "woocommerce", woocommerce.products(records, source)
    if kind == "csv" and not plain.has_prices(top) and (typed := translated.type_column(top)):
        return "woocommerce", woocommerce.products(translated.in_english(records, source, typed), source)
    google = plain.is_google(columns)
    return "google" if google else kind, plain.products(records, source, google)
