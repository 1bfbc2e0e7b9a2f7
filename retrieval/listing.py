"""A listing as lines that can be quoted: its bullet points, details and sentences."""

import re
from collections import Counter
from collections.abc import Container, Iterator

from shopwalker.retrieval.catalog import Catalog
from shopwalker.retrieval.product import Product
from shopwalker.state.words import words

_SENTENCE_END = re.compile(
    r"(?:(?<!\b[a-z]\.)(?<!\b(?:oz|in|ft|lb|cu|no|vs|fl|sq|qt)\.)(?<!\b(?:min|max|lbs|inc)\.)(?<!approx\.)"
    r"(?<=[.!?])|(?<=[.!?])(?=\s+(?-i:[A-Z][a-z])))\s+|\s*(?:\n|\\n|•)\s*",
    re.IGNORECASE,
)
_ELSEWHERE = re.compile(r"also (?:available|comes|sold) in|shop (?:our|the|all)\b", re.IGNORECASE)
_CODE = re.compile(r"\b(?:id|sku|asin|upc|ean|gtin|mpn|(?:model|part) number|date|rank)\b", re.IGNORECASE)
_SHORT = 140  # characters; a bullet point up to this length is quoted whole
_SAMPLE = 60  # listings, evenly spread, that show what the catalog repeats


def lines(product: Product) -> list[str]:
    """Less headings, and what it says of other products."""
    cells = (f"{name}: {value}" for name, value in details(product).items())
    points = (
        part for point in product.features for part in ([point] if len(point) <= _SHORT else _parts(point))
    )
    found = (" ".join(line.split()) for line in (*points, *cells, *_prose(product)))
    return [line for line in dict.fromkeys(found) if _tells(line)]


def titled_lines(product: Product) -> list[str]:
    """With the title as the last."""
    return [*lines(product), product.title]


def details(product: Product, *, codes: bool = True) -> dict[str, str]:
    """Without `codes`, less the numbers and dates by which a shop files the product."""
    cells = {name: _cell(value) for name, value in product.details.items() if codes or not _CODE.search(name)}
    return {name: cell for name, cell in cells.items() if cell}


def boilerplate(catalog: Catalog) -> frozenset[str]:
    """The sentences and bullet points that describe the whole shop, as many of its listings have them."""
    sample = [catalog.at(row) for row in range(0, len(catalog), 1 + len(catalog) // _SAMPLE)]
    counts = Counter(line for other in sample for line in {*_prose(other), *other.features})
    return frozenset(line for line, count in counts.items() if count >= max(3, len(sample) / 5))


def description(product: Product, boilerplate: Container[str]) -> list[str]:
    """The sentences, then the bullet points, that describe this product and not the whole shop."""
    own = (line for line in (*_prose(product), *product.features) if line not in boilerplate)
    return [" ".join(line.split()) for line in own if _tells(line) and len(words(line)) > 1]


def _prose(product: Product) -> Iterator[str]:
    return (sentence for paragraph in product.description for sentence in _parts(paragraph))


def _parts(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def _tells(line: str) -> bool:
    return bool(words(line)) and not line.endswith((":", "?")) and not _ELSEWHERE.match(line)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None or isinstance(value, dict) else str(value)
