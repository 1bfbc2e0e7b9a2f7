import pytest

from shopwalker.retrieval.files import FileSettings, read_catalogs


@pytest.fixture
def read(tmp_path):
    """Write a file and read it: its products by id, and its report."""

    def read(content, name="catalog.csv", **settings):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        products, (report,) = read_catalogs([path], FileSettings(**settings))
        return {product.id: product for product in products}, report

    return read
