"""What reading a file found, and how it fails."""

from attrs import frozen


class CatalogError(ValueError):
    pass


@frozen
class Skipped:
    place: str
    reason: str


@frozen
class Report:
    path: str
    format: str
    products: int
    variants: int
    # Products that the shop does not show.
    hidden: int
    # Rows left out.
    skipped: tuple[Skipped, ...]
    # Values left out of rows that were kept.
    warnings: tuple[Skipped, ...] = ()
