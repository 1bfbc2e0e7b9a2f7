"""The laws of the verbs, of contradiction and of the cascade."""

from shopwalker.fst.laws.move import WITHIN_A_NEED, Move, law, stated
from shopwalker.state import (
    Accept,
    Bind,
    Decline,
    Demote,
    EndOfMessage,
    Exclude,
    Fact,
    Forget,
    Lift,
    Mode,
    OverrideReset,
    ProductStatus,
    Restart,
    Signal,
    Source,
    State,
    Status,
    Withdraw,
)
from shopwalker.state.products import Item

ABSENT, SOFT, HARD, EXCLUDED, CONTRADICTED, RETRACTED = Status


def _takes_effect(move: Move) -> bool:
    """A bind does, unless it is the profile's or meets a ban that the shopper has not been asked about."""
    old = move.old
    banned = old.status is EXCLUDED or (old.status is CONTRADICTED and old.turn == move.now)
    return not banned and move.act.source is not Source.PROFILE


def _gone(move: Move, fact: Fact) -> bool:
    return move.outcome(fact).status is (EXCLUDED if fact.status in (EXCLUDED, CONTRADICTED) else ABSENT)


def _withdrawn(move: Move, fact: Fact) -> bool:
    volunteered = fact.source in (Source.VOLUNTEERED, Source.OVERRIDE)
    return volunteered and fact.turn != move.now and not move.schema[fact.attribute].survives_override


@law(Bind)
def bind_wants(move: Move) -> bool:
    """A bound value is wanted, with this turn, words and source, unless a ban stands against it."""
    new, act = move.new, move.act
    sourced = new.source is act.source or (move.old.wanted and new.source is Source.ANSWERED)
    return not _takes_effect(move) or (
        new.wanted and sourced and (new.turn, new.words) == (move.now, act.words)
    )


@law(Bind)
def confidence_decides_strength(move: Move) -> bool:
    """A must, or confidence from the threshold up, is hard, and the rest soft. No bind weakens a fact."""
    new, act = move.new, move.act
    hard = act.must or new.confidence >= act.hard_from or move.old.status is HARD
    return not _takes_effect(move) or (new.status is (HARD if hard else SOFT) and new.must >= act.must)


@law(Bind)
def repeating_firms(move: Move) -> bool:
    """A first saying has the act's confidence. A repeat has more than either saying, up to certainty."""
    if not _takes_effect(move):
        return True
    if not stated(move.old):
        return bool(move.new.confidence == move.act.confidence)
    highest: float = max(move.old.confidence, move.act.confidence)
    return move.new.must >= move.old.must and (move.new.confidence > highest or highest > 0.999)


@law(Bind)
def profile_is_weak(move: Move) -> bool:
    """The profile makes an unmentioned value soft, and changes nothing else."""
    if move.act.source is not Source.PROFILE:
        return True
    if move.old.status is not ABSENT:
        return move.after == move.before
    return len(move.moved) == 1 and move.new.status is SOFT and move.new.source is Source.PROFILE


@law(Bind, Lift, EndOfMessage)
def replace_removes_rivals(move: Move) -> bool:
    """When a replacing value wins, the attribute's values from earlier turns go, retracted ones too."""
    winners = move.won
    if isinstance(move.act, Bind):
        mode = move.act.mode or (Mode.ADD if move.schema[move.act.attribute].multiple else Mode.REPLACE)
        if any(winner.mode is not mode for winner in winners):
            return False
    return all(
        _gone(move, rival) or move.outcome(rival) in winners
        for winner in winners
        if winner.mode is Mode.REPLACE
        for rival in move.before.facts
        if rival.attribute == winner.attribute and rival.turn != move.now
    )


@law(Demote)
def demote_softens(move: Move) -> bool:
    """A demoted value is still wanted, soft and no surer than the act says. Decay spares a stated must."""
    old, new = move.old, move.new
    if not old.wanted or (move.act.decay and old.must):
        return new == old
    return new.status is SOFT and not new.must and new.confidence == min(old.confidence, move.act.confidence)


@law(Forget, Withdraw, Decline)
def forget_removes(move: Move) -> bool:
    """Nothing but its ban is left of a forgotten or withdrawn value, or of a declined attribute's."""
    value = getattr(move.act, "value", None)
    named = (f for f in move.before.facts if f.attribute == move.act.attribute and value in (None, f.value))
    return all(_gone(move, fact) for fact in named)


@law(Exclude)
def exclude_rules_out(move: Move) -> bool:
    """An excluded value is excluded, whatever it was, with the act's words and confidence."""
    new, act = move.new, move.act
    return new.status is EXCLUDED and (new.words, new.confidence) == (act.words, act.confidence)


@law(Lift)
def lift_ends_a_ban(move: Move) -> bool:
    """Lifting ends the ban without a contradiction, and a wish that it held back becomes soft."""
    if move.old.status is CONTRADICTED:
        return _conceded(move, move.old)
    return move.new.status is ABSENT if move.old.status is EXCLUDED else move.new == move.old


def _conceded(move: Move, fact: Fact) -> bool:
    new = move.outcome(fact)
    return new.status is SOFT and new.turn == move.now and not new.must and new.confidence <= 0.5


@law(OverrideReset)
def override_retracts_soft(move: Move) -> bool:
    """An override retracts the soft facts that were volunteered earlier, and drops such a demand on a ban."""
    ends = {SOFT: RETRACTED, CONTRADICTED: EXCLUDED, RETRACTED: RETRACTED}
    withdrawn = (f for f in move.before.facts if f.status in ends and _withdrawn(move, f))
    return all(move.outcome(fact).status is ends[fact.status] for fact in withdrawn)


@law(OverrideReset)
def override_retracts_hard(move: Move) -> bool:
    """An override retracts the hard facts that were volunteered earlier."""
    withdrawn = (fact for fact in move.before.having(HARD) if _withdrawn(move, fact))
    return all(move.outcome(fact).status is RETRACTED for fact in withdrawn)


@law(OverrideReset)
def override_keeps_answers(move: Move) -> bool:
    """An override keeps answers, the profile, this turn's facts, and the category and budget."""
    return all(_withdrawn(move, old) for old, _ in move.moved)


@law(Restart)
def restart_clears(move: Move) -> bool:
    """After a restart only the turn number and the cart are left."""
    cart = move.before.cart
    products = {line.product: Item(line.product, ProductStatus.IN_CART) for line in cart}
    return move.after == State(turn=move.before.turn, products=products, cart=cart)


@law()
def never_wanted_and_excluded(move: Move) -> bool:
    """Nothing is both wanted and excluded: a value has one fact at most."""
    facts = move.after.facts
    return facts is move.before.facts or len({(fact.attribute, fact.value) for fact in facts}) == len(facts)


@law(*WITHIN_A_NEED)
def exclusions_stay(move: Move) -> bool:
    """A ban stays as it was said until the value is asked for or named again, or the dialogue restarts."""
    for old, new in move.moved:
        if old.status in (EXCLUDED, CONTRADICTED) and not isinstance(move.act, Restart):
            named = isinstance(move.act, Bind | Lift | Exclude) and old == move.old
            lapsed = isinstance(move.act, EndOfMessage) and old.status is CONTRADICTED and new.wanted
            if not (named or lapsed or new == old.ban):
                return False
    return True


@law(Bind)
def contradiction_is_raised(move: Move) -> bool:
    """Asking for an excluded value contradicts it, keeps the ban beside it, and moves no other fact."""
    old, new = move.old, move.new
    if _takes_effect(move) or move.act.source is Source.PROFILE:
        return True
    if old.status is CONTRADICTED:
        return not move.moved
    return len(move.moved) == 1 and new.status is CONTRADICTED and new.ban == old and new.turn == move.now


@law(EndOfMessage, Accept)
def contradiction_lasts_one_message(move: Move) -> bool:
    """No fact stays contradicted through the next message that moves the search: the later statement wins
    as soft. Choosing a product leaves the ban."""
    contradicted = move.before.having(CONTRADICTED)
    if isinstance(move.act, Accept):
        return all(_gone(move, fact) for fact in contradicted)
    if move.act.undone or move.act.aside:
        return not move.moved
    return all(move.outcome(f) == f if f.turn == move.now else _conceded(move, f) for f in contradicted)


@law(Bind, Lift, Withdraw, EndOfMessage)
def cascade_forgets_descendants(move: Move) -> bool:
    """No wanted or retracted descendant from an earlier turn survives a change of its parent or the
    withdrawal of its last value, and a contradicted one goes back to excluded."""
    orphaned = move.orphaned
    earlier = (f for f in move.before.facts if f.attribute in orphaned and f.turn != move.now)
    return all(_gone(move, fact) or move.outcome(fact) in move.won for fact in earlier)


@law(Bind, Lift, Withdraw, EndOfMessage)
def cascade_spares(move: Move) -> bool:
    """A new value removes only rivals that it replaces and descendants of a changed parent: never what
    the same turn wrote, never an exclusion, and nothing when it adds or narrows."""
    named = None if isinstance(move.act, EndOfMessage) else move.old
    lost = [
        old for old, new in move.moved if old != named and not (old.status is CONTRADICTED and new.wanted)
    ]
    if not lost:
        return True
    reach = move.orphaned | {fact.attribute for fact in move.won if fact.mode is Mode.REPLACE}
    return all(f.attribute in reach and f.turn != move.now and f.status is not EXCLUDED for f in lost)


@law(*WITHIN_A_NEED)
def other_facts_stay(move: Move) -> bool:
    """An act moves no fact but those that its verb speaks of, and only a bind or an exclusion makes one."""
    act = move.act
    for old, _ in move.moved:
        if old.status is ABSENT and not isinstance(act, Bind | Exclude | Signal):
            return False
        if isinstance(act, Demote | Exclude | Forget | Decline):
            reached = old.attribute == act.attribute and getattr(act, "value", None) in (None, old.value)
        elif isinstance(act, Accept):
            reached = old.status is CONTRADICTED
        else:
            reached = isinstance(
                act, Bind | Lift | Withdraw | EndOfMessage | OverrideReset | Restart | Signal
            )
        if not reached:
            return False
    return True
