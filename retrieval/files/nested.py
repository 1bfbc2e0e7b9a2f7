"""Nested records as flat ones, so that JSON and XML are read like a table."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from shopwalker.retrieval.files.source import Record
from shopwalker.retrieval.files.text import normal

# Marks a detail that the file itself calls one, as against a column that may hold anything.
DETAIL = "detail:"

_CONTAINERS = {"details", "attributes", "options", "selectedoptions", "variantoption", "productdetail"}
_CONTAINERS |= {"specs", "specifications", "properties"}
_NOT_OF_A_VARIANT = re.compile(r"title|name|productid|position|grams|option\d")
_PRICED_IN = re.compile(
    r"(?i)((?:sale[ _]?)?price)[\s_(\[]+(?:in )?(usd|eur|gbp|(?-i:[A-Z]{3})|[$€£¥₹])[)\]]?"
)
# A list or an object that a data frame wrote into one cell.
_LITERAL = re.compile(r"""[\[{]\s*(?:['"{].{0,100000})?[\]}]""", re.DOTALL)


def unfolded(record: Record, ids: Sequence[str], fallback_id: str) -> Iterator[Record]:
    """One flat record, or one for each of its `variants`, grouped under the first of `ids` that it has."""
    place, cells = record
    name = next((name for name in cells if normal(name) in ("variants", "variations")), "")
    variants = _objects(cells.get(name))
    own = dict(_flattened({key: value for key, value in cells.items() if not (variants and key == name)}))
    if not variants:
        yield place, own
        return
    found = {normal(key): own.pop(key) for key in list(own) if normal(key) in ids}
    group = next((found[key] for key in ids if found.get(key) not in (None, "")), fallback_id)
    # Shopify's JSON names the options once, and numbers them in each variant.
    options = [str(option.get("name")) for option in _objects(cells.get("options"))]
    for index, variant in enumerate(variants, 1):
        kept = {key: value for key, value in variant.items() if not _NOT_OF_A_VARIANT.fullmatch(normal(key))}
        numbered = {name: variant.get(f"option{n}") for n, name in enumerate(options, 1) if name != "Title"}
        filled = {key: value for key, value in _flattened(numbered | kept) if value is not None}
        yield f"{place}, variant {index}", own | filled | {"item_group_id": group}


def _objects(value: Any) -> list[dict[str, Any]]:
    entries = value if isinstance(value, list) else [value]
    return [{str(key): cell for key, cell in entry.items()} for entry in entries if isinstance(entry, dict)]


def _flattened(cells: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in cells.items():
        if isinstance(value, str) and _LITERAL.fullmatch(value):
            with suppress(ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
                value = ast.literal_eval(value)
        key, entries = normal(name), _objects(value)
        if key in _CONTAINERS and entries:
            for entry in entries:
                pair = {normal(k).removeprefix("attribute"): v for k, v in entry.items()}
                if "name" not in pair:
                    yield from _flattened(entry, DETAIL)
                elif "value" in pair:
                    yield f"{DETAIL}{pair['name']}", pair["value"]
        elif key == "productdetail" and value:
            # In Google's text feed: section:name:value, several to a cell.
            for detail in re.split(r"\n|,(?=[^,:]*:[^,:]*:)", str(value)):
                if len(parts := detail.split(":", 2)) > 1:
                    yield DETAIL + parts[-2].strip('" '), parts[-1].strip('" ')
        elif isinstance(value, dict):
            yield from _flattened(entries[0], f"{prefix}{name} ")
        elif entries:
            yield prefix + name, [entry[k] for entry in entries for k in ("src", "url", "name") if k in entry]
        elif not prefix and (priced := _PRICED_IN.fullmatch(name)):
            yield from ((name, value), (priced[1], value), ("price currency", priced[2]))
        else:
            yield prefix + name, value
