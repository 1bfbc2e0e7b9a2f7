import csv

import pytest

from shopwalker import Config, Engine

NOTICE = "<p>Orders placed by noon leave our workshop the same day.</p>"


def listing(*lines, prose=""):
    return NOTICE + f"<p>{prose}</p><ul>{''.join(f'<li>{line}</li>' for line in lines)}</ul>"


# Handle, title, vendor, type, body, and each variant's size, colour, price and stock.
OUTFITTER = [
    (
        "ridge", "Ridge Jacket", "Tarn", "Jackets",
        listing("Weight: 420 g", "80% nylon, 20% polyester", "Fully waterproof seams", "Not machine washable",
                "Made in Portugal", prose="A shell for wet days on the hill."),
        [("Small", "Navy", 120, 2), ("Medium", "Navy", 120, 0), ("Large", "Navy", 130, 1),
         ("Small", "Red", 120, 1), ("Medium", "Red", 120, 4)],
    ),
    (
        "fell", "Fell Jacket", "Scree", "Jackets",
        listing("1.2 lbs", "Material: wool", "3 zipped pockets", "Hood sold separately",
                prose="Warm and quiet."),
        [("Small", "Green", 90, 0), ("Medium", "Green", 90, 3)],
    ),
    (
        "perch", "Perch Stool", "Tarn", "Stools",
        listing("Holds up to 110 kg", "Weighs 900 g", '12" wide', "18 oz canvas seat"), [("", "", 35, 5)],
    ),
    (
        "flask", "Trail Flask, 750 ml", "Brook", "Flasks",
        listing("BPA-free lid", "Keeps drinks hot for 12 hours", "Dishwasher safe", "Five-year warranty"),
        [("", "", 19.99, 9)],
    ),
    (
        "lantern", "Dusk Lantern", "Brook", "Lanterns",
        listing("Rechargeable battery", "Charges in 2 hours", "1.5 m cable", "For indoor use only"),
        [("", "", 25, 0)],
    ),
]  # fmt: skip
COLUMNS = (
    "Handle,Title,Vendor,Type,Body (HTML),Published,Option1 Name,Option1 Value,Option2 Name,Option2 Value,"
    "Variant SKU,Variant Price,Variant Inventory Qty,Variant Inventory Tracker,Variant Inventory Policy"
)


@pytest.fixture(scope="session")
def outfitter(tmp_path_factory, _own_cache):
    """Opens a small Shopify export, with some variants changed to another price and stock, or to None."""

    def open_outfitter(variants=(), answers=()):
        path = tmp_path_factory.mktemp("outfitter") / "products.csv"
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(COLUMNS.split(","))
            for handle, title, vendor, kind, body, each in OUTFITTER:
                for size, colour, *offer in each:
                    sku = "-".join(filter(None, (handle, size[:1], colour))).upper()
                    options = ["Size", size, "Color", colour] if size else ["Title", "Default Title", "", ""]
                    if offer := dict(variants).get(sku, offer):
                        writer.writerow(
                            [
                                handle,
                                title,
                                vendor,
                                kind,
                                body,
                                "true",
                                *options,
                                sku,
                                *offer,
                                "shopify",
                                "deny",
                            ]
                        )
        return Engine.open(path, Config(strict=True).changed({"shop.answers": dict(answers)}))

    return open_outfitter


@pytest.fixture(scope="session")
def store(outfitter):
    return outfitter()
