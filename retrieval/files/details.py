"""A product's details, which are all that shoppers see of the columns that are no field of ours."""

import re
from collections.abc import Iterable

from shopwalker.retrieval.files import flags
from shopwalker.retrieval.files.private import is_private
from shopwalker.retrieval.files.report import DETAIL, HELD_BACK
from shopwalker.retrieval.files.source import FileReading

_UNITS = r"mm|cm|m|in|inch(?:es)?|ft|yd|mg|g|kg|lbs?|oz|ml|cl|l|w|v|mah|gb"
# "Length (cm)" or "weight_kg". Outside brackets, "Made in" and "Size M" name no unit.
_MEASURED = re.compile(rf"(?i)(.+?)(?:\s*[(\[](?:in )?({_UNITS})[)\]]|(?: in)? (mm|cm|kg|ml|lbs|oz|grams|g))")
_MONEY = re.compile(r"[$€£¥₹] ?[\d.,]+|[\d.,]+ ?(?:[$€£¥₹]|USD|EUR|GBP)")
_FACE_VALUES = ("denomination", "face value", "gift card value")


def details(cells: Iterable[tuple[str, str, str]], source: FileReading) -> dict[str, str]:
    """From the column, name and value of each cell. Values under one name are all kept."""
    found: dict[str, list[str]] = {}
    names: dict[str, str] = {}
    for column, name, value in cells:
        if not value or re.match(r"\w+://", value):
            continue
        # Under any name, a second sum of money is what the shop paid or makes.
        money = _MONEY.fullmatch(value) and not name.lower().startswith(_FACE_VALUES)
        if column not in source.shop.columns and (money or is_private(name)):
            source.uses[column] = HELD_BACK
            continue
        source.uses[column] = DETAIL
        if measured := _MEASURED.fullmatch(name):
            name, value = measured[1], with_unit(value, measured[2] or measured[3])
        elif value.isupper() and value.lower() in flags.TRUE | flags.FALSE:
            value = "Yes" if value.lower() in flags.TRUE else "No"
        found.setdefault(names.setdefault(name.lower(), name), []).append(value)
    return {name: ", ".join(dict.fromkeys(values)) for name, values in found.items()}


def public_tags(tags: Iterable[str]) -> tuple[str, ...]:
    """Without those that stand in for a private column, such as "supplier:Acme"."""
    pairs = ((tag, re.split(r"[:=_]", tag, maxsplit=1)) for tag in tags)
    return tuple(tag for tag, parts in pairs if len(parts) == 1 or not is_private(parts[0]))


def with_unit(value: str, unit: str) -> str:
    """A bare number gets the unit, and its decimal comma becomes a point: ",5" is "0.5 kg"."""
    if not re.fullmatch(r"[\d.,]*\d(?:\s*[x\u00d7-]\s*[\d.,]*\d)*", value):
        return value
    pointed = re.sub(r"(?<=^0),|,(?=\d\d?\b)", ".", value)
    return f"{re.sub(r'^[.]', '0.', pointed)} {unit}"
