"""Checks each table alone, then all together by breadth-first search of small worlds."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from shopwalker.fst import scenes
from shopwalker.fst.laws import Judge, Law, Move
from shopwalker.fst.laws.move import labels
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.report import Counterexample, Report, Search, shortest
from shopwalker.fst.step import step
from shopwalker.fst.table import Table, TableError
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.fst.worlds import FULL, QUICK, World, whole
from shopwalker.state import Act, Schema, Signal, State, default_schema

__all__ = ["Counterexample", "Report", "Search", "compare", "verify"]

STEP_ENDS = "step-ends"
Watch = Callable[[Iterable[Any], str], Iterable[Any]]


def verify(
    tables: Tables = TABLES,
    schema: Schema | None = None,
    *,
    laws: Iterable[Law] = (),
    waive: Iterable[str] = (),
    quick: bool = False,
    watch: Watch | None = None,
) -> Report:
    """Check the tables and the laws. `watch` may wrap each world's states, to show progress."""
    judge = Judge(laws, waive)
    searches = _search_all(_worlds(schema, quick), tables, judge, watch)
    problems = {table.name: tuple(_problems(table)) for table in tables}
    return Report(problems, tuple(law.name for law in judge.laws), tuple(judge.waived), searches)


def compare(
    tables: Tables,
    other: Tables,
    schema: Schema | None = None,
    *,
    quick: bool = False,
    watch: Watch | None = None,
) -> Counterexample | None:
    """The shortest conversation after which the two tables leave different states, if the worlds hold one."""
    if not tables.differences(other):
        return None
    same = Law(
        "same",
        "Both tables give one state.",
        lambda m: step(m.labelled[0], m.act, m.schema, other)[0] == m.labelled[1],
    )
    return shortest(_search_all(_worlds(schema, quick), tables, Judge([same], built_in=()), watch))


def _problems(table: Table) -> Iterator[str]:
    """`Table` itself refuses one that is not total or not deterministic."""
    start, *others = table.every_state
    for state in others:
        if state not in _reachable(table, start):
            yield f"{state} cannot be reached from {start}"
        if start not in _reachable(table, state):
            yield f"{state} is a dead end: nothing leads from it back to {start}"
    for row in table.rows:
        for output in row.emit:
            if output not in MACHINES[table.name].outputs:
                yield f"cell {row.name}: nothing handles the output {output}"


def _reachable(table: Table, start: str) -> set[str]:
    found = {start}
    while more := {row.to for row in table.rows if row.state in found} - found:
        found |= more
    return found


def _worlds(schema: Schema | None, quick: bool) -> list[World | scenes.Scene]:
    return [
        *(QUICK + scenes.QUICK if quick else FULL + scenes.FULL),
        whole(schema or default_schema(), 1 if quick else 2),
    ]


def _search_all(
    worlds: Iterable[World | scenes.Scene], tables: Tables, judge: Judge, watch: Watch | None
) -> tuple[Search, ...]:
    searches: list[Search] = []
    for world in worlds:
        found = shortest(searches)
        searches.append(search(world, tables, judge, len(found.acts) - 1 if found else None, watch))
    return tuple(searches)


def search(
    world: World | scenes.Scene,
    tables: Tables,
    judge: Judge,
    longest: int | None = None,
    watch: Watch | None = None,
) -> Search:
    """Try every act in every state, nearest first, until a law breaks or paths pass `longest` acts."""
    schema, signals = world.schema, list(_signals(world, tables))
    followed = [*world.acts(), *signals]
    labelled = any(table.likes for table in tables)
    choices = followed + list(world.probes())
    queue: deque[tuple[State, tuple[Act, ...]]] = deque([(State(), ())])
    seen, edges = {world.key(State())}, 0
    if world.depth is not None:
        longest = min(len(world.start) + world.depth, longest if longest is not None else sys.maxsize)

    def waiting() -> Iterator[tuple[State, tuple[Act, ...]]]:
        while queue and (longest is None or len(queue[0][1]) < longest):
            yield queue.popleft()

    for state, path in watch(waiting(), world.name) if watch else waiting():
        scripted = world.start[len(path) : len(path) + 1]
        for at, act in enumerate(scripted or choices):
            edges += 1
            try:
                after, _ = step(state, act, schema, tables)
                broken = {
                    law.name: law.words
                    for law in judge.broken(Move(state, act, after, schema, extended=labelled))
                }
            except TableError as error:
                broken = {STEP_ENDS: str(error)}
            if broken:
                found = Counterexample(broken, (*path, act), schema)
                return Search(world.name, len(seen), edges, counterexample=found)
            if at >= len(followed) or after is state or (key := world.key(after)) is None:
                continue
            if labelled and (own := labels(after)):
                key = key, frozenset(own)
            if key not in seen or scripted:
                seen.add(key)
                queue.append((after, (*path, act)))
    return Search(world.name, len(seen), edges, exhausted=not queue)


def _signals(world: World | scenes.Scene, tables: Tables) -> Iterator[Signal]:
    """Each added input, for each instance that the world has."""
    for table in tables:
        for input in table.signals:
            yield from (Signal(table.name, input, *name) for name in MACHINES[table.name].among(world.values))
