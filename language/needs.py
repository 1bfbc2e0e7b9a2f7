"""Which need each wish of a message belongs to."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from shopwalker.language.labels import Move, Stance
from shopwalker.language.meanings import Wish, wishes_of
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Message
from shopwalker.language.wishes import Wishes
from shopwalker.state import DropNeed, Fact, FocusNeed, NeedStatus, OpenNeed, State, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import CATEGORY, FEATURE, TEXT

_SURELY_NEW = 0.75
_JOINERS = frozenset({"and", "or", "plus", "also", "then", "&", "/", "+"})
_ARTICLES = frozenset({"a", "an", "some", "the"})
_TERSE = 5  # words
_LEADING = frozenset({"article", "whichever", "also", "another"})


def akin(vocabulary: Vocabulary, one: str, other: str) -> bool:
    same = vocabulary.canonical(CATEGORY, one) == vocabulary.canonical(CATEGORY, other)
    return same or vocabulary.narrows(CATEGORY, one, other) or vocabulary.narrows(CATEGORY, other, one)


def _names(facts: Sequence[Fact], kind: str, vocabulary: Vocabulary) -> bool:
    return any(f.attribute == CATEGORY and f.wanted and akin(vocabulary, f.value, kind) for f in facts)


def set_aside(state: State, kind: str, vocabulary: Vocabulary) -> int | None:
    """The number of a need for this kind that is not in focus."""
    if _names(state.facts, kind, vocabulary):
        return None
    return next(
        (need.number for need in state.needs if _names(state.wishes(need).facts, kind, vocabulary)), None
    )


def on_wishes(message: Message) -> Iterator[ShopperAct]:
    state, vocabulary = message.state, message.vocabulary
    wishes = [wish for clause, said in message.wishes for wish in wishes_of(clause, said, message)]
    wishes = _with_heads(_within(wishes, message.settings.most_facts), message)
    wishes = [_given_up(wish, message) for wish in wishes]
    dropped: list[int | None] = []
    for wish in [wish for wish in wishes if wish.attribute == CATEGORY and not wish.wanted]:
        need = set_aside(state, wish.value, vocabulary)
        others = [other.value for other in wishes if other.wanted and other.attribute == CATEGORY]
        replaced = any(set_aside(state, other, vocabulary) is None for other in others)
        ends = len(state.needs) > 1 and not replaced and _names(state.facts, wish.value, vocabulary)
        if wish.stance in (Stance.DROP, Stance.NOT) and (need is not None or ends) and need not in dropped:
            wishes.remove(wish)
            dropped.append(need)
            yield DropNeed(need)
    facts, group, busy = state.facts, list[Wish](), bool(state.wanted(CATEGORY))
    busy = busy and not any(
        w.attribute == CATEGORY and not w.wanted and _names(facts, w.value, vocabulary) for w in wishes
    )
    for wish in wishes:
        if wish.attribute == CATEGORY and wish.wanted:
            need = set_aside(state, wish.value, vocabulary)
            need = None if need in dropped else need
            if need is not None or (busy and _opens(wish, group, message)):
                shared = _lead_in(group, wish, message)
                yield from Wishes(message, facts, group[:shared]).acts()
                yield OpenNeed() if need is None else FocusNeed(need)
                facts = () if need is None else state.wishes(state.need(need)).facts
                group = group[shared:]
            busy = True
        group.append(wish)
    yield from Wishes(message, facts, group).acts()


def _given_up(wish: Wish, message: Message) -> Wish:
    """ "I already have a lock" ends the need for one."""
    state, vocabulary = message.state, message.vocabulary
    needed = any(_names(state.wishes(need).facts, wish.value, vocabulary) for need in state.needs)
    had = any(m.word in ("already", "found") for m in wish.clause.mentions) and not wish.clause.cued(
        "request"
    )
    ends = wish.attribute == CATEGORY and wish.wanted and needed and had
    return evolve(wish, said=evolve(wish.said, stances={Stance.DROP: 1.0})) if ends else wish


def _within(wishes: list[Wish], most: int) -> list[Wish]:
    """Chatter must not use up the room for the values that come after it."""
    loose = [at for at, wish in enumerate(wishes) if wish.attribute in (FEATURE, TEXT)]
    surplus = set(loose[max(most // 2, 1) :])
    return [wish for at, wish in enumerate(wishes) if at not in surplus][:most]


def _with_heads(wishes: list[Wish], message: Message) -> list[Wish]:
    """Of kinds that are not set side by side, one is asked for: the others modify it or are talked about."""
    changed: dict[int, Wish] = {}
    head: Wish | None = None
    left = any(
        w.attribute == CATEGORY and not w.wanted and _names(message.state.facts, w.value, message.vocabulary)
        for w in wishes
    )
    for wish in (wish for wish in wishes if wish.attribute == CATEGORY and wish.wanted):
        between = message.text[head.said.end : wish.said.start].lower().split() if head else []
        listed = wish.stance in (Stance.OK, Stance.BACK) or _is_joined(between, wish) or between == [","]
        if wish.quoted:
            head = wish
        elif not ((head and listed) or left or _is_asked_for(wish, message)):
            changed[id(wish)] = evolve(wish, attribute=FEATURE, hint=len(wish.clause.mentions) > _TERSE)
        elif head and message.makes(Move.FIX) and _names(message.state.facts, head.value, message.vocabulary):
            changed[id(head)], head = evolve(head, attribute=TEXT, hint=True), wish
        elif head and (not between or (between[0] == "," and head.said.mentions[0].type is not Type.KIND)):
            changed[id(head)], head = evolve(head, attribute=FEATURE), wish
        elif head and not (listed or akin(message.vocabulary, head.value, wish.value)):
            ranks = [
                (_is_requested(w), min(message.lexicon.sold(w.value), 2), w.said.sure) for w in (head, wish)
            ]
            # A lid for a pan is wanted even where the shop has only pans.
            serves = between[0] == "for" and len(between) < 3 and head.said.mentions[0].type is Type.KIND
            later = not (head.quoted or serves) and (wish.clause.move is Move.FIX or ranks[1] > ranks[0])
            lost, head = (head, wish) if later else (wish, head)
            changed[id(lost)] = evolve(lost, attribute=TEXT, hint=True)
        else:
            head = wish
    if head and not (head.quoted or _is_requested(head) or message.state.wanted(CATEGORY)):
        before = [m for m in head.clause.mentions if m.start < head.said.start]
        odd = head.said.mentions[0].type is not Type.KIND and len(head.clause.mentions) > 2 * _TERSE
        owned = any("before:own" in m.cues for m in before[-1:]) and not message.cued("another", "request")
        told = odd or owned or (len(before) > _TERSE and _is_oblique(before[-3:]))
        changed[id(head)] = evolve(head, hint=told)  # a kind out of a story is a guess
    return [changed.get(id(wish), wish) for wish in wishes]


def _is_oblique(before: Sequence[Mention]) -> bool:
    return any(
        m.cues & {"before:own", "preposition", "for", "with"} or m.word in ("in", "on") for m in before
    )


def _is_requested(kind: Wish) -> bool:
    """Whether a kind is the object of a request: "I need a red …", but not "I need it for …"."""
    for mention in reversed([m for m in kind.clause.mentions if m.start < kind.said.start][-_TERSE - 2 :]):
        if "request" in mention.cues:
            return True
        if (
            mention.type is Type.WORD
            and mention.small
            and not (mention.cues & _LEADING or mention.word == "new")
        ):
            break
    return False


def _is_asked_for(kind: Wish, message: Message) -> bool:
    """A change of kind forgets much, so with one in hand it takes plain words to name another."""
    state, lexicon, clause, value = message.state, message.lexicon, kind.clause, kind.value
    held = [fact.value for fact in state.wanted(CATEGORY)]
    if (
        not held
        or message.asked == CATEGORY
        or any(_names(state.wishes(n).facts, value, message.vocabulary) for n in state.needs)
    ):
        return True
    known, words = (
        kind.said.mentions[0].type is Type.KIND,
        [m for c in message.clauses for m in c.mentions if m.key],
    )
    # "Mushrooms", where they are on the pizzas and not for sale.
    part = message.vocabulary.frequency(value) and not lexicon.sold(value) and any(map(lexicon.sold, held))
    if (
        any(
            not m.small and m.type is not Type.MEASURE
            for m in clause.beside(kind.said)
            if m.start == kind.said.end + 1
        )
        and len(words) > _TERSE
    ):
        return False  # "coffee brown"
    before = [m for m in clause.mentions if m.start < kind.said.start]
    if message.asked and _is_oblique(before[-2:]) and not _is_requested(kind):
        return False
    if known and len(before) <= _TERSE and all(map(message.is_guess, state.wanted(CATEGORY))):
        return True
    if not message.asked:
        return (known or len(words) <= 2 * _TERSE) and (
            not part or _is_requested(kind) or clause.cued("article", "also", "correct")
        )
    brief, theirs = (
        len(words) <= 2 * _TERSE,
        any(m.word in ("he", "she", "it", "they") for m in clause.mentions[:2]),
    )
    if (
        clause.move is Move.FIX
        or clause.cued("also", "instead")
        or (kind.stance is Stance.NEW and words[0].word in ("and", "plus", "now", "oh", "next"))
    ):
        return (known or brief) and (brief or _is_requested(kind) or clause.cued("instead"))
    if _is_requested(kind):
        return (known and not theirs and (brief or bool(lexicon.sold(value)))) or len(words) <= _TERSE
    plain = not any(m.word == "," for m in clause.mentions) or all(
        m.type is not Type.WORD or m.small for m in words
    )
    countable = value != kind.said.mentions[-1].key or words[0].word in ("a", "an") or len(words) < 3
    return (
        len(words) <= _TERSE
        and plain
        and countable
        and not part
        and (known or bool(lexicon.sold(value)))
        and not clause.cued("and")
    )


def _is_joined(between: Sequence[str], kind: Wish) -> bool:
    """Whether the words since one kind lead up to another: "and a red …", but not "plug and play …"."""
    joiners = [at for at, word in enumerate(between) if word.strip(",.") in _JOINERS or word[-1] in ",."]
    if not joiners or (kind.stance is not Stance.NEW and not {"or", "and", "/", "&"} & {*between[:2]}):
        return False
    after = between[joiners[-1] + 1 :]
    bare = len(after) < 2 or not _ARTICLES.isdisjoint(after) or kind.value.endswith("s")
    return bare and (not _JOINERS.isdisjoint(between) or kind.clause.cued("and", "also", "topic:further"))


def _opens(kind: Wish, group: Sequence[Wish], message: Message) -> bool:
    """Whether a kind is one more thing to shop for. Once a need is met, any other kind is."""
    state, vocabulary = message.state, message.vocabulary
    earlier = [wish.value for wish in group if wish.attribute == CATEGORY and wish.wanted]
    if any(
        akin(vocabulary, kind.value, other) for other in earlier or [f.value for f in state.wanted(CATEGORY)]
    ):
        return False
    met = state.need().status is NeedStatus.MET or message.makes(Move.TAKE)
    cued = (
        earlier
        or kind.clause.cued("and", "also", "topic:further")
        or kind.said.stances.get(Stance.NEW, 0) > _SURELY_NEW
    )
    return (kind.stance is Stance.NEW and bool(cued)) or (
        met and not earlier and kind.clause.move is not Move.FIX
    )


def _lead_in(group: Sequence[Wish], kind: Wish, message: Message) -> int:
    """Where the wishes that lead up to a kind begin: "… and | a small red lock"."""
    at, start = len(group), kind.said.start
    if not any(wish.attribute == CATEGORY for wish in group) and all(w.clause is kind.clause for w in group):
        return 0
    while at and group[at - 1].attribute != CATEGORY:
        if message.text[group[at - 1].said.end : start].strip():
            break
        at -= 1
        start = group[at].said.start
    return at
