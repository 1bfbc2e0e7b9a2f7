"""The rules that overrule the model's move, mostly from what it cannot see: the page and the cart."""

import re
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise

from attrs import evolve

from shopwalker.language.cart import packs
from shopwalker.language.frame import Clause
from shopwalker.language.framer import Framer
from shopwalker.language.labels import VALUES, WISHING, Move, Role, Stance
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.language.references import AUXILIARIES, References, describing, picked
from shopwalker.state import NeedStatus, State, Status
from shopwalker.state.quantity import quantities
from shopwalker.state.schema import CATEGORY
from shopwalker.state.units import Bound
from shopwalker.state.words import key

_ORDERS = re.compile(r"^(\w+ )?(add|(throw|pop) in|put (the|#)) |(would take|order|buy) the ")
_TAKING = frozenset({"take", "get", "have", "go"})
_LONG = 20  # mentions
_SURE = 0.75
_AS_LIKELY = 0.1  # beside the likeliest move


def _names_a_variant(clause: Clause, message: Message) -> bool:
    """Only values or a place, while the question is which variant."""
    plain = clause.said and all(said.role in VALUES and said.stance is Stance.WANT for said in clause.said)
    return bool(
        message.state.asking.variant and (plain or all("ordinal" in m.cues for m in clause.mentions if m.key))
    )


def _amends_the_cart(clause: Clause, message: Message) -> bool:
    """Only the number or an option of what was just chosen."""
    state = message.state
    if not (state.cart and (state.need().status is NeedStatus.MET or not state.facts)):
        return False
    variants = clause.having(Role.COUNT, Role.SIZE, Role.MEASURE)
    latest = state.cart[-1].product
    options = {word for each in message.earlier if each.id == latest for word in key(each.words).split()}
    for said in clause.having(Role.VALUE):
        first = said.mentions[0]
        variants += [said] * (
            "of color" in first.traits or (first.type is not Type.KIND and first.key in options)
        )
    plain = len(variants) == len(clause.said) > 0 and all(said.stance is not Stance.NOT for said in variants)
    return bool(plain and (clause.move is Move.FIX or clause.having(Role.COUNT)))


def _may_be_a_question(clause: Clause, message: Message) -> bool:
    """To answer one on the product under discussion changes nothing, so it is the safer reading."""
    words = [mention.word for mention in clause.mentions[:4]]
    of_it = (
        "it" in words[:2]
        if clause.move is Move.SHOP
        else words[0] in AUXILIARIES and "you" not in words and "it" in words
    )
    if words[:3] in (["do", "i", "need"], ["would", "i", "need"]):
        return bool(message.page)
    of_it = (
        of_it
        and bool(message.page)
        and not clause.cued("request", "instead", "topic:swapping", "topic:adding")
    )
    asks = of_it or (message.state.browsing.discussed and clause.cued("question"))
    least = _AS_LIKELY if message.state.wanted(CATEGORY) else _AS_LIKELY**2  # no search is under way
    return bool(asks) and clause.moves.get(Move.ASK, 0) > least * clause.moves[clause.move]


def _has_no_product(clause: Clause, message: Message) -> bool:
    """Its words then describe one that is still to be found."""
    references = References(message)
    asks = clause.move in (Move.ASK, Move.COMPARE) and references.known
    said = clause.mentions if clause.move is Move.COMPARE else clause.of(*Role)
    return bool(describing(said)) and not asks and not references.products(clause)


def _is_a_remark(clause: Clause, message: Message) -> bool:
    """It stands beside a question on a product, and asks for nothing: "Nice stripes! How much is it?"."""
    asking = message.makes(Move.ASK, Move.COMPARE) and (message.page or message.earlier)
    return bool(asking) and not clause.cued("request", "instead", "before:must", "before:ban", "currency")


def _asks_the_shop(clause: Clause, message: Message) -> bool:
    """ "Do you have it in red?", when no product has been singled out."""
    pointed = describing(clause.of(Role.ITEM)) or clause.cued("ordinal") or References(message).singled
    of_the_shop = clause.cued("request") and any(mention.word == "you" for mention in clause.mentions)
    return bool(of_the_shop and message.page[1:] and clause.having(*VALUES) and not pointed)


def _is_an_order(clause: Clause, message: Message) -> bool:
    """ "Add the blue mug", when those words name a product; or "three boxes" and no more."""
    said = " ".join(mention.word for mention in clause.mentions[:8])
    if (
        (said == "add #" or packs(clause.mentions, message))
        and len(clause.said) == 1
        and not clause.said[0].mentions[2:]
    ):
        return bool(message.page)
    if said.startswith("add another") and not describing(clause.of(Role.KIND, *VALUES)):
        return bool(message.state.cart)
    ordered = _ORDERS.search(said) and (clause.having(Role.KIND) or " the " in said)
    named = ordered and describing(clause.of(*VALUES, Role.KIND, Role.CONTEXT))
    return bool(named and References(message).products(evolve(clause, move=Move.TAKE)))


def _orders_another(clause: Clause, message: Message) -> bool:
    """ "And the case" and no more, straight after a product went into the cart."""
    state, words = message.state, [mention.word for mention in clause.mentions]
    chosen = (
        state.cart and state.need().status is NeedStatus.MET and not (state.queries or message.clauses[1:])
    )
    if not (
        chosen
        and words[:2] == ["and", "the"]
        and clause.of(Role.ITEM) == [m for m in clause.mentions[1:] if m.word != "."]
    ):
        return False
    named = References(message).products(evolve(clause, move=Move.TAKE))
    return bool(describing(clause.mentions) and named) and not state.lines(named[0])


def _only_points(clause: Clause, _: Message) -> bool:
    """ "The second one", when it is far from sure that this buys it."""
    return clause.moves[Move.TAKE] < 0.5 and clause.cued("ordinal") and len(clause.mentions) < 4


def _only_describes(clause: Clause, message: Message) -> bool:
    """ "The steel one" narrows the search. To buy takes a word for it."""
    cued = clause.cued("take", "topic:adding", "topic:basket", "request", "ordinal", "yes")
    ordering = cued or clause.having(Role.COUNT) or any(m.word in _TAKING for m in clause.mentions[:4])
    goes_on = message.state.cart and clause.having(Role.ITEM) and clause.moves[Move.TAKE] >= _SURE
    sought = describing(clause.of(Role.ITEM, *VALUES))
    if [m.type for m in clause.mentions if m.key] == [Type.MEASURE]:
        return not packs(clause.mentions, message)
    measures = (m.text for m in clause.mentions[:_LONG] if m.type is Type.MEASURE)
    if any(each.comparison is not Bound.EXACTLY for text in measures for each in quantities(text)):
        return not cued  # "with more than 500 pieces"
    # Nor is a thing that was ruled out bought before the shopper has said which holds.
    banned = {key(fact.value) for fact in message.state.having(Status.EXCLUDED)}
    return bool(sought) and (not (ordering or goes_on) or any(m.key in banned for m in sought))


def _asks_for_a_kind(clause: Clause, _: Message) -> bool:
    """A move is the mean of its words, so in a long clause the filler can drown "I need boots"."""
    asked = ("request" in a.cues and b.type is Type.KIND for a, b in pairwise(clause.mentions))
    return len(clause.mentions) > _LONG and any(asked)


def _is_a_query(clause: Clause, message: Message) -> bool:
    """Keywords that the catalog has, at the start of a conversation."""
    found = (m.small or message.vocabulary.frequency(m.key) for m in clause.mentions)
    return clause.bare and not (message.state.facts or message.page or message.clauses[1:]) and all(found)


def _is_put(state: State) -> bool:
    """Whether a question of yes or no is open, which "I'll go with that" then answers."""
    return bool(state.offer or state.having(Status.CONTRADICTED))


def _hardly_agrees(clause: Clause, message: Message) -> bool:
    """To settle such a question takes a word of assent, or else a sure reading of a statement."""
    assents = clause.cued("yes", "relent", "before:any", "before:okay", "after:okay", "before:must")
    return (
        _is_put(message.state)
        and not assents
        and (clause.cued("question") or clause.moves[clause.move] < 0.9)
    )


def _is_a_preamble(clause: Clause, message: Message) -> bool:
    """The next clause makes the same move, and says of what: "Too much. Take the saddle out"."""
    following = message.clauses[message.clauses.index(clause) + 1 :][:1]
    return (
        not clause.said
        and len(clause.mentions) < 5
        and any(c.move is clause.move and c.said for c in following)
    )


def _is_a_guess(clause: Clause, message: Message) -> bool:
    """It stands beside a question, and its move is less likely than not."""
    return clause.moves[clause.move] < 0.5 and message.makes(Move.ASK, Move.COMPARE)


def _has_banned(state: State) -> bool:
    """Whether the message before did nothing else, so that "or orange" goes on with it."""
    return {fact.status for fact in state.facts if fact.turn == state.turn} == {Status.EXCLUDED}


def _has_a_code(clause: Clause, _: Message) -> bool:
    return any(mention.products for mention in clause.mentions)


# A clause with one of these moves, of which this holds, is read again as that move.
RULES: list[tuple[Collection[Move], Callable[[Clause, Message], bool], Move]] = [
    ({*WISHING, Move.PICK, Move.TAKE, Move.LIKE, Move.SHOW}, _names_a_variant, Move.TAKE),
    (WISHING, _amends_the_cart, Move.CHANGE),
    (WISHING, lambda c, m: bool(m.state.cart) and c.mentions[0].word in ("remove", "delete"), Move.REMOVE),
    ({Move.SHOP, Move.CHAT, Move.RANGE}, _has_a_code, Move.WANT),
    (set(Move) - {Move.SHOW, Move.SHOP}, _is_a_query, Move.WANT),
    (WISHING, _is_an_order, Move.TAKE),
    ({Move.ASK}, _orders_another, Move.TAKE),
    ({*WISHING, Move.CHEAPER, Move.DEARER}, lambda c, m: References(m).points_by_degree(c), Move.SHOW),
    ({Move.TAKE}, _only_points, Move.SHOW),
    ({Move.TAKE}, _only_describes, Move.WANT),
    ({Move.CHAT, Move.MORE, Move.SHRUG, Move.DEFER}, _asks_for_a_kind, Move.WANT),
    ({Move.ASK}, _asks_the_shop, Move.WANT),
    ({*WISHING, Move.LIKE}, _is_a_remark, Move.CHAT),
    (set(Move) - {Move.ASK}, _may_be_a_question, Move.ASK),
    ({Move.ASK, Move.COMPARE, Move.TAKE, Move.SHOW, Move.LIKE, Move.REJECT}, _has_no_product, Move.WANT),
    ({Move.TAKE}, lambda clause, message: clause.cued("yes") and _is_put(message.state), Move.YES),
    ({Move.YES, Move.INSIST, Move.SHRUG}, _hardly_agrees, Move.CHAT),
    ({Move.ASK, Move.TAKE, Move.REMOVE}, _is_a_preamble, Move.CHAT),
    (set(Move) - WISHING - {Move.ASK, Move.COMPARE}, _is_a_guess, Move.CHAT),
    ({Move.PICK}, lambda _, message: not picked(message), Move.LIKE),
]


def overruled(framer: Framer, message: Message, listed: bool) -> Iterator[Clause]:
    """`listed` says that a list of requirements follows the clauses."""
    for clause in message.clauses:
        moves = (to for moves, holds, to in RULES if clause.move in moves and holds(clause, message))
        takes_back = clause.move is Move.UNDO or clause.cued("override", "relent", "retract")
        if takes_back and message.quoting and (listed or message.wishes):
            # What a quoting shopper takes back is still true of the listing.
            kept = tuple(said for said in clause.said if said.stance is not Stance.DROP)
            yield from (
                evolve(clause, move=Move.OVERRIDE, said=()),
                evolve(clause, move=Move.WANT, said=kept),
            )
        elif (
            clause.move is Move.WANT
            and clause.mentions[0].word in ("or", "nor")
            and _has_banned(message.state)
        ):
            yield evolve(clause, said=tuple(evolve(said, stances={Stance.NOT: 1.0}) for said in clause.said))
        elif clause.move in (Move.CHEAPER, Move.DEARER) and (more := clause.having(*VALUES, Role.KIND)):
            yield from (clause, evolve(clause, move=Move.WANT, said=tuple(more)))  # "cheaper, with maps"
        else:
            yield framer.again(clause, move) if (move := next(moves, None)) else clause
