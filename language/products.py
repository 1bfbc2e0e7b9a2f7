"""Acts about particular products: questions and verdicts."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile

import numpy as np

from shopwalker.language import budget
from shopwalker.language.frame import Clause
from shopwalker.language.heads import names
from shopwalker.language.labels import VALUES, WISHING, Move, Role
from shopwalker.language.meanings import AUDIENCE
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.language.references import AUXILIARIES, COMPARED, References, describing
from shopwalker.state import (
    Bind,
    Compare,
    FocusNeed,
    Forget,
    Inquire,
    Like,
    Mode,
    NeedStatus,
    OpenNeed,
    Order,
    Recall,
    Reject,
    Sort,
    Status,
)
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE
from shopwalker.state.words import key

# The attribute that each topic of a question stands for.
ABOUT = {"price": BUDGET, "kind": CATEGORY, "all": "", "other": ""}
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
    before = next((act for act in message.state.queries if isinstance(act, Inquire)), None)
    opening, bare = clause.mentions[0].word, clause.move is Move.ASK and not (asks or about)
    elliptic = (opening in ("and", "what", "how") and not words) or (opening in AUXILIARIES and bare)
    if before and elliptic and len(clause.mentions) < 8:
        about, values, words = before.about, [before.value], before.words  # "and the glass one?"
    order = clause.cue("sort")
    if clause.move is Move.COMPARE and order and not pointing and products[COMPARED:]:
        yield Sort(Order(order))  # "which is the cheapest?" asks of more than can be compared
    elif clause.move is Move.COMPARE and len(products) > 1:
        # Which of a whole page is the lightest is for the catalog to say.
        yield Compare(products if words and not pointing else products[:COMPARED], about, words)
    else:
        value = values[0] if len(values) == 1 and about else ""
        listed = any(m.word in ("and", "or", "both") for m in clause.mentions) or clause.cued("ordinal")
        meant: Sequence[str | None] = products[: COMPARED if listed else 1]
        yield from (Inquire(product, about, value, words) for product in meant or [None])


def one_that_does(message: Message) -> ShopperAct | None:
    """After "is it waterproof?", "show me one that is" wishes for what was asked."""
    asked = [act.words for act in message.state.queries if isinstance(act, Inquire)]
    words = [m.word for clause in message.clauses[-1:] for m in clause.mentions if m.key] if asked else []
    if not (words[2:] and words[-1] in AUXILIARIES and ("which" in words or words[-2] == "that")):
        return None
    said = asked[0].lower().rstrip("?!. ").split()
    value = " ".join(dropwhile(message.grammar.words.__contains__, said))
    return message.bind(next(iter(message.lexicon.declared(key(value))), FEATURE), value) if value else None


def on_verdict(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    act = {Move.LIKE: Like, Move.REJECT: Reject, Move.SHOW: Recall}[clause.move]
    products, state = references.products(clause), message.state
    if act is Recall and products and products[0] not in state.browsing.page:  # it may be another need's
        shelved = (n for n in state.needs if n.shelved and products[0] in n.shelved.page[:_FEW])
        yield from [FocusNeed(need.number) for need in shelved][:1] or _leaving(products[0], message)
    yield from map(act, products)
    named = message.state.wanted(CATEGORY) or any(said.role is Role.KIND for _, said in message.wishes)
    liked = references.known.get(products[0]) if products and act is Like else None
    if liked and liked.kind and not named:
        yield message.bind(CATEGORY, liked.kind)


def _leaving(product: str, message: Message) -> list[ShopperAct]:
    """To go back to a thing of another kind is to leave this search, as asking for its kind would be."""
    state, kinds = message.state, message.state.wanted(CATEGORY)
    searching = kinds and state.need().status is NeedStatus.IN_FOCUS
    if not searching or message.wishes or state.needs[1:] or state.lines(product):
        return []
    return [] if any(message.vocabulary.may_be(product, f.value) for f in kinds) else [Forget(CATEGORY)]


def unnamed(message: Message, wishes: Sequence[ShopperAct]) -> Iterator[ShopperAct]:
    """Takes back the words that named a product, once the shopper wants others like it, or another kind."""
    own = takewhile(lambda act: not isinstance(act, OpenNeed | FocusNeed), wishes)
    kinds = {key(act.value) for act in own if isinstance(act, Bind) and act.attribute == CATEGORY}
    for listed in (each for each in message.page if each.discussed):
        words = listed.called
        held = (f.value for f in message.state.wanted(FEATURE) if words.issuperset(key(f.value).split()))
        by_name = any(0 < len(message.lexicon.titled(value)) < _FEW for value in held)
        similar = any(m.word in ("similar", "alternative") for c in message.clauses for m in c.mentions)
        similar = similar and not message.makes(Move.ASK, Move.COMPARE)
        if by_name and (
            message.makes(Move.LIKE) or similar or any(not words.issuperset(kind.split()) for kind in kinds)
        ):
            names = (f for f in message.state.wanted() if f.attribute in (BRAND, FEATURE))
            yield from (Forget(f.attribute, f.value) for f in names if words.issuperset(key(f.value).split()))


def given_up(message: Message, wishes: Sequence[ShopperAct]) -> list[ShopperAct]:
    """After "we have no unicorn plush", to ask for plush again, or for others, gives up the unicorn."""
    state, binds = message.state, [act for act in wishes if isinstance(act, Bind)]
    if not message.page or any(each.fits for each in message.page) or len(binds) < len(wishes):
        return []
    demands = [fact for fact in state.having(Status.HARD) if fact.attribute not in (CATEGORY, AUDIENCE)]
    # Beside a price or a size, it is not known which wish the shop could not meet.
    if any(fact.attribute not in (FEATURE, BRAND) or fact.must or fact.quoted for fact in demands):
        return []
    mentions = [mention for clause in message.clauses for mention in clause.mentions]
    restated = any(m.type is Type.KIND and names(state.facts, m.key, message.vocabulary) for m in mentions)
    afresh = restated if state.wanted(CATEGORY) else bool(binds) or message.makes(Move.SORT)
    alone = all(act.attribute == CATEGORY for act in binds) and message.makes(Move.SORT, *WISHING)
    others = restated and any(mention.word in ("other", "others") for mention in mentions)
    if not (afresh and (alone or others)) or message.makes(Move.ASK, Move.TAKE):
        return []
    said = {mention.key for mention in mentions}
    return [Forget(fact.attribute, fact.value) for fact in demands if key(fact.value) not in said]


def on_price(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    """A step from the price of the product meant, or else from the middle of those that fit."""
    down, pointed = clause.move is Move.CHEAPER, clause.having(Role.ITEM) or references.singled
    meant = (references.products(clause) if pointed else []) or references.meant_page
    prices = [price for p in meant if p in references.known and (price := references.known[p].price)]
    if moved := budget.moved(down, float(np.median(prices)) if prices else message.state.budget.max, message):
        yield message.bind(BUDGET, moved.value, mode=Mode.REPLACE)
    elif message.page:
        yield Sort(Order.CHEAPEST if down else Order.DEAREST)
