"""Rows with ordinary column names, and Google Merchant feeds, which are such rows with fixed details.

A row is a product, unless it shares a group with others or lists `variants`. Columns that are no field of
ours are details; those that differ within a group are its options.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from attrs import evolve

from shopwalker.retrieval.files.nested import DETAIL, unfolded
from shopwalker.retrieval.files.report import CatalogError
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

FIELDS = {
    "id": "id productid itemid offerid parentasin asin productcode itemcode itemnumber itemno articlenumber",
    "sku": "variantid sku variantsku productsku skuid skucode",
    "group": "itemgroupid parentid parentsku",
    "title": "title producttitle productname name itemname itemtitle displayname productdisplayname product "
    "item structuredtitlecontent",
    "description": "description productdescription itemdescription longdescription bodyhtml descriptionhtml "
    "desc details structureddescriptioncontent",
    "summary": "shortdescription summary",
    "features": "features producthighlight producthighlights highlights bullets bulletpoints keyfeatures",
    "taxonomy": "googleproductcategory maincategory mastercategory",
    "category": "categories category categorypath productcategory categoryname breadcrumbs",
    "subcategory": "producttype subcategory articletype type",
    "tags": "tags keywords labels",
    "brand": "brand brandname productbrand vendor manufacturer maker store",
    "price": "price priceamount pricevalue productprice sellingprice currentprice unitprice regularprice "
    "retailprice listprice",
    "sale_price": "saleprice discountprice discountedprice specialprice finalprice",
    "was": "compareatprice wasprice oldprice originalprice previousprice initialprice",
    "sale_dates": "salepriceeffectivedate",
    "currency": "currency currencycode pricecurrency pricecurrencycode",
    "in_stock": "instock isinstock available isavailable availability stockstatus",
    "stock": "stock quantity qty inventory stockquantity stockqty stocklevel inventoryquantity",
    "published": "published ispublished visible visibility active isactive enabled status",
    "hidden": "hidden ishidden archived discontinued",
    "rating": "rating averagerating avgrating ratingrate ratingvalue ratingaverage stars",
    "rating_count": "ratingcount ratingnumber ratingscount reviewcount reviewscount numreviews reviews",
    "url": "url link producturl productlink permalink pageurl",
    "image": "imagelink image imageurl imagesrc mainimage images imageurls thumbnail picture photo img",
    "barcode": "barcode gtin ean upc isbn gtin13 ean13 gtin12 gtin14 gtin8",
}
_GOOGLE_DETAILS = {"color", "colour", "size", "material", "pattern", "gender", "agegroup", "condition"}
_GOOGLE_DETAILS |= {"sizesystem", "sizetype", "mpn", "productweight", "energyefficiencyclass"}
# Words that mark a column as the shop's own business, or as bookkeeping.
_PRIVATE = {"cost", "margin", "profit", "wholesale", "supplier", "price", "tax", "taxable", "inventory"}
_PRIVATE |= {"shipping", "fulfillment", "seo", "meta", "slug", "unnamed", "created", "updated", "modified"}
_PRIVATE |= {"published", "warehouse", "private"}
_SOLD_OUT = re.compile(r"outofstock|soldout|unavailable|notavailable|notinstock|discontinued|^oos$|^-\d")
_UNPUBLISHED = NO | {"draft", "archived", "deleted", "hidden", "private", "inactive", "disabled"}
_UNPUBLISHED |= {"unpublished"}


def is_google(columns: Collection[str]) -> bool:
    return all(name in columns for name in ("id", "link", "availability"))


def products(records: Iterable[Record], source: Source, google: bool) -> Iterator[Product]:
    ids = [*FIELDS["id"].split(), "sku", "handle"]
    flat = [row for number, record in enumerate(records, 1) for row in unfolded(record, ids, f"row-{number}")]
    rows = source.rows(flat, FIELDS, "." if google else None)
    for index, row in enumerate(rows):
        # A database writes "no parent" as 0.
        if row.code("group") == "0":
            rows[index] = evolve(row, fields={**row.fields, "group": None})
    listed = ", ".join(repr(name[:40]) for name in list(source.columns.values())[:30])
    for name, column in source.shop.columns.items():
        if normal(column) not in source.columns and not google:
            raise CatalogError(f"catalog.columns.{name} is {column!r}, but the columns are {listed}")
    if rows and not any("title" in row.fields for row in rows):
        raise CatalogError(f"found no product titles among the columns {listed}; set catalog.columns.title")
    for name, group in _groups(rows, source).items():
        # A hidden parent hides its variants, and a parent is nothing without them.
        shown = [row for row in group if _published(row)]
        if {bool(row["group"]) for row in shown} == {bool(row["group"]) for row in group}:
            yield _product(name, shown, source, google)
        else:
            source.hidden += 1


def _groups(rows: list[Row], source: Source) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    seen: dict[tuple[str, ...], Row] = {}
    parents = {row.code("group") for row in rows} - {""}
    for number, row in enumerate(rows, 1):
        own = row.code("id") or row.code("sku")
        group = row.code("group") or (row.code("sku") if row.code("sku") in parents else "")
        name = group or own or f"row-{number}"
        # Without an id, only the very same row is a repeat.
        mark = (row["group"], row.code("id"), row.code("sku") if own else repr((row.fields, row.rest)))
        kind = [as_text(v) for k, v in row.rest.items() if normal(k) in ("size", "color", "colour")]
        first = seen.setdefault(mark, row)
        if first["title"] == row["title"]:
            # One id over several sizes or colours is a product with its variants.
            first = seen.setdefault((*mark, "", *kind), row)
        if first is not row:
            source.skip(
                row.place, f"repeats the id {own!r} of {first.place}" if own else f"repeats {first.place}"
            )
        elif row is rows[-1] and re.fullmatch(r"(grand |sub)?totals?:?|sum", row["title"].lower()):
            source.skip(row.place, "a total, not a product")
        else:
            groups.setdefault(name, []).append(row)
    for name in [name for name, members in groups.items() if not any(row["title"] for row in members)]:
        for row in groups.pop(name):
            source.skip(row.place, "no title")
    return groups


def _published(row: Row) -> bool:
    return row.word("published") not in _UNPUBLISHED and row.word("hidden") not in ("true", "1", "yes", "y")


def _product(name: str, rows: list[Row], source: Source, google: bool) -> Product:
    # A row that the others name as their parent describes them, and is not itself for sale.
    head = next((row for row in rows if not row["group"]), rows[0])
    inherited = {name: value for name, value in head.fields.items() if name in ("price", "currency")}
    inherited = {} if head["group"] else inherited
    offers = [evolve(row, fields=inherited | dict(row.fields)) for row in rows if row["group"]] or rows
    cells = [_details(row, source, google) for row in offers]
    shared = {key: value for key, value in cells[0].items() if all(c.get(key) == value for c in cells)}
    varied = {key for own in cells for key in own if key not in shared}
    description, items = prose(*dict.fromkeys(map(head.raw, ("summary", "description"))))
    listed = isinstance(head.fields.get("features"), list) or "\n" in head.raw("features")
    features = sum(prose(head.raw("features")), ()) if listed else split(head["features"], "|;")
    parent = {} if head in offers else _details(head, source, google)
    paths = [_path(head, level) for level in ("taxonomy", "category", "subcategory")]
    product = Product(
        id=name,
        title=(head["title"] if head not in offers else "") or _title([row["title"] for row in rows]),
        features=(*features, *items),
        description=description,
        categories=category_path(*paths),
        details={k: v for k, v in parent.items() if k not in varied} | shared,
        tags=tuple(split(head["tags"], ",;|")),
        brand=head["brand"] or None,
        currency=source.shop.currency,
        rating=source.number(head, "rating"),
        rating_count=max(0, int(source.number(head, "rating_count") or 0)),
        sku=None if head in offers else head.code("sku") or None,
        url=None if head in offers else source.link(head, "url"),
        image=None if head in offers else source.link(head, "image"),
    )
    variants = []
    labels = Counter(row.code("sku") or row.code("id") for row in offers)
    for row, own in zip(offers, cells, strict=True):
        options = {key: value for key, value in own.items() if key in varied and normal(key) != "mpn"}
        label = row.code("sku") or row.code("id")
        if not label or labels[label] > 1:
            label = " / ".join(options.values()) or label or name
        variants.append(evolve(_offer(row, source), id=label, options=options))
    return with_variants(product, variants)


def _offer(row: Row, source: Source) -> Variant:
    start, _, end = row["sale_dates"].partition("/")
    # Either column may hold a word or a count; schema.org writes its words as addresses.
    said = (row.word("in_stock") or row.word("stock")).rpartition("/")[2]
    in_stock = not (said in NO or _SOLD_OUT.search(said) or _SOLD_OUT.search(row.word("published")))
    return evolve(source.offer(row, (start, end.strip())), in_stock=in_stock, url=source.link(row, "url"))


def _details(row: Row, source: Source, google: bool) -> dict[str, str]:
    details = {}
    for column, cell in row.rest.items():
        public = normal(column) in _GOOGLE_DETAILS if google else not _private(column)
        value = as_text(cell)
        named = column.startswith(DETAIL) or column in source.shop.columns
        if value and (public or named) and not re.match(r"\w+://", value):
            details[column.removeprefix(DETAIL).replace("_", " ").strip().capitalize()] = value
    return details


@lru_cache(maxsize=1024)
def _private(column: str) -> bool:
    return any(word.lower() in _PRIVATE for word in re.findall(r"[A-Z]+(?![a-z])|[^\W_][^\W_A-Z]*", column))


def _path(row: Row, level: str) -> str:
    """A list is a path, unless its entries are paths themselves, of which the first counts."""
    entries = [as_text(entry) for entry in row.raw(level).splitlines()] or [""]
    if ">" in entries[0]:
        return re.split(r"[|;]|,(?! )", entries[0])[0]
    return ">".join(entries).replace("|", ">")


def _title(titles: list[str]) -> str:
    """What the variants' titles share: "Tee - Red, S" and "Tee - Blue, M" are "Tee"."""
    first, *others = [title for title in titles if title] or [""]
    words = [set(map(normal, title.split())) for title in others if title != first]
    shared = " ".join(word for word in first.split() if all(normal(word) in own for own in words))
    return (shared.strip(" -\u2013\u2014,/|:(") if words else shared) or first
