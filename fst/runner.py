"""Runs rows on `transitions`. The one module that knows the library.

One model-less machine is shared, and each step fires on a throwaway cursor, so steps are pure and
thread-safe. The library does not promise this use; a test holds it to a plain lookup.
"""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any, Generic, Protocol, TypeVar

from transitions import Machine, Transition


class _Cell(Protocol):
    @property
    def state(self) -> str: ...
    @property
    def input(self) -> str: ...
    @property
    def to(self) -> str: ...


R = TypeVar("R", bound=_Cell)


class _RowTransition(Transition):
    def __init__(self, *arguments: Any, row: _Cell) -> None:
        super().__init__(*arguments)
        self.row = row

    def execute(self, event_data: Any) -> bool:
        # Rows have no guards or callbacks. The library's search for them is slow, and logs each step at INFO.
        event_data.model.state, event_data.model.row = self.dest, self.row
        return True


class _RowMachine(Machine):
    transition_cls = _RowTransition


class Runner(Generic[R]):
    def __init__(self, states: Iterable[str], rows: Iterable[R]) -> None:
        names = [str(state) for state in states]
        self._machine = _RowMachine(
            model=None, states=names, initial=names[0], auto_transitions=False, queued=False, send_event=True
        )
        for row in rows:
            self._machine.add_transition(str(row.input), str(row.state), str(row.to), row=row)

    def __call__(self, state: str, input: str) -> R:
        cursor = SimpleNamespace(state=str(state))
        self._machine.events[input].trigger(cursor)
        row: R = cursor.row
        return row
