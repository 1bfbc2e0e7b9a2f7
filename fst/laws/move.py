"""What a law is, and what it sees: one act, with the states before and after it. It never sees a row."""

from collections.abc import Callable
from typing import Any

from attrs import frozen

from shopwalker.state import Act, Fact, Schema, Source, State, Status
from shopwalker.state.schema import UNDECLARED


class Move:
    """`moved` pairs the old and new version of each fact that changed; `now` is the turn being read."""

    def __init__(self, before: State, act: Act, after: State, schema: Schema) -> None:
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

    @property
    def won(self) -> list[Fact]:
        """The values that the shopper came to want, or wanted again, in this move."""
        return [
            new
            for old, new in self.moved
            if stated(new)
            and new.turn == self.now
            and (not stated(old) or old.turn != new.turn or old.confidence < new.confidence)
        ]

    @property
    def orphaned(self) -> set[str]:
        """The attributes under a parent whose stated value gave way to one that was not wanted before."""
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
