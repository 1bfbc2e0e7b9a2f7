import os
from pathlib import Path

import pytest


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
