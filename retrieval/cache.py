"""The index cache. A folder in it is either whole or absent, and is checked each time it is opened."""

import atexit
import json
import logging
import os
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

T = TypeVar("T")
_CHECKSUMS = "checksums.json"
_SOURCES = "sources.json"
_ABANDONED_AFTER = 24 * 3600
_UNUSED_AFTER = 30 * 24 * 3600
# The cache may be a folder that holds other things too, which are not ours to evict.
_OURS = re.compile(r"(?:vectors-\w+-)?[0-9a-f]{16}-[0-9a-f]{16}")
log = logging.getLogger("shopwalker")


def cached(
    name: str, version: str, build: Callable[[Path], None], load: Callable[[Path], T], sources: Sequence[Path]
) -> T:
    """Load a folder of the cache, building it first if need be.

    It is kept until a new `version` replaces it, one of its `sources` is deleted, or it has long been unused.
    """
    root = Path(os.environ.get("SHOPWALKER_CACHE") or user_cache_path("shopwalker"))
    folder = root / f"{name}-{version}"
    if _whole(folder):
        with suppress(OSError):
            os.utime(folder)
        # Tantivy takes a lock even to read, which a read-only folder refuses.
        with suppress(OSError, ValueError):
            return load(folder)
    try:
        root.mkdir(parents=True, exist_ok=True)
        # Before the build, which may need the room.
        _evict(root)
        draft = Path(tempfile.mkdtemp(prefix="draft-", dir=root))
    except OSError as error:
        log.warning("cannot write to the cache %s (%s), so the index is built anew each time", root, error)
        draft = Path(tempfile.mkdtemp(prefix="shopwalker-"))
        atexit.register(shutil.rmtree, draft, ignore_errors=True)
        build(draft)
        return load(draft)
    try:
        build(draft)
        (draft / _SOURCES).write_text(json.dumps([str(path.absolute()) for path in sources]))
        (draft / _CHECKSUMS).write_text(json.dumps(_checksums(draft)))
        draft.chmod(0o755)
        _publish(draft, folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    for old in set(root.glob(f"{name}-*")) - {folder}:
        shutil.rmtree(old, ignore_errors=True)
    return load(folder)


def sources_of(folder: Path) -> list[Path]:
    """The files that a folder was built from; none if it does not say, or is gone."""
    try:
        return list(map(Path, json.loads((folder / _SOURCES).read_bytes())))
    except (OSError, ValueError):
        return []


def _evict(root: Path) -> None:
    for old in root.iterdir():
        if old.name.startswith("draft-"):
            dead = _age(old) > _ABANDONED_AFTER
        elif dead := bool(_OURS.fullmatch(old.name)):
            dead = _age(old) > _UNUSED_AFTER or not all(map(os.path.exists, sources_of(old)))
        if dead:
            shutil.rmtree(old, ignore_errors=True)


def _publish(draft: Path, folder: Path) -> None:
    try:
        draft.rename(folder)
    except OSError:
        # Either another build was quicker, or this is the damaged folder that we are here to replace.
        if not _whole(folder):
            shutil.rmtree(folder)
            _publish(draft, folder)


def _whole(folder: Path) -> bool:
    try:
        return bool(json.loads((folder / _CHECKSUMS).read_bytes()) == _checksums(folder))
    except (OSError, ValueError):
        return False


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return 0


def _checksums(folder: Path) -> dict[str, int]:
    files = [p for p in folder.rglob("*") if p.is_file() and p.name != _CHECKSUMS and p.suffix != ".lock"]
    files.sort(key=os.path.getsize, reverse=True)
    with ThreadPoolExecutor(2) as pool:
        sums = pool.map(_checksum, files)
        return {path.relative_to(folder).as_posix(): each for path, each in zip(files, sums, strict=True)}


def _checksum(path: Path) -> int:
    checksum, block = 0, memoryview(bytearray(1 << 18))
    with path.open("rb", buffering=0) as file:
        while length := file.readinto(block):
            checksum = zlib.crc32(block[:length], checksum)
    return checksum
