"""The dialogue state: the position of every machine, and what the rows have recorded."""

from bisect import bisect_right
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import asdict, field, frozen

from shopwalker.state.acts import Act, AddToCart, Asked, ChangeCart, Estimate, Offered
from shopwalker.state.facts import Fact
from shopwalker.state.needs import Need, Slot, Sought
from shopwalker.state.products import Browsing, Item, Line

MOST_NEEDS = 10
MOST_FACTS = 200  # in one need
MOST_LINES = 50
MOST_OF_A_LINE = 99


class Phase(StrEnum):
    OPENING = "opening"
    BROWSING = "browsing"
    BUYING = "buying"
    CONTRADICTION = "contradiction"
    EXPLORING = "exploring"
    CLOSED = "closed"


class QuestionStatus(StrEnum):
    NONE = "none"
    ASKED = "asked"
    OFFERED = "offered"
    WHICH_HOLDS = "which holds"
    WHICH_VARIANT = "which variant"


@frozen(slots=False)
class Asking:
    """The position of the question machine, and what it remembers."""

    status: QuestionStatus = QuestionStatus.NONE
    variant: AddToCart | ChangeCart | None = None  # the act that waits for its variant
    variant_turn: int = 0
    open_turn: int | None = None  # when the open question was last asked
    shrugs: int = 0  # questions that got no answer
    queries: tuple[Act, ...] = ()  # what the message of `queries_turn` left for the reply to speak to
    queries_turn: int = 0
    noted: int = 0  # messages that have left any
    label: str = ""


@frozen(slots=False)
class State(Sought):
    """`turn` counts finished messages, so the message being read is `turn + 1`.

    Facts, slots, the estimate and the page are those of the need whose number is `focus`, or of none if
    that is 0.
    """

    phase: Phase = Phase.OPENING
    turn: int = 0
    facts: tuple[Fact, ...] = ()
    slots: tuple[Slot, ...] = ()
    question: Asked | None = None
    offer: Offered | None = None
    estimate: Estimate | None = None
    browsing: Browsing = field(factory=Browsing)
    needs: tuple[Need, ...] = ()
    focus: int = 0
    asking: Asking = Asking()
    products: Mapping[str, Item] = field(factory=dict, hash=False)
    cart: tuple[Line, ...] = ()
    phase_label: str = ""

    def need(self, number: int | None = None) -> Need:
        """The need with this number, or the one that has the focus, or the one that a wish would open."""
        number = self.focus if number is None else number
        for need in self.needs:
            if need.number == number:
                return need
        return Need(1 + max((need.number for need in self.needs), default=0))

    def wishes(self, need: Need) -> Sought:
        return need.shelved or self

    def product(self, id: str) -> Item:
        return self.products.get(id) or Item(id)

    def lines(self, product: str | None, variant: str | None = None) -> list[Line]:
        return [
            line for line in self.cart if product in (None, line.product) and variant in (None, line.variant)
        ]

    def since(self, turn: int) -> int:
        """How many messages have moved the search in focus after this turn."""
        moves = self.need().moves
        return len(moves) - bisect_right(moves, turn)

    @property
    def queries(self) -> tuple[Act, ...]:
        """The latest message's remarks and questions, and its acts that were refused."""
        return self.asking.queries if self.asking.queries_turn == self.turn else ()

    @property
    def beat(self) -> int:
        """It grows with each message, but for those undone or before a restart."""
        return self.since(0) + self.asking.noted

    def snapshot(self) -> dict[str, Any]:
        """The state as plain JSON data."""
        needs = [
            {"number": n.number, "status": n.label or n.status.value, **self.wishes(n).wishes_data()}
            for n in self.needs
        ]
        return {
            "phase": self.phase_label or self.phase.value,
            "turn": self.turn,
            **self.wishes_data(),
            "needs": needs,
            "cart": [asdict(line) for line in self.cart],
        }
