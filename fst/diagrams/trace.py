"""The path of a conversation through the machines."""

from collections.abc import Iterable, Iterator, Sequence

from shopwalker.fst.log import Dialogue
from shopwalker.fst.report import moves
from shopwalker.fst.table import Fired, Row, Table
from shopwalker.state import Act, State, Turn, Undo

Path = Sequence[tuple[int, Fired]]


class Restored(Row):
    """No table has it: an undo works on the log, and this is the way back that an instance took."""


def path(rules: Dialogue, opening: Iterable[Act], turns: Iterable[Turn]) -> Path:
    """Each row that a conversation fires, and what each undo restores, by turn. The profile's is 0."""
    dialogue = rules.open(opening)
    taken = [(0, fired) for fired in dialogue.fired]
    for number, turn in enumerate(turns, 1):
        if undos := turn.acts.count(Undo()):
            undone = dialogue.hear("", [Undo()] * undos)
            taken += [(number, fired) for fired in _restored(dialogue.state, undone.state)]
        dialogue = dialogue.replay([turn])
        taken += [(number, fired) for fired in dialogue.fired]
    return taken


def tells(row: Row, table: Table) -> bool:
    """Whether to show it. An idle row is shown if a user's own state has it in place of a stock one."""
    return not row.idle or isinstance(row, Restored) or (row.state in table.likes and row in table.stated)


def _restored(before: State, after: State) -> Iterator[Fired]:
    for (machine, *name), (was, now) in moves(before, after).items():
        why = (
            f"back from {was.detail or was.state} to {now.detail}"
            if now.detail
            else "the message was taken back"
        )
        yield Fired(machine, Restored(was.state, "undo", now.state, why=why), *name)
