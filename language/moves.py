"""A frame to acts: the table of what each move does."""

from collections.abc import Callable, Iterable, Iterator

from shopwalker.language import answers, cart, products
from shopwalker.language.frame import Clause
from shopwalker.language.labels import VALUES, WANTING, WISHING, Move, Role
from shopwalker.language.message import Message
from shopwalker.language.needs import on_wishes
from shopwalker.language.references import References, describing, picked
from shopwalker.state import (
    AddToCart,
    Bind,
    Exclude,
    FocusNeed,
    Forget,
    Lift,
    OpenNeed,
    Order,
    OverrideReset,
    Recall,
    Remark,
    RemoveFromCart,
    Restart,
    Sort,
    Survey,
    Topic,
    Undo,
    Withdraw,
)
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE, ON_SALE
from shopwalker.state.words import key

_LONGEST_NAME = 7  # words
Rule = Callable[[Clause, Message, References], Iterable[ShopperAct]]


def _always(act: ShopperAct) -> Rule:
    return lambda *_: [act]


def _survey(clause: Clause, message: Message, _: References) -> list[ShopperAct]:
    order = clause.cue("sort")
    if order and clause.topic == "kind":
        return [Sort(Order(order))]
    holders = message.grammar.lists["holders"] if message.state.facts else ()  # "how much is a bottle?"
    kinds = (
        s.text
        for s in clause.having(Role.KIND)
        if message.lexicon.kind(s.mentions[-1].key) and key(s.text) not in holders
    )
    kind = next(kinds, "")
    return [Survey(products.ABOUT.get(clause.topic, clause.topic), kind, products.own_words(clause, message))]


def _shop(clause: Clause, message: Message, _: References) -> list[ShopperAct]:
    if clause.topic == "discounts" and any(m.key in (ON_SALE, "deal", "bargain") for m in clause.mentions):
        return [message.bind(FEATURE, ON_SALE)]
    topic = products.own_words(clause, message) if clause.topic == "other" else clause.topic
    return [Remark(Topic.SHOP, topic)]


def _named(clause: Clause, message: Message, references: References) -> Iterator[ShopperAct]:
    """A code, or a name that only one product has, calls that product up."""
    if all(said.stance in WANTING for said in clause.said):
        words, found = (
            describing(clause.of(*Role)),
            [p for mention in clause.mentions for p in mention.products],
        )
        plain = len(clause.having(*VALUES, Role.KIND)) == len(clause.said) and len(words) < _LONGEST_NAME
        plain = plain and not clause.having(Role.KIND)[1:]
        fresh = not message.quoting and (words[1:] or not (message.asked or message.state.wanted(CATEGORY)))
        if not found and plain and fresh and any("name" in mention.traits for mention in words):
            found = list(message.lexicon.titled(" ".join(mention.text for mention in words)))
        if len(found) == 1:
            strayed = references.strayed and bool(message.state.wanted(CATEGORY))
            yield from [Forget(CATEGORY)] * (strayed and not clause.having(Role.KIND))
            yield Recall(found[0])


# Wishes and short answers are read across the whole message, by `on_wishes` and `on_answer`.
ACTS: dict[Move, Rule] = {
    Move.WANT: _named,
    Move.FIX: _named,
    Move.NEXT: lambda _, message, __: answers.on_to_next(message.state) or [Remark(Topic.MORE)],
    Move.RESTART: _always(Restart()),
    Move.OVERRIDE: _always(OverrideReset()),
    Move.ASK: products.on_question,
    Move.COMPARE: products.on_question,
    Move.RANGE: _survey,
    Move.SHOP: _shop,
    Move.TAKE: cart.on_cart,
    Move.CHANGE: cart.on_cart,
    Move.REMOVE: cart.on_cart,
    Move.CLEAR: _always(RemoveFromCart()),
    Move.CART: _always(Remark(Topic.CART)),
    Move.CHECKOUT: _always(Remark(Topic.CHECKOUT)),
    Move.LIKE: products.on_verdict,
    Move.REJECT: products.on_verdict,
    Move.SHOW: products.on_verdict,
    Move.MORE: _always(Remark(Topic.MORE)),
    Move.CHEAPER: products.on_price,
    Move.DEARER: products.on_price,
    Move.SORT: lambda clause, *_: [Sort(Order(clause.topic))],
    Move.BROWSE: _always(Remark(Topic.JUST_LOOKING)),
}
# These count only in a message that does nothing else.
SMALL_TALK = {
    Move.BYE: Topic.FAREWELL,
    Move.THANKS: Topic.THANKS,
    Move.HELLO: Topic.GREETING,
    Move.CHAT: Topic.SMALL_TALK,
}


def acts_of(message: Message) -> list[ShopperAct]:
    if completed := products.one_that_does(message):
        return [completed]
    references = References(message)
    wishes = list(on_wishes(message))
    wishes = [*products.unnamed(message, wishes), *products.given_up(message, wishes), *wishes]
    priced = any(isinstance(act, Bind) and act.attribute == BUDGET for act in wishes)
    ruling = ACTS.keys() - ({Move.CHEAPER, Move.DEARER} if priced else set())
    ruled = [a for c in message.clauses if c.move in ruling for a in ACTS[c.move](c, message, references)]
    # What the message does with the page belongs to the need that it was shown for.
    acts = sorted([*ruled, *wishes], key=lambda act: isinstance(act, Recall))
    if message.asked and message.asked != BUDGET and (option := picked(message)):
        acts.append(answers.answer(message.asked, option, message))
    if message.cued("just_looking") and message.makes(*WISHING):
        acts.append(Remark(Topic.JUST_LOOKING))
    moves = [clause.move for clause in message.clauses]
    if Move.UNDO in moves and any(isinstance(act, Lift | Withdraw | Exclude | Forget) for act in wishes):
        moves.remove(Move.UNDO)  # the rest of the message says what is taken back
    for move in [move for move in moves if move in answers.ANSWERS][-1:]:
        acts = [*answers.on_answer(move, message, acts), *acts]
    acts = [*[Undo()] * (Move.UNDO in moves), *acts]
    small_talk = [Remark(topic) for move, topic in SMALL_TALK.items() if move in moves]
    added = {AddToCart(a.product) for a in acts if isinstance(a, AddToCart) and (a.variant or a.quantity > 1)}
    acts = [act for act in acts if act not in added]  # "…, add it"
    once = not any(isinstance(act, OpenNeed | FocusNeed) for act in acts)  # two needs may share a wish
    return list(dict.fromkeys(acts or small_talk[:1])) if once else acts
