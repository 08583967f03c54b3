"""The names that reports use for a network, a layer, a unit, a weight and an update."""

import numpy as np

from ..engine.network import Network
from .recovery import RecoveredRun


def describe_step(recovered: RecoveredRun, step: int) -> str:
    step_text = f"in update {step + 1}" if recovered.starts_at_first_step else "in an early update"
    return (
        f"{step_text} (from random initial weights, which show it better)"
        if recovered.tape.replacements
        else step_text
    )


def describe_architecture(network: Network) -> str:
    activation_labels = " and ".join(
        dict.fromkeys(activation.label for activation in network.activation_functions)
    )
    return f"a {network.name} {activation_labels} network"


def describe_layer(recovered: RecoveredRun, layer: int) -> str:
    depth = len(recovered.layer_indices)
    if layer == depth - 1:
        return "the output layer"
    return "the hidden layer" if depth == 2 else f"hidden layer {layer + 1}"


def describe_unit(recovered: RecoveredRun, layer: int, unit: int) -> str:
    """Return the name of `unit` in `layer`. Both count from 0, and layer −1 is the inputs."""
    sizes = recovered.network.sizes
    if layer == len(sizes) - 2:
        return "the output" if sizes[-1] == 1 else f"output {unit + 1}"
    if layer < 0:
        return f"input {unit + 1}"
    return f"hidden unit {unit + 1} of layer {layer + 1}" if len(sizes) > 3 else f"hidden unit {unit + 1}"


def describe_weight(recovered: RecoveredRun, weight_index: int) -> str:
    layer = next(layer for layer, block in enumerate(recovered.layer_indices) if weight_index <= block.max())
    source, unit = np.argwhere(recovered.layer_indices[layer] == weight_index)[0].tolist()
    if source == recovered.network.sizes[layer]:
        return f"the bias of {describe_unit(recovered, layer, unit)}"
    source_name = describe_unit(recovered, layer - 1, source)
    return f"the weight from {source_name} to {describe_unit(recovered, layer, unit)}"
