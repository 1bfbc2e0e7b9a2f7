import json
import os
from pathlib import Path

import pytest

from shopwalker import Config, Engine


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SHOPWALKER_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of measuring data, which is no part of the project."""
    if not os.environ.get("SHOPWALKER_DATA"):
        pytest.skip("SHOPWALKER_DATA is not set")
    return Path(os.environ["SHOPWALKER_DATA"])


@pytest.fixture
def shop(tmp_path):
    """Opens an engine on a few rows in the benchmark's format. A row may be just its title."""

    def open_shop(*rows, **changes):
        rows = [{"title": row} if isinstance(row, str) else row for row in rows]
        path = tmp_path / "catalog.jsonl"
        path.write_text(
            "".join(json.dumps({"parent_asin": f"p{n}", **row}) + "\n" for n, row in enumerate(rows))
        )
        config = Config(strict=True).changed(
            {key.replace("__", "."): value for key, value in changes.items()}
        )
        return Engine.open(path, config)

    return open_shop


@pytest.fixture(scope="session")
def demo(_own_cache):
    return Engine.open(None, Config(strict=True))
