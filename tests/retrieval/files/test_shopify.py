import pytest

from shopwalker.retrieval.files import FileSettings, read_catalogs

OLD = (
    "Handle,Title,Body (HTML),Vendor,Product Category,Type,Tags,Published,Status,Option1 Name,Option1 Value,"
    "Option2 Name,Option2 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,"
    "Variant Inventory Policy,Variant Price,Variant Barcode,Image Src,Variant Image\n"
)
NEW = (
    "URL handle,Title,Description,Vendor,Product category,Type,Tags,Published on online store,Status,"
    "Option1 name,Option1 value,Option2 name,Option2 value,SKU,Inventory tracker,Inventory quantity,"
    "Continue selling when out of stock,Price,Variant Barcodes,Product image URL,Variant image URL\n"
)
ROWS = """\
tee,Tee,"<p>Soft &amp; light</p><ul><li>Cotton</li></ul>",Halcyra,Apparel > Tops,T-Shirts,"new, summer",\
TRUE,active,Color,Red,Size,S,'01,shopify,0,deny,10.00,'012345678905,https://i.example/1.jpg,
tee,,,,,,,,,,Red,,M,02,shopify,-2,continue,12.00,,,
tee,,,,,,,,,,Blue,,S,03,,0,deny,14.00,ean:4006381333931; upc:036000291452,,https://i.example/blue.jpg
tee,,,,,,,,,,Blue,,M,03,shopify,,deny,16.00,,,
tee,,,,,,,,,,,,,,,,,,,https://i.example/2.jpg,
mug,Mug,,,,,,true,active,Title,Default Title,,,,shopify,3,deny,8,,,
off,Off,,,,,,false,active,Title,Default Title,,,,,,,1,,,
draft,Draft,,,,,,true,draft,Title,Default Title,,,,,,,1,,,
"""


@pytest.fixture(params=[OLD, NEW], ids=["old names", "new names"])
def export(request, read):
    return read(request.param + ROWS, shop_url="https://shop.example/", currency="CAD")


def test_rows_of_one_handle_are_one_product(export):
    products, report = export
    tee = products["tee"]
    assert (report.format, report.products, report.variants, report.skipped) == ("shopify", 2, 5, ())
    assert (tee.title, tee.brand, tee.tags) == ("Tee", "Halcyra", ("new", "summer"))
    assert (tee.description, tee.features) == (("Soft & light",), ("Cotton",))
    assert tee.categories == ("Apparel", "Tops", "T-Shirts")
    assert (tee.url, tee.currency) == ("https://shop.example/products/tee", "CAD")


def test_only_tracked_stock_that_may_not_be_oversold_sells_out(export):
    assert [
        (v.options["Color"], v.options["Size"], v.price, v.in_stock) for v in export[0]["tee"].variants
    ] == [
        ("Red", "S", 10, False),
        ("Red", "M", 12, True),
        ("Blue", "S", 14, True),
        ("Blue", "M", 16, True),
    ]


def test_the_price_is_the_cheapest_that_can_be_bought(export):
    assert export[0]["tee"].price == 12


def test_a_variant_has_a_distinct_id_its_barcode_and_its_picture(export):
    variants = export[0]["tee"].variants
    assert [v.id for v in variants] == ["01", "02", "Blue / S", "Blue / M"]
    assert [v.barcode for v in variants] == ["012345678905", None, "4006381333931", None]
    assert [v.image for v in variants[1:3]] == ["https://i.example/1.jpg", "https://i.example/blue.jpg"]


def test_unpublished_and_draft_products_are_left_out(export):
    assert (list(export[0]), export[1].hidden) == (["tee", "mug"], 2)


def test_the_placeholder_option_is_no_option(export):
    assert export[0]["mug"].variants[0].options == {}


def test_rows_sorted_in_a_spreadsheet_still_fold(read):
    products, _ = read(OLD + "".join(sorted(ROWS.splitlines(keepends=True))))
    assert (products["tee"].title, len(products["tee"].variants)) == ("Tee", 4)


def test_repeated_variants_and_orphans_are_reported(read):
    _, report = read(OLD + ROWS + "tee,,,,,,,,,,Red,,M,09,,,,1,,,\nlost,,,,,,,,,,Red,,M,,,,,1,,,\n")
    assert [(row.place, row.reason) for row in report.skipped] == [
        ("line 10", "repeats the variant of 'tee' on line 3"),
        ("line 11", "no row with the handle 'lost' has a title"),
    ]


def test_metafields_are_details_and_a_variant_id_reaches_the_link(read):
    products, _ = read(
        "Handle,Title,Variant Price,Variant ID,Fabric (product.metafields.shopify.fabric),"
        "Rank (product.metafields.some_app.rank),Cost per item\ntee,Tee,5,4711,cotton; linen,9,2\n",
        shop_url="https://shop.example",
    )
    assert products["tee"].details == {"Fabric": "cotton, linen"}
    assert products["tee"].variants[0].url == "https://shop.example/products/tee?variant=4711"


@pytest.mark.parametrize(
    ("name", "format", "products", "hidden"),
    [
        ("shopify-apparel.csv", "shopify", 25, 0),
        ("shopify-fashion.csv", "shopify", 997, 0),
        ("shopify-bicycles.csv", "shopify", 226, 58),
        ("woocommerce-sample.csv", "woocommerce", 14, 1),
        ("google-feed.xml", "google", 415, 0),
    ],
)
def test_real_exports_give_their_known_counts(data, name, format, products, hidden):
    _, (report,) = read_catalogs([data / "exports" / name], FileSettings())
    assert (report.format, report.products, report.hidden) == (format, products, hidden)
    assert report.skipped == report.warnings == ()


def test_metafields_of_the_shops_own_namespaces_are_details_of_any_type(read):
    cells = {
        "Fibre (product.metafields.knit.fibre)": '["Wool", "Silk"]',
        "Fibre (product.metafields.trim.fibre)": "Linen",
        "Metafield: knit.chest [dimension]": '{"value": 52, "unit": "CM"}',
        "Care (product.metafields.knit.care)": '{"children": [{"children": [{"value": "Wash cold"}]}]}',
        "Made by (product.metafields.custom.supplier)": "Acme",
        "Label (product.metafields.mm-google-shopping.custom_label_0)": "slow seller",
    }
    quoted = ['"' + cell.replace('"', '""') + '"' for cell in cells.values()]
    products, _ = read(f"Handle,Title,Variant Price,{','.join(cells)}\nv,Vest,5,{','.join(quoted)}\n")
    assert products["v"].details == {"Fibre": "Wool, Silk, Linen", "chest": "52 cm", "Care": "Wash cold"}
