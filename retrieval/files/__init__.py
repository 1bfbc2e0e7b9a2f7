"""Catalog files of every format, read into products."""

from shopwalker.retrieval.files.read import read_catalogs
from shopwalker.retrieval.files.report import CatalogError, FileReport
from shopwalker.retrieval.files.settings import FileSettings

Report = FileReport  # its name in the first release

__all__ = ["CatalogError", "FileReport", "FileSettings", "Report", "read_catalogs"]
