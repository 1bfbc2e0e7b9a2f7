"""The laws of the products that have come up, and of the cart."""

from collections import Counter

from shopwalker.fst.laws.move import Move, law
from shopwalker.state import (
    AddToCart,
    ChangeCart,
    Compare,
    Inquire,
    Like,
    OverrideReset,
    ProductStatus,
    Recall,
    Reconsider,
    Reject,
    Remark,
    RemoveFromCart,
    Restart,
    Shown,
    State,
    Stock,
    Topic,
)
from shopwalker.state.acts import CartAct
from shopwalker.state.dialogue import MOST_LINES, MOST_OF_A_LINE

UNSEEN, SHOWN, DISCUSSED, LIKED, REJECTED, IN_CART = ProductStatus
_OF_PRODUCTS = (Shown, Inquire, Compare, Recall, Like, Reject, Remark, AddToCart)
Amounts = Counter[tuple[str, str | None]]


def _amounts(state: State) -> Amounts:
    return Counter({(line.product, line.variant): line.quantity for line in state.cart})


def _asked_about(move: Move) -> tuple[str, ...]:
    match act := move.act:
        case Compare(products):
            return products
        case Inquire(str(id)) | Recall(id) | Remark(Topic.PRICE | Topic.DETAILS, id) if id:
            return (id,)
        case AddToCart() if act.stock is Stock.OPEN:
            return (act.product,)
        case ChangeCart() if (
            act.stock is Stock.OPEN and act.quantity != 0 and move.before.lines(act.product, act.variant)
        ):
            return (act.product,)
    return ()


def _cleared(move: Move) -> bool:
    """Whether the move may have made what was shown count for nothing."""
    lost = any(old.wanted and not new.wanted for old, new in move.moved)
    told = isinstance(move.act, Reconsider | OverrideReset)
    return told or (lost and not move.after.browsing.seen and move.after.products != move.before.products)


def _status(move: Move, id: str) -> ProductStatus:
    act, old = move.act, move.before.product(id).status
    if move.after.lines(id):
        return IN_CART
    if old is IN_CART:
        return DISCUSSED
    if isinstance(act, Restart) or (old is not REJECTED and _cleared(move)):
        return UNSEEN
    if isinstance(act, Like | Reject) and act.product == id:
        return LIKED if isinstance(act, Like) else REJECTED
    if id in _asked_about(move) and old is not LIKED and (old is not REJECTED or isinstance(act, Recall)):
        return DISCUSSED
    return SHOWN if old is UNSEEN and isinstance(act, Shown) and id in act.products else old


@law()
def products_follow_verdicts(move: Move) -> bool:
    """A product is in the cart exactly while it has a line. Otherwise the later verdict holds, a question
    makes one without a verdict discussed, and only naming or liking calls a rejected one back."""
    act, before, after = move.act, move.before, move.after
    if not (after.products or before.products or isinstance(act, _OF_PRODUCTS)):
        return not after.browsing.rejected
    named = [
        *getattr(act, "products", ()),
        *filter(None, [getattr(act, "product", None)]),
        *_asked_about(move),
    ]
    for id in {*named, *before.products, *after.products}:
        status = after.product(id).status
        if status is not _status(move, id) or (status is REJECTED) != (id in after.browsing.rejected):
            return False
    return True


@law()
def showings_are_counted(move: Move) -> bool:
    """Each showing of a product is counted, and a product has some exactly while it counts as shown."""
    after = move.after
    if not after.products:
        return not after.browsing.seen
    shown = move.act.products if isinstance(move.act, Shown) else ()
    counted = all(after.product(id).times == move.before.product(id).times + 1 for id in shown)
    return counted and {item.id for item in after.products.values() if item.times} == after.browsing.seen


@law(Inquire, Compare, Recall, Remark, AddToCart, ChangeCart)
def it_is_the_product_spoken_of(move: Move) -> bool:
    """The product last asked about, named or put in the cart is the one under discussion. A named one is to
    lead the next page."""
    act, browsing = move.act, move.after.browsing
    added = (act.product,) if isinstance(act, AddToCart) and move.after.cart != move.before.cart else ()
    expected = (move.before.browsing.discussed, *dict.fromkeys(_asked_about(move)), *added)[-1]
    return browsing.discussed == expected and (not isinstance(act, Recall) or browsing.named == expected)


@law()
def only_cart_acts_change_the_cart(move: Move) -> bool:
    """Only cart acts change the cart, and a choice does so by bringing one. A restart keeps it."""
    return isinstance(move.act, CartAct) or move.after.cart == move.before.cart


def _wished_cart(move: Move) -> Amounts | None:
    """The cart that the act asks for, if it names what is there and in stock."""
    act, amounts = move.act, _amounts(move.before)
    if isinstance(act, AddToCart):
        return (
            amounts + Counter({(act.product, act.variant): act.quantity})
            if act.stock is Stock.READY
            else None
        )
    lines = move.before.lines(act.product, act.variant)
    if isinstance(act, RemoveFromCart) or act.quantity == 0:
        rest = amounts - Counter({(line.product, line.variant): line.quantity for line in lines})
        return rest if lines or act.product is None else None
    if not lines or act.stock is not Stock.READY:
        return None
    old = amounts.pop((act.product, lines[-1].variant))
    return amounts + Counter({(act.product, act.to or lines[-1].variant): act.quantity or old})


@law(AddToCart, ChangeCart, RemoveFromCart, Reject)
def cart_acts_do_what_they_say(move: Move) -> bool:
    """A line is one variant and a quantity. An act that names no line or nothing in stock, or that would pass
    a limit, changes nothing and is kept for the reply to explain; so is turning down what is in the cart."""
    act, before, after = move.act, move.before, move.after
    told = after.asking.queries_turn == move.now and act in after.asking.queries
    if isinstance(act, Reject):
        return told or not before.lines(act.product)
    wished = _wished_cart(move)
    if wished is None or len(wished) > MOST_LINES or max(wished.values(), default=0) > MOST_OF_A_LINE:
        return after.cart == before.cart and (told or getattr(act, "stock", None) is Stock.OPEN)
    return _amounts(after) == wished and len(after.cart) == len(wished)
