"""The product machine: one for each product that has come up. Its outputs also keep the cart."""

from enum import StrEnum

from shopwalker.fst.table import Row, Table, rows
from shopwalker.state import ProductStatus


class ProductInput(StrEnum):
    SHOW = "show"
    INQUIRE = "inquire"
    RECALL = "recall"
    LIKE = "like"
    REJECT = "reject"
    ADD = "add"
    CHANGE = "change"
    REMOVE = "remove"  # all its lines
    REMOVE_ONE = "remove one"  # one line of several
    SOLD_OUT = "sold out"
    NO_ROOM = "no room"  # too many lines, or too many of one
    NO_LINE = "no line"  # the act names a line that the cart lacks
    RECONSIDER = "reconsider"
    RESTART = "restart"


class ProductOutput(StrEnum):
    SEE = "see"
    UNSEE = "unsee"
    DISCUSS = "discuss"
    LEAD = "lead"
    FAVOUR = "favour"
    STRIKE = "strike"
    UNSTRIKE = "unstrike"
    PUT_IN = "put in"
    ALTER = "alter"
    TAKE_OUT = "take out"
    REFUSE = "refuse"


UNSEEN, SHOWN, DISCUSSED, LIKED, REJECTED, IN_CART = ProductStatus
(SHOW, INQUIRE, RECALL, LIKE, REJECT, ADD, CHANGE, REMOVE, REMOVE_ONE, SOLD_OUT, NO_ROOM, NO_LINE, RECONSIDER,
 RESTART) = ProductInput  # fmt: skip
SEE, UNSEE, DISCUSS, LEAD, FAVOUR, STRIKE, UNSTRIKE, PUT_IN, ALTER, TAKE_OUT, REFUSE = ProductOutput

UNJUDGED = [UNSEEN, SHOWN, DISCUSSED]
OUTSIDE = [*UNJUDGED, LIKED, REJECTED]  # of the cart

# fmt: off
PRODUCT = Table("product", ProductStatus, ProductInput, ProductOutput, (
    Row(UNSEEN, SHOW, to=SHOWN, emit=[SEE], why="it is on the page"),
    *rows([SHOWN, DISCUSSED, LIKED, REJECTED, IN_CART], SHOW, emit=[SEE], why="it is on the page again"),

    *rows(UNJUDGED, INQUIRE, to=DISCUSSED, emit=[DISCUSS], why="the shopper asks about it"),
    *rows([LIKED, REJECTED, IN_CART], INQUIRE, emit=[DISCUSS], why="a question is no new verdict"),
    *rows(UNJUDGED, RECALL, to=DISCUSSED, emit=[DISCUSS, LEAD], why="the shopper names it"),
    Row(REJECTED, RECALL, to=DISCUSSED, emit=[UNSTRIKE, DISCUSS, LEAD], why="naming it calls it back"),
    *rows([LIKED, IN_CART], RECALL, emit=[DISCUSS, LEAD], why="the shopper names it"),

    *rows([*UNJUDGED, LIKED], LIKE, to=LIKED, emit=[FAVOUR], why="more like it are wanted"),
    Row(REJECTED, LIKE, to=LIKED, emit=[UNSTRIKE, FAVOUR], why="the later verdict wins"),
    Row(IN_CART, LIKE, to=IN_CART, emit=[FAVOUR], why="more like it are wanted"),
    *rows([*UNJUDGED, LIKED], REJECT, to=REJECTED, emit=[STRIKE], why="it is turned down"),
    Row(REJECTED, REJECT, to=REJECTED, why="it was turned down before"),
    Row(IN_CART, REJECT, to=IN_CART, emit=[REFUSE], why="only a cart act takes it out"),

    *rows([*UNJUDGED, LIKED, IN_CART], ADD, to=IN_CART, emit=[PUT_IN, DISCUSS], why="it goes in the cart"),
    Row(REJECTED, ADD, to=IN_CART, emit=[UNSTRIKE, PUT_IN, DISCUSS], why="the later verdict wins"),
    Row(IN_CART, CHANGE, to=IN_CART, emit=[ALTER], why="another quantity or variant is wanted"),
    Row(IN_CART, REMOVE, to=DISCUSSED, emit=[TAKE_OUT], why="it leaves the cart"),
    Row(IN_CART, REMOVE_ONE, to=IN_CART, emit=[TAKE_OUT], why="its other variants stay"),
    *(row for input in (CHANGE, REMOVE, REMOVE_ONE)
      for row in rows(OUTSIDE, input, why="it is not in the cart")),

    *rows(ProductStatus, SOLD_OUT, emit=[REFUSE], why="that variant cannot be had"),
    *rows(ProductStatus, NO_ROOM, emit=[REFUSE], why="the cart would be over its limit"),
    *rows(ProductStatus, NO_LINE, emit=[REFUSE], why="the cart has no such line"),

    *rows([*UNJUDGED, LIKED], RECONSIDER, to=UNSEEN, why="it may be shown afresh"),
    *rows([REJECTED, IN_CART], RECONSIDER, emit=[UNSEE], why="the verdict outlasts the request"),
    *rows(OUTSIDE, RESTART, to=UNSEEN, why="everything is cleared"),
    Row(IN_CART, RESTART, to=IN_CART, emit=[UNSEE], why="a restart keeps the cart"),
))
# fmt: on
