"""Copies of frozen values. A step makes dozens, and a proof millions."""

from typing import Any, TypeVar

T = TypeVar("T")


def changed(value: T, **changes: Any) -> T:
    """`attrs.evolve` in a fifth of the time, for a class without slots. No validator or converter runs."""
    copy = object.__new__(type(value))
    fields = value.__dict__ | changes
    if len(fields) != len(value.__dict__):
        raise TypeError(f"{type(value).__name__} lacks one of the fields {', '.join(changes)}")
    object.__setattr__(copy, "__dict__", fields)
    return copy
