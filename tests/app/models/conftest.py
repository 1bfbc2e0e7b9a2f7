import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from shopwalker import Config, Engine


class Endpoint(ThreadingHTTPServer):
    """An OpenAI-compatible server. `answers` maps the name of a task to its answer, or to a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answers, self.requests, self.over = {}, [], threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.data = json.loads(self.body["messages"][-1]["content"])
        self.task = self.body["response_format"]["json_schema"]["name"]
        self.server.requests.append(self)
        answer = self.server.answers[self.task]
        with suppress(ConnectionError):
            answer(self) if callable(answer) else self.complete(json.dumps(answer))

    def complete(self, content, refusal=None, finish="stop"):
        message = {"role": "assistant", "content": content, "refusal": refusal}
        self.sent = {
            "id": "chatcmpl-1",
            "object": "chat.completion",
            "created": 1,
            "model": "small",
            "choices": [{"index": 0, "message": message, "finish_reason": finish, "logprobs": None}],
            "usage": {"prompt_tokens": 70, "completion_tokens": 9, "total_tokens": 79},
        }
        self.send(200, json.dumps(self.sent))

    def send(self, status, text, length=None, headers=()):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", length or len(text.encode()))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture(scope="session")
def offline():
    return Engine.open()


@pytest.fixture
def with_llm(offline, endpoint):
    def engine(**changes):
        settings = {"enabled": True, "base_url": endpoint.url, "model": "small", "seconds": 30} | changes
        return offline.configured(Config().changed({"strict": True, "llm": settings}))

    return engine
