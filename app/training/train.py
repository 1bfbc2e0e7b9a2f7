"""From examples to a model."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from shopwalker.language.model import WEIGHTS, Model, tags
from shopwalker.language.network import Array
from shopwalker.training import examples
from shopwalker.training.batches import ANSWERS, batches, encoded
from shopwalker.training.examples import Example
from shopwalker.training.imagination import Imagination

# Of an example, beside itself. The plain ways of saying things matter most.
_COPIES, _CUED_COPIES, _PLAIN_COPIES = 5, 60, {"cues": 24, "plain": 16, "quoting": 24}
_SEEN = 8  # times, from which a tag is learned


def sources() -> str:
    """A digest of the examples, the word lists, the training code, and what the model sees."""
    code = [
        *(WEIGHTS.parents[1] / f"{name}.py" for name in ("labels", "model", "network")),
        *(Path(__file__).with_stem(name) for name in ("batches", "fit", "imagination", "train", "vectors")),
    ]
    files = [*examples.FILES, *sorted(WEIGHTS.parent.glob("*.toml")), *code]
    probes = list(examples.load(WEIGHTS.parents[1] / "examples" / "samples.txt"))
    seen = [list(tags(s.mentions, s.setting)) for s in map(Imagination(probes).sample, probes)]
    return hashlib.sha256(repr(([file.read_text("utf-8") for file in files], seen)).encode()).hexdigest()


def _copies(example: Example) -> int:
    cued = any("{" in piece.text for segment in example.segments for piece in segment.pieces)
    return _CUED_COPIES if cued else _PLAIN_COPIES.get(example.file, _COPIES)


def train(known: Sequence[Example], pieces: Sequence[str], vectors: Array, passes: int = 7) -> Model:
    from shopwalker.training.fit import fit

    imagination, tag_rows = Imagination(known), {"": 0}
    piece_rows = {piece: row for row, piece in enumerate(pieces)}
    copies = [*known, *(imagination.varied(example) for example in known for _ in range(_copies(example)))]
    samples = [encoded(s, tag_rows, piece_rows) for s in map(imagination.sample, copies) if s.mentions]
    tagged = np.s_[..., len(ANSWERS) + 2 :]
    common = np.bincount(np.concatenate(samples)[tagged].ravel()) >= _SEEN
    renumbered = (np.cumsum(common) - 1) * common
    for sample in samples:
        sample[tagged] = renumbered[sample[tagged]]
    rows = {tag: int(renumbered[row]) for tag, row in tag_rows.items() if common[row]}
    steps = [batch for seed in range(passes) for batch in batches(samples, seed)]
    return Model(rows, piece_rows, fit(steps, len(rows), vectors), sources())
