"""The shop in which an agent's behaviour is judged: one product for each kind, color and material."""

import json
import random
from collections.abc import Mapping
from itertools import product
from pathlib import Path

# The benchmark's shopper knows each of these colors and materials.
VALUES = {
    "kind": ("jackets", "gloves", "hats"),
    "color": ("black", "white", "blue", "red", "green", "brown"),
    "material": ("leather", "cotton", "wool", "nylon", "polyester"),
}
FEATURES = ("Imported", "Easy care")  # all have them, so they tell nothing
Wishes = Mapping[str, str]


def _products() -> dict[str, Wishes]:
    every = [dict(zip(VALUES, values, strict=True)) for values in product(*VALUES.values())]
    random.Random(0).shuffle(every)
    return {f"B0KIT{number:05}": each for number, each in enumerate(every, 1)}


PRODUCTS = _products()


def fits(id: str, wishes: Wishes) -> bool:
    return id in PRODUCTS and wishes.items() <= PRODUCTS[id].items()


def described(wishes: Wishes) -> str:
    return " ".join(wishes[name] for name in ("color", "material", "kind") if name in wishes)


def shelf(kind: str) -> str:
    return f"Unisex {kind.title()}"


def write_catalog(folder: Path) -> Path:
    """In the benchmark's format. Prices and ratings are all alike, so no prior favours any product."""
    rows = (
        {
            "parent_asin": id,
            "title": described(each).title(),
            "features": list(FEATURES),
            "description": [f"{each['kind'].title()} in {each['color']}, made of {each['material']}."],
            "price": 40.0,
            "categories": ["Clothing, Shoes & Jewelry", *shelf(each["kind"]).split()],
            "details": {"Color": each["color"].title(), "Material": each["material"].title()},
            "average_rating": 4.5,
            "rating_number": 100,
            "store": "Tarnwick",
        }
        for id, each in PRODUCTS.items()
    )
    path = folder / "catalog.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path
