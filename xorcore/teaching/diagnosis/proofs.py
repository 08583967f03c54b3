"""Proofs of faults in the network or the table that no training can overcome.

A goal has two parts: E is at most `max_error`, and every true/false target is classified correctly. Each
proof shows, from the training set alone, that no weights meet one of them. It returns None if it does not
apply.
"""

import numpy as np

from ...engine.activations import ACTIVATIONS
from ...engine.arrays import Array, IntArray, Mask
from ...engine.stopping import find_threshold_errors
from ...experiment import Experiment
from ...experiment.weights import flatten_weights
from ...formatting import format_loss
from ...tasks import Task
from ..scores import is_classification
from .context import CandidateCause, find_argmax, list_unit_indices, to_table_rows
from .messages import format_compact, format_row_list, format_target
from .report import Finding


def exceeds_error_goal(experiment: Experiment, lower_bound: float) -> bool:
    """Return whether `lower_bound` exceeds the error goal of `experiment` by more than rounding error."""
    return lower_bound > experiment.config.max_error * (1 + 1e-9) + 1e-18 * float(
        (experiment.config.targets**2).sum()
    )


def describe_lower_bound(experiment: Experiment, lower_bound: float, fallback: str) -> str:
    """Return a sentence that compares `lower_bound` with the goal, or `fallback` if it meets the goal."""
    if exceeds_error_goal(experiment, lower_bound):
        goal = format_compact(experiment.config.max_error)
        return f"So E cannot go below {format_loss(lower_bound)}, and the goal is {goal}."
    return fallback


def find_first_equal_rows(rows: Array, queries: Array) -> Task[IntArray]:
    """Return, for each row of `queries`, the index of the first equal row of `rows`, or −1."""
    index_by_row: dict[bytes, int] = {}
    indices = []
    for index, row in enumerate(rows + 0.0):  # Adding 0 turns −0 into 0.
        index_by_row.setdefault(row.tobytes(), index)
        if index % 2000 == 0:
            yield
    for index, row in enumerate(queries + 0.0):
        indices.append(index_by_row.get(row.tobytes(), -1))
        if index % 2000 == 0:
            yield
    return np.array(indices, dtype=np.int64)


def has_no_biases(experiment: Experiment) -> bool:
    """Return whether `experiment` has no biases, or biases that are frozen at 0 for every seed."""
    values = experiment.values
    if values["bias"] != "frozen" or any("weights" in change for change in values["changes"]):
        return not experiment.has_bias
    if values["weights"] is not None:
        return not flatten_weights(values["weights"])[experiment.network.get_bias_mask()].any()
    return values["init"] in ("xavier", "he") or (values["init"] == "uniform" and values["init_range"] == 0)


def get_output_at_zero(experiment: Experiment) -> float:
    return experiment.network.activation_functions[-1].value_at_zero


def prove_contradictory_rows(experiment: Experiment) -> Task[Finding | None]:
    problem = experiment.problem
    inputs, targets = problem.inputs[~problem.test_mask], problem.training_targets
    first_equal = yield from find_first_equal_rows(inputs, inputs)
    differences, totals = targets - targets[first_equal], np.zeros_like(targets)
    np.add.at(totals, first_equal, differences)
    lower_bound = 0.5 * float(
        ((differences - totals[first_equal] / np.bincount(first_equal)[first_equal, None]) ** 2).sum()
    )
    conflicts = (differences != 0) & (exceeds_error_goal(experiment, lower_bound) | ~problem.regression_mask)
    if not conflicts.any():
        return None
    row, output = find_argmax(np.abs(differences) * conflicts)
    evidence = (
        f"Rows {format_row_list(to_table_rows(experiment, [first_equal[row], row]))} have the same inputs, "
        f"but one has target {format_target(problem, first_equal[row], output)} "
        f"and the other {format_target(problem, row, output)}. "
        + describe_lower_bound(experiment, lower_bound, "So one of them is always wrong.")
    )
    rows = to_table_rows(experiment, np.bincount(first_equal, conflicts.any(axis=1))[first_equal] > 0)
    explanation = "A network gives one output for one input, so no network can learn this table."
    return Finding("contradictory_rows", explanation, evidence, proved=True, rows=rows)


def prove_target_out_of_range(experiment: Experiment) -> Task[CandidateCause | None]:
    yield
    f, targets = experiment.network.activation_functions[-1], experiment.config.targets[:, :, 0]
    low, high = f.low, f.high
    nearest = np.where(targets > (low + high) / 2, high, low) if f.is_step else targets.clip(low, high)
    differences = np.abs(targets - nearest)
    lower_bound = 0.5 * float((differences**2).sum())
    is_misclassified = find_threshold_errors(nearest, targets, experiment.problem.thresholds)
    if not (exceeds_error_goal(experiment, lower_bound) or is_misclassified.any()):
        return None
    row, output = find_argmax(differences)
    limit = format_compact(nearest[row, output])
    if f.is_step:
        explanation = (
            f"A {f.label} output gives only {format_compact(low)} or {format_compact(high)}, "
            "whatever its weights."
        )
    elif targets[row, output] > high:
        explanation = f"A {f.label} output never goes above {limit}, whatever its weights."
    else:
        explanation = f"A {f.label} output never goes below {limit}, whatever its weights."
    finding = Finding(
        "target_out_of_range",
        explanation,
        f"Row {format_row_list(to_table_rows(experiment, [row]))} has target "
        f"{format_target(experiment.problem, row, output)}. "
        + describe_lower_bound(experiment, lower_bound, "So that row is always wrong."),
        proved=True,
        units=list_unit_indices(len(experiment.network.activation_functions), (differences > 0).any(axis=0)),
        rows=to_table_rows(experiment, differences.any(axis=1)),
    )
    wider_activation = next(
        name
        for name in ("logistic", "bipolar_sigmoid", "linear")
        if ACTIVATIONS[name].low <= targets.min() and targets.max() <= ACTIVATIONS[name].high
    )
    # Scaled targets reach −1 and 1, which a sigmoid only approaches.
    is_scaled = experiment.problem.scale_targets and not is_classification(experiment.problem)
    return CandidateCause(finding, [{"output_activation": "linear" if is_scaled else wider_activation}])


def prove_odd_symmetry(experiment: Experiment) -> Task[CandidateCause | None]:
    """Return a proved cause if, without biases, the outputs for opposite inputs cannot both be correct."""
    *hidden, output = experiment.network.activation_functions
    if output.is_softmax:  # One unit's sum does not determine its output.
        return None
    are_hidden_layers_odd = all(layer.is_symmetric and layer.value_at_zero == 0 for layer in hidden)
    if not has_no_biases(experiment) or not (
        are_hidden_layers_odd or (len(hidden) == 1 and hidden[0].is_symmetric)
    ):
        return None
    inputs = experiment.config.inputs[:, :, 0]
    opposite = yield from find_first_equal_rows(inputs, -inputs)
    indices = np.arange(len(inputs))
    # Requiring a mutual match puts each row in at most one pair.
    first_indices = np.flatnonzero((opposite > indices) & (opposite[opposite] == indices))
    pairs = np.column_stack([first_indices, opposite[first_indices]])
    is_output_odd = are_hidden_layers_odd and output.is_symmetric
    finding = (prove_mirrored_outputs if is_output_odd else prove_constant_pair_sum)(experiment, pairs)
    return CandidateCause(finding, [{"bias": None}]) if finding else None


def find_same_class_pairs(experiment: Experiment, pairs: IntArray) -> tuple[Mask, Mask]:
    """Return two (pairs, outputs) masks: where both targets are true, and where both are false."""
    targets, thresholds = experiment.config.targets[pairs, :, 0], experiment.problem.thresholds
    return np.asarray((targets > thresholds).all(axis=1)), np.asarray((targets < thresholds).all(axis=1))


def prove_mirrored_outputs(experiment: Experiment, pairs: IntArray) -> Finding | None:
    """Prove a fault from the symmetry of the outputs for x and −x about the output for a sum of 0.

    `pairs` holds the indices of training rows with opposite inputs, and has shape (pairs, 2).
    """
    targets, thresholds = experiment.config.targets[:, :, 0], experiment.problem.thresholds
    both_true, both_false = find_same_class_pairs(experiment, pairs)
    midpoint = get_output_at_zero(experiment)
    costs = (targets[pairs].sum(axis=1) - 2 * midpoint) ** 2 / 4
    lower_bound = float(costs.sum())
    conflicts = (both_true & (midpoint <= thresholds)) | (both_false & (midpoint >= thresholds))
    conflicts |= (costs > 0) & exceeds_error_goal(experiment, lower_bound)
    if not conflicts.any():
        return None
    pair, output = find_argmax((1 + costs) * conflicts)
    a, b = (format_target(experiment.problem, row, output) for row in pairs[pair])
    row_numbers = format_row_list(to_table_rows(experiment, pairs[pair]))
    mirror_formula = f"{format_compact(2 * midpoint)} − f(x)" if midpoint else "−f(x)"
    explanation = f"Without biases, opposite inputs always give opposite outputs: f(−x) = {mirror_formula}."
    conflict = (
        f"Rows {row_numbers} have opposite inputs, but both have target {a}."
        if a == b
        else f"Rows {row_numbers} have opposite inputs, but their targets are {a} and {b}."
    )
    consequence = describe_lower_bound(experiment, lower_bound, "So one of them is always wrong.")
    evidence = f"{conflict} {consequence}"
    rows = to_table_rows(experiment, pairs[conflicts.any(axis=1)].ravel())
    return Finding("odd_network", explanation, evidence, proved=True, rows=rows)


def prove_constant_pair_sum(experiment: Experiment, pairs: IntArray) -> Finding | None:
    """Prove a fault from the fact that the output's weighted sums for x and −x have a constant total."""
    both_true, both_false = find_same_class_pairs(experiment, pairs)
    mixed = np.flatnonzero(both_true.any(axis=0) & both_false.any(axis=0))
    if not len(mixed):
        return None
    true_pair, false_pair = pairs[both_true[:, mixed[0]].argmax()], pairs[both_false[:, mixed[0]].argmax()]
    explanation = (
        "Without biases, the output's weighted sums for two opposite inputs always have the same total."
    )
    evidence = (
        f"Opposite rows {format_row_list(to_table_rows(experiment, true_pair))} both have target true, "
        "so it must be high. "
        f"Opposite rows {format_row_list(to_table_rows(experiment, false_pair))} both have target false, "
        "so it must be low."
    )
    rows = to_table_rows(experiment, np.concatenate([true_pair, false_pair]))
    return Finding("odd_network", explanation, evidence, proved=True, rows=rows)


def prove_fixed_output_at_origin(experiment: Experiment) -> Task[CandidateCause | None]:
    config, network = experiment.config, experiment.network
    zero_rows = np.flatnonzero(~config.inputs.any(axis=(1, 2)))
    has_implicit_bias = any(layer.value_at_zero for layer in network.activation_functions[:-1])
    if not has_no_biases(experiment) or has_implicit_bias or not len(zero_rows):
        return None
    # Its output for a sum of 0 depends on the number of classes.
    if network.activation_functions[-1].is_softmax:
        return None
    yield
    output_at_zero, targets = get_output_at_zero(experiment), config.targets[zero_rows, :, 0]
    lower_bound = 0.5 * float(((targets - output_at_zero) ** 2).sum())
    reachable = targets.clip(network.activation_functions[-1].low, network.activation_functions[-1].high)
    is_misclassified = find_threshold_errors(
        np.full_like(targets, output_at_zero), targets, experiment.problem.thresholds
    )
    if (
        not (exceeds_error_goal(experiment, lower_bound) or is_misclassified.any())
        or (reachable == output_at_zero).all()
    ):
        return None
    row, output = find_argmax(np.abs(targets - output_at_zero))
    rows = to_table_rows(experiment, [zero_rows[row]])
    finding = Finding(
        "no_bias",
        f"Without biases, inputs that are all 0 always give {format_compact(output_at_zero)}, "
        "whatever the weights.",
        f"Row {format_row_list(rows)} has such inputs, and its target is "
        f"{format_target(experiment.problem, int(zero_rows[row]), output)}. "
        + describe_lower_bound(experiment, lower_bound, "So that row is always wrong."),
        proved=True,
        rows=rows,
    )
    return CandidateCause(finding, [{"bias": None}])
