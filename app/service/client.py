"""A conversation with a running service."""

import secrets
import time
from typing import Any

import httpx

_PAUSES = (0.5, 2.0)  # seconds before each further attempt


class RemoteSession:
    """`rows` holds the rows that the latest turn fired. A refusal is a ValueError, silence an OSError."""

    def __init__(self, url: str) -> None:
        if not url.startswith(("http://", "https://")):
            raise ValueError(f"the service's address starts with http:// or https://, unlike {url!r}")
        self._url, self._http = url.rstrip("/"), httpx.Client(timeout=30)
        self._path = f"/sessions/{self._call('POST', '/sessions')['id']}"
        self._turns = 0

    def say(self, text: str) -> dict[str, Any]:
        key = {"Idempotency-Key": secrets.token_hex(12)}
        reply = self._call("POST", f"{self._path}/messages", json={"text": text}, headers=key)
        self._turns += 1
        return reply

    def snapshot(self) -> dict[str, Any]:
        return self._call("GET", self._path)

    @property
    def rows(self) -> list[dict[str, Any]]:
        return list(self._call("GET", f"{self._path}/transcript?after={self._turns}")["rows"])

    def _call(
        self, method: str, path: str, pauses: tuple[float, ...] = _PAUSES, **request: Any
    ) -> dict[str, Any]:
        try:
            response = self._http.request(method, self._url + path, **request)
            if response.is_server_error:
                raise ConnectionError(f"{response.status_code} {response.reason_phrase}")
        except httpx.InvalidURL as error:
            raise ValueError(f"{self._url} is no address: {error}") from error
        except (httpx.RequestError, ConnectionError) as error:
            if not pauses:
                raise ConnectionError(f"no answer from {self._url}: {error}") from error
            time.sleep(pauses[0])
            return self._call(method, path, pauses[1:], **request)
        if response.headers.get("content-type") != "application/json":
            raise ValueError(f"{self._url} is not a Shopwalker service: it answered {response.status_code}")
        answer: dict[str, Any] = response.json()
        if not response.is_success:
            raise ValueError(f"{self._url} refused: {answer.get('detail', response.status_code)}")
        return answer
