"""The laws can fail. Each row that moves or emits is given every wrong target, and loses each output in turn.

The laws are the only oracle: nothing here, or in them, reads what the row said before.
"""

import pytest
from attrs import evolve

from shopwalker.fst import TABLES, scenes, step
from shopwalker.fst.laws import Judge, Move
from shopwalker.fst.verifier import compare, search
from shopwalker.fst.worlds import QUICK
from shopwalker.state import State

UNREACHABLE = {
    "phase: opening + contradict": "a contradiction needs an exclusion, which ends the opening",
    "need: dropped + restart": "a dropped need has left the list",
}
EMPTIED_ANYWAY = "the same cascade forgets the slot's values, and `empty` then opens it"
UNLISTED = "neither a need that is none nor a dropped one is in the list"
EQUIVALENT = {
    "slot: filled + reopen -> filled": EMPTIED_ANYWAY,
    "slot: filled + reopen -> exhausted": EMPTIED_ANYWAY,
    "phase: opening + override reset without retract": "the opening holds only the profile, which is spared",
    "phase: contradiction + accept one -> contradiction": "keeping the bans ends the phase anyway",
    **{
        f"need: none + {input} -> dropped": UNLISTED
        for input in ("no room", "choose", "show", "sort", "reconsider")
    },
    **{
        f"need: {state} + {move}": UNLISTED
        for state in ("in focus", "waiting", "met")
        for move in ("drop -> none", "restart -> dropped")
    },
}


def mutants(table):
    for row in table.rows:
        cell = f"{table.name}: {row.name}"
        if not row.idle and cell not in UNREACHABLE:
            for wrong in table.states:
                if wrong is not row.to:
                    yield f"{cell} -> {wrong}", evolve(row, to=wrong)
            for output in row.emit:
                yield f"{cell} without {output}", evolve(row, emit=[o for o in row.emit if o is not output])


def caught(machine, row, witnesses):
    """The conversations that fire the row are tried first, since only they can go otherwise."""
    tables, judge = TABLES.replacing(row), Judge()
    for schema, acts in witnesses[machine, row.state, row.input]:
        state = State()
        for act in acts:
            before, (state, _) = state, step(state, act, schema, tables)
            if judge.broken(Move(before, act, state, schema)):
                return True
    worlds = [*scenes.QUICK[:3], *QUICK]
    return any(search(world, tables, judge, acts).counterexample for acts in (3, 4, 5) for world in worlds)


def test_the_laws_catch_every_mutant_that_is_not_equivalent(witnesses):
    judged = [
        (table.name, name, row) for table in TABLES for name, row in mutants(table) if name not in EQUIVALENT
    ]
    assert len(judged) > 1500
    assert [name for machine, name, row in judged if not caught(machine, row, witnesses)] == []


@pytest.mark.parametrize("order", [iter, reversed])
def test_no_conversation_tells_the_equivalent_mutants_from_the_real_rows(order):
    every = dict(mutant for table in TABLES for mutant in mutants(table))
    in_one_table = {name.partition(" -> ")[0]: every[name] for name in order(EQUIVALENT)}
    assert compare(TABLES.replacing(*in_one_table.values()), TABLES, quick=True) is None
