"""The small worlds that the verifier searches whole, and the abstraction that makes each one finite."""

from collections.abc import Hashable, Iterator, Mapping
from itertools import product

from attrs import frozen

from shopwalker.state import (
    Act,
    Attribute,
    Fact,
    Mode,
    Phase,
    Schema,
    Slot,
    SlotStatus,
    Source,
    State,
    Status,
    acts,
)
from shopwalker.state.schema import BUDGET, OPEN_QUESTION

ANOTHER = "..9"  # a value that no world has, written so that even a budget can take it

_FOR_ALL: tuple[Act, ...] = (
    acts.EndOfMessage(),
    acts.EndOfMessage(undone=True),
    acts.OverrideReset(),
    acts.Restart(),
    acts.Accept("p1"),
)
# These move no fact or slot, so the worlds that keep only those apart leave them out.
_IN_DETAIL: tuple[Act, ...] = (
    acts.Exhaust(OPEN_QUESTION),
    acts.Decline(OPEN_QUESTION),
    acts.Asked(OPEN_QUESTION),
    *(acts.Estimate(intent) for intent in acts.Intent),
    acts.Shown(("p1",)),
    acts.Offered("color", "red"),
    acts.Like("p1"),
    acts.Reject("p1"),
    acts.Sort(acts.Order.CHEAPEST),
    acts.Reconsider(),
    acts.Remark(acts.Topic.THANKS),
)


@frozen
class World:
    """A few attributes with their values, and every act on them.

    A `detailed` world has every source, musts and decay, and with one value keeps apart states that differ
    in their phase, question or page. The others leave those to it. Unless `graded`, soft and hard count
    as one.
    """

    name: str
    schema: Schema
    values: Mapping[str, tuple[str, ...]]
    detailed: bool = False
    graded: bool = True
    start: tuple[Act, ...] = ()
    depth: int | None = None

    @property
    def _staged(self) -> bool:
        return self.detailed and all(len(values) == 1 for values in self.values.values())

    def acts(self) -> Iterator[Act]:
        for attribute, values in self.values.items():
            for value in values:
                yield from self._binds(attribute, value)
                yield from (
                    verb(attribute, value)
                    for verb in (acts.Exclude, acts.Demote, acts.Forget, acts.Withdraw, acts.Lift)
                )
                if self.detailed:
                    yield acts.Demote(attribute, value, decay=True)
            yield from (verb(attribute) for verb in (acts.Forget, acts.Decline, acts.Exhaust, acts.Asked))
        yield from _FOR_ALL + _IN_DETAIL * self._staged

    def probes(self) -> Iterator[Act]:
        """Acts that are checked in every state and not followed.

        A lone value needs a rival before anything cascades, and a write shows only if its payload is new.
        """
        if self._staged:
            yield acts.Accept("p2")
            yield from (acts.Estimate(intent, 0.9) for intent in acts.Intent)
        for attribute, values in self.values.items():
            for value in values * self.detailed:
                yield acts.Demote(attribute, value, 0.1)
                yield acts.Exclude(attribute, value, 0.6, words="no")
            if len(values) == 1:
                yield acts.Bind(attribute, ANOTHER if attribute == BUDGET else "another", mode=Mode.REPLACE)

    def _binds(self, attribute: str, value: str) -> Iterator[Act]:
        # A threshold out of reach stops firming from counting; the hard bind stands for its crossing.
        strengths = [(0.85, False, 0.75), (0.5, False, 1.0), (0.85, True, 0.75)][
            : 1 + self.graded + self.detailed
        ]
        sources = [Source.VOLUNTEERED, Source.ANSWERED, Source.OVERRIDE][: 3 if self.detailed else 1]
        modes = (
            [None]
            if len(self.values[attribute]) == 1 or self.schema[attribute].multiple
            else [None, Mode.NARROW]
        )
        for (confidence, must, hard_from), source, mode in product(strengths, sources, modes):
            yield acts.Bind(attribute, value, confidence, mode, source, must=must, hard_from=hard_from)
        if self.detailed:
            yield acts.Bind(attribute, value, mode=Mode.ADD)
            yield acts.Bind(attribute, value, 0.3, source=Source.PROFILE)

    def key(self, state: State) -> Hashable:
        """All that the classifiers read. Turn numbers become "written this turn", and confidences go.

        An attribute's values are interchangeable, so mirror images have one key.
        """
        now = state.turn + 1
        facts = sorted([self._fact_key(fact, now) for fact in state.facts])
        slots = sorted([(s.attribute, s.status, s.turn == now and self._reads_turn(s)) for s in state.slots])
        if not self._staged:
            return (*facts, *slots, state.phase is Phase.CONTRADICTION)
        question = state.question is not None and state.question.attribute != OPEN_QUESTION
        return (*facts, *slots, state.phase, question, bool(state.browsing.seen))

    def _fact_key(self, fact: Fact, now: int) -> tuple[str | bool, ...]:
        status = fact.status
        if status is Status.EXCLUDED and not self.detailed:
            return fact.attribute, status
        pending = status is Status.CONTRADICTED
        return (
            fact.attribute,
            "wanted" if fact.wanted and not self.graded else status,
            fact.turn == now,
            Source.VOLUNTEERED if fact.source is Source.OVERRIDE else fact.source,
            fact.must and status is Status.HARD,
            pending and fact.mode is Mode.REPLACE,
        )

    def _reads_turn(self, slot: Slot) -> bool:
        has_parent = any(slot.attribute in children for children in self.schema.dependencies.values())
        return has_parent or slot.status is SlotStatus.EXHAUSTED


# Apparel's names, so that most counterexamples replay under the default schema too.
_PLAIN = {
    "color": Attribute(),
    "size": Attribute(),
    "material": Attribute(),
    "style": Attribute(multiple=True),
}
_FLAT = Schema(_PLAIN)
_CHAIN = Schema(_PLAIN, {"category": ("style",), "style": ("size",)})
_CYCLE = Schema(_PLAIN, {"category": ("material",), "material": ("category",)})

QUICK = (
    World("two values", _FLAT, {"color": ("red", "blue")}),
    World("one value in detail", _FLAT, {"color": ("red",)}, detailed=True),
    World("a cycle", _CYCLE, {"category": ("boots",), "material": ("wool",)}),
)
FULL = (
    *QUICK,
    World("two values in detail", _FLAT, {"color": ("red", "blue")}, detailed=True),
    World(
        "a chain of three",
        _CHAIN,
        {"category": ("boots",), "style": ("retro",), "size": ("9",)},
        graded=False,
    ),
    World(
        "parent and child",
        _CHAIN,
        {"category": ("boots", "sandals"), "style": ("retro", "plain")},
        graded=False,
    ),
)


def whole(schema: Schema, depth: int) -> World:
    """Every attribute of a real schema, and one that it lacks: too many to exhaust, so the search starts
    with all of them filled and stops after `depth` acts."""
    values = {name: ("..5" if name == BUDGET else "first",) for name in (*schema.attributes, "undeclared")}
    start: tuple[Act, ...] = (
        *(acts.Bind(name, value) for name, (value,) in values.items()),
        acts.EndOfMessage(),
    )
    return World(f"the schema, {depth} deep", schema, values, start=start, depth=depth)
