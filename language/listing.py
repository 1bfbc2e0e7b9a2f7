"""A list of requirements from a shopper who quotes listings. "No closure" in such a list negates nothing."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from shopwalker.language.frame import Clause, Said
from shopwalker.language.labels import Move, Role, Stance
from shopwalker.language.mentions import Mention, Type

_MARKS = (".", ",", "?", ":")
_BETWEEN = frozenset({"and", "also", "split"})
_OWN_WORDS = frozenset(
    {"subject", "frame", "request", "before:must", "before:maybe", "example", "just_looking"}
)


def split_list(mentions: Sequence[Mention], shelved: bool) -> tuple[Sequence[Mention], list[Clause]]:
    """What comes before the words that introduce a list, and the list as one clause if there is one.

    A colon opens a list. For a shopper who has named a shelf in the catalog's words, so does a listing's
    capital in mid-sentence, "what matters is", or the full stop after the shelf.
    """
    start, cues = 0, set[str]()
    last_ban = max(
        (at for at, m in enumerate(mentions) if "before:ban" in m.cues and "capital" not in m.traits),
        default=-1,
    )
    for at, mention in enumerate(mentions):
        colon = mention.word == ":" and cues & {"frame", "request", "before:must"}
        framed = ("frame" in cues and "frame" not in mention.cues) or (
            start < at and "capital" in mention.traits and mention.type is not Type.QUOTE
        )
        follows = (
            at == start > 1 and "of category" in mentions[at - 2].traits and mentions[at - 1].word == "."
        )
        if colon or (
            shelved
            and at > last_ban
            and (framed or (follows and not any(m.cues & _OWN_WORDS for m in mentions[at : at + 4])))
        ):
            stances = {Stance.MUST if "before:must" in cues else Stance.WANT: 1.0}
            said = tuple(Said(run, role, 1.0, stances) for run, role in _items(mentions[at + bool(colon) :]))
            return mentions[:start], [
                Clause(tuple(mentions[start:]), Move.WANT, {Move.WANT: 1.0}, "", said, listed=True)
            ]
        ends = mention.word in _MARKS or mention.type is Type.QUOTE
        start, cues = (at + 1, set()) if ends else (start, cues | mention.cues)
    return mentions, []


def _items(mentions: Sequence[Mention]) -> Iterator[tuple[tuple[Mention, ...], Role]]:
    """Every item gives a wish: its quotes, values and price, and whatever words lie between them."""
    for ends, run in groupby(mentions, lambda mention: mention.word in ".," or bool(mention.cues & _BETWEEN)):
        item = [] if ends else list(run)
        if [mention.word for mention in item[-3:]] == ["around", "$", "#"]:
            yield (item[-1],), Role.ABOUT
            continue
        item = item[2:] if len(item) > 2 and item[0].type is Type.NAME and item[1].word == ":" else item
        for known, part in groupby(
            item, lambda m: m.type in (Type.QUOTE, Type.VALUE) and "of brand" not in m.traits
        ):
            words = tuple(mention for mention in part if mention.key)
            if known:
                yield from (((mention,), Role.VALUE) for mention in words)
            elif words and (len(words) == len(item) or not all(m.small for m in words)):
                yield words, Role.VALUE
