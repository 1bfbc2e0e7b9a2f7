"""The reader: one message to acts, through tokens, units, clauses and stances."""

from collections.abc import Sequence
from string import ascii_lowercase

from attrs import evolve, frozen

from shopwalker.language import answers, clauses, scope
from shopwalker.language.amounts import SIZE, read_numbers
from shopwalker.language.complaints import extend_bans, hear_complaints, keep_bans
from shopwalker.language.grammar import english
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.message import Listed, Message
from shopwalker.language.moves import acts_of
from shopwalker.language.page import places, read_places
from shopwalker.language.senses import Cue, Stance
from shopwalker.language.settings import ReaderSettings
from shopwalker.language.spelling import Speller
from shopwalker.language.tagging import Tagger
from shopwalker.language.tokens import tokenise
from shopwalker.language.units import Clause, Kind
from shopwalker.state import Asked, Remark, State, Topic, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, TEXT
from shopwalker.state.words import key

_DESCRIBES_FROM = 3  # unclaimed words
_OF_PRODUCTS = ("look", "looks", "i like", "i love")  # said of what is shown, not of an option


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
                return self.read(option, evolve(message.state, question=Asked(BUDGET)))
            return Reading((answers.answer(message.asked, option.lower(), message),))
        acts = acts_of(message)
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
        for clause in parts:
            if Cue.ORDINAL in clause.cues or Cue.DETAILS in clause.cues:
                read_places(clause)
        read_numbers(parts, state, SIZE in vocabulary.attributes, self._settings)
        for clause in parts:
            clauses.link(clause)
        scope.assign(parts, schema)
        hear_complaints(parts, self._grammar.lists["complaints"])
        extend_bans(parts, state)
        keep_bans(parts, state)
        cues = set().union(*(clause.cues for clause in parts))
        known = vocabulary, self._lexicon, self._grammar, self._speller, self._settings
        message = Message(text, parts, cues, state, page, *known)
        _place_in_dialogue(message)
        return message


def _place_in_dialogue(message: Message) -> None:
    """Decide whether the message corrects what was said, or only adds to the picture."""
    mentions, state = message.mentions, message.state
    dropped = (mention for mention in mentions if mention.stance is Stance.DROP)
    if message.said(Cue.CHANGE) and any(m.kind is not Kind.WORD or message.holds(m) for m in dropped):
        message.cues.add(Cue.CORRECT)
    quoted = {m.attribute for m in mentions if m.kind is Kind.QUOTE} | {
        f.attribute for f in state.facts if f.quoted
    }
    message.quotes = bool(quoted - {CATEGORY} or (quoted and message.said(Cue.FRAME)))
    if message.quotes and mentions and message.said(Cue.RELENT, Cue.RETRACT, Cue.UNDO):
        message.cues.add(Cue.OVERRIDE)
    long_answer = state.question is not None and sum(m.kind is Kind.WORD for m in mentions) >= _DESCRIBES_FROM
    message.describes = not message.corrects and (message.quotes or long_answer)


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
    if question.attribute != BUDGET:
        same = [option for option in question.options if key(option) == said]
        # "18" is enough for "18v", unless "18w" is offered too.
        measured = [o for o in question.options if said and key(o).rstrip(f"{ascii_lowercase} ") == said]
        if same or len(measured) == 1:
            return (same or measured)[0]
    units = [unit for clause in message.clauses for unit in clause.units]
    ordinals = [unit for unit in units if Cue.ORDINAL in unit.cues and unit.sense.about != "cheapest"]
    verdicts = (Cue.SIMILAR, Cue.TAKE, Cue.PRICE, Cue.DETAILS, Cue.CHEAPER, Cue.DEARER, Cue.MORE)
    plain = all({unit.sense.before, unit.sense.after} <= {None, Stance.WANT, Stance.MAYBE} for unit in units)
    plain = plain and not any(unit.key.endswith(_OF_PRODUCTS) for unit in units)
    plain = plain and not any(unit.key in message.grammar.lists["auxiliaries"] for unit in units[:1])
    if len(ordinals) != 1 or message.mentions or message.said(*verdicts) or not plain:
        return None
    meant = places(ordinals[0], len(question.options))
    return question.options[meant[0]] if len(meant) == 1 else None


def _is_unsure(message: Message) -> bool:
    mentions = message.mentions
    unclaimed = sum(len(m.key.split()) for m in mentions if m.kind is Kind.WORD and m.attribute in (TEXT, ""))
    doubtful = any(m.kind is Kind.VALUE and m.stance is Stance.DENY for m in mentions)
    quoting = any(clause.listed for clause in message.clauses) or any(m.kind is Kind.QUOTE for m in mentions)
    return not quoting and (doubtful or unclaimed >= _DESCRIBES_FROM or 0 < unclaimed == len(mentions))
