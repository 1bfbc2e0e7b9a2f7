"""The service as it is run: real processes, sockets and stores."""

import itertools
import json
import resource
import shutil
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from shopwalker import Engine
from shopwalker.service.client import RemoteSession
from shopwalker.service.server import listen
from shopwalker.service.store import open_store

SCRIPT = [
    "boots",
    "no leather",
    "black",
    "under $90",
    "show me more",
    "a wool coat instead",
    "undo",
    "leather",
]


def test_kill_9_under_load_loses_no_acknowledged_turn(launch, place, talk, eventually):
    server = launch("serve", "--store", place)
    acknowledged = {talk(server.http): [] for _ in range(8)}

    def shop(path):
        with suppress(httpx.TransportError):
            for text in itertools.cycle(SCRIPT):
                reply = server.http.post(f"{path}/messages", json={"text": text}).raise_for_status().json()
                acknowledged[path].append({"request": {"text": text}, "reply": reply})

    with ThreadPoolExecutor(8) as pool:
        shopping = pool.map(shop, acknowledged)
        try:
            eventually(lambda: min(map(len, acknowledged.values())) >= 4)
        finally:
            server.kill()
        list(shopping)
    http = launch("serve", "--store", place).http
    for path, turns in acknowledged.items():
        stored = http.get(f"{path}/transcript").json()["turns"]
        assert stored[: len(turns)] == turns and len(stored) <= len(turns) + 1
        http.post(f"{path}/messages", json={"text": "red"}).raise_for_status()
        assert http.get(path).json()["turn"] == len(stored) + 1


@pytest.mark.parametrize("workers", [1, 2])
def test_after_a_clean_stop_the_sqlite_file_alone_holds_everything(launch, talk, tmp_path, workers):
    server = launch("serve", "--store", tmp_path / "store", "--workers", workers)
    for _ in range(5):
        talk(server.http, "boots")
    server.process.terminate()
    server.process.wait(60)
    assert (
        len(open_store(str(shutil.copy(tmp_path / "store", tmp_path / "copy"))).latest("conversation")) == 5
    )


@pytest.mark.skipif(sys.platform != "linux", reason="a file size limit stands in for the full disk")
def test_health_fails_while_the_disk_is_too_full_for_a_turn(launch, talk, tmp_path):
    server = launch("serve", "--store", tmp_path / "store")
    path = talk(server.http, "boots")
    for limit, status in [((tmp_path / "store-wal").stat().st_size, 503), (resource.RLIM_INFINITY, 200)]:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        assert server.http.post(f"{path}/messages", json={"text": "red"}).status_code == status
        assert server.http.get("/health").status_code == status


def test_two_processes_on_one_redis_reply_as_one(launch, redis, talk):
    servers = [launch("serve", "--store", redis.url).http for _ in range(2)]
    alone, shared = talk(servers[0]), talk(servers[1])
    for http, text in zip(itertools.cycle(servers), SCRIPT):
        expected = servers[0].post(f"{alone}/messages", json={"text": text}).raise_for_status().json()
        assert http.post(f"{shared}/messages", json={"text": text}).json() == expected


def test_redis_down_gives_503_and_recovers(launch, redis, talk):
    http = launch("serve", "--store", redis.url).http
    path = talk(http, "boots")
    redis.kill()
    for answer in (
        http.post(f"{path}/messages", json={"text": "red"}),
        http.post("/sessions"),
        http.get("/health"),
    ):
        assert answer.status_code == 503 and "store is down" in answer.json()["detail"]
    redis.start()
    assert http.post(f"{path}/messages", json={"text": "black"}).is_success
    assert [fact["value"] for fact in http.get(path).json()["facts"]] == ["boots", "black"]


def test_a_turn_that_sqlite_cannot_take_gives_503_and_leaves_no_trace(service, talk, tmp_path):
    http = service()
    path = talk(http, "boots")
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert http.post(f"{path}/messages", json={"text": "red"}).status_code == 503
    assert [fact["value"] for fact in http.get(path).json()["facts"]] == ["boots"]


def test_a_new_export_is_swapped_in_and_a_broken_one_is_not(launch, talk, eventually, tmp_path):
    def export(*ids):
        rows = (
            {
                "parent_asin": id,
                "title": f"Black boots {id}",
                "categories": ["Boots"],
                "details": {ids[0]: id},
            }
            for id in ids
        )
        catalog.write_text("\n".join(map(json.dumps, rows)))

    catalog, config = tmp_path / "catalog.jsonl", tmp_path / "config.toml"
    export("old1", "old2")
    config.write_text("service.watch_seconds = 0.1")
    server = launch("serve", "--catalog", catalog, "--config", config, "--store", tmp_path / "store")
    path = talk(server.http, "black boots", "more like the first one")
    catalog.write_text("{half a row")
    eventually(lambda: "the old one stays" in "".join(server.printed))
    eventually(lambda: "cannot be read" in server.http.get("/health").json().get("catalog_problem", ""))
    assert server.http.get("/health").json()["products"] == 2
    export("new1", "new2", "new3")
    eventually(lambda: server.http.get("/health").json()["products"] == 3)
    reply = server.http.post(
        f"{path}/messages", json={"text": "how much is the first one?"}
    ).raise_for_status()
    reply = server.http.post(f"{path}/messages", json={"text": "no suede"}).json()
    assert {product["id"] for product in reply["products"]} == {"new1", "new2", "new3"}
    assert "black" in [fact["value"] for fact in server.http.get(path).json()["facts"]]


def test_a_worker_goes_on_with_the_old_catalog_after_another_has_indexed_the_new(tmp_path):
    catalog = tmp_path / "catalog.jsonl"
    engines = []
    for id in ("old", "new"):
        catalog.write_text(json.dumps({"parent_asin": id, "title": "Black boots", "categories": ["Boots"]}))
        engines.append(Engine.open(catalog))
    assert [engine.start().say("black boots").products[0].id for engine in engines] == ["old", "new"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux deals connections among sockets")
def test_workers_listen_on_sockets_of_their_own_and_the_port_stays_busy(launch, tmp_path, eventually):
    port = httpx.URL(launch("serve", "--store", tmp_path / "store", "--workers", 2).url).port
    listening = f":{port:04X} 00000000:0000 0A"
    eventually(lambda: Path("/proc/net/tcp").read_text().count(listening) > 2)
    with pytest.raises(OSError, match="in use"):
        listen("127.0.0.1", port)


def test_workers_serve_the_terminal_client_and_end_with_their_parent(launch, tmp_path, demo, eventually):
    server = launch("serve", "--store", tmp_path / "store", "--workers", 2)
    assert server.url.startswith("http://127.0.0.1:")
    remote, local = RemoteSession(server.url), demo.start()
    for text in SCRIPT[:3]:
        assert remote.say(text) == local.say(text).to_data()
    assert (remote.snapshot(), remote.rows) == (local.snapshot(), local.explain()["rows"])
    with pytest.raises(ValueError, match="larger than"):
        remote.say("boots " * 5000)
    server.kill()

    def closed():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", httpx.URL(server.url).port)) != 0

    eventually(closed)


@pytest.mark.parametrize("settings", ["", 'catalog.shop_url = "https://shop.example"'])
def test_serve_names_shop_url_when_cards_can_have_no_links(launch, tmp_path, settings):
    (catalog := tmp_path / "export.csv").write_text("Handle,Title,Variant Price\nhat,Hat,5\n")
    (config := tmp_path / "config.toml").write_text(settings)
    server = launch("serve", "--catalog", catalog, "--config", config, "--store", tmp_path / "store")
    assert ("catalog.shop_url" in "".join(server.printed)) == (not settings)


def test_a_busy_port_is_one_line(shopwalker, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = shopwalker("serve", "--store", tmp_path / "store", "--port", taken.getsockname()[1])
    assert done.returncode == 2 and "already in use" in done.stderr and done.stderr.count("\n") == 1


def test_schemathesis_finds_no_server_error(launch, talk, operator, tmp_path):
    server = launch("serve", "--store", tmp_path / "store")
    id = talk(server.http, "black boots").rpartition("/")[2]
    # Mostly with a real conversation, as a made-up id gets no further than 404.
    (tmp_path / "schemathesis.toml").write_text(
        f'[[operations]]\ninclude-method = ["GET", "POST"]\nparameters = {{ "path.id" = "{id}" }}'
    )
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = ["--checks", checks, "--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "1"]
    options += ["--header", f"Authorization: {operator['Authorization']}"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert server.http.get(f"/sessions/{id}").json()["turn"] > 1
