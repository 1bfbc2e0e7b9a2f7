"""The small worlds of the need, question and product machines. Each lists its acts outright."""

from collections.abc import Callable, Hashable, Iterable, Mapping

from attrs import field, frozen

from shopwalker.state import Act, Attribute, Schema, State, Status, Stock, Topic, acts
from shopwalker.state.dialogue import MOST_LINES, MOST_NEEDS, MOST_OF_A_LINE
from shopwalker.state.needs import Shelved
from shopwalker.state.schema import OPEN_QUESTION

_END, _RED = acts.EndOfMessage(), acts.Bind("color", "red")
_CLASH = (_RED, acts.Exclude("color", "red"), _END)
_OPEN_VARIANT = acts.AddToCart("p1", stock=Stock.OPEN, choices=("S", "M"))


@frozen
class Scene:
    """The search follows the acts `followed`, and checks the `probed` ones too. States of one `key` count as
    one, and a state whose key is None lies outside the world."""

    name: str
    followed: tuple[Act, ...]
    probed: tuple[Act, ...]
    key: Callable[[State], Hashable]
    start: tuple[Act, ...] = ()
    depth: int | None = None
    schema: Schema = field(default=Schema({"color": Attribute()}))
    values: Mapping[str, tuple[str, ...]] = field(factory=lambda: {"color": ("red",)})

    def acts(self) -> Iterable[Act]:
        return self.followed

    def probes(self) -> Iterable[Act]:
        return self.probed


def _facts(state: State, shelved: Shelved | None = None) -> Hashable:
    facts = (shelved or state).facts
    return tuple((f.status, f.status is Status.CONTRADICTED and f.turn > state.turn) for f in facts)


def _pending(state: State) -> Hashable:
    return state.asking.status, state.asking.variant_turn > state.turn


def _needs(count: int) -> Scene:
    def key(state: State) -> Hashable:
        if any(need.number > count for need in state.needs):
            return None
        needs = [(need.number, need.status, _facts(state, need.shelved)) for need in state.needs]
        # The questions that a turn to another need ends are told apart while there is one need.
        first = (state.phase, state.asking.status) if len(needs) < 2 else state.phase
        return *needs, state.focus, _facts(state), first, state.product("p1").need

    numbers = range(1, count + 1)
    turning = (
        acts.OpenNeed(),
        acts.DropNeed(),
        *(verb(n) for verb in (acts.FocusNeed, acts.DropNeed) for n in numbers),
    )
    detail = (
        acts.Exhaust(OPEN_QUESTION),
        acts.Estimate(acts.Intent.BUYING),
        acts.Asked("color"),
        acts.Offered("color", "red"),
        _OPEN_VARIANT,
    )
    page = (acts.Shown(("p1",)), acts.Accept("p1"), acts.Reconsider(), acts.Restart())
    probes: tuple[Act, ...] = (
        acts.Shown(("p2",)),
        acts.Accept("p2"),
        acts.Sort(acts.Order.RATING),
        acts.EndOfMessage(aside=True),
    )
    if count > 2:
        return Scene("three needs", (*_CLASH, *turning, *page), (*probes, *detail), key)
    return Scene("two needs", (*_CLASH, *turning, *page, *detail), probes, key)


def _questions() -> Scene:
    asking = (acts.Asked("color"), acts.Asked(OPEN_QUESTION), acts.Offered("color", "blue"), _OPEN_VARIANT)
    ending = (
        acts.Decline("color"),
        acts.Accept("p1"),
        acts.Restart(),
        acts.Exhaust(OPEN_QUESTION),
        acts.Estimate(acts.Intent.BUYING),
    )
    asides: tuple[Act, ...] = (
        *map(acts.Remark, Topic),
        acts.Inquire("p1"),
        acts.Compare(("p1", "p2")),
        acts.Survey("color"),
        acts.Unclear(),
        acts.EndOfMessage(aside=True),
        acts.EndOfMessage(undone=True),
        acts.Undo(),
        acts.AddToCart("p1", "S"),
        acts.AddToCart("p2", "S", stock=Stock.SOLD_OUT, choices=("M",)),
        acts.Asked("size"),
        acts.Offered("size", "9"),
    )

    def key(state: State) -> Hashable:
        return (
            _facts(state),
            _pending(state),
            state.phase,
            state.question,
            state.slot("color").status,
            bool(state.asking.shrugs),
        )

    return Scene("the pending question", (*_CLASH, *asking, *ending), asides, key)


def _cart() -> Scene:
    verdicts = (
        acts.Shown(("p1",)),
        acts.Inquire("p1"),
        acts.Recall("p1"),
        acts.Like("p1"),
        acts.Reject("p1"),
    )
    elsewhere = (acts.Inquire("p2"), acts.Like("p2"), acts.Shown(()), acts.Reconsider(), acts.Restart())
    lines: tuple[Act, ...] = (
        *(acts.AddToCart("p1", size) for size in "SM"),
        *(acts.RemoveFromCart("p1", size) for size in ("S", "M", None)),
        acts.ChangeCart("p1", "S", to="M"),
    )
    probes: tuple[Act, ...] = (
        _OPEN_VARIANT,
        acts.RemoveFromCart(),
        acts.OverrideReset(),
        acts.Compare(("p1", "p2")),
        acts.Accept("p1"),
        *(acts.AddToCart("p1", "S", quantity) for quantity in (MOST_OF_A_LINE, MOST_OF_A_LINE + 1)),
        *(acts.ChangeCart("p1", None, quantity) for quantity in (0, 7, MOST_OF_A_LINE + 1)),
        acts.AddToCart("p1", "L", stock=Stock.SOLD_OUT),
        acts.ChangeCart("p1", to="L", stock=Stock.SOLD_OUT),
        acts.ChangeCart("p1", stock=Stock.OPEN, choices=("M",)),
    )

    def key(state: State) -> Hashable:
        item, browsing = state.product("p1"), state.browsing
        pointers = (each == "p1" for each in (browsing.liked, browsing.discussed, browsing.named))
        return item.status, bool(item.times), *pointers, *(line.variant for line in state.cart)

    return Scene("a product and the cart", (*verdicts, *elsewhere, *lines), probes, key)


def _limits() -> Scene:
    lines = (acts.AddToCart(f"p{number}") for number in range(MOST_LINES - 1))
    start: tuple[Act, ...] = (*[acts.OpenNeed()] * (MOST_NEEDS - 1), *lines, _END)
    more: tuple[Act, ...] = (
        acts.OpenNeed(),
        acts.DropNeed(),
        *(acts.AddToCart(id) for id in ("p1", "q1", "q2")),
    )
    return Scene(
        "a full list and cart, 2 deep",
        more,
        (),
        lambda state: (state.turn, state.needs, state.cart),
        start,
        2,
    )


QUICK = (_needs(2), _questions(), _cart(), _limits())
FULL = (*QUICK, _needs(3))
