"""Which need each wish of a message belongs to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import evolve

from shopwalker.language.frame import Said
from shopwalker.language.labels import WISHING, Move, Role, Stance
from shopwalker.language.meanings import Wish, wishes_of
from shopwalker.language.mentions import Type
from shopwalker.language.message import Message
from shopwalker.language.wishes import Wishes
from shopwalker.state import DropNeed, Fact, FocusNeed, NeedStatus, OpenNeed, State, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import CATEGORY, FEATURE, TEXT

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
    for wish in [wish for wish in wishes if wish.attribute == CATEGORY and not wish.wanted]:
        need = set_aside(state, wish.value, vocabulary)
        replaced = any(other.wanted and other.attribute == CATEGORY for other in wishes)
        ends = len(state.needs) > 1 and not replaced and _names(state.facts, wish.value, vocabulary)
        if wish.stance in (Stance.DROP, Stance.NOT) and (need is not None or ends):
            wishes.remove(wish)
            yield DropNeed(need)
    facts, group, busy = state.facts, list[Wish](), bool(state.wanted(CATEGORY))
    busy = busy and not any(
        w.attribute == CATEGORY and not w.wanted and _names(facts, w.value, vocabulary) for w in wishes
    )
    for wish in wishes:
        if wish.attribute == CATEGORY and wish.wanted:
            need = set_aside(state, wish.value, vocabulary)
            if need is not None or (busy and _opens(wish, group, message)):
                shared = _lead_in(group, wish, message)
                yield from Wishes(message, facts, group[:shared]).acts()
                yield OpenNeed() if need is None else FocusNeed(need)
                facts = () if need is None else state.wishes(state.need(need)).facts
                group = group[shared:]
            busy = True
        group.append(wish)
    yield from Wishes(message, facts, group).acts()


def _within(wishes: list[Wish], most: int) -> list[Wish]:
    """Chatter must not use up the room for the values that come after it."""
    loose = [at for at, wish in enumerate(wishes) if wish.attribute in (FEATURE, TEXT)]
    surplus = set(loose[max(most // 2, 1) :])
    return [wish for at, wish in enumerate(wishes) if at not in surplus][:most]


def _with_heads(wishes: list[Wish], message: Message) -> list[Wish]:
    """Of kinds that are not set side by side, one is asked for: the others modify it or are talked about."""
    kinds = [w for w in wishes if w.attribute == CATEGORY and w.wanted]
    if not (kinds or message.state.wanted(CATEGORY)):
        return _with_any_kind(wishes, message)
    changed: dict[int, Wish] = {}
    head: Wish | None = None
    for wish in kinds:
        between = message.text[head.said.end : wish.said.start].lower().split() if head else []
        listed = wish.stance not in (Stance.WANT, Stance.MUST) or {"or", "and", "/", "&"} & {*between[:2]}
        unsure = wish.said.sure < _CHANGES_FROM and wish.clause.move is Move.WANT and not listed
        if wish.quoted:
            head = wish
        elif not head and unsure and message.state.wanted(CATEGORY) and len(wish.clause.mentions) > 4:
            changed[id(wish)] = evolve(wish, attribute=TEXT, hint=True)
        elif head and message.makes(Move.FIX) and _names(message.state.facts, head.value, message.vocabulary):
            changed[id(head)], head = evolve(head, attribute=TEXT, hint=True), wish
        elif head and not between:
            changed[id(head)], head = evolve(head, attribute=FEATURE), wish
        elif head and not (listed or between == [","] or akin(message.vocabulary, head.value, wish.value)):
            later = not head.quoted and (wish.clause.move is Move.FIX or wish.said.sure > head.said.sure)
            lost, head = (head, wish) if later else (wish, head)
            changed[id(lost)] = evolve(lost, attribute=TEXT, hint=True)
        else:
            head = wish
    return [changed.get(id(wish), wish) for wish in wishes]


def _with_any_kind(wishes: list[Wish], message: Message) -> list[Wish]:
    """With nothing else asked for, they want a kind that they spoke of: "my gloves fell apart"."""
    for clause in (clause for clause in message.clauses if clause.move in WISHING and not clause.listed):
        taken = {m.start: wish for wish in wishes for m in wish.said.mentions}
        free = [
            m
            for m in clause.mentions
            if (m.type is Type.KIND or (m is clause.mentions[-1] and "sold" in m.traits)) and not m.small
        ]
        free = [
            m
            for m in free
            if m.start not in taken or (taken[m.start].wanted and taken[m.start].said.mentions == (m,))
        ]
        if free and not any(wish.attribute == CATEGORY for wish in wishes):
            head = next((a for a, b in pairwise(free) if message.text[a.end : b.start].strip()), free[-1])
            kind = Wish(clause, Said((head,), Role.KIND, 0.0, {Stance.WANT: 1.0}), CATEGORY, head.text)
            return [kind, *(wish for wish in wishes if wish is not taken.get(head.start))]
    return wishes


def _opens(kind: Wish, group: Sequence[Wish], message: Message) -> bool:
    """Whether a kind is one more thing to shop for. Once a need is met, any other kind is."""
    state, vocabulary = message.state, message.vocabulary
    earlier = [wish.value for wish in group if wish.attribute == CATEGORY and wish.wanted]
    if any(
        akin(vocabulary, kind.value, other) for other in earlier or [f.value for f in state.wanted(CATEGORY)]
    ):
        return False
    met = state.need().status is NeedStatus.MET or message.makes(Move.TAKE)
    return kind.stance is Stance.NEW or (met and not earlier and kind.clause.move is not Move.FIX)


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
