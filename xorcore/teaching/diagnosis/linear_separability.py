"""Proofs that a network is only a linear model, and that its data needs more than one."""

from collections.abc import Iterable
from itertools import combinations
from math import sqrt

import numpy as np

from ...engine.arrays import Array, IntArray, Mask
from ...experiment import Experiment
from ...experiment.layer_activations import get_hidden_activations
from ...tasks import Task
from .context import CandidateCause, Edits, to_table_rows
from .messages import format_row_numbers
from .proofs import describe_lower_bound, exceeds_error_goal, get_output_at_zero, has_no_biases
from .report import Finding
from .separation import find_inseparable_points
from .units import DEFAULT_INITIALIZATION

EXPLANATIONS = {
    "not_separable": "With no hidden layer, an output's decision boundary can only be linear.",
    "linear_network": "Linear layers compose to a single linear layer, so the network is a linear model.",
    "too_small": "A hidden layer of one unit can only give a linear decision boundary.",
}
PERCEPTRON_CYCLES = (
    "A perceptron has a linear decision boundary, and moves it at each mistake. "
    "Here every such boundary makes a mistake, so it goes on moving for ever."
)
MAX_FIT_COST = 2_000_000  # In rows × inputs². It limits a least-squares fit to a few milliseconds.


def find_linearity_cause(experiment: Experiment) -> str | None:
    """Return the name of the cause that makes `experiment` a linear model, or None.

    Each cause makes every output a monotonic function of one weighted sum of the inputs.
    """
    hidden = experiment.values["hidden"]
    if not hidden:
        return "not_separable"
    if set(get_hidden_activations(experiment.values)) == {"linear"}:
        return "linear_network"
    return "too_small" if max(hidden) == 1 else None


def make_nonlinear_edits(experiment: Experiment) -> Edits:
    """Return the edits that let `experiment` learn a non-linear decision boundary."""
    if find_linearity_cause(experiment) == "linear_network":
        return {"activation": None}
    width = 4 if len(experiment.config.inputs) <= 4 else 8
    edits: Edits = {"hidden": [width] * max(1, len(experiment.values["hidden"]))}
    if experiment.network.is_perceptron:  # A hidden layer needs a derivative and non-zero initial weights.
        resets = dict.fromkeys(("output_activation", "activation", "learning_rate", "max_epochs"))
        return edits | resets | DEFAULT_INITIALIZATION
    return edits | ({"activation": None} if experiment.values["activation"] == "step" else {})


def iter_target_columns(experiment: Experiment) -> Iterable[tuple[Array, float]]:
    return zip(experiment.config.targets[:, :, 0].T, experiment.problem.thresholds, strict=True)


def prove_not_separable(experiment: Experiment) -> Task[CandidateCause | None]:
    """Return a proved cause if `experiment` is a linear model that cannot meet its goal, or None."""
    name = find_linearity_cause(experiment)
    if name is None:
        return None
    inputs, rows, evidence = experiment.config.inputs[:, :, 0], [], ""
    for high, low, names in iter_class_splits(experiment):
        row_indices = np.flatnonzero(high | low)
        witness = (
            (yield from find_inseparable_points(inputs[row_indices], high[row_indices]))
            if high.any() and low.any()
            else None
        )
        if witness is not None:
            rows = to_table_rows(experiment, row_indices[witness])
            evidence = describe_inseparable_rows(experiment, row_indices[witness], high, names)
            break
    if not evidence and name != "too_small" and experiment.values["output_activation"] == "linear":
        yield
        if exceeds_error_goal(experiment, lower_bound := compute_least_squares_error(experiment)):
            bound_text = describe_lower_bound(experiment, lower_bound, "")
            evidence = f"No linear model fits the targets. {bound_text}"
    if not evidence:
        return None
    explanation = PERCEPTRON_CYCLES if experiment.network.is_perceptron else EXPLANATIONS[name]
    return CandidateCause(
        Finding(name, explanation, evidence, proved=True, rows=rows), [make_nonlinear_edits(experiment)]
    )


def iter_class_splits(experiment: Experiment) -> Iterable[tuple[Mask, Mask, tuple[str, str]]]:
    """Yield the masks and the names of each two sets of training rows that must be linearly separable."""
    if experiment.network.activation_functions[-1].is_softmax:
        # Softmax has a separate boundary between each two classes, so only pairs prove anything.
        members, names = experiment.config.targets[:, :, 0].T > 0, experiment.problem.table["target_names"]
        for first, second in combinations(range(len(names)), 2):
            yield members[first], members[second], (names[first], names[second])
        return
    for targets, threshold in iter_target_columns(experiment):
        high, low = split_by_target(experiment, targets, threshold)
        yield high, low, ("high", "low") if np.isnan(threshold) else ("true", "false")


def split_by_target(experiment: Experiment, targets: Array, threshold: float) -> tuple[Mask, Mask]:
    """Return two row masks such that the goal needs every output in the first to exceed all in the second."""
    if not np.isnan(threshold):
        return targets > threshold, targets < threshold
    # Two rows in the wrong order add at least (the difference of their targets)² / 4 to E.
    midpoint, margin = (targets.min() + targets.max()) / 2, sqrt(experiment.config.max_error) * (1 + 1e-9)
    return targets - midpoint > margin, midpoint - targets > margin


def describe_inseparable_rows(
    experiment: Experiment, witness: IntArray, high: Mask, names: tuple[str, str]
) -> str:
    first, second = (
        format_row_numbers(to_table_rows(experiment, witness[high[witness] == side]))
        for side in (True, False)
    )
    high_name, low_name = names
    return f"No linear decision boundary separates {first} ({high_name}) from {second} ({low_name})."


def compute_least_squares_error(experiment: Experiment) -> float:
    """Return a lower bound on the E of a linear model. A large table is sampled, which can only lower it."""
    inputs, targets = experiment.config.inputs[:, :, 0], experiment.config.targets[:, :, 0]
    stride = 1 + inputs.size * inputs.shape[1] // MAX_FIT_COST
    inputs, targets = inputs[::stride], targets[::stride]
    # Q spans at least the inputs' column space, even if two inputs are nearly collinear.
    basis = np.linalg.qr(np.column_stack([np.ones(len(inputs)), inputs - inputs[0]]))[0]
    return 0.5 * float(((targets - basis @ (basis.T @ targets)) ** 2).sum())


def prove_not_separable_through_origin(experiment: Experiment) -> Task[CandidateCause | None]:
    """Return a proved cause if `experiment` has no biases and no boundary through the origin works."""
    if not has_no_biases(experiment) or find_linearity_cause(experiment) not in (
        "not_separable",
        "linear_network",
    ):
        return None
    if not experiment.network.activation_functions[-1].is_symmetric:
        return None
    inputs = experiment.config.inputs[:, :, 0]
    for targets, threshold in iter_target_columns(experiment):
        if threshold != get_output_at_zero(experiment):
            continue
        witness = yield from find_inseparable_points(inputs, targets > threshold, through_origin=True)
        if witness is not None:
            rows = to_table_rows(experiment, witness)
            explanation = "Without a bias, the decision boundary must pass through the origin."
            evidence = f"No such boundary classifies {format_row_numbers(rows)} correctly."
            finding = Finding("no_bias", explanation, evidence, proved=True, rows=rows)
            return CandidateCause(finding, [{"bias": None}])
    return None
