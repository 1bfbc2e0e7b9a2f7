"""What the shopper has said about one value of one attribute."""

from enum import StrEnum
from typing import Self

from attrs import frozen

HARD_FROM = 0.75
BUDGET = "budget"


class Status(StrEnum):
    """The states of the fact machine."""

    ABSENT = "absent"
    SOFT = "soft"
    HARD = "hard"
    EXCLUDED = "excluded"
    CONTRADICTED = "contradicted"
    RETRACTED = "retracted"


class Source(StrEnum):
    VOLUNTEERED = "volunteered"
    ANSWERED = "answered"
    OVERRIDE = "override"
    PROFILE = "profile"


class Mode(StrEnum):
    """What a bind means for the attribute's other values. Only `replace` removes them."""

    REPLACE = "replace"
    ADD = "add"
    NARROW = "narrow"


_WANTED = (Status.HARD, Status.SOFT)


@frozen
class Fact:
    attribute: str
    value: str
    status: Status = Status.ABSENT
    confidence: float = 0.0
    turn: int = 0
    words: str = ""
    source: Source = Source.VOLUNTEERED
    mode: Mode = Mode.ADD
    must: bool = False
    quoted: bool = False
    # While contradicted: the exclusion as it was said, which comes back if it wins.
    ban: "Fact | None" = None

    @property
    def wanted(self) -> bool:
        return self.status in _WANTED


@frozen
class Budget:
    """A price range. As the value of a `budget` fact it is written `40..70`, `..80` or `40..`."""

    min: float | None = None
    max: float | None = None

    @classmethod
    def parse(cls, value: str) -> Self:
        try:
            low, high = (float(end) if end else None for end in value.split(".."))
        except ValueError:
            raise ValueError(f"a budget is written like '40..70', '..80' or '40..', not {value!r}") from None
        if not all(0 <= end < float("inf") for end in (low, high) if end is not None):
            raise ValueError(f"a budget's ends must be finite and not negative, unlike {value!r}")
        return cls(low, high)

    @property
    def value(self) -> str:
        return "..".join(
            "" if end is None else f"{end:.2f}".removesuffix(".00") for end in (self.min, self.max)
        )
