"""The settings that declare, in their field's metadata, a range to tune or a way to be switched off."""

from collections.abc import Iterator
from typing import Any

import attrs

from shopwalker import Config


def ranges(config: Config) -> dict[str, tuple[Any, Any, Any]]:
    """For each tunable key: its present value and the ends of its range."""
    return {key: (value, *marks["tune"]) for key, value, marks in _settings(config) if "tune" in marks}


def switches(config: Config) -> dict[str, tuple[bool, Any]]:
    """For each part: whether it is on, and the value that flips it.

    A part that is off is turned on by its default or, if that is off too, by the middle of its range.
    """
    defaults = {key: value for key, value, _ in _settings(Config())}
    flips = {}
    for key, value, marks in _settings(config):
        if "part" not in marks:
            continue
        if value != marks["part"]:
            flips[key] = True, marks["part"]
        elif isinstance(value, bool):
            flips[key] = False, not value
        elif defaults[key] != value:
            flips[key] = False, defaults[key]
        else:
            flips[key] = False, sum(marks["tune"]) / 2
    return flips


def _settings(section: Any, prefix: str = "") -> Iterator[tuple[str, Any, Any]]:
    for field in attrs.fields(type(section)):
        value = getattr(section, field.name)
        if attrs.has(type(value)):
            yield from _settings(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, value, field.metadata
