"""The laws can fail. Each row that moves or emits is given every wrong target, and loses each output in turn.

The laws are the only oracle: nothing here, or in them, reads what the row said before.
"""

import pytest
from attrs import evolve

from shopwalker.fst import TABLES, scenes
from shopwalker.fst.laws import Judge
from shopwalker.fst.verifier import compare, search
from shopwalker.fst.worlds import QUICK

UNREACHABLE = {
    "phase: opening + contradict": "a contradiction needs an exclusion, which ends the opening",
    "need: dropped + restart": "a dropped need has left the list",
}
NEEDS, QUESTIONS, CART, LIMITS = scenes.QUICK
# Any world may catch a mutant. The likeliest go first.
WORLDS = {
    "fact": [*QUICK, NEEDS],
    "slot": QUICK,
    "phase": [QUICK[1], QUESTIONS, NEEDS],
    "need": [NEEDS],
    "question": [QUESTIONS, NEEDS],
    "product": [CART],
}
EMPTIED_ANYWAY = "the same cascade forgets the slot's values, and `empty` then opens it"
EQUIVALENT = {
    "slot: filled + reopen -> filled": EMPTIED_ANYWAY,
    "slot: filled + reopen -> exhausted": EMPTIED_ANYWAY,
    "phase: opening + override reset without retract": "the opening holds only the profile, which is spared",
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


def caught(machine, row):
    tables, judge = TABLES.replacing(row), Judge()
    tries = [*((world, acts) for acts in (2, 3, 4, 6) for world in WORLDS[machine]), (LIMITS, None)]
    return any(search(world, tables, judge, acts).counterexample for world, acts in tries)


@pytest.mark.parametrize("table", list(TABLES), ids=lambda table: table.name)
def test_the_laws_catch_every_mutant_that_is_not_equivalent(table):
    judged = {name: row for name, row in mutants(table) if name not in EQUIVALENT}
    assert len(judged) > 100
    assert [name for name, row in judged.items() if not caught(table.name, row)] == []


def test_the_real_rows_are_not_caught():
    assert not caught("product", TABLES.product.rows[0])


@pytest.mark.parametrize("name", EQUIVALENT)
def test_no_conversation_tells_an_equivalent_mutant_from_the_real_row(name):
    row = dict(mutant for table in TABLES for mutant in mutants(table))[name]
    assert compare(TABLES.replacing(row), TABLES, quick=True) is None
