"""What is said of whole attributes, and short answers to whatever the engine has just asked."""

from collections.abc import Iterator

from shopwalker.language.message import Message
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.units import Clause, Kind, Unit
from shopwalker.language.withdrawals import brand_names
from shopwalker.state import (
    Bind,
    Decline,
    Demote,
    Exclude,
    Exhaust,
    Fact,
    Forget,
    Lift,
    Mode,
    Remark,
    Source,
    Status,
    Topic,
)
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, OPEN_QUESTION, TEXT


def on_attributes(message: Message, acts: list[ShopperAct]) -> Iterator[ShopperAct]:
    """Acts for the attributes that are named without a value: "any colour", "the fabric is a must"."""
    bound = {act.attribute for act in acts if isinstance(act, Bind)}
    for clause in message.clauses:
        for name in clause.mentions:
            if name.kind is Kind.NAME and name.attribute not in bound:
                yield from _on_attribute(name, clause, message)


def _on_attribute(name: Unit, clause: Clause, message: Message) -> Iterator[ShopperAct]:
    attribute, stance = name.attribute, name.stance
    held = message.state.wanted(attribute)
    turned_down = stance is Stance.BAN and Cue.THE in name.lead and attribute != BUDGET
    any_one = Cue.WHICHEVER in name.lead
    if Cue.EXHAUST in clause.cues:
        yield Exhaust(attribute)
    elif Cue.ANOTHER in name.lead:  # "a different colour", "I don't have a budget"
        yield _no_preference(attribute, message) if stance is Stance.OWN else Forget(attribute)
    elif turned_down:
        yield from (Exclude(attribute, fact.value, message.settings.ban) for fact in held)
    elif Cue.SAME in name.lead or (stance is Stance.MUST and name.cued and len(clause.mentions) == 1):
        yield from (_again(fact, message, stance is Stance.MUST) for fact in held)
    elif stance is Stance.MAYBE and name.cued and held and attribute != BUDGET and not any_one:
        yield from (Demote(attribute, fact.value, message.settings.hedged) for fact in held)
    elif _is_waived(name, clause, message):
        yield _no_preference(attribute, message)
        yield from brand_names(message) if attribute == BRAND else ()


def _is_waived(name: Unit, clause: Clause, message: Message) -> bool:
    alone = len(clause.mentions) == 1
    match name.stance:
        case Stance.ANY | Stance.DROP | Stance.RELAX:
            return True
        case Stance.BAN:  # "no particular brand", but not "the price is too high"
            return not clause.cues & {Cue.CHEAPER, Cue.DEARER}
        case Stance.MAYBE if name.cued and alone and clause.units[-1].sense.after:
            return True  # "the budget is flexible"
        case Stance.OKAY if Cue.THE not in name.lead:
            return True
    return (Cue.WHICHEVER in name.lead and not clause.question) or (
        alone and not name.cued and message.shrugs
    )


def _no_preference(attribute: str, message: Message) -> ShopperAct:
    if attribute == OPEN_QUESTION:
        return Remark(Topic.DEFLECTION)
    # Declining clears the slot, and no one who is shopping for boots means that of the boots.
    keeps = attribute == CATEGORY and message.state.wanted(CATEGORY)
    return Exhaust(attribute) if keeps else Decline(attribute)


def _again(fact: Fact, message: Message, must: bool) -> Bind:
    confidence = message.settings.must if must else fact.confidence
    kept = {"source": fact.source, "words": fact.words, "quoted": fact.quoted}
    return message.bind(fact.attribute, fact.value, confidence=confidence, mode=Mode.ADD, must=must, **kept)


def answer(attribute: str, value: str, message: Message, mode: Mode | None = None) -> Bind:
    if mode is None and attribute == CATEGORY and message.state.wanted(attribute):
        mode = Mode.NARROW  # the options were drawn from the products that already fit
    return message.bind(attribute, value, mode=mode, source=Source.ANSWERED)


def on_contradiction(message: Message, acts: list[ShopperAct]) -> Iterator[ShopperAct]:
    """ "Shall I include it now?" What the message says of the value itself comes before its yes or no."""
    settled = {(a.attribute, a.value) for a in acts if isinstance(a, Bind | Exclude | Forget | Lift)}
    loose = message.loose
    agrees = message.said(Cue.YES, Cue.RELENT) or loose & {Stance.OKAY, Stance.MUST}
    refuses = message.said(Cue.STAND_FIRM) or (
        not agrees and (_says_no(message) or message.said(Cue.RETRACT) or loose & {Stance.BAN, Stance.DROP})
    )
    for fact in message.state.having(Status.CONTRADICTED):
        if (fact.attribute, fact.value) in settled:
            continue
        if refuses:
            yield Exclude(fact.attribute, fact.value, message.settings.ban, Source.ANSWERED, message.text)
        elif agrees or Stance.ANY in loose:
            yield Lift(fact.attribute, fact.value)
            yield answer(fact.attribute, fact.value, message, fact.mode)


def _says_no(message: Message) -> bool:
    return any(Cue.NO in clause.cues and not clause.mentions for clause in message.clauses)


def on_question(message: Message) -> Iterator[ShopperAct]:
    """Acts for a message that names nothing itself, and so can only speak of the turn before."""
    state, asked = message.state, message.asked
    options = state.question.options if state.question else ()
    loose = message.loose
    latest = [
        f for f in state.wanted() if f.turn == state.turn and f.attribute not in (CATEGORY, TEXT, BUDGET)
    ]
    shrugs = message.shrugs or (not latest and Stance.RELAX in loose) or message.said(Cue.DEFLECT, Cue.SHRUG)
    takes_all = (len(options) == 1 and message.said(Cue.YES)) or (
        len(options) == 2 and message.said(Cue.BOTH)
    )
    if state.offer and message.said(Cue.YES, Cue.BOTH) and not message.said(Cue.MORE):
        yield answer(state.offer.attribute, state.offer.value, message, Mode.ADD)
    elif state.offer and _says_no(message) and not message.said(Cue.MORE):
        yield Forget(state.offer.attribute, state.offer.value)
    elif latest and Stance.RELAX in loose and not (asked and message.said(Cue.SHRUG)):
        yield Demote(latest[-1].attribute, latest[-1].value, message.settings.hedged)
    elif latest and Stance.MUST in loose:
        yield _again(latest[-1], message, must=True)
    elif asked and asked != BUDGET and takes_all:
        yield from (answer(asked, option.lower(), message) for option in options)
    elif message.said(Cue.DEFLECT) and asked in (None, OPEN_QUESTION):
        yield Remark(Topic.DEFLECTION)
    elif message.said(Cue.EXHAUST):
        yield from map(Exhaust, dict.fromkeys((asked or OPEN_QUESTION, OPEN_QUESTION)))
    elif asked and (shrugs or message.said(Cue.BOTH) or (_says_no(message) and not message.said(Cue.MORE))):
        # Having no more to say is not taking back what was said.
        stated = any(fact.source is not Source.PROFILE for fact in state.wanted(asked))
        yield Exhaust(asked) if stated or asked == OPEN_QUESTION else Decline(asked)
    elif asked == "audience" and not message.mentions and _for_oneself(message):
        yield Exhaust(asked)  # it is an answer, though it names no audience
    elif shrugs:
        yield Remark(Topic.DEFLECTION)


def _for_oneself(message: Message) -> bool:
    return any(clause.units[-1].key.split(" ")[-1] in ("me", "myself") for clause in message.clauses)
