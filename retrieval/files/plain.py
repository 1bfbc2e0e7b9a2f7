"""Rows with ordinary column names, and Google Merchant feeds, which are such rows with fixed details.

A row is a product, unless it shares a group with others or lists `variants`. Columns that are no field of
ours are details; those that differ within a group are its options.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from attrs import evolve

from shopwalker.retrieval.files import columns, flags
from shopwalker.retrieval.files.details import details, public_tags
from shopwalker.retrieval.files.nested import DECLARED, unfolded
from shopwalker.retrieval.files.offers import in_stock, offer, with_variants
from shopwalker.retrieval.files.report import NOT_READ, CatalogError, RowProblem
from shopwalker.retrieval.files.row import CatalogRow, Record, as_text, category_path, split
from shopwalker.retrieval.files.source import FileReading, Known, ranked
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
    "sale_starts": "salestart salestarts salestartdate salefrom salepricestart salepricestartdate "
    "salepricefrom datesalepricestarts dateonsalefrom specialfromdate specialpricefromdate",
    "sale_ends": "saleend saleends saleenddate saleto saleuntil salepriceend salepriceenddate salepriceto "
    "salepriceuntil datesalepriceends dateonsaleto specialtodate specialpricetodate",
    "expires": "offerexpires availableuntil",
    "currency": "currency currencycode pricecurrency pricecurrencycode",
    "in_stock": "instock isinstock available isavailable availability stockstatus",
    "stock": "stock quantity qty inventory stockquantity stockqty stocklevel inventoryquantity",
    "published": "published ispublished visible isvisible active isactive enabled isenabled",
    "status": "status productstatus poststatus",
    "visibility": "visibility catalogvisibility",
    "hidden": "hidden ishidden archived discontinued deleted isdeleted disabled draft",
    "rating": "rating averagerating avgrating ratingrate ratingvalue ratingaverage stars",
    "rating_count": "ratingcount ratingnumber ratingscount reviewcount reviewscount numreviews reviews",
    "url": "url link producturl productlink permalink pageurl",
    "image": "imagelink image imageurl imagesrc mainimage images imageurls thumbnail picture photo img",
    "barcode": "barcode gtin ean upc isbn gtin13 ean13 gtin12 gtin14 gtin8",
}
# The attributes of Google's that are for shoppers, with our name where it is not the feed's own.
_GOOGLE_DETAILS = dict.fromkeys(["color", "colour", "size", "material", "pattern", "gender", "agegroup"], "")
_GOOGLE_DETAILS |= dict.fromkeys(["condition", "sizesystem", "sizetype", "mpn", "energyefficiencyclass"], "")
_GOOGLE_DETAILS |= {f"product{name.lower()}": name for name in ("Length", "Width", "Height", "Weight")}
_GOOGLE_DETAILS |= {"multipack": "Pack of", "unitpricingmeasure": "Contents"}
# How a platform builds a product, in a column that otherwise says what the product is.
_STRUCTURES = ("simple", "variable", "variation", "configurable", "grouped", "external", "physical")


def is_google(names: Collection[str]) -> bool:
    return all(name in names for name in ("id", "link", "availability"))


def has_prices(records: Iterable[Record]) -> bool:
    return any(normal(name) in FIELDS["price"].split() for _, cells in records for name in cells)


def products(records: Iterable[Record], source: FileReading, google: bool) -> Iterator[Product]:
    ids = [*FIELDS["id"].split(), "sku", "handle"]
    flat = [row for number, record in enumerate(records, 1) for row in unfolded(record, ids, f"row-{number}")]
    rows = source.rows(flat, _known(flat, source, google), "." if google else None)
    for index, row in enumerate(rows):
        # A database writes "no parent" as 0.
        if row.code("group") == "0":
            rows[index] = evolve(row, fields={**row.fields, "group": None})
    for name, column in source.shop.columns.items():
        if normal(column) not in source.columns and not google:
            raise CatalogError(f"catalog.columns.{name} is {column!r}, but the columns are {source.listed()}")
    if rows and not any("title" in row.fields for row in rows):
        raise CatalogError(
            f"found no product titles among the columns {source.listed()}; set catalog.columns.title"
        )
    _note_missing(source)
    for name, group in _groups(rows, source).items():
        said = [_shown(row, source) for row in group]
        shown = [row for row, own in zip(group, said, strict=True) if own]
        # A hidden parent hides its variants, and a parent is nothing without them.
        if {bool(row["group"]) for row in shown} != {bool(row["group"]) for row in group}:
            source.hidden += False in said
            continue
        product = _product(name, shown, source, google)
        if all(variant.expires and variant.expires <= source.now for variant in product.variants):
            source.hidden += 1
        else:
            yield product
    source.uses = {column.removeprefix(DECLARED): use for column, use in source.uses.items()}


def _known(records: list[Record], source: FileReading, google: bool) -> Known:
    known = ranked(FIELDS)
    if google:
        return known | {"expirationdate": ("expires", 0)}
    names = [name for name in {name: 0 for _, cells in records for name in cells} if DECLARED not in name]
    if "brand" in map(normal, names):
        # Beside a brand, this is whom the shop buys from.
        del known["vendor"]
    return columns.longer_names(names, source.shop.currency) | known


def _note_missing(source: FileReading) -> None:
    """Say so when the file has no price or no stock that we know of, but a column that may be meant."""
    found = {{"sale_price": "price", "in_stock": "stock"}.get(use, use) for use in source.uses.values()}
    for column, use in source.uses.items():
        name = columns.suggests(column) if use == NOT_READ and DECLARED not in column else None
        if name and name not in found and column not in source.shop.columns:
            found.add(name)
            advice = f"no column is read as the {name}; if {column!r} holds it, set catalog.columns.{name}"
            source.warnings.append(RowProblem("columns", advice))


def _groups(rows: list[CatalogRow], source: FileReading) -> dict[str, list[CatalogRow]]:
    groups: dict[str, list[CatalogRow]] = {}
    seen: dict[tuple[str, ...], CatalogRow] = {}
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


def _shown(row: CatalogRow, source: FileReading) -> bool | None:
    said = dict.fromkeys(("published", "status", "visibility"), flags.published)
    return source.shown(row, hidden=flags.no, **said)


def _product(name: str, rows: list[CatalogRow], source: FileReading, google: bool) -> Product:
    # A row that the others name as their parent describes them, and is not itself for sale.
    head = next((row for row in rows if not row["group"]), rows[0])
    offers = [row if head["group"] else _inheriting(row, head) for row in rows if row["group"]] or rows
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
        tags=public_tags(split(head["tags"], ",;|")),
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
        variants.append(_offer(row, label, options, source))
    return with_variants(product, variants)


def _inheriting(row: CatalogRow, parent: CatalogRow) -> CatalogRow:
    """A variant without a price has its parent's, and its parent's sale."""
    names = (
        ["currency"] if row["price"] else ["currency", "price", "was", *(n for n in FIELDS if "sale" in n)]
    )
    inherited = {name: parent.fields[name] for name in names if name in parent.fields}
    return evolve(row, fields=inherited | dict(row.fields), priced_in=row.priced_in or parent.priced_in)


def _offer(row: CatalogRow, label: str, options: dict[str, str], source: FileReading) -> Variant:
    variant = offer(row, source)
    # Either column may hold a word or a count, and a status may say "sold out".
    stocked = in_stock(row, "in_stock" if row["in_stock"] else "stock", source)
    sold_out = any(flags.in_stock(row.word(name)) is False for name in ("published", "status") if row[name])
    stocked &= variant.in_stock and not sold_out
    return evolve(variant, id=label, options=options, in_stock=stocked, url=source.link(row, "url"))


def _details(row: CatalogRow, source: FileReading, google: bool) -> dict[str, str]:
    cells = []
    for column, cell in row.rest.items():
        name = column.removeprefix(DECLARED).replace("_", " ").strip()
        if google and not (column.startswith(DECLARED) or column in source.shop.columns):
            if normal(column) not in _GOOGLE_DETAILS:
                continue
            name = _GOOGLE_DETAILS[normal(column)] or name.removeprefix("g:")
        cells.append((column, name, as_text(cell)))
    return {name.capitalize(): value for name, value in details(cells, source).items()}


def _path(row: CatalogRow, level: str) -> str:
    """A list is a path, unless its entries are paths themselves, of which the first counts."""
    entries = [as_text(entry) for entry in row.raw(level).splitlines()] or [""]
    if level == "subcategory" and entries[0] in _STRUCTURES:
        return ""
    if ">" in entries[0]:
        return re.split(r"[|;]|,(?! )", entries[0])[0]
    return ">".join(entries).replace("|", ">")


def _title(titles: list[str]) -> str:
    """What the variants' titles share: "Tee - Red, S" and "Tee - Blue, M" are "Tee"."""
    first, *others = [title for title in titles if title] or [""]
    words = [set(map(normal, title.split())) for title in others if title != first]
    if not words:
        return first
    shared = " ".join(word for word in first.split() if all(normal(word) in own for own in words))
    return shared.strip(" -\u2013\u2014,/|:(") or first
