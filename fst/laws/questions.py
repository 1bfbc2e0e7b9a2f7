"""The laws of the pending question, and of asides."""

from shopwalker.fst.laws.move import WITHIN_A_NEED, Move, law
from shopwalker.state import (
    AddToCart,
    Asked,
    ChangeCart,
    Compare,
    Decline,
    EndOfMessage,
    Exhaust,
    Inquire,
    Offered,
    QuestionStatus,
    Remark,
    RemoveFromCart,
    Restart,
    SlotStatus,
    Status,
    Stock,
    Survey,
    Topic,
    Unclear,
)

NONE, ASKED, OFFERED, WHICH_HOLDS, WHICH_VARIANT = QuestionStatus
_QUERIES = (Remark, Inquire, Compare, Survey, Unclear)


@law()
def one_question_at_a_time(move: Move) -> bool:
    """At most one question is pending, and it is which holds exactly when a fact is contradicted."""
    after, status = move.after, move.after.asking.status
    pending = (after.question, after.offer, after.having(Status.CONTRADICTED), after.asking.variant)
    return tuple(map(bool, pending)) == (
        status is ASKED,
        status is OFFERED,
        status is WHICH_HOLDS,
        status is WHICH_VARIANT,
    )


def _pending(move: Move) -> object:
    """What must be pending after a move that leaves no contradiction."""
    act, before = move.act, move.before
    old = before.question or before.offer or before.asking.variant
    match act:
        case Asked(attribute) if before.slot(attribute).status in (SlotStatus.DECLINED, SlotStatus.EXHAUSTED):
            return old
        case Asked() | Offered():
            return before.asking.variant or act
        case AddToCart() | ChangeCart() if act.stock is Stock.READY:
            return before.question or before.offer
        case AddToCart() | ChangeCart() if act.choices:
            return act
        case EndOfMessage(False, False):
            return old if before.asking.variant and before.asking.variant_turn == move.now else None
        case Decline(attribute) if before.question and before.question.attribute == attribute != "other":
            return None
        case Restart() | Remark(Topic.FAREWELL | Topic.CHECKOUT):
            return None
    return old


@law(*WITHIN_A_NEED)
def question_waits_for_its_answer(move: Move) -> bool:
    """A question, an offer or an open variant is pending until the next message that moves the search, a
    goodbye, a checkout or a contradiction. An open variant comes first, and ends when one is named."""
    after = move.after
    return after.asking.status is WHICH_HOLDS or (
        after.question or after.offer or after.asking.variant
    ) == _pending(move)


@law(*_QUERIES, AddToCart, ChangeCart, RemoveFromCart, EndOfMessage)
def asides_leave_the_search(move: Move) -> bool:
    """A question about a product or the shop, small talk or a cart act moves no fact, slot, need or phase,
    and leaves the page as it was."""
    if isinstance(move.act, EndOfMessage) and not move.act.aside:
        return True
    old, new = ((s.facts, s.slots, s.needs, s.phase, s.browsing.page) for s in (move.before, move.after))
    return old == new


@law(*_QUERIES, AddToCart, ChangeCart)
def queries_reach_the_reply(move: Move) -> bool:
    """What the shopper remarks or asks is kept for the reply, as is a variant that cannot be asked yet."""
    act, asking = move.act, move.after.asking
    waits = isinstance(act, AddToCart | ChangeCart)
    if waits and (act.stock is Stock.READY or not act.choices or asking.variant):
        return True
    return asking.queries_turn == move.now and act in asking.queries


@law(Decline, Exhaust, Remark)
def shrugs_are_counted(move: Move) -> bool:
    """Each "any will do", "nothing more" and "you choose" counts as a question that got no answer."""
    shrugs = not isinstance(move.act, Remark) or move.act.topic is Topic.DEFLECTION
    return move.after.asking.shrugs == move.before.asking.shrugs + shrugs
