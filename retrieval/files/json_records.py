"""Rows of JSON Lines, or of a JSON document that holds a list of products."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from shopwalker.retrieval.files import limits
from shopwalker.retrieval.files.lines import numbered, undecodable
from shopwalker.retrieval.files.report import CatalogError
from shopwalker.retrieval.files.row import Record
from shopwalker.retrieval.files.source import FileReading

# Half of a surrogate pair, left where a listing was cut through an emoji. It cannot be stored or printed.
_HALF_PAIR = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_decode = json.JSONDecoder(strict=False).decode
_LIST_NAMES = ("products", "items", "catalog", "data", "results", "records", "entries")


def line_records(file: TextIO, source: FileReading) -> Iterator[Record]:
    for number, line in numbered(file):
        if line.isspace():
            continue
        place = f"line {number}"
        try:
            row = _loads(line.rstrip().removesuffix(","), place)
        except json.JSONDecodeError as error:
            source.skip(place, f"not JSON: {error.msg} (column {error.colno})")
            continue
        if isinstance(row, dict):
            yield place, row
        else:
            source.skip(place, "not a JSON object")


def document_records(file: TextIO, source: FileReading) -> Iterator[Record]:
    try:
        text = file.read(limits.DOCUMENT_CHARACTERS + 1)
        if len(text) > limits.DOCUMENT_CHARACTERS:
            raise CatalogError(f"over the limit of {limits.DOCUMENT_CHARACTERS:,} characters; use JSON Lines")
        document = _loads(text, "the document")
    except UnicodeDecodeError as error:
        raise undecodable(error, 1) from None
    except json.JSONDecodeError as error:
        if error.msg != "Extra data" or "\n" in text[: error.pos].strip():
            raise CatalogError(f"line {error.lineno}, column {error.colno}: not JSON: {error.msg}") from None
        file.seek(0)
        yield from line_records(file, source)
        return
    for number, row in enumerate(_products(document), 1):
        if not isinstance(row, dict):
            source.skip(f"item {number}", "not a JSON object")
        elif len(text) > limits.ROW_CHARACTERS and len(str(row)) > limits.ROW_CHARACTERS:
            raise limits.too_long(f"item {number}")
        else:
            yield f"item {number}", row


def _products(document: Any) -> list[Any]:
    """The list itself, the list that an object wraps, an object of products by id, or one product."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    named = {name.lower(): value for name, value in document.items() if isinstance(value, list | dict)}
    if name := next((name for name in _LIST_NAMES if name in named), None):
        return _products(named[name])
    if len(document) == 1 and isinstance(only := next(iter(document.values())), list):
        return only
    if all(isinstance(row, dict) for row in document.values()):
        return [{"id": name, **row} for name, row in document.items()]
    return [document]


def _loads(text: str, place: str) -> Any:
    if "\\ud" in text or "\\uD" in text:
        text = _HALF_PAIR.sub(lambda found: found[1] or "\ufffd", text)
    try:
        value = _decode(text)
    except RecursionError:
        raise limits.too_deep(place) from None
    if text.count("{") + text.count("[") > limits.NESTING:
        level = [value]
        for _ in range(limits.NESTING):
            inner = (v.values() if isinstance(v, dict) else v for v in level if isinstance(v, dict | list))
            level = [v for values in inner for v in values if isinstance(v, dict | list)]
        if level:
            raise limits.too_deep(place)
    return value
