"""Acts about particular products: questions, verdicts and the cart."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from shopwalker.language import budget
from shopwalker.language.frame import Clause, Said
from shopwalker.language.labels import VALUES, WANTING, Move, Role, Stance
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Message
from shopwalker.language.references import References, describing, places
from shopwalker.state import (
    Accept,
    AddToCart,
    ChangeCart,
    Compare,
    Forget,
    Inquire,
    Like,
    Mode,
    Order,
    Recall,
    Reject,
    RemoveFromCart,
    Sort,
)
from shopwalker.state.acts import ShopperAct
from shopwalker.state.products import Line
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE
from shopwalker.state.words import key

# The attribute that each topic of a question stands for.
ABOUT = {"price": BUDGET, "kind": CATEGORY, "all": "", "other": ""}
_NUMBER = re.compile(r"[0-9]{1,9}(?:\.5)?")
_FEW = 4


def own_words(clause: Clause, message: Message, titles: str = "") -> str:
    """The clause as it was written, without the words that only point at products with these `titles`."""
    known = {*key(titles).split()}
    named = clause.move is Move.COMPARE or not titles
    items = [
        said
        for said in clause.having(Role.ITEM)
        if named or all(m.key in known for m in describing(said.mentions))
    ]
    edges = [clause.mentions[0].start, *(edge for said in items for edge in (said.start, said.end))]
    edges.append(clause.mentions[-1].end)
    rest = " ".join(" ".join(message.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True)).split())
    return rest.replace(" ?", "?")


def on_question(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    products, about = references.products(clause), ABOUT.get(clause.topic, clause.topic)
    pointing = {mention.start for said in clause.having(Role.ITEM) for mention in said.mentions}
    asks = any(
        m.start not in pointing and not m.topics for m in describing(clause.mentions) if m.number is None
    )
    titles = " ".join(references.known[p].title for p in products if p in references.known)
    words = own_words(clause, message, titles) if asks or clause.topic != "all" else ""
    values = [said.text for said in clause.having(*VALUES)]
    if about in ("stock", BUDGET):  # "is the khaki in stock?"
        values = values or [m.text for m in clause.mentions if m.start in pointing and "of color" in m.traits]
    if clause.move is Move.COMPARE and len(products) > 1:
        yield Compare(products[:4], about, words)
    else:
        value = values[0] if len(values) == 1 and about else ""
        listed = any(m.word in ("and", "or", "both") for m in clause.mentions) or clause.cued("ordinal")
        meant: Sequence[str | None] = products[: 4 if listed else 1]
        yield from (Inquire(product, about, value, words) for product in meant or [None])


def on_verdict(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    act = {Move.LIKE: Like, Move.REJECT: Reject, Move.SHOW: Recall}[clause.move]
    yield from map(act, products := references.products(clause))
    named = message.state.wanted(CATEGORY) or any(said.role is Role.KIND for _, said in message.wishes)
    liked = references.known.get(products[0]) if products and act is Like else None
    if liked and liked.kind and not named:
        yield message.bind(CATEGORY, liked.kind)


def unnamed(message: Message) -> Iterator[ShopperAct]:
    """Takes back the words that named a product, once the shopper wants others like it, or another kind."""
    for listed in (each for each in message.page if each.discussed):
        words = {*key(f"{listed.title} {listed.words}").split()}
        kinds = {key(said.text) for _, said in message.wishes if said.role is Role.KIND}
        held = (f.value for f in message.state.wanted(FEATURE) if words.issuperset(key(f.value).split()))
        by_name = any(0 < len(message.lexicon.titled(value)) < _FEW for value in held)
        if by_name and (
            message.makes(Move.LIKE) or any(not words.issuperset(kind.split()) for kind in kinds)
        ):
            names = (f for f in message.state.wanted() if f.attribute in (BRAND, FEATURE))
            yield from (Forget(f.attribute, f.value) for f in names if words.issuperset(key(f.value).split()))


def on_price(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    down, meant = clause.move is Move.CHEAPER, references.products(clause) if clause.having(Role.ITEM) else []
    price = next((references.known[product].price for product in meant if product in references.known), None)
    if moved := budget.moved(down, price, message):
        yield message.bind(BUDGET, moved.value, mode=Mode.REPLACE)
    elif message.page:
        yield Sort(Order.CHEAPEST if down else Order.DEAREST)


def on_cart(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    pending, items = message.state.asking.variant, clause.having(Role.ITEM)
    named = any(
        "name" in mention.traits or mention.type is Type.KIND for said in items for mention in said.mentions
    )
    other = clause.having(Role.KIND) or (
        pending and named and references.products(clause) != [pending.product]
    )
    if pending and clause.move in (Move.TAKE, Move.CHANGE) and not other:
        picked = places([m for m in clause.mentions if "ordinal" in m.cues], len(pending.choices), message)
        words = pending.choices[picked[0]] if picked else _variant(clause.said, wanted=True)
        counts = [int(count) for said in clause.having(Role.COUNT) for count in _count(said, message)]
        if any(f"{count}" in key(choice).split() for count in counts for choice in pending.choices):
            words, counts = f"{words or ''} {counts[0]}".strip(), []
        pending = evolve(pending, quantity=counts[0]) if counts else pending
        if words or counts:
            yield chosen_variant(pending, words) if words else pending
            return
    # "Two of the red and one of the blue" is a line for each.
    starts = [at for at, said in enumerate(clause.said) if said.role is Role.ITEM][1:]
    starts = [
        at - (clause.said[at - 1].role is Role.COUNT) for at in starts if clause.move is not Move.CHANGE
    ]
    for start, end in zip([0, *starts], [*starts, None], strict=True):
        part = evolve(clause, said=clause.said[start:end])
        for product in references.products(part):
            yield from _on_line(product, part, message)


def chosen_variant(pending: AddToCart | ChangeCart, words: str) -> ShopperAct:
    return evolve(pending, to=words) if isinstance(pending, ChangeCart) else evolve(pending, variant=words)


def _on_line(product: str, clause: Clause, message: Message) -> Iterator[ShopperAct]:
    lines = [line for line in message.state.cart if line.product == product]
    packs = (
        Said((a,), Role.COUNT, 1.0, {Stance.WANT: 1.0})
        for a, b in pairwise(clause.mentions)
        if a.type is Type.MEASURE and b.word == "of"
    )
    clause = evolve(clause, said=(*packs, *clause.said))
    clause = evolve(clause, said=tuple(_counting(said, clause, lines) for said in clause.said))
    counts = [said for said in clause.having(Role.COUNT) if said.stance in WANTING]
    count = next((int(n) for said in reversed(counts) for n in _count(said, message)), None)
    variant = _variant(clause.said, wanted=True)
    if clause.move is Move.CHANGE and not clause.said:
        count = next(map(int, _count(Said(clause.mentions, Role.COUNT, 1.0, {}), message)), None)
    recounts = count and not variant and not clause.cued("topic:adding", "also")  # "I need four of those"
    more = (
        bool(lines) and not variant and any(m.word in ("more", "another", "extra") for m in clause.mentions)
    )
    if more and clause.move is not Move.REMOVE:
        yield AddToCart(product, lines[-1].variant, count or 1)
    elif clause.move is Move.REMOVE and count and len(lines) == 1 and count < lines[0].quantity:
        yield ChangeCart(product, lines[0].variant, lines[0].quantity - count)
    elif clause.move is Move.REMOVE or count == 0:
        yield RemoveFromCart(product, variant)
    elif (clause.move is Move.CHANGE or recounts) and lines:
        named = _variant(clause.having(Role.ITEM), wanted=True) if len(lines) > 1 else None
        to = _variant(clause.having(*VALUES), wanted=True)
        yield from [ChangeCart(product, _variant(clause.said, wanted=False) or named, count, to)] * bool(
            count or to
        )
    else:
        yield from (Accept(product), AddToCart(product, variant, count or 1))


def _counting(said: Said, clause: Clause, lines: Sequence[Line]) -> Said:
    """ "Change it to 39" is a size where the line has a size like it."""
    sizes = [float(n) for line in lines for n in _NUMBER.findall(line.variant or "")]
    number, says_count = (
        said.mentions[0].number or 0,
        any(m.word in ("quantity", "qty", "of") for m in clause.mentions),
    )
    sized = (
        said.role is Role.COUNT
        and not says_count
        and any(0.75 * size < number < 1.3 * size for size in sizes)
    )
    return evolve(said, role=Role.SIZE) if sized and clause.move is Move.CHANGE and number > _FEW else said


def _count(said: Said, message: Message) -> list[float]:
    words = message.grammar.counts
    return said.figures or [words[word] for word in said.text.split() if word in words]


def _variant(phrases: Sequence[Said], wanted: bool) -> str | None:
    """The words that may name a variant: the values, and those among the words for the product itself."""
    kept = (said for said in phrases if (said.stance in WANTING) == wanted)
    described = ((said.role, mention) for said in kept for mention in said.mentions)
    words = [
        f"{m.number:g}" if m.number is not None else m.text
        for role, m in described
        if role in VALUES
        or (role is Role.ITEM and (m.type in (Type.VALUE, Type.MEASURE) or _may_be_option(m)))
    ]
    return " ".join(words) or None


def _may_be_option(mention: Mention) -> bool:
    return mention.type is Type.WORD and bool(mention.attributes) and not mention.small
