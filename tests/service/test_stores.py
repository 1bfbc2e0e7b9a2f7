import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from shopwalker.service.store import StoreDown, open_store

MOMENT = 0.05 / 86400


def test_an_entry_is_appended_only_at_the_end(place):
    store = open_store(place)
    added = [store.append("conversation", "a", str(at), 1, at) for at in (1, 0, 0, 2, 1)]
    assert added == [False, True, False, False, True]
    assert open_store(place).read("conversation", "a") == ["0", "1"]
    assert store.read("shopper", "a") == []


def test_of_racing_writers_exactly_one_wins(place):
    stores = [open_store(place) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        for at in range(5):
            assert (
                sum(pool.map(lambda store, at=at: store.append("conversation", "a", "x", 1, at), stores)) == 1
            )


def test_a_crowd_of_writers_is_never_taken_for_a_failure(place):
    workers = [open_store(place) for _ in range(2)]
    with ThreadPoolExecutor(80) as pool:
        assert all(pool.map(lambda i: workers[i % 2].append("shopper", "a", str(i), 1), range(400)))
    assert sorted(map(int, workers[0].read("shopper", "a"))) == list(range(400))


def test_logs_are_listed_latest_first_until_deleted(place):
    store = open_store(place)
    for key in "abca":
        store.append("conversation", key, "x", 1)
        time.sleep(0.002)
    store.delete("conversation", "c")
    assert store.latest("conversation", 5) == ["a", "b"]
    assert store.latest("conversation", 1) == ["a"]
    assert not store.append("conversation", "c", "late", 1, at=1)


def test_an_expired_log_is_gone_and_cannot_be_continued(place):
    store = open_store(place)
    store.append("conversation", "old", "x", MOMENT)
    time.sleep(0.1)
    assert store.read("conversation", "old") == store.latest("conversation", 5) == []
    assert not store.append("conversation", "old", "late", 1, at=1)
    store.append("conversation", "old", "new", 1)
    assert store.read("conversation", "old") == ["new"]


def test_expired_logs_leave_the_sqlite_file(tmp_path):
    store = open_store(str(tmp_path / "store"))
    store.append("conversation", "old", "old", MOMENT)
    time.sleep(0.1)
    store.append("conversation", "new", "new", 1)
    with closing(sqlite3.connect(tmp_path / "store")) as db:
        assert db.execute("SELECT entry FROM entries").fetchall() == [("new",)]


@pytest.mark.parametrize(
    ("change", "cause"), [("user_version = 2", "format 2.*upgrade"), ("application_id = 7", "other program")]
)
def test_a_newer_or_foreign_database_is_refused(tmp_path, change, cause):
    open_store(str(tmp_path / "store"))
    with closing(sqlite3.connect(tmp_path / "store")) as db:
        db.execute(f"PRAGMA {change}")
    with pytest.raises(ValueError, match=cause):
        open_store(str(tmp_path / "store"))


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (file := tmp_path / "catalog.csv").write_text("id,title\n" * 100)
    with pytest.raises(StoreDown, match=r"catalog\.csv: file is not a database"):
        open_store(str(file))
    assert file.read_text() == "id,title\n" * 100


def test_an_unknown_kind_of_store_is_named_without_its_password():
    with pytest.raises(ValueError, match=r"not postgres://$"):
        open_store("postgres://user:secret@127.0.0.1/shop")


def test_deleted_text_is_in_none_of_the_sqlite_files(tmp_path):
    store, other_worker = (open_store(str(tmp_path / "store")) for _ in range(2))
    store.append("conversation", "a", "a private wish", 1)
    other_worker.append("conversation", "b", "kept", 1)
    store.delete("conversation", "a")
    on_disk = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert b"kept" in on_disk and b"private" not in on_disk


def test_health_checks_leave_nothing_to_pile_up(tmp_path):
    store = open_store(str(tmp_path / "store"))
    for _ in range(20):
        store.check()
    store.close()
    assert (tmp_path / "store").stat().st_size < 200_000


def test_a_redis_option_that_does_not_exist_is_named_without_the_password():
    with pytest.raises(ValueError, match=r"unknown option, 'ssl'; for TLS.*rediss://") as refusal:
        open_store("redis://:secret@127.0.0.1:1?ssl=true")
    assert "secret" not in str(refusal.value)
