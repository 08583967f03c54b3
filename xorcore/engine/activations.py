"""Activation functions, which turn a layer's weighted sums z into its outputs y = f(z).

Each derivative f′ takes the output y, which the forward pass has already computed. Every function takes an
array of shape (rows, units, networks), leaves it unchanged, and returns an array of the same shape.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf

import numpy as np

from .arrays import Array
from .execution.kernels import (
    sum_in_order,
)


@dataclass(frozen=True)
class Activation:
    """An activation function, with its derivative and its properties.

    `function` receives a whole layer. The diagnosis's proofs assume that it is non-decreasing.
    """

    label: str
    function: Callable[[Array], Array]
    derivative: Callable[[Array], Array]
    low: float  # The outputs lie between `low` and `high`.
    high: float
    hidden_learning_rate: float  # These two rates suit stochastic gradient descent on XOR.
    output_learning_rate: float
    is_symmetric: bool = False  # f(z) − f(0) = f(0) − f(−z).
    is_softmax: bool = False  # Each output depends on all the layer's weighted sums.
    is_step: bool = False  # Every output is either `low` or `high`.

    @property
    def value_at_zero(self) -> float:
        return float(self.function(np.zeros((1, 1, 1))).item())


def logistic(z: Array) -> Array:
    """Return the sigmoid (logistic) function of `z`, which lies between 0 and 1."""
    output: Array = 1.0 / (1.0 + np.exp(-z))
    return output


def logistic_derivative(y: Array) -> Array:
    """Return the sigmoid's derivative at the output `y`. Its maximum is ¼, at y = ½."""
    return y * (1.0 - y)


def bipolar_sigmoid(z: Array) -> Array:
    """Return the sigmoid of `z`, rescaled to lie between −1 and 1."""
    return 2.0 / (1.0 + np.exp(-z)) - 1.0


def bipolar_sigmoid_derivative(y: Array) -> Array:
    """Return the bipolar sigmoid's derivative at the output `y`. Its maximum is ½, at y = 0."""
    return 0.5 * (1.0 - y * y)


def tanh(z: Array) -> Array:
    """Return the hyperbolic tangent of `z`, which lies between −1 and 1."""
    return np.tanh(z)


def tanh_derivative(y: Array) -> Array:
    """Return the derivative of tanh at the output `y`. Its maximum is 1, at y = 0."""
    return 1.0 - y * y


def relu(z: Array) -> Array:
    """Return the rectified linear unit: `z` where it is positive, and 0 elsewhere."""
    return np.maximum(z, 0.0)


def relu_derivative(y: Array) -> Array:
    """Return 1 where the output `y` is positive, and 0 where it is 0."""
    return np.sign(y)


def linear(z: Array) -> Array:
    """Return `z` itself, not a copy."""
    return z


def linear_derivative(y: Array) -> Array:
    """Return 1 for every output in `y`."""
    return np.ones_like(y)


def softmax(z: Array) -> Array:
    """Return eᶻ / Σ eᶻ, where the sum runs over the units of `z`.

    Subtracting the largest z leaves the result the same, and prevents overflow.
    """
    exponentials: Array = np.exp(z - np.maximum.reduce(z, axis=1, keepdims=True))
    return exponentials / sum_in_order(exponentials, axis=1)[:, None]


def bipolar_softmax(z: Array) -> Array:
    """Return the softmax of `z`, rescaled to lie between −1 and 1."""
    return 2.0 * softmax(z) - 1.0


def step(z: Array) -> Array:
    """Return 1 where `z` is positive, and 0 elsewhere."""
    return np.heaviside(z, 0.0)


def bipolar_step(z: Array) -> Array:
    """Return 1 where `z` is positive, and −1 elsewhere."""
    return 2.0 * step(z) - 1.0


def step_derivative(y: Array) -> Array:
    """Return 0 for every output in `y`. A step is flat on both sides, so no error passes back through it."""
    return np.zeros_like(y)


# The settings, the worked steps and the diagnosis need only an entry here to support an activation.
ACTIVATIONS = {
    "logistic": Activation("sigmoid", logistic, logistic_derivative, 0, 1, 1.0, 1.0, is_symmetric=True),
    "bipolar_sigmoid": Activation(
        "bipolar sigmoid", bipolar_sigmoid, bipolar_sigmoid_derivative, -1, 1, 0.5, 0.1, is_symmetric=True
    ),
    "tanh": Activation("tanh", tanh, tanh_derivative, -1, 1, 0.3, 0.05, is_symmetric=True),
    "relu": Activation("ReLU", relu, relu_derivative, 0, inf, 0.1, 0.05),
    "linear": Activation("linear", linear, linear_derivative, -inf, inf, 0.1, 0.05, is_symmetric=True),
}

# The output activation for classification, keyed by the value that encodes false. An output's derivative with
# respect to its own z equals the sigmoid's. The output also depends on the other units' sums, so softmax
# requires cross-entropy, in whose gradient those terms cancel.
SOFTMAX = {
    0: Activation("softmax", softmax, logistic_derivative, 0, 1, 1.0, 1.0, is_softmax=True),
    -1: Activation("softmax", bipolar_softmax, bipolar_sigmoid_derivative, -1, 1, 1.0, 1.0, is_softmax=True),
}

# The step activation, keyed by the value that encodes false. A learning rate of ¼ is exact in binary, so a
# sum that is 0 by hand is also 0 in floating point.
STEP = {
    0: Activation("step", step, step_derivative, 0, 1, 0.25, 0.25, is_step=True),
    -1: Activation("step", bipolar_step, step_derivative, -1, 1, 0.25, 0.25, is_step=True),
}
