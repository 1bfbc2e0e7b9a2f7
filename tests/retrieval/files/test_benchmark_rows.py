import gzip
import json
from importlib.resources import files

import pytest

from shopwalker.retrieval.files import CatalogError, FileSettings, read_catalogs

ROW = {
    "parent_asin": "B01",
    "title": "Trail  Boot &amp; Sock",
    "features": [" 100% Nylon;", "", "<b>Imported</b>"],
    "description": ["Two\nlines"],
    "price": 20.0,
    "categories": ["Clothing, Shoes & Jewelry", "Boots"],
    "details": {"Rank": {"Boots": 3}, "Discontinued": False, "Department": "womens"},
    "average_rating": 4.5,
    "rating_number": 12,
    "store": "Quillfoot",
}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_text_stays_exactly_as_the_file_has_it(read):
    products, report = read(lines(ROW), "c.jsonl")
    boot = products["B01"]
    assert report.format == "benchmark"
    assert boot.title == "Trail  Boot &amp; Sock"
    assert boot.features == (" 100% Nylon;", "", "<b>Imported</b>")
    assert boot.categories == ("Clothing, Shoes & Jewelry", "Boots")
    assert list(boot.details.items()) == list(ROW["details"].items())
    assert (boot.brand, boot.rating, boot.rating_count) == ("Quillfoot", 4.5, 12)


@pytest.mark.parametrize(
    ("written", "price", "listed"),
    [
        (20.0, 20.0, "20.0"),
        (20, 20.0, "20"),
        (None, None, None),
        ("", None, None),
        ("\u2014", None, "\u2014"),
        ("from 12.99", 12.99, "from 12.99"),
        (float("nan"), None, "nan"),
    ],
)
def test_a_price_is_kept_as_a_number_and_as_written(read, written, price, listed):
    product = read(lines(ROW | {"price": written}), "c.jsonl")[0]["B01"]
    assert (product.price, product.listed_price) == (price, listed)


def test_a_row_needs_nothing_but_its_id(read):
    product = read(lines(dict.fromkeys(ROW) | {"parent_asin": "B02"}), "c.jsonl")[0]["B02"]
    assert (product.title, product.features, product.brand, product.rating_count) == ("", (), None, 0)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.jsonl.gz", gzip.compress(lines(ROW, ROW | {"parent_asin": "B02"}).encode())),
        ("c.json", lines(ROW, ROW | {"parent_asin": "B02"})),
        ("c.jsonl", json.dumps([ROW, ROW | {"parent_asin": "B02"}], indent=1)),
        ("catalog", "\ufeff" + lines(ROW, ROW | {"parent_asin": "B02"}).replace("\n", "\r\n\r\n")),
    ],
)
def test_the_rows_are_recognised_however_they_are_packed(read, name, content):
    products, report = read(content, name)
    assert (list(products), report.format, report.skipped) == (["B01", "B02"], "benchmark", ())


def test_bad_and_repeated_rows_are_reported_by_line(read):
    text = "{oops\n" + lines(
        ROW, [1], {"title": "x"}, ROW | {"title": "again"}, {"parent_asin": "B", "details": 3}
    )
    products, report = read(text, "c.jsonl")
    assert [product.title for product in products.values()] == [ROW["title"]]
    assert [row.place for row in report.skipped] == ["line 1", "line 3", "line 4", "line 5", "line 6"]
    assert report.skipped[3].reason == "repeats the id 'B01' of line 2"


@pytest.mark.parametrize(
    ("image", "kept"), [("https://i.example/1", True), ("javascript:x", False), (3, False)]
)
def test_an_image_is_kept_only_if_it_is_an_address(read, image, kept):
    assert read(lines(ROW | {"image": image}), "c.jsonl")[0]["B01"].image == (image if kept else None)


def test_half_an_emoji_is_replaced_and_a_whole_one_kept(read):
    product = read(lines(ROW | {"title": "a\ud83d b😀 \\ud83d"}), "c.jsonl")[0]["B01"]
    assert product.title == "a\ufffd b😀 \\ud83d"


def test_a_cut_off_archive_is_refused(read):
    with pytest.raises(CatalogError, match=r"c\.jsonl\.gz: Compressed file ended"):
        read(gzip.compress(lines(ROW).encode())[:-20], "c.jsonl.gz")


def test_the_demo_catalog_reads_whole():
    _, (report,) = read_catalogs([files("shopwalker") / "data" / "demo.jsonl"], FileSettings())
    assert (report.products, report.skipped) == (331, ())
