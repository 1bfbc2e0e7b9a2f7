"""Which of the kinds in a message is asked for. The others describe it, or the kind in hand."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from shopwalker.language.labels import OF_NEEDS, Move, Role, Stance
from shopwalker.language.meanings import AUDIENCE, Wish, wishes_of
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Message
from shopwalker.state import Fact, Status, Vocabulary
from shopwalker.state.kinds import GENERAL
from shopwalker.state.schema import CATEGORY, FEATURE, OPEN_QUESTION, TEXT
from shopwalker.state.words import key

# How likely a kind must be to replace another, which forgets much: when it is asked for, and when not.
_GUESS, _SURE_CHANGE = 0.4, 0.65
_NEAR = 6  # mentions before a kind that may ask for it
_OWNING = frozenset({"my", "our", "his", "her", "their"})
_LISTING = frozenset({"and", "or", "/", "&", "+"})


def akin(vocabulary: Vocabulary, one: str, other: str) -> bool:
    same = vocabulary.canonical(CATEGORY, one) == vocabulary.canonical(CATEGORY, other)
    return same or vocabulary.narrows(CATEGORY, one, other) or vocabulary.narrows(CATEGORY, other, one)


def names(facts: Sequence[Fact], kind: str, vocabulary: Vocabulary) -> bool:
    return any(f.attribute == CATEGORY and f.wanted and akin(vocabulary, f.value, kind) for f in facts)


def headed(wishes: list[Wish], message: Message) -> list[Wish]:
    if message.quoting:
        return wishes
    held, sold = message.state.wanted(CATEGORY), message.lexicon.sold
    wishes = [wish for wish in wishes if not (wishes[1:] and _only_holds(wish, message))]
    kept = any(f.status is Status.HARD and (sold(f.value) or not message.makes(Move.FIX)) for f in held)
    kept = kept and not message.cued("instead")
    if held and not sold(held[0].value) and message.page and _is_a_noun(wishes):
        wishes = [evolve(wishes[0], attribute=CATEGORY)]  # after "we have none", one tries another
    elif held and (accessory := _for_it(wishes, message)):
        others = (wish for wish in wishes if wish is not accessory)
        purpose = evolve(accessory, attribute=TEXT, value=held[0].value.split()[-1])
        named = f"{purpose.value} {accessory.value}"
        return [evolve(accessory, value=named) if sold(named) else accessory, purpose, *others]
    elif sibling := _sibling(wishes, message):
        return [evolve(wishes[0], attribute=CATEGORY, value=sibling, hint=False)]
    elif not (kept or any(wish.asks_for_kind for wish in wishes)):
        wishes = list(_with_a_kind(wishes, message))
    wishes = _sharing_a_head(_last_of_keywords(wishes, message), message)
    wishes = [_checked(_compounded(w, wishes, message), message) if w.asks_for_kind else w for w in wishes]
    kinds = [wish for wish in wishes if wish.asks_for_kind and wish.stance not in OF_NEEDS]

    def likelihood(kind: Wish) -> float:
        return kind.said.sure + 0.2 * bool(message.lexicon.sold(kind.value))

    head = max(reversed(kinds), key=likelihood, default=None)
    return [_beside(head, wish, message) if head and wish in kinds else wish for wish in wishes]


def _before(wish: Wish) -> list[Mention]:
    return wish.clause.before(wish.said, _NEAR)


def _only_holds(wish: Wish, message: Message) -> bool:
    """ "A bottle of wine" asks for no bottle."""
    of = wish.attribute == CATEGORY and any(mention.word == "of" for mention in wish.clause.after(wish.said))
    return of and key(wish.value) in message.grammar.lists["holders"]


def _is_a_noun(wishes: Sequence[Wish]) -> bool:
    alone = len(wishes) == 1 and wishes[0].wanted and wishes[0].attribute == FEATURE and wishes[0].clause.bare
    return alone and all(
        m.type in (Type.WORD, Type.KIND) and m.text.isalpha() for m in wishes[0].said.mentions
    )


def _for_it(wishes: Sequence[Wish], message: Message) -> Wish | None:
    """In "a bag for it", the thing in hand becomes what another is for."""
    for wish in (wish for wish in wishes if wish.asks_for_kind and message.lexicon.sold(wish.value)):
        after = message.lowered[wish.said.end :].replace("?", " ").split()[:2]
        if after in (["for", "it"], ["for", "them"]) and not names(
            message.state.facts, wish.value, message.vocabulary
        ):
            return wish
    return None


def _sibling(wishes: Sequence[Wish], message: Message) -> str | None:
    """After "apple juice", "I meant orange" corrects the first word of the kind."""
    if len(wishes) != 1 or not wishes[0].wanted or wishes[0].clause.move is not Move.FIX:
        return None
    held = (fact.value.split() for fact in message.state.wanted(CATEGORY))
    others = (f"{wishes[0].value} {words[-1]}" for words in held if len(words) == 2)
    return next((name for name in others if (kind := message.lexicon.kind(name)) and kind.general), None)


def _with_a_kind(wishes: Sequence[Wish], message: Message) -> Iterator[Wish]:
    """Without one, a thing that the shop sells is the kind, unless it is what the request is for."""
    for at, wish in enumerate(wishes):
        last, before = wish.said.mentions[-1], _before(wish)
        # "No black grips" asks for grips.
        qualified = at and wish.attribute == CATEGORY and before and wishes[at - 1].said.end == before[-1].end
        oblique = any(m.cues & {"with", "to", "preposition"} or m.word == "in" for m in before[-3:])
        oblique = oblique or any("for" in m.cues or m.word in _OWNING for m in before[-2:])
        plain = wish.wanted and last.sold and not oblique
        if qualified or (plain and len(wish.said.mentions) < 4):
            said = evolve(wish.said, role=Role.KIND, stances={Stance.WANT: 1.0})
            yield from (*wishes_of(wish.clause, said, message), *wishes[at + 1 :])
            return
        yield wish


def _last_of_keywords(wishes: list[Wish], message: Message) -> list[Wish]:
    """In a run of nouns the last is the head: "tool drawers" are drawers."""
    if not (wishes[1:] and wishes[-1].clause.bare and wishes[-2].asks_for_kind):
        return wishes
    *others, kind, last = wishes
    noun = last.said.mentions[-1].sold
    if (
        not (noun and last.wanted and last.attribute == FEATURE)
        or message.text[kind.said.end : last.said.start].strip()
    ):
        return wishes
    head = wishes_of(last.clause, evolve(last.said, role=Role.KIND), message)
    return [*others, evolve(kind, attribute=FEATURE), *head]


def _sharing_a_head(wishes: list[Wish], message: Message) -> list[Wish]:
    """A "tub and shower faucet" is one thing, if a title has all those words."""
    kinds = [wish for wish in wishes if wish.asks_for_kind]
    if len(kinds) != 2 or not kinds[0].clause.bare:
        return wishes
    first, second = kinds
    joint, *name = message.lowered[first.said.end : second.said.end].split() or [""]
    if (
        joint != "and"
        or not name[1:]
        or first.value in name
        or not message.lexicon.titled(" ".join([first.value, *name]))
    ):
        return wishes
    head = evolve(second, said=evolve(second.said, stances={Stance.WANT: 1.0}))
    return [evolve(w, attribute=FEATURE) if w is first else head if w is second else w for w in wishes]


def _compounded(kind: Wish, wishes: Sequence[Wish], message: Message) -> Wish:
    """ "Food for my cat" is cat food, and after nail polish "the remover" is nail polish remover."""
    after = wishes[wishes.index(kind) + 1 :][:2]
    purposes = (w for w in after if "for" in message.text[kind.said.end : w.said.start].lower().split()[:1])
    lasts = ((w.said.mentions[-1], w.said) for w in purposes if w.wanted and w.attribute != AUDIENCE)
    others = [last.key if last.type is Type.KIND else key(said.text) for last, said in lasts]
    plain = all(sense.department == GENERAL for sense in message.vocabulary.kinds.senses(kind.value))
    if plain and kind.stance not in OF_NEEDS and any(mention.word == "the" for mention in _before(kind)[-1:]):
        others += (fact.value for fact in message.state.wanted(CATEGORY))
    sold = (name for other in others if message.lexicon.sold(name := f"{other} {kind.value}"))
    return evolve(kind, value=next(sold, kind.value))


def _checked(kind: Wish, message: Message) -> Wish:
    """The kind, or else the plain wish that its word turns out to be."""
    said, clause, before, sold = kind.said, kind.clause, _before(kind), message.lexicon.sold
    after, held = clause.after(said), message.state.wanted(CATEGORY)
    requested = any("request" in mention.cues for mention in before)
    if not sold(kind.value):
        odd = not message.lexicon.kind(kind.value) or any(m.unknown for m in after)
        if odd and " " in clause.wished and message.lexicon.titled(clause.wished):
            return evolve(kind, attribute=FEATURE)  # part of a product's name: "Milk Cloud"
        if any(m.cues == {"for"} for m in before[-2:]) or (
            not requested
            and clause.cued("request")
            and any(sold(other.text) for other in clause.having(Role.KIND))
        ):
            return evolve(kind, attribute=TEXT)  # "a gift for a swimmer"
    if held and (any(m.type is Type.NAME for m in after) or [m.word for m in before] == ["for"]):
        return evolve(kind, attribute=TEXT)  # "collar size", "for pencil"
    if held and not requested and key(kind.value) in message.grammar.lists["holders"]:
        measured = any(mention.type is Type.MEASURE for mention in before)
        return evolve(kind, attribute=TEXT if measured else FEATURE)  # "in bags"
    firm = [fact for fact in held if fact.status is Status.HARD and (kind.hint or sold(fact.value))]
    if not firm or names(firm, kind.value, message.vocabulary) or said.stance is Stance.BACK:
        return kind
    if _describes(kind, firm[0].value, message, requested):
        return evolve(
            kind, attribute=FEATURE if clause.moves[clause.move] >= _SURE_CHANGE else TEXT, hint=True
        )
    mentioned = not sold(kind.value) and message.vocabulary.frequency(kind.value)
    plain = clause.move is Move.WANT and not clause.cued("request", "also")
    return evolve(kind, attribute=FEATURE) if plain and (mentioned or said.stance is Stance.MAYBE) else kind


def _describes(kind: Wish, held: str, message: Message, requested: bool) -> bool:
    """It takes plain words to change the kind, which forgets much: "with a belt" describes the dress."""
    said, clause, before, senses = kind.said, kind.clause, _before(kind), message.vocabulary.kinds.senses
    # A kind from another department is more likely a word for a part or a shade.
    near = bool({s.department for s in senses(kind.value)} & {s.department for s in senses(held)})
    if not near and any("of color" in mention.traits for mention in clause.after(said)) and not clause.bare:
        return True  # "coffee brown"
    if not near and clause.moves[clause.move] < _SURE_CHANGE and not (clause.bare or clause.move is Move.FIX):
        return True  # the clause may be no wish at all
    unknown = sum(m.unknown for m in clause.mentions[: 5 * _NEAR])
    answers = message.asked == OPEN_QUESTION and not clause.cued("instead")
    if not (
        unknown > 1
        or (said.sure < _SURE_CHANGE and (unknown or answers))
        or (answers and not near and clause.said[1:])
    ):
        return False
    further = any(m.cues & {"also", "instead"} or "topic:further" in m.topics for m in before)
    leads = said in clause.said[:3] and not any(m.cues & {"preposition", "with"} for m in before[1:])
    free = near or not message.asked
    plain = clause.move is Move.FIX or (leads and (clause.cued("instead") or (free and not answers)))
    further = further or (
        clause.move is Move.FIX and len(clause.mentions) < 5 and bool(said.mentions[-1].sold)
    )
    return said.sure <= (_GUESS if (requested and free) or further else _SURE_CHANGE if plain else 1)


def _beside(head: Wish, kind: Wish, message: Message) -> Wish:
    between = message.text[min(kind.said.end, head.said.end) : max(kind.said.start, head.said.start)]
    listed = kind.stance is Stance.OK or between.strip() == "," or _LISTING & {*between.lower().split()[:2]}
    if kind is head or listed or akin(message.vocabulary, kind.value, head.value):
        return kind
    return evolve(kind, attribute=TEXT if between.strip() else FEATURE)
