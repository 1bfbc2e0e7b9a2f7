"""What the verifier finds, for programs and for people."""

from collections.abc import Iterable, Mapping
from typing import Any

from attrs import NOTHING, fields, frozen

from shopwalker.fst.changes import Version
from shopwalker.fst.log import Dialogue
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.step import step
from shopwalker.fst.table import Fired, Row, TableError
from shopwalker.fst.tables import Tables
from shopwalker.state import Act, EndOfMessage, Schema, State, Turn
from shopwalker.state.codec import act_to_data

STEP_ENDS = "step-ends"  # the law that a step breaks by looping or raising


@frozen
class Counterexample:
    """The last of `acts` breaks `laws`, which maps each name to its words. `schema` is its world's."""

    laws: Mapping[str, str]
    acts: tuple[Act, ...]
    schema: Schema

    @property
    def turns(self) -> tuple[Turn, ...]:
        turns: list[list[Act]] = [[]]
        for act in self.acts:
            turns[-1].append(act)
            if isinstance(act, EndOfMessage):
                turns.append([])
        return tuple(Turn("", tuple(acts)) for acts in turns if acts)

    def log(self, tables: Tables) -> Dialogue:
        """The acts as a log to store. It is not folded, since the fold may be what fails."""
        return Dialogue(self.schema, tables, turns=self.turns)

    def ending(self, tables: Tables) -> list[str]:
        """The rows that the last act fires under `tables`, and the state that it leaves."""
        try:
            state, fired = self.fold(tables)
        except TableError as error:
            return [str(error)]
        left = (f"{named(name)} {position}" for name, position in positions(state).items())
        return [*map(str, fired), f"leaves: {'; '.join(left)}"]

    def fold(self, tables: Tables) -> tuple[State, tuple[Fired, ...]]:
        state = State()
        for act in self.acts:
            state, fired = step(state, act, self.schema, tables)
        return state, fired

    def to_data(self) -> dict[str, Any]:
        return {
            "laws": dict(self.laws),
            "dependencies": dict(self.schema.dependencies),
            "acts": [act_to_data(act) for act in self.acts],
        }


@frozen
class Difference:
    """A `conversation` that ends differently under two versions. `theirs` is it in the former's schema."""

    conversation: Counterexample
    theirs: Counterexample
    ours: Version
    former: Version


@frozen
class Position:
    """The state of one instance, and what else of it a shopper would notice."""

    state: str
    detail: str = ""

    def __str__(self) -> str:
        return self.state + f" ({self.detail})" * bool(self.detail)


Name = tuple[str, str, str]  # a machine, and the two parts of an instance's name


def positions(state: State) -> dict[Name, Position]:
    """The phase, and each instance that has left its start. Facts and slots are those in focus."""

    def at(instance: Any, detail: str = "") -> Position:
        return Position(instance.label or instance.status, detail)

    def lines(id: str) -> str:
        return ", ".join(f"{line.quantity} of {line.variant or 'it'}" for line in state.lines(id))

    asked = state.question or state.offer
    question = {("question", "", ""): at(state.asking, asked.attribute if asked else "")}
    return {
        **{("fact", fact.attribute, fact.value): at(fact) for fact in state.facts},
        **{("slot", slot.attribute, ""): at(slot) for slot in state.slots},
        ("phase", "", ""): Position(state.phase_label or state.phase),
        **{("need", str(need.number), ""): at(need) for need in state.needs},
        **{name: each for name, each in question.items() if each != start(name)},
        **{("product", "", item.id): at(item, lines(item.id)) for item in state.products.values()},
    }


def start(name: Name) -> Position:
    return Position(MACHINES[name[0]].table.every_state[0])


def moves(one: State, other: State) -> dict[Name, tuple[Position, Position]]:
    """The instances that stand differently in two states."""
    ones, others = positions(one), positions(other)
    pairs = {name: (ones.get(name, start(name)), others.get(name, start(name))) for name in ones | others}
    return {name: (was, now) for name, (was, now) in pairs.items() if was != now}


def named(name: Name) -> str:
    machine, attribute, value = name
    return " ".join(filter(None, (machine * (not (attribute and value)), attribute, value and repr(value))))


def told(turns: Iterable[Turn], opening: tuple[Act, ...] = ()) -> list[str]:
    """A numbered line for each message. The profile's is 0."""
    messages = enumerate([opening, *(turn.acts for turn in turns)])
    return [f"{at}. {', '.join(map(written, acts))}" for at, acts in messages if acts]


def written(act: Act) -> str:
    """The act as one would write it in Python, without its defaults."""
    arguments = []
    for field in fields(type(act)):
        value = getattr(act, field.name)
        if value != field.default:
            text = repr(str(value) if isinstance(value, str) else value)
            arguments.append(text if field.default is NOTHING else f"{field.name}={text}")
    return f"{type(act).__name__}({', '.join(arguments)})"


@frozen
class Search:
    """One world's search. It is `exhausted` when no state was left waiting."""

    world: str
    states: int
    edges: int
    exhausted: bool = False
    counterexample: Counterexample | None = None

    @property
    def outcome(self) -> str:
        return "found a fault" if self.counterexample else "complete" if self.exhausted else "bounded"


def shortest(searches: Iterable[Search]) -> Counterexample | None:
    found = (search.counterexample for search in searches if search.counterexample)
    return min(found, key=lambda counterexample: len(counterexample.acts), default=None)


@frozen
class Unchecked:
    """A changed or added row that would pass every law with any of the `others` as its target."""

    machine: str
    row: Row
    others: tuple[str, ...]
    reached: bool = True

    def __str__(self) -> str:
        others = " or ".join(filter(None, (", ".join(self.others[:-1]), self.others[-1])))
        cause = f"the laws would also pass {others}" if self.reached else "no conversation searched takes it"
        return f"{self.machine}: {self.row.name} -> {self.row.to}: {cause}"

    def to_data(self) -> dict[str, Any]:
        return {"machine": self.machine, **self.row.to_data(), "also_passes": list(map(str, self.others))}


@frozen
class Report:
    """`problems` are those of each table alone. `counterexample` is the shortest that any search found."""

    problems: Mapping[str, tuple[str, ...]]
    laws: tuple[str, ...]
    waived: tuple[str, ...]
    searches: tuple[Search, ...]
    unchecked: tuple[Unchecked, ...] = ()
    strict: bool = False

    @property
    def counterexample(self) -> Counterexample | None:
        return shortest(self.searches)

    @property
    def ok(self) -> bool:
        return not (any(self.problems.values()) or self.counterexample or (self.strict and self.unchecked))

    def to_data(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "tables": {name: list(problems) for name, problems in self.problems.items()},
            "laws": list(self.laws),
            "waived": list(self.waived),
            "unchecked": [each.to_data() for each in self.unchecked],
            "worlds": [
                {"name": s.world, "states": s.states, "edges": s.edges, "search": s.outcome}
                for s in self.searches
            ],
            "counterexample": self.counterexample and self.counterexample.to_data(),
        }
