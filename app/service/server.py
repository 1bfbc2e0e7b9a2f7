"""Runs an app on a socket. The one module that knows uvicorn."""

import gc
import logging
import multiprocessing
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]
from uvicorn.supervisors import Multiprocess

_OWN_SOCKETS = 8  # of each worker, beside which the shared one gets few connections


def listen(host: str, port: int) -> tuple[socket.socket, str]:
    """The socket and its URL. Binding comes first, so that a busy port is reported before a long indexing."""
    if not 0 <= port <= 65535:
        raise ValueError(f"a port is between 0 and 65535, unlike {port}")
    family, name = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    listener = socket.create_server((host, port), family=family)
    # asyncio sets this only on sockets of its own making. Without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, f"http://{name}:{listener.getsockname()[1]}"


def run(make_app: Callable[[], Any], listener: socket.socket, workers: int = 1) -> None:
    """Serve until interrupted. With several workers, `make_app` is pickled and called in each."""
    listeners = [listener]  # each worker gets a copy of the list, and adds to it
    config = uvicorn.Config(
        partial(_worker, make_app, listeners),
        factory=True,
        workers=workers,
        log_level="warning",
        access_log=False,  # a path holds a session id, which is a secret
        ws="none",
        timeout_keep_alive=75,  # longer than a proxy's, so that it never writes to a closing connection
    )
    with suppress(KeyboardInterrupt):
        if workers == 1:
            uvicorn.Server(config).run(listeners)
        else:
            Multiprocess(config, sockets=listeners).run()


def _worker(make_app: Callable[[], Any], listeners: list[socket.socket]) -> Any:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("shopwalker.service").setLevel(logging.INFO)
    gc.set_threshold(20_000)  # at the default, collections keep walking the catalog and the live sessions
    threadpool_limits(1)  # numpy's helper threads spin between small sums, on the other workers' cores
    if parent := multiprocessing.parent_process():

        def follow_parent() -> None:
            # An orphan would hold on to the port.
            parent.join()
            signal.raise_signal(signal.SIGTERM)

        threading.Thread(target=follow_parent, daemon=True).start()
        if sys.platform == "linux":
            with suppress(OSError):
                listeners += [_twin(listeners[0]) for _ in range(_OWN_SOCKETS)]
    return make_app()


def _twin(listener: socket.socket) -> socket.socket:
    """Another socket on the same port. Linux deals connections evenly among such, whereas on a shared one
    the worker that wakes first takes a whole burst, and keeps it."""
    twin = socket.socket(listener.family)
    # The listener gets this only after binding, so that a second server still finds the port busy.
    for each in (listener, twin):
        each.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    twin.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    twin.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if listener.family == socket.AF_INET6:
        twin.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
    twin.bind(listener.getsockname())
    return twin
