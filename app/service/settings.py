"""The `[service]` section of the configuration."""

import re

from attrs import field, frozen, validators

_ORIGIN = re.compile(r"\*|https?://[\w.:\[\]-]+", re.ASCII)
_POSITIVE = validators.gt(0)
_DAYS = validators.and_(validators.gt(0.0), validators.le(36500.0))


@frozen
class ServiceSettings:
    """The operator's token is no setting, because configurations get saved and shared."""

    # Sites that may embed the shop page and call the service from a browser.
    allowed_origins: tuple[str, ...] = ()
    max_body_bytes: int = field(default=8192, validator=_POSITIVE)
    max_turns: int = field(default=100, validator=_POSITIVE)
    # For each address, in each worker.
    requests_per_minute: int = field(default=300, validator=_POSITIVE)
    # The shop's own servers, which speak for many shoppers.
    unlimited_addresses: tuple[str, ...] = ("127.0.0.1", "::1")
    # Both count from the last message.
    session_days: float = field(default=7.0, validator=_DAYS)
    shopper_days: float = field(default=365.0, validator=_DAYS)
    # For how many separate needs a value must be wanted before it counts as a lasting preference.
    lasting_after: int = field(default=2, validator=_POSITIVE)
    cached_sessions: int = field(default=500, validator=validators.ge(0))
    # How often the catalog's files are checked for a new export; 0 never checks.
    watch_seconds: float = field(default=5.0, validator=validators.ge(0))
    # A new export that has lost more than this share of its products is not switched to.
    max_catalog_loss: float = field(default=0.5, validator=[validators.ge(0), validators.le(1)])

    def __attrs_post_init__(self) -> None:
        for origin in self.allowed_origins:
            if not _ORIGIN.fullmatch(origin):
                raise ValueError(f"an origin is like 'https://shop.example', with no path, unlike {origin!r}")
