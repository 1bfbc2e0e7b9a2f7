"""Files as people save them give the same products as clean ones, or an error that says what to do."""

import csv
import gzip
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from shopwalker.retrieval.files import CatalogError, FileSettings, read_catalogs
from shopwalker.retrieval.files.text import prose

HEADERS = {
    "plain": ["id", "title", "description", "price"],
    "shopify": ["Handle", "Title", "Body (HTML)", "Variant Price"],
    "woocommerce": ["ID", "Name", "Description", "Regular price", "Is featured?"],
    "google": ["id", "title", "description", "price", "link", "availability"],
}


def table(header, prices=("1299.50", "20"), **dialect):
    rows = [["1", "Café boot", 'Warm, "dry";\nand light', prices[0]], ["2", "Hat", "", prices[1]]]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", **dialect)
    writer.writerows([header, *(row + [""] * (len(header) - 4) for row in rows)])
    return text.getvalue()


SAVED = {
    "byte-order mark": lambda h: "\ufeff" + table(h, quoting=csv.QUOTE_ALL),
    "CRLF": lambda h: table(h).replace("\n", "\r\n"),
    "CR": lambda h: table(h).replace("\n", "\r"),
    "tabs": lambda h: table(h, delimiter="\t"),
    "decimal commas": lambda h: table(h, ("1.299,50", "20,00"), delimiter=";"),
    "thousands": lambda h: table(h, ("1,299.50", "2.0E+01")),
    "header case": lambda h: table([f" {name.swapcase()} " for name in h]),
    "empty rows": lambda h: table(h).replace("\n2,", "\n\n,,,\n  \n2,") + ",,,\n",
    "title above": lambda h: "Title,Spring catalog\nExported; today\n\n" + table(h),
    "separator line": lambda h: "sep=;\n" + table(h, delimiter=";"),
    "decomposed accents": lambda h: table(h).replace("é", "e\u0301").replace(" boot", "\u00a0boot\0"),
}


@pytest.mark.parametrize("format", HEADERS)
@pytest.mark.parametrize("way", SAVED)
def test_a_saved_table_reads_like_the_clean_one(read, format, way):
    clean, _ = read(table(HEADERS[format]))
    products, report = read(SAVED[way](HEADERS[format]))
    assert [(p.title, p.price) for p in products.values()] == [("Café boot", 1299.5), ("Hat", 20)]
    assert (products, report.skipped, report.warnings) == (clean, (), ())


@pytest.mark.parametrize(
    ("cell", "price", "currency"),
    [
        ("$1,299.00", 1299, "USD"),
        ("1,299", 1299, None),
        ("1.299,00 €", 1299, "EUR"),
        ("1\u202f299,5 zł", 1299.5, "PLN"),
        ("CHF 1'299.50", 1299.5, "CHF"),
        ("₹1,29,999", 129999, "INR"),
        ("Rs.499", 499, None),
        ("$.99", 0.99, "USD"),
        ("0.125", 0.125, None),
        ("£10 - £20", 10, "GBP"),
        ("\uff11\uff12", 12, None),
        ("-5", None, None),
        ("20% off", None, None),
        ("2 for 10", None, None),
        ("1.2.3", None, None),
        ("1e999", None, None),
        ("#DIV/0!", None, None),
        ("1.2k", None, None),
    ],
)
def test_prices_as_people_write_them(read, cell, price, currency):
    products, report = read(f'id,title,price\n1,Hat,"{cell}"\n')
    assert (products["1"].price, products["1"].currency, len(report.warnings)) == (
        price,
        currency,
        price is None,
    )


def test_a_dollar_sign_means_the_shops_own_dollars(read):
    assert read("id,title,price\n1,Hat,$5\n", currency="CAD")[0]["1"].currency == "CAD"


def test_an_ambiguous_price_is_settled_by_the_others_or_a_setting_and_never_guessed(read):
    text = "id;title;price\n1;Bike;1.299\n"
    assert read(text + "2;Bell;9,50\n")[0]["1"].price == 1299
    assert read(text + "2;Bell;9.50\n")[0]["1"].price == 1.299
    assert read(text, decimal=",")[0]["1"].price == 1299
    with pytest.raises(
        CatalogError, match=r"catalog\.csv: line 2: the price '1\.299' .* set catalog\.decimal"
    ):
        read(text)


def test_another_encoding_is_named_with_its_line_and_can_be_set(read):
    content = ("id,title\n" + "".join(f"{n},Hat\n" for n in range(2000)) + "x,Café\n").encode("cp1252")
    with pytest.raises(
        CatalogError, match=r"catalog\.csv: line 2002: byte 0x.. is not UTF-8.*catalog\.encoding"
    ):
        read(content)
    assert read(content, encoding="cp1252")[0]["x"].title == "Café"


@pytest.mark.parametrize("setting", [None, "cp1252", "utf-8"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["id,title\nx,Café\n", "<r><item><id>x</id><title>Café</title></item></r>"])
def test_a_byte_order_mark_outranks_the_setting(read, text, encoding, setting):
    assert read(text.encode(encoding), encoding=setting)[0]["x"].title == "Café"


@pytest.mark.parametrize(("name", "pack"), [("c.csv", gzip.compress), ("c.csv.gz", bytes)])
def test_gzip_is_known_by_its_content(read, name, pack):
    assert read(pack(b"id,title\nx,Hat\n"), name)[0]["x"].title == "Hat"


@pytest.mark.parametrize("format", HEADERS)
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_last_row_that_stops_short_is_no_product(read, format, end):
    products, report = read(table(HEADERS[format]) + "3,Sca" + end)
    assert list(products) == ["1", "2"]
    assert "is the file cut off?" in report.skipped[0].reason


def test_blank_last_cells_may_be_left_off(read):
    assert len(read("id,title,price,color,size\n1,Hat,5\n2,Cap,6")[0]) == 2
    assert len(read("id,title,price,color\n1,Hat,5,Red\n2,Cap,6\n")[0]) == 2


@pytest.mark.parametrize("header", ["id,x,title", "x,item group id,title", "Handle,Variant SKU,Title"])
def test_ids_that_a_spreadsheet_rounded_are_refused(read, header):
    with pytest.raises(CatalogError, match=r"line 2: .* '4\.00638E\+12' was rounded by a spreadsheet"):
        read(f"{header}\n4.00638E+12,4.00638E+12,Hat\n")


def test_other_damaged_cells_are_left_out_and_a_whole_number_is_restored(read):
    products, report = read("id;title;ean;description\n4,006381333931E+12;Hat;4,00638E+12;#NAME?\n")
    hat = products["4006381333931"]
    assert (hat.barcode, hat.description, len(report.warnings)) == (None, (), 2)


@pytest.mark.parametrize(
    "header", ["id,title,published", "Handle,Title,Published,Image Src", "ID,Name,Published,Is featured?"]
)
def test_only_a_yes_that_is_understood_publishes(read, header):
    cells = ["SANT", "VRAI", "", "FALSKT", "EPÄTOSI", "ZAMKNIĘTY", "#N/A"]
    products, report = read(header + "\n" + "".join(f"{n},Hat,{cell}\n" for n, cell in enumerate(cells)))
    assert (list(products), report.hidden) == (["0", "1", "2"], 2)
    assert [row.place for row in report.skipped] == ["line 7", "line 8"]
    assert "'ZAMKNIĘTY' is not understood" in report.skipped[0].reason


def test_any_column_that_hides_a_product_is_enough(read):
    rows = "1,Hat,yes,draft,\n2,Hat,yes,active,SANT\n3,Hat,1999,New,no\n"
    assert list(read("id,title,published,status,archived\n" + rows)[0]) == ["3"]


@pytest.mark.parametrize(
    ("cells", "in_stock", "warned"),
    [
        (["0,00", "0.000", "00", "0 pcs", "-2", "FALSKT", "Out of stock", "Back in stock 1 May"], False, 0),
        (["3,00", "1.200", "10+", "", "JA", "https://schema.org/InStock", "Only 2 left"], True, 0),
        (["slutsåld", "#REF!"], False, 2),
    ],
)
def test_stock_however_it_is_written(read, cells, in_stock, warned):
    rows = "".join(f"{n};Hat;{cell}\n" for n, cell in enumerate(cells))
    products, report = read("id;title;stock\nx;Hat;1\n" + rows)
    assert [products[str(n)].variants[0].in_stock for n in range(len(cells))] == [in_stock] * len(cells)
    assert len(report.warnings) == warned


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("c.csv", "\n", "the file is empty"),
        ("c.csv", "id,title\n", "holds no products"),
        ("c.csv", "id,title,published\n1,Hat,no\n", "holds no products; 1 unpublished"),
        ("c.csv", 'id,title\n1,"Hat\n2,Cap\n', "line 2: a quoted cell is not closed"),
        ("c.xlsx", b"PK\x03\x04", "a workbook or a zip archive"),
        ("c.csv", "<!DOCTYPE html><title>Log in</title>", "a web page"),
        ("c.csv", b"\xfd7zXZ\0", "an archive"),
        ("c.csv", gzip.compress(b"id,title\n1,Hat\n", mtime=0)[:-9], "Compressed file ended"),
        ("c.csv", "id,title,stock\n1,Hat,finns\n", "nothing is in stock; line 2: stock 'finns' is not"),
        ("c.json", '[\n{"title": "Hat",}]', "line 2, column 17: not JSON"),
        ("c.jsonl", "nonsense\n", "holds no products; 1 skipped, first line 1: not JSON"),
        ("c.xml", "<rss>\n<item><title>A & B</title></item></rss>", "line 2, column 17: not XML"),
        ("c.xml", '<!DOCTYPE r [<!ENTITY a "aa">]><r>&a;</r>', "line 1: declares the entity 'a'"),
        ("c.xml", "<a>" * 40, "line 1: nested deeper than the limit of 32"),
        ("c.jsonl", '{"a":' + "[" * 40 + "]" * 40 + "}", "line 1: nested deeper"),
        ("c.json", "[" * 100_000, "the document: nested deeper"),
        ("c.jsonl", '{"title": "' + "a" * 4_000_000, "line 1: a row is longer than the limit"),
        ("c.csv", 'id,title\n1,"' + "a line\n" * 600_000, "line 2: a row is longer"),
        ("c.xml", "<r>\n<item><title>" + "a" * 4_100_000, "line 2: a row is longer"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_refusal_names_the_file_the_place_and_the_cause(read, name, content, cause):
    with pytest.raises(CatalogError) as refusal:
        read(content, name)
    assert f"{name}: {cause}" in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CatalogError, match=r"absent\.csv: No such file"):
        read_catalogs([tmp_path / "absent.csv"], FileSettings())


def test_a_description_with_an_embedded_picture_is_not_too_long(read):
    products, _ = read(f"id,title,description\n1,Hat,<img src='data:{'A' * 1_000_000}'>Warm\n")
    assert products["1"].description == ("Warm",)


@pytest.mark.parametrize(
    ("markup", "paragraphs", "items"),
    [
        ("<p>One\ntwo</p><p>th<b>ree</b><br>four</p>", ("One two", "three", "four"), ()),
        ("<ul><li><p>Wool</p><li>Warm</ul>Made here", ("Made here",), ("Wool", "Warm")),
        ("<style>p {}</style><script>x</script><!-- <b>no</b> -->Hat", ("Hat",), ()),
        ("<table><tr><td>Weight</td><td>2 kg</td></tr></table>", ("Weight 2 kg",), ()),
        ("Under <5 kg, a<b & more\n- Light\n• Dry", ("Under <5 kg, a<b & more",), ("Light", "Dry")),
        ("&lt;p&gt;Twice &amp;amp; over&lt;/p&gt;", ("Twice & over",), ()),
        ("<![if !supportLists]>From<![endif]> Word<![odd \x1b[31mred", ("From Word<![odd red",), ()),
    ],
)
def test_html_becomes_paragraphs_and_list_items(markup, paragraphs, items):
    assert prose(markup) == (paragraphs, items)


_NAMES = st.sampled_from(
    [
        "id",
        "title",
        "price",
        "variants",
        "options",
        "details",
        "name",
        "value",
        "url",
        "parent",
        "rating",
        "x",
    ]
)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1,.<>[]{}':/ -", max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_NAMES, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(_NAMES | st.just("parent_asin"), _VALUES), st.sampled_from(["id", "parent_asin"]))
def test_an_odd_row_never_costs_the_good_one(read, odd, key):
    odd.pop("parent_asin" if key == "id" else "id", None)
    rows = [{key: "good", "title": "Hat", "price": 9.5}, odd]
    assert read("\n".join(map(json.dumps, rows)), "c.jsonl")[0]["good"].title == "Hat"
