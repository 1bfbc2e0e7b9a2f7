import csv
import io

import pytest


@pytest.fixture
def export(read):
    def export(*rows):
        text = io.StringIO()
        writer = csv.DictWriter(
            text, dict.fromkeys(["Is featured?", *(name for row in rows for name in row)])
        )
        writer.writeheader()
        writer.writerows(rows)
        return read(text.getvalue(), shop_url="https://shop.example")

    return export


def simple(number, **cells):
    return {"ID": number, "Type": "simple", "Name": "Cap", "Published": 1, "Regular price": 20} | cells


def options(color, size):
    return {
        "Attribute 1 name": "Color",
        "Attribute 1 value(s)": color,
        "Attribute 1 global": 1,
        "Attribute 2 name": "Size",
        "Attribute 2 value(s)": size,
    }


TEE = {"ID": 1, "Type": "variable", "SKU": "tee", "Name": "Tee", **options("Sky Blue, Red", "S, M")}


def variation(number, color, size, **cells):
    return {
        "ID": number,
        "Type": "variation",
        "Parent": "tee",
        "Regular price": 9,
        **options(color, size),
    } | cells


def test_variations_fold_into_their_parent_by_sku_or_id_in_any_order(export):
    products, report = export(variation(2, "Sky Blue", "S"), TEE, variation(3, "Red", "M", Parent="id:1"))
    assert (report.format, list(products)) == ("woocommerce", ["1"])
    assert [v.options for v in products["1"].variants] == [
        {"Color": "Sky Blue", "Size": "S"},
        {"Color": "Red", "Size": "M"},
    ]
    assert products["1"].variants[0].url == (
        "https://shop.example/?post_type=product&p=1&attribute_pa_color=sky-blue&attribute_size=S"
    )


def test_an_empty_option_means_any_and_yields_to_a_named_one(export):
    products, _ = export(TEE, variation(2, "Red", ""), variation(3, "Red", "M", **{"In stock?": 0}))
    assert {v.options["Size"]: v.in_stock for v in products["1"].variants} == {"S": True, "M": False}


def test_each_size_of_an_any_size_variation_has_its_own_id(export):
    products, _ = export(TEE, variation(2, "Red", ""))
    assert [v.id for v in products["1"].variants] == ["2 / Red / S", "2 / Red / M"]


@pytest.mark.parametrize(
    ("cells", "in_stock"),
    [
        ({"In stock?": "backorder", "Stock": "'-3"}, True),
        ({"In stock?": 0}, False),
        ({"Stock": 0}, False),
        ({"Regular price": ""}, False),
        ({"Published": 0}, False),
        ({}, True),
    ],
)
def test_whether_a_variation_can_be_bought(export, cells, in_stock):
    products, _ = export(TEE, variation(2, "Red", "S", **cells))
    assert [v.in_stock for v in products["1"].variants] == [in_stock]


def test_drafts_and_hidden_products_are_left_out(export):
    products, report = export(
        simple(1, Published="'-1"),
        simple(2, Published=0),
        simple(3, **{"Visibility in catalog": "hidden"}),
        simple(4, **{"Visibility in catalog": "search"}),
    )
    assert (list(products), report.hidden) == (["4"], 3)


@pytest.mark.parametrize(
    ("starts", "ends", "price"),
    [("", "", 15), ("2001-01-01 0:00:00", "2999-01-01", 15), ("", "2001-01-01", 20), ("2999-01-01", "", 20)],
)
def test_a_sale_price_counts_within_its_dates(export, starts, ends, price):
    sale = {"Sale price": 15, "Date sale price starts": starts, "Date sale price ends": ends}
    assert export(simple(1, **sale))[0]["1"].price == price


def test_lists_and_escapes_are_read_as_woocommerce_writes_them(export):
    cells = {
        "Categories": "Men, Clothing > Hats\\, Caps",
        "Description": "[vc_row]Warm\\nand dry[/vc_row]",
        "Brands": "Group > Halcyra",
        "Images": "https://i.example/a.jpg, https://i.example/b.jpg",
    }
    cap = export(simple(1, **cells, **options("Red, Blue", "")))[0]["1"]
    assert (cap.categories, cap.tags) == (("Clothing", "Hats, Caps"), ("Men",))
    assert (cap.description, cap.details) == (("Warm", "and dry"), {"Color": "Red, Blue"})
    assert (cap.brand, cap.image) == ("Halcyra", "https://i.example/a.jpg")


def test_a_group_costs_its_cheapest_member_and_an_external_product_links_out(export):
    products, _ = export(
        {"ID": 1, "Type": "grouped", "Name": "Set", "Grouped products": "id:2, cheap"},
        simple(2, Type="external", **{"External URL": "https://other.example/cap"}),
        simple(3, SKU="cheap", **{"Regular price": 5}),
    )
    assert (products["1"].price, products["2"].url) == (5, "https://other.example/cap")


def test_orphans_and_repeats_are_reported(export):
    _, report = export(simple(1), simple(1), variation(2, "Red", "S"))
    assert [row.reason for row in report.skipped] == [
        "repeats 'id:1' of line 2",
        "its parent 'tee' is not in the file",
    ]


def test_a_group_is_priced_by_members_that_the_catalog_hides_but_not_by_drafts(export):
    products, _ = export(
        {"ID": 1, "Type": "grouped", "Name": "Set", "Grouped products": "id:2, id:3"},
        simple(2, **{"Visibility in catalog": "hidden"}),
        simple(3, Published=-1, **{"Regular price": 5}),
    )
    assert [(product.id, product.price) for product in products.values()] == [("1", 20)]


def test_weight_and_dimensions_are_details_with_their_units(export):
    products, _ = export(
        simple(9, **{"Weight (kg)": ",5", "Length (cm)": "20", "Height (cm)": "0"}),
        TEE | {"Weight (kg)": "1"},
        variation(2, "Red", "S"),
        variation(3, "Red", "M", **{"Weight (kg)": "1.5"}),
    )
    assert products["9"].details == {"Weight": "0.5 kg", "Length": "20 cm"}
    assert products["1"].details == {"Weight": "1 kg, 1.5 kg"}


def test_private_and_invisible_attributes_are_held_back(export):
    cells = {"Attribute 1 name": "Supplier", "Attribute 2 name": "Grade", "Attribute 2 visible": 0}
    products, report = export(simple(1, **options("Acme", "B") | cells))
    assert (products["1"].details, report.columns["Supplier"]) == ({}, "held back")
