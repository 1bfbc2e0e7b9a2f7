"""The laws of needs."""

from attrs import evolve

from shopwalker.fst.laws.move import WITHIN_A_NEED, Move, law, stated
from shopwalker.state import (
    Accept,
    Bind,
    DropNeed,
    EndOfMessage,
    Exclude,
    Fact,
    FocusNeed,
    NeedStatus,
    OpenNeed,
    Phase,
    Restart,
    Source,
    State,
    Status,
)
from shopwalker.state.acts import NeedAct
from shopwalker.state.dialogue import MOST_NEEDS
from shopwalker.state.needs import Need

NONE, IN_FOCUS, WAITING, MET, DROPPED = NeedStatus


def _statuses(state: State) -> dict[int, NeedStatus]:
    return {need.number: need.status for need in state.needs}


def _search(state: State, need: Need) -> tuple[object, ...]:
    """All that is kept of a need. A contradiction counts as raised anew when the shopper comes back to it."""
    wishes, page = state.wishes(need), need.shelved or state.browsing
    facts = [evolve(f, turn=0) if f.status is Status.CONTRADICTED else f for f in wishes.facts]
    return facts, wishes.slots, (need.shelved or state).estimate, page.page, page.order, page.liked


def _starts_afresh(move: Move) -> bool:
    def inherited(fact: Fact) -> bool:
        return fact.status in (Status.EXCLUDED, Status.CONTRADICTED) or fact.source is Source.PROFILE

    after = move.after
    facts = tuple(fact.ban or fact for fact in move.before.facts if inherited(fact))
    return (after.facts, after.slots, after.estimate, after.browsing.page) == (facts, (), None, ())


def _turned_to(move: Move, phase: Phase = Phase.BROWSING) -> bool:
    """The search that has come into focus has no question pending but its own contradiction's."""
    after = move.after
    unsettled = after.having(Status.CONTRADICTED)
    quiet = not (after.question or after.offer or after.asking.variant)
    return quiet and all(f.turn == move.now for f in unsettled) and (bool(unsettled) or after.phase is phase)


@law()
def one_need_has_the_focus(move: Move) -> bool:
    """One need has the focus, and is in focus or met; the others wait or are met. With none, none waits."""
    after = move.after
    if after.needs is move.before.needs and after.focus == move.before.focus:
        return True
    for need in after.needs:
        focused = need.number == after.focus
        if need.status not in (MET, IN_FOCUS if focused else WAITING) or focused == bool(need.shelved):
            return False
    statuses = _statuses(after)
    return after.focus in statuses if after.focus else WAITING not in statuses.values()


@law(*WITHIN_A_NEED)
def wishes_and_choices_move_needs(move: Move) -> bool:
    """The first wish or exclusion opens a need, and a later one takes a met need up again. Choosing a product
    meets the need that it was shown for, which keeps the focus if it had it. Nothing else moves a need."""
    act, before, after = move.act, move.before, move.after
    wishes = (
        move.won or isinstance(act, Exclude) or (isinstance(act, Bind) and act.source is not Source.PROFILE)
    )
    at_rest = after.need().status is IN_FOCUS if wishes else not isinstance(act, Accept)
    if at_rest and after.needs is before.needs:
        return True
    expected, focus = _statuses(before), before.focus
    if wishes:
        focus = focus or max(expected, default=0) + 1
        expected[focus] = IN_FOCUS
    elif isinstance(act, Accept):
        paged = [need.number for need in before.needs if need.shelved and act.product in need.shelved.page]
        shown_for = [n for n in (before.product(act.product or "").need, *paged, focus) if n in expected]
        expected |= dict.fromkeys(shown_for[:1], MET)
    return isinstance(act, Restart) or (_statuses(after), after.focus) == (expected, focus)


@law()
def other_needs_stay(move: Move) -> bool:
    """An act in one need moves no fact of another, and a need is found as it was left."""
    before, after = move.before, move.after
    turns = isinstance(move.act, NeedAct)
    if not turns and (after.needs is before.needs or len(before.needs) < 2):
        return True
    kept = (need for need in before.needs if need.number in _statuses(after))
    others = (need for need in kept if turns or need.number != before.focus)
    return all(_search(before, need) == _search(after, after.need(need.number)) for need in others)


@law(OpenNeed)
def new_need_starts_afresh(move: Move) -> bool:
    """A new need takes the focus, with the profile and the exclusions of the one before and nothing else.
    One too many is refused."""
    before, after = move.before, move.after
    if len(before.needs) >= MOST_NEEDS:
        return after.needs == before.needs and move.act in after.asking.queries
    left = {number: MET if status is MET else WAITING for number, status in _statuses(before).items()}
    listed = after.focus not in left and _statuses(after) == left | {after.focus: IN_FOCUS}
    return listed and _starts_afresh(move) and _turned_to(move)


@law(FocusNeed)
def going_back_takes_the_focus(move: Move) -> bool:
    """The need that the shopper goes back to is in focus, and the one that was waits."""
    statuses, number = _statuses(move.before), move.act.need
    if statuses.get(number, IN_FOCUS) is IN_FOCUS:
        return move.after == move.before
    left = {other: MET if status is MET else WAITING for other, status in statuses.items()}
    return _statuses(move.after) == left | {number: IN_FOCUS} and _turned_to(move)


@law(DropNeed)
def dropped_need_leaves_the_list(move: Move) -> bool:
    """A dropped need is gone, and its focus passes to the first that waits. If all the rest are met, the
    dialogue closes."""
    before, after, statuses = move.before, move.after, _statuses(move.before)
    number = before.focus if move.act.need is None else move.act.need
    if not statuses.pop(number, None):
        return after == before
    done = set(statuses.values()) == {MET}
    if number != before.focus:
        return _statuses(after) == statuses and after.phase is (Phase.CLOSED if done else before.phase)
    heirs = [other for other, status in statuses.items() if status is WAITING][:1]
    listed = _statuses(after) == statuses | dict.fromkeys(heirs, IN_FOCUS)
    return (
        listed
        and _turned_to(move, Phase.CLOSED if done else Phase.BROWSING)
        and bool(heirs or _starts_afresh(move))
    )


@law(EndOfMessage)
def needs_keep_their_own_time(move: Move) -> bool:
    """A message makes the wishes of the need in focus older, unless it is an aside or undone."""
    counts = not (move.act.aside or move.act.undone)
    return all(
        move.after.need(need.number).moves
        == need.moves + (move.now,) * (counts and need.number == move.after.focus)
        for need in move.before.needs
    )


@law(*WITHIN_A_NEED)
def losing_a_wish_clears_shown(move: Move) -> bool:
    """When a value that the shopper wanted is wanted no more, nothing counts as shown."""
    lost = any(stated(old) and not new.wanted for old, new in move.moved)
    return not (lost and (move.after.browsing.page or move.after.browsing.seen))
