"""ASGI middleware that refuses floods and oversized bodies before any work is done, and sets headers."""

import json
import math
import time
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from shopwalker.service.settings import ServiceSettings

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

_ADDRESSES = 100_000  # the most that are remembered


class RateLimit:
    """A bucket for each address, which holds one minute's requests and refills evenly."""

    def __init__(self, per_minute: int) -> None:
        self._interval = 60 / per_minute
        self._full_at: dict[str, float] = {}

    def wait(self, address: str, now: float) -> float:
        """Count a request and return 0, or return the seconds until one would be let through."""
        full_at = max(self._full_at.pop(address, now), now)
        wait = max(0.0, round(full_at + self._interval - now - 60, 6))
        self._full_at[address] = full_at if wait else full_at + self._interval
        if len(self._full_at) > _ADDRESSES:
            del self._full_at[next(iter(self._full_at))]
        return wait


class Guard:
    def __init__(self, app: Callable[[Message, Receive, Send], Awaitable[None]], settings: ServiceSettings):
        self._app, self._settings = app, settings
        self._rate = RateLimit(settings.requests_per_minute)
        policy = (
            "default-src 'self'; img-src 'self' data: http: https:; base-uri 'none'; form-action 'none'; "
            + " ".join(("frame-ancestors 'self'", *settings.allowed_origins))
        )
        self._headers = [
            (b"content-security-policy", policy.encode()),
            (b"x-content-type-options", b"nosniff"),
            (b"referrer-policy", b"no-referrer"),
            (b"cache-control", b"private, no-cache"),
        ]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        address = (scope.get("client") or ("",))[0]
        limited = address not in self._settings.unlimited_addresses
        if limited and (wait := math.ceil(self._rate.wait(address, time.monotonic()))):
            return await _refuse(
                send, 429, f"too many requests: wait {wait} s", (b"retry-after", b"%d" % wait)
            )

        limit = self._settings.max_body_bytes
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        body, more = b"", True
        while more and max(declared, len(body)) <= limit:
            part = await receive()
            if part["type"] == "http.disconnect":
                return None
            body, more = body + part.get("body", b""), part.get("more_body", False)
        if max(declared, len(body)) > limit:
            return await _refuse(send, 413, f"the request is larger than {limit} bytes")

        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self._headers]
            await send(message)

        return await self._app(scope, receive_again, send_with_headers)


async def _refuse(send: Send, status: int, reason: str, *headers: tuple[bytes, bytes]) -> None:
    start = {"status": status, "headers": [(b"content-type", b"application/json"), *headers]}
    await send({"type": "http.response.start", **start})
    await send({"type": "http.response.body", "body": json.dumps({"detail": reason}).encode()})
