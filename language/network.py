"""The model's arithmetic: an LSTM in each direction, then a look at both neighbours.

It is written once, for numpy when reading and for JAX when training, so `xp` is either. Arrays run over
(mention, message, width). The time is linear in the number of mentions.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

Array = Any
Weights = Mapping[str, Array]
Step = Callable[[Any, Array], tuple[Any, Array]]


def _scan(step: Step, carry: Any, inputs: Array) -> tuple[Any, Array]:
    outputs = []
    for each in inputs:
        carry, output = step(carry, each)
        outputs.append(output)
    return carry, np.array(outputs)


def remember(weights: Weights, inputs: Array, gaps: Array = 0, xp: Any = np, scan: Any = _scan) -> Array:
    """Each mention with all that came before and after it. A gap between two messages shuts every gate."""
    recurrent = weights["recurrent"]
    width = recurrent.shape[1]
    gates = dense(weights, "gates", inputs) - 1e4 * gaps
    both = xp.stack([gates[..., : 4 * width], gates[::-1, :, 4 * width :]], axis=1)

    def step(carry: tuple[Array, Array], given: Array) -> tuple[tuple[Array, Array], Array]:
        cell, output = carry
        signed = xp.tanh(given + output @ recurrent)
        opened = 0.5 + 0.5 * signed
        cell = opened[..., :width] * cell + opened[..., width : 2 * width] * signed[..., 3 * width :]
        output = opened[..., 2 * width : 3 * width] * xp.tanh(cell)
        return (cell, output), output

    blank = xp.zeros_like(both[0, ..., :width])
    _, outputs = scan(step, (blank, blank), both)
    return xp.concatenate([outputs[:, 0], outputs[::-1, 1]], axis=-1)


def summarise(weights: Weights, inputs: Array, memory: Array, xp: Any = np) -> Array:
    blank = xp.zeros_like(memory[:1])
    around = [inputs, xp.concatenate([blank, memory[:-1]]), memory, xp.concatenate([memory[1:], blank])]
    return xp.maximum(dense(weights, "summary", xp.concatenate(around, axis=-1)), 0)


def in_clause(weights: Weights, summary: Array, move: Array, xp: Any = np) -> Array:
    """What the phrases are decided from, once their clause has its move."""
    return summary + xp.maximum(dense(weights, "clause", summary) + weights["moves"][move], 0)


def dense(weights: Weights, layer: str, inputs: Array) -> Array:
    # numpy goes row by row: a matrix product would wake BLAS's threads, which then spin.
    rows = (-1, 1) if isinstance(inputs, np.ndarray) else (-1,)
    flat = inputs.reshape(*rows, inputs.shape[-1]) @ weights[layer] + weights[f"{layer} bias"]
    return flat.reshape(*inputs.shape[:-1], -1)
