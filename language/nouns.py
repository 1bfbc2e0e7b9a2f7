"""Rules of noun phrases, which beat the model: the last kind is the head, and no word is lost."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from attrs import evolve

from shopwalker.language.frame import Clause, Said, is_bare
from shopwalker.language.labels import PRICES, WANTING, WISHING, Role, Stance
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.mentions import Mention, Type

_WANTED = Said((), Role.NONE, 1.0, {Stance.WANT: 1.0})
_NOUNS = (Role.NONE, Role.KIND, Role.VALUE, Role.BRAND, Role.CONTEXT)
_OBLIQUE = frozenset({"for", "with", "by", "preposition"})
_JOINING = _OBLIQUE | {"and", "or", "article", "or_less", "at_most", "currency"}
_SURELY_CONTEXT = 0.8
_SHORT = 3  # words in a name


def with_noun_phrases(clause: Clause, lexicon: Lexicon, opening: bool) -> Clause:
    """In an `opening`, the first noun phrase that has a known kind names what is wanted."""
    if clause.move not in WISHING or clause.listed:
        return clause
    if coded := [mention for mention in clause.mentions if mention.products]:
        rest = (
            s
            for s in clause.said
            if not any(m.products or m.key in lexicon.grammar.lists["labels"] for m in s.mentions)
        )
        return evolve(clause, said=(evolve(_WANTED, mentions=(coded[0],), role=Role.VALUE), *rest))
    owners = {mention.start: said for said in clause.said for mention in said.mentions}
    bare, said, oblique = is_bare(clause.mentions, loosely=opening), list[Said](), False
    kinds = [kind for kind in clause.having(Role.KIND) if kind.stance in WANTING]
    most = (
        max((lexicon.sold(m.key) for m in clause.mentions if m.type is Type.KIND), default=0)
        if opening
        else 0
    )
    theirs = (
        lexicon.sold(k.text) < most and any("before:own" in m.cues for m in clause.beside(k)) for k in kinds
    )
    headless = opening and all(theirs)  # "my dog chewed my slippers" asks for no dog

    def is_content(mention: Mention) -> bool:
        if (owner := owners.get(mention.start)) is None:
            joins = (
                mention.text in lexicon.grammar.lists["particles"]
                or mention.cues & _JOINING
                or not mention.key
            )
            return not mention.small or (
                not joins and (bare or (mention.cues == {"filler"} and mention.type is not Type.WORD))
            )
        plain = mention.type is not Type.QUOTE and "not" not in owner.mentions[0].cues
        return (
            plain
            and owner.role not in (*PRICES, Role.WHO, Role.ATTR)
            and (owner.role is not Role.KIND or owner.stance in WANTING)
        )

    for content, group in groupby(clause.mentions, is_content):
        run = list(group)
        own = [each for m in run if (each := owners.get(m.start)) and each.mentions[0] is m]
        headed = any(each.role is Role.KIND for each in own)
        if content and (bare or headed or headless):
            head = _head(run, owners, lexicon) if headed or (headless and not oblique) else None
            own = list(_phrase(run, owners, head, lexicon, hard=bare or headed or bool(head and own)))
            headless = headless and not (head and (lexicon.sold(head.key) == most or not kinds))
        oblique = oblique or (not content and bool(said) and any(mention.cues & _OBLIQUE for mention in run))
        said += own
    return evolve(clause, said=tuple(said))


def _phrase(
    run: Sequence[Mention], owners: Mapping[int, Said], head: Mention | None, lexicon: Lexicon, hard: bool
) -> Iterator[Said]:
    """With `hard`, every word of the run is a wish."""
    kind = next((own for m in run if (own := owners.get(m.start, _WANTED)).role is Role.KIND), _WANTED)
    for _, group in groupby(run, lambda m: (m is head, id(owners.get(m.start, m)))):
        part = tuple(group)
        own, first = evolve(owners.get(part[0].start, _WANTED), mentions=part), part[0]
        named = len(run) <= _SHORT and "name" in first.traits
        if first is head:
            yield evolve(kind, mentions=part, role=Role.KIND)
        elif own.role is Role.KIND:
            words = (mention for mention in part if not mention.small or mention.type is not Type.WORD)
            yield from (evolve(_WANTED, mentions=(mention,), role=Role.VALUE) for mention in words)
        elif own.role is Role.CONTEXT and hard and (_is_property(own) or named):
            yield evolve(own, role=Role.VALUE, sure=1.0)
        elif own.role is not Role.NONE:
            yield evolve(own, sure=1.0) if hard else own
        elif hard and first.type is not Type.NAME and lexicon.speller.frequency(first.key.split(" ")[0]):
            yield evolve(own, role=Role.CONTEXT if first.small or "qualities" in first.traits else Role.VALUE)


def _is_property(context: Said) -> bool:
    return context.sure < _SURELY_CONTEXT and not any("qualities" in m.traits for m in context.mentions)


def _head(run: Sequence[Mention], owners: Mapping[int, Said], lexicon: Lexicon) -> Mention | None:
    """The last known kind, unless the model's own ends the phrase, or the words are a product's name."""
    roles = {m: own.role for m in run if (own := owners.get(m.start, _WANTED)).stance in WANTING}
    roles = {m: role for m, role in roles.items() if m.text not in lexicon.grammar.lists["particles"]}
    # A kind among the circumstances is what is wanted only if the shop sells it.
    meant = (Role.KIND, Role.VALUE, Role.BRAND)
    nouns = [
        m
        for m, role in roles.items()
        if role in meant or (role in _NOUNS and lexicon.sold(m.key) and not m.small)
    ]
    nouns = [
        m for m in nouns if m.key not in lexicon.grammar.lists["holders"] and m.type is not Type.NAME
    ] or nouns
    if not nouns:
        return None
    last = nouns[-1]
    named = (
        len(run) > 1
        and any("name" in m.traits for m in run)
        and lexicon.titled(" ".join(m.text for m in run))
    )
    if last.type is not Type.KIND and named:
        return None
    noun = last.key.replace(" ", "").isalpha() and ("name" not in last.traits or last.text != last.key)
    sold = "sold" in last.traits and (last.type is Type.WORD or Role.KIND in roles.values() or len(nouns) > 1)
    return (
        last
        if (noun and roles[last] is Role.KIND) or sold
        else next((m for m in nouns[::-1] if m.type is Type.KIND), None)
    )
