"""Which need each wish of a message belongs to."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from shopwalker.language.labels import Move, Stance
from shopwalker.language.meanings import Wish, wishes_of
from shopwalker.language.message import Message
from shopwalker.language.wishes import Wishes
from shopwalker.state import DropNeed, Fact, FocusNeed, NeedStatus, OpenNeed, State, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import CATEGORY, FEATURE, TEXT

_SURELY_NEW = 0.75
_JOINERS = frozenset({"and", "or", "plus", "also", "then", "&", "/", "+"})
_ARTICLES = frozenset({"a", "an", "some", "the"})
_CHANGES_FROM = 0.6  # how sure of a kind the model must be before an answer to a question changes the product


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
    kinds = [w for w in wishes if w.attribute == CATEGORY and w.wanted]
    changed: dict[int, Wish] = {}
    head: Wish | None = None
    for wish in kinds:
        between = message.text[head.said.end : wish.said.start].lower().split() if head else []
        listed = wish.stance in (Stance.OK, Stance.BACK) or _is_joined(between, wish) or between == [","]
        # In a long answer to a question, a noun describes the product in hand.
        asks = wish.clause.cued("request", "also", "correct") or message.asked in (None, CATEGORY)
        unsure = (wish.said.sure < _CHANGES_FROM or not asks) and wish.stance is Stance.WANT
        unsure = unsure and wish.clause.move is Move.WANT
        # "Mushrooms", where they are on the pizzas and not for sale.
        part = message.vocabulary.frequency(wish.value) and not message.lexicon.sold(wish.value)
        part = part and wish.clause.move is Move.WANT and not wish.clause.cued("request", "article", "also")
        if wish.quoted:
            head = wish
        elif (
            not head
            and part
            and wish.stance is Stance.WANT
            and any(message.lexicon.sold(f.value) for f in message.state.wanted(CATEGORY))
        ):
            changed[id(wish)] = evolve(wish, attribute=FEATURE)
        elif not head and unsure and message.state.wanted(CATEGORY) and len(wish.clause.mentions) > 4:
            changed[id(wish)] = evolve(wish, attribute=TEXT, hint=True)
        elif head and message.makes(Move.FIX) and _names(message.state.facts, head.value, message.vocabulary):
            changed[id(head)], head = evolve(head, attribute=TEXT, hint=True), wish
        elif head and not between:
            changed[id(head)], head = evolve(head, attribute=FEATURE), wish
        elif head and not (listed or akin(message.vocabulary, head.value, wish.value)):
            ranks = [(min(message.lexicon.sold(each.value), 2), each.said.sure) for each in (head, wish)]
            later = not head.quoted and (wish.clause.move is Move.FIX or ranks[1] > ranks[0])
            lost, head = (head, wish) if later else (wish, head)
            changed[id(lost)] = evolve(lost, attribute=TEXT, hint=True)
        else:
            head = wish
    return [changed.get(id(wish), wish) for wish in wishes]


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
