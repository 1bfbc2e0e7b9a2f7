"""A row of any format under our names for its fields, and its cells as text."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from attrs import field, frozen

from shopwalker.retrieval.files.text import inline

# Where a row stands in its file, and its cells under the file's own names.
Record = tuple[str, dict[str, Any]]

_PROSE = ("description", "summary")
_SPREADSHEET_MARKS = re.compile(r"^'|^=\"(.*)\"$|^(\d+)\.0$")
_BLANK = frozenset({"n/a", "#n/a", "nan", "null", "-", "\u2013", "\u2014"})


@frozen
class CatalogRow:
    place: str
    fields: Mapping[str, Any]
    # The cells that are none of the format's fields.
    rest: Mapping[str, Any]
    # The currency that the name of the price's column gives.
    priced_in: str = ""
    _texts: dict[str, str] = field(init=False, eq=False)

    @_texts.default
    def _as_texts(self) -> dict[str, str]:
        return {name: as_text(value) for name, value in self.fields.items() if name not in _PROSE}

    def __getitem__(self, name: str) -> str:
        return self._texts.get(name, "")

    def raw(self, name: str) -> str:
        """With its markup and line breaks; the entries of a list each get a line."""
        value = self.fields.get(name, "")
        return "\n".join(map(str, value)) if isinstance(value, list) else str(value)

    def code(self, name: str) -> str:
        """An id or a barcode, without what a spreadsheet adds: '0012, ="0012", 12.0."""
        return self[name] and _SPREADSHEET_MARKS.sub(r"\1\2", self[name])

    def word(self, name: str) -> str:
        """A flag or a status, in one spelling: "Out of stock" is outofstock, and -1 keeps its sign."""
        text = self[name] and unicodedata.normalize("NFKC", self[name]).lower().replace("\u2212", "-")
        return text and re.sub(r"(?<=\w)[\s_-]+(?=\w)|[.,]0{1,2}$|\.$", "", text)


def as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(as_text, value)))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    text = "" if value is None else inline(str(value))
    # Exporters put an apostrophe before what a spreadsheet would take for a formula.
    text = text[1:] if text.startswith(("'-", "'+", "'=", "'@")) else text
    return "" if text.lower() in _BLANK else text


def split(text: str, separators: str = ",") -> list[str]:
    """The distinct entries of a list in one cell. A backslash keeps a comma, as WooCommerce writes it."""
    parts = (part.replace("\\,", ",").strip() for part in re.split(rf"(?<!\\)[{separators}]", text))
    return list(dict.fromkeys(filter(None, parts)))


def category_path(*paths: str) -> tuple[str, ...]:
    """Paths joined end to end. A taxonomy's bare number says nothing to a shopper."""
    levels = (level.strip() for path in paths for level in re.split(r"[>\u203a\u00bb]| / ", path))
    named = {level.lower(): level for level in levels if level and not level.isdigit()}
    return tuple(level for lower, level in named.items() if lower not in ("uncategorized", "uncategorised"))
