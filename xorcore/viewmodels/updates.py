"""A partly completed weight update, as plain data for the network diagram."""

from typing import Literal, TypedDict

import numpy as np

from ..engine.arrays import Array
from ..experiment.weights import to_nested_weights
from ..teaching.steps import build_step, passes
from ..teaching.steps.phases import PhaseKind, describe_phase
from .activation_maps import MAX_UNIT_MAPS
from .curves import UnitCurve, describe_unit_curve
from .positions import UpdatePosition

MAX_WEIGHT_LABELS = 250

# It is indexed by layer, from the inputs. A value that is not yet computed is None.
UnitValues = list[list[float | None]]


class FactorHighlight(TypedDict):
    element: str | None
    part: Literal["error", "derivative", "input"]


class UpdateView(TypedDict):
    epoch: int  # It counts from 1.
    is_default: bool
    row: int  # This is the row's index in the table.
    row_offset: int  # This is the row's index in the epoch's order.
    next_row_offset: int
    row_count: int
    updates_before: int  # This counts only updates in the same epoch.
    phase: int
    last_phase: int  # This is the last phase for this row.
    phase_kinds: list[PhaseKind]  # There is one for each phase.
    layer: int  # This is the layer that the phase computes.
    caption: str
    step: int | None  # It indexes the requested list of steps, or is None for a whole phase.
    last_step_index: int  # This is the same step's index among all the update's steps.
    highlighted_elements: list[str] | None  # These are the units and weights that the step uses.
    factors: list[FactorHighlight]  # These are the factors of the step's chain rule.
    sums: UnitValues
    outputs: UnitValues
    deltas: UnitValues
    targets: list[float] | None
    errors: list[float] | None
    gradients: list[list[list[float]]] | None  # It is nested in the same way as the weights.
    weight_changes: list[list[list[float]]] | None
    curves: list[list[UnitCurve]] | None  # There is one list for each layer after the inputs.


def describe_update(position: UpdatePosition) -> UpdateView:
    worked, phase, network = (
        position.worked,
        position.phases[position.phase],
        position.worked.experiment.network,
    )
    completed_keys = set(position.keys[: position.last_step_index + 1])
    row_offset = worked.state.row + worked.index_in_batch

    def select_row(values: Array) -> Array:
        return np.asarray(values[worked.index_in_batch, :, 0])

    def mask_pending_values(values: list[Array], *builders: object, sign: int = 1) -> UnitValues:
        computed_units = {key.indices for key in completed_keys if key.builder in builders}
        inputs: UnitValues = [[None] * worked.sizes[0]]
        return inputs + [
            [
                sign * float(value) if (layer, unit) in computed_units else None
                for unit, value in enumerate(select_row(layer_values))
            ]
            for layer, layer_values in enumerate(values, 1)
        ]

    def nest_if_labelled(values: Array) -> list[list[list[float]]] | None:
        return to_nested_weights(network, values) if network.weight_count <= MAX_WEIGHT_LABELS else None

    has_error = (
        any(key.builder is passes.explain_error for key in completed_keys) and not position.is_update_applied
    )
    deltas = (
        worked.update.trace.deltas if worked.has_deltas else [np.zeros_like(z) for z in worked.weighted_sums]
    )
    step = (
        None
        if position.step is None or position.is_update_applied
        else build_step(worked, position.keys[position.last_step_index])
    )
    factors = step.chain_rule.factors if step and step.chain_rule else []
    highlighted = [*step.elements, *(factor.term.element or "" for factor in factors)] if step else []
    outputs = mask_pending_values(worked.activations[1:], passes.explain_activation)
    return {
        "epoch": worked.epoch,
        "is_default": position.is_default,
        "row": worked.row,
        "row_offset": row_offset,
        "next_row_offset": worked.state.row + len(worked.batch)
        if position.phases[position.last_phase].is_per_batch
        else row_offset + 1,
        "row_count": len(worked.order),
        "updates_before": worked.state.row // worked.experiment.config.batch_size,
        "phase": position.phase,
        "last_phase": position.last_phase,
        "phase_kinds": [update_phase.kind for update_phase in position.phases],
        "layer": phase.layer,
        "caption": describe_phase(worked, phase),
        "step": position.step,
        "last_step_index": position.last_step_index,
        "highlighted_elements": list(dict.fromkeys(highlighted)) or None,
        "factors": [{"element": factor.term.element, "part": factor.part} for factor in factors],
        "sums": mask_pending_values(worked.weighted_sums, passes.explain_weighted_sum),
        "outputs": [select_row(worked.activations[0]).tolist(), *outputs[1:]],
        "deltas": mask_pending_values(
            deltas, passes.explain_output_delta, passes.explain_hidden_delta, sign=worked.sign
        ),
        "targets": select_row(worked.targets).tolist() if has_error else None,
        "errors": (worked.sign * select_row(worked.errors)).tolist() if has_error else None,
        "gradients": nest_if_labelled(worked.update.gradient)
        if phase.kind == "gradient" and not network.has_step_units
        else None,
        "weight_changes": nest_if_labelled(worked.update.optimizer_state["update"])
        if position.is_update_applied
        else None,
        "curves": [
            [describe_unit_curve(layer.activation, select_row(sums), unit) for unit in range(sums.shape[1])]
            for layer, sums in zip(worked.layers, worked.weighted_sums, strict=True)
        ]
        if len(worked.units) <= MAX_UNIT_MAPS and not position.is_update_applied
        else None,
    }
