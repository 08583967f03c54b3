"""Common mistakes in backpropagation, each implemented as a variant of one of the engine's operations.

For any experiment and set of mistakes, `compute_mistaken_update` returns every value of one update, and
`train_with_mistakes` returns the state after some epochs. Each network in a batch may make different
mistakes.
"""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..engine import backprop
from ..engine.activations import ACTIVATIONS, Activation
from ..engine.arrays import Array, Mask
from ..engine.execution.epochs import advance, compute_next_update, get_ordered_rows
from ..engine.execution.gradient_blocks import LazyBlock
from ..engine.execution.kernels import write_negated_sum
from ..engine.network import Layer, forward
from ..engine.optimizers import OptimizerState
from ..engine.training import GradientStep
from ..engine.training_state import TrainingConfig, TrainingState
from ..errors import InputError
from ..experiment import Experiment
from ..experiment.settings import LM


class MistakeSpec(NamedTuple):
    title: str
    message: str
    expected_formula: str  # What the student's line should compute.
    variants: tuple[str, ...] = ("",)


UPDATE = "w ← w + η·δ·(the weight's input), where the output's δ = (target − output)·f′"
HIDDEN_ERROR = "Σ w·δ over the units that this one feeds, with the weights that the forward pass used"
DELTA = "δ = error·f′"
ACTIVATION_NAMES = ("logistic", "tanh", "bipolar_sigmoid", "relu")

CATALOGUE = {
    "wrong_sign": MistakeSpec(
        "Wrong sign",
        "The update has the wrong sign, so it increases the error instead of reducing it.",
        f"{UPDATE}. With (output − target), subtract instead",
        ("", "weights", "biases"),
    ),
    "activation_twice": MistakeSpec(
        "Activation applied twice",
        "The derivative expects the weighted sum z but is given the output y, which is already activated.",
        DELTA,
    ),
    "derivative_of_sum": MistakeSpec(
        "Derivative of the sum",
        "The derivative is written for the output y but is given the weighted sum z.",
        DELTA,
    ),
    "wrong_derivative": MistakeSpec(
        "Wrong derivative",
        "The derivative belongs to another activation function.",
        DELTA,
        (*ACTIVATION_NAMES, *(f"{name} of z" for name in ACTIVATION_NAMES[:2])),
    ),
    "missing_derivative": MistakeSpec(
        "Missing derivative", "The error is not multiplied by the activation's derivative.", DELTA
    ),
    "missing_weights": MistakeSpec(
        "Missing weights",
        "The delta is backpropagated without being multiplied by the weights.",
        HIDDEN_ERROR,
    ),
    "raw_error": MistakeSpec(
        "Raw error backpropagated",
        "The error is backpropagated instead of the delta, so the next layer's derivative is omitted.",
        HIDDEN_ERROR,
    ),
    "updated_weights": MistakeSpec(
        "Weights updated too soon",
        "The delta is backpropagated through weights that have already been updated.",
        f"{HIDDEN_ERROR}. Compute every delta before changing any weight",
    ),
    "missing_input": MistakeSpec(
        "Missing input",
        "The update is not multiplied by the weight's input.",
        "Δw = η·δ·(the weight's input)",
    ),
    "wrong_input": MistakeSpec(
        "Wrong input",
        "The update is multiplied by the unit's own output, instead of the weight's input.",
        "Δw = η·δ·(the weight's input)",
    ),
    "unsigned_error": MistakeSpec(
        "Error without its sign",
        "Only the magnitude of the error is used, so the update cannot tell too high from too low.",
        "error = target − output, neither squared nor made positive",
        ("squared", "absolute"),
    ),
    "bias_not_updated": MistakeSpec(
        "Biases never updated",
        "The biases are never updated. Some worked examples do that on purpose.",
        "b ← b + η·δ, as for a weight whose input is always 1",
    ),
    "not_reset": MistakeSpec(
        "Gradient never reset",
        "The accumulated gradient is never reset to zero, so each update repeats all the earlier ones.",
        "a total that starts from zero after every update",
    ),
    "other": MistakeSpec("Wrong update", "These updates do not follow the gradient.", UPDATE, ()),
}
# The mistakes in each group replace the same operation, so a layer has at most one of them.
DERIVATIVE_MISTAKES = ("activation_twice", "derivative_of_sum", "missing_derivative", "wrong_derivative")
INPUT_MISTAKES = ("missing_input", "wrong_input")
# These change the error that reaches a hidden layer, and their `layers` name that layer.
HIDDEN_ERROR_MISTAKES = ("updated_weights", "raw_error", "missing_weights")


class Mistake(NamedTuple):
    name: str
    layers: tuple[int, ...] | None = None  # Indices of weight layers, from 0, or None for every layer.
    variant: str = ""  # One of the `variants` of its entry in `CATALOGUE`.


NetworkMask = Mask | bool  # The networks that make a mistake, or True for all of them.
Mistakes = Collection[Mistake] | Mapping[Mistake, NetworkMask]


def enumerate_mistakes(depth: int) -> list[Mistake]:
    """Return each single mistake for `depth` weight layers, in all layers, the hidden ones or the last."""
    hidden, output = tuple(range(depth - 1)), (depth - 1,)
    mistakes = []
    for name, spec in CATALOGUE.items():
        scopes: list[tuple[int, ...] | None] = [None, hidden, output] if hidden else [None]
        if name in HIDDEN_ERROR_MISTAKES:
            scopes = [None] if hidden else []
        elif name in ("unsigned_error", "not_reset"):
            scopes = [None]
        mistakes += [Mistake(name, scope, variant) for variant in spec.variants for scope in scopes]
    return mistakes


def group_mistakes_by_layer(mistakes: Mistakes, depth: int) -> list[dict[str, dict[str, NetworkMask]]]:
    """Return, for each of `depth` layers, the networks that make each mistake, by name and variant."""
    by_layer: list[dict[str, dict[str, NetworkMask]]] = [{} for _ in range(depth)]
    for mistake in mistakes:
        networks = mistakes[mistake] if isinstance(mistakes, Mapping) else True
        for index in range(depth) if mistake.layers is None else mistake.layers:
            variants = by_layer[index].setdefault(mistake.name, {})
            variants[mistake.variant] = variants.get(mistake.variant, False) | networks
    return by_layer


def select_mistaken(networks: NetworkMask, mistaken: Array, fallback: Array) -> Array:
    """Return `mistaken` for the selected `networks`, and `fallback` for the others."""
    return mistaken if networks is True else np.where(networks, mistaken, fallback)


def compute_mistaken_derivative(
    name: str, variant: str, activation: Activation, sums: Array, outputs: Array
) -> Array:
    """Return the derivative that mistake `name` computes from a layer's `sums` and `outputs`."""
    if name == "missing_derivative":
        return np.ones_like(outputs)
    if name == "activation_twice":
        return activation.derivative(activation.function(outputs))
    if name == "derivative_of_sum":  # For a ReLU, z > 0 exactly when y > 0.
        return activation.derivative(outputs if activation is ACTIVATIONS["relu"] else sums)
    other_name, _, argument_name = variant.partition(" of ")
    activation = ACTIVATIONS[other_name or "logistic"]
    return activation.derivative(activation.function(sums) if argument_name else outputs)


def build_mistaken_ops(
    mistakes: Mistakes, layers: list[Layer], updated: list[Layer], previous_gradient: Array | None = None
) -> backprop.BackpropOps:
    """Return backpropagation operations that make `mistakes` in `layers`.

    "updated_weights" also uses `updated`, the same layers after the update. "not_reset" also uses
    `previous_gradient`, the gradient of the previous update.
    """
    by_layer = group_mistakes_by_layer(mistakes, len(layers))
    layer_indices = {id(layer): index for index, layer in enumerate(layers)}

    def compute_output_error(outputs: Array, targets: Array) -> Array:
        error = backprop.compute_output_error(outputs, targets)
        for variant, networks in by_layer[-1].get("unsigned_error", {}).items():
            error = select_mistaken(
                networks, np.abs(error) if variant == "absolute" else error * error, error
            )
        return error

    def compute_derivative(layer: Layer, weighted_sums: Array, outputs: Array) -> Array:
        derivative = backprop.compute_derivative(layer, weighted_sums, outputs)
        for name, variants in by_layer[layer_indices[id(layer)]].items():
            for variant, networks in variants.items() if name in DERIVATIVE_MISTAKES else ():
                mistaken = compute_mistaken_derivative(
                    name, variant, layer.activation, weighted_sums, outputs
                )
                derivative = select_mistaken(networks, mistaken, derivative)
        return derivative

    def backpropagate_error(layer: Layer, inputs: Array, error: Array, delta: Array) -> Array:
        index = layer_indices[id(layer)]
        previous_layer_mistakes = by_layer[index - 1]
        for networks in previous_layer_mistakes.get("updated_weights", {}).values():
            layer = layer._replace(weights=select_mistaken(networks, updated[index].weights, layer.weights))
        for networks in previous_layer_mistakes.get("missing_weights", {}).values():
            layer = layer._replace(
                weights=select_mistaken(networks, np.ones_like(layer.weights), layer.weights)
            )
        for networks in previous_layer_mistakes.get("raw_error", {}).values():
            delta = select_mistaken(networks, error, delta)
        return backprop.backpropagate_error(layer, inputs, error, delta)

    def compute_gradient(layer: Layer, inputs: Array, delta: Array) -> LazyBlock:
        return partial(write_gradient, layer, inputs, delta)

    def write_gradient(layer: Layer, inputs: Array, delta: Array, out: Array) -> None:
        backprop.compute_gradient(layer, inputs, delta)(out)
        layer_mistakes, weights, biases = by_layer[layer_indices[id(layer)]], out[:-1], out[-1]
        for networks in layer_mistakes.get("missing_input", {}).values():
            np.copyto(weights, biases, where=networks)
        for networks in layer_mistakes.get("wrong_input", {}).values():
            by_output = np.empty_like(biases)
            write_negated_sum(delta * forward([layer], inputs)[1][-1], by_output)
            np.copyto(weights, by_output, where=networks)
        for variant, networks in layer_mistakes.get("wrong_sign", {}).items():
            flipped = {"weights": weights, "biases": biases}.get(variant, out)
            np.negative(flipped, flipped, where=networks)
        for networks in layer_mistakes.get("bias_not_updated", {}).values():
            np.copyto(biases, 0.0, where=networks)
        if previous_gradient is not None:
            for networks in layer_mistakes.get("not_reset", {}).values():
                np.add(out, previous_gradient[layer.weight_slice].reshape(layer.shape), out, where=networks)

    return backprop.BackpropOps(
        compute_output_error, compute_derivative, backpropagate_error, compute_gradient
    )


def build_mistaken_config(mistakes: Mistakes, experiment: Experiment) -> TrainingConfig:
    """Return the training config of `experiment`, with an update that makes `mistakes`."""
    config = experiment.config
    if experiment.values["optimizer"] == LM:
        raise InputError(f"optimizer cannot be {LM}: it does not use backpropagation. Choose another one.")
    names = {mistake.name for mistake in mistakes}
    engine_update: Callable[..., GradientStep] = config.method.update

    def update(
        config: TrainingConfig,
        layers: list[Layer],
        weights: Array,
        optimizer_state: OptimizerState,
        *rest: Any,
    ) -> GradientStep:
        updated = layers
        # Each iteration determines the update of one more layer, from the output layer backwards.
        for _ in range(len(layers) if "updated_weights" in names else 1):
            ops = build_mistaken_ops(mistakes, layers, updated, optimizer_state.get("total"))
            step = engine_update(config, layers, weights, optimizer_state, *rest, ops=ops)
            if "updated_weights" in names:
                updated = config.network.get_layers(weights + step.optimizer_state["update"])
        step.optimizer_state["total"] = step.trace.gradient
        return step

    return config._replace(method=config.method._replace(update=update, has_dynamic_control_flow=True))


def compute_mistaken_update(
    mistakes: Mistakes, experiment: Experiment, state: TrainingState | None = None
) -> GradientStep:
    """Return every value of the update after `state`, or of the first update if `state` is None.

    The deltas are in the result's `trace`.
    """
    config, state = build_mistaken_config(mistakes, experiment), state or experiment.init_state()
    rows = get_ordered_rows(config, state, slice(state.row, state.row + config.batch_size))
    step: GradientStep = compute_next_update(config, state, *rows)
    return step


def train_with_mistakes(mistakes: Mistakes, experiment: Experiment, epochs: int = 1) -> TrainingState:
    """Return the state after training `experiment` with `mistakes` for `epochs` epochs."""
    config, state = (
        build_mistaken_config(mistakes, experiment) if mistakes else experiment.config,
        experiment.init_state(),
    )
    while state.epoch < epochs:
        state = advance(config, state)
    return state
