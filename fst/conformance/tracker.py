"""Holds anyone's dialogue state tracker to the tables: after each message, both must have the same facts."""

import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from attrs import evolve, frozen

from shopwalker import state as s
from shopwalker.fst.conformance.failure import LawBroken, less, shrunk
from shopwalker.fst.conformance.referee import simpler
from shopwalker.fst.laws import FIRST_LAWS, LOG_LAWS, Judge, Move
from shopwalker.fst.log import Dialogue
from shopwalker.fst.report import told
from shopwalker.fst.step import step
from shopwalker.fst.table import symbol
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, Schema, Status, Turn, default_schema
from shopwalker.state.schema import BUDGET, TEXT

# Each verb that moves a fact, with how often it is said.
_VERBS: dict[type, int] = {
    s.Bind: 12, s.Exclude: 4, s.Demote: 2, s.Forget: 2, s.Withdraw: 2, s.Lift: 2, s.Decline: 2,
    s.OverrideReset: 2, s.Restart: 1, s.Undo: 2,
}  # fmt: skip
_FOLLOWS = "follows-the-tables", "After each message, the tracker has the facts that the tables give."
_MESSAGES = 8

Name = tuple[str, str]
Messages = tuple[tuple[Act, ...], ...]


class Tracker(Protocol):
    def hear(self, acts: list[Any], /) -> object: ...
    def facts(self) -> Mapping[Name, Any]: ...


def check_tracker(
    tracker: Callable[[], Tracker],
    *,
    verbs: Iterable[type | str] | None = None,
    statuses: Iterable[str] | Mapping[str, Any] | None = None,
    tables: Tables = TABLES,
    schema: Schema | None = None,
    examples: int = 300,
    seed: int = 0,
) -> None:
    """Raise `LawBroken` with the shortest conversation found after which a new `tracker()` has other facts.

    It hears only the `verbs` that it has, and no message that would need a status beyond its `statuses`,
    though one that lacks `retracted` may just forget. A mapping gives its own name for each status.
    """
    known = {verb.__name__: verb for verb in _VERBS}
    named = known if verbs is None else (verb if isinstance(verb, str) else verb.__name__ for verb in verbs)
    spoken = list(dict.fromkeys(known[symbol(name, known, "verb that moves a fact")] for name in named))
    if not isinstance(statuses, Mapping):
        statuses = {status: status for status in (Status if statuses is None else statuses)}
    names = {Status(symbol(ours, Status, "status")): theirs for ours, theirs in statuses.items()}
    trial = _Trial(tracker, names, Dialogue(schema or default_schema(), tables))
    chance, moved = random.Random(seed), False
    for _ in range(examples if spoken else 0):
        messages = tuple(_messages(chance, spoken, trial.empty.schema))
        try:
            moved |= trial.check(messages)
        except LawBroken as failure:
            shortest = shrunk(messages, failure, _cuts, trial.check)[1]
            raise shortest from shortest.__cause__
    if not moved:
        raise ValueError("nothing was checked: with these verbs and statuses no message makes a fact")


def _messages(chance: random.Random, verbs: Sequence[type], schema: Schema) -> Iterator[tuple[Act, ...]]:
    """They dwell on two values each of two attributes, often a parent and its child, so that acts meet."""
    names = [name for name in schema.attributes if name not in (TEXT, BUDGET)]
    related = [[parent, name] for parent in names for name in names if schema.descends(name, parent)]
    few = chance.choice(related) if related and chance.random() < 0.6 else chance.choices(names, k=2)

    def act(verb: type) -> Any:
        name = chance.choice(few)
        attribute = schema[name]
        # A value with narrower ones would ask the tracker to know the schema's words too.
        plain = [value for value, narrower in attribute.values.items() if not narrower]
        plain += [
            each
            for narrower in attribute.values.values()
            for each in narrower
            if each not in attribute.values
        ]
        value = chance.choice([*dict.fromkeys(plain), "first", "second"][:2])
        if verb is s.Bind:
            source = s.Source.ANSWERED if chance.random() < 0.2 else s.Source.VOLUNTEERED
            return s.Bind(name, value, chance.choice([0.85, 0.85, 0.5]), source=source)
        if verb is s.Decline or (verb is s.Forget and chance.random() < 0.3):
            return verb(name)
        return verb() if verb in (s.OverrideReset, s.Restart, s.Undo) else verb(name, value)

    for _ in range(_MESSAGES):
        said = chance.choices(verbs, [_VERBS[verb] for verb in verbs], k=chance.choice([1, 1, 2, 3]))
        yield (s.Undo(),) if s.Undo in said else tuple(map(act, said))


def _cuts(messages: Messages) -> Iterator[Messages]:
    yield from less(messages, 2, 1)
    for at, message in enumerate(messages):
        yield from ((*messages[:at], acts, *messages[at + 1 :]) for acts in simpler(message) if acts)


@frozen
class _Trial:
    make: Callable[[], Tracker]
    names: Mapping[Status, Any]
    empty: Dialogue

    def check(self, messages: Messages) -> bool:
        """Play one conversation, and say whether it ever had a fact to compare."""
        dialogue, moved = self.empty, False
        tracker = self._call(dialogue, self.make)
        self._compare(dialogue, dialogue, tracker)
        for message in messages:
            after = dialogue.hear("", message)
            needed = {fired.now.status for fired in after.fired if isinstance(fired.now, s.Fact)}
            if needed <= {*self.names, Status.ABSENT, Status.RETRACTED}:
                self._call(after, tracker.hear, list(after.turns[-1].acts[:-1]))  # in the order that applies
                self._compare(dialogue, after, tracker)
                dialogue, moved = after, moved or bool(after.state.facts)
        return moved

    def _call(self, dialogue: Dialogue, method: Callable[..., Any], *arguments: object) -> Any:
        try:
            return method(*arguments)
        except Exception as error:
            raise _failure(_FOLLOWS, dialogue, f"the tracker raised {error!r}") from error

    def _compare(self, before: Dialogue, after: Dialogue, tracker: Tracker) -> None:
        absent = self.names.get(Status.ABSENT, Status.ABSENT)
        theirs = self._call(after, lambda: dict(tracker.facts()))
        ours = {(f.attribute, f.value): self.names.get(f.status, absent) for f in after.state.facts}
        for name in ours | theirs:
            expected, found = ours.get(name, absent), theirs.get(name, absent)
            if expected != found:
                rows = [
                    f"\nby the row {each}" for each in after.fired if (each.attribute, each.value) == name
                ]
                fault = f"the tracker has {name!r} as {found}, and the tables as {expected}{''.join(rows)}"
                raise _failure(self._law(before, after, name, found), after, fault)

    def _law(self, before: Dialogue, after: Dialogue, name: Any, found: Any) -> tuple[str, str]:
        """The law that the tables would break if they gave this fact the tracker's status."""
        statuses = [
            ours for ours, theirs in {Status.ABSENT: Status.ABSENT, **self.names}.items() if theirs == found
        ]
        if not (after.turns and statuses and isinstance(name, tuple) and len(name) == 2):
            return _FOLLOWS
        acts, judge = after.turns[-1].acts, Judge(built_in=FIRST_LAWS)
        if s.Undo() in acts:
            return "undo-restores", LOG_LAWS["undo-restores"]
        moves, state = [], before.state
        for act in acts:
            moves.append(
                Move(state, act, state := step(state, act, after.schema, after.tables)[0], after.schema)
            )
        moving = [move for move in moves if move.before.fact(*name) != move.after.fact(*name)]
        move = (moving or moves[:-1] or moves)[-1]
        wrong = [evolve(move.after.fact(*name), status=statuses[0])] * (statuses[0] is not Status.ABSENT)
        facts = (*(fact for fact in move.after.facts if (fact.attribute, fact.value) != name), *wrong)
        theirs = Move(move.before, move.act, evolve(move.after, facts=facts), after.schema)
        broken = (law for law in judge.broken(theirs) if law not in judge.broken(move))
        return next(((law.name, law.words) for law in broken), _FOLLOWS)


def _failure(law: tuple[str, str], dialogue: Dialogue, fault: str) -> LawBroken:
    place = f"message {len(dialogue.turns)}" if dialogue.turns else "a new tracker"
    return LawBroken(*law, f"{place}: {fault}", told(Turn("", turn.acts[:-1]) for turn in dialogue.turns))
