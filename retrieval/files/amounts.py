"""Prices and counts as people write them: $1,299.00, 1.299,00 €, 59.99 USD."""

import math
import re
import unicodedata
from collections.abc import Iterable

_DIGITS = r"(?:(?<![^\W\d])[.,])?\d+(?:[.,' \u2019]\d+)*(?:[eE][+-]?\d+)?"
# Words or signs may stand around the number. Of a range, the lower end counts.
_AMOUNT = re.compile(rf"[^\d#-]*?({_DIGITS})(?:\D{{0,5}}(?:-|\u2013|to)\D{{0,5}}{_DIGITS})?(?![kK]\b)[^\d%]*")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:\D\d{2,3})*\D\d{3}|\d*")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_CODE = re.compile(r"(?<![A-Za-z])[A-Z]{3}(?= ?\d)|(?<=\d)\s?[A-Z]{3}$")
_SIGNS = {"€": "EUR", "£": "GBP", "₹": "INR", "₩": "KRW", "zł": "PLN", "R$": "BRL", "US$": "USD"}
_SIGNS |= {"CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD"}
_SIGNS |= {"HK$": "HKD", "MX$": "MXN", "NT$": "TWD", "CN¥": "CNY", "₺": "TRY", "₪": "ILS", "Kč": "CZK"}
# Several currencies use these, so the shop's own setting comes first.
_SHARED_SIGNS = {"$": "USD", "¥": "JPY", "￥": "JPY"}


class AmbiguousAmount(ValueError):
    pass


def amount(text: str, decimal: str | None) -> float | None:
    """The number in `text`, if it holds one. `decimal` is needed only for the likes of 1.299."""
    digits = _digits(text)
    if decimal is None and _EITHER_WAY.fullmatch(digits):
        raise AmbiguousAmount(text)
    mark = _own_mark(digits) or decimal or "."
    whole, _, fraction = digits.partition(mark)
    try:
        value = float(digits if "e" in whole.lower() else re.sub(r"\D", "", whole) + "." + fraction)
    except ValueError:
        return None
    return value if math.isfinite(value) and (_GROUPED.fullmatch(whole) or "e" in whole.lower()) else None


def count(text: str, fractional: bool = False) -> float | None:
    """A stock, which may be negative, or a rating. If `fractional`, 4.333 has decimals, else thousands."""
    decimal = "," if ("," in text) == fractional else "."
    value = amount(re.sub(r"^[-\u2212]|\s?(?:/|out of).*", "", text), decimal)
    return value and (-value if text.startswith(("-", "\u2212")) else value)


def decimal_mark(prices: Iterable[str]) -> str | None:
    """The mark on which all prices that show one agree."""
    marks = {_own_mark(_digits(price)) for price in prices} - {None}
    return marks.pop() if len(marks) == 1 else None


def currency(text: str, default: str | None) -> str | None:
    if code := _CODE.search(text):
        return code[0].strip()
    signs = _SIGNS | {sign: default or code for sign, code in _SHARED_SIGNS.items()}
    return next((code for sign, code in signs.items() if sign in text), default)


def _digits(text: str) -> str:
    found = len(text) <= 60 and _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text))
    return found[1] if found else ""


def _own_mark(digits: str) -> str | None:
    marks: list[str] = re.findall(r"[.,]", digits)
    if not marks or _EITHER_WAY.fullmatch(digits):
        return None
    if marks.count(marks[-1]) > 1:
        return "," if marks[-1] == "." else "."
    return marks[-1]
