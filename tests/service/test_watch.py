"""A running service follows its catalog's file and the clock."""

import errno
import gc
from pathlib import Path

import pytest

from shopwalker import Config, Engine
from shopwalker.retrieval import index
from shopwalker.service.conversations import Conversations
from shopwalker.service.store import open_store
from shopwalker.service.watch import Watch


def hats(count, price=10):
    return "id,title,price\n" + "".join(f"{n},Hat {n},{price}\n" for n in range(count))


class Running:
    def __init__(self, folder, *contents, **changes):
        self.files = [folder / f"shop{n}.csv" for n in range(len(contents))]
        for file, content in zip(self.files, contents, strict=True):
            file.write_text(content)
        config = Config().changed({f"service.{name}": value for name, value in changes.items()})
        self.watch = Watch(list(map(str, self.files)), config)
        store = open_store(str(folder / "store"))
        self.conversations = Conversations(Engine.open(self.files, config), store, config.service)

    def export(self, content, polls=2):
        self.files[-1].write_text(content)
        return self.poll(polls)

    def poll(self, times):
        for _ in range(times):
            self.watch.poll(self.conversations)
        return len(self.conversations.engine.catalog)


def test_a_file_is_loaded_only_once_it_stands_still(tmp_path):
    shop = Running(tmp_path, hats(2))
    assert [shop.export(hats(3), polls=1), shop.export(hats(4), polls=1), shop.poll(1)] == [2, 2, 4]


def test_an_export_that_has_lost_over_half_its_products_is_not_served(tmp_path, caplog):
    shop = Running(tmp_path, hats(10))
    assert shop.export(hats(4)) == 10
    assert "lost too many products" in shop.watch.problem
    assert "went from 10 products to 4" in caplog.text
    assert (shop.export(hats(5)), shop.watch.problem) == (5, None)


def test_each_of_several_files_is_guarded_by_itself(tmp_path):
    assert Running(tmp_path, hats(20), hats(4)).export(hats(1)) == 24


def test_the_owner_may_allow_any_loss(tmp_path):
    assert Running(tmp_path, hats(10), max_catalog_loss=1.0).export(hats(1)) == 1


def test_a_swap_that_failed_for_a_full_disk_is_tried_again(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    shop = Running(tmp_path, hats(2))
    with monkeypatch.context() as patch:
        patch.setattr(index, "write_products", full)
        assert shop.export(hats(3), polls=6) == 2
    assert "tried again" in shop.watch.problem
    assert (shop.poll(13), shop.watch.problem) == (3, None)


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs Linux's list of mapped files")
def test_an_index_that_was_swapped_out_is_no_longer_mapped(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPWALKER_CACHE", str(tmp_path / "cache"))
    shop = Running(tmp_path, hats(2))
    gc.disable()
    try:
        for price in (11, 12, 13):
            shop.conversations.say(shop.conversations.start(), "a red wool hat under 20")
            shop.export(hats(2, price))
    finally:
        gc.enable()
    mapped = [line for line in Path("/proc/self/maps").read_text().splitlines() if str(tmp_path) in line]
    assert mapped
    assert [line for line in mapped if "deleted" in line] == []
