"""From paths to one list of products."""

import time
import zlib
from collections.abc import Sequence
from pathlib import Path

from shopwalker.retrieval.files.report import CatalogError, FileReport
from shopwalker.retrieval.files.settings import FileSettings
from shopwalker.retrieval.product import Product


def read_catalogs(
    paths: Sequence[Path], settings: FileSettings, now: float | None = None
) -> tuple[list[Product], list[FileReport]]:
    """The products of all files, and a report on each. A file that yields none is a `CatalogError`."""
    # Here, because a start from the cache needs only the settings.
    from shopwalker.retrieval.files.formats import read_file
    from shopwalker.retrieval.files.merge import merged

    files = list({path.resolve(): path for path in map(Path, paths)}.values())
    if not files:
        raise CatalogError("no catalog file was given")
    catalogs: dict[str, list[Product]] = {}
    reports = []
    for path in files:
        shop = settings.shop(path.absolute())
        try:
            products, report = read_file(path, shop, time.time() if now is None else now)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise CatalogError(f"{path}: {getattr(error, 'strerror', None) or error}") from error
        name = shop.name or _stem(path)
        if not shop.name and sum(_stem(other) == name for other in files) > 1:
            name = f"{path.absolute().parent.name}/{path.name}"
        catalogs[name if name not in catalogs else f"{name} ({len(catalogs) + 1})"] = products
        reports.append(report)
    return merged(catalogs) if len(files) > 1 else products, reports


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem
