"""The words in which files say yes or no, shown or hidden, in stock or sold out. See `CatalogRow.word`."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# TRUE and FALSE as spreadsheets in other languages write them back.
TRUE = _words("wahr vrai verdadero vero verdadeiro waar sant sann sand tosi prawda pravda igaz истина")
FALSE = _words("falsch faux falso onwaar falskt usann falsk epätosi fałsz nepravda hamis ложь")
YES = TRUE | _words("true 1 yes y t on x ✓ ✔ ja j oui si sí sì sim tak kyllä да")
NO = FALSE | _words("false 0 no n f off ✗ ✘ nein non nee nej nei não nie ei нет")

_UNPUBLISHED = NO | _words(
    "draft archived deleted hidden private inactive disabled unpublished unlisted pending trash offline "
    "invisible notvisible notpublished retired expired"
)
_PUBLISHED = YES | _words(
    "active published publish live visible enabled online public listed approved ok catalog search new used "
    "refurbished sale onsale forsale clearance featured current"
)
# A date says since when, or a book's year.
_DATE = re.compile(r"(?:.*\D)?(?:1\d|20)\d\d.*")
_SOLD_OUT = re.compile(
    r"outofstock|soldout|unavailable|not(?:yet)?available|notinstock|nostock|nolonger|discontinued|comingsoon"
    r"|backinstock|^(?:oos|out|none|nil|zero|sold)$|ausverkauft|^nicht|épuisé|rupture|agotado|esaurito"
    r"|uitverkocht"
)
_IN_STOCK = re.compile(
    r"instock|available|limited|pre(?:order|sale)|backorder|(?:made|built)toorder|lowstock|instoreonly"
    r"|onlineonly|ships|dispatch|^(?:low|few|high|many|plenty|in|ok|infinite)$|auflager|lieferbar|vorrätig"
    r"|enstock|^disponib|opvoorraad"
)


def yes(word: str) -> bool | None:
    """Like the others here, None for a word that is not understood."""
    return True if word in YES else False if word in NO else None


def no(word: str) -> bool | None:
    return True if word in NO else False if word in YES or _DATE.fullmatch(word) else None


def published(word: str) -> bool | None:
    if word in _UNPUBLISHED:
        return False
    known = word in _PUBLISHED or _DATE.fullmatch(word) or _SOLD_OUT.search(word) or _IN_STOCK.search(word)
    return True if known else None


def in_stock(word: str) -> bool | None:
    return False if _SOLD_OUT.search(word) else True if _IN_STOCK.search(word) else yes(word)
