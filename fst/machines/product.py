"""The product machine at work."""

from collections.abc import Callable, Iterable

from shopwalker.fst import symbols
from shopwalker.fst.machine import Heard, Hearing, Machine, Output, Run, Send
from shopwalker.fst.product_table import PRODUCT, ProductInput, ProductOutput
from shopwalker.fst.question_table import QuestionInput
from shopwalker.state import ProductStatus, State, Topic, acts
from shopwalker.state.copies import changed
from shopwalker.state.products import Item, Line


def _each(run: Run, ids: Iterable[str | None], input: ProductInput) -> Heard:
    return [(run.state.product(id), input) for id in dict.fromkeys(ids) if id is not None]


def _remarked(run: Run, act: acts.Remark) -> Heard:
    about = act.about if act.topic in (Topic.PRICE, Topic.DETAILS) else None
    return _each(run, [about or None], ProductInput.INQUIRE)


def _removed(run: Run, act: acts.RemoveFromCart) -> Heard:
    ids = dict.fromkeys(line.product for line in run.state.cart) if act.product is None else [act.product]
    return [(run.state.product(id), symbols.remove(id, act.variant, run.state)) for id in ids]


_HEARS: Hearing = {
    acts.Shown: lambda run, act: _each(run, act.products, ProductInput.SHOW),
    acts.Compare: lambda run, act: _each(run, act.products, ProductInput.INQUIRE),
    acts.Inquire: lambda run, act: _each(run, [act.product or None], ProductInput.INQUIRE),
    acts.Remark: _remarked,
    acts.Recall: lambda run, act: [(run.state.product(act.product), ProductInput.RECALL)],
    acts.Like: lambda run, act: [(run.state.product(act.product), ProductInput.LIKE)],
    acts.Reject: lambda run, act: [(run.state.product(act.product), ProductInput.REJECT)],
    acts.AddToCart: lambda run, act: [(run.state.product(act.product), symbols.add(act, run.state))],
    acts.ChangeCart: lambda run, act: [(run.state.product(act.product), symbols.change(act, run.state))],
    acts.RemoveFromCart: _removed,
}


def _see(run: Run, item: Item) -> Item:
    if item.id not in run.state.browsing.seen:
        run.browse(seen=run.state.browsing.seen | {item.id})
    return Item(item.id, item.status, item.times + 1, run.state.turn, run.state.focus, item.label)


def _pointer(name: str) -> Callable[[Run, Item], Item]:
    def point(run: Run, item: Item) -> Item:
        run.browse(**{name: item.id})
        return item

    return point


def _strike(run: Run, item: Item) -> Item:
    browsing = run.state.browsing
    pointers = {name: None for name in ("liked", "discussed", "named") if getattr(browsing, name) == item.id}
    run.browse(rejected=browsing.rejected | {item.id}, **pointers)
    return item


def _unstrike(run: Run, item: Item) -> Item:
    run.browse(rejected=run.state.browsing.rejected - {item.id})
    return item


def _with_line(cart: tuple[Line, ...], new: Line, old: Line | None = None) -> tuple[Line, ...]:
    """The cart with a line added, or in place of an `old` one. Two lines of one variant become one."""
    lines: dict[tuple[str, str | None], Line] = {}
    for line in [new if line is old else line for line in cart] if old else [*cart, new]:
        held = lines.get(name := (line.product, line.variant))
        lines[name] = changed(new, quantity=held.quantity + line.quantity) if held else line
    return tuple(lines.values())


def _put_in(run: Run, item: Item) -> Item:
    act = run.act if isinstance(run.act, acts.AddToCart) else acts.AddToCart(item.id)
    run.change(cart=_with_line(run.state.cart, Line(item.id, act.variant, act.sku, act.quantity, act.price)))
    return item


def _alter(run: Run, item: Item) -> Item:
    act = run.act
    for old in run.state.lines(item.id, act.variant)[-1:] if isinstance(act, acts.ChangeCart) else ():
        new = changed(old, variant=act.to, sku=act.sku, price=act.price) if act.to else old
        run.change(cart=_with_line(run.state.cart, changed(new, quantity=act.quantity or old.quantity), old))
    return item


def _take_out(run: Run, item: Item) -> Item:
    gone = run.state.lines(item.id, getattr(run.act, "variant", None))
    run.change(cart=tuple(line for line in run.state.cart if line not in gone))
    return item


def _keep(state: State, _: Item, new: Item) -> State:
    products = {**state.products, new.id: new}
    if new.status is ProductStatus.UNSEEN and not new.label:
        del products[new.id]
    return changed(state, products=products)


MACHINE = Machine(
    PRODUCT,
    "product that has come up",
    _HEARS,
    {
        ProductOutput.SEE: Output("counts it as shown, for the need in focus", _see),
        ProductOutput.UNSEE: Output(
            "counts it as never shown", lambda _, item: Item(item.id, item.status, label=item.label)
        ),
        ProductOutput.DISCUSS: Output('makes it what "it" means', _pointer("discussed")),
        ProductOutput.LEAD: Output("puts it first on the next page", _pointer("named")),
        ProductOutput.FAVOUR: Output("leans the ranking to products like it", _pointer("liked")),
        ProductOutput.STRIKE: Output("keeps it off the page", _strike),
        ProductOutput.UNSTRIKE: Output("lets it back on the page", _unstrike),
        ProductOutput.PUT_IN: Output("adds a line to the cart, or adds to that variant's line", _put_in),
        ProductOutput.ALTER: Output("gives a line another quantity or variant", _alter),
        ProductOutput.TAKE_OUT: Output("removes the lines that the act names", _take_out),
        ProductOutput.REFUSE: Output(
            "leaves the act for the reply to explain", sends=(Send("question", QuestionInput.QUERY),)
        ),
    },
    find=lambda state, attribute, value: state.product(attribute or value),
    keep=_keep,
    names=lambda item: ("", item.id),
    among=lambda _: [("", "p1")],
)
