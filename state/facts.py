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


WANTED = (Status.HARD, Status.SOFT)


@frozen
class Sentence:
    """A message that `stated` so many facts, with the attribute of the question that it `answers`.

    A `plain` one did nothing but ask for values.
    """

    text: str
    turn: int
    answers: str | None = None
    stated: int = 1
    plain: bool = True
    overrides: bool = False


@frozen(slots=False)
class Fact:
    """Under extended tables, `label` is the user's own state, and `status` the stock one that it is like."""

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
    sentences: tuple[Sentence, ...] = ()  # the latest few, oldest first
    label: str = ""

    @property
    def wanted(self) -> bool:
        return self.status in WANTED


@frozen
class Range:
    """As the value of a fact it is written `40..70`, `..80` or `40..`."""

    min: float | None = None
    max: float | None = None

    @classmethod
    def parse(cls, value: str) -> Self:
        try:
            low, high = (float(end) if end else None for end in value.split(".."))
        except ValueError:
            form = "a budget or other range is written like '40..70', '..80' or '40..'"
            raise ValueError(f"{form}, not {value!r}") from None
        if not all(0 <= end < float("inf") for end in (low, high) if end is not None):
            raise ValueError(f"a budget or range has finite ends from 0 up, unlike {value!r}")
        return cls(low, high)

    @property
    def value(self) -> str:
        return "..".join(
            "" if end is None else f"{end:.2f}".removesuffix(".00") for end in (self.min, self.max)
        )


Budget = Range
