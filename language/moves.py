"""A parsed message as a whole: the move that it makes, and all its acts in the order they must run."""

from shopwalker.language import answers, page
from shopwalker.language.message import Message
from shopwalker.language.product import find_product, find_wearer
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.units import Clause, Kind, Unit
from shopwalker.language.wishes import Wishes
from shopwalker.language.wording import gather_words
from shopwalker.state import (
    Bind,
    Exclude,
    Forget,
    Mode,
    OverrideReset,
    Reconsider,
    Remark,
    Restart,
    Status,
    Topic,
    Undo,
)
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY

_ALWAYS_NOTED = {Cue.MORE: Topic.MORE, Cue.JUST_LOOKING: Topic.JUST_LOOKING}
_NOTED_ALONE = {
    Cue.FAREWELL: Topic.FAREWELL,
    Cue.THANKS: Topic.THANKS,
    Cue.GREETING: Topic.GREETING,
    Cue.SMALL_TALK: Topic.SMALL_TALK,
    Cue.YES: Topic.SMALL_TALK,
}
_VERDICTS = (Cue.MORE, Cue.UNDO, Cue.STAND_FIRM, Cue.TAKE, Cue.DEFLECT, Cue.SHRUG)
_ASIDES = (Cue.EXHAUST, Cue.SMALL_TALK, Cue.RESTART, Cue.THANKS)


def acts_of(message: Message) -> list[ShopperAct]:
    remarks = [*page.on_shop(message), *page.on_page(message)]
    if not remarks and _turns_page_down(message):
        message.cues.add(Cue.MORE)
    verdict = bool(remarks) or message.said(*_VERDICTS) or message.shrugs
    if verdict or message.said(*_ASIDES):
        _mute_chatter(message, verdict)
    find_product(message)
    find_wearer(message)
    gather_words(message)
    changes = Wishes(message).acts()
    changes += answers.on_contradiction(message, changes)
    changes = [*answers.on_attributes(message, changes), *changes]
    acts = [*_move(message, changes, bool(remarks)), *changes, *remarks]
    acts = acts or list(answers.on_question(message))
    acts += [Remark(topic) for cue, topic in _ALWAYS_NOTED.items() if cue in message.cues]
    if not acts:
        acts += [Remark(topic) for cue, topic in _NOTED_ALONE.items() if cue in message.cues][:1]
    return acts


def _move(message: Message, changes: list[ShopperAct], remarks: bool) -> list[ShopperAct]:
    if message.said(Cue.RESTART):
        return [Restart()]
    if message.said(Cue.OVERRIDE):
        return [OverrideReset()]
    # "Scratch that" with nothing in its place takes the last message back.
    retracts = message.said(Cue.RETRACT, Cue.STAND_FIRM) and not (
        changes or remarks or message.said(Cue.MORE)
    )
    settles = changes and message.state.having(Status.CONTRADICTED)
    if retracts or (message.said(Cue.UNDO) and not settles):
        return [Undo()]
    return [Reconsider()] if _changes_mind(message, changes) else []


def _changes_mind(message: Message, changes: list[ShopperAct]) -> bool:
    state = message.state
    bound = {(act.attribute, act.value) for act in changes if isinstance(act, Bind)}
    for act in changes:
        if isinstance(act, Bind) and act.mode is Mode.REPLACE and act.attribute != BUDGET:
            replaced = (f for f in state.wanted(act.attribute) if (act.attribute, f.value) not in bound)
            if any(fact.status is Status.HARD or fact.attribute == CATEGORY for fact in replaced):
                return True
        elif isinstance(act, Forget | Exclude) and state.fact(act.attribute, act.value or "").wanted:
            return True
    stated = message.said(Cue.MEANT, Cue.INSTEAD, Cue.RETRACT, Cue.RELENT) or not message.said(Cue.SMALL_TALK)
    return bool(changes) and stated and message.corrects and state.turn > 0


def _turns_page_down(message: Message) -> bool:
    """Any negation that speaks of the page, or of nothing while there is no question to answer."""
    state = message.state
    unasked = not (message.asked or state.offer or state.having(Status.CONTRADICTED))
    alone = unasked and not message.mentions and state.turn > 0
    alone = alone and not message.said(Cue.EXHAUST, Cue.RETRACT, Cue.THANKS, Cue.UNDO, Cue.SMALL_TALK)
    for clause in message.clauses:
        if alone or Cue.THOSE in clause.cues:
            stances = {stance for unit in clause.units for stance in (unit.sense.before, unit.sense.after)}
            names = any(m.kind is not Kind.WORD and m.stance is not Stance.OWN for m in clause.mentions)
            if stances & {Stance.BAN, Stance.DENY} and not names:
                return True
    return False


def _mute_chatter(message: Message, verdict: bool) -> None:
    """Around a verdict, a shrug or an aside, only the clauses that plainly ask for something count."""
    for clause in message.clauses:
        mentions = clause.mentions
        firm = [m for m in mentions if m.kind is not Kind.WORD and m.stance not in (Stance.OWN, Stance.DENY)]
        if message.said(Cue.SMALL_TALK) and len(firm) < len(mentions):
            firm = [mention for mention in firm if mention.cued or mention is clause.units[0]]
        asks = clause.cues & {Cue.REQUEST, Cue.WITH} or any(_plainly_banned(m, clause) for m in mentions)
        gift = any(Cue.PERSON in m.cues and Cue.FOR in m.lead for m in mentions)
        # "For my sister, no idea what"
        asks = asks or (gift and not message.said(Cue.MORE) and not message.state.wanted(CATEGORY))
        talk = clause.cues & {Cue.SUBJECT, Cue.SMALL_TALK} or any(
            m.lead & {Cue.FILLER, Cue.THE} for m in mentions
        )
        if not (firm or asks) and (verdict or talk):
            clause.mute()
    if message.said(Cue.UNDO):
        for mention in message.mentions:
            mention.stance = mention.stance if mention.cued and mention.wanted else Stance.SKIP


def _plainly_banned(mention: Unit, clause: Clause) -> bool:
    return mention.stance is Stance.BAN and mention is clause.units[-1] and Cue.FILLER not in mention.lead
