"""Vectors estimated from a text's tokens, without running the encoder. The one module that knows scipy.

Ridge regression finds a vector for each token, such that their weighted sum comes close to what the encoder
gave for a sample of the same catalog.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import linalg, sparse  # type: ignore[import-untyped]

from shopwalker.retrieval.arrays import Array, Lists

_RIDGE = 0.3
_BLOCK = 500


def estimated(tokens: Iterable[Sequence[int]], sample: Sequence[int], vectors: Array) -> Array:
    """A vector of length one for each text's tokens. `vectors` are the true ones of the texts at `sample`."""
    lists = Lists.of([sorted(set(own)) for own in tokens])
    texts = sparse.csr_array((np.ones(len(lists.items), np.float32), lists.items, lists.starts))
    counts = texts[sample].sum(axis=0)
    rarity = np.where(counts, np.log(len(sample) / np.maximum(counts, 1)) + 0.1, 0)
    texts = texts @ sparse.diags_array(rarity.astype(np.float32))
    texts = sparse.diags_array(1 / np.maximum(np.sqrt(texts.power(2).sum(axis=1)), 1e-6)) @ texts
    known, mean = texts[sample], vectors.mean(axis=0, dtype=np.float32)
    # There are fewer texts than tokens, so the system is solved for the texts.
    alike = np.empty((len(sample), len(sample)), np.float32)
    for start in range(0, len(sample), _BLOCK):
        alike[start : start + _BLOCK] = (known[start : start + _BLOCK] @ known.T).toarray()
    alike[np.diag_indices_from(alike)] += _RIDGE
    shares = linalg.cho_solve(linalg.cho_factor(alike, overwrite_a=True), vectors - mean)
    result = texts @ (known.T @ shares) + mean
    return np.asarray(result / np.linalg.norm(result, axis=1, keepdims=True), np.float16)
