"""The reader: one message to acts, through tokens, mentions and a frame."""

from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from shopwalker.language import answers
from shopwalker.language.doubt import doubt
from shopwalker.language.frame import Clause, Framer
from shopwalker.language.labels import WISHING, Move, Role
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.listing import split_list
from shopwalker.language.mentions import Mention, Type, find_mentions
from shopwalker.language.message import Listed, Message
from shopwalker.language.model import trained
from shopwalker.language.moves import SMALL_TALK, acts_of, picked
from shopwalker.language.nouns import with_noun_phrases
from shopwalker.language.products import chosen_variant
from shopwalker.language.references import References, describing
from shopwalker.language.setting import in_dialogue, possible_moves, setting_of
from shopwalker.language.settings import ReaderSettings
from shopwalker.language.tokens import tokenise
from shopwalker.state import Asked, Remark, State, Status, Topic, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY
from shopwalker.state.words import key

_UNKNOWN_WORDS = 3  # from which a second reader may do better
_SURE, _DOUBTFUL = 0.7, 0.4
_BEFORE_LISTS = (*WISHING, Move.OVERRIDE, Move.RESTART, Move.BROWSE)
# Where the product that they name is not to be found, these are requests for one.
_OF_NAMED = (Move.TAKE, Move.SHOW, Move.LIKE, Move.ASK)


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
        vocabulary, grammar = self._lexicon.vocabulary, self._lexicon.grammar
        found = find_mentions(text, tokenise(text, self._lexicon), self._lexicon)
        mentions: Sequence[Mention] = in_dialogue(found, state, [*page, *earlier], vocabulary)
        quoted = {m.attributes[0] for m in found if m.type is Type.QUOTE} | {
            f.attribute for f in state.facts if f.quoted
        }
        mentions, listed = split_list(mentions, CATEGORY in quoted) if quoted else (mentions, [])
        framed = any(m.type is Type.QUOTE or m.cues & {"frame", "override"} for m in found)
        quoting = bool(quoted - {CATEGORY} or listed or (quoted and framed))
        message = Message(
            text, listed, state, page, earlier, vocabulary, self._lexicon, grammar, self._settings, quoting
        )
        if not any(map(self._is_known, mentions)):
            return message
        setting = setting_of(state, [*page, *earlier])
        framer = Framer(
            trained(), mentions, setting, possible_moves(mentions, setting, state, bool(page or earlier))
        )
        clauses = [*self._grounded(framer, evolve(message, clauses=framer.frame()), bool(listed)), *listed]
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

    def _grounded(self, framer: Framer, message: Message, listed: bool) -> Iterator[Clause]:
        """The frame, set right where the dialogue leaves its move nothing to apply to."""
        references, wishes = References(message), message.wishes or listed
        for clause in message.clauses:
            move = clause.move
            named = move in _OF_NAMED and describing([m for said in clause.said for m in said.mentions])
            used = {mention.start for said in clause.said for mention in said.mentions}
            spare = any(m.start not in used for m in describing(clause.mentions) if not m.small)
            if (spare and move in (Move.SHOW, Move.LIKE) and clause.moves[move] < _DOUBTFUL) or (
                named and not references.products(clause) and (move is not Move.ASK or not references.known)
            ):
                clause = framer.again(clause, Move.WANT)
            elif move is Move.TAKE and not named and clause.cued("yes") and _asks_yes_or_no(message.state):
                clause = evolve(clause, move=Move.YES)  # "I'll go with that"
            elif (
                move in (Move.CHEAPER, Move.DEARER)
                and clause.cued("currency", "at_most")
                and any(m.number for m in clause.mentions if "ordinal" not in m.cues)
            ):
                clause = framer.again(clause, Move.WANT)
            elif move is Move.PICK and not picked(message):
                clause = framer.again(clause, Move.LIKE)
            elif move in (*WISHING, Move.TAKE) and message.state.asking.variant and _names_variant(clause):
                clause = evolve(clause, move=Move.TAKE, moves={Move.TAKE: 1.0})
            elif (
                message.quoting
                and wishes
                and (move is Move.UNDO or clause.cued("override", "relent", "retract"))
            ):
                # What a quoting shopper takes back is still true of the listing.
                yield evolve(clause, move=Move.OVERRIDE, said=())
                clause = evolve(
                    clause, move=Move.WANT, said=tuple(s for s in clause.said if s.stance != "drop")
                )
            yield with_noun_phrases(clause, self._lexicon, not message.state.wanted(CATEGORY))


def _asks_yes_or_no(state: State) -> bool:
    return bool(state.offer or state.having(Status.CONTRADICTED))


def _names_variant(clause: Clause) -> bool:
    plain = all(
        said.role in (Role.VALUE, Role.SIZE, Role.MEASURE) and said.stance == "want" for said in clause.said
    )
    return bool(clause.said) and plain


def _is_unsure(message: Message, understood: bool) -> bool:
    if not understood or message.quoting:
        return not understood and any(map(str.isalnum, message.text))
    wishing = [clause for clause in message.clauses if clause.move in WISHING or clause.move is Move.CHAT]
    unknown = sum(m.type is Type.WORD and not m.small for clause in wishing for m in clause.mentions)
    known = sum(m.type is not Type.WORD for clause in wishing for m in clause.mentions)
    doubtful = any(next(iter(said.stances.values())) < _SURE for _, said in message.wishes)
    return (
        doubtful
        or unknown >= _UNKNOWN_WORDS
        or (unknown > 0 and not known and not message.makes(*SMALL_TALK))
    )
