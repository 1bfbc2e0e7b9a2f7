"""Products by their codes: id, SKU and barcode, however these are punctuated."""

from collections.abc import Mapping

from shopwalker.retrieval.arrays import Array, Keyed, Lines
from shopwalker.retrieval.product import Product
from shopwalker.state.words import words

WHOLE_PRODUCT = -1  # in place of a variant's place


def _plain(code: str) -> str:
    plain = "".join(words(code)).replace(".", "")
    return plain.lstrip("0") if plain.isdecimal() and len(plain) > 7 else plain  # a UPC is an EAN less a zero


class CodesWriter:
    def __init__(self) -> None:
        self._lines = Lines("ii")

    def add(self, row: int, product: Product) -> None:
        codes = [(code, WHOLE_PRODUCT) for code in (product.id, product.sku, product.barcode)]
        codes += [(code, place) for place, v in enumerate(product.variants) for code in (v.sku, v.barcode)]
        for code, place in dict.fromkeys((_plain(code), place) for code, place in codes if code):
            if code:
                self._lines.add(code, row, place)

    def arrays(self) -> dict[str, Array]:
        return self._lines.arrays("codes")


class Codes:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._lines = Keyed(arrays, "codes")

    def holders(self, code: str) -> list[tuple[int, int]]:
        """The row of each product that has a code, and the place of its variant that has it."""
        rows, places = self._lines[_plain(code)]
        return list(zip(rows.tolist(), places.tolist(), strict=True))
