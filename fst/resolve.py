"""`resolve`: the one door for a message's acts, whoever read them.

It checks them, gives each value its one identity, and puts them in the order in which they apply. The log
holds what comes out, so a replay resolves nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from attrs import evolve, frozen

from shopwalker.fst import symbols
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.need_table import NeedInput
from shopwalker.fst.table import symbol
from shopwalker.fst.tables import Tables
from shopwalker.state import Act, Fact, NeedStatus, Range, Source, State, Status, Topic, Vocabulary, acts
from shopwalker.state.codec import check_storable
from shopwalker.state.dialogue import MOST_FACTS
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

Fold = Callable[[State, Sequence[Act]], State]
_STEERING = (Topic.MORE, Topic.JUST_LOOKING, Topic.DEFLECTION)
_CHANGES_THE_SEARCH = acts.NeedAct | acts.Restart
_ASKS_ABOUT = acts.Inquire | acts.Compare | acts.Survey
_ASIDE = acts.Query | acts.CartAct


@frozen
class Rules:
    """What acts are resolved against. `fold` takes a state through acts that are resolved already."""

    vocabulary: Vocabulary
    tables: Tables
    profile: Sequence[Act]
    fold: Fold


def resolve(said: Iterable[Act], state: State, rules: Rules) -> tuple[list[Act], acts.EndOfMessage]:
    """The acts to log for one message, and its end."""
    resolved: list[Act] = []
    before = state
    named: list[int] = []  # the needs that the message names, in its order
    parts = _parts([_checked(act, rules) for act in said])
    for turn, part in parts:
        start = len(resolved)
        if turn:
            resolved += _turning(turn, state, rules)
            opens = isinstance(turn, acts.OpenNeed) and resolved[start:]
            refused = opens and symbols.opening(state) is NeedInput.NO_ROOM
            state = rules.fold(state, resolved[start:])
            part = [act for act in part if isinstance(act, _ASIDE)] if refused else part
        resolved += (part := _within_limit(_ordered(list(_identified(part, state, rules))), state, rules))
        if len(parts) > 1:
            state = rules.fold(state, part)
            named = named if isinstance(turn, acts.OpenNeed) else []
            kind = any(isinstance(act, acts.Bind) and act.attribute == CATEGORY for act in part)
            named += [state.focus] * (isinstance(turn, acts.OpenNeed) or (kind and not turn))
    if named and named[0] != state.focus and state.need(named[0]).status is NeedStatus.WAITING:
        resolved.append(acts.FocusNeed(named[0]))
    moving = [act for act in resolved if not is_aside(act)]
    idle = all(isinstance(act, acts.Signal) for act in moving) and rules.fold(before, moving) == before
    return resolved, acts.EndOfMessage(aside=idle)


def is_aside(act: Act) -> bool:
    """Whether the act leaves the search alone."""
    steers = isinstance(act, acts.Remark) and act.topic in _STEERING
    return isinstance(act, _ASIDE) and not steers


def check_shoppers(act: object, vocabulary: Vocabulary) -> None:
    """What holds of a user's own acts beyond all others: each is a shopper's, and asks for what there is."""
    if not isinstance(act, acts.ShopperAct):
        raise TypeError(f"{act!r} is not an act of the shopper's")
    named = act.attribute if isinstance(act, acts.Bind | acts.Exclude) else None
    if isinstance(named, str) and _attribute_named(named, vocabulary) not in vocabulary.attributes:
        raise ValueError(f"{named!r} is no attribute here: there are {', '.join(vocabulary.attributes)}")


def _attribute_named(name: str, vocabulary: Vocabulary) -> str:
    """The attribute that goes by this name, or else the name itself."""
    if name in vocabulary.attributes or name == OPEN_QUESTION:
        return name
    names = ((own, other) for own in vocabulary.attributes for other in (own, *vocabulary.schema[own].names))
    return next((own for own, other in names if key(other) == key(name)), name)


def _checked(act: Any, rules: Rules) -> Act:
    if not isinstance(act, Act):
        raise TypeError(f"{act!r} is not an act")
    check_storable(act)
    checked: Any = act
    if isinstance(act, acts.Signal):
        machine = symbol(act.machine, MACHINES, "machine")
        if not (signals := rules.tables[machine].signals):
            raise ValueError(f"{act!r} needs tables that add an input to the {machine} machine")
        checked = evolve(act, machine=machine, input=symbol(act.input, signals, f"added input of {machine}"))
    field = "about" if isinstance(act, _ASKS_ABOUT) else "attribute"
    if (name := getattr(act, field, "")) and name != (own := _attribute_named(name, rules.vocabulary)):
        checked = evolve(checked, **{field: own})
    if isinstance(checked, acts.Exclude) and checked.attribute == BUDGET:
        Range.parse(checked.value)
    resolved: Act = checked
    return resolved


def _parts(said: list[Act]) -> list[tuple[Act | None, list[Act]]]:
    """The acts for one search after another, each lot with the act that turns to its search."""
    parts: list[tuple[Act | None, list[Act]]] = [(None, [])]
    for act in said:
        if isinstance(act, _CHANGES_THE_SEARCH):
            parts.append((act, []))
        else:
            parts[-1][1].append(act)
    return parts


def _turning(act: Act, state: State, rules: Rules) -> list[Act]:
    """A new search starts with the whole profile. A need that wants nothing yet serves as new."""
    match act:
        case acts.FocusNeed(int(number)) | acts.DropNeed(int(number)):
            if state.need(number).status is NeedStatus.NONE:
                numbers = ", ".join(str(need.number) for need in state.needs) or "none"
                raise ValueError(f"there is no need {number}: the needs are {numbers}")
        case acts.OpenNeed() if state.need().status is NeedStatus.IN_FOCUS and not any(
            map(_stated, state.facts)
        ):
            return []
        case acts.OpenNeed() if symbols.opening(state) is NeedInput.NO_ROOM:
            return [act]
        case acts.OpenNeed() | acts.Restart():
            return [act, *(taste for taste in rules.profile if isinstance(taste, acts.Bind))]
    return [act]


def _stated(fact: Fact) -> bool:
    return (fact.wanted or fact.status is Status.CONTRADICTED) and fact.source is not Source.PROFILE


def _identified(part: list[Act], state: State, rules: Rules) -> Iterator[Act]:
    """Each act under the spelling that its value has in the need already, or has first in the message."""
    vocabulary, held = rules.vocabulary, list(state.facts)
    for act in part:
        on_a_fact = isinstance(act, acts.FactAct) or (isinstance(act, acts.Signal) and act.machine == "fact")
        said: Any = act
        if not on_a_fact or said.value is None:
            yield act
            continue
        new = Fact(said.attribute, " ".join(said.value.split()), quoted=getattr(act, "quoted", False))
        rivals = [fact for fact in held if fact.attribute == new.attribute]
        values = [fact.value for fact in rivals if _same(fact, new, vocabulary)]
        if not values and isinstance(act, acts.Bind | acts.Exclude):
            held.append(new)
        if isinstance(act, acts.Bind):  # only a log of format 1 holds several
            values = [new.value] if new.value in values else values[:1]
        elif isinstance(act, acts.Withdraw):
            values += [
                f.value for f in rivals if f.wanted and vocabulary.narrows(f.attribute, f.value, new.value)
            ]
        for value in values or [new.value]:
            yield act if value == said.value else evolve(said, value=value)


def _same(one: Fact, other: Fact, vocabulary: Vocabulary) -> bool:
    if one.value.casefold() == other.value.casefold():
        return True
    if ".." in one.value:
        with suppress(ValueError):
            return Range.parse(one.value) == Range.parse(other.value)
    if one.quoted or other.quoted:
        return False
    identity = vocabulary.identity
    return identity(one.attribute, one.value) == identity(other.attribute, other.value) != ""


def _ordered(part: list[Act]) -> list[Act]:
    """Bans are lifted before the binds, and values turned down after them: only a bind that finds the old
    value still wanted cascades. Where two acts dispute one value, the later is the shopper's last word."""

    def disputed(act: Any, by: Any) -> bool:
        rivals: list[Any] = [other for other in part if isinstance(other, by)]
        return any((other.attribute, other.value) == (act.attribute, act.value) for other in rivals)

    if all(isinstance(act, acts.Bind) for act in part):
        return part
    binds = [at for at, act in enumerate(part) if isinstance(act, acts.Bind)]
    facts = [at for at, act in enumerate(part) if isinstance(act, acts.FactAct)]

    def place(at: int) -> float:
        match act := part[at]:
            case acts.Lift() if binds and not disputed(act, acts.Exclude | acts.Forget):
                return min(at, binds[0] - 0.5)
            case acts.Exclude() | acts.Withdraw() if binds and not disputed(act, acts.Bind | acts.Lift):
                return max(at, binds[-1] + 0.5)
            case acts.Recall() | acts.Like() if facts:  # a changed wish clears the page
                return max(at, facts[-1] + 0.75)
        return at

    return [part[at] for at in sorted(range(len(part)), key=place)]


def _within_limit(part: list[Act], state: State, rules: Rules) -> list[Act]:
    """A need that is full gives up its oldest soft words. If it has none, the new fact is refused."""
    if len(state.facts) + len(part) <= MOST_FACTS:
        return part
    kept: list[Act] = []
    for act in part:
        taken, after = [act], rules.fold(state, [act])
        if len(after.facts) > max(MOST_FACTS, len(state.facts)):
            loose = [f for f in state.facts if _is_loose(f)]
            oldest = min(loose, key=lambda fact: fact.turn, default=None)
            no_room = acts.Remark(Topic.NO_ROOM, getattr(act, "value", ""))
            taken = [acts.Forget(oldest.attribute, oldest.value), act] if oldest else [no_room]
            after = rules.fold(state, taken)
        kept, state = kept + taken, after
    return kept


def _is_loose(fact: Fact) -> bool:
    word = fact.status is Status.SOFT and fact.attribute in (TEXT, FEATURE)
    return (word or fact.status is Status.RETRACTED) and not fact.label
