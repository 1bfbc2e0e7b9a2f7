import json

import pytest

from shopwalker.retrieval.files import CatalogError, FileSettings, read_catalogs


def test_ordinary_columns_are_fields_and_the_others_details(read):
    products, report = read(
        "SKU,Product Name,Brand,Category,Price (EUR),Qty,Rating,Reviews,"
        "Features,Voltage,Metal,Cost price,createdAt\n"
        'D1,Drill,Orrelune,Tools > Drills,99,0,4.5/5,"1,204",Cordless|Two speeds,18 V,Steel,40,2020\n'
    )
    drill = products["D1"]
    assert (report.format, drill.title, drill.brand) == ("csv", "Drill", "Orrelune")
    assert (drill.categories, drill.features) == (("Tools", "Drills"), ("Cordless", "Two speeds"))
    assert (drill.price, drill.currency, drill.variants[0].in_stock) == (99, "EUR", False)
    assert (drill.rating, drill.rating_count) == (4.5, 1204)
    assert drill.details == {"Voltage": "18 V", "Metal": "Steel"}


def test_columns_can_be_mapped_renamed_and_ignored(read):
    products, _ = read(
        "Nr;Bezeichnung;Preis;Farbe;Lager;Name\n7;Hut;12,50;Rot;B4;Anna\n",
        columns={"id": "Nr", "title": "bezeichnung", "price": "Preis", "color": "Farbe"},
        ignore=("Lager",),
    )
    assert (products["7"].title, products["7"].price, products["7"].details) == (
        "Hut",
        12.5,
        {"Color": "Rot"},
    )


def test_a_misspelt_column_to_ignore_is_reported(tmp_path):
    (tmp_path / "hats.csv").write_text("title,price,Buy In\nHat,3,1\n")
    _, [report] = read_catalogs([tmp_path / "hats.csv"], FileSettings(ignore=("Buy Inn", "buy in")))
    assert [warning.reason for warning in report.warnings] == ["there is no column 'Buy Inn'"]


def test_a_file_without_known_columns_or_with_a_wrong_mapping_lists_its_columns(read):
    with pytest.raises(CatalogError, match=r"'Nr', 'Bezeichnung'; set catalog\.columns\.title"):
        read("Nr,Bezeichnung\n7,Hut\n")
    with pytest.raises(
        CatalogError, match=r"columns\.price is 'Pries', but the columns are 'title', 'Preis'"
    ):
        read("title,Preis\nHut,3\n", columns={"price": "Pries"})


@pytest.mark.parametrize(
    "table",
    [
        "sku,parent_sku,name,size,price\nT,,Tee,,5\nT-S,T,,S,\nT-M,T,,M,6\n",
        "product_id,sku,name,size,price\nT,T-S,Tee S,S,5\nT,T-M,Tee M,M,6\n",
        "id,name,size,price\nT,Tee,S,5\nT,Tee,M,6\n",
        "id,parent_id,name,size,price\nT,0,Tee,,5\n1,T,,S,\n2,T,,M,6\n",
        "id,item_group_id,name,size,price\n1,T,Tee,S,5\n2,T,Tee,M,6\n",
    ],
)
def test_rows_of_one_product_fold_and_what_differs_is_an_option(read, table):
    products, _ = read(table)
    assert [(p.id, p.title) for p in products.values()] == [("T", "Tee")]
    assert [(v.options, v.price) for v in products["T"].variants] == [({"Size": "S"}, 5), ({"Size": "M"}, 6)]
    assert len({v.id for v in products["T"].variants}) == 2


def test_a_column_that_only_sounds_like_a_group_merges_nothing(read):
    assert len(read("id,name,handle,parent\n1,Chef knife,Oak,Knives\n2,Peeler,Oak,Knives\n")[0]) == 2


def test_products_that_only_share_a_title_stay_apart(read):
    products, _ = read("name,brand,color\nTee,Halcyra,Red\nTee,Halcyra,Blue\n")
    assert [(p.id, p.details["Color"]) for p in products.values()] == [("row-1", "Red"), ("row-2", "Blue")]


def test_every_row_left_out_is_accounted_for(read):
    products, report = read(
        "id,title,price,status\n1,Hat,5,active\n1,Cap,5,\n2,,5,\n3,Scarf, long,5,active\n4,Belt,5,draft\n"
        "5,Sock,call us,\nid,title,price,status\n,Total,20,\n"
    )
    assert (list(products), report.hidden) == (["1", "5"], 1)
    assert [(row.place, row.reason) for row in report.skipped] == [
        ("line 3", "repeats the id '1' of line 2"),
        ("line 4", "no title"),
        ("line 5", "5 cells under 4 columns; is a separator not quoted?"),
        ("line 8", "repeats the header"),
        ("line 9", "a total, not a product"),
    ]
    assert [(row.place, row.reason) for row in report.warnings] == [("line 7", "price 'call us' is no price")]


NESTED = {
    "id": 1,
    "name": "Tee",
    "brand": {"name": "Halcyra"},
    "price": {"amount": 10, "currency": "gbp"},
    "rating": {"rate": 4.1, "count": 7},
    "categories": ["Tops", "Tees"],
    "images": [{"src": "/tee.jpg"}],
    "attributes": [{"name": "Fit", "value": "Slim"}],
    "variants": [
        {"sku": "a", "options": {"size": "S"}, "in_stock": False},
        {"sku": "b", "options": {"size": "M"}, "price": {"amount": 12.125}},
    ],
}


@pytest.mark.parametrize(
    "document", [[NESTED], {"count": 1, "data": {"products": [NESTED]}}, {"1": NESTED}, NESTED]
)
def test_nested_json_is_read_however_it_is_wrapped(read, document):
    tee = read(json.dumps(document, indent=1), "c.json", shop_url="https://s.example")[0]["1"]
    assert (tee.brand, tee.rating, tee.rating_count, tee.currency) == ("Halcyra", 4.1, 7, "GBP")
    assert (tee.categories, tee.details, tee.image) == (
        ("Tops", "Tees"),
        {"Fit": "Slim"},
        "https://s.example/tee.jpg",
    )
    assert [(v.id, v.options, v.price, v.in_stock) for v in tee.variants] == [
        ("a", {"Size": "S"}, 10, False),
        ("b", {"Size": "M"}, 12.125, True),
    ]


def test_a_storefronts_json_numbers_its_options(read):
    variants = [
        {"id": n, "title": s, "option1": s, "position": n, "price": "5.00"} for n, s in enumerate("SM", 1)
    ]
    row = {"id": 9, "title": "Tee", "options": [{"name": "Size", "values": ["S", "M"]}], "variants": variants}
    tee = read(json.dumps({"products": [row]}), "products.json")[0]["9"]
    assert (tee.title, [v.options for v in tee.variants]) == ("Tee", [{"Size": "S"}, {"Size": "M"}])


def test_lists_that_a_data_frame_wrote_into_cells_are_lists(read):
    tee = read("""id,title,features,details\n1,Tee,"['Soft', 'Light']","{'Fit': 'Slim'}"\n""")[0]["1"]
    assert (tee.features, tee.details) == (("Soft", "Light"), {"Fit": "Slim"})


@pytest.mark.parametrize(
    ("cell", "url"),
    [
        ("/p/1", "https://s.example/p/1"),
        ("//cdn.example/a b", "https://cdn.example/a%20b"),
        ("www.other.example/1", "https://www.other.example/1"),
        ("javascript:alert(1)", None),
        ("http://[", None),
    ],
)
def test_a_link_is_a_web_address_or_is_reported(read, cell, url):
    products, report = read(f"id,title,url\n1,Hat,{cell}\n", shop_url="https://s.example")
    assert (products["1"].url, len(report.warnings)) == (url, url is None)


@pytest.mark.parametrize(
    "setting", [{"shop_url": "s.example"}, {"currency": "euro"}, {"decimal": ";"}, {"encoding": "ansi-ish"}]
)
def test_a_wrong_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
        FileSettings(**setting)


@pytest.mark.parametrize(("price", "currency"), [("HK$120", "HKD"), ("MX$120", "MXN"), ("120 Kč", "CZK")])
def test_a_price_is_in_the_currency_of_its_own_sign(read, price, currency):
    products, _ = read(f"id,title,price\n1,Kettle,{price}\n")
    assert (products["1"].price, products["1"].currency) == (120, currency)
