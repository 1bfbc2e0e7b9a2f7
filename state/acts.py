"""Acts: everything that can happen in a dialogue. A reader makes the shopper's; the engine makes its own."""

from collections.abc import Iterable
from enum import StrEnum

from attrs import converters, field, frozen, validators

from shopwalker.state.facts import BUDGET, HARD_FROM, Budget, Mode, Source

_PROBABILITY = [validators.ge(0.0), validators.le(1.0)]


def _texts(texts: Iterable[str]) -> tuple[str, ...]:
    return tuple(texts)


class Order(StrEnum):
    BEST = "best"
    CHEAPEST = "cheapest"
    DEAREST = "dearest"
    RATING = "rating"


class Topic(StrEnum):
    """What a remark is. None of these changes a fact."""

    GREETING = "greeting"
    THANKS = "thanks"
    FAREWELL = "farewell"
    SMALL_TALK = "small_talk"
    JUST_LOOKING = "just_looking"
    DEFLECTION = "deflection"  # "you choose", said to the open question
    MORE = "more"  # "show me more", "none of these"
    PRICE = "price"  # about: a product id
    DETAILS = "details"  # about: a product id
    SHOP = "shop"  # about: returns, delivery, payment, ...
    NOT_UNDERSTOOD = "not_understood"


class Intent(StrEnum):
    BROWSING = "browsing"
    BUYING = "buying"
    UNSURE = "unsure"


@frozen
class Bind:
    """The shopper wants this value. Without a `mode`, a single attribute is replaced, a multiple added to.

    `hard_from` is the threshold that was in force, so that a log replays the same after tuning.
    `quoted` marks `words` as a listing's own.
    """

    attribute: str
    value: str
    confidence: float = field(default=0.85, validator=_PROBABILITY)
    mode: Mode | None = field(default=None, converter=converters.optional(Mode))
    source: Source = field(default=Source.VOLUNTEERED, converter=Source)
    words: str = ""
    must: bool = False
    quoted: bool = False
    hard_from: float = HARD_FROM

    def __attrs_post_init__(self) -> None:
        if self.attribute == BUDGET:
            Budget.parse(self.value)  # refused here, it cannot poison every later turn


@frozen
class Demote:
    """Still wanted, less certain. `decay` marks the engine's own, which spares a stated must."""

    attribute: str
    value: str
    confidence: float = field(default=0.5, validator=_PROBABILITY)
    decay: bool = False


@frozen
class Forget:
    """No longer true: one value, or without one, all of the attribute's."""

    attribute: str
    value: str | None = None


@frozen
class Exclude:
    attribute: str
    value: str
    confidence: float = field(default=0.9, validator=_PROBABILITY)
    source: Source = field(default=Source.VOLUNTEERED, converter=Source)
    words: str = ""


@frozen
class Lift:
    """The ban is taken back in so many words."""

    attribute: str
    value: str


@frozen
class OverrideReset:
    """Ignore my earlier preference."""


@frozen
class Decline:
    """Any value will do."""

    attribute: str


@frozen
class Exhaust:
    """Nothing more to say on an attribute, or to the open question."""

    attribute: str


@frozen
class Restart:
    """Clear everything."""


@frozen
class Undo:
    """Take back the last message. It acts on the log, so only the log's fold gives it effect."""


@frozen
class Accept:
    """I'll take it."""

    product: str | None = None


@frozen
class Like:
    """More like this one."""

    product: str


@frozen
class Reject:
    """Not that one."""

    product: str


@frozen
class Sort:
    order: Order = field(converter=Order)


@frozen
class Reconsider:
    """The request changed, so products that were passed over may be right after all."""


@frozen
class Remark:
    topic: Topic = field(converter=Topic)
    about: str = ""


@frozen
class EndOfMessage:
    """Closes the shopper's acts of a turn. An `undone` message only advances the turn number."""

    undone: bool = False


@frozen
class Estimate:
    """The engine's estimate of buying (1) against browsing (0), and the symbol it resolved to."""

    intent: Intent = field(converter=Intent)
    mean: float = 0.5
    variance: float = 1.0


@frozen
class Asked:
    attribute: str
    options: tuple[str, ...] = field(default=(), converter=_texts)


@frozen
class Offered:
    """The engine offered to keep this replaced value beside the new one."""

    attribute: str
    value: str


@frozen
class Shown:
    products: tuple[str, ...] = field(converter=_texts)


ShopperAct = (
    Bind
    | Demote
    | Forget
    | Exclude
    | Lift
    | OverrideReset
    | Decline
    | Exhaust
    | Restart
    | Undo
    | Accept
    | Like
    | Reject
    | Sort
    | Reconsider
    | Remark
)
Act = ShopperAct | EndOfMessage | Estimate | Asked | Offered | Shown


@frozen
class Turn:
    """One entry of the act log: the shopper's acts, `EndOfMessage`, then the engine's own."""

    text: str
    acts: tuple[Act, ...]
