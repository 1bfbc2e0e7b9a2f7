"""Checks each table alone, then all together by breadth-first search of small worlds."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from shopwalker.fst import scenes
from shopwalker.fst.changes import Version, changed_attributes
from shopwalker.fst.laws import Judge, Law
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.report import Counterexample, Difference, Report, Search, moves, shortest
from shopwalker.fst.search import Trail, Watch, search
from shopwalker.fst.step import step
from shopwalker.fst.table import Table
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.fst.unchecked import new_trail, unchecked
from shopwalker.fst.worlds import FULL, QUICK, World, whole
from shopwalker.state import Act, Bind, EndOfMessage, Mode, OverrideReset, Schema, default_schema
from shopwalker.state.schema import BUDGET

__all__ = ["Counterexample", "Report", "Search", "compare", "verify"]

_SAME = "same", "Both give one state."


def verify(
    tables: Tables = TABLES,
    schema: Schema | None = None,
    *,
    laws: Iterable[Law] = (),
    waive: Iterable[str] = (),
    quick: bool = False,
    strict: bool = False,
    watch: Watch | None = None,
) -> Report:
    """Check the tables and the laws. If `strict`, an unchecked row fails them too.

    `watch` may wrap each world's states, to show progress.
    """
    judge = Judge(laws, waive)
    worlds = [(world, new_trail(tables)) for world in _worlds(schema, quick)]
    searches = _search_all(worlds, tables, judge, watch)
    problems = {table.name: tuple(_problems(table)) for table in tables}
    loose = () if shortest(searches) else tuple(unchecked(tables, judge, worlds))
    return Report(
        problems, tuple(law.name for law in judge.laws), tuple(judge.waived), searches, loose, strict
    )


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
    tables, other = tables.widened(other), other.widened(tables)
    same = Law(*_SAME, lambda m: step(m.labelled[0], m.act, m.schema, other)[0] == m.labelled[1])
    worlds = [(world, Trail()) for world in _worlds(schema, quick)]
    return shortest(_search_all(worlds, tables, Judge([same], built_in=()), watch))


def differences(
    ours: Version, former: Version, *, quick: bool = False, watch: Watch | None = None
) -> list[Difference]:
    """The shortest conversation that tells the tables apart, and that for the schemas, where there is one."""
    by_rows = compare(ours.tables, former.tables, ours.schema, quick=quick, watch=watch)
    found = [Difference(by_rows, by_rows, ours, former)] if by_rows else []
    changed = [each.name for each in changed_attributes(ours.schema, former.schema)]
    for acts in _trying(changed, [*{**ours.schema.attributes, **former.schema.attributes}, "undeclared"]):
        here, there = (Counterexample(dict([_SAME]), acts, each.schema) for each in (ours, former))
        if moves(here.fold(TABLES)[0], there.fold(TABLES)[0]):
            return [*found, Difference(here, there, ours, former)]
    return found


def _trying(changed: Sequence[str], names: Sequence[str]) -> Iterator[tuple[Act, ...]]:
    """Conversations that try all that a schema decides of a fold, the shortest first."""

    def bind(name: str, second: bool = False, mode: Mode | None = None) -> Bind:
        return Bind(name, (("..50", "..90") if name == BUDGET else ("A", "B"))[second], mode=mode)

    for name in changed:
        yield bind(name), EndOfMessage(), bind(name, True)
        yield bind(name), EndOfMessage(), OverrideReset()
    for mode in (None, Mode.REPLACE) if changed else ():
        for parent, child in permutations(names, 2):
            yield bind(parent), bind(child), EndOfMessage(), bind(parent, True, mode)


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
    worlds: Iterable[tuple[World | scenes.Scene, Trail]], tables: Tables, judge: Judge, watch: Watch | None
) -> tuple[Search, ...]:
    searches: list[Search] = []
    for world, trail in worlds:
        found = shortest(searches)
        searches.append(search(world, tables, judge, len(found.acts) - 1 if found else None, watch, trail))
    return tuple(searches)
