"""What the first release wrote, in the folder `1`, opens whole. `write.py` made it."""

import gzip
import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from shopwalker import Config, Engine
from shopwalker.evaluation.run_file import read_run
from shopwalker.fst import TABLES, LogError, load_tables
from shopwalker.service.api import review_app, shop_app
from shopwalker.service.conversations import Conversations
from shopwalker.service.review.saved import SavedRun
from shopwalker.service.store import open_store
from shopwalker.state import Bind, Undo

FOLDER = Path(__file__).with_name("1")


def unpacked(name):
    return gzip.decompress((FOLDER / f"{name}.gz").read_bytes())


def old_keys(snapshot):
    return {key: snapshot[key] for key in ("phase", "turn", "budget", "declined", "facts")}


@pytest.mark.parametrize(
    ("logs", "config"), [("logs.json", None), ("changed-logs.json", FOLDER / "config.toml")]
)
def test_logs_give_the_same_snapshots_and_can_be_continued_and_undone(logs, config):
    engine = Engine.open(None, config)
    for kept in json.loads(unpacked(logs)):
        log, snapshots = kept["log"], kept["snapshots"]
        for count, snapshot in enumerate(snapshots, 1):
            session = engine.restore({**log, "turns": log["turns"][:count]})
            assert old_keys(session.snapshot()) == snapshot
        session.apply([Bind("color", "teal")])
        session = engine.restore(json.loads(json.dumps(session.save())))
        session.apply([Undo()])
        assert old_keys(session.snapshot()) == snapshot | {"turn": len(snapshots) + 2}
        session.apply([Undo()])
        if len(snapshots) > 1 and not any(
            act.get("undone") or act["act"] == "Undo" for act in log["turns"][-1]["acts"]
        ):
            assert session.snapshot()["facts"] == snapshots[-2]["facts"]


def test_a_log_of_other_rules_is_still_refused(demo):
    with pytest.raises(LogError, match="ran under the tables"):
        demo.restore(json.loads(unpacked("changed-logs.json"))[0]["log"])


def test_a_whole_tables_file_gets_the_stock_rows_in_the_cells_that_it_lacks():
    assert load_tables(FOLDER / "tables.md").differences(TABLES) == []
    assert [row.name for _, row, _ in load_tables(FOLDER / "changed.md").differences(TABLES)] == [
        "hard + override reset"
    ]


def test_every_setting_loads():
    def given(section, prefix=""):
        for key, value in section.items():
            yield from given(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]

    settings = dict(given(json.loads(unpacked("settings.json"))))
    assert dict(given(Config().changed(settings).to_data())).items() >= settings.items()


def test_a_saved_run_opens_for_review(tmp_path):
    (tmp_path / "run.json").write_bytes(unpacked("run.json"))
    http = TestClient(review_app(SavedRun(read_run(tmp_path / "run.json")), None))
    sessions = http.get("/sessions").json()["sessions"]
    assert len(sessions) == 4
    assert all(http.get(f"/sessions/{each['key']}/review").json()["turns"] for each in sessions)


@pytest.fixture(params=["sqlite", "redis"])
def store(request, tmp_path):
    """A store, and what was said in it."""
    kept = json.loads(unpacked(f"{request.param}.json"))
    if request.param == "sqlite":
        (tmp_path / "store.sqlite").write_bytes(unpacked("store.db"))
        yield open_store(str(tmp_path / "store.sqlite")), kept
        return
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH")
    shutil.copy(FOLDER / "dump.rdb", tmp_path)
    options = ["--port", "0", "--unixsocket", "redis.sock"]
    with subprocess.Popen(
        ["redis-server", *options], cwd=tmp_path, stdout=subprocess.PIPE, text=True
    ) as server:
        next(line for line in server.stdout if "ready to accept" in line.lower())
        yield open_store(f"unix://{tmp_path}/redis.sock"), kept
        server.kill()


def test_stored_conversations_go_on(demo, store):
    store, kept = store
    settings = Config().changed({"service.shopper_days": 36500.0}).service
    http = TestClient(
        shop_app(Conversations(demo, store, settings), "secret"), headers={"Authorization": "Bearer secret"}
    )
    assert [each["value"] for each in http.get("/shoppers/shopper-1").json()["preferences"]] == ["cotton"]
    for id, conversation in kept.items():
        path, snapshot = f"/sessions/{id}", conversation["snapshot"]
        assert old_keys(http.get(path).json()) == snapshot
        assert [turn["reply"] for turn in http.get(f"{path}/transcript").json()["turns"]] == conversation[
            "replies"
        ]
        for text in ("teal", "undo"):
            http.post(f"{path}/messages", json={"text": text}).raise_for_status()
        assert http.get(path).json()["facts"] == snapshot["facts"]
        assert len(http.get(f"{path}/review").json()["turns"]) == len(conversation["said"]) + 2


@pytest.mark.parametrize("page", sorted((FOLDER / "manual").iterdir()), ids=lambda page: page.stem)
def test_the_examples_of_its_manual_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for code in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        exec(compile(code, page.name, "exec"), names)
