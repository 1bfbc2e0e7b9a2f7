"""How logs and tables of format 1 stand to the present ones.

The acts of format 1 still move facts, slots and the phase as they did, so its logs need no other acts. What
has changed since is said by acts and fields that they lack, which makes their outcomes explicit: none of
their messages ends as an aside, so each lets a contradiction lapse; none opens a need, so two kinds share
one; no choice puts a line in the cart; and as a replay resolves nothing, two spellings stay two facts.

That leaves their digests, which are of the rules as they then stood.
"""

from collections.abc import Iterable

from attrs import evolve

from shopwalker.fst.phase_table import PHASE, PhaseInput, PhaseOutput
from shopwalker.fst.table import Row, Table, behaviour
from shopwalker.fst.tables import Tables
from shopwalker.state import Act, EndOfMessage, Remark, Topic, default_schema

# The first so many inputs of each machine that there was.
_INPUTS = {"fact": 12, "slot": 8, "phase": 16}
# On these, `record` kept what is now the work of the need, question and product machines.
_RECORDED = (PhaseInput.ACCEPT, PhaseInput.REFER, PhaseInput.REPLY)
_ATTRIBUTES = (
    "audience", "brand", "budget", "category", "color", "feature", "material", "size", "style", "text",
    "use_case",
)  # fmt: skip
_ACTS = (
    "Accept", "Asked", "Bind", "Decline", "Demote", "EndOfMessage", "Estimate", "Exclude", "Exhaust",
    "Forget", "Lift", "Like", "Offered", "OverrideReset", "Reconsider", "Reject", "Remark", "Restart",
    "Shown", "Sort", "Undo",
)  # fmt: skip
TOPICS = tuple(topic for topic in Topic if topic not in (Topic.CART, Topic.CHECKOUT, Topic.NO_ROOM))


def acts(given: Iterable[Act]) -> tuple[Act, ...]:
    """Those that format 1 had. An aside ends as any message did."""
    return tuple(
        EndOfMessage(act.undone) if isinstance(act, EndOfMessage) else act
        for act in given
        if type(act).__name__ in _ACTS and (not isinstance(act, Remark) or act.topic in TOPICS)
    )


def has(table: Table, row: Row) -> bool:
    """Whether format 1 had this row's cell."""
    return row.state not in table.likes and row.input in list(table.inputs)[: _INPUTS.get(table.name, 0)]


def present(table: Table, row: Row) -> Row:
    """A row less a `record` that has nothing left to keep."""
    if not _recorded(table, row):
        return row
    return evolve(row, emit=[output for output in row.emit if output != PhaseOutput.RECORD])


def behaviours(tables: Tables) -> list[str]:
    """What the tables would have done under format 1."""

    def former(table: Table, row: Row) -> Row:
        lost = _recorded(table, row) and PhaseOutput.RECORD not in row.emit
        return evolve(row, emit=(PhaseOutput.RECORD, *row.emit)) if lost else row

    old = (table for table in tables if table.name in _INPUTS)
    return [behaviour(former(table, row) for row in table.rows if has(table, row)) for table in old]


def later_attributes() -> set[str]:
    """Those that the default schema, and so every schema that extends it, has gained since."""
    return set(default_schema().attributes).difference(_ATTRIBUTES)


def _recorded(table: Table, row: Row) -> bool:
    return table.name == PHASE.name and row.input in _RECORDED
