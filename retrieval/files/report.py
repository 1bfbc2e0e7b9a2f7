"""What reading a file found, and how it fails."""

from collections.abc import Mapping

from attrs import field, frozen

DETAIL, HELD_BACK, NOT_READ = "detail", "held back", "not read"


class CatalogError(ValueError):
    pass


@frozen
class RowProblem:
    place: str
    reason: str


@frozen
class FileReport:
    path: str
    format: str
    products: int
    variants: int
    # Products that the shop does not show.
    hidden: int
    # Rows left out.
    skipped: tuple[RowProblem, ...]
    # Values left out of rows that were kept.
    warnings: tuple[RowProblem, ...] = ()
    # What became of each column that holds anything: the name of its field, or one of the three above.
    columns: Mapping[str, str] = field(factory=dict)
