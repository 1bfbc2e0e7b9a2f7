"""The normal form of a phrase, shared by the reader and by enrichment so that they agree on a value."""

import re
import unicodedata
from functools import lru_cache

_DECIMAL = re.compile(r"\.(?<=\d\.)(?=\d)")
_FOREIGN_MARK = re.compile(r"[^\x00-\x7f\w]")
# A table over bytes is several times quicker than a pattern, and this runs on every word of a catalog.
_SPACED = bytes(b if chr(b).isalnum() or b > 127 else ord(".") if b == 0 else ord(" ") for b in range(256))
_DROPPED = re.compile("['\u2019\u0300-\u036f]")
# Plurals that mean something else than their singular: shorts are not short.
_OWN_MEANING = frozenset(
    {
        "shorts",
        "glasses",
        "tights",
        "flats",
        "briefs",
        "sweats",
        "shades",
        "khakis",
        "cords",
        "overalls",
        "jeans",
    }
    | {"lens", "canvas", "christmas", "series", "always", "perhaps", "does", "goes", "this", "adidas", "news"}
)
_IRREGULAR = {"scarves": "scarf", "knives": "knife", "shelves": "shelf", "lenses": "lens", "leaves": "leaf"}


def words(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes: "Women's T-Shirts" is womens, t, shirts."""
    if not text.isascii():
        text = _FOREIGN_MARK.sub(" ", _DROPPED.sub("", unicodedata.normalize("NFKD", text).lower()))
    return (
        _DECIMAL.sub("\0", text.replace("\0", " ")).encode().lower().translate(_SPACED, b"'").decode().split()
    )


@lru_cache(maxsize=1 << 16)
def singular(word: str) -> str:
    """One form for a noun's singular and plural. It is for comparing, not for showing (hoodie is hoody)."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) <= 3 or word in _OWN_MEANING or word.endswith(("ss", "us")):
        return word
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    word = word.removesuffix("s")
    return word[:-2] + "y" if len(word) > 4 and word.endswith("ie") else word


@lru_cache(maxsize=1 << 14)
def key(phrase: str) -> str:
    return " ".join(map(singular, words(phrase)))
