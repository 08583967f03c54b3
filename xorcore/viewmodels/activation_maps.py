"""Activation maps: each unit's output over the input plane, as integers.

The values ±FULL_SCALE are the ends of the colour scale.
"""

from collections.abc import Callable, Sequence
from math import isqrt
from typing import Any, TypedDict

import numpy as np

from ..engine.arrays import Array
from ..engine.network import forward
from .snapshot import RunSnapshot

FULL_SCALE = 100_000
MAX_UNIT_MAPS = 24
# The ramp that draws a step unit spans the colour scale this many times in one grid cell.
STEP_RAMP_SLOPE = 16
UNIT_MAP_STRIDE = 4  # A unit's small map uses every fourth point of the plane's grid.

ScalarField = list[int]  # It is a square grid of normalised values, row by row from the top left.


class InputPlaneView(TypedDict):
    axes: list[int]
    output: int
    field: ScalarField
    units: list[list[ScalarField]] | None  # There is one list for each layer after the inputs.
    zero_contours: list[ScalarField]  # These are the first hidden layer's weighted sums.


def normalize(values: Array, low: Array | float, high: Array | float) -> Array:
    """Map `values` linearly from [`low`, `high`] to ±FULL_SCALE, and round them.

    They are clipped only at four times that range, so that contours near its ends stay smooth.
    """
    scaled = (2 * values - low - high) / (high - low)
    return (FULL_SCALE * np.fmax(np.fmin(scaled, 4), -4)).round()


def to_int_list(normalized: Array) -> Any:
    return normalized.astype(int).tolist()


def get_layer_range(snapshot: RunSnapshot, layer: int) -> tuple[Array | float, Array | float]:
    """Return the activations of `layer` at the two ends of the colour scale. Layer 0 is the inputs."""
    if layer == len(snapshot.layers):
        return snapshot.experiment.problem.target_range
    if layer == 0:
        return snapshot.experiment.problem.feature_range
    activation = snapshot.layers[layer - 1].activation
    return (activation.low, activation.high) if activation.high < np.inf else (-2.0, 2.0)


def normalize_activations(snapshot: RunSnapshot, activations: list[Array]) -> list[list[int]]:
    return [
        to_int_list(normalize(activation, *get_layer_range(snapshot, layer)))
        for layer, activation in enumerate(activations)
    ]


def make_grid(point: Array, axes: Sequence[int], ranges: Array, size: int) -> Array:
    """Return copies of `point` in which the two inputs in `axes` sweep their `ranges` in `size` steps.

    The result has shape (size², inputs), in image order: left to right, then top to bottom.
    """
    x_axis, y_axis = axes
    steps = np.arange(size) / (size - 1)
    rows = np.empty((size, size, len(point)))
    rows[:] = point
    if y_axis < len(point):
        rows[:, :, y_axis] = (ranges[y_axis, 1] - steps * (ranges[y_axis, 1] - ranges[y_axis, 0]))[:, None]
    rows[:, :, x_axis] = ranges[x_axis, 0] + steps * (ranges[x_axis, 1] - ranges[x_axis, 0])
    return rows.reshape(size * size, -1)


@np.errstate(all="ignore")
def describe_plane(snapshot: RunSnapshot, point: Array, axes: Sequence[int], output: int) -> InputPlaneView:
    """Return the activation maps on the plane through `point` along `axes`, for the output unit `output`."""
    problem, network = snapshot.experiment.problem, snapshot.experiment.network
    size = 33 if network.weight_count <= 1_000 else 21
    if not network.can_learn and network.weight_count <= 100:
        size = 97  # Its edges are sharp, and it is never animated, so it can afford a finer grid.
    rows = problem.transform_inputs(make_grid(point, axes, problem.input_range, size))
    weighted_sums, activations = forward(snapshot.layers, rows)

    def downsample(values: Array) -> Array:
        unit_count = values.shape[1]
        return values.reshape(size, size, unit_count)[::UNIT_MAP_STRIDE, ::UNIT_MAP_STRIDE].reshape(
            -1, unit_count
        )

    def compute_field(layer: int, sample: Callable[[Array], Array]) -> Array:
        if layer == 1 and snapshot.layers[0].activation.is_step:
            return compute_step_field(sample(weighted_sums[0]))
        return normalize(sample(activations[layer]), *get_layer_range(snapshot, layer))

    output_field = compute_field(len(weighted_sums), lambda values: values[:, :, 0])[:, output]
    plane = InputPlaneView(
        axes=list(axes), output=output, field=to_int_list(output_field), units=None, zero_contours=[]
    )
    if sum(network.sizes[1:]) <= MAX_UNIT_MAPS:
        plane["units"] = [
            to_int_list(compute_field(layer, downsample).T) for layer in range(1, len(activations))
        ]
    if len(weighted_sums) > 1:
        plane["zero_contours"] = compute_zero_contours(downsample(weighted_sums[0]))
    return plane


def compute_step_field(weighted_sums: Array) -> Array:
    """Return the maps of step units from their `weighted_sums`, which have shape (grid points, units).

    The units' outputs would draw a jagged decision boundary, whereas a steep ramp draws the exact line.
    """
    size = isqrt(len(weighted_sums))
    square = weighted_sums.reshape(size, size, -1)
    max_difference = np.maximum(*(np.abs(np.diff(square, axis=axis)).max(axis=(0, 1)) for axis in (0, 1)))
    ramp = np.where(max_difference > 0, weighted_sums / max_difference, np.where(weighted_sums > 0, 1, -1))
    return (STEP_RAMP_SLOPE * FULL_SCALE * np.fmax(np.fmin(ramp, 1), -1)).round()


def compute_previous_boundary(
    snapshot: RunSnapshot, point: Array, axes: Sequence[int], output: int
) -> ScalarField | None:
    """Return a perceptron's previous decision boundary if the displayed update moved it, or else None."""
    position, experiment = snapshot.position, snapshot.experiment
    if not (experiment.network.is_perceptron and position and position.is_update_applied):
        return None
    if not position.worked.update.optimizer_state["update"].any():
        return None
    rows = experiment.problem.transform_inputs(make_grid(point, axes, experiment.problem.input_range, 9))
    field: ScalarField = compute_zero_contours(forward(position.worked.layers, rows)[0][0][:, :, 0])[output]
    return field


def compute_zero_contours(weighted_sums: Array) -> Any:
    """Return each unit's `weighted_sums`, normalised. Its decision boundary is where they cross zero."""
    max_magnitude = np.maximum(np.abs(weighted_sums).max(axis=0), 1e-300)
    return to_int_list(normalize(weighted_sums, -max_magnitude, max_magnitude).T)
