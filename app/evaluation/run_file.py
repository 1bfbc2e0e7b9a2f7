"""The file that `evaluate --out` writes and the review page reads."""

import json
from pathlib import Path
from typing import Any

FORMAT = "shopwalker-evaluation"
VERSION = 1


def check_writable(path: Path, inputs: list[Path | None]) -> None:
    """Fail before a long run, not after it."""
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: {'it is a' if path.is_dir() else 'there is no such'} folder")
    if path.resolve() in [given.resolve() for given in inputs if given]:
        raise ValueError(f"will not overwrite {path}, which is an input of this run")


def read_run(path: str | Path) -> dict[str, Any]:
    try:
        run = json.loads(Path(path).read_bytes())
    except ValueError as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
    if not isinstance(run, dict) or run.get("format") != FORMAT:
        raise ValueError(f"{path} was not written by `shopwalker evaluate --out`")
    if run.get("version") != VERSION:
        raise ValueError(f"{path} has format version {run.get('version')}; this release reads {VERSION}")
    if "titles" not in run:
        raise ValueError(f"{path} holds no sessions: write it with --out, not --json")
    return run
