"""Several catalogs as one, in which a product sold by two shops appears once."""

from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import evolve

from shopwalker.retrieval.files.offers import with_variants
from shopwalker.retrieval.product import Product, Variant
from shopwalker.state.words import words


def merged(catalogs: Mapping[str, Sequence[Product]]) -> list[Product]:
    """`catalogs` are by the shop's name. The first to sell a product gives it its id and its words."""
    products: dict[str, Product] = {}
    # What identifies a product -> its id, or None once it has proved to name several.
    known: dict[str, str | None] = {}
    for shop, catalog in catalogs.items():
        marks = [[*sorted(_barcodes(product)), *_name(product)] for product in catalog]
        counts = Counter(mark for own in marks for mark in own)
        known |= {mark: None for mark, count in counts.items() if count > 1}
        # Barcodes claim their products before names do.
        same: dict[int, str] = {}
        taken: set[str] = set()
        for by_barcode in (True, False):
            for index, own in enumerate(marks):
                found = (known.get(mark) for mark in own if mark.isdigit() == by_barcode)
                first = next((name for name in found if name and name not in taken), None)
                if first is None or index in same:
                    continue
                if by_barcode or not (_barcodes(products[first]) and _barcodes(catalog[index])):
                    same[index] = first
                    taken.add(first)
        for index, product in enumerate(catalog):
            product = evolve(
                product, shops=(shop,), variants=tuple(evolve(v, shop=shop) for v in product.variants)
            )
            name = same.get(index, product.id)
            if index in same:
                products[name] = _joined(products[name], product)
            else:
                while name in products:
                    name = f"{shop}:{name}"
                products[name] = evolve(product, id=name)
            for mark in marks[index]:
                if known.setdefault(mark, name) != name:
                    known[mark] = None
    return list(products.values())


def _joined(first: Product, other: Product) -> Product:
    # A detail on which the shops differ holds only for each one's own variants.
    theirs = {name.lower(): str(value).lower() for name, value in other.details.items()}
    differing = {
        n.lower() for n, v in first.details.items() if theirs.get(n.lower(), str(v).lower()) != str(v).lower()
    }
    variants = [
        evolve(
            v, options={n: str(d) for n, d in p.details.items() if n.lower() in differing} | dict(v.options)
        )
        for p in (first, other)
        for v in p.variants or [Variant(p.id, price=p.price, currency=p.currency, shop=p.shops[0])]
    ]
    rated = max(first, other, key=lambda product: product.rating_count)
    details = {name.lower(): (name, value) for p in (other, first) for name, value in p.details.items()}
    product = evolve(
        first,
        features=first.features or other.features,
        description=first.description or other.description,
        categories=first.categories or other.categories,
        details=dict(detail for name, detail in details.items() if name not in differing),
        tags=tuple(dict.fromkeys(first.tags + other.tags)),
        brand=first.brand or other.brand,
        rating=rated.rating,
        rating_count=rated.rating_count,
        shops=first.shops + other.shops,
    )
    # Each variant keeps its own shop's link, or none.
    return evolve(with_variants(product, variants), variants=tuple(variants))


def _name(product: Product) -> list[str]:
    brand, title = (" ".join(words(text)) for text in (product.brand or "", product.title))
    return [f"{brand}|{title.removeprefix(brand + ' ')}"] if brand and title else []


def _barcodes(product: Product) -> set[str]:
    """Its valid GTINs, at 14 digits so that a UPC and its EAN are equal."""
    codes = ((variant.barcode or "").replace("-", "").replace(" ", "") for variant in product.variants)
    # Eleven digits are a UPC whose leading zero a spreadsheet took.
    padded = (
        code.zfill(14)
        for code in codes
        if code.isascii() and code.isdigit() and len(code) in (8, 11, 12, 13, 14)
    )
    return {
        code
        for code in padded
        if sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(code)) % 10 == 0
        # These ranges are for use within one shop, or are placeholders.
        and not code.startswith(("02", "002", "004", "0000000000"))
    }
