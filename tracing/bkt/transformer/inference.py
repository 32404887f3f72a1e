"""The trained network in NumPy, so that a process can run it without loading PyTorch.

It mirrors `network`, and a test holds the two equal. It computes in double precision, so that a prediction
does not depend on what else is in its batch.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from tracing.bkt.interface import Floats, Integers
from tracing.bkt.parameters import Parameters
from tracing.bkt.transformer.config import HIGHEST, LOWEST, ROPE_BASE, Config
from tracing.bkt.transformer.inputs import ITEM_EASE, Batch, sigmoid

# Under the names that PyTorch gives them.
Weights = Mapping[str, NDArray[np.float32]]

NORM_EPSILON = 1e-5


def parameters(config: Config, weights: Weights, batch: Batch[NDArray]) -> Floats:
    """The five parameters for each answer, in the batch's order."""
    logits = _embedded(weights["static.weight"], batch.skill) + _offsets(config, weights, batch)
    logits[:, 3:] += batch.features[:, ITEM_EASE, None] * weights["ease_shift"]
    return bounded(logits)


def bounded(logits: NDArray) -> Floats:
    return LOWEST + (np.array(HIGHEST) - LOWEST) * sigmoid(logits.astype(np.float64))


def predictions(steps: Floats, correct: NDArray[np.bool_], opportunity: Integers) -> Floats:
    """`p_correct` and `p_know` before each answer. `opportunity` counts from 0 within each history."""
    rows, p_know = [], 0.0
    for values, right, count in zip(steps.tolist(), correct.tolist(), opportunity.tolist(), strict=True):
        step = Parameters(*values)
        p_know = p_know if count else step.prior
        rows.append((step.p_correct(p_know), p_know))
        p_know = step.update(p_know, right)
    return np.array(rows)


def _offsets(config: Config, weights: Weights, batch: Batch[NDArray]) -> Floats:
    # Time stays cut into windows. Products that small also keep the linear algebra library to one thread.
    features, skill, previous_skill, item, step = (
        _windows(column, config.window)
        for column in (batch.features, batch.skill, batch.previous_skill, batch.item, batch.step)
    )
    x = _linear(features.astype(np.float64), weights, "read") + _embedded(weights["item.weight"], item)
    x += _embedded(weights["skill.weight"], skill)
    x += _embedded(weights["previous_skill.weight"], previous_skill)
    rotation, mask = _rotations(step, config.width // config.heads), _window_mask(step)
    for layer in range(config.layers):
        block = f"blocks.{layer}"
        projected = _linear(
            _norm(x, weights, f"{block}.attention_norm"), weights, f"{block}.attention.project"
        )
        x += _linear(_attend(config, projected, rotation, mask), weights, f"{block}.attention.output")
        normal = _norm(x, weights, f"{block}.feed_forward_norm")
        gate, up = (_linear(normal, weights, f"{block}.feed_forward.{name}") for name in ("gate", "up"))
        x += _linear(gate * sigmoid(gate) * up, weights, f"{block}.feed_forward.down")
    return np.concatenate(_linear(_norm(x, weights, "norm"), weights, "head"))[: len(batch.step)]


def _attend(config: Config, projected: Floats, rotation: NDArray, mask: Floats) -> Floats:
    windows, window, _ = projected.shape
    q, k, v = projected.reshape(windows, window, 3, config.heads, -1).transpose(2, 0, 3, 1, 4)
    if config.rope:
        q, k = ((part.view(np.complex128) * rotation).view(np.float64) for part in (q, k))
    k, v = (np.concatenate([np.roll(part, 1, axis=0), part], axis=2) for part in (k, v))
    scores = (q / np.sqrt(q.shape[-1])) @ k.mT + mask
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    mixed = shares @ v / shares.sum(axis=-1, keepdims=True)
    return mixed.swapaxes(1, 2).reshape(windows, window, -1)


def _rotations(step: Integers, head_width: int) -> NDArray[np.complex128]:
    return np.exp(1j * step[:, None, :, None] * ROPE_BASE ** (-np.arange(0, head_width, 2) / head_width))


def _window_mask(step: Integers) -> Floats:
    window = step.shape[1]
    keys = np.arange(2 * window)
    distance = keys[window:, None] - keys
    reach = np.minimum(step, window - 1)[:, None, :, None]
    return np.where((distance >= 0) & (distance <= reach), 0.0, -np.inf)


def _windows(x: NDArray, window: int) -> NDArray:
    padding = np.zeros((-len(x) % window, *x.shape[1:]), x.dtype)
    return np.concatenate([x, padding]).reshape(-1, window, *x.shape[1:])


def _embedded(table: NDArray[np.float32], numbers: Integers) -> NDArray[np.float32]:
    """Numbers past the table's end get its last row, which stands for anything unknown."""
    return table.take(numbers, axis=0, mode="clip")


def _linear(x: Floats, weights: Weights, name: str) -> Floats:
    product = x @ weights[f"{name}.weight"].T.astype(np.float64, order="C")
    return product + weights[f"{name}.bias"] if f"{name}.bias" in weights else product


def _norm(x: Floats, weights: Weights, name: str) -> Floats:
    centred = x - x.mean(axis=-1, keepdims=True)
    spread = np.sqrt(np.vecdot(centred, centred)[..., None] / x.shape[-1] + NORM_EPSILON)
    return centred / spread * weights[f"{name}.weight"] + weights[f"{name}.bias"]
