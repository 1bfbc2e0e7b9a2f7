import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from shopwalker import CatalogError, Engine
from shopwalker.retrieval import index, lexical


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOPWALKER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def catalog(tmp_path):
    path = tmp_path / "catalog.jsonl"
    write(path, "Red Boots")
    return path


def write(path, title):
    path.write_text(json.dumps({"parent_asin": "a", "title": title, "features": ["Rubber sole"]}))


def found(path):
    return [product.title for product in Engine.open(path).start().say("boots").products]


def test_a_cached_index_opens_without_reading_the_catalog_again(cache, catalog, monkeypatch):
    found(catalog)
    monkeypatch.delattr(index, "read_catalogs")
    assert found(catalog) == ["Red Boots"]


def test_a_changed_catalog_replaces_its_index(cache, catalog):
    old = Engine.open(catalog)
    write(catalog, "Tan Boots")
    assert found(catalog) == ["Tan Boots"]
    assert len(list(cache.iterdir())) == 1
    assert old.start().say("boots").products[0].title == "Red Boots"


def test_a_changed_format_builds_anew(cache, catalog, monkeypatch):
    found(catalog)
    before = list(cache.iterdir())
    monkeypatch.setattr(index, "_FORMAT", index._FORMAT[1:])
    found(catalog)
    assert list(cache.iterdir()) != before


@pytest.mark.parametrize(
    "name", ["products", "index.json", "checksums.json", "offer_prices.npy", "text/*.idx"]
)
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-3], lambda data: data.replace(b"e", b"a")[::-1], None]
)
def test_a_damaged_index_is_built_again(cache, catalog, name, damage):
    found(catalog)
    path = next(cache.glob(f"*/{name}"))
    data = path.read_bytes()
    path.unlink()
    if damage:
        path.write_bytes(damage(data))
    assert found(catalog) == ["Red Boots"]


def test_a_killed_build_leaves_no_index(cache, catalog):
    dies = (
        "import os, sys, shopwalker, shopwalker.retrieval.lexical as half; half.save = lambda *_: os._exit(9)"
    )
    assert (
        subprocess.run(
            [sys.executable, "-c", f"{dies}; shopwalker.Engine.open(sys.argv[1])", catalog]
        ).returncode
        == 9
    )
    assert [path.name[:6] for path in cache.iterdir()] == ["draft-"]
    assert found(catalog) == ["Red Boots"]


@pytest.mark.parametrize("second_fails", [False, True])
def test_a_second_process_builds_the_same_index(tmp_path, monkeypatch, second_fails):
    def build(name):
        monkeypatch.setenv("SHOPWALKER_CACHE", str(tmp_path / name))
        reply = Engine.open().start().say("waterprof leather boots")
        files = {path.name: path.read_bytes() for path in (tmp_path / name).glob("*/*.npy")}
        return files, reply.products

    alone = build("alone")
    monkeypatch.setattr(lexical, "LARGE", 100)
    if second_fails:
        monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    else:
        monkeypatch.delattr(lexical, "_write")
    assert build("together") == alone


def test_builds_at_once_all_get_a_whole_index(cache, catalog):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(found, [catalog] * 4)) == [["Red Boots"]] * 4
    assert len(list(cache.iterdir())) == 1


def test_a_cache_that_cannot_be_written_costs_only_a_warning(cache, catalog, caplog):
    cache.write_text("a file where the folder should be")
    assert found(catalog) == ["Red Boots"]
    assert "cannot write to the cache" in caplog.text


def test_a_missing_catalog_is_named_with_the_cause(cache, tmp_path):
    with pytest.raises(CatalogError, match=r"absent\.csv: No such file"):
        Engine.open(tmp_path / "absent.csv")


def test_an_emptied_file_of_tantivys_own_is_damage_too(cache, catalog):
    found(catalog)
    next(cache.glob("*/text/.managed.json")).write_bytes(b"")
    assert found(catalog) == ["Red Boots"]


def test_the_next_build_evicts_indexes_of_deleted_files_and_long_unused_ones(cache, tmp_path):
    folders = {}
    for name in ("kept", "used", "unused", "deleted"):
        before = set(cache.glob("*"))
        write(tmp_path / name, f"{name} boots")
        found(tmp_path / name)
        (folders[name],) = set(cache.iterdir()) - before
    (cache / "photos").mkdir()
    for folder in (folders["used"], folders["unused"], cache / "photos"):
        os.utime(folder, (0, 0))
    found(tmp_path / "used")
    (tmp_path / "deleted").unlink()
    write(tmp_path / "new", "new boots")
    found(tmp_path / "new")
    assert [name for name, folder in folders.items() if folder.exists()] == ["kept", "used"]
    assert (cache / "photos").exists()
