"""Backpropagation: the chain rule, applied one layer at a time from the outputs back.

A unit's delta, δ = −∂L/∂z, is the rate at which the loss falls as the unit's weighted sum rises.
A weight changes that sum in proportion to its input x.

    an output unit    δ = (d − o)·f′
    a hidden unit     δ = (Σ w·δ of the units that it feeds)·f′
    a weight          g = ∂L/∂w = −δ·x

The factor that multiplies f′ is the unit's error. In a hidden layer, it is the backpropagated error.
Sums, outputs, errors and deltas have the shape (rows, units, networks). No function mutates its arguments.
"""

from collections.abc import Callable
from typing import NamedTuple

from .arrays import Array
from .execution.gradient_blocks import LazyBlock, concatenate_blocks, sum_outer_products
from .execution.kernels import (
    multiply_by_transpose,
)
from .losses import Loss
from .network import Layer, forward


def compute_output_error(outputs: Array, targets: Array) -> Array:
    """Return d − o, for d in `targets` and o in `outputs`."""
    return targets - outputs


def compute_derivative(layer: Layer, weighted_sums: Array, outputs: Array) -> Array:
    """Return f′ for each unit of `layer`, from its `outputs`. `weighted_sums` is not needed."""
    return layer.activation.derivative(outputs)


def backpropagate_error(layer: Layer, inputs: Array, error: Array, delta: Array) -> Array:
    """Return Wᵀδ, the previous layer's error, from the weights of `layer` and its `delta`.

    The result has the shape (rows, inputs, networks). `inputs` and `error` are not needed.
    """
    return multiply_by_transpose(delta, layer.weights)


def compute_gradient(layer: Layer, inputs: Array, delta: Array) -> LazyBlock:
    """Return the gradient of `layer`: −δ·x summed over the rows, for δ in `delta` and x in `inputs`.

    The block has the shape (inputs + 1, units, networks). Its last row is for the bias, whose input is 1.
    """
    return -sum_outer_products(inputs, delta)


class BackpropOps(NamedTuple):
    """The four operations of backpropagation. Replace one to get a variant, such as a student's mistake.

    Each operation also receives the values that a mistaken version might use.
    """

    compute_output_error: Callable[[Array, Array], Array] = compute_output_error
    compute_derivative: Callable[[Layer, Array, Array], Array] = compute_derivative
    backpropagate_error: Callable[[Layer, Array, Array, Array], Array] = backpropagate_error
    compute_gradient: Callable[[Layer, Array, Array], LazyBlock] = compute_gradient


DEFAULT_OPS = BackpropOps()


class BackpropTrace(NamedTuple):
    """Every intermediate value of backpropagation. The lists run from the first layer to the last."""

    weighted_sums: list[Array]
    activations: list[Array]  # The first entry is the inputs, so activations[i] feeds layer i.
    errors: list[Array]  # The last entry is d − o.
    derivatives: list[Array]
    deltas: list[Array]
    gradient: Array  # It is summed over the rows, and has the shape (weights, networks).


def backprop(
    layers: list[Layer], loss: Loss, inputs: Array, targets: Array, ops: BackpropOps = DEFAULT_OPS
) -> BackpropTrace:
    """Run the forward and backward passes on a batch, and return the gradient with every intermediate value.

    layers:  the network's layers, first to last
    loss:    the loss L to differentiate
    inputs:  (rows, inputs, networks)
    targets: (rows, outputs, networks)
    ops:     the functions that perform each operation
    """
    weighted_sums, activations = forward(layers, inputs)
    error = ops.compute_output_error(activations[-1], targets)
    errors, derivatives, deltas = backward(layers, loss, weighted_sums, activations, error, ops)
    blocks = [ops.compute_gradient(layer, activations[k], deltas[k]) for k, layer in enumerate(layers)]
    gradient = concatenate_blocks(layers, blocks, like=error)
    return BackpropTrace(weighted_sums, activations, errors, derivatives, deltas, gradient)


def backward(
    layers: list[Layer],
    loss: Loss,
    weighted_sums: list[Array],
    activations: list[Array],
    error: Array,
    ops: BackpropOps = DEFAULT_OPS,
) -> tuple[list[Array], list[Array], list[Array]]:
    """Return three lists, first layer to last: each layer's errors, derivatives f′ and deltas δ.

    `weighted_sums` and `activations` come from `forward`, and `error` is d − o, of shape
    (rows, outputs, networks). `layers`, `loss` and `ops` are as in `backprop`.
    """
    derivative = ops.compute_derivative(layers[-1], weighted_sums[-1], activations[-1])
    delta = loss.delta(layers[-1].activation, error, derivative)
    errors, derivatives, deltas = [error], [derivative], [delta]

    for upper_index in range(len(layers) - 1, 0, -1):
        layer, outputs = layers[upper_index - 1], activations[upper_index]
        error = ops.backpropagate_error(layers[upper_index], outputs, error, delta)
        derivative = ops.compute_derivative(layer, weighted_sums[upper_index - 1], outputs)
        delta = error * derivative
        errors.insert(0, error)
        derivatives.insert(0, derivative)
        deltas.insert(0, delta)
    return errors, derivatives, deltas
