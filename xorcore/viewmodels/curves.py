"""The graph of a unit's activation function, with the unit's current point and the derivative there."""

from math import ceil, inf
from typing import TypedDict

import numpy as np

from ..engine.activations import Activation
from ..engine.arrays import Array

# A step function needs more points for its jump to look vertical.
CURVE_POINT_COUNT, STEP_POINT_COUNT = 25, 121


class UnitCurve(TypedDict):
    max_abs_sum: float  # The weighted sums are evenly spaced from −max_abs_sum to max_abs_sum.
    outputs: list[float]
    low: float  # `low` and `high` are the limits of the output axis.
    high: float
    sum: float
    output: float
    derivative: float  # This is the one that backpropagation uses.


@np.errstate(all="ignore")
def describe_unit_curve(activation: Activation, sums: Array, unit: int) -> UnitCurve:
    """Return the graph of `activation` for `unit`, with the other units' weighted sums held constant.

    `sums` has shape (units,). It covers the whole layer, because softmax depends on every unit.
    """
    sums = np.nan_to_num(sums).clip(-1e100, 1e100)
    half_width = float(max(5 if activation.high < inf else 2, ceil(1.15 * abs(sums[unit]))))
    point_count = STEP_POINT_COUNT if activation.is_step else CURVE_POINT_COUNT
    swept = np.tile(sums, (point_count + 1, 1))
    swept[1:, unit] = half_width * (2 * np.arange(point_count) / (point_count - 1) - 1)
    outputs = activation.function(swept[:, :, None])[:, unit, 0]
    return {
        "max_abs_sum": half_width,
        "outputs": outputs[1:].round(3).tolist(),
        "low": max(activation.low, -half_width),
        "high": min(activation.high, half_width),
        "sum": float(sums[unit]),
        "output": float(outputs[0]),
        "derivative": float(activation.derivative(outputs[:1])[0]),
    }
