"""Writes what users store, as the installed release writes it: `python tests/released/write.py FOLDER`.

Run it once with each release, and never again for that release's folder.
"""

import gzip
import json
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from redis import Redis

from shopwalker import Config, Engine
from shopwalker.fst import TABLES, Dialogue, step
from shopwalker.fst.worlds import QUICK
from shopwalker.service.conversations import Conversations
from shopwalker.service.store import open_store
from shopwalker.state import Bind, EndOfMessage, Exclude, State, Turn

ROOT, folder = Path(__file__).parents[2], Path(sys.argv[1]).absolute()
FAR = 36500.0  # days, so that nothing expires
TALKS = [
    ["boots, no leather", "leather ones", "what do you mean?", "under $90"],
    ["boots, no leather", "leather ones", "thanks", "undo"],
    ["brown boots", "I also need a scarf", "wool"],
    [
        "a red jacket",
        "blue",
        "yes",
        "any size",
        "cheapest first",
        "not the first one",
        "I'll take the second one",
    ],
    ["a wool sweater", "actually, ignore my earlier preference", "green", "start over", "a hat", "goodbye"],
    ["sandals for my wife", "more like the second one", "forget the sandals", "undo", "undo", "a dress"],
    ["boots", "I'll take it", "no leather", "how much is the first one?", "nothing else"],
]


def shopwalker(*arguments):
    command = [sys.executable, "-m", "shopwalker", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def kept(dialogue):
    """A log with the snapshot after each of its turns."""
    empty = Dialogue(dialogue.schema, dialogue.tables).open(dialogue.opening)
    turns = dialogue.turns
    return {
        "log": dialogue.to_data(),
        "snapshots": [empty.replay(turns[:n]).state.snapshot() for n in range(1, len(turns) + 1)],
    }


def logs_of_every_row():
    """The shortest way to each row that any conversation takes."""
    taken = set()
    for world in QUICK:
        followed = list(world.acts())
        queue, seen = [(State(), ())], set()
        for state, path in queue:
            for act in (*followed, *world.probes()):
                after, fired = step(state, act)
                if not taken >= (cells := {(each.machine, each.row.name) for each in fired}):
                    taken |= cells
                    yield kept(Dialogue().replay(in_turns((*path, act))))
                if act in followed and (key := world.key(after)) not in seen:
                    seen.add(key)
                    queue.append((after, (*path, act)))
    print(f"{len(taken)} of {sum(len(table.rows) for table in TABLES)} rows can be taken")


def in_turns(acts):
    said = []
    for act in acts:
        said.append(act)
        if isinstance(act, EndOfMessage):
            yield Turn("", tuple(said))
            said = []
    yield from [Turn("", (*said, EndOfMessage()))] if said else []


def logs_of_talks(engine):
    chance = random.Random(1)
    mixed = [chance.choices([text for talk in TALKS for text in talk], k=8) for _ in range(20)]
    for number, talk in enumerate(TALKS + mixed):
        session = engine.start({"preferences": [{"attribute": "color", "value": "green"}] * (number % 2)})
        for text in talk:
            session.say(text)
        yield kept(session.dialogue)
    spelled = [[Exclude("material", "leather")], [Bind("material", "Leather")], [Bind("color", "grey")]]
    for messages in (spelled, [[Bind("text", f"word {n}", 0.5) for n in range(210)]]):
        session = engine.start()
        for acts in messages:
            session.apply(acts)
        yield kept(session.dialogue)


def fill(place):
    config = Config().changed({"service.session_days": FAR, "service.shopper_days": FAR})
    conversations, stored = Conversations(Engine.open(), open_store(place), config.service), {}
    for talk, shopper in [*((talk, None) for talk in TALKS[:4]), (["I always wear cotton"], "shopper-1")]:
        id = conversations.start(shopper=shopper)
        replies = [conversations.say(id, text) for text in talk]
        snapshot = conversations.dialogue(id, conversations.read(id)).state.snapshot()
        stored[id] = {"said": talk, "replies": replies, "snapshot": snapshot}
    return stored


def save(name, data):
    (folder / name).write_bytes(
        gzip.compress(data if isinstance(data, bytes) else json.dumps(data).encode(), mtime=0)
    )


(folder / "manual").mkdir(parents=True, exist_ok=True)
for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
    examples = re.findall(r"(?<!<!-- not run -->\n)```python\n.*?```\n", page.read_text(), re.DOTALL)
    if examples:
        (folder / "manual" / f"{page.stem}.txt").write_text("\n".join(examples))

tables = shopwalker("diagram", "--format", "table")
(folder / "tables.md").write_text(tables)
withdrawn = "| hard | override reset | retracted | unwanted | a volunteered demand is withdrawn |"
(folder / "changed.md").write_text(
    tables.replace(withdrawn, "| hard | override reset | hard | | it outlasts |")
)
(folder / "schema.toml").write_text(
    'extends = "apparel"\n\n[attributes.frame]\nmultiple = true\n\n[dependencies]\ncategory = ["frame"]\n'
)
[defaults] = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/configuration.md").read_text(), re.DOTALL)
(folder / "config.toml").write_text(f'schema = "schema.toml"\ntables = "changed.md"\n{defaults}')
save("settings.json.gz", Config().to_data())
save("logs.json.gz", [*logs_of_every_row(), *logs_of_talks(Engine.open())])
save("changed-logs.json.gz", list(logs_of_talks(Engine.open(None, folder / "config.toml")))[:8])

with tempfile.TemporaryDirectory() as scratch:
    shopwalker("evaluate", "--count", 4, "--out", f"{scratch}/run.json")
    save("run.json.gz", Path(scratch, "run.json").read_bytes())
    save("sqlite.json.gz", fill(f"{scratch}/store.sqlite"))
    with closing(sqlite3.connect(f"{scratch}/store.sqlite")) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    save("store.db.gz", Path(scratch, "store.sqlite").read_bytes())
    options = ["--port", "0", "--unixsocket", f"{scratch}/redis.sock", "--dir", scratch]
    with subprocess.Popen(["redis-server", *options], stdout=subprocess.PIPE, text=True) as server:
        next(line for line in server.stdout if "ready to accept" in line.lower())
        save("redis.json.gz", fill(f"unix://{scratch}/redis.sock"))
        Redis(unix_socket_path=f"{scratch}/redis.sock").save()
        server.kill()
    shutil.copy(f"{scratch}/dump.rdb", folder)
