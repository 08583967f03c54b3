"""Evaluation of E for many networks at once, in tasks that yield every few milliseconds."""

from collections.abc import Callable, Generator

import numpy as np

from ...engine.arrays import Array
from ...engine.execution.cost_model import SLICE_BUDGET
from ...engine.execution.prediction import predict
from ...engine.losses import total_squared_error
from ...engine.training_state import TrainingConfig
from .planes import Plane

GRID_SIZES = (8, 32, 64)  # Points along each side of the grid, coarsest first.
MAX_GRID_COST = 2 * 10**9
MIN_NETWORKS = 16  # The minimum per chunk. A long table is split into chunks of rows instead.
OVERFLOW_ERROR = 1e300  # Replaces an E that overflows.

# The task yields the cost of each chunk, in the units of `cost_model`, and returns the errors.
ErrorTask = Generator[int, None, Array]


def estimate_cost(config: TrainingConfig, network_count: int = 1) -> int:
    return network_count * len(config.inputs) * config.network.weight_count


def get_grid_sizes(config: TrainingConfig) -> list[int]:
    """Return the grid sizes that `config` can afford. The coarsest is always included."""
    return [
        GRID_SIZES[0],
        *(size for size in GRID_SIZES[1:] if estimate_cost(config, size**2) <= MAX_GRID_COST),
    ]


def make_grid_coordinates(window: Array, size: int) -> Array:
    """Return the (2, `size`²) coordinates of a grid over `window`, row by row from the top left."""
    (left, right), (bottom, top) = window
    row, column = np.divmod(np.arange(size**2), size)
    return np.array([left + column * (right - left) / (size - 1), top - row * (top - bottom) / (size - 1)])


def evaluate_weights(config: TrainingConfig, weights: Array) -> ErrorTask:
    """Return a task that computes the E of each network in `weights`, of shape (weights, networks)."""
    return evaluate_in_chunks(config, weights.shape[1], lambda chunk: weights[:, chunk])


def evaluate_plane(config: TrainingConfig, plane: Plane, coordinates: Array) -> ErrorTask:
    """Return a task that computes E at `coordinates` on `plane`, of shape (2, points)."""
    return evaluate_in_chunks(
        config, coordinates.shape[1], lambda chunk: plane.to_weights(coordinates[:, chunk])
    )


def evaluate_in_chunks(
    config: TrainingConfig, count: int, get_weights: Callable[[slice], Array]
) -> ErrorTask:
    """Compute the E of `count` networks, whose weights `get_weights` returns for a slice of them.

    The weights are created chunk by chunk, because a whole grid of large networks would exhaust the memory.
    """
    errors = np.zeros(count)
    network_count = max(MIN_NETWORKS, SLICE_BUDGET // estimate_cost(config))
    for first in range(0, count, network_count):
        chunk = slice(first, first + network_count)
        weights = np.ascontiguousarray(get_weights(chunk))
        layers, rows_per_chunk = config.network.get_layers(weights), max(1, SLICE_BUDGET // weights.size)
        for row in range(0, len(config.inputs), rows_per_chunk):
            inputs, targets = (
                config.inputs[row : row + rows_per_chunk],
                config.targets[row : row + rows_per_chunk],
            )
            with np.errstate(all="ignore"):
                errors[chunk] += total_squared_error(targets - predict(layers, inputs))
            yield weights.size * len(inputs)
    return np.where(errors < OVERFLOW_ERROR, errors, OVERFLOW_ERROR)
