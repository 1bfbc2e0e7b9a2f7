"""What a policy decides for one turn."""

from collections.abc import Mapping

from attrs import field, frozen

from shopwalker.retrieval.belief import Belief
from shopwalker.state.aspects import Degree

AT_A_GLANCE = 3  # products, among which a shopper needs no help


@frozen
class Ask:
    """A question before it has words. `gains` holds what each one that was weighed would bring."""

    attribute: str
    why: str
    options: tuple[str, ...] = ()
    gains: Mapping[str, float] = field(factory=dict)


@frozen
class Plan:
    """`belief` includes the policy's own terms. `led_by` is the figure whose extreme comes first."""

    belief: Belief
    rows: list[int]
    ask: Ask | None
    led_by: Degree | None = None
