"""Every cell of every table: reached by a real conversation with generated payloads, or shown unreachable."""

from functools import cache

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from shopwalker.fst import TABLES, FactInput, PhaseInput, SlotInput, step
from shopwalker.fst.laws import Judge, Move
from shopwalker.fst.outputs import Run
from shopwalker.fst.worlds import QUICK
from shopwalker.state import (
    Bind,
    EndOfMessage,
    Exclude,
    Fact,
    Phase,
    Remark,
    Slot,
    SlotStatus,
    State,
    Status,
    Topic,
)

# Sweeps visit only stored facts and slots, a lapse only contradicted facts, and so on.
UNREACHABLE = [
    *(("fact", Status.ABSENT, FactInput(name)) for name in ("replace", "override reset", "spare", "restart")),
    *(("fact", status, FactInput.LAPSE) for status in Status if status is not Status.CONTRADICTED),
    *(("slot", SlotStatus.OPEN, SlotInput(name)) for name in ("reopen", "spare", "restart")),
    ("fact", Status.RETRACTED, FactInput.SPARE),
    ("slot", SlotStatus.ASKED, SlotInput.SPARE),
    ("phase", Phase.OPENING, PhaseInput.CONTRADICT),
    *(
        ("phase", phase, PhaseInput.SETTLE)
        for phase in Phase
        if phase not in ("contradiction", "closed", "browsing")
    ),
]
CELLS = [(table.name, row.state, row.input) for table in TABLES for row in table.rows]
JUDGE = Judge()


def named(cell):
    return "{}: {} + {}".format(*cell)


def cells_of(fired):
    return [(each.machine, each.row.state, each.row.input) for each in fired]


@cache
def witnesses():
    """For each cell, a conversation whose last act fires it."""
    found = {}
    for world in QUICK:
        acts, probes = list(world.acts()), list(world.probes())
        queue, seen = [(State(), ())], set()
        for state, path in queue:
            for at, act in enumerate(acts + probes):
                after, fired = step(state, act, world.schema)
                for cell in cells_of(fired):
                    found.setdefault(cell, (world.schema, (*path, act)))
                if at < len(acts) and (key := world.key(after)) not in seen:
                    seen.add(key)
                    queue.append((after, (*path, act)))
    return found


def test_only_the_listed_cells_are_unreachable():
    assert sorted(map(named, set(CELLS) - set(witnesses()))) == sorted(map(named, UNREACHABLE))


@pytest.mark.parametrize("cell", [cell for cell in CELLS if cell not in UNREACHABLE], ids=named)
@settings(max_examples=8, derandomize=True, deadline=None)
@given(suffix=st.text(), words=st.text(), sureness=st.floats(0, 1), earlier_turns=st.integers(0, 3))
def test_each_row_keeps_the_laws_whatever_the_payload(cell, suffix, words, sureness, earlier_turns):
    schema, conversation = witnesses()[cell]
    state = State()
    for act in (*[EndOfMessage()] * earlier_turns, *conversation):
        if getattr(act, "value", None):
            act = evolve(act, value=act.value + suffix)
        if isinstance(act, Bind | Exclude):
            low, high = (0.75, 1) if act.confidence >= 0.75 else (0, 0.6)
            act = evolve(act, words=words, confidence=low + (high - low) * sureness)
        before, (state, fired) = state, step(state, act, schema)
        assert JUDGE.broken(Move(before, act, state, schema)) == []
    assert cell in cells_of(fired)


@pytest.mark.parametrize("cell", UNREACHABLE, ids=named)
def test_an_unreachable_cell_would_do_no_harm(cell):
    machine, position, input = cell
    fact = Fact("color", "red", position if machine == "fact" else Status.ABSENT)
    slot = Slot("color", position if machine == "slot" else SlotStatus.OPEN)
    state = State(
        phase=position if machine == "phase" else Phase.BROWSING,
        facts=(fact,) * (fact.status is not Status.ABSENT),
        slots=(slot,) * (slot.status is not SlotStatus.OPEN),
    )
    run = Run(state, Remark(Topic.THANKS), QUICK[0].schema, TABLES)
    getattr(run, machine)(*{"fact": [fact], "slot": ["color"], "phase": []}[machine], input)
    run.finish()
    assert cells_of(run.fired) == [cell]
    assert run.state == (evolve(state, phase=Phase.CONTRADICTION) if input == "contradict" else state)
