import pytest

from shopwalker.retrieval.files import FileSettings, read_catalogs
from shopwalker.retrieval.files.settings import ShopFileSettings

HEADER = "id,brand,title,barcode,price,color,url\n"


@pytest.fixture
def both(tmp_path):
    def both(north, south, /, **files):
        paths = [tmp_path / "north.csv", tmp_path / "south.csv"]
        for path, rows in zip(paths, (north, south), strict=True):
            path.write_text(HEADER + rows)
        return read_catalogs(
            paths, FileSettings(files={f"{name}.csv": shop for name, shop in files.items()})
        )[0]

    return both


def test_one_barcode_is_one_product_with_each_shops_offer(both):
    (hat,) = both(
        "1,,Hat,036000291452,20,Red,/hat\n",
        "9,,Wool hat,0036000291452,15,Blue,/9\n",
        north=ShopFileSettings(shop_url="https://n.example", name="North & Co"),
        south=ShopFileSettings(shop_url="https://s.example"),
    )
    assert (hat.id, hat.title, hat.price, hat.shops) == ("1", "Hat", 15, ("North & Co", "south"))
    assert [(v.shop, v.price, v.options, v.url) for v in hat.variants] == [
        ("North & Co", 20, {"Color": "Red"}, "https://n.example/hat"),
        ("south", 15, {"Color": "Blue"}, "https://s.example/9"),
    ]


def test_brand_and_title_join_whatever_their_case(both):
    assert [p.shops for p in both("1,Halcyra,Sun Hat\n", "2,HALCYRA,Halcyra sun-hat\n")] == [
        ("north", "south")
    ]


@pytest.mark.parametrize(
    ("north", "south"),
    [
        pytest.param("1,,Hat,036000291453\n", "2,,Cap,036000291453\n", id="wrong check digit"),
        pytest.param("1,,Hat,000000000000\n", "2,,Cap,000000000000\n", id="placeholder"),
        pytest.param("1,,Hat,2000000000015\n", "2,,Cap,2000000000015\n", id="in-store code"),
        pytest.param("1,,Hat\n", "2,,Hat\n", id="no brand"),
        pytest.param("1,Halcyra,Hat\n2,Halcyra,Hat\n", "3,Halcyra,Hat\n", id="twice in the first"),
        pytest.param("1,Halcyra,Hat\n", "2,Halcyra,Hat\n3,Halcyra,Hat\n", id="twice in the second"),
        pytest.param("1,,A,036000291452\n2,,B,036000291452\n", "3,,C\n", id="within one file"),
        pytest.param("1,Halcyra,Hat,036000291452\n", "2,Halcyra,Hat,4006381333931\n", id="other barcodes"),
    ],
)
def test_doubtful_matches_stay_apart(both, north, south):
    assert len(both(north, south)) == (north + south).count("\n")


def test_a_barcode_outranks_a_name_and_two_of_one_file_never_join(both):
    products = both("1,Halcyra,Hat,036000291452\n", "2,Halcyra,Hat\n3,,Cap,036000291452\n")
    assert [[v.id for v in p.variants] for p in products] == [["1", "3"], ["2"]]


def test_equal_ids_do_not_collide(both):
    assert [(p.id, p.title) for p in both("1,,Hat\n", "1,,Cap\n")] == [("1", "Hat"), ("south:1", "Cap")]


def test_prices_in_different_currencies_are_not_compared(both):
    (hat,) = both("1,Halcyra,Hat,,2000 JPY\n", "1,Halcyra,Hat,,12 EUR\n")
    assert (hat.price, hat.currency, hat.variants[1].currency) == (2000, "JPY", "EUR")


def test_exports_of_one_name_are_told_apart_and_a_repeated_path_counts_once(tmp_path):
    paths = [tmp_path / folder / "export.csv" for folder in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text("id,title\n1,Hat\n")
    products, _ = read_catalogs([*paths, paths[0]], FileSettings())
    assert [p.shops for p in products] == [("a/export.csv",), ("b/export.csv",)]
