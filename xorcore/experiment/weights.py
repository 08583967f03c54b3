"""Convert weights between the nested lists that users write and the flat array that the engine uses."""

from itertools import pairwise
from typing import Any

import numpy as np

from ..engine.arrays import Array, IntArray
from ..engine.initializers import init_weights
from ..engine.network import Network
from ..errors import InputError
from ..formatting import format_count
from .resolved_settings import ResolvedSettings
from .settings import NAMES

NestedWeights = list[list[list[float]]]


def make_initial_weights(values: ResolvedSettings, network: Network, seeds: IntArray) -> Array:
    """Return the `weights` setting with shape (weights, 1), or else random weights with shape (weights,
    seeds).
    """
    explicit_weights = values["weights"]
    weights = (
        flatten_weights(explicit_weights)
        if explicit_weights
        else init_weights(network, seeds, values["init"], values["init_range"])
    )
    return np.where(network.get_bias_mask(), 0.0, weights) if values["bias"] == "none" else weights


def matches_network(nested: NestedWeights, network: Network) -> bool:
    expected_sizes = [[fan_in + 1] * fan_out for fan_in, fan_out in pairwise(network.sizes)]
    return [[len(unit) for unit in layer] for layer in nested] == expected_sizes


def validate_weights(nested: NestedWeights, network: Network, bias: str) -> NestedWeights:
    """Return `nested` with a bias for each unit, or raise `InputError` if it does not match `network`.

    If `bias` is "none", all the biases may be omitted.
    """
    padded = [[[*unit, 0.0] for unit in layer] for layer in nested]
    for weights in (nested, padded) if bias == "none" else (nested,):
        if matches_network(weights, network):
            return weights
    layers = [
        f"{format_count(fan_out, 'unit')} of {fan_in + 1} numbers"
        for fan_in, fan_out in pairwise(network.sizes)
    ]
    message = (
        t"{NAMES['weights']} do not fit a {network.name} network. It needs {', then '.join(layers)}: "
        t"each unit's incoming weights, then its bias."
    )
    raise InputError(t"{message} The biases may be left out." if bias == "none" else message)


def flatten_weights(nested: NestedWeights) -> Array:
    """Return `nested` as an array of shape (weights, 1)."""
    return np.concatenate([np.array(layer).T for layer in nested], axis=None)[:, None]


def to_nested_weights(network: Network, weights: Array) -> list[Any]:
    """Return the first network in `weights` as nested lists: per layer, per unit, [incoming…, bias]."""
    return [block[:, :, 0].T.tolist() for block in network.split_blocks(weights)]
