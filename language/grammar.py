"""The declared grammar: the phrases of `data/*.toml`, as a trie that grows where it is walked.

Phrases are parted by commas or line ends. Within one,

    a|b_c    "a", or "b c"           a?      optional           hate+s+d   hate, hates or hated
    @name    a list of [classes]     #       any number         ^  .       start and end of a clause

Adverbs may come between any two words, and so may "not", which turns the phrase's stance round.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, reduce
from operator import or_
from pathlib import Path
from typing import Any

from shopwalker.language.senses import Cue, Sense, Stance

_Slot = tuple[tuple[str, ...], ...]
_Entry = tuple[tuple[_Slot, ...], Sense]
_EDGES = frozenset({".", ",", "?", ":", "but", "so", "because", "though", "please", "thanks"})
_NEGATORS = ("not", "never")


class _Node:
    """What remains of the phrases that begin with the words walked so far."""

    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = entries

    @cached_property
    def branches(self) -> tuple[dict[str, "_Node"], Sense | None]:
        onward: dict[str, list[_Entry]] = {}
        ended = []
        for slots, sense in self._entries:
            for at, slot in enumerate(slots):
                rest = slots[at + 1 :]
                for words in filter(None, slot):
                    remaining = ((words[1:],), *rest) if words[1:] else rest
                    onward.setdefault(words[0], []).append((remaining, sense))
                if () not in slot:
                    break
            else:
                ended.append(sense)
        return {word: _Node(entries) for word, entries in onward.items()}, reduce(
            or_, ended
        ) if ended else None


class Grammar:
    def __init__(self, files: Sequence[Mapping[str, Any]]) -> None:
        def section(name: str) -> Iterator[tuple[str, str]]:
            return (entry for file in files for entry in file.get(name, {}).items())

        self.lists = {name: frozenset(words.split()) for name, words in section("lists")}
        self.respelled = {
            written: tuple(words.split()) for words, forms in section("respell") for written in forms.split()
        }
        self.units = {form: forms.split() for _, forms in section("units") for form in forms.split()}
        self._classes = {f"@{name}": "|".join(words.split()) for name, words in section("classes")}
        self._slots: dict[str, _Slot] = {}
        senses = [(_sense(name, key), text) for name in _SECTIONS for key, text in section(name)]
        self._root = _Node(
            [
                (tuple(map(self._slot, phrase.split())), sense)
                for sense, text in senses
                for phrase in re.split(r",\s|\n", text + " ")
                if phrase.strip()
            ]
        )
        self.in_phrases = frozenset(word for slot in self._slots.values() for words in slot for word in words)
        self.words = self.in_phrases.union(self.respelled, *self.lists.values())

    def match(self, words: Sequence[str], start: int, stop: int | None = None) -> tuple[int, Sense] | None:
        """The end and the sense of the longest phrase at `start`. Ties go to the most literal reading."""
        first = self._root.branches[0]
        opening = [first["^"].branches[0]] if not start or words[start - 1] in _EDGES else []
        walks = [
            (node, start + 1, False, anchors)
            for anchors, edges in enumerate([first, *opening])
            if (node := edges.get(words[start]))
        ]
        best: tuple[tuple[int, bool, int], Sense] | None = None
        adverbs = self.lists["adverbs"]
        for node, at, negated, anchors in walks:
            edges, sense = node.branches
            ends = [(sense, anchors)]
            if "$end" in edges and self._at_edge(words, at):
                ends.append((edges["$end"].branches[1], anchors + 1))
            for found, exactness in ends:
                meant = found.negated() if found and negated else found
                if meant and (best is None or (at, not negated, exactness) > best[0]):
                    best = (at, not negated, exactness), meant
            for after in range(at, min(at + 4, stop or len(words))):
                word = words[after]
                if word in edges:
                    walks.append((edges[word], after + 1, negated, anchors))
                if word in _NEGATORS:
                    negated = not negated
                elif word not in adverbs:
                    break
        return best and (best[0][0], best[1])

    def _at_edge(self, words: Sequence[str], at: int) -> bool:
        at += at < len(words) and words[at] in self.lists["trailers"]
        return at >= len(words) or words[at] in _EDGES

    def _slot(self, written: str) -> _Slot:
        if written not in self._slots:
            optional = written.endswith("?") and len(written) > 1
            options: list[tuple[str, ...]] = [()] if optional else []
            for option in (written[:-1] if optional else written).split("|"):
                if option in self._classes:
                    options.extend(self._slot(self._classes[option]))
                    continue
                stem, *endings = _MARKS.get(option, option).split("+")
                options.extend(tuple(f"{stem}{ending}".split("_")) for ending in ("", *endings))
            self._slots[written] = tuple(options)
        return self._slots[written]


_SECTIONS = ("before", "after", "either", "cues", Cue.ORDINAL, Cue.SORT, Cue.SHOP, Cue.PERSON, Cue.NAME)
_MARKS = {".": "$end", "<stop>": ".", "<comma>": ",", "<question>": "?", "<colon>": ":"}


def _sense(section: str, key: str) -> Sense:
    if isinstance(section, Cue):
        about, *stances = key.split()
        return Sense(None, next(map(Stance, stances), None), frozenset({section}), about)
    if section == "cues":
        return Sense(cues=frozenset(map(Cue, key.split())))
    stance, *cues = key.split()
    before, after = (Stance(stance) if section != other else None for other in ("after", "before"))
    return Sense(before, after, frozenset(map(Cue, cues)))


@cache
def english() -> Grammar:
    files = sorted(Path(__file__).with_name("data").glob("*.toml"))
    return Grammar([tomllib.loads(file.read_text("utf-8")) for file in files])
