"""WooCommerce's product CSV. A variation is a row of its own that names its parent by SKU or as id:123."""

import itertools
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from urllib.parse import urlencode

from attrs import evolve

from shopwalker.retrieval.files import flags
from shopwalker.retrieval.files.details import details, public_tags
from shopwalker.retrieval.files.offers import in_stock, offer, with_variants
from shopwalker.retrieval.files.report import DETAIL, HELD_BACK
from shopwalker.retrieval.files.row import CatalogRow, Record, as_text, category_path, split
from shopwalker.retrieval.files.source import FileReading, ranked
from shopwalker.retrieval.files.text import normal, prose
from shopwalker.retrieval.prices import moments, variant_at
from shopwalker.retrieval.product import DatedPrice, Product, Variant

FIELDS = {
    "id": "id",
    "type": "type",
    "sku": "sku",
    "barcode": "gtinupceanorisbn",
    "title": "name",
    "published": "published",
    "visibility": "visibilityincatalog visibilityincatalogue",
    "summary": "shortdescription",
    "description": "description",
    "sale_starts": "datesalepricestarts",
    "sale_ends": "datesalepriceends",
    "in_stock": "instock",
    "stock": "stock",
    "backorders": "backordersallowed",
    "sale_price": "saleprice",
    "price": "regularprice",
    "category": "categories",
    "tags": "tags",
    "brand": "brands brand",
    "image": "images",
    "group": "parent",
    "members": "groupedproducts",
    "url": "externalurl",
}
_ATTRIBUTE = re.compile(r"(attribute\d+)name")
_MEASURE = re.compile(r"(?i)(?:weight|length|width|height) ?\(\w+\)")
_SHORTCODE = re.compile(r"\[/?(?:[a-z]+_\w+|caption|gallery|embed|video)\b[^\[\]]*\]")
# Past this, a variation's "any" options stay unspoken instead of becoming a variant each.
_COMBINATIONS = 1000


def recognises(columns: Collection[str]) -> bool:
    own = ("visibilityincatalog", "isfeatured", "attribute1name", "attribute1values")
    typed = "regularprice" in columns and ("type" in columns or "categories" in columns)
    return "name" in columns and "price" not in columns and (typed or any(name in columns for name in own))


def products(records: Iterable[Record], source: FileReading) -> Iterator[Product]:
    named: dict[str, CatalogRow] = {}
    parents: list[CatalogRow] = []
    variations: list[CatalogRow] = []
    for row in source.rows(records, ranked(FIELDS), "."):
        names = [name for name in (row["id"] and f"id:{row.code('id')}", row.code("sku")) if name]
        is_variation = "variation" in row.word("type")
        if names and names[0] in named:
            source.skip(row.place, f"repeats {names[0]!r} of {named[names[0]].place}")
        elif not (is_variation or row["title"]):
            source.skip(row.place, "no name")
        else:
            (variations if is_variation else parents).append(row)
            # A variation without a SKU of its own is exported with its parent's.
            named |= {
                name: row for name in names if name not in named and (name[:3] == "id:" or not is_variation)
            }
    children: dict[str, list[CatalogRow]] = {}
    for row in variations:
        parent = named.get(row.code("group")) or named.get(f"id:{row.code('group')}")
        if parent is None or "variation" in parent.word("type"):
            source.skip(row.place, f"its parent {row['group']!r} is not in the file")
        elif source.shown(row, published=_published):
            children.setdefault(parent.place, []).append(row)
    read = {}
    for number, row in enumerate(parents, 1):
        if shown := source.shown(row, published=_published):
            read[row.place] = _product(row, number, children.get(row.place, []), source)
        source.hidden += shown is False
    for row in parents:
        if product := read.get(row.place):
            # A product that the catalog hides is still sold as a member of a group.
            members = (read.get(named[name].place) for name in split(row["members"]) if name in named)
            if shown := source.shown(row, visibility=flags.published):
                yield _grouped(product, [v for member in members if member for v in member.variants], source)
            source.hidden += shown is False
    source.uses = {name: use for name, use in source.uses.items() if not re.match(r"(?i)attribute \d", name)}


def _published(word: str) -> bool | None:
    return False if word in ("-1", "2") else flags.published(word)


def _grouped(product: Product, members: list[Variant], source: FileReading) -> Product:
    """A group costs what its cheapest member in stock does, at any moment."""
    priced = [member for member in members if member.price is not None]
    if not priced:
        return product
    priced = [member for member in priced if member.in_stock] or priced
    schedule = []
    for since in (0, *moments(priced)):
        cheapest = min((variant_at(member, since) for member in priced), key=lambda v: v.price or math.inf)
        schedule.append(DatedPrice(since, cheapest.price, cheapest.was))
    group = evolve(product.variants[0], schedule=tuple(schedule), in_stock=priced[0].in_stock)
    return with_variants(product, [variant_at(group, source.now)])


def _product(row: CatalogRow, number: int, variations: list[CatalogRow], source: FileReading) -> Product:
    attributes = {name: split(values) for name, values, *_ in _attributes(row) if values}
    # Of several categories the deepest is the path, and the others are tags.
    paths = sorted(map(category_path, split(row["category"])), key=len, reverse=True) or [()]
    others = [level for path in paths[1:] for level in path if level not in paths[0]]
    texts = (_SHORTCODE.sub("", row.raw(name)).replace("\\n", "\n") for name in ("summary", "description"))
    description, features = prose(*texts)
    own = _offer(row, row, source)
    page = source.page(f"?post_type=product&p={row.code('id')}") if row.code("id").isdigit() else None
    variants = list(_variations(row, attributes, variations, page, source))
    varied = {name for variant in variants for name in variant.options}
    product = Product(
        id=row.code("id") or row.code("sku") or f"row-{number}",
        title=row["title"],
        features=features,
        description=description,
        categories=paths[0],
        details=_details(row, variations, varied, source),
        tags=public_tags(dict.fromkeys(split(row["tags"]) + others)),
        brand=next(iter(split(row["brand"])), "").rpartition(">")[2].strip() or None,
        currency=source.shop.currency,
        url=source.link(row, "url") or page,
        image=own.image,
        sku=own.sku,
        barcode=own.barcode,
    )
    # A variable product is bought only through its variations.
    alone = evolve(own, id=own.id or product.id, in_stock=own.in_stock and "variable" not in row.word("type"))
    return with_variants(product, variants or [alone])


def _details(
    row: CatalogRow, variations: list[CatalogRow], varied: Collection[str], source: FileReading
) -> dict[str, str]:
    cells = []
    for name, values, shared, visible in _attributes(row):
        if name in varied:
            source.uses[name] = DETAIL
        elif visible or shared:
            cells.append((name, name, ", ".join(split(values))))
        else:
            # Neither the product's page nor the shop's filters show it.
            source.uses.setdefault(name, HELD_BACK)
    for own in variations or [row]:
        for column, cell in {**row.rest, **own.rest}.items():
            if column in source.shop.columns or (_MEASURE.fullmatch(column) and re.search("[1-9]", cell)):
                cells.append((column, column, as_text(cell)))
    return details(cells, source)


def _variations(
    parent: CatalogRow,
    attributes: Mapping[str, list[str]],
    rows: list[CatalogRow],
    page: str | None,
    source: FileReading,
) -> Iterator[Variant]:
    parameters = {name: (_slug(name), shared) for name, _, shared, _ in _attributes(parent)}
    seen = set()
    # An empty value means any of the parent's, and yields to a variation that names the value.
    for row in sorted(rows, key=lambda row: sum(not value for _, value, *_ in _attributes(row))):
        choices = {
            name: [value.replace("\\,", ",")] if value else attributes.get(name, [])
            for name, value, *_ in _attributes(row)
        }
        few = math.prod(len(values) or 1 for values in choices.values()) <= _COMBINATIONS
        choices = {name: values for name, values in choices.items() if len(values) == 1 or (values and few)}
        sold = _offer(row, parent, source)
        fresh = [
            values for values in itertools.product(*choices.values()) if not values or values not in seen
        ]
        if not fresh:
            source.skip(row.place, f"repeats a variation of {parent['title']!r}")
        seen.update(fresh)
        for values in fresh:
            options = dict(zip(choices, values, strict=True))
            query = {}
            for name, value in options.items():
                slug, shared = parameters.get(name, (_slug(name), False))
                query[f"attribute_pa_{slug}" if shared else f"attribute_{slug}"] = (
                    _slug(value) if shared else value
                )
            yield evolve(
                sold,
                id=" / ".join(filter(None, [sold.id, *(values if len(fresh) > 1 or not sold.id else ())])),
                options=options,
                # WooCommerce does not sell a variation that has no price.
                in_stock=sold.in_stock and bool(row["price"] or row["sale_price"]),
                url=f"{page}&{urlencode(query)}" if page and query else None,
            )


def _offer(row: CatalogRow, parent: CatalogRow, source: FileReading) -> Variant:
    counted = parent if row.word("stock") == "parent" else row
    if counted["in_stock"]:
        stocked = in_stock(counted, "in_stock", source)
    else:
        stocked = counted.word("backorders") in {"notify", *flags.YES} or in_stock(counted, "stock", source)
    sku = row.code("sku") if row is parent or row["sku"] != parent["sku"] else ""
    return evolve(offer(row, source), id=sku or row.code("id"), sku=sku or None, in_stock=stocked)


def _attributes(row: CatalogRow) -> list[tuple[str, str, bool, bool]]:
    """Each attribute's name and values, whether it is shared across the shop, and whether it is shown."""
    cells = {
        normal(column): as_text(value) for column, value in row.rest.items() if "ttribute" in column.lower()
    }
    return [
        (
            cells[column],
            cells.get(found[1] + "values", ""),
            cells.get(found[1] + "global", "0")[:1] == "1",
            cells.get(found[1] + "visible", "1")[:1] != "0",
        )
        for column in sorted(cells)
        if (found := _ATTRIBUTE.fullmatch(column))
    ]


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))
