"""The learned model: for each decision, a table of weights by feature and label."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("data") / "weights.npz"


def hashed(features: Iterable[str]) -> list[int]:
    return sorted({crc32(feature.encode(errors="replace")) for feature in features})


def share(count: int) -> float:
    """What each of so many features counts for, so that a long clause is no surer than a short one."""
    return float(max(count, 1) ** -0.5)


@frozen(eq=False)
class Head:
    """One decision. `weights` are whole numbers, in steps of `scale`, and `features` are sorted hashes."""

    labels: tuple[str, ...]
    features: NDArray[np.uint32]
    weights: NDArray[np.int8]
    scale: float

    def odds(self, features: Iterable[str], among: Collection[str] | None = None) -> dict[str, float]:
        """The probability of each label, or of each `among` some, likeliest first."""
        sought = np.array(hashed(features), np.uint32)
        rows = self.features.searchsorted(sought) % len(self.features)
        scores = self.weights[rows[self.features[rows] == sought]].sum(axis=0)
        raised = np.exp((scores - scores.max()) * (self.scale * share(len(sought)))).tolist()
        kept = [pair for pair in zip(self.labels, raised, strict=True) if among is None or pair[0] in among]
        total = sum(weight for _, weight in kept)
        return {label: weight / total for label, weight in sorted(kept, key=lambda pair: -pair[1])}

    def best(self, features: Iterable[str], among: Collection[str] | None = None) -> str:
        return next(iter(self.odds(features, among)))


@frozen(eq=False)
class Model:
    """`sources` is a digest of all that it was trained from."""

    heads: Mapping[str, Head]
    sources: str = ""

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"sources": self.sources}
        for name, head in self.heads.items():
            parts = head.labels, head.features, head.weights, head.scale
            arrays |= {f"{name}.{place}": part for place, part in enumerate(parts)}
        np.savez_compressed(path, **arrays)


@cache
def trained(path: Path = WEIGHTS) -> Model:
    with np.load(path) as file:
        heads = {
            name: Head(
                tuple(file[f"{name}.0"].tolist()),
                file[f"{name}.1"],
                file[f"{name}.2"],
                float(file[f"{name}.3"]),
            )
            for name in (entry.removesuffix(".0") for entry in file.files if entry.endswith(".0"))
        }
        return Model(heads, str(file["sources"]))
