"""Shopify's product CSV, under its older column names or today's.

Rows share a handle. The first describes the product and names its options; each row with an option value or
a price is a variant; the others only add pictures.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from urllib.parse import quote

from attrs import evolve

from shopwalker.retrieval.files import flags
from shopwalker.retrieval.files.details import details, public_tags
from shopwalker.retrieval.files.offers import in_stock, offer, with_variants
from shopwalker.retrieval.files.private import is_private
from shopwalker.retrieval.files.report import HELD_BACK
from shopwalker.retrieval.files.row import CatalogRow, Record, as_text, category_path, split
from shopwalker.retrieval.files.source import FileReading, ranked
from shopwalker.retrieval.files.text import normal, prose
from shopwalker.retrieval.product import Product, Variant

_OPTIONS = ("option1", "option2", "option3")
FIELDS = {
    "id": "handle urlhandle",
    "title": "title",
    "description": "bodyhtml description",
    "brand": "vendor",
    "taxonomy": "productcategory standardizedproducttype googleshoppinggoogleproductcategory",
    "category": "type customproducttype producttype",
    "tags": "tags",
    "published": "published publishedononlinestore",
    "status": "status",
    "sku": "variantsku sku",
    "variant_id": "variantid",
    "barcode": "variantbarcode variantbarcodes barcode barcodes",
    "price": "variantprice price",
    "was": "variantcompareatprice compareatprice",
    "tracker": "variantinventorytracker inventorytracker",
    "stock": "variantinventoryqty inventoryquantity",
    "oversell": "variantinventorypolicy continuesellingwhenoutofstock",
    "picture": "imagesrc productimageurl",
    "image": "variantimage variantimageurl",
    "rating_count": "productratingcountproductmetafieldsreviewsratingcount",
    "Gender": "googleshoppinggender",
    "Age group": "googleshoppingagegroup",
    "Condition": "googleshoppingcondition",
} | {option + part: option + part for option in _OPTIONS for part in ("name", "value")}
_DETAILS = ("Gender", "Age group", "Condition")
# "Fabric (product.metafields.custom.fabric)", or as bulk editors write it: "Metafield: custom.fabric [text]".
_METAFIELD = re.compile(
    r"(?i)(.*?)\s*(?:\(?product\.metafields\.|^metafield: ?)([\w-]+)\.([\w-]+)(?:\)| ?\[.*\])?"
)
# Where Shopify and well-known apps keep their own records.
_APPS = re.compile(
    r"(?i)app--.*|shopify--.*|mc-facebook|global|seo|reviews|spr|judgeme|loox|yotpo|okendo|stamped|internal"
    r"|private|admin"
)
# Of what the Google channel keeps, only these describe the product.
_GOOGLE_KEYS = ("color", "material", "pattern", "gender", "age_group", "condition")


def recognises(columns: Collection[str]) -> bool:
    own = ("bodyhtml", "option1value", "variantprice", "variantsku", "imagesrc", "productimageurl")
    return "urlhandle" in columns or ("handle" in columns and any(name in columns for name in own))


def products(records: Iterable[Record], source: FileReading) -> Iterator[Product]:
    groups: dict[str, list[CatalogRow]] = {}
    for row in source.rows(records, ranked(FIELDS), "."):
        # Shopify makes a missing handle from the title.
        if handle := row.code("id") or "-".join(re.findall(r"\w+", row["title"].lower())):
            groups.setdefault(handle, []).append(row)
        else:
            source.skip(row.place, "no handle and no title")
    for handle, rows in groups.items():
        head = next((row for row in rows if row["title"]), None)
        if head is None:
            for row in rows:
                source.skip(row.place, f"no row with the handle {handle!r} has a title")
        elif shown := source.shown(head, published=flags.yes, status=flags.published):
            yield _product(handle, head, rows, source)
        else:
            source.hidden += shown is False


def _product(handle: str, head: CatalogRow, rows: list[CatalogRow], source: FileReading) -> Product:
    offers = [row for row in rows if row["option1value"] or row["price"] or row["sku"]] or [head]
    names = {option: head[option + "name"] or "Title" for option in _OPTIONS}
    tags = split(head["tags"])
    for option in [option for option, name in names.items() if name.lower() == "title"]:
        # "Title" is the option of a product that has none, though shops do put values in it.
        values = {row[option + "value"] for row in offers}
        if len(values) > 1:
            names[option] = "Option"
        else:
            del names[option]
            tags += values - {"", "Default Title", "Default", head["title"], *tags}
    description, features = prose(head.raw("description"))
    product = Product(
        id=handle,
        title=head["title"],
        features=features,
        description=description,
        categories=category_path(head["taxonomy"], head["category"]),
        details=_details(head, set(map(normal, names.values())), source),
        tags=public_tags(tags),
        brand=head["brand"] or None,
        currency=source.shop.currency,
        rating_count=max(0, int(source.number(head, "rating_count") or 0)),
        url=source.page(f"products/{quote(handle)}"),
        image=next(filter(None, (source.link(row, "picture") for row in rows)), None),
    )
    return with_variants(product, list(_variants(product, offers, names, source)))


def _details(head: CatalogRow, options: Collection[str], source: FileReading) -> dict[str, str]:
    cells = []
    for column, cell in head.rest.items():
        if column in source.shop.columns:
            cells.append((column, column, _value(cell)))
        elif found := _METAFIELD.fullmatch(column):
            label, namespace, key = found.groups()
            if _APPS.fullmatch(namespace) or ("google" in namespace.lower() and key not in _GOOGLE_KEYS):
                continue
            if is_private(namespace) or is_private(key):
                source.uses[column] = HELD_BACK
            else:
                cells.append((column, label.rpartition(": ")[2] or key.replace("_", " "), _value(cell)))
    found_details = {name: head[name] for name in _DETAILS if head[name]} | details(cells, source)
    return {name: value for name, value in found_details.items() if normal(name) not in options}


def _value(cell: str) -> str:
    """A metafield holds text, a list with semicolons, or JSON: a list, a measure or rich text."""
    if not cell.startswith(("{", "[")):
        return ", ".join(split(as_text(cell if "<" in cell else cell.replace("\n", ";")), ";"))
    try:
        return _from_json(json.loads(cell))
    except (ValueError, RecursionError):
        return as_text(cell)


def _from_json(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_from_json, value)))
    if not isinstance(value, dict):
        return as_text(value)
    if isinstance(children := value.get("children"), list):
        return " ".join(filter(None, map(_from_json, children)))
    return f"{as_text(value.get('value'))} {as_text(value.get('unit')).lower()}".strip()


def _variants(
    product: Product, rows: list[CatalogRow], names: Mapping[str, str], source: FileReading
) -> Iterator[Variant]:
    places: dict[tuple[str, ...], str] = {}
    skus = Counter(row.code("sku") for row in rows)
    for row in rows:
        options = {name: row[option + "value"] for option, name in names.items() if row[option + "value"]}
        values, sku = tuple(options.values()), row.code("sku")
        if (first := places.setdefault(values or (sku,), row.place)) != row.place:
            source.skip(row.place, f"repeats the variant of {product.id!r} on {first}")
            continue
        # The quantity is blank for a shop with several locations, and means nothing while untracked.
        oversold = row.word("oversell") in {"continue", *flags.YES}
        number = row.code("variant_id")
        yield evolve(
            offer(row, source),
            id=(sku if skus[sku] == 1 else "") or " / ".join(values) or sku or product.id,
            options=options,
            in_stock=not row["tracker"] or oversold or in_stock(row, "stock", source),
            url=f"{product.url}?variant={number}" if product.url and number.isdigit() else None,
        )
