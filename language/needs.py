"""Which need each wish of a message belongs to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from shopwalker.language.labels import OF_NEEDS, Move, Stance
from shopwalker.language.meanings import Wish, wishes_of
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.language.wishes import Wishes
from shopwalker.state import DropNeed, Fact, FocusNeed, NeedStatus, OpenNeed, State, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import CATEGORY, FEATURE, TEXT

# How likely a kind must be to replace another, which forgets much: when it is asked for, and when not.
_GUESS, _SURE_CHANGE = 0.4, 0.65
_NEAR = 6  # mentions before a kind that may ask for it
_WORDY = 1  # words that lookup does not know, beyond which a clause is a description
_LISTING = frozenset({"and", "or", "/", "&", "+"})


def _akin(vocabulary: Vocabulary, one: str, other: str) -> bool:
    same = vocabulary.canonical(CATEGORY, one) == vocabulary.canonical(CATEGORY, other)
    return same or vocabulary.narrows(CATEGORY, one, other) or vocabulary.narrows(CATEGORY, other, one)


def _names(facts: Sequence[Fact], kind: str, vocabulary: Vocabulary) -> bool:
    return any(f.attribute == CATEGORY and f.wanted and _akin(vocabulary, f.value, kind) for f in facts)


def set_aside(state: State, kind: str, vocabulary: Vocabulary) -> int | None:
    """The number of a need for this kind that is not in focus."""
    if len(state.needs) < 2 or _names(state.facts, kind, vocabulary):
        return None
    return next((n.number for n in state.needs if _names(state.wishes(n).facts, kind, vocabulary)), None)


def on_wishes(message: Message) -> Iterator[ShopperAct]:
    state, vocabulary = message.state, message.vocabulary
    wishes = [wish for clause, said in message.wishes for wish in wishes_of(clause, said, message)]
    wishes = _compounded(_within(wishes, message.settings.most_facts), message)
    wishes = _with_one_head([_as_part(wish, message) for wish in wishes], message)
    kinds = [wish for wish in wishes if wish.attribute == CATEGORY]
    replaced = any(kind.wanted and set_aside(state, kind.value, vocabulary) is None for kind in kinds)
    busy, dropped = bool(state.wanted(CATEGORY)), list[int | None]()
    for kind in (kind for kind in kinds if kind.stance in (Stance.DROP, Stance.NOT)):
        need, in_focus = set_aside(state, kind.value, vocabulary), _names(state.facts, kind.value, vocabulary)
        if need not in dropped and (need is not None or (in_focus and state.needs[1:] and not replaced)):
            wishes.remove(kind)
            dropped.append(need)
            yield DropNeed(need)
        busy = busy and not in_focus
    facts, group = state.facts, list[Wish]()
    for wish in wishes:
        if wish.attribute == CATEGORY and wish.wanted:
            need = set_aside(state, wish.value, vocabulary)
            if (need is not None and need not in dropped) or (busy and _opens(wish, group, message)):
                shared = _lead_in(group, wish, message)
                yield from Wishes(message, facts, group[:shared]).read()
                yield OpenNeed() if need is None else FocusNeed(need)
                facts, group = () if need is None else state.wishes(state.need(need)).facts, group[shared:]
            busy = True
        group.append(wish)
    yield from Wishes(message, facts, group).read()


def _within(wishes: list[Wish], most: int) -> list[Wish]:
    """Chatter must not use up the room for the values that come after it."""
    loose = [at for at, wish in enumerate(wishes) if wish.attribute in (FEATURE, TEXT)]
    surplus = set(loose[max(most // 2, 1) :])
    return [wish for at, wish in enumerate(wishes) if at not in surplus][:most]


def _compounded(wishes: list[Wish], message: Message) -> list[Wish]:
    """ "Food for my cat" is cat food, if the shop has such a kind."""
    for kind, other in pairwise(wishes):
        purpose = "for" in message.text[kind.said.end : other.said.start].lower().split()
        if kind.attribute == CATEGORY and kind.wanted and other.wanted and purpose:
            known = message.lexicon.kind(name := f"{other.said.mentions[-1].key} {kind.value}")
            if known and known.general and known.products:
                return [evolve(w, value=name) if w is kind else w for w in wishes]
    return wishes


def _as_part(wish: Wish, message: Message) -> Wish:
    """It takes plain words to change the kind. Without them, "with a belt" describes the dress in hand."""
    facts, said, clause = message.state.facts, wish.said, wish.clause
    held = message.state.wanted(CATEGORY) and not _names(facts, wish.value, message.vocabulary)
    if wish.attribute != CATEGORY or wish.quoted or not (wish.wanted and held):
        return wish
    before = [mention for mention in clause.mentions if mention.start < said.start][-_NEAR:]
    asked_for = any(m.cues & {"request", "also", "instead"} or "topic:further" in m.topics for m in before)
    if said.stance is Stance.BACK or (asked_for and said.sure > _GUESS):
        return wish
    leads = all(m.small or m.start >= clause.said[0].start for m in before) and said in clause.said[:3]
    leads = leads and not any(m.cues & {"preposition", "with", "comma"} for m in before[1:])
    wordy = sum(m.type is Type.WORD and not m.small for m in clause.mentions) > _WORDY
    mentioned = not message.lexicon.sold(wish.value) and message.vocabulary.frequency(wish.value)
    if wordy and (not leads or said.sure < _SURE_CHANGE):
        return evolve(wish, attribute=FEATURE, hint=True)
    describes = clause.move is Move.WANT and not clause.cued("request", "also")
    return evolve(wish, attribute=FEATURE) if describes and (mentioned or said.stance is Stance.MAYBE) else wish


def _with_one_head(wishes: list[Wish], message: Message) -> list[Wish]:
    """Of kinds that are not set side by side, the likeliest is asked for, and the others describe it."""
    kinds = [w for w in wishes if w.attribute == CATEGORY and w.wanted and w.stance not in OF_NEEDS]
    if not kinds or any(kind.quoted for kind in kinds):
        return wishes
    head = max(kinds, key=lambda kind: kind.said.sure + 0.2 * bool(message.lexicon.sold(kind.value)))

    def read(kind: Wish) -> Wish:
        between = message.text[min(kind.said.end, head.said.end) : max(kind.said.start, head.said.start)]
        listed = kind.stance is Stance.OK or between.strip() == "," or _LISTING & {*between.lower().split()[:2]}
        if kind is head or listed or _akin(message.vocabulary, kind.value, head.value):
            return kind
        return evolve(kind, attribute=TEXT if between.strip() else FEATURE)

    return [read(wish) if wish in kinds else wish for wish in wishes]


def _opens(kind: Wish, group: Sequence[Wish], message: Message) -> bool:
    """Whether a kind is one more thing to shop for. Once a need is met, any other kind is."""
    state, vocabulary = message.state, message.vocabulary
    earlier = [wish.value for wish in group if wish.attribute == CATEGORY and wish.wanted]
    if any(
        _akin(vocabulary, kind.value, old) for old in earlier or [f.value for f in state.wanted(CATEGORY)]
    ):
        return False
    if earlier and message.text[group[-1].said.end : kind.said.start].lower().split()[:1] == ["and"]:
        return True
    met = state.need().status is NeedStatus.MET or message.makes(Move.TAKE)
    return kind.stance is Stance.NEW or (met and not earlier and kind.clause.move is not Move.FIX)


def _lead_in(group: Sequence[Wish], kind: Wish, message: Message) -> int:
    """Where the wishes that lead up to a kind begin: "… and | a small red lock"."""
    at, start = len(group), kind.said.start
    if not any(wish.attribute == CATEGORY for wish in group) and all(w.clause is kind.clause for w in group):
        return 0
    while (
        at
        and group[at - 1].attribute != CATEGORY
        and not message.text[group[at - 1].said.end : start].strip()
    ):
        at -= 1
        start = group[at].said.start
    return at
