"""Which columns are the shop's own business or its bookkeeping, and so are kept from shoppers."""

import re
from difflib import get_close_matches
from functools import lru_cache

from shopwalker.retrieval.files.text import name_words

# Anywhere in a name, even run together with other words: "UNITCOST", "Einkaufspreis".
_PARTS = {
    "money": "cost(?!um|a) price pricing margin markup markdown profit wholesal commission revenue turnover "
    "discount rebate royalt invoice payout landed freight tariff msrp",
    "suppliers": "supplier suppliedby distributor purchas procure sourcing sourcedfrom boughtf dropship "
    "consign leadtime vendor",
    "stock": "inventory warehouse reorder restock backorder onhand onorder fulfil sellthrough",
    "sales": "unitssold qtysold quantitysold totalsold soldcount returnrate refund",
    "secrets": "private confidential password donotshow donotpublish notforcustomer backoffice",
    "other languages": "einkauf einstand lieferant kosten preis gewinn aufschlag handelsspanne lagerort "
    "lagerbestand fournisseur revient grossist proveedor fornitor fornecedor prezzo margen ricarico "
    "mayorista leverancier inkoop prijs voorraad leverant inkop innkjop indkob dostawc",
}
# As a word of a name, singular or plural.
_WORDS = {
    "money": "cogs cogm rrp gp roi vat tax taxable customs fob exw paid buy buying buyer bought",
    "suppliers": "moq po b2b reseller",
    "bookkeeping": "shipping seo meta slug unnamed created updated modified published admin erp ledger",
    "other languages": "ek bestand marge achat cout prix precio compra coste costo acquisto custo preco "
    "lucro winst pris zakupu marza",
}
# Only as the whole name, with or without the words of `_BESIDE`: "Notes", but not "Tasting notes".
_NAMES = (
    "note comment remark memo todo internal intern staff owner employee manager office factory source "
    "contact email bin location aisle rack shelf stock qty sold sale order view rank priority account "
    "accounting trade dealer net gross fee expense spend hs gl received ordered reserved committed incoming "
    "gm duty unique uuid guid notiz notizen bemerkung"
)
_BESIDE = (
    "our my id no nr number code ref reference name sku use only last date total count value level min max "
    "minimum maximum low safety threshold monthly weekly annual ytd this year month day 30 90 per unit in of "
    "product item variant term info status description rating"
)
_PART = re.compile("|".join(" ".join(_PARTS.values()).split()))
_WORD = frozenset(" ".join(_WORDS.values()).split())
_NAME, _FILLER = frozenset(_NAMES.split()), frozenset(_BESIDE.split())
_OFTEN_MISSPELT = ("supplier", "wholesale", "commission", "purchase", "warehouse", "inventory", "margin")


@lru_cache(maxsize=4096)
def is_private(name: str) -> bool:
    written = name_words(name)
    words = {word.removesuffix("s") for word in written}
    # A part may span words ("Mark up"), but only from the start of one: "Eco status" holds no cost.
    if any(_PART.search(word) or _PART.match("".join(written[at:])) for at, word in enumerate(written)):
        return True
    if not _WORD.isdisjoint({*words, *written}) or (words & _NAME and words <= _NAME | _FILLER):
        return True
    return any(get_close_matches(word, _OFTEN_MISSPELT, cutoff=0.9) for word in words)
