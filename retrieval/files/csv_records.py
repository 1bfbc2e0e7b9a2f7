"""Rows of a delimited table, wherever its header stands and whatever separates its cells."""

import csv
from collections.abc import Collection, Iterator
from itertools import chain, islice, pairwise
from typing import Any, TextIO

from shopwalker.retrieval.files import limits
from shopwalker.retrieval.files.lines import numbered
from shopwalker.retrieval.files.report import CatalogError
from shopwalker.retrieval.files.row import Record
from shopwalker.retrieval.files.source import FileReading
from shopwalker.retrieval.files.text import normal

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50


def records(file: TextIO, source: FileReading, known: Collection[str]) -> Iterator[Record]:
    """The header is the early line, and the separator the one, that shows most of the `known` columns."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    lines = numbered(file)
    head = list(islice(lines, _LINES_ABOVE_HEADER))

    def fit(candidate: tuple[int, str, list[str]]) -> tuple[int, int]:
        names = set(map(normal, candidate[2]))
        found = sum(name in known for name in names)
        return found, 0 if found else len(names)

    start, source.separator, header = max(
        ((number, mark, _loosely(line[:50_000], mark)) for number, line in head for mark in _SEPARATORS),
        key=fit,
    )
    while header and not header[-1]:
        header.pop()
    titles = list(map(str.lower, header))
    rows = (row for row in _rows(chain(head[start:], lines), source.separator) if any(row[1]))
    lengths: set[int] = set()
    for (place, cells, ended), following in pairwise(chain(rows, [("", [], True)])):
        # People and some programs leave off blank last cells, so an ended line proves less than an open one.
        whole = len(header) - 1 if lengths == {len(header)} else 0
        if not following[0] and len(cells) < (whole if ended else min(lengths, default=len(header))):
            source.skip(place, f"stops after {len(cells)} of {len(header)} cells; is the file cut off?")
        elif any(cells[len(header) :]):
            source.skip(place, f"{len(cells)} cells under {len(header)} columns; is a separator not quoted?")
        elif len(cells) > 1 and list(map(str.lower, cells)) == titles:
            source.skip(place, "repeats the header")
        else:
            lengths.add(min(len(cells), len(header)))
            record: dict[str, Any] = dict.fromkeys(filter(None, header), "")
            for name, cell in zip(header, cells, strict=False):
                if name and cell:
                    # Google's feeds repeat a column for each of several values.
                    record[name] = f"{record[name]}\n{cell}" if record[name] else cell
            yield place, record


def _loosely(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _rows(lines: Iterator[tuple[int, str]], separator: str) -> Iterator[tuple[str, list[str], bool]]:
    """Each row's place, its cells, and whether its line is ended."""
    row: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        size = 0
        for number, line in lines:
            size = len(line) + (size if row else 0)
            row.append((number, line))
            if size > limits.ROW_CHARACTERS:
                raise limits.too_long(f"line {row[0][0]}")
            yield line

    # Strict, or a quote left open would swallow the rows below it in silence.
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        row.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            number, line = row[0]
            if len(row) > 1 or (separator != "\t" and line.count('"') % 2):
                raise CatalogError(f"line {number}: a quoted cell is not closed properly ({error})") from None
            # Feeds with tabs seldom quote their cells, so there a quotation mark is the shop's own.
            cells = line.split("\t") if separator == "\t" else _loosely(line, separator)
        yield f"line {row[0][0]}", [cell.strip() for cell in cells], row[-1][1].endswith("\n")
