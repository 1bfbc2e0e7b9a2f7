"""What a law is, and what it sees: one act, with the states before and after it. It never sees a row."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, get_args

from attrs import evolve, frozen

from shopwalker.state import (
    Act,
    Bind,
    Fact,
    NeedStatus,
    ProductStatus,
    Schema,
    SlotStatus,
    Source,
    State,
    Status,
    Withdraw,
)
from shopwalker.state.acts import NeedAct
from shopwalker.state.schema import UNDECLARED

# The acts before and after which the state's facts and slots are those of one need.
WITHIN_A_NEED = tuple(kind for kind in get_args(Act) if kind not in get_args(NeedAct))
_NAMES = ("attribute", "value", "number", "id")


class Move:
    """`moved` pairs the old and new version of each fact that changed; `now` is the turn being read.

    In `before` and `after`, a user's own state is the stock one that it is like. `labelled` holds the two
    states as they are, with its name in each instance's `label`.
    """

    def __init__(
        self, before: State, act: Act, after: State, schema: Schema, *, extended: bool = True
    ) -> None:
        self.labelled = before, after
        if extended:
            before, after = (_unlabelled(each) if labels(each) else each for each in (before, after))
        self.before, self.after, self.schema = before, after, schema
        self.act: Any = act  # each law knows its own kinds of act
        self.now = before.turn + 1
        self.moved: list[tuple[Fact, Fact]] = []
        if after.facts is not before.facts:
            olds = {(fact.attribute, fact.value): fact for fact in before.facts}
            news = {(fact.attribute, fact.value): fact for fact in after.facts}
            self.moved = [
                (olds.get(name) or Fact(*name), news.get(name) or Fact(*name))
                for name in olds | news
                if olds.get(name) is not news.get(name) and olds.get(name) != news.get(name)
            ]

    @property
    def old(self) -> Fact:
        """The fact that the act names, before it."""
        return self.before.fact(self.act.attribute, self.act.value)

    @property
    def new(self) -> Fact:
        return self.after.fact(self.act.attribute, self.act.value)

    def outcome(self, fact: Fact) -> Fact:
        return self.after.fact(fact.attribute, fact.value)

    @cached_property
    def won(self) -> list[Fact]:
        """The values that the shopper came to want, or wanted again, in this move."""
        if isinstance(self.act, Bind):  # a repeat at full confidence may change nothing, and still counts
            return [self.new] * (
                self.act.source is not Source.PROFILE and stated(self.new) and self.new.turn == self.now
            )
        return [new for old, new in self.moved if stated(new) and new.turn == self.now and not stated(old)]

    @cached_property
    def orphaned(self) -> set[str]:
        """The attributes under a parent whose stated value gave way to one that was not wanted before, or
        whose last was withdrawn."""
        if isinstance(self.act, Withdraw):
            last = [fact for fact in self.before.wanted(self.act.attribute) if stated(fact)] == [self.old]
            return self._descendants(self.act.attribute) if last else set()
        entered = {new.attribute for old, new in self.moved if stated(new) and not old.wanted}
        if not entered:
            return entered
        left = {old.attribute for old, new in self.moved if stated(old) and new.status is Status.ABSENT}
        return {name for parent in entered & left for name in self._descendants(parent)}

    def _descendants(self, parent: str) -> set[str]:
        # Worked out afresh, so that a fault in `Schema.descends` cannot hide itself.
        found = {parent}
        while more := {child for name in found for child in self.schema.dependencies.get(name, ())} - found:
            found |= more
        if UNDECLARED in found:
            found |= {item.attribute for item in self.before.facts} - set(self.schema.attributes)
            found |= {item.attribute for item in self.before.slots} - set(self.schema.attributes)
        return found - {parent, UNDECLARED}


def labels(state: State) -> list[tuple[object, ...]]:
    """Each instance that is in a user's own state."""
    instances: tuple[Any, ...] = (
        *state.facts,
        *state.slots,
        *state.needs,
        *state.products.values(),
        state.asking,
        *(
            each
            for need in state.needs
            if need.shelved
            for each in (*need.shelved.facts, *need.shelved.slots)
        ),
    )
    named = [
        (type(each), *(getattr(each, name, "") for name in _NAMES), each.label)
        for each in instances
        if each.label
    ]
    return named + [(state.phase_label,)] * bool(state.phase_label)


def _unlabelled(state: State) -> State:
    def plain(instances: Any, start: str) -> Any:
        return tuple(evolve(each, label="") for each in instances if each.status is not start)

    def search(of: Any) -> Any:
        return of and evolve(of, facts=plain(of.facts, Status.ABSENT), slots=plain(of.slots, SlotStatus.OPEN))

    searching: State = search(state)
    return evolve(
        searching,
        needs=tuple(
            evolve(need, shelved=search(need.shelved)) for need in plain(state.needs, NeedStatus.NONE)
        ),
        products={item.id: item for item in plain(state.products.values(), ProductStatus.UNSEEN)},
        asking=evolve(state.asking, label=""),
        phase_label="",
    )


def stated(fact: Fact) -> bool:
    """Wanted on the shopper's own word, and not the profile's."""
    return fact.wanted and fact.source is not Source.PROFILE


@frozen
class Law:
    """`holds` judges every move whose act is one of `acts`."""

    name: str
    words: str
    holds: Callable[[Move], bool]
    acts: tuple[type, ...] = (object,)


def law(*acts: type) -> Callable[[Callable[[Move], bool]], Law]:
    """Make a law of a function, for these kinds of act or for all. Its docstring is the law in words."""

    def named(holds: Callable[[Move], bool]) -> Law:
        words = " ".join((holds.__doc__ or "").split())
        return Law(holds.__name__.replace("_", "-"), words, holds, acts or (object,))

    return named
