"""A file's lines, numbered and bounded."""

from collections.abc import Iterator
from itertools import count
from typing import TextIO

from shopwalker.retrieval.files import limits
from shopwalker.retrieval.files.report import CatalogError


def numbered(file: TextIO) -> Iterator[tuple[int, str]]:
    for number in count(1):
        try:
            line = file.readline(limits.ROW_CHARACTERS + 1)
        except UnicodeDecodeError as error:
            raise undecodable(error, number) from None
        if len(line) > limits.ROW_CHARACTERS:
            raise limits.too_long(f"line {number}")
        if not line:
            return
        yield number, line


def undecodable(error: UnicodeDecodeError, line: int) -> CatalogError:
    """Text is decoded ahead in blocks, so the fault may lie some lines past `line`."""
    line += error.object.count(b"\n", 0, error.start)
    return CatalogError(
        f"line {line}: byte 0x{error.object[error.start]:02x} is not {error.encoding.upper()}; save the file "
        'as UTF-8, or set catalog.encoding (Excel writes "cp1252")'
    )
