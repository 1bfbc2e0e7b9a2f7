"""What a title or a category calls a thing: its head noun, and the kinds that it only mentions."""

import re
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from shopwalker.retrieval.arrays import Memo
from shopwalker.retrieval.titles import naming_phrases, split_purpose
from shopwalker.state import Vocabulary
from shopwalker.state.kinds import kind_key
from shopwalker.state.schema import BRAND, CATEGORY
from shopwalker.state.words import singular, words

_LONGEST = 4  # words in a kind's name
_OWN = 3  # the last words of a phrase that may be the shop's name for the thing
_SEVERAL = re.compile(r"[,/&]| and ")
_AND = re.compile(r" [&+] ")
# Words that may follow the head: "Grip Set", "Tire 700C", "Shirt Size M".
_TRAILING = frozenset(
    "set kit pack pk pair combo bundle piece pc pcs each count ct lot assortment assorted new pro plus "  # noqa: SIM905
    "mini max series collection edition model size only discontinued oz fl lb lbs ml mm cm ft in inch "
    "gal spf upf of and the ii iii number item machine system unit device outfit".split()
)


class Name(NamedTuple):
    """A kind's name as a listing writes it, and its key."""

    text: str
    key: str


class Naming(NamedTuple):
    """`heads` are the known kinds that a text says the thing is, and `own` the keys of its last words.

    `loose` are known kinds that may be the head, though other words follow. `mentioned` are all the known.
    """

    heads: tuple[Name, ...] = ()
    own: tuple[Name, ...] = ()
    loose: tuple[Name, ...] = ()
    mentioned: tuple[Name, ...] = ()
    late: bool = False  # the heads come after a comma or a dash, as a flavour or a colour would


class Namer:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._kinds, self._singular = vocabulary.kinds.keys, Memo(singular).__getitem__
        self._endings = {kind_key(name.split()[-1]) for name in vocabulary.kinds}
        self._endings |= {
            end for key in map(kind_key, vocabulary.kinds) for end in (key[i:] for i in range(len(key) - 2))
        }
        # Words for a colour, a material or the like. "Cream" ends "Hand Cream", but not "Sweater Cream".
        declared = (values for name, values in vocabulary.declared.items() if name not in (CATEGORY, BRAND))
        self._qualities: Container[str] = {
            value for values in declared for value in values if " " not in value
        }

    def title(self, title: str) -> Naming:
        phrases: list[Naming] = []
        for phrase in naming_phrases(split_purpose(title)[0])[:4]:
            phrases.append(self._phrase(phrase))
            if phrases[-1].heads:
                break
        if len(phrases) < 2:
            return phrases[0] if phrases else Naming()
        # Later phrases list features as often as they name the thing.
        named = next((each for each in phrases if each.mentioned), phrases[0])
        later = phrases[-1].heads if phrases[-1] is not named else ()
        return Naming(
            named.heads, named.own, named.loose + later, named.mentioned + later, named is not phrases[0]
        )

    def category(self, node: str) -> list[Naming]:
        """One naming for each thing that a category lists: "Hats & Caps"."""
        parts = _SEVERAL.split(node.lower())
        return [self._phrase(phrase) for part in parts for phrase in naming_phrases(part)[:1]]

    def _phrase(self, phrase: str) -> Naming:
        written = words(_AND.sub(" and ", phrase))
        said = list(map(self._singular, written))
        spans = list(self._spans(said))
        end = len(said)
        while end and self._trails(said[end - 1]):
            if spans and spans[0][1] == end:
                start = spans[0][0]
                if end - start > 1 or len(spans) == 1 or spans[1][1] < start or self._trails(said[start - 1]):
                    break
                spans.pop(0)
            end -= 1

        def name(start: int, end: int) -> Name:
            return Name(" ".join(written[start:end]), singular("".join(said[start:end])))

        known = tuple(name(*span) for span in spans)
        stops = {end, min(end + 1, len(said))} if end else {len(said)}
        own = tuple(
            name(start, stop)
            for stop in sorted(stops)
            for start in range(stop - 1, max(stop - _OWN, 0) - 1, -1)
            if written[stop - 1].isalpha() and (stop <= end or said[stop - 1] in _TRAILING or not end)
        )
        if spans and spans[0][1] >= end:
            # A "Rod and Reel" is both, but a "Tub and Shower Faucet" is no tub.
            joined = len(spans) > 1 and said[spans[1][1]] == "and" and spans[0][0] - spans[1][1] < 3
            return Naming(known[: 1 + joined], own, (), known)
        if end and said[end - 1] + "s" in self._kinds:
            return Naming((Name(written[end - 1], said[end - 1] + "s"),), own, (), known)  # a "Cargo Short"
        if spans and not said[spans[0][1]].isalpha():
            return Naming(known[:1], own, (), known)  # "Tire 700x25 Folding"
        return Naming((), own, known[:1], known)

    def _trails(self, word: str) -> bool:
        return len(word) < 2 or not word.isalpha() or word in _TRAILING or word in self._qualities

    def _spans(self, said: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The kinds among some words, from the last to the first. A longer name hides those inside it."""
        end = len(said)
        while end:
            start = end - 1
            if self._singular(said[start]) in self._endings:
                for first in range(max(0, end - _LONGEST), end):
                    if "".join(said[first:start]) + self._singular(said[start]) in self._kinds or (
                        first == start and said[start] in self._kinds
                    ):
                        yield first, end
                        start = first
                        break
            end = start
