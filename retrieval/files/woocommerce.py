"""WooCommerce's product CSV. A variation is a row of its own that names its parent by SKU or as id:123."""

import itertools
import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from urllib.parse import urlencode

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
_SHORTCODE = re.compile(r"\[/?(?:[a-z]+_\w+|caption|gallery|embed|video)\b[^\[\]]*\]")
# Past this, a variation's "any" options stay unspoken instead of becoming a variant each.
_COMBINATIONS = 1000


def recognises(columns: Collection[str]) -> bool:
    own = ("visibilityincatalog", "isfeatured", "attribute1name", "attribute1values")
    typed = "regularprice" in columns and ("type" in columns or "categories" in columns)
    return "name" in columns and "price" not in columns and (typed or any(name in columns for name in own))


def products(records: Iterable[Record], source: Source) -> Iterator[Product]:
    named: dict[str, Row] = {}
    parents: list[Row] = []
    variations: list[Row] = []
    for row in source.rows(records, FIELDS, "."):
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
    children: dict[str, list[Row]] = {}
    for row in variations:
        parent = named.get(row.code("group")) or named.get(f"id:{row.code('group')}")
        if parent is None or "variation" in parent.word("type"):
            source.skip(row.place, f"its parent {row['group']!r} is not in the file")
        elif _published(row):
            children.setdefault(parent.place, []).append(row)
    read = {}
    for number, row in enumerate(parents, 1):
        if _published(row) and row.word("visibility") != "hidden":
            read[row.place] = _product(row, number, children.get(row.place, []), source)
        else:
            source.hidden += 1
    for row in parents:
        if product := read.get(row.place):
            # A grouped product costs what its cheapest member does.
            members = (read.get(named[name].place) for name in split(row["members"]) if name in named)
            if prices := [member.price for member in members if member and member.price is not None]:
                product = with_variants(product, [evolve(product.variants[0], price=min(prices), was=None)])
            yield product


def _published(row: Row) -> bool:
    return row.word("published") not in NO | {"-1", "2", "draft", "private", "pending"}


def _product(row: Row, number: int, variations: list[Row], source: Source) -> Product:
    attributes = {name: split(values) for name, values, _ in _attributes(row) if values}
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
        details={name: ", ".join(values) for name, values in attributes.items() if name not in varied},
        tags=tuple(dict.fromkeys(split(row["tags"]) + others)),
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


def _variations(
    parent: Row, attributes: Mapping[str, list[str]], rows: list[Row], page: str | None, source: Source
) -> Iterator[Variant]:
    parameters = {name: (_slug(name), shared) for name, _, shared in _attributes(parent)}
    seen = set()
    # An empty value means any of the parent's, and yields to a variation that names the value.
    for row in sorted(rows, key=lambda row: sum(not value for _, value, _ in _attributes(row))):
        choices = {
            name: [value.replace("\\,", ",")] if value else attributes.get(name, [])
            for name, value, _ in _attributes(row)
        }
        few = math.prod(len(values) or 1 for values in choices.values()) <= _COMBINATIONS
        choices = {name: values for name, values in choices.items() if len(values) == 1 or (values and few)}
        offer = _offer(row, parent, source)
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
                offer,
                id=" / ".join(filter(None, [offer.id, *(values if len(fresh) > 1 or not offer.id else ())])),
                options=options,
                # WooCommerce does not sell a variation that has no price.
                in_stock=offer.in_stock and bool(row["price"] or row["sale_price"]),
                url=f"{page}&{urlencode(query)}" if page and query else None,
            )


def _offer(row: Row, parent: Row, source: Source) -> Variant:
    counted = parent if row.word("stock") == "parent" else row
    if counted["in_stock"]:
        in_stock = counted.word("in_stock") not in NO | {"outofstock"}
    else:
        stock = source.number(counted, "stock")
        in_stock = stock is None or stock > 0 or counted.word("backorders") not in NO | {""}
    sku = row.code("sku") if row is parent or row["sku"] != parent["sku"] else ""
    offer = source.offer(row, (row["sale_starts"], row["sale_ends"]))
    return evolve(offer, id=sku or row.code("id"), sku=sku or None, in_stock=in_stock)


def _attributes(row: Row) -> list[tuple[str, str, bool]]:
    """Each attribute's name, its values, and whether it is shared across the shop."""
    cells = {
        normal(column): as_text(value) for column, value in row.rest.items() if "ttribute" in column.lower()
    }
    return [
        (cells[column], cells.get(found[1] + "values", ""), cells.get(found[1] + "global", "0")[:1] == "1")
        for column in sorted(cells)
        if (found := _ATTRIBUTE.fullmatch(column))
    ]


def _slug(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))
