"""The terms that the encoders add to a belief. Each is bounded, and none is ever negative."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from shopwalker.models.encoder import open_encoder
from shopwalker.models.settings import RerankSettings, SemanticSettings
from shopwalker.retrieval.arrays import Array
from shopwalker.retrieval.belief import Belief
from shopwalker.retrieval.filters import buying
from shopwalker.retrieval.index import Index, Progress
from shopwalker.retrieval.vectors import open_vectors, what_it_is

# The latest blend of each index, since `tune` asks for an engine with every trial.
_BLENDS: WeakKeyDictionary[Index, tuple[tuple[str, float], Array]] = WeakKeyDictionary()


class Vectors:
    def __init__(self, index: Index, settings: SemanticSettings, progress: Progress) -> None:
        self._settings, self._encoder = settings, open_encoder(settings.model)
        large = len(index.catalog) > settings.exact_up_to
        blend = f"{self._encoder.digest} {settings.listing_prefix} {large}", settings.kind
        kept = _BLENDS.get(index)
        if not kept or kept[0] != blend:
            encoder, estimate = self._encoder, self._estimate if large else None
            views = open_vectors(
                index, encoder.digest, encoder.embed, settings.listing_prefix, progress, estimate
            )
            # A weighted sum of cosines is one cosine with the weighted sum, so a turn needs only one scan.
            shares = np.array([settings.kind, 1 - settings.kind], np.float32)
            kept = _BLENDS[index] = blend, np.einsum("v,pvd->pd", shares, views)
        self._products = kept[1]

    def _estimate(self, texts: Sequence[str], sample: Sequence[int], vectors: Array) -> Array:
        # Here, because a start from the cache has no need of scipy.
        from shopwalker.models.estimate import estimated

        return estimated(map(self._encoder.tokens, texts), sample, vectors)

    def term(self, belief: Belief, request: str) -> Array:
        settings = self._settings
        # Not a matrix product, whose threads stall on a busy machine.
        cosines = np.einsum("pd,d->p", self._products, self._encoder.embed(settings.request_prefix + request))
        # Models differ fivefold in how widely their cosines spread, but agree in standard scores.
        standard = (cosines - cosines.mean()) / (cosines.std() or 1)
        worth = standard * (settings.buying if buying(belief.state) else settings.browsing)
        return _bounded(
            worth,
            max(0.0, worth.max(initial=0, where=belief.evidence.allowed) - settings.most),
            settings.most,
        )


class CrossEncoder:
    def __init__(self, index: Index, settings: RerankSettings) -> None:
        self._catalog, self._settings, self._encoder = index.catalog, settings, open_encoder(settings.model)
        self._encoder.judge("", "")  # a model of the wrong kind fails now, not in every turn

    def term(self, belief: Belief, request: str, rows: Sequence[int]) -> Array:
        settings, term = self._settings, np.zeros_like(belief.scores)
        listings = (" ".join([what_it_is(p), *p.features[:8]])[:300] for p in map(self._catalog.at, rows))
        worth = settings.logit * np.array([self._encoder.judge(request, listing) for listing in listings])
        term[belief.places(rows)] = _bounded(
            worth, max(worth.min(), worth.max() - settings.most), settings.most
        )
        return term


def _bounded(worth: Array, floor: float, most: float) -> Array:
    return np.asarray(np.clip(worth - floor, 0, most), np.float32)
