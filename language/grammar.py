"""The cue phrases of `data/*.toml`, as a trie that grows where it is walked. They decide nothing: their tags
are features of the model.

Phrases are parted by commas or line ends. Within one,

    a|b_c    "a", or "b c"           a?      optional           hate+s+d   hate, hates or hated
    @name    a list of [classes]     #       any number         ^  .       start and end of a clause

Adverbs may come between any two words, and so may "not", which turns the phrase's stance round.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

Tags = frozenset[str]
_Slot = tuple[tuple[str, ...], ...]
_Entry = tuple[tuple[_Slot, ...], Tags]
_EDGES = frozenset({".", ",", "?", ":", "but", "so", "because", "though", "please", "thanks"})
CLASSES = ("complaints", "opinions", "qualities")  # the lists of words that have a meaning of their own
_NEGATORS = ("not", "never")


class _Node:
    """What remains of the phrases that begin with the words walked so far."""

    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = entries

    @cached_property
    def branches(self) -> tuple[dict[str, "_Node"], Tags]:
        onward: dict[str, list[_Entry]] = {}
        ended = []
        for slots, tags in self._entries:
            for at, slot in enumerate(slots):
                rest = slots[at + 1 :]
                for words in filter(None, slot):
                    remaining = ((words[1:],), *rest) if words[1:] else rest
                    onward.setdefault(words[0], []).append((remaining, tags))
                if () not in slot:
                    break
            else:
                ended.append(tags)
        return {word: _Node(entries) for word, entries in onward.items()}, frozenset().union(*ended)


class Grammar:
    def __init__(self, files: Sequence[Mapping[str, Any]]) -> None:
        def section(name: str) -> Iterator[tuple[str, str]]:
            return (entry for file in files for entry in file.get(name, {}).items())

        self.lists = {name: frozenset(words.split()) for name, words in section("lists")}
        self.respelled = {
            written: tuple(words.split()) for words, forms in section("respell") for written in forms.split()
        }
        self.places, self.counts = (
            {w: int(n) for n, ws in section(name) for w in ws.split()} for name in ("places", "counts")
        )
        self.negated = dict(section("negated"))
        self._classes = {f"@{name}": "|".join(words.split()) for name, words in section("classes")}
        self._entries = {f"{n} {key}": text for n in (*_SECTIONS, "topics") for key, text in section(n)}
        self._slots: dict[str, _Slot] = {}
        entries = [(_tags(name, key), text) for name in _SECTIONS for key, text in section(name)]
        topics = [(frozenset({f"topic:{key}"}), text) for key, text in section("topics")]
        self._root = self._trie(entries)
        self.in_phrases = frozenset(word for slot in self._slots.values() for words in slot for word in words)
        closed = (words for name, words in self.lists.items() if name not in CLASSES)
        self.words = self.in_phrases.union(self.respelled, *closed)
        self._topics = self._trie(topics)  # last, since its words are not small ones

    def cues(self, words: Sequence[str]) -> list[Tags]:
        """For each word, the tags of the phrases over it, leaving out any that lies inside a longer one."""
        cues, reach = [Tags()] * len(words), 0
        for start in range(len(words)):
            end, tags = self._match(self._root, words, start) or (0, Tags())
            if end > reach:
                cues[start:end], reach = [own | tags for own in cues[start:end]], end
        return cues

    def topics(self, words: Sequence[str]) -> list[Tags]:
        """For each word, the topics of the phrase that begins there."""
        return [(self._match(self._topics, words, start) or (0, Tags()))[1] for start in range(len(words))]

    def phrases(self, entry: str) -> list[Iterator[_Slot]]:
        """Those under an entry such as `before ban`."""
        return [map(self._slot, phrase.split()) for phrase in _phrases(self._entries[entry])]

    def _trie(self, entries: Sequence[tuple[Tags, str]]) -> _Node:
        phrases = ((phrase.split(), tags) for tags, text in entries for phrase in _phrases(text))
        return _Node([(tuple(map(self._slot, phrase)), tags) for phrase, tags in phrases])

    def _match(self, root: _Node, words: Sequence[str], start: int) -> tuple[int, Tags] | None:
        """The end and the tags of the longest phrase at `start`. Ties go to the most literal reading."""
        first = root.branches[0]
        opening = [first["^"].branches[0]] if not start or words[start - 1] in _EDGES else []
        walks = [
            (node, start + 1, False, anchors)
            for anchors, edges in enumerate([first, *opening])
            if (node := edges.get(words[start]))
        ]
        best: tuple[tuple[int, bool, int], Tags] | None = None
        adverbs = self.lists["adverbs"]
        for node, at, negated, anchors in walks:
            edges, tags = node.branches
            ends = [(tags, anchors)]
            if "$end" in edges and self._at_edge(words, at):
                ends.append((edges["$end"].branches[1], anchors + 1))
            for found, exactness in ends:
                meant = self._negate(found) if negated else found
                if meant and (best is None or (at, not negated, exactness) > best[0]):
                    best = (at, not negated, exactness), meant
            for after in range(at, min(at + 4, len(words))):
                word = words[after]
                if word in edges:
                    walks.append((edges[word], after + 1, negated, anchors))
                if word in _NEGATORS:
                    negated = not negated
                elif word not in adverbs:
                    break
        return best and (best[0][0], best[1])

    def _negate(self, tags: Tags) -> Tags:
        """The opposite stances: "isn't essential" follows from "is essential"."""
        stances = (tag.partition(":") for tag in tags if "not" not in tags)
        return frozenset(f"{side}:{self.negated[name]}" for side, _, name in stances if name in self.negated)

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


_SECTIONS = ("before", "after", "either", "cues", "ordinal", "sort", "shop", "person", "name")
_MARKS = {".": "$end", "<stop>": ".", "<comma>": ",", "<question>": "?", "<colon>": ":"}


def _phrases(text: str) -> list[str]:
    return [phrase for phrase in re.split(r",\s|\n", text + " ") if phrase.strip()]


def _tags(section: str, key: str) -> Tags:
    """`ban not` under [before] is `before:ban` and `not`; `2` under [ordinal] is also `ordinal=2`."""
    first, *others = key.split()
    sides = {"before": ["before"], "after": ["after"], "either": ["before", "after"]}.get(section, [])
    own = [first] if section == "cues" else [f"{side}:{first}" for side in sides]
    return frozenset([*(own or [section, f"{section}={first}"]), *others])


@cache
def english() -> Grammar:
    files = sorted(Path(__file__).with_name("data").glob("*.toml"))
    return Grammar([tomllib.loads(file.read_text("utf-8")) for file in files])
