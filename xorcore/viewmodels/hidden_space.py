"""The rows of the table, plotted by the activations of the last hidden layer."""

from typing import TypedDict

import numpy as np

from ..engine.execution.prediction import predict
from ..engine.network import forward
from ..errors import InputError
from ..teaching.sampling import sample_rows
from .activation_maps import ScalarField, make_grid, normalize, to_int_list
from .snapshot import RunSnapshot

MAX_POINTS, GRID_SIZE = 400, 17


class HiddenSpace(TypedDict):
    pair: list[int]
    output: int
    rows: list[int]
    positions: list[list[float]]
    ranges: list[list[float]]
    field: ScalarField


@np.errstate(all="ignore")
def describe_hidden_space(snapshot: RunSnapshot, pair: list[int], output: int) -> HiddenSpace:
    """Return each row's activations at the two units `pair` of the last hidden layer.

    The result also has the activation map of the output unit `output` over those two units.
    """
    layers, problem = snapshot.layers, snapshot.experiment.problem
    if len(layers) == 1:
        raise InputError(
            "This network has no hidden layer, so its output unit works on the input plane itself."
        )
    rows = list(sample_rows(len(problem.features), MAX_POINTS))
    hidden = predict(layers, problem.features[rows], layer_index=-2)[:, :, 0]
    unit_count = hidden.shape[1]
    pair = pair if max(pair) < unit_count else [0, 1]
    output = min(output, problem.targets.shape[1] - 1)

    low, high = layers[-2].activation.low, layers[-2].activation.high
    ranges = np.tile([float(low), float(high)], (unit_count, 1))
    if high == np.inf:
        ranges = np.column_stack([np.floor(hidden.min(axis=0)), np.floor(hidden.max(axis=0)) + 1])
    ranges += 0.1 * np.diff(ranges) * [-1, 1]
    grid_outputs = forward(layers[-1:], make_grid(hidden.mean(axis=0), pair, ranges, GRID_SIZE)[:, :, None])[
        1
    ][-1]
    x_unit, y_unit = pair
    y_values = hidden[:, y_unit] if unit_count > 1 else np.zeros(len(hidden))
    return {
        "pair": pair,
        "output": output,
        "rows": rows,
        "positions": np.column_stack([hidden[:, x_unit], y_values]).tolist(),
        "ranges": [ranges[x_unit].tolist(), ranges[y_unit].tolist() if unit_count > 1 else [-1, 1]],
        "field": to_int_list(normalize(grid_outputs[:, :, 0], *problem.target_range)[:, output]),
    }
