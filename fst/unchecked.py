"""Finds the changed and added rows whose targets no law pins down, by trying every other target."""

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from shopwalker.fst.changes import changed_rows
from shopwalker.fst.laws import Judge, Move
from shopwalker.fst.report import Counterexample, Unchecked
from shopwalker.fst.scenes import Scene
from shopwalker.fst.search import Cell, Trail, search
from shopwalker.fst.step import step
from shopwalker.fst.table import Row, Table, TableError
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.fst.worlds import World
from shopwalker.state import State


def new_trail(tables: Tables) -> Trail:
    """For a search to fill, so that `unchecked` need not start again."""
    return Trail({cell: [] for table, row in _own_rows(tables) for cell in _cells(table, row)})


def unchecked(
    tables: Tables, judge: Judge, searched: Sequence[tuple[World | Scene, Trail]]
) -> Iterator[Unchecked]:
    """The tables must have passed in the worlds that were `searched`."""

    def passes(table: Table, row: Row) -> bool:
        mutant = tables.extending(table.name, rows=[row])
        for world, trail in searched:
            edges = [edge for cell in _cells(table, row) for edge in trail.edges[cell]]
            found = search(
                world, mutant, judge, trail=Trail(seen=set(trail.seen)), start=edges
            ).counterexample
            # The way to that edge may have led through the very row that is now another.
            if found and (_breaks(found, mutant, judge) or search(world, mutant, judge).counterexample):
                return False
        return True

    for table, row in _own_rows(tables):
        others = [state for state in table.every_state if state != row.to]
        if passing := tuple(state for state in others if passes(table, evolve(row, to=state))):
            reached = any(trail.edges[cell] for _, trail in searched for cell in _cells(table, row))
            yield Unchecked(table.name, row, passing, reached)


def _own_rows(tables: Tables) -> Iterable[tuple[Table, Row]]:
    return [(tables[each.machine], each.now) for each in changed_rows(tables, TABLES) if each.now]


def _cells(table: Table, row: Row) -> list[Cell]:
    """The row's cell, and those of the states that take their row from it."""
    heirs = [own for own, like in table.likes.items() if like == row.state]
    states = [row.state, *(own for own in heirs if table.fire(own, row.input) not in table.stated)]
    return [(table.name, state, row.input) for state in states]


def _breaks(found: Counterexample, tables: Tables, judge: Judge) -> bool:
    state = State()
    try:
        for act in found.acts:
            before, (state, _) = state, step(state, act, found.schema, tables)
            if judge.broken(Move(before, act, state, found.schema)):
                return True
    except TableError:
        return True
    return False
