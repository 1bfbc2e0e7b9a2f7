"""The dialogue state: the position of every machine, and what the rows have recorded."""

from enum import StrEnum
from typing import Any

from attrs import frozen

from shopwalker.state.acts import Asked, Estimate, Offered, Order
from shopwalker.state.facts import Budget, Fact, Status
from shopwalker.state.schema import BUDGET, TEXT


class SlotStatus(StrEnum):
    OPEN = "open"
    ASKED = "asked"
    FILLED = "filled"
    DECLINED = "declined"
    EXHAUSTED = "exhausted"


class Phase(StrEnum):
    OPENING = "opening"
    BROWSING = "browsing"
    BUYING = "buying"
    CONTRADICTION = "contradiction"
    EXPLORING = "exploring"
    CLOSED = "closed"


@frozen
class Slot:
    attribute: str
    status: SlotStatus = SlotStatus.OPEN
    turn: int = 0


@frozen
class Browsing:
    """What was shown, and what the shopper made of it."""

    page: tuple[str, ...] = ()
    seen: frozenset[str] = frozenset()
    rejected: frozenset[str] = frozenset()
    liked: str | None = None
    chosen: str | None = None
    order: Order = Order.BEST


@frozen
class State:
    """`turn` counts finished messages, so the message being read is `turn + 1`.

    Absent facts and open slots are not stored.
    """

    phase: Phase = Phase.OPENING
    turn: int = 0
    facts: tuple[Fact, ...] = ()
    slots: tuple[Slot, ...] = ()
    question: Asked | None = None
    offer: Offered | None = None
    estimate: Estimate | None = None
    browsing: Browsing = Browsing()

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
        return [f for f in self.facts if attribute in (None, f.attribute) and f.wanted]

    def having(self, status: Status) -> list[Fact]:
        return [f for f in self.facts if f.status is status]

    @property
    def budget(self) -> Budget:
        stated = self.wanted(BUDGET)
        return Budget.parse(stated[-1].value) if stated else Budget()

    def snapshot(self) -> dict[str, Any]:
        """The state as plain JSON data."""
        return {
            "phase": self.phase.value,
            "turn": self.turn,
            "budget": {"min": self.budget.min, "max": self.budget.max},
            "declined": [s.attribute for s in self.slots if s.status is SlotStatus.DECLINED],
            "facts": [
                {
                    "attribute": f.attribute,
                    "value": f.value,
                    "status": f.status.value,
                    "source": f.source.value,
                    "turn": f.turn,
                    "confidence": round(f.confidence, 4),
                }
                for f in self.facts
                if f.attribute not in (TEXT, BUDGET)
            ],
        }
