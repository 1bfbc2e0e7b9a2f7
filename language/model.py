"""The learned model: what it sees of a mention, and its file."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from attrs import frozen

from shopwalker.language import network
from shopwalker.language.mentions import Mention
from shopwalker.language.network import Array, Weights

WEIGHTS = Path(__file__).with_name("data") / "weights.npz"
_LONGEST_PIECE = 18  # letters


def tags(mentions: Sequence[Mention], setting: Sequence[str]) -> Iterator[list[str]]:
    """For each mention: what it is, the stance cues that reach it from either side, and the setting."""
    led, followed = _reached(mentions, "before:"), [*_reached(mentions[::-1], "after:")][::-1]
    common = [f"in {name}" for name in setting]
    for mention, before, after in zip(mentions, led, followed, strict=True):
        yield [*before, *after, *_own(mention), *common]


def _reached(mentions: Sequence[Mention], side: str) -> Iterator[list[str]]:
    """The nearest cue in the sentence, and what lies between: nothing, other things, or a comma."""
    cues, between = list[str](), ""
    for mention in mentions:
        yield [] if mention.small else [f"{cue} past {between}" for cue in cues]
        own = sorted(cue for cue in mention.cues if cue.startswith(side))
        if own := own or [f"{side}complaint"] * ("complaints" in mention.traits):
            cues, between = own, "nothing"
        elif not mention.cues.isdisjoint(("stop", "split")):
            cues = []
        elif mention.word == "," or (between == "nothing" and not mention.small):
            between = "comma" if mention.word == "," else "things"


def _own(mention: Mention) -> Iterator[str]:
    """Its type, and all that lookup found. Only the grammar's own words are told apart by name."""
    yield f"type {mention.type} {mention.small}"
    if mention.familiar:
        yield f"word {mention.word}"
    if mention.joined:
        yield "joined"
    if mention.number is not None:
        yield f"digits {min(len(f'{mention.number:.0f}'), 4)} {not mention.number % 5}"
    elif not mention.small:
        yield f"ends {mention.text[-2:] if mention.text[-1:].isalpha() else '0'}"
    yield from (*sorted(mention.cues | mention.topics), *mention.traits)


def pieces(mention: Mention, known: Mapping[str, int]) -> tuple[int, int]:
    """The rows of the word vectors for its beginning and its end. Row 0 is blank."""
    words = mention.text.removesuffix("'s").replace("-", " ").split() or [""]
    first, last = words[0][:_LONGEST_PIECE], words[-1][-_LONGEST_PIECE:]
    begins = known.get(first) or next(
        filter(None, (known.get(first[:n]) for n in range(len(first), 2, -1))), 0
    )
    endings = (known.get(f"##{last[n:]}") or known.get(last[n:-3] and last[n:]) for n in range(1, len(last)))
    return begins, known.get(last) or next(filter(None, endings), 0)


@frozen(eq=False)
class Model:
    """`sources` is a digest of all that it was trained from."""

    tags: Mapping[str, int]
    pieces: Mapping[str, int]
    weights: Weights
    sources: str = ""

    def summarise(self, mentions: Sequence[Mention], setting: Sequence[str]) -> Array:
        """One row for each mention, from which every decision about it is taken."""
        weights, known = self.weights, self.tags
        rows = [[known.get(tag, 0) for tag in own] for own in tags(mentions, setting)]
        starts = [0, *accumulate(map(len, rows[:-1]))]
        tagged = np.add.reduceat(weights["tags"][[row for own in rows for row in own]], starts)
        words = weights["words"][[pieces(mention, self.pieces) for mention in mentions]]
        inputs = (tagged + network.dense(weights, "spelling", words.reshape(len(mentions), -1)))[:, None]
        return network.summarise(weights, inputs, network.remember(weights, inputs))[:, 0]

    def save(self, path: Path) -> None:
        """A byte for each weight, and a scale for each column."""
        arrays: dict[str, Any] = {"sources": self.sources}
        for name, names in (("tag names", self.tags), ("piece names", self.pieces)):
            arrays[name] = np.frombuffer("\n".join(names).encode(), np.uint8)
        for name, values in self.weights.items():
            steps = 31 if name == "words" else 127
            scale = np.abs(values).max(axis=0 if values.ndim == 2 else None) / steps + 1e-12
            arrays |= {f"{name} steps": np.round(values / scale).astype(np.int8), f"{name} scale": scale}
        np.savez_compressed(path, **arrays)


@cache
def trained(path: Path = WEIGHTS) -> Model:
    with np.load(path) as file:
        lists = (file[name].tobytes().decode().split("\n") for name in ("tag names", "piece names"))
        layers = (name.removesuffix(" steps") for name in file.files if name.endswith(" steps"))
        tag_rows, piece_rows = (dict(zip(names, range(len(names)), strict=True)) for names in lists)
        weights = {name: file[f"{name} steps"] * file[f"{name} scale"].astype(np.float32) for name in layers}
        return Model(tag_rows, piece_rows, weights, str(file["sources"]))
