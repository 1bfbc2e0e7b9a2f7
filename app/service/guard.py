"""ASGI middleware that refuses floods and oversized bodies before any work is done, and sets headers."""

import json
import math
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any

from throttled import MemoryStore, Throttled, per_min

from shopwalker.service.settings import ServiceSettings

Event = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]

_ADDRESSES = 100_000  # the most that are remembered


class Guard:
    def __init__(self, app: Callable[[Event, Receive, Send], Awaitable[None]], settings: ServiceSettings):
        self._app, self._settings = app, settings
        # A bucket for each address, which holds one minute's requests and refills evenly.
        buckets = MemoryStore(options={"MAX_SIZE": _ADDRESSES})
        self._rate = Throttled(using="gcra", quota=per_min(settings.requests_per_minute), store=buckets)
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

    async def __call__(self, scope: Event, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        address = (scope.get("client") or ("unknown",))[0]
        if (
            address not in self._settings.unlimited_addresses
            and (bucket := self._rate.limit(address)).limited
        ):
            wait = math.ceil(bucket.state.retry_after)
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

        unread: list[Event] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Event:
            return unread.pop() if unread else await receive()

        async def send_with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *self._headers]
            await send(message)

        return await self._app(scope, receive_again, send_with_headers)


async def _refuse(send: Send, status: int, reason: str, *headers: tuple[bytes, bytes]) -> None:
    start = {"status": status, "headers": [(b"content-type", b"application/json"), *headers]}
    await send({"type": "http.response.start", **start})
    await send({"type": "http.response.body", "body": json.dumps({"detail": reason}).encode()})
