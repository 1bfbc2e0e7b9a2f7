"""The schema's phrases in a listing's running text, less those that mislead."""

import re
from collections.abc import Sequence
from functools import cache, reduce
from itertools import compress, product
from typing import Any

from shopwalker.retrieval.arrays import Memo
from shopwalker.state import Vocabulary
from shopwalker.state.schema import CATEGORY
from shopwalker.state.words import key, singular, words

AUDIENCE, COLOR, MATERIAL, SIZE = "audience", "color", "material", "size"
Said = tuple[str, str, bool]  # attribute, key of a value, and whether it is confirmed or only hinted at
Match = tuple[str, str, int, int]  # attribute, key of a value, first word, word after the last

# fmt: off
# After one of these, the rest of the sentence is about another product.
_ELSEWHERE = (
    "also available", "also comes", "also sold", "available in", "comes in", "other colors", "other colours",
    "unlike", "is wearing", "are wearing", "model is", "model wears",
    *map(" ".join, product(
        ("pair", "paired", "wear", "worn", "match", "matched", "style", "team", "goes", "layer", "look"),
        ("", "it", "them", "well", "great", "perfectly"),
        ("with", "over", "under"),
    )),
)
_DENIED_AFTER = frozenset({"no", "non", "not", "without", "faux", "fake", "imitation", "vegan", "like"})
_DENIED_BEFORE = frozenset({"free", "like", "look", "effect", "feel", "tone"})
_PARTS = frozenset({"trim", "lining", "lined", "sole", "outsole", "insole", "patch", "detail", "accent"})
# fmt: on
_SHARE = re.compile(r"(\d{1,3}) ?% ?([a-z][a-z -]*)")
_STOP, _PAUSE = "xxstop", "xxpause"  # punctuation, as words
_NOWHERE: dict[str, Any] = {}


class Prose:
    def __init__(self, vocabulary: Vocabulary) -> None:
        # A tree of words. Under "", a node lists the attributes and values that its phrase names.
        self._tree: dict[str, Any] = {}
        elsewhere = dict.fromkeys(map(key, _ELSEWHERE), "")
        # A kind's name hides a colour in it: sun cream is not cream, nor olive oil olive.
        colors = vocabulary.declared.get(COLOR, {})
        names = (name for name in map(key, vocabulary.kinds) if " " in name)
        hiding = {name: name for name in names if not colors.keys().isdisjoint(name.split())}
        for attribute, phrases in {**vocabulary.declared, CATEGORY: hiding, "": elsewhere}.items():
            for phrase, value in phrases.items():
                node = reduce(lambda node, word: node.setdefault(word, {}), phrase.split(), self._tree)
                node.setdefault("", []).append((attribute, value))
        self._singular, self._material = Memo(singular).__getitem__, cache(self._first_material)

    def said(self, text: str) -> list[Said]:
        found: list[Said] = []
        for mark, word in ((". ", _STOP), ("! ", _STOP), ("; ", _STOP), (", ", _PAUSE)):
            text = text.replace(mark, f" {word} ")
        said, skipped = [_STOP, *map(self._singular, words(text)), _STOP], 0
        for attribute, value, start, end in self.scan(said):
            denied = said[start - 1] in _DENIED_AFTER or (said[end] in _DENIED_BEFORE and attribute != COLOR)
            if not attribute:
                skipped = said.index(_STOP, start)
            elif (
                start > skipped
                and attribute != CATEGORY
                and not denied
                and (end - start > 1 or len(said[start]) > 1)
            ):
                found.append(
                    (attribute, value, said[end] not in _PARTS or attribute not in (MATERIAL, COLOR))
                )
        return found

    def minor_materials(self, text: str) -> list[str]:
        """A tenth of cashmere makes no cashmere sweater."""
        shares: dict[str, int] = {}
        for share, name in _SHARE.findall(text.lower()) if "%" in text else ():
            shares.setdefault(self._material(name), int(share))
        most = max(shares.values(), default=0)
        return [
            value for value, share in shares.items() if value and share < 50 and (share < 40 or share < most)
        ]

    def _first_material(self, name: str) -> str:
        matches = self.scan(key(name).split()[:3])
        return next((value for attribute, value, *_ in matches if attribute == MATERIAL), "")

    def scan(self, said: list[str]) -> list[Match]:
        """The phrases in some singular words. A longer phrase hides those inside it."""
        matches: list[Match] = []
        done, count = 0, len(said)
        for start in compress(range(count), map(self._tree.__contains__, said)):
            if start >= done:
                node, end = self._tree, start
                longest: Sequence[tuple[str, str]] = ()
                while end < count and (node := node.get(said[end], _NOWHERE)):
                    end += 1
                    if "" in node:
                        longest, done = node[""], end
                for attribute, value in longest:
                    matches.append((attribute, value, start, done))
        return matches
