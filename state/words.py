"""The normal form of a phrase, shared by the reader and by enrichment so that they agree on a value."""

import re
import unicodedata
from functools import lru_cache

_DECIMAL = re.compile(r"\.(?<=\d\.)(?=\d)")
_FOREIGN = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # a first letter apart is quicker to find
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
        "clothes",
    }
    | {"lens", "canvas", "christmas", "series", "always", "perhaps", "does", "goes", "this", "adidas", "news"}
)
# fmt: off
_IRREGULAR = {
    "lenses": "lens", "mice": "mouse", "feet": "foot", "teeth": "tooth", "geese": "goose", "cacti": "cactus",
    "dice": "die", "skis": "ski", "axes": "axe", "buses": "bus", "gases": "gas", "canvases": "canvas",
    "thermoses": "thermos", "atlases": "atlas", "cactuses": "cactus", "quizzes": "quiz", "menus": "menu",
    "tutus": "tutu", "quiches": "quiche", "brioches": "brioche", "mousses": "mousse", "antennae": "antenna",
    "cloches": "cloche", "niches": "niche", "fungi": "fungus",
}
_ENDINGS = {
    "knives": "knife", "elves": "elf", "arves": "arf", "leaves": "leaf", "loaves": "loaf", "halves": "half",
    "calves": "calf", "wolves": "wolf", "hooves": "hoof", "atoes": "ato", "goes": "go", "roes": "ro",
    "itoes": "ito",
}
# fmt: on
# Letters that Unicode does not take apart, as they are typed without them.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "ß": "ss", "æ": "ae", "œ": "oe", "đ": "d", "ð": "d", "þ": "th", "\u0131": "i"}
)
_PLUS = re.compile(r"\+(?<=\w\+)(?!\w)")


def words(text: str) -> list[str]:
    """Lower-case words without accents or apostrophes: "Women's T-Shirts" is womens, t, shirts."""
    if not text.isascii():
        text = _FOREIGN.sub(lambda found: _plain(found[0]), text.replace("'", ""))
    if "+" in text:
        text = _PLUS.sub(" plus", text)  # a K7+ is no K7
    return (
        _DECIMAL.sub("\0", text.replace("\0", " ")).encode().lower().translate(_SPACED, b"'").decode().split()
    )


def lowered(text: str) -> str:
    """In small letters, and of the same length whatever they are."""
    small = text.lower()
    return small if len(small) == len(text) else "".join(letter.lower()[0] for letter in text)


@lru_cache(maxsize=1 << 10)
def _plain(foreign: str) -> str:
    bare = _DROPPED.sub("", unicodedata.normalize("NFKD", foreign).lower())
    return _FOREIGN_MARK.sub(" ", bare).translate(_PLAIN)


@lru_cache(maxsize=1 << 13)
def singular(word: str) -> str:
    """One form for a noun's singular and plural. It is for comparing, not for showing (hoodie is hoody)."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) <= 3 or word in _OWN_MEANING or word.endswith(("ss", "us")):
        return word
    if word.endswith(("ves", "oes")) and (ending := next(filter(word.endswith, _ENDINGS), None)):
        return word.removesuffix(ending) + _ENDINGS[ending]
    if word.endswith(("sses", "ches", "shes", "xes")):
        return word[:-2]
    word = word.removesuffix("s")
    return word[:-2] + "y" if len(word) > 4 and word.endswith("ie") else word


@lru_cache(maxsize=1 << 14)
def key(phrase: str) -> str:
    return " ".join(map(singular, words(phrase)))
