"""The classifiers: pure functions that turn confidence, provenance, timing and limits into finite inputs."""

from shopwalker.fst.fact_table import FactInput
from shopwalker.fst.need_table import NeedInput
from shopwalker.fst.phase_table import PhaseInput
from shopwalker.fst.product_table import ProductInput
from shopwalker.fst.question_table import QuestionInput
from shopwalker.fst.slot_table import SlotInput
from shopwalker.state import (
    Accept,
    AddToCart,
    Bind,
    ChangeCart,
    Demote,
    EndOfMessage,
    Fact,
    NeedStatus,
    Schema,
    Slot,
    SlotStatus,
    Source,
    State,
    Status,
    Stock,
)
from shopwalker.state.dialogue import MOST_LINES, MOST_NEEDS, MOST_OF_A_LINE
from shopwalker.state.needs import Need

FIRMING = 0.3  # the share of the remaining doubt that one repetition removes


def firmed(fact: Fact, act: Bind) -> float:
    """The confidence in a wanted fact once `act` repeats it. A profile's taste is not a first saying."""
    if fact.source is Source.PROFILE:
        return act.confidence
    confidence = max(fact.confidence, act.confidence)
    return confidence + FIRMING * (1 - confidence)


def bind(fact: Fact, act: Bind, now: int) -> FactInput:
    if act.source is Source.PROFILE:
        return FactInput.BIND_PROFILE
    if fact.status is Status.CONTRADICTED and fact.turn == now:
        return FactInput.SPARE  # saying it twice in one breath answers no question
    confidence = firmed(fact, act) if fact.status is Status.SOFT else act.confidence
    return FactInput.BIND_HARD if act.must or confidence >= act.hard_from else FactInput.BIND_SOFT


def demote(fact: Fact, act: Demote) -> FactInput:
    return FactInput.SPARE if act.decay and fact.must else FactInput.DEMOTE


def withdraw(fact: Fact, state: State) -> FactInput:
    """What was said of a parent holds for as long as any value of it is still wanted."""
    stated = [other for other in state.wanted(fact.attribute) if other.source is not Source.PROFILE]
    return FactInput.WITHDRAW if stated == [fact] else FactInput.FORGET


def sweep(fact: Fact, input: FactInput, now: int) -> FactInput:
    """A replacement, a cascade and a lapse all spare what the same turn wrote."""
    return FactInput.SPARE if fact.turn == now else input


def rival(fact: Fact, input: FactInput, now: int) -> FactInput:
    """Nothing that the shopper said hung on a profile's taste, so replacing one must not cascade."""
    return sweep(fact, FactInput.FORGET if fact.source is Source.PROFILE else input, now)


def override(fact: Fact, schema: Schema, now: int) -> FactInput:
    kept = fact.source in (Source.ANSWERED, Source.PROFILE) or schema[fact.attribute].survives_override
    return FactInput.SPARE if kept else sweep(fact, FactInput.OVERRIDE_RESET, now)


def empty(slot: Slot, now: int) -> SlotInput:
    """A "nothing more" outlasts the values that its own message removes."""
    return SlotInput.SPARE if slot.status is SlotStatus.EXHAUSTED and slot.turn == now else SlotInput.EMPTY


def reopen(slot: Slot, now: int) -> SlotInput:
    return SlotInput.SPARE if slot.turn == now else SlotInput.REOPEN


def ending(act: EndOfMessage) -> PhaseInput:
    if act.undone:
        return PhaseInput.UNDONE
    return PhaseInput.END_OF_ASIDE if act.aside else PhaseInput.END_OF_MESSAGE


def move_on(state: State, now: int) -> QuestionInput:
    raised = state.asking.variant is not None and state.asking.variant_turn == now
    return QuestionInput.SPARE if raised else QuestionInput.MOVE_ON


def opening(state: State) -> NeedInput:
    return NeedInput.OPEN if len(state.needs) < MOST_NEEDS else NeedInput.NO_ROOM


def chosen_for(act: Accept, state: State) -> Need:
    """The need whose page last held the product, or else the one in focus."""
    shown_in = state.need(state.product(act.product or "").need)
    if shown_in.status is not NeedStatus.NONE:
        return shown_in
    # A change of wish in another need makes it count as unseen, and it is still on its own need's page.
    shelved = (need for need in state.needs if need.shelved and act.product in need.shelved.page)
    return next(shelved, state.need())


def accept(act: Accept, state: State) -> PhaseInput:
    met = chosen_for(act, state).number
    unmet = any(need.status is not NeedStatus.MET and need.number != met for need in state.needs)
    return PhaseInput.ACCEPT_ONE if unmet else PhaseInput.ACCEPT


def add(act: AddToCart, state: State) -> ProductInput:
    if act.stock is not Stock.READY:
        return ProductInput.INQUIRE if act.stock is Stock.OPEN else ProductInput.SOLD_OUT
    held = sum(line.quantity for line in state.lines(act.product) if line.variant == act.variant)
    fits = held + act.quantity <= MOST_OF_A_LINE and (held or len(state.cart) < MOST_LINES)
    return ProductInput.ADD if fits else ProductInput.NO_ROOM


def change(act: ChangeCart, state: State) -> ProductInput:
    lines = state.lines(act.product, act.variant)
    if not lines:
        return ProductInput.NO_LINE
    if act.quantity == 0:
        return remove(act.product, act.variant, state)
    if act.stock is not Stock.READY:
        return ProductInput.INQUIRE if act.stock is Stock.OPEN else ProductInput.SOLD_OUT
    joined = [line for line in state.lines(act.product, act.to) if act.to and line != lines[-1]]
    quantity = (act.quantity or lines[-1].quantity) + sum(line.quantity for line in joined)
    return ProductInput.CHANGE if quantity <= MOST_OF_A_LINE else ProductInput.NO_ROOM


def remove(product: str, variant: str | None, state: State) -> ProductInput:
    lines = state.lines(product, variant)
    if not lines:
        return ProductInput.NO_LINE
    return ProductInput.REMOVE if lines == state.lines(product) else ProductInput.REMOVE_ONE
