"""What a catalog file cannot say for itself."""

import re
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve, field, frozen

_FORMS = {
    "shop_url": (r"https?://[^\s/]+\S*", "an address such as https://shop.example"),
    "currency": (r"[A-Z]{3}", "a code such as USD or EUR"),
    "decimal": (r"[.,]", '"." or ","'),
}


@frozen
class _CommonSettings:
    shop_url: str | None = None
    currency: str | None = None
    encoding: str | None = None
    # For a file whose own prices do not settle what 1.299 means.
    decimal: str | None = None
    # Our name for a field or a detail -> the file's column.
    columns: Mapping[str, str] = field(factory=dict)
    # Columns that are not for shoppers.
    ignore: tuple[str, ...] = ()
    # For dates that name no zone.
    timezone: str | None = field(default=None, kw_only=True)

    def __attrs_post_init__(self) -> None:
        for name, (pattern, form) in _FORMS.items():
            value = getattr(self, name)
            if value is not None and not re.fullmatch(pattern, value):
                raise ValueError(f"{name} must be {form}, not {value!r}")
        try:
            b"a".decode(self.encoding or "utf-8", "ignore")
        except LookupError:
            raise ValueError(f"encoding must be a name such as cp1252, not {self.encoding!r}") from None
        if self.timezone:
            _check_zone(self.timezone)


def _check_zone(name: str) -> None:
    from zoneinfo import ZoneInfo  # slow to import, and seldom needed

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"timezone must be a name such as Europe/Oslo, not {name!r}") from None


@frozen
class ShopFileSettings(_CommonSettings):
    """The settings of one file among several. What is left out comes from `FileSettings`."""

    name: str | None = None


@frozen
class FileSettings(_CommonSettings):
    # By the file's name, or the end of its path.
    files: Mapping[str, ShopFileSettings] = field(factory=dict)

    def shop(self, path: Path) -> ShopFileSettings:
        own = next(
            (shop for name, shop in self.files.items() if path.as_posix().endswith(f"/{name}")),
            ShopFileSettings(),
        )
        return evolve(
            own,
            shop_url=own.shop_url or self.shop_url,
            currency=own.currency or self.currency,
            encoding=own.encoding or self.encoding,
            decimal=own.decimal or self.decimal,
            columns=own.columns or self.columns,
            timezone=own.timezone or self.timezone,
            ignore=self.ignore + own.ignore,
        )
