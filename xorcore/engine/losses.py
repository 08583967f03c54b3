"""What training minimises: a loss L for missing the targets, and regularisation penalties on the weights.

A loss supplies the output layer's delta, −∂L/∂z, with respect to the weighted sums and not the outputs. That
lets cross-entropy cancel the sigmoid's derivative, where dividing by it could give 0 / 0.

Outputs o, targets d, errors d − o, derivatives f′ and deltas have the shape (rows, outputs, networks), and
`activation` is the output layer's. No function mutates its arguments.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .activations import Activation
from .arrays import Array
from .execution.kernels import (
    sum_in_order,
)


class Loss(NamedTuple):
    """A loss function and its delta. Each takes the output layer's activation first."""

    value: Callable[[Activation, Array, Array], Array]  # (outputs, targets) → each row's L
    delta: Callable[[Activation, Array, Array], Array]  # (d − o, f′) → −∂L/∂z


def squared_error(errors: Array) -> Array:
    """Return each row's ½ Σ (d − o)², of shape (rows, networks), for d − o in `errors`.

    The reported error E is made of this under every loss, so that runs can be compared.
    """
    return 0.5 * sum_in_order(errors * errors, axis=1)


def total_squared_error(errors: Array) -> Array:
    """Return E, the squared error of `errors` summed over the rows, of shape (networks,)."""
    return sum_in_order(squared_error(errors), axis=0)


def squared_loss(activation: Activation, outputs: Array, targets: Array) -> Array:
    """Return each row's squared error between `outputs` and `targets`, of shape (rows, networks)."""
    return squared_error(targets - outputs)


def squared_delta(activation: Activation, error: Array, derivative: Array) -> Array:
    """Return δ = (d − o)·f′ from `error` and `derivative`. A saturated unit has f′ ≈ 0, and learns slowly."""
    return error * derivative


def cross_entropy(activation: Activation, outputs: Array, targets: Array) -> Array:
    """Return each row's −Σ [t ln p + (1 − t) ln(1 − p)], of shape (rows, networks).

    p and t are `outputs` and `targets`, rescaled to probabilities. A softmax layer's units form one
    distribution, so its loss is only −Σ t ln p.
    """
    p, t = ((values - activation.low) / (activation.high - activation.low) for values in (outputs, targets))
    terms = t * np.log(np.where(t > 0, p, 1))
    if not activation.is_softmax:
        terms += (1 - t) * np.log(np.where(t < 1, 1 - p, 1))
    return -sum_in_order(terms, axis=1)


def cross_entropy_delta(activation: Activation, error: Array, derivative: Array) -> Array:
    """Return δ = c·(d − o) from `error`. `derivative` cancels, so a saturated unit still learns quickly."""
    return cross_entropy_constant(activation) * error


def cross_entropy_constant(activation: Activation) -> float:
    """Return c = f′ / ((o − low)(high − o)) for `activation`. For a sigmoid, c does not depend on o."""
    middle = (activation.low + activation.high) / 2
    return float(activation.derivative(np.array(middle))) / (middle - activation.low) ** 2


def perceptron_delta(activation: Activation, error: Array, derivative: Array) -> Array:
    """Return δ = d − o, which is `error` itself. This gives Rosenblatt's rule, Δw = η(d − o)x."""
    return error


def l1_gradient(weights: Array) -> Array:
    """Return the gradient of |w| for `weights` (weights, networks). It drives unneeded weights to zero."""
    return np.sign(weights)


def l2_gradient(weights: Array) -> Array:
    """Return the gradient of ½w², which is `weights` (weights, networks) itself. This is weight decay."""
    return weights


LOSSES = {
    "squared": Loss(squared_loss, squared_delta),
    "cross_entropy": Loss(cross_entropy, cross_entropy_delta),
}
# The perceptron rule does not follow the gradient of E, which only counts its mistakes.
PERCEPTRON_RULE = Loss(squared_loss, perceptron_delta)
PENALTIES: dict[str, Callable[[Array], Array]] = {"l1": l1_gradient, "l2": l2_gradient}
