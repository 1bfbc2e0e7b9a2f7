"""Sizes far above any real catalog's, past which a file is refused."""

from shopwalker.retrieval.files.report import CatalogError

ROW_CHARACTERS = 4_000_000
# Only a JSON document is held whole; every other format is read row by row.
DOCUMENT_CHARACTERS = 500_000_000
NESTING = 32


def too_long(place: str) -> CatalogError:
    return CatalogError(f"{place}: a row is longer than the limit of {ROW_CHARACTERS:,} characters")


def too_deep(place: str) -> CatalogError:
    return CatalogError(f"{place}: nested deeper than the limit of {NESTING} levels")
