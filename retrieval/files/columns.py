"""Price and stock columns under longer names than the usual ones: "Price incl. VAT", "Stock on hand"."""

import re
from collections.abc import Iterable

from shopwalker.retrieval.files.text import name_words, normal

_PRICE = {"price", "prices", "preis", "verkaufspreis", "prix", "precio", "prezzo", "prijs", "pris", "preco"}
_STOCK = {"stock", "inventory", "qty", "quantity", "hand", "onhand", "available", "availability", "qoh"}
_STOCK |= {"bestand", "lagerbestand", "voorraad"}
_WITH_TAX = {"incl", "inc", "including", "included", "inclusive", "with", "gross", "inkl", "brutto", "ttc"}
_WITHOUT_TAX = {"excl", "ex", "exc", "excluding", "excluded", "without", "exkl", "netto", "ht"}
# Words that make a price column another field.
_KINDS = {
    "sale_price": {"sale", "special", "offer", "promo", "promotional", "discount", "discounted", "reduced"},
    "was": {"was", "old", "original", "previous", "compare"},
}
# Any other word in the name might make it another thing, such as a cost price or a least quantity.
_OF_PRICE = {"vat", "tax", "taxes", "gst", "mwst", "btw", "iva", "moms", "retail", "selling", "sell", "sales"}
_OF_PRICE |= {"regular", "normal", "standard", "base", "list", "consumer", "customer", "public"}
_OF_PRICE |= {"unit", "at", "our", "per", "each"}
_OF_STOCK = {"on", "level", "levels", "count", "total", "units", "items", "free", "left", "remaining"}
_OF_STOCK |= {"status", "amount", "sellable", "for", "sale", "pcs", "is"}
_OF_EITHER = {"in", "product", "item", "variant", "current", "web", "online", "shop", "store"}
_CURRENCY = re.compile(
    r"(?i:(?<![a-z])(?:usd|eur|gbp|cad|aud|nzd|chf|sek|nok|dkk|pln|inr|jpy)(?![a-z]))|[$€£¥₹]"
    r"|(?<=[\s_(\[])(?!VAT|GST|TAX|INC|EXC|TTC|IVA|BTW|NET|PER|OLD|WAS|BUY|MIN|MAX|AVG|FOB)[A-Z]{3}(?=[)\]]?$)"
)


def longer_names(columns: Iterable[str], currency: str | None) -> dict[str, tuple[str, int]]:
    """Each such column's field and rank. The usual names rank from 0, and lower is better."""
    found: dict[str, tuple[str, int]] = {}
    untaxed: dict[str, tuple[str, int]] = {}
    for column in columns:
        words = set(name_words(_CURRENCY.sub(" ", column))) - _OF_EITHER
        kind = next((name for name, marks in _KINDS.items() if words & marks), "price")
        allowed = _PRICE | _OF_PRICE | _WITH_TAX | _WITHOUT_TAX | _KINDS.get(kind, set())
        if words & _PRICE and words <= allowed:
            # A shopper pays the price with tax, in the shop's own currency.
            rank = -1 if words & _WITH_TAX else 50 + (currency_of(column) != currency)
            (untaxed if words & _WITHOUT_TAX else found)[normal(column)] = kind, rank
        elif words & _STOCK and words <= _STOCK | _OF_STOCK:
            found[normal(column)] = "stock", 50 - ("available" in words)
    priced = {kind for kind, _ in found.values()}
    return found | {column: field for column, field in untaxed.items() if field[0] not in priced}


def currency_of(column: str) -> str:
    """The code or sign in a name such as "Price (EUR)", or nothing."""
    return found[0].upper() if (found := _CURRENCY.search(column)) else ""


def suggests(column: str) -> str | None:
    """The field that a column which was not understood may hold."""
    words = set(name_words(column))
    if words & {*_PRICE, "cost", "rrp", "msrp", "mrp", "amount"}:
        return "price"
    return "stock" if words & {"stock", "inventory", "qty", "availability", "bestand", "lager"} else None
