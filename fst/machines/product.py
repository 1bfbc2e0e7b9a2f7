"""The product machine at work."""

from collections.abc import Callable

from shopwalker.fst import symbols
from shopwalker.fst.machine import Heard, Machine, Output, Run, Send
from shopwalker.fst.product_table import PRODUCT, ProductInput, ProductOutput
from shopwalker.fst.question_table import QuestionInput
from shopwalker.state import ProductStatus, State, Topic, acts
from shopwalker.state.copies import changed
from shopwalker.state.products import Item, Line


def _inputs(act: acts.Act, state: State) -> dict[str, ProductInput]:
    match act:
        case acts.Shown(products):
            return dict.fromkeys(products, ProductInput.SHOW)
        case acts.Compare(products):
            return dict.fromkeys(products, ProductInput.INQUIRE)
        case acts.Inquire(str(product)) | acts.Remark(Topic.PRICE | Topic.DETAILS, product) if product:
            return {product: ProductInput.INQUIRE}
        case acts.Recall(product):
            return {product: ProductInput.RECALL}
        case acts.Like(product):
            return {product: ProductInput.LIKE}
        case acts.Reject(product):
            return {product: ProductInput.REJECT}
        case acts.AddToCart(product):
            return {product: symbols.add(act, state)}
        case acts.ChangeCart(product):
            return {product: symbols.change(act, state)}
        case acts.RemoveFromCart(named, variant):
            ids = [line.product for line in state.cart] if named is None else [named]
            return {id: symbols.remove(id, variant, state) for id in ids}
    return {}


def _hears(run: Run) -> Heard:
    return ((run.state.product(id), input) for id, input in _inputs(run.act, run.state).items())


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
    _hears,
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
