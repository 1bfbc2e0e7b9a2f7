from collections import defaultdict
from functools import reduce

import pytest

from shopwalker.fst import scenes, step
from shopwalker.fst.worlds import QUICK
from shopwalker.state import State


@pytest.fixture(scope="session")
def witnesses():
    """For each cell, short conversations whose last act fires it, each with its world's schema."""
    found = defaultdict(dict)
    for world in QUICK + scenes.QUICK:
        acts, probes = list(world.acts()), list(world.probes())
        start = reduce(
            lambda state, act, world=world: step(state, act, world.schema)[0], world.start, State()
        )
        queue, seen = [(start, world.start)], {None}
        for state, path in queue:
            for at, act in enumerate(acts + probes):
                after, fired = step(state, act, world.schema)
                cells = frozenset((each.machine, each.row.state, each.row.input) for each in fired)
                for cell in cells:
                    found[cell].setdefault(cells, (world.schema, (*path, act)))
                deeper = len(path) + 1 - len(world.start) != world.depth
                if at < len(acts) and deeper and (key := world.key(after)) not in seen:
                    seen.add(key)
                    queue.append((after, (*path, act)))
    return {cell: list(conversations.values()) for cell, conversations in found.items()}
