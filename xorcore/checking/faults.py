"""Conversion of the best hypothesis to faults, each with a location and an actual and expected value."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array
from ..teaching.mistakes import DERIVATIVE_MISTAKES, INPUT_MISTAKES, Mistake
from . import fault_location
from .divergence import DivergenceLocator
from .fitting import EXACT_TOLERANCE, MATCH_TOLERANCE, fit_update_rule
from .inconclusive_checks import require_conclusive, require_no_conditional_update
from .names import describe_layer, describe_step, describe_unit, describe_weight
from .recovery import ParameterGroup, RecoveredRun
from .search import Hypothesis, compute_direction, compute_trace, list_candidate_mistakes
from .trace_index import SourceLocation, TraceIndex


class Fault(NamedTuple):
    """One occurrence of a mistake, with an example of a `quantity` whose value it changes."""

    mistake: Mistake
    location: SourceLocation
    indices: list[int]  # The indices of the first weights that it affects.
    quantity: str
    actual: float
    expected: float
    detail: str = ""
    is_partial: bool = False  # The hypothesis does not include it, so earlier layers may have more faults.


def find_faults(trace_index: TraceIndex, hypothesis: Hypothesis) -> list[Fault]:
    """Return the faults in `hypothesis`, and those of the parameter groups that it does not explain."""
    recovered = trace_index.recovered
    faults = [build_known_fault(trace_index, hypothesis, mistake) for mistake in hypothesis.mistakes]
    group_indices, matched_fits = recovered.groups, hypothesis.matched_fits
    updated_groups = [
        group
        for group, group_fit in matched_fits.items()
        if not group_fit.is_unchanged and not group_fit.is_untested
    ]
    direction = compute_direction(recovered, hypothesis, hypothesis.mistakes)
    expected = estimate_learning_rate(hypothesis) * direction

    def collect_indices(groups: list[ParameterGroup]) -> list[int]:
        return [weight_index for group in groups for weight_index in group_indices[group]]

    def make_mistake(name: str, groups: list[ParameterGroup], variant: str = "") -> Mistake:
        return Mistake(name, tuple(sorted({group.layer for group in groups})), variant)

    if ascending_groups := [group for group in updated_groups if matched_fits[group].rate < 0]:
        trace = compute_trace(recovered, hypothesis.loss, hypothesis.mistakes)
        correct_indices = collect_indices(
            [group for group in updated_groups if group not in ascending_groups]
        )
        for group in ascending_groups:
            location = fault_location.locate_sign_error(
                trace_index,
                group_indices[group] if correct_indices else collect_indices(ascending_groups),
                correct_indices,
                trace,
            )
            mistake = make_mistake("wrong_sign", [group], group.kind)
            faults.append(
                build_update_fault(
                    recovered, mistake, location, group_indices[group], -matched_fits[group].rate * direction
                )
            )
    if accumulating_groups := [group for group in updated_groups if matched_fits[group].momentum > 1 - 1e-6]:
        location = fault_location.locate_missing_reset(trace_index, collect_indices(accumulating_groups))
        faults.append(
            build_update_fault(
                recovered,
                make_mistake("not_reset", accumulating_groups),
                location,
                collect_indices(accumulating_groups),
                expected,
            )
        )

    unchanged_biases = collect_indices(
        [
            group
            for group, group_fit in matched_fits.items()
            if group_fit.is_unchanged and group.kind == "biases"
        ]
    )
    if unchanged_indices := sorted([*unchanged_biases, *recovered.constant_biases]):
        require_no_conditional_update(recovered, unchanged_indices[0])
        layers = [
            ParameterGroup(layer, "biases")
            for layer, block in enumerate(recovered.layer_indices)
            if set(block[-1]) & {*unchanged_indices}
        ]
        location = fault_location.locate_missing_update(trace_index, unchanged_indices[0])
        faults.append(
            build_update_fault(
                recovered, make_mistake("bias_not_updated", layers), location, unchanged_indices, expected
            )
        )

    for group, group_fit in hypothesis.fits.items():
        if group_fit.residual > MATCH_TOLERANCE or (group_fit.is_unchanged and group.kind == "weights"):
            other = build_unknown_fault(trace_index, hypothesis, group, direction)
            if all(fault.location.line != other.location.line for fault in faults if fault.is_partial):
                faults.append(other)
    return faults


def estimate_learning_rate(hypothesis: Hypothesis) -> float:
    """Return the learning rate of the last layer that `hypothesis` matches, or else of an inexact fit."""
    fits = sorted(hypothesis.fits.values(), key=lambda group_fit: group_fit.residual > MATCH_TOLERANCE)
    return next((abs(group_fit.rate) for group_fit in fits if group_fit.rate), 1.0)


def build_known_fault(trace_index: TraceIndex, hypothesis: Hypothesis, mistake: Mistake) -> Fault:
    recovered = trace_index.recovered
    (layer,) = mistake.layers or ()
    other_mistakes = [other for other in hypothesis.mistakes if other != mistake]
    actual_trace, expected_trace = (
        compute_trace(recovered, hypothesis.loss, mistakes)
        for mistakes in (hypothesis.mistakes, other_mistakes)
    )
    location = fault_location.locate_mistake(trace_index, mistake, actual_trace, expected_trace)
    indices = recovered.groups[ParameterGroup(layer, "weights")]
    if mistake.name in INPUT_MISTAKES:
        rate = hypothesis.fits[ParameterGroup(layer, "weights")].rate
        return build_update_fault(
            recovered,
            mistake,
            location,
            indices,
            rate * compute_direction(recovered, hypothesis, other_mistakes),
        )
    if mistake.name == "missing_derivative":
        name, trace_field = "delta", "deltas"
    elif mistake.name in DERIVATIVE_MISTAKES:
        name, trace_field = "derivative", "derivatives"
    else:
        name, trace_field = "error", "errors"
    actual, expected = (getattr(trace, trace_field)[layer][0] for trace in (actual_trace, expected_trace))
    unit, pass_index = find_first_difference(actual, expected)
    row = ", ".join(f"{value:g}" for value in recovered.inputs[0, :, pass_index])
    step_text = describe_step(recovered, recovered.steps[pass_index])
    quantity = f"the {name} of {describe_unit(recovered, layer, unit)}, for the inputs ({row}) {step_text}"
    return Fault(mistake, location, indices, quantity, actual[unit, pass_index], expected[unit, pass_index])


def build_update_fault(
    recovered: RecoveredRun,
    mistake: Mistake,
    location: SourceLocation,
    indices: list[int],
    expected: Array,
    detail: str = "",
) -> Fault:
    """Return a fault whose example is an update at `indices` that differs from `expected`.

    `expected` has shape (weights, steps).
    """
    index, step = find_first_difference(recovered.weight_updates[indices], expected[indices])
    weight_index = indices[index]
    quantity = f"the change in {describe_weight(recovered, weight_index)} {describe_step(recovered, step)}"
    factor = recovered.factors[weight_index, 0]
    return Fault(
        mistake,
        location,
        indices,
        quantity,
        recovered.weight_updates[weight_index, step] / factor,
        expected[weight_index, step] / factor,
        detail,
    )


def build_unknown_fault(
    trace_index: TraceIndex, hypothesis: Hypothesis, group: ParameterGroup, direction: Array
) -> Fault:
    """Return the fault in `group` for a mistake that is not in the catalogue or affects only some weights.

    `direction` has shape (weights, steps). Raises `RecoveryError` if the mismatch may not be a mistake.
    """
    recovered = trace_index.recovered
    fits_by_weight = {
        weight_index: fit_update_rule(recovered, [weight_index], direction)
        for weight_index in recovered.groups[group]
    }
    exact_rates = {
        weight_index: weight_fit.rate
        for weight_index, weight_fit in fits_by_weight.items()
        if weight_fit.residual <= MATCH_TOLERANCE and weight_fit.rate > 0
    }
    descending = {
        other: group_fit.rate for other, group_fit in hypothesis.matched_fits.items() if group_fit.rate > 0
    }
    rates = list(descending.values())
    rates += sorted(exact_rates.values())[len(exact_rates) // 2 :][:1]
    tested = [
        weight_index for weight_index, weight_fit in fits_by_weight.items() if not weight_fit.is_untested
    ]
    wrong_indices = [
        p for p in tested if not np.isclose(exact_rates.get(p, 0), rates or [-1], 1e-4, 0).any()
    ] or tested
    if not recovered.weight_updates[wrong_indices].any():
        require_no_conditional_update(recovered, wrong_indices[0])
    if not hypothesis.fits[group].is_unchanged:
        require_conclusive(trace_index, hypothesis, group, wrong_indices, direction)

    affected_text = f"the {group.kind} of {describe_layer(recovered, group.layer)}"
    if len(wrong_indices) < len(tested):
        names = [describe_weight(recovered, weight_index) for weight_index in wrong_indices]
        affected_text = "; ".join(names[:4]) + (f"; and {len(names) - 4} more" if len(names) > 4 else "")
    detail = (
        f"It affects {affected_text}."
        if recovered.weight_updates[wrong_indices].any()
        else f"The program never updates {affected_text}."
    )
    trace = compute_trace(recovered, hypothesis.loss, hypothesis.mistakes)
    # A single update of a bias fits some learning rate, whether or not it is correct.
    correct_indices = [
        weight_index
        for other in descending
        for weight_index in recovered.groups[other]
        if recovered.step_count > 1
    ]
    name, location = (
        "other",
        DivergenceLocator(trace_index, group.layer, wrong_indices[0], correct_indices, trace).locate(),
    )
    joint_fit = fit_update_rule(recovered, wrong_indices, direction)
    accumulators = [
        node for node in trace_index.find_state_carriers(wrong_indices) if node.operation in ("add", "sub")
    ]
    if joint_fit.is_unchanged:
        name = "bias_not_updated" if group.kind == "biases" else name
    elif joint_fit.residual < EXACT_TOLERANCE and joint_fit.rate < 0:
        name, location = (
            "wrong_sign",
            fault_location.locate_sign_error(
                trace_index, wrong_indices, recovered.get_indices_except(wrong_indices), trace
            ),
        )
    elif accumulators and trace_index.get_line(accumulators[0]) == location.line:
        name = "not_reset"
    elif joint_fit.residual > MATCH_TOLERANCE and recovered.step_count > 2:
        for mistakes in list_candidate_mistakes(group.layer, group.layer == len(recovered.layer_indices) - 1):
            if len(mistakes) == 1:
                trial = fit_update_rule(
                    recovered,
                    wrong_indices,
                    compute_direction(recovered, hypothesis, hypothesis.mistakes + mistakes),
                )
                if trial.residual < EXACT_TOLERANCE and trial.rate > 0:
                    name = mistakes[0].name
                    break
    rate = rates[0] if rates else estimate_learning_rate(hypothesis)
    fault = build_update_fault(
        recovered, Mistake(name, (group.layer,)), location, wrong_indices, rate * direction, detail
    )
    return fault._replace(is_partial=True)


def find_first_difference(actual: Array, expected: Array) -> tuple[int, int]:
    """Return the (row, column) of an early difference between `actual` and `expected`.

    The difference is chosen to be visible in a few digits. Both arrays have one column per step or pass.
    """
    relative_errors = np.nan_to_num(np.abs(actual - expected) / (np.abs(actual) + np.abs(expected) + 1e-9))
    column = int((relative_errors.max(axis=0) >= min(0.05, relative_errors.max() / 2)).argmax())
    return int(relative_errors[:, column].argmax()), column
