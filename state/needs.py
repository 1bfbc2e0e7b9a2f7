"""A need: one thing being shopped for, with its own facts and slots."""

from enum import StrEnum
from typing import Any

from attrs import frozen

from shopwalker.state.acts import Estimate, Order
from shopwalker.state.facts import BUDGET, WANTED, Fact, Range, Sentence, Status
from shopwalker.state.schema import TEXT


class SlotStatus(StrEnum):
    OPEN = "open"
    ASKED = "asked"
    FILLED = "filled"
    DECLINED = "declined"
    EXHAUSTED = "exhausted"


@frozen(slots=False)
class Slot:
    attribute: str
    status: SlotStatus = SlotStatus.OPEN
    turn: int = 0
    label: str = ""


class Sought:
    """Ways to read the facts and slots of one need. Absent facts and open slots are not stored."""

    __slots__ = ()
    facts: tuple[Fact, ...]
    slots: tuple[Slot, ...]

    def fact(self, attribute: str, value: str) -> Fact:
        for fact in self.facts:
            if fact.value == value and fact.attribute == attribute:
                return fact
        return Fact(attribute, value)

    def slot(self, attribute: str) -> Slot:
        for slot in self.slots:
            if slot.attribute == attribute:
                return slot
        return Slot(attribute)

    def wanted(self, attribute: str | None = None) -> list[Fact]:
        if attribute is None:
            return [f for f in self.facts if f.status in WANTED]
        return [f for f in self.facts if f.attribute == attribute and f.status in WANTED]

    def having(self, status: Status) -> list[Fact]:
        return [f for f in self.facts if f.status is status]

    def sentences(self) -> dict[Sentence, list[Fact]]:
        """The sentences that the facts came from, in order, each with those of its facts that are left."""
        said: dict[Sentence, list[Fact]] = {}
        for fact in self.facts:
            for sentence in fact.sentences:
                said.setdefault(sentence, []).append(fact)
        return dict(sorted(said.items(), key=lambda each: each[0].turn))

    @property
    def budget(self) -> Range:
        stated = self.wanted(BUDGET)
        return Range.parse(stated[-1].value) if stated else Range()

    def wishes_data(self) -> dict[str, Any]:
        return {
            "budget": {"min": self.budget.min, "max": self.budget.max},
            "declined": [s.attribute for s in self.slots if s.status is SlotStatus.DECLINED],
            "facts": [
                {
                    "attribute": f.attribute,
                    "value": f.value,
                    "status": f.label or f.status.value,
                    "source": f.source.value,
                    "turn": f.turn,
                    "confidence": round(f.confidence, 4),
                }
                for f in self.facts
                if f.attribute not in (TEXT, BUDGET)
            ],
        }


class NeedStatus(StrEnum):
    NONE = "none"
    IN_FOCUS = "in focus"
    WAITING = "waiting"
    MET = "met"
    DROPPED = "dropped"


@frozen
class Shelved(Sought):
    """The search of a need that does not have the focus, kept as it was left."""

    facts: tuple[Fact, ...] = ()
    slots: tuple[Slot, ...] = ()
    estimate: Estimate | None = None
    page: tuple[str, ...] = ()
    order: Order = Order.BEST
    liked: str | None = None
    chosen: str | None = None


@frozen(slots=False)
class Need:
    """`moves` holds the turns that moved its search: its own clock, which asides and undos do not advance.

    While it has the focus, its search is the `State`'s own and nothing is `shelved`.
    """

    number: int
    status: NeedStatus = NeedStatus.NONE
    moves: tuple[int, ...] = ()
    shelved: Shelved | None = None
    label: str = ""
