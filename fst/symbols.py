"""The classifiers: small pure functions that turn confidence, provenance and timing into finite inputs."""

from shopwalker.fst.fact_table import FactInput
from shopwalker.fst.slot_table import SlotInput
from shopwalker.state import Bind, Demote, Fact, Schema, Slot, SlotStatus, Source, Status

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
