"""Copies of frozen values. A step makes dozens, and a proof millions."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from attrs import fields

T = TypeVar("T")


@cache
def _layout(kind: Any) -> tuple[Callable[[Any], Any], dict[str, int]]:
    names = [each.name for each in fields(kind)]
    return attrgetter(*names), {name: at for at, name in enumerate(names)}


def changed(value: T, **changes: Any) -> T:
    """`attrs.evolve` in half the time, for a class of several fields that are all positional."""
    kind: Any = type(value)
    read, places = _layout(kind)
    values = list(read(value))
    for name, change in changes.items():
        values[places[name]] = change
    copy: T = kind(*values)
    return copy
