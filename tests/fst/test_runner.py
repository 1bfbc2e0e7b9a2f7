import logging
import sys
from concurrent.futures import ThreadPoolExecutor

from shopwalker.fst import TABLES
from shopwalker.fst.runner import Runner

RUNNERS = {table.name: Runner(table.states, table.rows) for table in TABLES}
LOOKUP = [(table, row) for table in TABLES for row in table.rows]


def disagreements(rounds=1):
    return [
        row.name for table, row in LOOKUP * rounds if RUNNERS[table.name](row.state, row.input) is not row
    ]


def test_transitions_takes_the_row_that_a_plain_lookup_gives():
    assert len(LOOKUP) == 6 * 14 + 5 * 8 + 6 * 19 + 5 * 12 + 5 * 14 + 6 * 14
    assert disagreements() == []


def test_threads_share_the_machines_without_mixing_steps():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(disagreements, [20] * 8)) == [[]] * 8
    finally:
        sys.setswitchinterval(interval)


def test_steps_do_not_fill_the_log_of_a_host(caplog):
    with caplog.at_level(logging.INFO):
        disagreements()
    assert caplog.records == []
