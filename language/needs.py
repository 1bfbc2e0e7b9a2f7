"""Which need each wish of a message belongs to."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from shopwalker.language.heads import akin, headed, names
from shopwalker.language.labels import Move, Stance
from shopwalker.language.meanings import Wish, wishes_of
from shopwalker.language.message import Message
from shopwalker.language.wishes import Wishes
from shopwalker.state import DropNeed, FocusNeed, NeedStatus, OpenNeed, State, Survey, Vocabulary
from shopwalker.state.acts import ShopperAct
from shopwalker.state.schema import BUDGET, CATEGORY, FEATURE, TEXT

_TOTAL = frozenset({"total", "altogether", "combined"})


def set_aside(state: State, kind: str, vocabulary: Vocabulary) -> int | None:
    """The number of a need for this kind that is not in focus."""
    if len(state.needs) < 2 or names(state.facts, kind, vocabulary):
        return None
    return next((n.number for n in state.needs if names(state.wishes(n).facts, kind, vocabulary)), None)


def on_wishes(message: Message) -> Iterator[ShopperAct]:
    state, vocabulary = message.state, message.vocabulary
    wishes = [wish for clause, said in message.wishes for wish in wishes_of(clause, said, message)]
    wishes = headed(_within(wishes, message.settings.most_facts), message)
    surveyed = [act.kind for act in state.queries if isinstance(act, Survey) and act.kind]
    if wishes and surveyed and not state.wanted(CATEGORY) and not any(wish.asks_for_kind for wish in wishes):
        yield message.bind(CATEGORY, surveyed[0])  # they had asked about its range
    kinds = [wish for wish in wishes if wish.attribute == CATEGORY or not wish.wanted]
    replaced = any(kind.wanted and set_aside(state, kind.value, vocabulary) is None for kind in kinds)
    busy, dropped = bool(state.wanted(CATEGORY)), list[int | None]()
    for kind in (kind for kind in kinds if kind.value and kind.stance in (Stance.DROP, Stance.NOT)):
        need, in_focus = set_aside(state, kind.value, vocabulary), names(state.facts, kind.value, vocabulary)
        if need not in dropped and (need is not None or (in_focus and state.needs[1:] and not replaced)):
            wishes.remove(kind)
            dropped.append(need)
            yield DropNeed(need)
        busy = busy and not in_focus
    facts, group = state.facts, list[Wish]()
    # No one thing may cost more than all of them together.
    totals = [wish for wish in wishes if wish.attribute == BUDGET and _is_a_total(wish)]
    for wish in wishes:
        if wish.asks_for_kind:
            need = set_aside(state, wish.value, vocabulary)
            if (need is not None and need not in dropped) or (busy and _opens(wish, group, message)):
                shared = _lead_in(group, wish, message)
                later = [total for total in totals if shared and total not in group]
                yield from Wishes(message, facts, [*group[:shared], *later]).read()
                yield OpenNeed() if need is None else FocusNeed(need)
                facts, group = () if need is None else state.wishes(state.need(need)).facts, group[shared:]
                back = evolve(wish.said, stances={Stance.BACK: 1.0})  # it corrects nothing in that need
                wish = evolve(wish, clause=evolve(wish.clause, move=Move.WANT), said=back)
            busy = True
        group.append(wish)
    yield from Wishes(message, facts, group).read()


def _is_a_total(price: Wish) -> bool:
    clause, said = price.clause, price.said
    after = [mention for mention in clause.around(said) if mention.start >= said.end][:2]
    near = {mention.word for mention in (*clause.before(said, 4), *after)}
    return bool(near & {"both", "together"}) or any(m.word in _TOTAL for m in clause.around(said))


def _within(wishes: list[Wish], most: int) -> list[Wish]:
    """Chatter must not use up the room for the values that come after it."""
    loose = [at for at, wish in enumerate(wishes) if wish.attribute in (FEATURE, TEXT)]
    surplus = set(loose[max(most // 2, 1) :])
    return [wish for at, wish in enumerate(wishes) if at not in surplus][:most]


def _opens(kind: Wish, group: Sequence[Wish], message: Message) -> bool:
    """Whether a kind is one more thing to shop for. Once a need is met, any other kind is."""
    state, vocabulary = message.state, message.vocabulary
    earlier = [wish.value for wish in group if wish.asks_for_kind]
    met = state.need().status is NeedStatus.MET or message.makes(Move.TAKE)
    if any(akin(vocabulary, kind.value, old) for old in earlier or [f.value for f in state.wanted(CATEGORY)]):
        return met and not earlier and kind.stance is Stance.NEW
    if earlier and message.text[group[-1].said.end : kind.said.start].lower().split()[:1] == ["and"]:
        return True
    further = earlier or message.cued("also", "topic:further") or kind.clause.mentions[0].word == "and"
    return (kind.stance is Stance.NEW and bool(further)) or (
        met and not earlier and kind.clause.move is not Move.FIX
    )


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
