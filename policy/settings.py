"""The settings of intent, of questions and pages, and of the shop's own answers."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import field, frozen, validators

from shopwalker.retrieval.settings import weight


class Objective(StrEnum):
    BENCHMARK = "benchmark"
    STOREFRONT = "storefront"


TOPICS = ("returns", "delivery", "payment", "orders", "warranty", "discounts", "contact")
_POSITIVE: Any = validators.gt(0)


@frozen
class IntentSettings:
    """The Kalman filter's numbers. A noise is the variance of one observation."""

    enabled: bool = field(default=True, metadata={"part": False})
    variance: float = field(default=0.25, validator=_POSITIVE)  # before anything is said
    wander: float = field(default=0.01, validator=_POSITIVE)  # the variance that each turn adds
    drift: float = 0.02  # how far each turn leans to buying
    decided: int = field(default=4, validator=_POSITIVE)  # hard facts that mean buying
    facts_noise: float = field(default=0.06, validator=_POSITIVE)
    confidence_noise: float = field(default=0.25, validator=_POSITIVE)
    looking_noise: float = field(default=0.08, validator=_POSITIVE)
    hesitation_noise: float = field(default=0.5, validator=_POSITIVE)  # a deflection or a retraction
    margin: float = weight(0.5, 0.2, 1.0)  # standard deviations from the middle that settle it


@frozen
class PolicySettings:
    objective: Objective | None = None  # by default, benchmark for an Agent and storefront elsewhere
    decay_after: int = field(default=4, validator=_POSITIVE)  # turns without a mention
    decay: float = weight(0.94, 0.5, 1.0, part=1.0)  # what is then left of a fact's confidence

    # benchmark
    plan_questions: bool = field(default=True, metadata={"part": False})  # or always ask the open one
    plan_width: bool = field(default=True, metadata={"part": False})  # or always show ten
    popular: float = weight(0.5, 0.0, 1.0)  # planning expects targets drawn by rating count to this power
    split: float = weight(2.0, 1.0, 5.0)  # into how many parts an answer in own words splits the candidates
    passed_over: float = weight(12.0, 4.0, 30.0)  # the demotion of a product shown before the latest wish

    # storefront
    page: int = field(default=10, validator=_POSITIVE)
    seen: float = 0.4  # the demotion of a product that was shown
    unconfirmed: float = 10.0  # that of one that does not confirm a hard fact
    diversity: float = weight(0.3, 0.0, 3.0, part=0.0)  # that of a twin of one above it, when browsing
    question_cost: float = weight(0.03, 0.0, 0.15)  # the gain that a question must beat
    patience: float = 0.75  # what is left of the chance of an answer after each one not given
    # The chance that a shopper can answer, by attribute. `other` also stands for those not named.
    answers: Mapping[str, float] = field(
        factory=lambda: {
            "category": 0.95, "audience": 0.9, "size": 0.7, "color": 0.65, "budget": 0.6, "material": 0.45,
            "use_case": 0.25, "style": 0.25, "feature": 0.2, "brand": 0.15, "other": 0.4,
        }
    )  # fmt: skip


@frozen
class ShopSettings:
    """The shop's answers, each under one of the `TOPICS` or under a question in the owner's own words."""

    answers: Mapping[str, str] = field(factory=dict)

    def __attrs_post_init__(self) -> None:
        for entry in self.answers:
            if entry not in TOPICS and entry.isalpha():
                raise ValueError(
                    f"{entry!r} is no topic: there are {', '.join(TOPICS)}. "
                    f'Write a question of your own in full, or as "{entry}?"'
                )
