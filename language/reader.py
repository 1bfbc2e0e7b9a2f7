"""The reader: one message to acts, through tokens, mentions and a frame."""

from collections.abc import Sequence

from attrs import evolve, frozen

from shopwalker.language import answers
from shopwalker.language.cart import chosen_variant
from shopwalker.language.doubt import doubt
from shopwalker.language.framer import Framer
from shopwalker.language.labels import WISHING, Move
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.listing import split_list
from shopwalker.language.mentions import Mention, Type, find_mentions
from shopwalker.language.message import Listed, Message
from shopwalker.language.model import trained
from shopwalker.language.moves import SMALL_TALK, acts_of
from shopwalker.language.references import picked
from shopwalker.language.rules import overruled
from shopwalker.language.settings import ReaderSettings
from shopwalker.language.situation import in_dialogue, possible_moves, setting_of
from shopwalker.language.tokens import tokenise
from shopwalker.state import Asked, Remark, State, Topic, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY
from shopwalker.state.words import key

_UNKNOWN_WORDS = 3  # from which a second reader may do better
_SURE = 0.7
_BEFORE_LISTS = (*WISHING, Move.OVERRIDE, Move.RESTART, Move.BROWSE)


@frozen
class Reading:
    """`unsure`: the model was in doubt or knew few of the words, so a second reader may do better."""

    acts: tuple[ShopperAct, ...]
    unsure: bool = False


class Reader:
    """Holds nothing of any dialogue, so one reader serves all sessions and threads."""

    def __init__(self, vocabulary: Vocabulary, settings: ReaderSettings | None = None) -> None:
        self._settings = settings or ReaderSettings()
        self._lexicon = Lexicon(vocabulary, self._settings.repair_typos)

    def read(
        self,
        text: str,
        state: State | None = None,
        page: Sequence[Listed] = (),
        earlier: Sequence[Listed] = (),
    ) -> Reading:
        """`earlier` holds products that are off the page but still in mind, such as those in the cart."""
        state = state or State()
        message = self.framed(text, state, page, earlier)
        if pending := state.asking.variant:
            if any(key(choice) == key(text) for choice in pending.choices):
                return Reading((chosen_variant(pending, text),))
        elif message.asked and (option := answers.option_said(text, state)):
            return Reading((answers.answer(message.asked, option, message),))
        elif message.asked == BUDGET and (option := picked(message)):
            return self.read(option, evolve(state, question=Asked(BUDGET)))
        if unclear := doubt(message):
            return Reading((unclear,), unsure=True)
        acts = acts_of(message)
        return Reading(tuple(acts) or (Remark(Topic.NOT_UNDERSTOOD),), _is_unsure(message, bool(acts)))

    def framed(
        self, text: str, state: State, page: Sequence[Listed] = (), earlier: Sequence[Listed] = ()
    ) -> Message:
        vocabulary = self._lexicon.vocabulary
        # Looking for a damaged quote takes a search, so it waits until the shopper has quoted exactly.
        quotes = any(fact.quoted for fact in state.facts) or vocabulary.has_quote(text)
        tokens = tokenise(text, self._lexicon, vocabulary.find_quotes(text) if quotes else ())
        found = find_mentions(text, tokens, self._lexicon)
        mentions: Sequence[Mention] = in_dialogue(found, state, [*page, *earlier], vocabulary)
        quoted = {mention.attributes[0] for mention in found if mention.type is Type.QUOTE}
        quoted.update(fact.attribute for fact in state.facts if fact.quoted)
        mentions, listed = split_list(mentions, CATEGORY in quoted) if quoted else (mentions, [])
        framed = any(m.type is Type.QUOTE or m.cues & {"frame", "override"} for m in found)
        quoting = bool(quoted - {CATEGORY} or listed or (quoted and framed))
        message = Message(text, listed, state, page, earlier, self._lexicon, self._settings, quoting)
        if not any(map(self._is_known, mentions)):
            return message
        setting = setting_of(state, [*page, *earlier])
        framer = Framer(trained(), mentions, setting, possible_moves(setting, state, bool(page or earlier)))
        clauses = [*overruled(framer, evolve(message, clauses=framer.frame()), bool(listed)), *listed]
        clauses = [c for c in clauses if not listed or c.move in _BEFORE_LISTS]
        restarts = [at for at, clause in enumerate(clauses) if clause.move is Move.RESTART]
        if restarts:
            return evolve(
                message, clauses=clauses[restarts[-1] :], state=State(turn=state.turn), page=(), earlier=()
            )
        return evolve(message, clauses=clauses)

    def _is_known(self, mention: Mention) -> bool:
        word, speller = mention.key, self._lexicon.speller
        if mention.type is not Type.WORD or mention.small or mention.products:
            return mention.word not in ".,?:"
        return speller.frequency(word) > 0 or speller.is_word(mention.text) or any(map(str.isdigit, word))


def _is_unsure(message: Message, understood: bool) -> bool:
    if not understood or message.quoting:
        return not understood and any(map(str.isalnum, message.text))
    wishing = [clause for clause in message.clauses if clause.move in WISHING or clause.move is Move.CHAT]
    unknown = sum(m.unknown for clause in wishing for m in clause.mentions)
    known = sum(m.type is not Type.WORD for clause in wishing for m in clause.mentions)
    doubtful = any(said.stances[said.stance] < _SURE for _, said in message.wishes)
    return doubtful or unknown >= (_UNKNOWN_WORDS if known or message.makes(*SMALL_TALK) else 1)
