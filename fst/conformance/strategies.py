"""Hypothesis strategies for acts, states and schemas.

They give the acts of needs, questions and the cart, and the signals of extended tables, with `every_act`.
"""

from functools import reduce

from hypothesis import strategies as st

from shopwalker import state as s
from shopwalker.fst import released
from shopwalker.fst.machines import MACHINES
from shopwalker.fst.step import step
from shopwalker.fst.tables import TABLES, Tables
from shopwalker.state import Act, Attribute, Schema, State, default_schema
from shopwalker.state.dialogue import MOST_OF_A_LINE
from shopwalker.state.schema import BUDGET, CATEGORY, OPEN_QUESTION, UNDECLARED

# Few names and values, so that acts meet: laws break where two of them touch one fact.
_PLAIN, _RANGES = ("a", "b", "c"), ("..80", "40..70", "40..")
_VALUES = st.sampled_from(_PLAIN)
_BUDGETS = st.sampled_from(_RANGES)
_VARIANTS = st.sampled_from([None, "S", "M"])
_PRODUCTS = st.sampled_from(["p1", "p2", "p3"])
_CONFIDENCES = st.sampled_from([0.85, 0.5, 0.75]) | st.floats(0, 1)
_SOURCES = st.sampled_from([s.Source.VOLUNTEERED, s.Source.ANSWERED, s.Source.OVERRIDE])
_WORDS = st.text(max_size=8)


@st.composite
def schemas(draw: st.DrawFn) -> Schema:
    """Up to four attributes beside the reserved ones, with any dependencies: chains, diamonds and cycles."""
    kinds = st.builds(Attribute, multiple=st.booleans(), survives_override=st.booleans())
    attributes = draw(st.dictionaries(st.sampled_from(["color", "size", "style", "fit"]), kinds, min_size=1))
    names = [CATEGORY, *attributes]
    children = st.lists(st.sampled_from([*names, UNDECLARED]), min_size=1, unique=True).map(tuple)
    return Schema(attributes, draw(st.dictionaries(st.sampled_from(names), children)))


def attribute_sets(schema: Schema) -> st.SearchStrategy[list[str]]:
    """A few attributes for one conversation to dwell on. Often one is a parent, and another its child."""
    names = [*schema.attributes, "undeclared"]
    few = st.lists(st.sampled_from(names), min_size=1, max_size=3, unique=True)
    related = [
        [parent, name] for parent in schema.dependencies for name in names if schema.descends(name, parent)
    ]
    return st.builds(list.__add__, st.sampled_from([*related, []]), few)


def _on_a_value(kind: type, name: str, **more: st.SearchStrategy[object]) -> st.SearchStrategy[Act]:
    return st.builds(kind, st.just(name), _BUDGETS if name == BUDGET else _VALUES, **more)


def _names(schema: Schema | None, attributes: list[str] | None) -> list[str]:
    return attributes or list((schema or default_schema()).attributes)


def _weighted(*kinds: st.SearchStrategy[Act]) -> st.SearchStrategy[Act]:
    # `one_of` would flatten these into even odds, and conversations would hardly build anything to break.
    return st.sampled_from(kinds).flatmap(lambda kind: kind)


def _later_acts(names: list[str], tables: Tables) -> list[st.SearchStrategy[Act]]:
    numbers, about = st.integers(1, 3), st.sampled_from(["", *names])
    needs = _weighted(
        st.just(s.OpenNeed()),
        st.builds(s.FocusNeed, numbers),
        st.builds(s.DropNeed, st.none() | numbers),
        st.builds(s.Accept, st.none() | _PRODUCTS),
    )
    questions = st.one_of(
        st.builds(s.Recall, _PRODUCTS),
        st.builds(s.Inquire, st.none() | _PRODUCTS, about),
        st.builds(s.Compare, st.lists(_PRODUCTS, min_size=2, unique=True), about),
        st.builds(s.Survey, st.sampled_from(names)),
        st.builds(s.Remark, st.sampled_from(s.Topic), st.just("") | _PRODUCTS),
        st.just(s.Unclear()),
    )
    quantities = st.sampled_from([1, 2, MOST_OF_A_LINE])
    stocked: dict[str, st.SearchStrategy[object]] = {
        "stock": st.sampled_from([s.Stock.READY, s.Stock.READY, *s.Stock]),
        "choices": st.sampled_from([(), ("S", "M")]),
    }
    add = st.builds(s.AddToCart, _PRODUCTS, _VARIANTS, quantities, **stocked)
    change = st.builds(
        s.ChangeCart, _PRODUCTS, _VARIANTS, st.none() | st.just(0) | quantities, _VARIANTS, **stocked
    )
    cart = _weighted(add, add, change, st.builds(s.RemoveFromCart, st.none() | _PRODUCTS, _VARIANTS))
    values = {name: _RANGES if name == BUDGET else _PLAIN for name in names}
    signals = [
        s.Signal(table.name, input, *name)
        for table in tables
        for input in table.signals
        for name in MACHINES[table.name].among(values)
    ]
    withdrawals = st.one_of([_on_a_value(s.Withdraw, name) for name in names])
    return [needs, questions, cart, withdrawals, *([st.sampled_from(signals)] * 2 if signals else [])]


def shopper_acts(
    schema: Schema | None = None,
    attributes: list[str] | None = None,
    *,
    every_act: bool = False,
    tables: Tables = TABLES,
) -> st.SearchStrategy[Act]:
    """Any act that a reader may give, but `Undo`, on these attributes or on all of the schema's."""
    names = _names(schema, attributes)
    said = {"confidence": _CONFIDENCES, "source": _SOURCES, "words": _WORDS}
    how = {"mode": st.none() | st.sampled_from(s.Mode), "must": st.booleans(), "quoted": st.booleans()}
    binds = st.one_of([_on_a_value(s.Bind, name, **said, **how) for name in names])
    bans = st.one_of([_on_a_value(s.Exclude, name, **said) for name in names])
    edits = st.one_of(
        *(_on_a_value(s.Demote, name, confidence=_CONFIDENCES) for name in names),
        *(_on_a_value(kind, name) for kind in (s.Forget, s.Lift) for name in names),
        st.builds(s.Forget, st.sampled_from(names)),
    )
    moves = st.one_of(
        *(st.builds(kind, st.sampled_from([*names, OPEN_QUESTION])) for kind in (s.Decline, s.Exhaust)),
        st.sampled_from([s.Restart(), s.Reconsider()]),
        *(st.builds(kind, _PRODUCTS) for kind in (s.Accept, s.Like, s.Reject)),
        st.builds(s.Sort, st.sampled_from(s.Order)),
        st.builds(s.Remark, st.sampled_from(released.TOPICS)),
    )
    later = _later_acts(names, tables) if every_act else []
    return _weighted(
        *[binds] * 6, *[bans] * 3, edits, edits, moves, moves, st.just(s.OverrideReset()), *later
    )


def engine_acts(schema: Schema | None = None, attributes: list[str] | None = None) -> st.SearchStrategy[Act]:
    """What the engine adds to a turn: the estimate, decay, the question, an offer and the page."""
    names = _names(schema, attributes)
    return st.one_of(
        st.builds(s.Estimate, st.sampled_from(s.Intent), st.floats(0, 1), st.floats(0, 1)),
        st.builds(s.Asked, st.sampled_from([*names, OPEN_QUESTION]), st.lists(_VALUES, max_size=2)),
        st.builds(s.Shown, st.lists(_PRODUCTS, unique=True)),
        _on_a_value(s.Offered, names[0]),
        *(_on_a_value(s.Demote, name, confidence=_CONFIDENCES, decay=st.just(True)) for name in names),
    )


def profile_acts(schema: Schema | None = None, attributes: list[str] | None = None) -> st.SearchStrategy[Act]:
    taste = {"confidence": _CONFIDENCES, "source": st.just(s.Source.PROFILE)}
    return st.one_of([_on_a_value(s.Bind, name, **taste) for name in _names(schema, attributes)])


def acts(
    schema: Schema | None = None,
    attributes: list[str] | None = None,
    *,
    every_act: bool = False,
    tables: Tables = TABLES,
) -> st.SearchStrategy[Act]:
    """Any act that `step` may meet after the opening."""
    shopper = shopper_acts(schema, attributes, every_act=every_act, tables=tables)
    ends = st.sampled_from([s.EndOfMessage(), s.EndOfMessage(aside=every_act)])
    return _weighted(shopper, shopper, shopper, ends, engine_acts(schema, attributes))


@st.composite
def states(
    draw: st.DrawFn, schema: Schema | None = None, tables: Tables = TABLES, *, every_act: bool = False
) -> State:
    """States that some conversation really reaches."""
    names = draw(attribute_sets(schema or default_schema()))
    log = draw(st.lists(profile_acts(schema, names), max_size=2)) + draw(
        st.lists(acts(schema, names, every_act=every_act, tables=tables), max_size=20)
    )
    return reduce(lambda state, act: step(state, act, schema, tables)[0], log, State())
