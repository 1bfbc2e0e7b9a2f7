"""One file read: which kind of file it is, and which format its rows have."""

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
    woocommerce,
    xml_records,
)
from shopwalker.retrieval.files.report import CatalogError, Report
from shopwalker.retrieval.files.settings import Shop
from shopwalker.retrieval.files.source import Record, Source
from shopwalker.retrieval.files.text import normal
from shopwalker.retrieval.product import Product

_COLUMNS = {
    column
    for format in (plain, shopify, woocommerce)
    for columns in format.FIELDS.values()
    for column in columns.split()
}
_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_file(path: Path, shop: Shop, now: float) -> tuple[list[Product], Report]:
    source = Source(shop, now)
    name = path.name.lower()
    with gzip.GzipFile(path) if name.endswith(".gz") else path.open("rb") as file:
        kind, records = _records(file, Path(name.removesuffix(".gz")).suffix, source)
        format, found = _products(kind, records, source)
        products = list(found)
    skipped = sorted(source.skipped, key=lambda row: list(map(int, re.findall(r"\d+", row.place))))
    if not products:
        causes = [f"{source.hidden} unpublished or hidden"] if source.hidden else []
        causes += [f"{len(skipped)} skipped, first {row.place}: {row.reason}" for row in skipped[:1]]
        raise CatalogError("; ".join(["holds no products", *causes]))
    variants = sum(len(product.variants) for product in products)
    report = Report(
        str(path), format, len(products), variants, source.hidden, tuple(skipped), tuple(source.warnings)
    )
    return products, report


def _records(
    file: gzip.GzipFile | io.BufferedReader, suffix: str, source: Source
) -> tuple[str, Iterator[Record]]:
    head = file.read(4096)
    file.seek(0)
    # The first mark tells the kind in any encoding, once spaces, zeros and a byte-order mark are passed.
    first = head.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if not first:
        raise CatalogError("the file is empty")
    if head.startswith(_PACKED):
        raise CatalogError("a workbook or a zip archive; save or unpack it as CSV")
    if first == b"<":
        # XML allows nothing before its declaration, but templates often leave a blank line there.
        file.seek(len(head) - len(head.lstrip()))
        return "xml", xml_records.records(file, source)
    text = io.TextIOWrapper(file, source.shop.encoding or "utf-8-sig")
    if suffix in (".jsonl", ".ndjson") and first != b"[":
        return "jsonl", json_records.line_records(text, source)
    if suffix == ".json" or (first in b"[{" and suffix not in (".csv", ".tsv")):
        return "json", json_records.document_records(text, source)
    return "csv", csv_records.records(text, source, _COLUMNS | set(map(normal, source.shop.columns.values())))


def _products(kind: str, records: Iterator[Record], source: Source) -> tuple[str, Iterator[Product]]:
    # Several rows decide, so that one bad row at the top does not.
    top = list(islice(records, 20))
    records = chain(top, records)
    columns = {normal(name) for _, cells in top for name in cells}
    if kind != "csv" and any(benchmark.ID in cells for _, cells in top):
        return "benchmark", benchmark.products(records, source)
    if kind == "csv" and shopify.recognises(columns):
        return "shopify", shopify.products(records, source)
    if kind == "csv" and woocommerce.recognises(columns):
        return "woocommerce", woocommerce.products(records, source)
    google = plain.is_google(columns)
    return "google" if google else kind, plain.products(records, source, google)
