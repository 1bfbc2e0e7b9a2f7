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
    hidden: int
    skipped: tuple[Skipped, ...]
