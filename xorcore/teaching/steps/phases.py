"""Grouping of an update's steps into the phases that the diagram animates, a whole layer at a time."""

from itertools import groupby
from typing import Literal, NamedTuple

from ...engine.activations import linear
from . import passes, weight_updates
from .order import StepKey
from .update import WorkedUpdate

PhaseKind = Literal["input", "forward", "error", "backward", "gradient", "tries", "update"]

PHASE_KINDS: dict[object, PhaseKind] = {
    passes.explain_inputs: "input",
    passes.explain_weighted_sum: "forward",
    passes.explain_activation: "forward",
    passes.explain_error: "error",
    passes.explain_output_delta: "backward",
    passes.explain_hidden_delta: "backward",
    weight_updates.explain_weight_update: "gradient",
    weight_updates.explain_damping_trials: "tries",
    weight_updates.explain_new_weights: "update",
}


class Phase(NamedTuple):
    kind: PhaseKind
    layer: int  # 0 unless the phase is a forward or backward pass through one layer.
    steps: range  # Indices into the update's steps.

    @property
    def is_per_batch(self) -> bool:
        """Whether the phase happens once for the batch, instead of once for each row."""
        return self.kind in ("gradient", "tries", "update")


def group_into_phases(keys: list[StepKey]) -> list[Phase]:
    def get_phase_key(key: StepKey) -> tuple[PhaseKind, int]:
        kind = PHASE_KINDS[key.builder]
        return kind, key.indices[0] if kind in ("forward", "backward") else 0

    phases, start = [], 0
    for (kind, layer), members in groupby(keys, get_phase_key):
        phases.append(Phase(kind, layer, range(start, start := start + len(list(members)))))
    return phases


def describe_phase(worked: WorkedUpdate, phase: Phase) -> str:
    """Return the caption of `phase` in the update `worked`."""
    if phase.is_per_batch and worked.experiment.network.has_step_units:
        return describe_step_unit_phase(worked, phase)
    match phase.kind:
        case "input":
            return describe_input_phase(worked)
        case "forward":
            return describe_forward_phase(worked, phase.layer)
        case "error" if worked.sign > 0:
            return "The error is the target minus the output."
        case "error":
            return "The error is the output minus the target."
        case "backward":
            return describe_backward_phase(worked, phase.layer)
        case "gradient":
            return describe_gradient_phase(worked)
        case "tries":
            return "Levenberg-Marquardt tries steps, to find one that lowers the error."
    is_gradient_descent = worked.experiment.values["optimizer"] == "gradient_descent"
    if is_gradient_descent and worked.state.hyperparameters.momentum is None:
        return "Each weight moves against its gradient, by the learning rate × g."
    return "The weights all move together, by the steps that the optimiser chose."


def describe_input_phase(worked: WorkedUpdate) -> str:
    caption = f"Row {worked.row + 1:,} of the table enters the network."
    if len(worked.batch) > 1:
        caption += f" It is number {worked.index_in_batch + 1:,} in a batch of {len(worked.batch):,}."
    return caption


def describe_forward_phase(worked: WorkedUpdate, layer: int) -> str:
    if layer == worked.last_layer:
        units = "The output" if worked.sizes[-1] == 1 else "Each output"
    else:
        units = f"Each unit in layer {layer}" if worked.last_layer > 2 else "Each hidden unit"
    activation = worked.layers[layer - 1].activation
    if activation.function is linear:
        return f"{units} sums its weighted inputs, then outputs the sum."
    if activation.is_step:
        return f"{units} sums its weighted inputs, then fires if the sum is above 0."
    return f"{units} sums its weighted inputs, then applies {activation.label}."


def describe_backward_phase(worked: WorkedUpdate, layer: int) -> str:
    if layer < worked.last_layer:
        if worked.last_layer > 2:
            return f"Deltas propagate back to hidden layer {layer}, scaled by each unit’s derivative."
        return "Deltas propagate back along the weights, scaled by each unit’s derivative."
    units = "The output" if worked.sizes[-1] == 1 else "Each output"
    if worked.experiment.values["loss"] == "squared":
        return f"{units}’s delta δ is its error times its activation’s derivative."
    return f"{units}’s delta δ is its error times a constant."


def describe_gradient_phase(worked: WorkedUpdate) -> str:
    product, row_count = "−δ × input" if worked.sign > 0 else "δ × input", len(worked.batch)
    if row_count > 1:
        caption = f"Each weight gets a gradient g: {product}, summed over {row_count:,} rows."
    else:
        caption = f"Each weight gets a gradient g: {product}."
    return f"{caption} Regularisation adds to it." if worked.update.penalties else caption


def describe_step_unit_phase(worked: WorkedUpdate, phase: Phase) -> str:
    if not worked.experiment.network.can_learn:
        return "No weight moves: backpropagation needs a derivative, and a step function's is 0."
    if phase.kind == "gradient":
        if worked.errors.any():
            return "A mistake. The perceptron rule is Δw = η(d − o)x."
        return "No mistake, so d − o is 0. The perceptron rule is Δw = η(d − o)x."
    if not worked.update.optimizer_state["update"].any():
        return "No weight moves, so the decision boundary stays where it is."
    return "The weights move, and the decision boundary jumps."
