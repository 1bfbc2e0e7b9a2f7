"""What a catalog file cannot say for itself."""

from collections.abc import Mapping
from pathlib import Path

from attrs import evolve, field, frozen


@frozen
class Shop:
    """The settings of one file among several. What is left out comes from `FileSettings`."""

    name: str | None = None
    shop_url: str | None = None
    currency: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    columns: Mapping[str, str] = field(factory=dict)


@frozen
class FileSettings:
    shop_url: str | None = None
    currency: str | None = None
    encoding: str | None = None
    # "." or ",", for a file whose own prices do not settle what 1.299 means.
    decimal: str | None = None
    # Our name for a field -> the file's column.
    columns: Mapping[str, str] = field(factory=dict)
    # A file's name -> its own settings.
    files: Mapping[str, Shop] = field(factory=dict)

    def shop(self, path: Path) -> Shop:
        own = self.files.get(path.name, Shop())
        return evolve(
            own,
            shop_url=own.shop_url or self.shop_url,
            currency=own.currency or self.currency,
            encoding=own.encoding or self.encoding,
            decimal=own.decimal or self.decimal,
            columns={**self.columns, **own.columns},
        )
