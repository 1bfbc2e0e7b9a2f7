"""Breadth-first search of one small world, with every law checked on every edge."""

import sys
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from attrs import define, field

from shopwalker.fst.laws import Judge, Move
from shopwalker.fst.laws.move import labels
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.report import STEP_ENDS, Counterexample, Search
from shopwalker.fst.scenes import Scene
from shopwalker.fst.step import step
from shopwalker.fst.table import TableError
from shopwalker.fst.tables import Tables
from shopwalker.fst.worlds import World
from shopwalker.state import Act, Signal, State

Watch = Callable[[Iterable[Any], str], Iterable[Any]]
Cell = tuple[str, str, str]  # a machine, a state and an input
# A state, the way to it, and the place of the one act to try there, or None for all.
Visit = tuple[State, tuple[Act, ...], int | None]


@define
class Trail:
    """What a search has `seen`, and the `edges` on which each of some cells fired.

    Tables that differ only in those cells need be searched only from those edges on.
    """

    edges: dict[Cell, list[Visit]] = field(factory=dict)
    seen: set[Hashable] = field(factory=set)


def search(
    world: World | Scene,
    tables: Tables,
    judge: Judge,
    longest: int | None = None,
    watch: Watch | None = None,
    trail: Trail | None = None,
    start: Iterable[Visit] = ((State(), (), None),),
) -> Search:
    """Try every act in every state, nearest first, until a law breaks or paths pass `longest` acts."""
    schema, trail = world.schema, trail or Trail()
    followed = [*world.acts(), *_signals(world, tables)]
    labelled = any(table.likes for table in tables)
    choices = list(enumerate([*followed, *world.probes()]))
    queue, seen, edges, bounded = deque(start), trail.seen, 0, False
    seen.add(world.key(State()))
    longest = sys.maxsize if longest is None else longest
    if world.depth is not None:
        longest = min(len(world.start) + world.depth, longest)

    def waiting() -> Iterator[Visit]:
        nonlocal bounded
        while queue:
            if len((visit := queue.popleft())[1]) < longest:
                yield visit
            else:
                bounded = True

    for state, path, only in watch(waiting(), world.name) if watch else waiting():
        scripted = list(enumerate(world.start[len(path) : len(path) + 1]))
        for at, act in scripted or (choices if only is None else [choices[only]]):
            edges += 1
            try:
                after, fired = step(state, act, schema, tables)
                move = Move(state, act, after, schema, extended=labelled)
                broken = {law.name: law.words for law in judge.broken(move)}
            except TableError as error:
                broken = {STEP_ENDS: str(error)}
            if broken:
                found = Counterexample(broken, (*path, act), schema)
                return Search(world.name, len(seen), edges, counterexample=found)
            if trail.edges:
                for cell in {(f.machine, f.row.state, f.row.input) for f in fired} & trail.edges.keys():
                    trail.edges[cell].append((state, path, at))
            if at >= len(followed) or after is state or (key := world.key(after)) is None:
                continue
            if labelled and (own := labels(after)):
                key = key, frozenset(own)
            if key not in seen or scripted:
                seen.add(key)
                queue.append((after, (*path, act), None))
    return Search(world.name, len(seen), edges, exhausted=not bounded)


def _signals(world: World | Scene, tables: Tables) -> Iterator[Signal]:
    """Each added input, for each instance that the world has."""
    for table in tables:
        for input in table.signals:
            yield from (Signal(table.name, input, *name) for name in MACHINES[table.name].among(world.values))
