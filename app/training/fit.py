"""Fitting the model's weights. The one module that knows JAX and Optax."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax  # type: ignore[import-untyped]
from optax.contrib import MuonDimensionNumbers, muon  # type: ignore[import-untyped]

from shopwalker.language import network
from shopwalker.language.labels import ALL_TOPICS, MOVES, ROLES, STANCES
from shopwalker.language.network import Array, Weights, dense
from shopwalker.training.batches import ANSWERS

_WORD, _INPUT, _MEMORY, _SUMMARY = 64, 112, 96, 128  # widths
_RATE, _DECAY = 6e-3, 0.1
# The share that is hidden at each step: of words, of tags, and of the numbers between two layers.
_NO_WORD, _NO_TAG, _NO_NUMBER = 0.08, 0.05, 0.12
_SMOOTHING = 0.02


def _initial(tags: int, vectors: Array) -> Weights:
    normal = np.random.default_rng(0).standard_normal
    layers = {
        "spelling": (2 * _WORD, _INPUT),
        "gates": (_INPUT, 8 * _MEMORY),
        "summary": (_INPUT + 6 * _MEMORY, _SUMMARY),
        "clause": (_SUMMARY, _SUMMARY),
        **dict.fromkeys(("opens", "joins"), (_SUMMARY, 1)),
        "move": (_SUMMARY, len(MOVES)),
        "topic": (_SUMMARY, len(ALL_TOPICS)),
        "role": (_SUMMARY, len(ROLES)),
        "stance": (_SUMMARY, len(STANCES)),
    }
    weights = {name: 0.6 * normal(shape) / shape[0] ** 0.5 for name, shape in layers.items()}
    weights |= {f"{name} bias": np.zeros(shape[1]) for name, shape in layers.items()}
    weights["gates bias"].reshape(2, 4, -1)[:, 0] = 0.7  # it begins by remembering
    spread, axes = np.linalg.eigh(vectors.T @ vectors / len(vectors))
    weights["words"] = 0.5 * axes[:, -_WORD:] / spread[-_WORD:] ** 0.5
    weights["recurrent"] = 0.4 * normal((2, _MEMORY, 4 * _MEMORY)) / _MEMORY**0.5
    weights |= {"tags": 0.1 * normal((tags, _INPUT)), "moves": 0.1 * normal((len(MOVES), _SUMMARY))}
    return {name: values.astype(np.float32) for name, values in weights.items()}


def _surprise(scores: Array, right: Array, worth: Array = 1.0) -> Array:
    """Cross-entropy, summed over the mentions that have a right answer."""
    scores = jnp.concatenate([jnp.zeros_like(scores), scores], -1) if scores.shape[-1] == 1 else scores
    meant = optax.smooth_labels(jax.nn.one_hot(right, scores.shape[-1]), _SMOOTHING * (scores.shape[-1] > 2))
    return (optax.softmax_cross_entropy(scores, meant) * (right >= 0) * worth).sum()


def _loss(weights: Weights, vectors: Array, batch: Array, noise: Sequence[Array]) -> Array:
    right = {name: batch[..., at] for at, name in enumerate(ANSWERS)}
    pieces, tags = batch[..., len(ANSWERS) : len(ANSWERS) + 2], batch[..., len(ANSWERS) + 2 :]
    words = (vectors[pieces] @ weights["words"]).reshape(*batch.shape[:2], -1)
    tagged = (weights["tags"][tags] * (tags > 0)[..., None]).sum(axis=2)
    inputs = (tagged + dense(weights, "spelling", words * noise[0])) * noise[1]
    memory = network.remember(weights, inputs, (right["clause"] < 0)[..., None], jnp, jax.lax.scan)
    summary = network.summarise(weights, inputs, memory * noise[2], jnp) * noise[3]
    hidden = network.in_clause(weights, summary, right["move"], jnp)
    together = right["clause"][:, None] == right["clause"][None]
    share = 1 / together.sum(axis=1)
    loss = 2 * _surprise(dense(weights, "opens", summary), right["opens"])
    for head in ("move", "topic"):
        scores = dense(weights, head, summary)
        mean = jnp.einsum("abr,brs->ars", together * share[:, None], scores)
        loss += _surprise(mean, right[head], 2 * share) + _surprise(scores, right[head], 0.1)
    for head, worth in (("role", 1.0), ("stance", 1.5), ("joins", 1.0)):
        loss += _surprise(dense(weights, head, hidden), right[head], worth)
    return loss / share.size


def _muon(rate: Any) -> Any:
    """On the inner layers Muon gets about twice as far as Adam in a step."""
    inner = dict.fromkeys(("words", "spelling", "gates", "summary", "clause"), MuonDimensionNumbers(0, 1))
    inner["recurrent"] = MuonDimensionNumbers(1, 2)
    return muon(
        rate,
        weight_decay=_DECAY,
        consistent_rms=0.2,
        adam_b2=0.99,
        muon_weight_dimension_numbers=lambda weights: {name: inner.get(name) for name in weights},
    )


def fit(batches: Sequence[Array], tags: int, vectors: Array) -> Weights:
    """The word vectors are narrowed to what the model uses of them."""
    rate = optax.warmup_cosine_decay_schedule(0, _RATE, len(batches) // 30 + 1, len(batches) + 1, _RATE / 100)
    learner = optax.chain(optax.clip_by_global_norm(1.0), _muon(rate))

    @partial(jax.jit, donate_argnums=(0, 1))
    def step(weights: Weights, state: Any, *given: Any) -> tuple[Weights, Any]:
        changes, state = learner.update(jax.grad(_loss)(weights, *given), state, weights)
        return optax.apply_updates(weights, changes), state

    weights, table = jax.device_put((_initial(tags, vectors), vectors))
    state, random, first = learner.init(weights), np.random.default_rng(1), len(ANSWERS)
    for batch in map(np.copy, batches):
        batch[..., first : first + 2] *= random.random((*batch.shape[:2], 1)) > _NO_WORD
        batch[..., first + 2 :] *= random.random(batch[..., first + 2 :].shape) > _NO_TAG
        shapes = [(*batch.shape[:2], width) for width in (2 * _WORD, _INPUT, 2 * _MEMORY, _SUMMARY)]
        kept = (random.integers(256, size=shape, dtype=np.uint8) >= 256 * _NO_NUMBER for shape in shapes)
        weights, state = step(
            weights, state, table, batch, [each / np.float32(1 - _NO_NUMBER) for each in kept]
        )
    found = {name: np.array(values) for name, values in weights.items()}
    found["tags"][0] = 0
    return found | {"words": vectors @ found["words"]}
