"""Rules of noun phrases, which beat the model: the last kind is the head, and no word is lost."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import evolve

from shopwalker.language.frame import Clause, Said, is_bare
from shopwalker.language.labels import PRICES, WANTING, WISHING, Role, Stance
from shopwalker.language.lexicon import Lexicon
from shopwalker.language.mentions import Mention, Type

_WANTED = {str(Stance.WANT): 1.0}
_NOUNS = (Role.KIND, Role.VALUE, Role.BRAND, Role.CONTEXT)
_OBLIQUE = frozenset({"for", "with", "by", "preposition"})


def with_noun_phrases(clause: Clause, lexicon: Lexicon, opening: bool) -> Clause:
    """In an `opening`, the first noun phrase that has a known kind names what is wanted."""
    if clause.move not in WISHING or clause.listed:
        return clause
    owners = {mention.start: said for said in clause.said for mention in said.mentions}
    bare, said = is_bare(clause.mentions), list[Said]()
    headless, oblique = opening and (bare or not clause.having(Role.KIND)), False

    def is_content(mention: Mention) -> bool:
        plain = mention.type is not Type.QUOTE and bool(mention.key)
        owner = owners.get(mention.start)
        plain = plain and not (owner and "not" in owner.mentions[0].cues)
        return plain and (owner.role not in (*PRICES, Role.WHO, Role.ATTR) if owner else not mention.small)

    for content, group in groupby(clause.mentions, is_content):
        run = list(group)
        own = list(
            {id(each): each for m in run if (each := owners.get(m.start)) and each.mentions[0] is m}.values()
        )
        kinds = [each for each in own if each.role is Role.KIND]
        whole = all(each.mentions[-1].start <= run[-1].start for each in own)
        if (
            content
            and whole
            and (bare or kinds or (headless and own))
            and all(s.stance in WANTING for s in kinds)
        ):
            heads = bool(kinds) or (headless and not oblique)
            own = list(_phrase(run, own, lexicon, heads, hard=bare or bool(kinds)))
            headless = headless and not any(each.role is Role.KIND for each in own)
        oblique = oblique or (not content and any(mention.cues & _OBLIQUE for mention in run) and bool(said))
        said += own
    return evolve(clause, said=tuple(said))


def _phrase(
    run: Sequence[Mention], said: Sequence[Said], lexicon: Lexicon, heads: bool, hard: bool
) -> Iterator[Said]:
    owners = {mention.start: each for each in said for mention in each.mentions}
    kinds = [each for each in said if each.role is Role.KIND]
    nouns = [
        m
        for m in run
        if (owner := owners.get(m.start)) is None or (owner.role in _NOUNS and owner.stance in WANTING)
    ]
    # A kind among the circumstances is what is wanted only if the shop sells it.
    told = {m.start for each in said if each.role is Role.CONTEXT for m in each.mentions}
    nouns = [m for m in nouns if m.start not in told or lexicon.vocabulary.sold(m.key)]
    head = _head(nouns, kinds, lexicon) if heads else None
    for _, group in groupby(run, lambda m: (m is head, id(owners.get(m.start, m)))):
        part = tuple(group)
        own = owners.get(part[0].start) or Said(part, Role.NONE, 1.0, _WANTED)
        if part[0] is head:
            yield Said(
                part,
                Role.KIND,
                max((k.sure for k in kinds), default=1.0),
                kinds[-1].stances if kinds else _WANTED,
            )
        elif own.role is Role.KIND:
            yield from (
                Said((m,), Role.VALUE, 1.0, _WANTED) for m in part if not m.small or m.type is not Type.WORD
            )
        elif own.role is Role.CONTEXT and any("name" in m.traits for m in part) and hard and len(run) < 4:
            yield evolve(own, mentions=part, role=Role.VALUE, sure=1.0)
        elif own.role is not Role.NONE:
            yield evolve(own, mentions=part, sure=1.0 if hard else own.sure)
        elif hard and part[0].type is not Type.NAME and lexicon.speller.frequency(part[0].key.split()[0]):
            yield evolve(own, role=Role.VALUE)


def _head(nouns: Sequence[Mention], kinds: Sequence[Said], lexicon: Lexicon) -> Mention | None:
    """The last known kind, unless the model's own ends the phrase and is neither a name nor a code."""
    nouns = [m for m in nouns if m.key not in lexicon.grammar.lists["holders"]] or nouns
    last = nouns[-1] if nouns else None
    known = [
        m
        for m in nouns
        if m.type is Type.KIND or (m is last and "sold" in m.traits and (kinds or m.type is Type.WORD))
    ]
    if last and last not in known and any(last in kind.mentions for kind in kinds):
        noun = last.key.replace(" ", "").isalpha() and not last.products
        if noun and (
            "name" not in last.traits or (lexicon.speller.is_english(last.text) and last.text != last.key)
        ):
            return last
    return known[-1] if known else None
