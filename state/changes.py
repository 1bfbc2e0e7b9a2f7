"""A row that fired, as those see it who know nothing of the tables."""

from collections.abc import Iterable
from typing import Any, Protocol

from shopwalker.state.acts import Act


class Change(Protocol):
    """`act` brought `input` to an instance of `machine`, such as a fact, which `was` so and `now` is so."""

    @property
    def machine(self) -> str: ...
    @property
    def input(self) -> str: ...
    @property
    def idle(self) -> bool: ...
    @property
    def was(self) -> Any: ...
    @property
    def now(self) -> Any: ...
    @property
    def act(self) -> Act: ...


def took(changes: Iterable[Change], machine: str, *inputs: str) -> list[Change]:
    """The rows of one machine, for some inputs or for all."""
    return [c for c in changes if c.machine == machine and (not inputs or c.input in inputs)]
