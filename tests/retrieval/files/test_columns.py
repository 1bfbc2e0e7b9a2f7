"""What becomes of each column: a field, a detail, or nothing that a shopper sees."""

import json

import pytest

from shopwalker.cli import main
from shopwalker.retrieval.files import CatalogError

PRIVATE = (
    "Costs|UNITCOST|cost_eur|Mark-up %|Suppliers|SupplierSKU|Suplier|COGS|Buy in|GP%|Trade price|Wholesale|"
    "Einkaufspreis|Coût|Fournisseur|Lieferant|Notes|Internal notes|Staff comments|Reorder level|Min stock|"
    "Bin location|Units sold|Sales last 30 days|Lead time|PO number|Vendor code|Commission|MOQ|Stock value"
)
PUBLIC = (
    "Costume|Tasting notes|Internal storage|Bin capacity|Shelf life|Staff pick|Eco status|Metal|Profile|"
    "Power supply|Net weight|Team|Country of origin|Paper stock|Taxidermy|Season|Number of items|"
    "Light source|Precious stone|Duty cycle|Cog size|Bestandteile"
)


@pytest.mark.parametrize(
    ("names", "use"), [(PRIVATE, "held back"), (PUBLIC, "detail")], ids=["private", "public"]
)
def test_the_shops_own_business_is_held_back_however_it_is_spelt(read, names, use):
    columns = names.split("|")
    products, report = read(f"id,title,price,{','.join(columns)}\n1,Hat,9{',Some' * len(columns)}\n")
    assert {name: report.columns[name] for name in columns} == dict.fromkeys(columns, use)
    assert len(products["1"].details) == (len(columns) if use == "detail" else 0)


def test_private_things_are_held_back_wherever_they_stand(read):
    row = {"id": 1, "title": "Hat", "price": 9, "brand": "", "vendor": "Acme", "Outlay": "4,00 €"}
    row |= {"attributes": {"margin": "40%", "fit": "Slim"}, "tags": ["supplier:Acme", "color:red"]}
    hat = read(json.dumps([row]), "c.json")[0]["1"]
    assert (hat.details, hat.tags, hat.brand) == ({"Fit": "Slim"}, ("color:red",), None)


def test_the_owner_may_show_a_column_that_is_held_back(read):
    hat = read("id,title,Notes\n1,Tea,Malty\n", columns={"Notes": "Notes"})[0]["1"]
    assert hat.details == {"Notes": "Malty"}


@pytest.mark.parametrize(
    ("header", "price", "currency"),
    [
        ("Price excl. VAT,Price incl. VAT", 12, None),
        ("Price,Price inc GST", 12, None),
        ("Web price (ex VAT),Cost price", 10, None),
        ("Purchase price,Retail Price incl. tax (EUR)", 12, "EUR"),
        ("price_gbp,price_usd", 10, "GBP"),
        ("Price per kg,Sales Price", 12, None),
        ("Offer price incl. VAT,Preis", 10, None),
    ],
)
def test_the_price_under_a_longer_name(read, header, price, currency):
    products, report = read(f"id,title,{header}\n1,Hat,10,12\n")
    assert (products["1"].price, products["1"].currency, report.warnings) == (price, currency, ())


@pytest.mark.parametrize(
    "name", ["Stock on hand", "Qty available", "On Hand", "Units in stock", "Lagerbestand"]
)
def test_the_stock_under_a_longer_name(read, name):
    products, _ = read(f"id,title,Min order qty,{name}\n1,Hat,1,0\n2,Cap,0,4\n")
    assert [product.variants[0].in_stock for product in products.values()] == [False, True]


def test_a_price_or_a_stock_that_was_not_found_is_said(read):
    _, report = read("id,title,Price list B,Stock (Leeds)\n1,Hat,5,0\n")
    assert [warning.reason for warning in report.warnings] == [
        "no column is read as the price; if 'Price list B' holds it, set catalog.columns.price",
        "no column is read as the stock; if 'Stock (Leeds)' holds it, set catalog.columns.stock",
    ]


def test_a_unit_in_a_columns_name_goes_to_its_values(read):
    shelf = read("id;title;Length (cm);weight_kg;Made in\n1;Shelf;90;1,5;Peru\n")[0]["1"]
    assert shelf.details == {"Length": "90 cm", "Weight": "1.5 kg", "Made in": "Peru"}


@pytest.mark.parametrize(
    ("platform", "header"),
    [
        ("Magento", "sku,name,price,product_online"),
        ("Wix", "handleId,name,price,fieldType"),
        ("Etsy", "SKU,TITLE,PRICE,VARIATION 1 VALUES"),
        ("BigCommerce", "Product Code/SKU,Product Name,Price,Item Type"),
    ],
)
def test_another_platforms_export_is_refused_by_name_unless_its_columns_are_given(read, platform, header):
    with pytest.raises(CatalogError, match=f"export of {platform}.*Google Merchant feed.*catalog.columns"):
        read(f"{header}\na,Hat,5,1\n")
    products, report = read(f"{header}\na,Hat,5,1\n", columns={"id": header.split(",")[0]})
    assert products["a"].price == 5
    assert platform in report.warnings[0].reason


FRENCH = """\
ID,Type,UGS,Nom,Publié,Tarif régulier,Parent,Nom de l'attribut 1,Valeur(s) de l'attribut 1
1,variable,B,Béret,1,,,Couleur,"Rouge, Noir"
2,variation,B-R,Béret - Rouge,1,"19,50",B,Couleur,Rouge
3,"simple, virtual",C,Carte,-1,5,,,
"""


def test_woocommerce_in_another_language_is_read_once_its_columns_are_named(read):
    with pytest.raises(
        CatalogError, match=r"WooCommerce export in another language.* hold title, price, published"
    ):
        read(FRENCH)
    products, report = read(
        FRENCH, columns={"title": "Nom", "price": "Tarif régulier", "published": "Publié", "sku": "UGS"}
    )
    assert (report.format, list(products), report.hidden) == ("woocommerce", ["1"], 1)
    assert [(v.options, v.price) for v in products["1"].variants] == [({"Couleur": "Rouge"}, 19.5)]


def test_index_lists_what_shoppers_see_and_says_when_cards_have_no_links(tmp_path, capsys):
    (tmp_path / "hats.csv").write_text("id,Name,Brim,Costs\n1,Hat,Wide,4\n")
    assert main(["index", "--catalog", str(tmp_path / "hats.csv")]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert (
        "Read as fields id, Name (title) Details that shoppers see Brim Held back as private Costs" in printed
    )
    assert "catalog.shop_url" in printed
