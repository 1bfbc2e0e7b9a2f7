"""From paths to products."""

import gzip
import json
from collections.abc import Sequence
from pathlib import Path

from shopwalker.retrieval.files.report import CatalogError, Report, Skipped
from shopwalker.retrieval.files.settings import FileSettings
from shopwalker.retrieval.product import Product


def read_catalogs(paths: Sequence[Path], settings: FileSettings) -> tuple[list[Product], list[Report]]:
    products: dict[str, Product] = {}
    reports = []
    for path in map(Path, paths):
        before, skipped = len(products), []
        try:
            with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as lines:
                for number, line in enumerate(lines, 1):
                    try:
                        row = json.loads(line)
                        price = row.get("price")
                        products[row["parent_asin"]] = Product(
                            id=row["parent_asin"],
                            title=row.get("title") or "",
                            features=tuple(row.get("features") or ()),
                            description=tuple(row.get("description") or ()),
                            categories=tuple(row.get("categories") or ()),
                            details=row.get("details") or {},
                            brand=row.get("store"),
                            price=float(price) if isinstance(price, int | float) else None,
                            listed_price=None if price in (None, "") else str(price),
                            currency="USD",
                            rating=row.get("average_rating"),
                            rating_count=row.get("rating_number") or 0,
                        )
                    except (ValueError, KeyError) as error:
                        skipped.append(Skipped(f"line {number}", str(error)))
        except (OSError, ValueError, EOFError) as error:
            raise CatalogError(f"{path}: {error}") from error
        if len(products) == before:
            raise CatalogError(f"{path}: no products")
        reports.append(Report(str(path), "benchmark", len(products) - before, 0, 0, tuple(skipped)))
    return list(products.values()), reports
