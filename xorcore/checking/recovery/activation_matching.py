"""Identification of an activation function from pairs of weighted sums and outputs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...engine.activations import ACTIVATIONS, SOFTMAX, Activation
from ...engine.arrays import Array, Mask
from .sums import UnitSignal, WeightedSum

LOGISTIC, TANH, RELU, LINEAR = (ACTIVATIONS[name] for name in ("logistic", "tanh", "relu", "linear"))


# Activation functions that programs use but that the lab's settings do not offer.
EXTRA_ACTIVATIONS = [
    replace(
        LINEAR,
        label="scaled tanh",
        function=lambda z: 1.7159 * np.tanh(z * 2 / 3),
        derivative=lambda y: (1.7159 - y * y / 1.7159) * 2 / 3,
    ),
    replace(
        LINEAR, label="softplus", function=lambda z: np.logaddexp(0, z), derivative=lambda y: -np.expm1(-y)
    ),
    replace(
        LINEAR, label="softsign", function=lambda z: z / (1 + abs(z)), derivative=lambda y: (1 - abs(y)) ** 2
    ),
    replace(LINEAR, label="arctan", function=np.arctan, derivative=lambda y: np.cos(y) ** 2),
    replace(
        LINEAR,
        label="ELU",
        function=lambda z: np.where(z > 0, z, np.expm1(z)),
        derivative=lambda y: np.minimum(y + 1, 1),
    ),
]


@dataclass(frozen=True, kw_only=True)
class ApproximateActivation(Activation):
    """An activation function that is so close to `base` that reports and settings treat it as `base`."""

    base: Activation


def get_activation_name(activation: Activation) -> str | None:
    """Return the settings value that selects `activation`, or None if the lab does not offer it."""
    if activation.is_softmax:
        return "softmax"
    if isinstance(activation, ApproximateActivation):
        activation = activation.base
    return next((name for name, known in ACTIVATIONS.items() if known == activation), None)


def is_rectifier(activation: Activation) -> bool:
    """Return whether `activation` is a ReLU or a leaky ReLU, which inherits the ReLU's `low` and `high`."""
    return (activation.low, activation.high) == (RELU.low, RELU.high)


def make_leaky_relu(negative_slope: float) -> Activation:
    return replace(
        RELU,
        label="leaky ReLU",
        function=lambda z: np.where(z > 0, z, negative_slope * z),
        derivative=lambda y: np.where(y > 0, 1, negative_slope),
    )


def make_scaled_activation(activation: Activation, gain: float) -> Activation:
    """Return the activation function f(gain·z), where f is `activation`.

    A program that writes e as 2.718 has a `gain` of almost 1, and is treated as using `activation`.
    """
    scaled = replace(
        activation,
        function=lambda z: activation.function(gain * z),
        derivative=lambda y: gain * activation.derivative(y),
    )
    if abs(gain - 1) < 0.01:
        return ApproximateActivation(**vars(scaled), base=activation)
    return replace(scaled, label=f"{activation.label} (of {gain:.3g}z)")


def iter_activation_candidates(
    signals: list[UnitSignal], sign_tested: set[WeightedSum]
) -> Iterator[tuple[Activation, Mask]]:
    """Yield each candidate activation, likeliest first, with a mask of the `signals` that it matches.

    `sign_tested` holds the sums that the program compared with 0.
    """
    z, y = np.array([(signal.sum.value, signal.value) for signal in signals]).T
    is_linear = np.array([signal.gain is not None for signal in signals])

    def match_activation(activation: Activation) -> Mask:
        return np.isclose(activation.function(z), y, rtol=1e-10, atol=1e-14)

    # Near 0 every activation is almost linear, so `is_linear` uses the operations instead of the values.
    yield SOFTMAX[0], np.array([signal.is_softmax for signal in signals])
    for activation in ACTIVATIONS.values():
        if activation is not LINEAR and activation is not RELU:
            yield activation, match_activation(activation) & ~is_linear
    if not any(signal.sum in sign_tested for signal in signals):
        yield LINEAR, match_activation(LINEAR) & is_linear
    yield RELU, match_activation(RELU)
    yield LINEAR, match_activation(LINEAR)
    for activation in EXTRA_ACTIVATIONS:
        yield activation, match_activation(activation)
    if len(set(z)) < 3:
        return  # There are too few points to fit a parameter.
    for negative_slope in find_modal_ratio((y / z)[z < 0]):
        yield (
            make_leaky_relu(negative_slope),
            match_activation(make_leaky_relu(negative_slope)) & (negative_slope < 1),
        )
    for activation, inverse in ((LOGISTIC, np.log(y / (1 - y))), (TANH, np.arctanh(y))):
        for gain in find_modal_ratio(inverse / z):
            yield (
                make_scaled_activation(activation, gain),
                match_activation(make_scaled_activation(activation, gain)) & ~is_linear,
            )


def find_modal_ratio(ratios: Array) -> list[float]:
    """Return a list of the most frequent positive value in `ratios`, or an empty list if none repeats."""
    ratios = ratios[np.isfinite(ratios) & (ratios > 0)]
    values, counts = np.unique(ratios.round(7), return_counts=True)
    if not len(values) or counts.max() < 2:
        return []
    modal_ratios = np.sort(ratios[ratios.round(7) == values[counts.argmax()]])
    return [float(modal_ratios[len(modal_ratios) // 2])]
