"""The labels of a frame. The examples are marked with these names, and docs/language.md explains them."""

from enum import StrEnum, auto


class Move(StrEnum):
    """What a clause does."""

    WANT = auto()
    FIX = auto()  # wishes that correct earlier ones
    INSIST = auto()  # on the wish of the message before
    SOFTEN = auto()
    NEXT = auto()  # on to a need that is waiting
    UNDO = auto()
    RESTART = auto()
    OVERRIDE = auto()
    # Questions.
    ASK = auto()
    COMPARE = auto()
    RANGE = auto()
    SHOP = auto()
    # The cart.
    TAKE = auto()
    CHANGE = auto()
    REMOVE = auto()
    CLEAR = auto()
    CART = auto()
    CHECKOUT = auto()
    # The page.
    LIKE = auto()
    REJECT = auto()
    SHOW = auto()
    MORE = auto()
    CHEAPER = auto()
    DEARER = auto()
    SORT = auto()
    # Short answers.
    YES = auto()
    NO = auto()
    BOTH = auto()
    PICK = auto()
    SHRUG = auto()
    DEFER = auto()
    ENOUGH = auto()
    # Small talk.
    HELLO = auto()
    THANKS = auto()
    BYE = auto()
    BROWSE = auto()
    CHAT = auto()


_OF_PRODUCTS = ("price", "stock", "color", "size", "material", "brand", "all", "other")
# What a clause can be about, for the moves that are about something.
TOPICS = {
    Move.ASK: _OF_PRODUCTS,
    Move.COMPARE: _OF_PRODUCTS,
    Move.RANGE: ("brand", "color", "size", "material", "kind", "price"),
    Move.SHOP: ("returns", "delivery", "payment", "orders", "warranty", "discounts", "contact", "other"),
    Move.SORT: ("cheapest", "dearest", "rating", "best"),
}
WISHING = frozenset({Move.WANT, Move.FIX})
# The moves in which the phrases matter.
WITH_ROLES = WISHING | {
    *(Move.ASK, Move.COMPARE, Move.RANGE, Move.TAKE, Move.CHANGE, Move.REMOVE),
    *(Move.LIKE, Move.REJECT, Move.SHOW, Move.CHEAPER, Move.DEARER, Move.PICK),
}


class Role(StrEnum):
    """What a mention is to its clause."""

    NONE = auto()  # a small word, or a thing that is only talked about
    VALUE = auto()
    KIND = auto()
    BRAND = auto()
    SIZE = auto()
    MEASURE = auto()
    CONTEXT = auto()
    WHO = auto()
    ATTR = auto()
    ITEM = auto()
    COUNT = auto()
    MAX = auto()
    MIN = auto()
    ABOUT = auto()
    RAISE = auto()
    LOWER = auto()


PRICES = frozenset({Role.MAX, Role.MIN, Role.ABOUT, Role.RAISE, Role.LOWER})
VALUES = frozenset({Role.VALUE, Role.BRAND, Role.SIZE, Role.MEASURE})


class Stance(StrEnum):
    """The shopper's attitude to a thing that they mention."""

    WANT = auto()
    MUST = auto()
    MAYBE = auto()
    OK = auto()  # acceptable, beside whatever else is wanted
    NOT = auto()
    DROP = auto()  # taken back, which is not a ban
    RELAX = auto()  # less important than it sounded
    ANY = auto()
    NEW = auto()  # a kind that opens a need
    BACK = auto()  # a kind that returns to one


OF_NEEDS = frozenset({Stance.NEW, Stance.BACK})
WANTING = frozenset({Stance.WANT, Stance.MUST, Stance.MAYBE, Stance.OK, *OF_NEEDS})

# The labels of each of the model's decisions, in the order of its scores.
MOVES, ROLES, STANCES = tuple(Move), tuple(Role), tuple(Stance)
ALL_TOPICS = tuple(dict.fromkeys(topic for topics in TOPICS.values() for topic in topics))
