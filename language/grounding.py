"""A frame set right where the dialogue leaves a move nothing to apply to."""

import re
from collections.abc import Iterator

from attrs import evolve

from shopwalker.language.frame import Clause
from shopwalker.language.framer import Framer
from shopwalker.language.labels import VALUES, WISHING, Move, Role, Stance
from shopwalker.language.message import Message
from shopwalker.language.moves import picked
from shopwalker.language.references import References, describing
from shopwalker.state import NeedStatus, Status
from shopwalker.state.schema import CATEGORY

_DOUBTFUL = 0.4
_OF_NAMED, _OF_DISCUSSED = 0.1, 0.5  # how likely a question must be, beside the likeliest move
_ORDERS = re.compile(r"^(and |also |please )?add |(would take|order|buy) (the|#) ")
_QUESTIONS = (Move.ASK, Move.COMPARE, Move.RANGE)
_REQUESTS = ("request", "instead", "change", "no", "before:must", "at_most", "currency")
_BRIEF = 8  # words
_POINTING = ("take", "this", "ordinal", "topic:adding", "topic:basket")


def grounded(framer: Framer, message: Message, listed: bool) -> Iterator[Clause]:
    """`listed` says that a list of requirements follows the clauses."""
    state, references = message.state, References(message)
    overrides = message.quoting and (listed or message.wishes)
    asking = any(c.move in _QUESTIONS or _is_of_the_product(c, message) for c in message.clauses)
    asking = (
        asking
        and bool(state.browsing.discussed or message.makes(Move.ASK, Move.COMPARE))
        and bool(references.known)
    )
    for clause in message.clauses:
        move, options = clause.move, clause.having(Role.VALUE, Role.SIZE, Role.MEASURE)
        plain = len(options) == len(clause.said) > 0 and all(said.stance is Stance.WANT for said in options)
        place = all("ordinal" in mention.cues or not mention.key for mention in clause.mentions)
        if state.asking.variant and (place or (plain and move in (*WISHING, Move.TAKE))):
            clause = evolve(clause, move=Move.TAKE, moves={Move.TAKE: 1.0})
        elif move is Move.FIX and _amends(clause, message):
            clause = evolve(clause, move=Move.CHANGE, moves={Move.CHANGE: 1.0})
        elif move in WISHING and _is_order(clause) and references.products(evolve(clause, move=Move.TAKE)):
            clause = evolve(clause, move=Move.TAKE, moves={Move.TAKE: 1.0})
        elif _is_of_the_product(clause, message):
            clause = framer.again(clause, Move.ASK)
        elif asking and move in (*WISHING, Move.CHEAPER, Move.DEARER) and not clause.cued(*_REQUESTS):
            clause = evolve(clause, move=Move.CHAT, said=())  # "Nice stripes! How much is it?"
        elif _is_request(clause, references, asked=message.asked is not None):
            clause = framer.again(clause, Move.WANT)
        elif move is Move.TAKE and clause.cued("yes") and (state.offer or state.having(Status.CONTRADICTED)):
            clause = evolve(clause, move=Move.YES)  # "I'll go with that"
        elif move is Move.PICK and not picked(message):
            clause = framer.again(clause, Move.LIKE)
        elif overrides and (move is Move.UNDO or clause.cued("override", "relent", "retract")):
            # What a quoting shopper takes back is still true of the listing.
            yield evolve(clause, move=Move.OVERRIDE, said=())
            kept = tuple(said for said in clause.said if said.stance is not Stance.DROP)
            clause = evolve(clause, move=Move.WANT, said=kept)
        yield clause


def _amends(clause: Clause, message: Message) -> bool:
    """Whether a correction is of what was just put in the cart: its number, size or colour."""
    state, variants = message.state, clause.having(Role.COUNT, Role.SIZE, Role.MEASURE, Role.ITEM)
    variants += [said for said in clause.having(Role.VALUE) if "of color" in said.mentions[0].traits]
    plain = len(variants) == len(clause.said) and not any(said.stance is Stance.NOT for said in variants)
    return (
        bool(state.cart)
        and plain
        and (state.need().status is NeedStatus.MET or bool(clause.having(Role.COUNT)))
    )


def _is_order(clause: Clause) -> bool:
    """Whether a request names the cart, or opens with a word for buying what it names."""
    words = " ".join(mention.word for mention in clause.mentions[:5])
    named = any("name" in mention.traits or "shown" in mention.traits for mention in clause.mentions)
    orders = bool(_ORDERS.search(words)) and (named or clause.having(Role.SIZE))
    plain = all(said.stance in (Stance.WANT, Stance.NEW) for said in clause.said) and clause.having(Role.KIND)
    return bool(
        plain
        and (
            orders
            or (
                clause.cued("topic:adding")
                and any(m.word in ("cart", "trolley") for m in clause.mentions[1:])
            )
        )
    )


def _is_of_the_product(clause: Clause, message: Message) -> bool:
    """A question that may well be about the product under discussion is so: to answer it changes nothing."""
    browsing, asks = (
        message.state.browsing,
        message.text.rstrip().endswith("?") and clause.move is not Move.ASK,
    )
    least = _OF_NAMED if not message.state.wanted(CATEGORY) else _OF_DISCUSSED
    return (
        asks
        and bool(browsing.discussed)
        and clause.moves.get(Move.ASK, 0) > least * clause.moves[clause.move]
    )


def _is_request(clause: Clause, references: References, asked: bool) -> bool:
    """Whether a move on a product has no product, so that its words describe one to be found."""
    move, said = clause.move, [mention for each in clause.said for mention in each.mentions]
    if move in (Move.CHEAPER, Move.DEARER):
        return any(m.number and "ordinal" not in m.cues for m in clause.mentions) and clause.cued("currency")
    # A long answer to a question describes, though it has an "it" or a "chuck" in it.
    answers = (
        asked
        and len(clause.mentions) > _BRIEF
        and not clause.cued("take", "ordinal", "topic:basket", "question")
    )
    opens = (
        "topic:adding" in clause.mentions[0].topics
        or any(m.word == "the" for m in said[:1] if move is Move.TAKE)
        or any("topic:asking" in m.topics for m in clause.mentions[:4])
    )
    if answers and not opens and move in (Move.TAKE, Move.ASK, Move.LIKE) and not references.singled:
        return True
    if move not in (Move.TAKE, Move.SHOW, Move.LIKE, Move.REJECT) and (
        move is not Move.ASK or references.known
    ):
        return False
    if clause.having(*VALUES) and not (clause.having(Role.ITEM) or clause.cued(*_POINTING)):
        return True
    spare = len(describing(clause.mentions)) > len(describing(said)) and clause.moves[move] < _DOUBTFUL
    return spare or bool(describing(said) and not references.products(clause))
