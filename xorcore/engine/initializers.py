"""Weight initialisation schemes.

Each scheme takes `samples`, one layer's uniform draws from ±1 of shape (inputs + 1, units, networks), and
`is_hidden`, which is false for the output layer. It returns the layer's weights in a new array of that shape.
"""

from collections.abc import Callable
from math import sqrt

import numpy as np

from . import random_numbers
from .arrays import Array, IntArray
from .execution.kernels import (
    sum_in_order,
)
from .network import Network


def clear_bias(samples: Array) -> Array:
    """Return a copy of the block `samples` whose last row, the bias, is zero."""
    return np.concatenate([samples[:-1], np.zeros_like(samples[-1:])])


def init_xavier(samples: Array, is_hidden: bool) -> Array:
    """Scale `samples` to ±√(6 / (fan_in + fan_out)), with zero biases (Glorot and Bengio, 2010).

    This keeps the variance of the activations about constant through sigmoid layers.
    """
    fan_in, fan_out = len(samples) - 1, samples.shape[1]
    return clear_bias(samples * sqrt(6 / (fan_in + fan_out)))


def init_he(samples: Array, is_hidden: bool) -> Array:
    """Scale `samples` to ±√(6 / fan_in), with zero biases (He, Zhang, Ren and Sun, 2015).

    This is wider than Xavier's range, because a ReLU is inactive for half of its inputs.
    """
    return clear_bias(samples * sqrt(6 / (len(samples) - 1)))


def init_nguyen_widrow(samples: Array, is_hidden: bool) -> Array:
    """Scale `samples` to spread the units' active regions over the inputs (Nguyen and Widrow, 1990).

    Each hidden unit's weights get the norm 0.7·units^(1 / inputs). Output weights lie within ±0.5.
    """
    if not is_hidden:
        return samples * 0.5
    weights, bias = samples[:-1], samples[-1:]
    # The norm is rounded because platforms differ in the last bit of a power.
    norm = round(0.7 * samples.shape[1] ** (1 / len(weights)), 9)
    return np.concatenate([weights / np.sqrt(sum_in_order(weights * weights, axis=0)), bias]) * float(norm)


INITIALIZERS: dict[str, Callable[[Array, bool], Array]] = {
    "xavier": init_xavier,
    "he": init_he,
    "nguyen_widrow": init_nguyen_widrow,
}


def init_weights(network: Network, seeds: IntArray, scheme: str, half_width: float) -> Array:
    """Return initial weights for `network`, of shape (weights, networks), one column for each of `seeds`.

    `scheme` is a key of `INITIALIZERS`, or "uniform" for draws from ±`half_width`.
    """
    weights = 2.0 * random_numbers.sample_uniform(seeds, 0, network.weight_count) - 1.0
    if scheme == "uniform":
        return weights * half_width + 0.0  # Adding 0 turns −0 into 0.
    blocks = network.split_blocks(weights)
    for block in blocks:
        block[:] = INITIALIZERS[scheme](block, block is not blocks[-1])
    return weights
