"""Nested records as flat ones, so that JSON and XML are read like a table."""

import ast
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from shopwalker.retrieval.files.row import Record, as_text
from shopwalker.retrieval.files.text import normal

# Marks a detail that the file itself calls one, as against a column that may hold anything.
DECLARED = "detail:"

_CONTAINERS = {"details", "attributes", "options", "selectedoptions", "variantoption", "productdetail"}
_CONTAINERS |= {"specs", "specifications", "properties"}
_NOT_OF_A_VARIANT = re.compile(r"title|name|productid|position|grams|option\d")
# In Google's text feed a header may give the order of a cell's parts: product_detail(section_name:...).
_IN_PARTS = re.compile(r"(?i)(?:g:)?(product[ _]detail|variant[ _]option)\s*(?:\((.*)\))?")
_USUAL_PARTS = {"productdetail": "section_name:attribute_name:attribute_value", "variantoption": "name:value"}
_HIDE, _SHOW = str.maketrans(":,", "\1\2"), str.maketrans("\1\2", ":,")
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
        if isinstance(value, str) and (header := _IN_PARTS.fullmatch(name)):
            yield from _declared(_parts(value, (header[2] or _USUAL_PARTS[normal(header[1])]).split(":")))
        elif key in _CONTAINERS and entries:
            yield from _declared(entries)
        elif isinstance(value, dict):
            yield from _flattened(entries[0], f"{prefix}{name} ")
        elif entries:
            yield prefix + name, [entry[k] for entry in entries for k in ("src", "url", "name") if k in entry]
        else:
            yield prefix + name, value


def _declared(entries: list[dict[str, Any]]) -> Iterator[tuple[str, Any]]:
    """Details from objects with a name and a value. Of several with one name, each says its section."""
    named: dict[str, list[dict[str, Any]]] = {}
    for entry in entries:
        pair = {normal(key).removeprefix("attribute"): cell for key, cell in entry.items()}
        if "name" not in pair:
            yield from _flattened(entry, DECLARED)
        elif "value" in pair:
            named.setdefault(str(pair["name"]).lower(), []).append(pair)
    for pairs in named.values():
        several = len({as_text(pair["value"]) for pair in pairs}) > 1
        values = [
            f"{as_text(pair['value'])} ({pair['sectionname']})"
            if several and pair.get("sectionname")
            else pair["value"]
            for pair in (pairs if several else pairs[:1])
        ]
        yield f"{DECLARED}{pairs[0]['name']}", values


def _parts(cell: str, names: list[str]) -> list[dict[str, Any]]:
    """Entries are separated by commas and their parts by colons. Quotation marks keep either."""
    kept = re.sub(r'(?<![^:,\s])"([^"]*)"', lambda quoted: quoted[1].translate(_HIDE), cell)
    entries = []
    for entry in re.split(rf"\n|,(?=(?:[^,:]*:){{{len(names) - 1}}})", kept):
        parts = [part.translate(_SHOW).strip() for part in entry.split(":", len(names) - 1)]
        # The section may be left out altogether.
        if len(parts) > 1:
            entries.append(dict(zip(names[-len(parts) :], parts, strict=True)))
    return entries
