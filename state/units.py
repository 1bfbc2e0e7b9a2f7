"""The units of `units.toml`, and the words that compare a number with one."""

import re
import tomllib
from enum import StrEnum
from functools import cache
from pathlib import Path

from shopwalker.state.words import singular


class Bound(StrEnum):
    EXACTLY = "exactly"
    AT_LEAST = "at least"
    AT_MOST = "at most"
    BETWEEN = "between"
    ABOUT = "about"


class Units:
    def __init__(self) -> None:
        data = tomllib.loads(Path(__file__).with_name("units.toml").read_text("utf-8"))
        self.doubtful, self.attached = set(entries(data["doubtful"])), set(entries(data["attached"]))
        named = [tuple(entry.split(" = ")) for listed in data["others"].values() for entry in entries(listed)]
        # unit -> each unit that it converts to -> how many of those it makes
        self.factors: dict[str, dict[str, float]] = {}
        for dimension in data["dimensions"].values():
            named += map(entries, dimension)
            sizes = {entries(spellings)[0]: size for spellings, size in dimension.items()}
            for unit, size in sizes.items():
                self.factors.setdefault(unit, {}).update({to: size / other for to, other in sizes.items()})
        self.spellings = {
            " ".join(map(singular, each.split())): names[0] for names in named for each in names
        }
        self.before = {said: unit for unit, phrases in data["before"].items() for said in entries(phrases)}
        self.leads = tuple(self.before)
        places = {
            place: {
                said: Bound(name)
                for name, each in data["comparisons"].items()
                for said in entries(each[place])
            }
            for place in ("before", "after")
        }
        self.comparisons = places["before"] | places["after"]
        before, after = ("|".join(map(re.escape, sorted(each, reverse=True))) for each in places.values())
        self.leading = re.compile(rf"(?<![a-z])({before}|between|exactly) ?(?:an? )?$")
        self.trailing = re.compile(rf"\.?(?: long| wide| tall| high| deep| thick)? ?({after})(?![a-z\d])")


units = cache(Units)


def entries(text: str) -> tuple[str, ...]:
    """Those of a list in a data file, which commas or line ends part."""
    return tuple(filter(None, re.split(r", |\n", text)))
