"""A multilayer perceptron's layers, and the forward pass through them.

Each unit computes the weighted sum of its inputs, adds its bias, and applies its activation function:

    z = Σ w·x + b        y = f(z)

All the weights and biases are stored in one array of shape (weights, networks), so that an optimiser can
update them at once. A `Layer` is a view of one block of that array.
"""

from typing import NamedTuple

import numpy as np

from .activations import Activation
from .arrays import Array, IntArray, Mask
from .execution.kernels import multiply_matrices
from .execution.weight_layout import get_weight_layout


class Layer(NamedTuple):
    """One layer's parameters, as views of the weight array, and its activation function."""

    weights: Array  # (inputs, units, networks)
    bias: Array  # (1, units, networks)
    activation: Activation
    weight_slice: slice  # The position of its block in the weight array, and in the gradient.
    shape: tuple[int, int, int]  # The shape of that block.


class Network(NamedTuple):
    """A network's architecture. It holds no weights."""

    sizes: tuple[int, ...]  # The units in each layer, starting with the inputs: (2, 2, 1).
    activation_functions: tuple[Activation, ...]  # One for each layer after the inputs.

    @property
    def name(self) -> str:
        """Return the layer sizes as text, such as "2-2-1"."""
        return "-".join(map(str, self.sizes))

    @property
    def weight_count(self) -> int:
        """Return the number of weights, including the biases."""
        return int(get_weight_layout(self.sizes)[-1][0].stop)

    @property
    def has_step_units(self) -> bool:
        return any(f.is_step for f in self.activation_functions)

    @property
    def is_perceptron(self) -> bool:
        return self.has_step_units and len(self.sizes) == 2

    @property
    def can_learn(self) -> bool:
        """Return whether a learning rule applies. Step units learn only without a hidden layer."""
        return self.is_perceptron or not self.has_step_units

    def split_blocks(self, weights: Array) -> list[Array]:
        """Return each layer's block of `weights` (weights, networks) as a view.

        A block has the shape (inputs + 1, units, networks), and its last row is the bias.
        """
        return [weights[weight_slice].reshape(shape) for weight_slice, shape in get_weight_layout(self.sizes)]

    def get_weight_indices(self) -> list[IntArray]:
        """Return each layer's indices in the weight array, with the shape (inputs + 1, units)."""
        indices = np.arange(self.weight_count, dtype=np.int64)
        return [
            indices[weight_slice].reshape(shape[:2]) for weight_slice, shape in get_weight_layout(self.sizes)
        ]

    def get_layers(self, weights: Array) -> list[Layer]:
        """Return the layers as views of `weights` (weights, networks), so that they reflect its updates."""
        layers = []
        for (weight_slice, shape), activation in zip(
            get_weight_layout(self.sizes), self.activation_functions, strict=True
        ):
            block = weights[weight_slice].reshape(shape)
            layers.append(Layer(block[:-1], block[-1:], activation, weight_slice, shape))
        return layers

    def get_bias_mask(self) -> Mask:
        """Return a mask of shape (weights, 1) that is true for the biases."""
        flags = np.zeros((self.weight_count, 1))
        for block in self.split_blocks(flags):
            block[-1] = 1
        return flags > 0


def forward(layers: list[Layer], inputs: Array) -> tuple[list[Array], list[Array]]:
    """Run `inputs` (rows, inputs, networks) through `layers`, and return the sums z and the activations y.

    Both are lists of arrays of shape (rows, units, networks), first layer to last. The activations start with
    `inputs`, so they have one more entry. No argument is mutated.
    """
    weighted_sums, activations = [], [inputs]
    for layer in layers:
        weighted_sum = multiply_matrices(activations[-1], layer.weights, addend=layer.bias)
        weighted_sums.append(weighted_sum)
        activations.append(layer.activation.function(weighted_sum))
    return weighted_sums, activations
