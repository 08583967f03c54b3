"""The forward pass for any number of rows, in chunks whose products fit in the processor's cache."""

import numpy as np

from ..arrays import Array
from ..network import Layer, forward

MAX_PRODUCTS_PER_CHUNK = 65_536


def predict(layers: list[Layer], inputs: Array, layer_index: int = -1) -> Array:
    """Return one layer's activations (rows, units, networks) for `inputs` (rows, inputs, networks or 1).

    `layer_index` is 0 for the inputs, and by default selects the output layer. Overflow gives no warning.
    """
    chunk_size = max(16, MAX_PRODUCTS_PER_CHUNK // max(layer.weights.size for layer in layers))
    with np.errstate(all="ignore"):
        chunks = [
            forward(layers, inputs[row : row + chunk_size])[1][layer_index]
            for row in range(0, len(inputs), chunk_size)
        ]
    return np.concatenate(chunks)
