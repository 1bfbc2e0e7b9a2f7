"""Benchmark: many conversations at once against `shopwalker serve`, beside the same turns without a service.

    python tests/service/throughput.py CATALOG SCRIPTS_OR_CASES [--workers 2] [--store redis://127.0.0.1:6379]

Shoppers never pause, and run on the server's own cores, so the client is bare sockets.
"""

import argparse
import asyncio
import itertools
import json
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from shopwalker import Engine


def scripts(path, count):
    rows = map(json.loads, Path(path).read_text("utf-8").splitlines())
    said = [row.get("turns") or whole(row["script"]) for row in rows]
    return list(itertools.islice(itertools.cycle(said), count))


def whole(script):
    answers = (answer["say"] for answer in script["answers"])
    return [script["opening"], *answers, script["nudge"], script["nothing"]]


async def converse(port, texts, seconds):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def post(path, data):
        body = json.dumps(data)
        headers = f"Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
        writer.write(f"POST {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        answer = await reader.readexactly(int(head.lower().split(b"content-length:")[1].split()[0]))
        if head.split()[1] != b"200":
            raise RuntimeError(f"{path}: {head.split()[1].decode()} {answer.decode()}")
        return answer

    id = json.loads(await post("/sessions", {}))["id"]
    for text in texts:
        start = time.perf_counter()
        await post(f"/sessions/{id}/messages", {"text": text})
        seconds.append(time.perf_counter() - start)
    writer.close()


async def load(port, conversations):
    seconds, start = [], time.perf_counter()
    await asyncio.gather(*(converse(port, texts, seconds) for texts in conversations))
    return len(seconds) / (time.perf_counter() - start), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog")
    parser.add_argument("sessions")
    parser.add_argument("--conversations", type=int, default=200)
    parser.add_argument("--workers", default="2")
    parser.add_argument("--store")
    args = parser.parse_args()
    conversations = scripts(args.sessions, args.conversations)

    engine = Engine.open(args.catalog)
    start = time.perf_counter()
    sessions = [engine.start() for _ in conversations]
    for texts in itertools.zip_longest(*conversations):  # interleaved, as the service meets them
        for session, text in zip(sessions, texts, strict=True):
            if text is not None:
                session.say(text)
    alone = sum(map(len, conversations)) / (time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sysconfig.get_path("scripts"), "shopwalker"), "serve", "--catalog", args.catalog]
        command += ["--port", "0", "--workers", args.workers, "--store", args.store or f"{folder}/store"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                port = int(next(line for line in server.stderr if " at http" in line).rpartition(":")[2])
                for _ in range(20):  # until every worker is up, on words that the load does not use
                    asyncio.run(load(port, [["a zebra print umbrella"]] * 10))
                rate, seconds = asyncio.run(load(port, conversations))
            finally:
                server.terminate()
                sys.stderr.write(server.stderr.read())
    percentiles = statistics.quantiles(seconds, n=100)
    print(f"{len(conversations)} conversations at once, {len(seconds)} turns, no error")
    print(f"service, {args.workers} workers: {rate:.0f} turns/s", end="; ")
    print(f"wait for a reply: median {percentiles[49]:.2f} s, 99th percentile {percentiles[98]:.2f} s")
    print(f"library, one thread: {alone:.0f} turns/s; service / library: {rate / alone:.2f}")


if __name__ == "__main__":
    main()
