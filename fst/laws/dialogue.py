"""The laws of slots, of the phase, and of what the dialogue records."""

from shopwalker.fst.laws.move import WITHIN_A_NEED, Move, law, stated
from shopwalker.state import (
    Accept,
    Asked,
    Decline,
    EndOfMessage,
    Estimate,
    Exclude,
    Exhaust,
    Intent,
    Like,
    NeedStatus,
    Offered,
    OverrideReset,
    Phase,
    QuestionStatus,
    Recall,
    Reconsider,
    Reject,
    Restart,
    Shown,
    SlotStatus,
    Sort,
    Status,
)
from shopwalker.state.schema import OPEN_QUESTION

OPEN, ASKED, FILLED, DECLINED, EXHAUSTED = SlotStatus
OPENING, BROWSING, BUYING, CONTRADICTION, EXPLORING, CLOSED = Phase
_VERDICTS = (Like, Reject, Recall, Sort, Reconsider)


@law()
def declined_is_never_asked(move: Move) -> bool:
    """The pending question is never about a declined slot."""
    question = move.after.question
    return question is None or move.after.slot(question.attribute).status is not DECLINED


def _pressed(move: Move) -> bool:
    return move.before.asking.status in (QuestionStatus.WHICH_HOLDS, QuestionStatus.WHICH_VARIANT)


@law(Asked)
def asking_poses_the_question(move: Move) -> bool:
    """A question becomes pending, and an open slot asked, unless the slot is declined or exhausted.
    A contradiction or an open variant comes first."""
    old, new = move.before.slot(move.act.attribute), move.after.slot(move.act.attribute)
    if old.status in (DECLINED, EXHAUSTED):
        return move.after == move.before
    asked = old.status is OPEN and old.attribute != OPEN_QUESTION
    return (move.after.question == move.act or _pressed(move)) and new.status is (
        ASKED if asked else old.status
    )


@law(Decline, Exhaust)
def decline_and_exhaust_close_the_slot(move: Move) -> bool:
    """Declining marks the slot declined. Exhausting marks it exhausted, unless it is declined. The open
    question has no slot."""
    old, new = move.before.slot(move.act.attribute), move.after.slot(move.act.attribute)
    if old.attribute == OPEN_QUESTION or (isinstance(move.act, Exhaust) and old.status is DECLINED):
        return new == old
    return new.turn == move.now and new.status is (DECLINED if isinstance(move.act, Decline) else EXHAUSTED)


@law(*WITHIN_A_NEED)
def slots_follow_facts(move: Move) -> bool:
    """A value that wins fills its slot, even a declined one. When its last value goes, or its parent changes,
    a slot may be asked again, unless this turn closed it. Nothing else moves a slot."""
    act, before, after = move.act, move.before, move.after
    if isinstance(act, Restart) or (after.slots is before.slots and not move.moved):
        return True
    named = {act.attribute} if isinstance(act, Asked | Decline | Exhaust) else set()
    won, orphaned = {fact.attribute for fact in move.won}, move.orphaned
    lost = {old.attribute for old, new in move.moved if old.wanted and not new.wanted}
    for name in ({slot.attribute for slot in before.slots + after.slots} | won) - named:
        old, new = before.slot(name), after.slot(name)
        emptied = name in lost and not any(map(stated, after.wanted(name)))
        if name in won:
            right = new.status is FILLED and new.turn == move.now
        elif old.turn == move.now:
            right = new.status is OPEN if emptied and old.status is FILLED else new == old
        elif name in orphaned or (emptied and old.status in (FILLED, EXHAUSTED)):
            right = new.status is OPEN
        else:
            right = new == old
        if not right:
            return False
    return True


@law()
def phase_shows_contradiction(move: Move) -> bool:
    """The phase is contradiction exactly when a fact is contradicted."""
    return (move.after.phase is CONTRADICTION) == bool(move.after.having(Status.CONTRADICTED))


def _calm(move: Move) -> bool:
    """Neither a restart nor a contradiction, which have their own laws, decides the phase."""
    return move.after.phase is not CONTRADICTION and not isinstance(move.act, Restart)


@law(*WITHIN_A_NEED)
def opening_lasts_until_a_request(move: Move) -> bool:
    """The opening ends at the first request, estimate, "nothing more" or choice. Only a restart
    returns to it."""
    if not _calm(move) or move.before.phase is not OPENING:
        return not _calm(move) or move.after.phase is not OPENING
    act = move.act
    estimated = isinstance(act, Estimate) and act.intent is not Intent.UNSURE
    ends = estimated or isinstance(act, Exclude | Accept) or act == Exhaust(OPEN_QUESTION) or bool(move.won)
    return (move.after.phase is OPENING) != ends


@law(*WITHIN_A_NEED)
def accept_closes(move: Move) -> bool:
    """Choosing closes the dialogue if no need is left unmet, until a new request, an override or a verdict
    on the page reopens it."""
    stays = move.before.phase is CLOSED and not (
        move.won or isinstance(move.act, (Exclude, OverrideReset, *_VERDICTS))
    )
    closes = isinstance(move.act, Accept) and all(need.status is NeedStatus.MET for need in move.after.needs)
    return not _calm(move) or (move.after.phase is CLOSED) == (stays or closes)


@law(*WITHIN_A_NEED)
def exploring_lasts_until_a_bind(move: Move) -> bool:
    """Exploring begins when the open question gets "nothing more", and ends at a bind, override or choice."""
    act, was = move.act, move.before.phase
    begins = isinstance(act, Exhaust) and act.attribute == OPEN_QUESTION and was is not CLOSED
    stays = was is EXPLORING and not (move.won or isinstance(act, OverrideReset | Accept))
    return not _calm(move) or (move.after.phase is EXPLORING) == (begins or stays)


@law(*WITHIN_A_NEED)
def intent_follows_the_estimate(move: Move) -> bool:
    """Only an estimate tells buying from browsing, and an unsure one flips nothing."""
    if move.after.phase not in (BROWSING, BUYING):
        return True
    if isinstance(move.act, Estimate) and move.act.intent is not Intent.UNSURE:
        return (move.after.phase is BUYING) == (move.act.intent is Intent.BUYING)
    return (move.after.phase is BUYING) == (move.before.phase is BUYING)


@law()
def messages_count_turns(move: Move) -> bool:
    """The end of a message, and nothing else, advances the turn. If the message moves the search, it ends
    the pending question and offer."""
    if isinstance(move.act, EndOfMessage):
        lasts = move.act.aside or move.act.undone
        return move.after.turn == move.now and (lasts or not (move.after.question or move.after.offer))
    return move.after.turn == move.before.turn


@law(OverrideReset, Reconsider)
def override_clears_shown(move: Move) -> bool:
    """After an override nothing counts as shown, though a rejected product stays rejected."""
    browsing = move.after.browsing
    return not (browsing.page or browsing.seen) and browsing.rejected == move.before.browsing.rejected


@law(Shown, Offered, Estimate, Accept, Like, Reject, Sort)
def acts_are_recorded(move: Move) -> bool:
    """The page, the offer, the estimate and the shopper's verdicts are kept, in every phase."""
    act, after, browsing = move.act, move.after, move.after.browsing
    match act:
        case Shown(products):
            return browsing.page == products and browsing.seen == move.before.browsing.seen | set(products)
        case Accept(product):
            return browsing.chosen == product
        case Like(product):
            return browsing.liked == product and product not in browsing.rejected
        case Reject(product):
            return bool(after.lines(product)) or (browsing.liked != product and product in browsing.rejected)
        case Sort(order):
            return browsing.order is order
    return act in (after.offer, after.estimate) or (isinstance(act, Offered) and _pressed(move))
