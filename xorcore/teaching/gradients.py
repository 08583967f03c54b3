"""Statistics of each layer: the magnitude of its gradient, and the variation of its activations."""

from functools import lru_cache
from typing import NamedTuple, TypedDict

import numpy as np

from ..engine.arrays import Array
from ..engine.backprop import backward
from ..engine.network import Network, forward
from ..engine.training_state import TrainingState
from ..errors import InputError
from ..experiment import Experiment
from ..history import History
from .sampling import sample_rows, sample_states

MAX_ROWS = 64
MIN_SAMPLES, MAX_SAMPLES, SAMPLING_BUDGET = 16, 128, 4_000_000  # The budget is rows × weights × samples.


class LayerStatistics(NamedTuple):
    """Each array has shape (layers, networks), from the first hidden layer to the output layer."""

    gradient: Array  # The root mean square of a row's ∂L/∂w, over the rows and the layer's weights.
    spread: Array  # The standard deviation of a unit's activation over the rows, pooled over the units.
    lowest: Array  # The minimum activation.
    highest: Array  # The maximum activation.


class LayerRecord(TypedDict):
    epoch: int
    layer: int  # Counted from 1.
    gradient: float
    spread: float
    lowest: float
    highest: float


def get_sampled_rows(experiment: Experiment) -> range:
    """Return the indices, within the training set, of the rows that the statistics use."""
    return sample_rows(len(experiment.config.inputs), MAX_ROWS)


def check_has_gradients(network: Network) -> None:
    if network.has_step_units:
        raise InputError(
            "A step unit's derivative is 0 except at its threshold, so it has no gradient to show."
        )


@np.errstate(all="ignore")
def compute_layer_statistics(experiment: Experiment, weights: Array) -> LayerStatistics:
    """Return the statistics of each layer for `weights`, of shape (weights, networks).

    Gradients are squared before they are averaged over the rows, because on a plateau they cancel, however
    large each one is.
    """
    config, rows = experiment.config, list(get_sampled_rows(experiment))
    check_has_gradients(config.network)
    layers, biases = config.network.get_layers(weights), int(experiment.has_bias)
    sums, activations = forward(layers, config.inputs[rows])
    deltas = backward(layers, config.loss, sums, activations, config.targets[rows] - activations[-1])[2]
    per_layer = []
    for inputs, outputs, delta in zip(activations, activations[1:], deltas, strict=False):
        # A gradient is δ × an input, so its mean square over a layer is the product of their mean squares.
        input_mean_square = ((inputs**2).sum(axis=1) + biases) / (inputs.shape[1] + biases)
        gradient = np.sqrt(((delta**2).mean(axis=1) * input_mean_square).mean(axis=0))
        spread = np.sqrt(outputs.var(axis=0).mean(axis=0))
        per_layer.append([gradient, spread, outputs.min(axis=(0, 1)), outputs.max(axis=(0, 1))])
    return LayerStatistics(*np.nan_to_num(np.array(per_layer)).swapaxes(0, 1))


def get_sampled_states(history: History) -> list[TrainingState]:
    cost = len(get_sampled_rows(history.experiment)) * history.config.network.weight_count
    return sample_states(history, min(MAX_SAMPLES, max(MIN_SAMPLES, SAMPLING_BUDGET // cost)))


@lru_cache(maxsize=1)
def get_statistics_cache(history: History) -> dict[int, Array]:
    """Return the mutable cache of statistics by epoch, which `compute_statistics_by_epoch` fills.

    The page requests the statistics with every frame.
    """
    return {}


def compute_statistics_by_epoch(history: History) -> tuple[list[int], LayerStatistics]:
    """Return a sample of the epochs of `history`, and their statistics, of shape (layers, epochs)."""
    cache, states = get_statistics_cache(history), get_sampled_states(history)
    if uncached := [state for state in states if state.epoch not in cache]:
        statistics = np.array(
            compute_layer_statistics(history.experiment, np.hstack([state.weights for state in uncached]))
        )
        cache.update({state.epoch: statistics[:, :, index] for index, state in enumerate(uncached)})
    epochs = [state.epoch for state in states]
    for epoch in cache.keys() - epochs:
        del cache[epoch]
    return epochs, LayerStatistics(*np.stack([cache[epoch] for epoch in epochs], axis=-1))


def to_layer_records(epochs: list[int], statistics: LayerStatistics) -> list[LayerRecord]:
    return [
        LayerRecord(
            epoch=epoch, layer=layer, gradient=gradient, spread=spread, lowest=lowest, highest=highest
        )
        for epoch, layers in zip(epochs, np.array(statistics).T.tolist(), strict=True)
        for layer, (gradient, spread, lowest, highest) in enumerate(layers, 1)
    ]


def get_layer_names(experiment: Experiment) -> list[str]:
    return [*(f"hidden {layer + 1}" for layer in range(len(experiment.values["hidden"]))), "output"]
