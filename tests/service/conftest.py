import os
import queue
import shutil
import socket
import subprocess
import sysconfig
import threading
import time
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from shopwalker import Engine
from shopwalker.service.api import shop_app
from shopwalker.service.conversations import Conversations
from shopwalker.service.settings import ServiceSettings
from shopwalker.service.store import StoreDown, open_store

SHOPWALKER = str(Path(sysconfig.get_path("scripts"), "shopwalker"))
TOKEN = "operator-secret"


def _eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class RedisServer:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder, self.url = folder, f"redis://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--appendonly", "yes", "--save", ""]
        self.process = subprocess.Popen(
            ["redis-server", *options], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        _eventually(self.answers)

    def answers(self):
        try:
            open_store(self.url).check()
        except StoreDown:
            return False
        return True

    def kill(self):
        self.process.kill()
        self.process.wait()


class Server:
    """`shopwalker serve` or `replay` in a process of its own, on a free port."""

    def __init__(self, *arguments):
        command = [SHOPWALKER, *map(str, arguments), "--port", "0"]
        environment = {**os.environ, "SHOPWALKER_TOKEN": TOKEN}
        self.process = subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
        self.printed, urls = [], queue.Queue()

        def read():
            with self.process.stderr as lines:
                for line in lines:
                    self.printed.append(line)
                    if " at http://" in line:
                        urls.put(line.split()[-1])
            urls.put(None)

        threading.Thread(target=read, daemon=True).start()
        self.url = urls.get(timeout=120)
        assert self.url, "".join(self.printed)
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="session")
def eventually():
    return _eventually


@pytest.fixture(scope="session")
def shopwalker():
    return lambda *arguments: subprocess.run(
        [SHOPWALKER, *map(str, arguments)], capture_output=True, text=True, timeout=120
    )


@pytest.fixture(scope="session")
def operator():
    return {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="session")
def demo():
    return Engine.open(None)


@pytest.fixture
def redis(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not on PATH")
    server = RedisServer(tmp_path)
    yield server
    server.kill()


@pytest.fixture(params=["sqlite", "redis"])
def place(request, tmp_path):
    """Each kind of store in turn."""
    return (
        request.getfixturevalue("redis").url if request.param == "redis" else str(tmp_path / "store.sqlite")
    )


@pytest.fixture(scope="module")
def launch():
    servers = []

    def launch(*arguments):
        servers.append(Server(*arguments))
        return servers[-1]

    yield launch
    for server in servers:
        server.kill()


@pytest.fixture
def service(demo, tmp_path):
    """Makes clients of services in this process, which share one store."""

    def service(store=None, token=TOKEN, address="127.0.0.1", **settings):
        store = store or open_store(str(tmp_path / "store.sqlite"))
        conversations = Conversations(demo, store, ServiceSettings(**settings))
        return TestClient(shop_app(conversations, token), client=(address, 1))

    return service


@pytest.fixture(scope="session")
def talk():
    def talk(http, *texts, headers=None, **start):
        """Start a conversation, say `texts`, and give its path."""
        path = (
            f"/sessions/{http.post('/sessions', json=start, headers=headers).raise_for_status().json()['id']}"
        )
        for text in texts:
            http.post(f"{path}/messages", json={"text": text}).raise_for_status()
        return path

    return talk
