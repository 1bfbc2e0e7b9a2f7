"""Short answers, which can only speak of the turn before."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from shopwalker.language.cart import chosen_variant
from shopwalker.language.labels import Move
from shopwalker.language.message import Message
from shopwalker.state import (
    Bind,
    Decline,
    Demote,
    Exclude,
    Exhaust,
    FocusNeed,
    Forget,
    Lift,
    Mode,
    NeedStatus,
    Remark,
    Source,
    State,
    Status,
    Topic,
)
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

ANSWERS = (Move.YES, Move.NO, Move.BOTH, Move.SHRUG, Move.DEFER, Move.ENOUGH, Move.INSIST, Move.SOFTEN)


def option_said(text: str, state: State) -> str | None:
    """The option that a message repeats. "18" is enough for "18v", unless "18w" is offered too."""
    if not state.question or state.question.attribute == BUDGET or not (said := key(text)):
        return None
    same = [option for option in state.question.options if key(option) == said]
    measured = [
        option for option in state.question.options if key(option).rstrip(f"{ascii_lowercase} ") == said
    ]
    return (same or measured)[0] if same or len(measured) == 1 else None


def answer(attribute: str, value: str, message: Message, mode: Mode | None = None) -> Bind:
    if mode is None and attribute == CATEGORY and message.state.wanted(attribute):
        mode = Mode.NARROW  # the options were drawn from the products that already fit
    return message.bind(attribute, value.lower(), mode=mode, source=Source.ANSWERED)


def on_to_next(state: State) -> Sequence[ShopperAct]:
    return [FocusNeed(need.number) for need in state.needs if need.status is NeedStatus.WAITING][:1]


def on_answer(move: Move, message: Message, others: Sequence[ShopperAct]) -> Iterator[ShopperAct]:
    """`others` are the acts of the rest of the message, which come before its yes or no."""
    state, agrees = message.state, move in (Move.YES, Move.BOTH, Move.SHRUG, Move.INSIST)
    settled = {(a.attribute, a.value) for a in others if isinstance(a, Bind | Exclude | Forget | Lift)}
    if contradicted := state.having(Status.CONTRADICTED):
        for fact in (f for f in contradicted if (f.attribute, f.value) not in settled):
            if agrees:
                yield from (
                    Lift(fact.attribute, fact.value),
                    answer(fact.attribute, fact.value, message, fact.mode),
                )
            elif move is Move.NO:
                yield Exclude(fact.attribute, fact.value, message.settings.ban, Source.ANSWERED, message.text)
    elif state.offer and move in (Move.YES, Move.BOTH):
        yield answer(state.offer.attribute, state.offer.value, message, Mode.ADD)
    elif state.offer and move is Move.NO:
        yield Forget(state.offer.attribute, state.offer.value)
    elif state.asking.variant and move is Move.YES and len(state.asking.variant.choices) == 1:
        yield chosen_variant(state.asking.variant, state.asking.variant.choices[0])
    elif (
        move is Move.YES
        and not (others or message.asked or state.asking.variant)
        and state.need().status is NeedStatus.MET
    ):
        yield from on_to_next(state) or [Remark(Topic.SMALL_TALK)]
    elif state.asking.variant and move in (Move.YES, Move.NO):
        yield Remark(Topic.SMALL_TALK)
    elif not any(getattr(act, "attribute", None) == message.asked for act in others if message.asked):
        yield from _on_question(move, message, alone=not others)


def _on_question(move: Move, message: Message, alone: bool) -> Iterator[ShopperAct]:
    state, asked = message.state, message.asked
    options = state.question.options if state.question and asked != BUDGET else ()
    latest = [
        f for f in state.wanted() if f.turn == state.turn and f.attribute not in (CATEGORY, TEXT, BUDGET)
    ]
    if move in (Move.INSIST, Move.SOFTEN) and latest and alone:
        fact = latest[-1]
        softened = Demote(fact.attribute, fact.value, message.settings.hedged)
        yield softened if move is Move.SOFTEN else message.repeat(fact, must=True)
    elif asked and (move, len(options)) in ((Move.YES, 1), (Move.BOTH, 2)):
        yield from (answer(asked, option, message) for option in options)
    elif move in (Move.YES, Move.INSIST) or (not alone and move in (Move.NO, Move.SOFTEN)):
        yield from [Remark(Topic.SMALL_TALK)] * alone
    elif move is Move.ENOUGH and state.cart and not asked:
        yield Remark(Topic.CART)
    elif move is Move.ENOUGH and asked == "audience":
        yield Exhaust(asked)  # "for me" is an answer, though it names no audience
    elif move is Move.ENOUGH:
        named = [m.attributes[0] for clause in message.clauses for m in clause.mentions if m.type == "name"]
        yield from map(Exhaust, named[:1] or dict.fromkeys((asked or OPEN_QUESTION, OPEN_QUESTION)))
    elif asked and not (move is Move.DEFER and asked == OPEN_QUESTION):
        # Having no more to say is not taking back what was said.
        stated = any(fact.source is not Source.PROFILE for fact in state.wanted(asked))
        yield Exhaust(asked) if stated or asked == OPEN_QUESTION else Decline(asked)
    elif alone:
        yield Remark(Topic.MORE if move is Move.NO and state.browsing.page else Topic.DEFLECTION)
