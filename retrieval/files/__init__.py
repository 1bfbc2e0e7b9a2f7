"""Catalog files of every format, read into products."""

from shopwalker.retrieval.files.read import read_catalogs
from shopwalker.retrieval.files.report import CatalogError, Report
from shopwalker.retrieval.files.settings import FileSettings

__all__ = ["CatalogError", "FileSettings", "Report", "read_catalogs"]
