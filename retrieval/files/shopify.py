"""Shopify's product CSV, under its older column names or today's.

Rows share a handle. The first describes the product and names its options; each row with an option value or
a price is a variant; the others only add pictures.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from urllib.parse import quote

from attrs import evolve

from shopwalker.retrieval.files.source import (
    NO,
    Record,
    Row,
    Source,
    as_text,
    category_path,
    split,
    with_variants,
)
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
# Other namespaces belong to apps, and hold nothing for shoppers.
_METAFIELD = re.compile(
    r"(.*?)\s*\(?product\.metafields\.(?:shopify|custom|descriptors|facts|my_fields|specs)\.([\w-]+)\)?", re.I
)


def recognises(columns: Collection[str]) -> bool:
    own = ("bodyhtml", "option1value", "variantprice", "variantsku", "imagesrc", "productimageurl")
    return "urlhandle" in columns or ("handle" in columns and any(name in columns for name in own))


def products(records: Iterable[Record], source: Source) -> Iterator[Product]:
    groups: dict[str, list[Row]] = {}
    for row in source.rows(records, FIELDS, "."):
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
        elif head.word("published") in NO or head.word("status") in ("draft", "archived", "unlisted"):
            source.hidden += 1
        else:
            yield _product(handle, head, rows, source)


def _product(handle: str, head: Row, rows: list[Row], source: Source) -> Product:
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
        details=_details(head, set(map(normal, names.values()))),
        tags=tuple(tags),
        brand=head["brand"] or None,
        currency=source.shop.currency,
        rating_count=max(0, int(source.number(head, "rating_count") or 0)),
        url=source.page(f"products/{quote(handle)}"),
        image=next(filter(None, (source.link(row, "picture") for row in rows)), None),
    )
    return with_variants(product, list(_variants(product, offers, names, source)))


def _details(head: Row, options: Collection[str]) -> dict[str, str]:
    details = {name: head[name] for name in _DETAILS if head[name]}
    for column, cell in head.rest.items():
        value = as_text(cell.replace("\n", ";") if "<" not in cell else cell)
        if (found := _METAFIELD.fullmatch(column)) and value and not re.match(r"[{\[]|\w+://", value):
            details[found[1] or found[2].replace("_", " ")] = ", ".join(split(value, ";"))
    return {name: value for name, value in details.items() if normal(name) not in options}


def _variants(
    product: Product, rows: list[Row], names: Mapping[str, str], source: Source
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
        stock = source.number(row, "stock") if row["tracker"] else None
        number = row.code("variant_id")
        yield evolve(
            source.offer(row),
            id=(sku if skus[sku] == 1 else "") or " / ".join(values) or sku or product.id,
            options=options,
            in_stock=stock is None or stock > 0 or row.word("oversell") in ("continue", "true"),
            url=f"{product.url}?variant={number}" if product.url and number.isdigit() else None,
        )
