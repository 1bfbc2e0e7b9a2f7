"""The reader: one message to acts, through tokens, units, clauses and stances."""

from collections.abc import Sequence

from attrs import frozen

from shopwalker.language import answers, clauses, page, scope
from shopwalker.language.amounts import SIZE, read_numbers
from shopwalker.language.complaints import hear_complaints
from shopwalker.language.grammar import english
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.message import Listed, Message
from shopwalker.language.product import find_product, find_wearer
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.settings import ReaderSettings
from shopwalker.language.spelling import Speller
from shopwalker.language.tagging import Tagger
from shopwalker.language.tokens import tokenise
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
    State,
    Status,
    Topic,
    Undo,
    Vocabulary,
)  # fmt: skip
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, TEXT
from shopwalker.state.words import key

_DESCRIBES_FROM = 3  # unclaimed words
_REMARKS = {
    Cue.MORE: Topic.MORE,
    Cue.JUST_LOOKING: Topic.JUST_LOOKING,
    Cue.THANKS: Topic.THANKS,
    Cue.GREETING: Topic.GREETING,
    Cue.SMALL_TALK: Topic.SMALL_TALK,
    Cue.YES: Topic.SMALL_TALK,
}
_CHATTY = (
    Cue.MORE,
    Cue.EXHAUST,
    Cue.DEFLECT,
    Cue.SMALL_TALK,
    Cue.UNDO,
    Cue.STAND_FIRM,
    Cue.TAKE,
    Cue.RESTART,
    Cue.THANKS,
)


@frozen
class Reading:
    """`unsure` says that much of the message was claimed by no rule, so a second reader may do better."""

    acts: tuple[ShopperAct, ...]
    unsure: bool = False


class Reader:
    """Holds nothing of any dialogue, so one reader serves all sessions and threads."""

    def __init__(self, vocabulary: Vocabulary, settings: ReaderSettings | None = None) -> None:
        self._vocabulary = vocabulary
        self._settings = settings or ReaderSettings()
        self._grammar = english()
        self._speller = Speller(vocabulary, self._grammar.words, self._settings.repair_typos)
        self._lexicon = Lexicon(vocabulary, self._grammar, self._speller)
        self._tagger = Tagger(self._lexicon, self._grammar)

    def read(self, text: str, state: State | None = None, page: Sequence[Listed] = ()) -> Reading:
        message = self._parse(text, state or State(), page)
        if (option := _option_chosen(message)) is not None:
            assert message.asked
            if message.asked == BUDGET:
                return self.read(option, message.state)
            return Reading((answers.answer(message.asked, option.lower(), message),))
        acts = _acts(message)
        if not acts:
            return Reading((Remark(Topic.NOT_UNDERSTOOD),), unsure=bool(message.clauses))
        return Reading(tuple(dict.fromkeys(acts)), _is_unsure(message))

    def _parse(self, text: str, state: State, page: Sequence[Listed]) -> Message:
        vocabulary, schema = self._vocabulary, self._vocabulary.schema
        quotes = vocabulary.find_quotes(text)
        tokens = tokenise(text, quotes, self._grammar, self._speller)
        units = self._tagger.tag(text, tokens, state.question.attribute if state.question else None)
        restarts = [at for at, unit in enumerate(units) if Cue.RESTART in unit.cues]
        if restarts:
            units, state, page = units[restarts[-1] :], State(turn=state.turn), ()
        parts = clauses.split(units, schema)
        if quotes or any(fact.quoted for fact in state.facts):
            _read_as_listing(parts)
        read_numbers(parts, state, SIZE in vocabulary.attributes, self._settings)
        for clause in parts:
            clauses.link(clause)
        scope.assign(parts, schema)
        hear_complaints(parts, self._grammar.lists["complaints"])
        cues = set().union(*(clause.cues for clause in parts))
        message = Message(
            text,
            parts,
            cues,
            state,
            page,
            vocabulary,
            self._lexicon,
            self._grammar,
            self._speller,
            self._settings,
        )
        words = sum(mention.kind is Kind.WORD for mention in message.mentions)
        lines = [quote.attribute for quote in quotes] + [
            fact.attribute for fact in state.facts if fact.quoted
        ]
        message.quotes = any(attribute != CATEGORY for attribute in lines) or bool(
            lines and Cue.FRAME in cues
        )
        if message.quotes and message.said(Cue.RELENT, Cue.RETRACT, Cue.UNDO) and message.mentions:
            cues.add(Cue.OVERRIDE)
        long_answer = words >= _DESCRIBES_FROM and state.question is not None
        message.describes = not message.corrects and (message.quotes or long_answer)
        return message


def _read_as_listing(parts: list[Clause]) -> None:
    """A shopper who quotes listings quotes short lines too, and "No closure" among them negates nothing."""
    for clause in parts:
        if clause.listed and not any(unit.kind is Kind.QUOTE for unit in clause.units):
            for unit in clause.units:
                if unit.kind is Kind.CUE and not unit.cues & {Cue.CURRENCY, Cue.ABOUT}:
                    unit.become(Kind.CUE)
                elif unit.attribute == BRAND:
                    unit.become(Kind.WORD)
            clause.cues.clear()


def _option_chosen(message: Message) -> str | None:
    """The option that the message repeats, or points at with nothing but an ordinal."""
    question = message.state.question
    if not question or not question.options:
        return None
    said = key(message.text)
    if question.attribute != BUDGET and (same := [o for o in question.options if key(o) == said]):
        return same[0]
    units = [unit for clause in message.clauses for unit in clause.units]
    ordinals = [unit for unit in units if Cue.ORDINAL in unit.cues and unit.sense.about != "cheapest"]
    verdicts = (Cue.SIMILAR, Cue.TAKE, Cue.PRICE, Cue.DETAILS, Cue.CHEAPER, Cue.DEARER, Cue.MORE)
    plain = all({unit.sense.before, unit.sense.after} <= {None, Stance.WANT, Stance.MAYBE} for unit in units)
    if len(ordinals) != 1 or message.mentions or message.said(*verdicts) or not plain:
        return None
    index = page.place(ordinals[0], len(question.options))
    return None if index is None else question.options[index]


def _acts(message: Message) -> list[ShopperAct]:
    contradicted = message.state.having(Status.CONTRADICTED)
    remarks = [*page.on_shop(message), *page.on_page(message)]
    if not remarks and _turns_page_down(message):
        message.cues.add(Cue.MORE)
    _mute_chatter(message, chatty=bool(remarks))
    find_product(message)
    find_wearer(message)
    gather_words(message)
    changes = Wishes(message).acts()
    changes += answers.on_contradiction(message, changes)
    changes = [*answers.on_attributes(message, changes), *changes]
    if not changes and not remarks:
        if not message.said(Cue.RETRACT, Cue.UNDO, Cue.STAND_FIRM, Cue.RESTART, Cue.OVERRIDE):
            remarks += answers.on_question(message)
        elif message.said(Cue.RETRACT, Cue.STAND_FIRM) and not message.said(
            Cue.RESTART, Cue.OVERRIDE, Cue.MORE
        ):
            message.cues.add(Cue.UNDO)
    moves: list[ShopperAct] = []
    if message.said(Cue.RESTART):
        moves.append(Restart())
    elif message.said(Cue.OVERRIDE):
        moves.append(OverrideReset())
    elif message.said(Cue.UNDO) and not (contradicted and changes):
        moves.append(Undo())
    elif _changes_mind(message, changes):
        moves.append(Reconsider())
    acts = [*moves, *changes, *remarks]
    topics = [topic for cue, topic in _REMARKS.items() if cue in message.cues]
    kept = [topic for topic in topics if topic in (Topic.MORE, Topic.JUST_LOOKING)]
    return acts + [Remark(topic) for topic in (kept if acts else kept or topics[:1])]


def _turns_page_down(message: Message) -> bool:
    """Any negation that speaks of the page, or of nothing, while there is no other question to answer."""
    negative = {Stance.BAN, Stance.DENY}
    for clause in message.clauses:
        negates = any({unit.sense.before, unit.sense.after} & negative for unit in clause.units)
        bare = not any(
            mention.kind is not Kind.WORD or mention.stance is Stance.BAN for mention in clause.mentions
        )
        unasked = not (message.asked or message.state.offer or message.state.having(Status.CONTRADICTED))
        alone = unasked and not message.mentions and bool(message.state.turn)
        if negates and ((Cue.THOSE in clause.cues and bare) or alone):
            return not (alone and message.said(Cue.EXHAUST, Cue.RETRACT, Cue.THANKS, Cue.UNDO))
    return False


def _mute_chatter(message: Message, chatty: bool) -> None:
    """Around a verdict, a shrug or an aside, only the clauses that plainly ask for something count."""
    shrugs = any(
        Stance.ANY in clause.loose or (message.asked and Stance.OKAY in clause.loose)
        for clause in message.clauses
    )
    if not (chatty or shrugs or message.said(*_CHATTY)):
        return
    for clause in message.clauses:
        mentions = clause.mentions
        firm = [m for m in mentions if m.kind is not Kind.WORD and m.stance not in (Stance.OWN, Stance.DENY)]
        if message.said(Cue.SMALL_TALK) and len(firm) < len(mentions):
            firm = [mention for mention in firm if mention.cued or mention is clause.units[0]]
        polite = not (shrugs or chatty or message.said(Cue.MORE, Cue.UNDO, Cue.STAND_FIRM, Cue.TAKE))
        bare = polite and not any(mention.lead & {Cue.FILLER, Cue.THE} for mention in mentions)
        asks = clause.cues & {Cue.REQUEST, Cue.WITH} or any(_plainly_banned(m, clause) for m in mentions)
        if not (firm or asks or (bare and Cue.SUBJECT not in clause.cues)):
            clause.mute()
    if message.said(Cue.UNDO):
        for mention in message.mentions:
            mention.stance = mention.stance if mention.cued and mention.wanted else Stance.SKIP


def _plainly_banned(mention: Unit, clause: Clause) -> bool:
    return mention.stance is Stance.BAN and mention is clause.units[-1] and Cue.FILLER not in mention.lead


def _changes_mind(message: Message, changes: list[ShopperAct]) -> bool:
    state = message.state
    bound = {(act.attribute, act.value) for act in changes if isinstance(act, Bind)}
    for act in changes:
        if isinstance(act, Bind) and act.mode is Mode.REPLACE and act.attribute != BUDGET:
            replaced = (
                fact for fact in state.wanted(act.attribute) if (act.attribute, fact.value) not in bound
            )
            if any(fact.status is Status.HARD or fact.attribute == CATEGORY for fact in replaced):
                return True
        elif isinstance(act, Forget | Exclude) and state.fact(act.attribute, act.value or "").wanted:
            return True
    stated = any(not isinstance(act, Bind) or act.attribute != TEXT for act in changes)
    return stated and message.corrects and state.turn > 0


def _is_unsure(message: Message) -> bool:
    mentions = message.mentions
    unclaimed = sum(len(m.key.split()) for m in mentions if m.kind is Kind.WORD and m.attribute in (TEXT, ""))
    doubtful = any(m.kind is Kind.VALUE and m.stance is Stance.DENY for m in mentions)
    quoting = any(clause.listed for clause in message.clauses) or any(m.kind is Kind.QUOTE for m in mentions)
    return not quoting and (doubtful or unclaimed >= _DESCRIBES_FROM or 0 < unclaimed == len(mentions))
