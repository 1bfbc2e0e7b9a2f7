import json

import pytest

COLORS = ("black", "red", "green", "blue")
MATERIALS = ("wool", "leather", "cotton")
KINDS = ("Boots", "Hats")


@pytest.fixture
def jsonl(tmp_path):
    def write(name, rows):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    return write


@pytest.fixture
def catalog(jsonl):
    """24 products; P0 is black wool boots, and later ones have more ratings."""
    kinds = [(k, m, c) for k in KINDS for m in MATERIALS for c in COLORS]
    return jsonl(
        "catalog.jsonl",
        [
            {
                "parent_asin": f"P{n}",
                "title": f"{color} {material} {kind}".title(),
                "features": [f"Stitched by hand in workshop number {n} of the valley"],
                "price": 10.0 + n,
                "categories": ["Clothing, Shoes & Jewelry", "Men", kind],
                "details": {},
                "rating_number": 1 + n * n,
                "store": "Fenwick",
            }
            for n, (kind, material, color) in enumerate(kinds)
        ],
    )


@pytest.fixture
def session_row():
    def row(name, target, scenario="buying", **more):
        return {"sample_id": name, "scenario_type": scenario, "ground_truth": {"parent_asin": target}, **more}

    return row
