"""How long a wish lasts: "I always wear cotton", "black this time", "for my dad"."""

from functools import cache, lru_cache
from itertools import pairwise

from attrs import frozen

from shopwalker.language.lexicon import Lexicon
from shopwalker.language.mentions import find_mentions
from shopwalker.language.tokens import tokenise
from shopwalker.state import Schema, Vocabulary

_BREAKS = frozenset({"stop", "question", "comma", "colon", "split", "subject", "and"})


@frozen
class Habits:
    """`usual` and `once` hold the stretches of the message that are said to be so."""

    for_another: bool
    usual: tuple[str, ...]
    once: tuple[str, ...]


@cache
def _lexicon() -> Lexicon:
    return Lexicon(Vocabulary(Schema()), repair_typos=False)


@lru_cache(maxsize=1 << 10)
def habits(text: str) -> Habits:
    mentions = find_mentions(text, tokenise(text, _lexicon()), _lexicon())
    edges = [0, *(at for at, m in enumerate(mentions) if m.cues & _BREAKS), len(mentions)]
    parts = [mentions[start:end] for start, end in pairwise(edges) if start < end]
    cued = [
        (text[part[0].start : part[-1].end], {tag for m in part for tag in m.cues | m.topics})
        for part in parts
    ]
    # A sister's wedding is an occasion, and no wearer.
    people = (
        a
        for a, b in pairwise([*mentions, None])
        if a and "person" in a.cues and not (b and b.key in _lexicon().grammar.lists["events"])
    )
    return Habits(
        any(people) or any("topic:gift" in m.topics or m.key == "gift" for m in mentions),
        tuple(part for part, tags in cued if "topic:habit" in tags and "not" not in tags),
        tuple(part for part, tags in cued if "topic:once" in tags),
    )
