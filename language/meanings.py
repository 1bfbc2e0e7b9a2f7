"""What each phrase of a wish names: an attribute and a value."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve, frozen

from shopwalker.language.budget import figures
from shopwalker.language.frame import Clause, Said
from shopwalker.language.labels import PRICES, WANTING, Move, Role, Stance
from shopwalker.language.mentions import Mention, Type
from shopwalker.language.message import Message
from shopwalker.state import Budget
from shopwalker.state.schema import BRAND, BUDGET, CATEGORY, FEATURE, ON_SALE, TEXT
from shopwalker.state.words import key

SIZE, AUDIENCE = "size", "audience"
_LACKING = re.compile(r"non (.+)|(.+) free")
_EMPTY = ("filler", "article", "those", "with", "preposition", "another")  # cues of words that name nothing
_GROWN_FROM = 13  # years, from which children's sizes no longer fit
_GUESS = 0.5  # a role less likely than this gives only a soft wish


@frozen
class Wish:
    """`value` is empty when the phrase names only the attribute. A `hint` is never a hard wish."""

    clause: Clause
    said: Said
    attribute: str
    value: str
    hint: bool = False

    @property
    def stance(self) -> Stance:
        return self.said.stance

    @property
    def wanted(self) -> bool:
        return self.stance in WANTING and bool(self.value)

    @property
    def quoted(self) -> bool:
        return self.said.mentions[0].type is Type.QUOTE


def wishes_of(clause: Clause, said: Said, message: Message) -> Iterator[Wish]:
    mentions, role = said.mentions, said.role
    names = [name for m in mentions if (name := m.attributes[0] if m.type is Type.NAME else m.cue("name"))]
    if not said.text:
        return
    if role is Role.ATTR and not (
        message.quoting and said.stance in WANTING and names[:1] != [key(said.text)]
    ):
        asked = [message.asked] if message.asked and said.stance is Stance.ANY else []
        yield from (
            Wish(clause, said, name, "") for name in (names or asked)[:1] if _is_asked_for(name, message)
        )
    elif role in PRICES and (ranged := _ranged(clause, said, message)):
        yield ranged
    elif role in PRICES:
        yield from [Wish(clause, said, BUDGET, said.text)] if figures(said) else []
    elif role is Role.KIND and (mentions[0].type is Type.QUOTE or not message.quoting or _asks_anew(clause)):
        yield from [Wish(clause, said, CATEGORY, _written(mentions))] * _is_noun(mentions, message)
    elif role is Role.WHO:
        yield from _wearer(clause, said, message)
    elif role not in (Role.ITEM, Role.COUNT) or (role is Role.ITEM and mentions[0].products):
        for part in _parts(_without(clause, said, message)):
            attribute = _attribute(part, clause, message)
            value = _written(part.mentions)
            small = all(m.small and m.type is Type.WORD for m in part.mentions) and not clause.listed
            particle = role is not Role.SIZE and (
                value in message.grammar.lists["particles"] or value == "new"
            )
            if (particle and not clause.listed) or (small and not part.mentions[0].cues.isdisjoint(_EMPTY)):
                continue
            if key(value) in message.grammar.lists["bargains"] and len(clause.said) < 3:
                attribute, value = FEATURE, ON_SALE
            elif attribute == FEATURE and part.stance is Stance.WANT and not clause.listed:
                attribute = TEXT if all(map(_is_unverifiable, part.mentions)) else FEATURE
            guess = role is Role.CONTEXT or (said.sure < _GUESS and part.mentions[0].type is Type.WORD)
            yield Wish(
                clause,
                part,
                attribute,
                value,
                hint=(guess or _is_of_part(part, clause)) and not clause.listed,
            )


def _is_unverifiable(mention: Mention) -> bool:
    """No listing bears out a small word, or an attribute's bare name."""
    return (mention.type is Type.WORD and mention.small) or mention.type is Type.NAME


def _ranged(clause: Clause, said: Said, message: Message) -> Wish | None:
    """A limit beside the name of an attribute is that attribute's: "duration under 5"."""
    names = [m.attributes[0] for m in clause.beside(said) if m.type is Type.NAME and m.end <= said.start]
    if not names or names[0] == BUDGET or said.role not in (Role.MAX, Role.MIN) or clause.cued("currency"):
        return None
    ends = figures(said)[-1:] if all(each.stance in WANTING for each in clause.said) else []
    return next(
        (
            Wish(clause, said, names[0], (Budget(end) if said.role is Role.MIN else Budget(None, end)).value)
            for end in ends
        ),
        None,
    )


def _is_of_part(said: Said, clause: Clause) -> bool:
    """A rubber sole leaves a boot leather."""
    noun = [m for m in clause.beside(said) if m.start >= said.end and m.type is Type.WORD and not m.small]
    return (
        bool(noun)
        and said.mentions[0].type is Type.VALUE
        and clause.cued("with")
        and clause.move is Move.WANT
    )


def _is_asked_for(attribute: str, message: Message) -> bool:
    return attribute in message.vocabulary.attributes or attribute in (message.asked, "other")


def _asks_anew(clause: Clause) -> bool:
    """It takes plain words to change the product of a shopper who is describing one."""
    quotes = any(mention.type is Type.QUOTE for mention in clause.mentions)
    return not quotes and (
        clause.move is Move.FIX or (clause.cued("request") and not clause.cued("with", "this"))
    )


def _is_noun(mentions: Sequence[Mention], message: Message) -> bool:
    """ "A new one" names no kind."""
    return any(m.type is not Type.WORD or m.key not in message.grammar.lists["things"] for m in mentions)


def _written(mentions: Sequence[Mention]) -> str:
    if len(mentions) == 1 and mentions[0].number is not None:
        return f"{mentions[0].number:g}"
    return Said(tuple(mentions), Role.NONE, 1.0, {}).text


def _without(clause: Clause, said: Said, message: Message) -> Said:
    """ "Leather-free" and "no rivets" rule a thing out, but the "no drill" of "no drill rod" does not."""
    first, *rest = said.mentions
    negated = evolve(said, stances={Stance.NOT: 1.0})
    if said.stance is Stance.NOT and said.text.endswith("free") and rest:
        said = evolve(said, stances={Stance.WANT: 1.0})
    if said.stance not in WANTING or clause.listed or first.type is Type.QUOTE:
        return said
    if found := _LACKING.fullmatch(" ".join(mention.key for mention in said.mentions)):
        value = found[1] or found[2]
        if "material" in message.lexicon.declared(value):
            lacking = evolve(
                first, type=Type.VALUE, text=value, key=value, attributes=("material",), end=said.end
            )
            return evolve(negated, mentions=(lacking,))
    modifies = any(mention.start >= said.end and mention.type is Type.KIND for mention in clause.beside(said))
    return evolve(negated, mentions=tuple(rest)) if first.word == "no" and rest and not modifies else said


def _parts(said: Said) -> Iterator[Said]:
    """A known value is a wish of its own, unless a hyphen or "free" makes it half of another."""
    mentions = said.mentions
    if any(m.joined or "affix" in m.cues for m in mentions[1:]) or "not" in mentions[0].cues:
        yield said
        return
    known = (Type.VALUE, Type.MEASURE)
    for _, run in groupby(mentions, lambda mention: mention.start if mention.type in known else None):
        part = tuple(run)
        if (
            len(part) == len(mentions) and not part[0].cues & {"another", "those"} and part[0].word != "new"
        ) or any(m.key and (m.type is not Type.WORD or not m.cues) for m in part):
            yield evolve(said, mentions=part)


def _attribute(said: Said, clause: Clause, message: Message) -> str:
    first, schema, lexicon = said.mentions[0], message.vocabulary.schema, message.lexicon
    whole = len(said.mentions) == 1
    known = (
        [name for name in first.attributes if name != CATEGORY]
        if whole and first.type is not Type.NAME
        else []
    )
    if first.type is Type.QUOTE:
        return first.attributes[0]
    by = any(mention.word == "by" and mention.end <= said.start for mention in clause.beside(said))
    shades = "qualities" in first.traits and any(
        m.start >= said.end and "of color" in m.traits for m in clause.beside(said)
    )
    if (
        said.role is Role.CONTEXT and not (by and BRAND in known)
    ) or shades:  # a use or a style that the schema knows stays one
        return next((name for name in known if first.type is Type.VALUE and schema[name].multiple), TEXT)
    if first.type is Type.MEASURE:
        return known[0] if len(known) == 1 else FEATURE
    known = known or [
        name for name in lexicon.listed(" ".join(m.key for m in said.mentions)) if name != CATEGORY
    ]
    beside = [m for m in clause.beside(said) if m.type is Type.NAME]
    called = {Role.BRAND: BRAND, Role.SIZE: SIZE}.get(said.role, BRAND if by else None)
    for name in (
        *(m.attributes[0] for m in beside),
        called,
        message.asked if len(clause.said) == 1 else None,
    ):
        if name in known:
            return name
    if first.type is Type.VALUE and whole and known:
        return known[0]
    return SIZE if called == SIZE and SIZE in message.vocabulary.attributes else FEATURE


def _wearer(clause: Clause, said: Said, message: Message) -> Iterator[Wish]:
    """A relative suggests an audience."""
    ages = figures(said)
    called = [word for m in reversed(said.mentions) for word in (m.key, m.cue("person")) if word]
    called += ["kid"] * bool(ages)
    audience = next((word for word in called if AUDIENCE in message.lexicon.declared(word)), None)
    if audience and max(ages, default=0) < _GROWN_FROM:
        yield Wish(
            clause,
            said,
            AUDIENCE,
            "kids" if audience == "kid" else audience,
            hint=audience not in said.text or len(clause.said) > 1,
        )
    person = said.mentions[-1]
    named = person.cue("person") or not (audience or person.small)
    if named and person.key.isalpha() and person.key not in message.grammar.lists["unlisted"]:
        yield Wish(clause, said, TEXT, person.text, hint=True)
