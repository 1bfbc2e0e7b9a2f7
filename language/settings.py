"""The reader's tunable numbers."""

from attrs import field, frozen, validators

from shopwalker.state.facts import HARD_FROM

_PROBABILITY = [validators.ge(0.0), validators.le(1.0)]


@frozen
class ReaderSettings:
    # The confidence of a bind, by how it was said: "must be", plainly, "maybe", and words no rule claims.
    must: float = field(default=0.95, validator=_PROBABILITY)
    stated: float = field(default=0.85, validator=_PROBABILITY)
    hedged: float = field(default=0.55, validator=_PROBABILITY, metadata={"tune": (0.52, 0.7)})
    text: float = field(default=0.5, validator=_PROBABILITY, metadata={"tune": (0.2, 0.5)})
    ban: float = field(default=0.9, validator=_PROBABILITY)
    # From this confidence up, a bind is hard. Tuning keeps the order: text, hedged, hard_from, stated.
    hard_from: float = field(default=HARD_FROM, validator=_PROBABILITY, metadata={"tune": (0.71, 0.85)})
    # "Around $50" allows this share more.
    around: float = field(default=0.2, validator=_PROBABILITY)
    # "Cheaper" asks for this share less than the price referred to, "pricier" for this share more.
    price_step: float = field(default=0.1, validator=_PROBABILITY)
    repair_typos: bool = field(default=True, metadata={"part": False})
    # The most facts that one message may state. Words that no rule claims get half of that room.
    most_facts: int = field(default=64, validator=validators.ge(1))
