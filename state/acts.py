"""Acts: everything that can happen in a dialogue. A reader makes the shopper's; the engine makes its own."""

from collections.abc import Iterable
from enum import StrEnum

from attrs import converters, field, frozen, validators

from shopwalker.state.facts import BUDGET, HARD_FROM, Budget, Mode, Sentence, Source

_PROBABILITY = [validators.ge(0.0), validators.le(1.0)]


def _texts(texts: Iterable[str]) -> tuple[str, ...]:
    if isinstance(texts, str):
        raise TypeError(f"expected a list of texts, not the one text {texts!r}")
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
    CART = "cart"  # "what is in my basket?"
    CHECKOUT = "checkout"
    NOT_UNDERSTOOD = "not_understood"
    NO_ROOM = "no_room"  # about: a wish or an exclusion that a full need could not take


class Stock(StrEnum):
    """What the catalog makes of the variant that a cart act names."""

    READY = "ready"
    OPEN = "open"  # several variants fit, so the shopper must say which
    SOLD_OUT = "sold out"  # or the product never came in that variant


class Intent(StrEnum):
    BROWSING = "browsing"
    BUYING = "buying"
    UNSURE = "unsure"


@frozen(slots=False)
class Bind:
    """The shopper wants this value. Without a `mode`, a single attribute is replaced, a multiple added to.

    `hard_from` is the threshold that was in force, so that a log replays the same after tuning.
    `quoted` marks `words` as a listing's own. The log holds a message's text once, and its fold hands each
    act the `sentence`.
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
    sentence: Sentence | None = field(default=None, kw_only=True, eq=False, repr=False)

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
class Withdraw:
    """This value and its narrower ones are given up, and with a parent's last, all that hung on it."""

    attribute: str
    value: str


@frozen(slots=False)
class Exclude:
    attribute: str
    value: str
    confidence: float = field(default=0.9, validator=_PROBABILITY)
    source: Source = field(default=Source.VOLUNTEERED, converter=Source)
    words: str = ""
    sentence: Sentence | None = field(default=None, kw_only=True, eq=False, repr=False)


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
class OpenNeed:
    """Another thing to shop for. The acts that follow belong to it."""


@frozen
class FocusNeed:
    """Back to the need with this number."""

    need: int


@frozen
class DropNeed:
    """Give up the need with this number, or else the one in focus."""

    need: int | None = None


@frozen
class Recall:
    """The shopper names a product, which then leads the page and is the one under discussion."""

    product: str


@frozen
class Inquire:
    """A question on a product: `about` an attribute, whether it has a `value`, or just in `words`."""

    product: str | None
    about: str = ""
    value: str = ""
    words: str = ""


@frozen
class Compare:
    products: tuple[str, ...] = field(converter=_texts)
    about: str = ""
    words: str = ""


@frozen
class Survey:
    """Which values of the attribute `about` the shop has, overall or among things of one `kind`."""

    about: str
    kind: str = ""
    words: str = ""


@frozen
class Unclear:
    """The reader is unsure. Each of the `readings` is a sentence that the shopper may have meant."""

    readings: tuple[str, ...] = field(default=(), converter=_texts)


@frozen
class AddToCart:
    """A reader gives `variant` in the shopper's words. The engine puts the catalog's label in their place
    and fills in the rest, with the variants in stock as `choices` unless the one named is ready."""

    product: str
    variant: str | None = None
    quantity: int = field(default=1, validator=validators.ge(1))
    sku: str | None = None
    price: float | None = None
    stock: Stock = field(default=Stock.READY, converter=Stock)
    choices: tuple[str, ...] = field(default=(), converter=_texts)


@frozen
class ChangeCart:
    """Give the line of a `variant` another `quantity`, or turn it `to` the variant that the rest describe."""

    product: str
    variant: str | None = None
    quantity: int | None = field(default=None, validator=validators.optional(validators.ge(0)))
    to: str | None = None
    sku: str | None = None
    price: float | None = None
    stock: Stock = field(default=Stock.READY, converter=Stock)
    choices: tuple[str, ...] = field(default=(), converter=_texts)


@frozen
class RemoveFromCart:
    """Take out one line, all of a product's, or without a product, everything."""

    product: str | None = None
    variant: str | None = None


@frozen
class Signal:
    """Any input of any machine, for tables that a user has extended.

    A fact is named by `attribute` and `value`, a slot by `attribute`, a product or a need by either.
    """

    machine: str = field(converter=str)
    input: str = field(converter=str)
    attribute: str = ""
    value: str = ""


@frozen
class EndOfMessage:
    """Closes the shopper's acts of a turn. An `undone` message only advances the turn number, and an `aside`
    leaves the search and the pending question as they were."""

    undone: bool = False
    aside: bool = False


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


Query = Remark | Inquire | Compare | Survey | Unclear
NeedAct = OpenNeed | FocusNeed | DropNeed
CartAct = AddToCart | ChangeCart | RemoveFromCart
FactAct = Bind | Demote | Forget | Withdraw | Exclude | Lift
PageAct = Accept | Like | Reject | Recall | Sort | Reconsider
ShopperAct = (
    FactAct
    | PageAct
    | Query
    | NeedAct
    | CartAct
    | OverrideReset
    | Decline
    | Exhaust
    | Restart
    | Undo
    | Signal
)
Act = ShopperAct | EndOfMessage | Estimate | Asked | Offered | Shown


@frozen
class Turn:
    """One entry of the act log: the shopper's acts, `EndOfMessage`, then the engine's own."""

    text: str
    acts: tuple[Act, ...]
