"""Assembly of the gradient from the layers' blocks, without copying them.

A block is evaluated lazily, so that it can be written directly into its slice of the gradient array.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Array
from ..network import Layer
from .kernels import write_negated_sum

# A layer's block, of shape (inputs + 1, units, networks). Calling it with an array writes its values there.
type LazyBlock = Callable[[Array], None]


@dataclass(slots=True)
class OuterProductSum:
    """A `LazyBlock` that holds the operands of `sum_outer_products`, and supports unary minus."""

    inputs: Array
    delta: Array
    is_negated: bool = False

    def __neg__(self) -> OuterProductSum:
        return OuterProductSum(self.inputs, self.delta, not self.is_negated)

    def __call__(self, out: Array) -> None:
        """Overwrite `out` (inputs + 1, units, networks) with the block. The negated sum is the faster one."""
        inputs, delta = self.inputs, self.delta
        if len(delta) == 1:  # With one row, which is the usual case, there is nothing to add.
            np.multiply(inputs[0, :, None], np.negative(delta, out[-1:]), out[:-1])
        else:
            write_negated_sum(inputs[:, :, None] * delta[:, None], out[:-1])
            write_negated_sum(delta, out[-1])
        if not self.is_negated:
            np.negative(out, out)


def sum_outer_products(inputs: Array, delta: Array) -> OuterProductSum:
    """Return the sum over the rows of [x, 1]·δᵀ, as a block whose last row belongs to the bias.

    `inputs` holds x (rows, inputs, networks or 1), and `delta` holds δ (rows, units, networks).
    """
    return OuterProductSum(inputs, delta)


def concatenate_blocks(layers: list[Layer], blocks: list[LazyBlock], like: Array) -> Array:
    """Return a new array (weights, networks) that holds `blocks`, one for each of `layers`.

    The result takes its array type and its number of networks from `like`.
    """
    gradient = np.empty((layers[-1].weight_slice.stop, like.shape[-1]), like=like)
    for index, layer in enumerate(layers):
        blocks[index](gradient[layer.weight_slice].reshape(layer.shape))
    return gradient
