"""The search for the mistakes that reproduce a program's updates, from the output layer backwards."""

from collections.abc import Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ..engine.activations import ACTIVATIONS
from ..engine.arrays import Array
from ..engine.backprop import BackpropTrace, backprop
from ..engine.losses import LOSSES, Loss
from ..engine.network import Layer
from ..engine.optimizers import Hyperparameters, OptimizerState, adam
from ..teaching.mistakes import (
    CATALOGUE,
    DERIVATIVE_MISTAKES,
    INPUT_MISTAKES,
    Mistake,
    Mistakes,
    build_mistaken_ops,
)
from .fitting import EXACT_TOLERANCE, MATCH_TOLERANCE, UpdateFit, fit_update_rule
from .recovery import ParameterGroup, RecoveredRun
from .recovery.activation_matching import is_rectifier
from .trace_index import TraceIndex

ABSOLUTE_LOSS = LOSSES["squared"]._replace(delta=lambda _, error, derivative: np.sign(error) * derivative)
KNOWN_LOSSES: dict[str, Loss] = {**LOSSES, "absolute": ABSOLUTE_LOSS}
BACKPROPAGATION_MISTAKE_SETS = [
    (),
    ("updated_weights",),
    ("raw_error",),
    ("missing_weights",),
    ("raw_error", "updated_weights"),
]
BACKPROPAGATION_MISTAKE_SETS += [("raw_error", "missing_weights")]


class Hypothesis(NamedTuple):
    """A loss, optimiser and set of mistakes that may have produced the updates, and how well they fit."""

    loss: str
    mistakes: tuple[Mistake, ...]  # Each mistake applies to one layer.
    schedule: Array  # (steps,): the multiplier of the learning rate in each step.
    fits: dict[ParameterGroup, UpdateFit]
    optimizer: str = "gradient_descent"

    def get_residual(self, layer: int | None = None) -> float:
        return max(
            (f.residual for group, f in self.fits.items() if layer in (None, group.layer)), default=0.0
        )

    @property
    def matched_fits(self) -> dict[ParameterGroup, UpdateFit]:
        """The fits whose residual is within `MATCH_TOLERANCE`."""
        return {
            group: group_fit
            for group, group_fit in self.fits.items()
            if group_fit.residual <= MATCH_TOLERANCE
        }

    @property
    def is_complete(self) -> bool:
        return self.get_residual() <= MATCH_TOLERANCE


def compute_trace(recovered: RecoveredRun, loss: str, mistakes: Mistakes) -> BackpropTrace:
    """Return the engine's backpropagation of every pass of `recovered`, with `loss` and `mistakes`."""
    updated_layers = recovered.network.get_layers(recovered.weights[:, recovered.steps + 1])
    ops = build_mistaken_ops(mistakes, recovered.layers, updated_layers)
    flat_spots = dict(zip(map(id, recovered.layers), recovered.flat_spot_offsets, strict=False))

    def compute_derivative(layer: Layer, weighted_sums: Array, outputs: Array) -> Array:
        derivative = ops.compute_derivative(layer, weighted_sums, outputs)
        if recovered.derivative_at_kink and is_rectifier(layer.activation):
            derivative = np.where(weighted_sums == 0, recovered.derivative_at_kink, derivative)
        return derivative + flat_spots.get(id(layer), 0.0)

    adjusted_ops = ops._replace(compute_derivative=compute_derivative)
    return backprop(recovered.layers, KNOWN_LOSSES[loss], recovered.inputs, recovered.targets, adjusted_ops)


def compute_direction(recovered: RecoveredRun, hypothesis: Hypothesis, mistakes: Mistakes) -> Array:
    """Return the updates that `mistakes` give at a learning rate of 1, before momentum.

    The result has shape (weights, steps). `hypothesis` supplies the loss, schedule and optimiser.
    """
    descent = (
        recovered.compute_descent(compute_trace(recovered, hypothesis.loss, mistakes).gradient)
        * hypothesis.schedule
    )
    if hypothesis.optimizer == "adam":
        state: OptimizerState = {}
        for step in descent.T:
            state = adam(-step, state, Hyperparameters(np.array(1.0)))
            step[:] = state["update"]
    return descent


def find_best_hypothesis(trace_index: TraceIndex) -> Hypothesis:
    """Return the hypothesis that best explains the updates of the run in `trace_index`."""
    recovered = trace_index.recovered
    constant_schedule = np.ones(recovered.step_count)
    unsupported_node = trace_index.find_unsupported_operation()
    if (
        unsupported_node is not None
        and unsupported_node.operation in ("sqrt", "pow")
        and recovered.starts_at_first_step
    ):
        # Because of its ε, Adam depends slightly on a constant factor in the gradient.
        row_count, output_count = recovered.batch_sizes[0], recovered.network.sizes[-1]
        scales = dict.fromkeys(
            numerator / denominator
            for numerator in (1, 2)
            for denominator in (1, row_count, row_count * output_count)
        )
        hypothesis = search_hypotheses(recovered, [constant_schedule * scale for scale in scales], "adam")
        if hypothesis.matched_fits:
            return hypothesis
    hypothesis = search_hypotheses(recovered, [constant_schedule])
    if not hypothesis.is_complete and (schedules := trace_index.find_schedules()):
        hypothesis = search_hypotheses(recovered, [constant_schedule, *schedules])
    if not hypothesis.is_complete and hypothesis.loss == "cross_entropy":
        # The output layer's update may omit its derivative while the other layers use squared error.
        squared = recompute_fits(recovered, hypothesis._replace(loss="squared", mistakes=()))
        if squared.get_residual(0) <= MATCH_TOLERANCE < hypothesis.get_residual(0):
            return squared
    return detect_scaled_derivative(trace_index, hypothesis)


def recompute_fits(recovered: RecoveredRun, hypothesis: Hypothesis) -> Hypothesis:
    direction = compute_direction(recovered, hypothesis, hypothesis.mistakes)
    fits = {
        group: fit_update_rule(recovered, recovered.groups[group], direction) for group in hypothesis.fits
    }
    return hypothesis._replace(fits=fits)


def search_hypotheses(
    recovered: RecoveredRun, schedules: Sequence[Array], optimizer: str = "gradient_descent"
) -> Hypothesis:
    """Return the closest hypothesis that uses `optimizer` and one of `schedules`.

    The search stops at a layer that no hypothesis fits, because earlier layers inherit its fault.
    """
    options = product(schedules, list_candidate_losses(recovered))
    hypotheses = [Hypothesis(loss, (), schedule, {}, optimizer) for schedule, loss in options]
    for layer in reversed(range(len(recovered.layer_indices))):
        hypotheses = [find_closest_hypothesis(recovered, layer, hypotheses)]
        if hypotheses[0].get_residual(layer) > MATCH_TOLERANCE:
            break
    return hypotheses[0]


def detect_scaled_derivative(trace_index: TraceIndex, hypothesis: Hypothesis) -> Hypothesis:
    """Return `hypothesis`, with a wrong derivative added if that explains its unequal learning rates.

    The derivative of tanh is twice that of the bipolar sigmoid for the same output, so confusing them
    resembles a separate learning rate for each layer.
    """
    recovered, activations = trace_index.recovered, trace_index.recovered.network.activation_functions
    if not hypothesis.is_complete or has_one_rate(hypothesis):
        return hypothesis
    expected = compute_trace(recovered, hypothesis.loss, hypothesis.mistakes).derivatives
    for actual_name, mistaken_name in permutations(("tanh", "bipolar_sigmoid")):
        mistakes = [
            Mistake("wrong_derivative", (layer,), mistaken_name)
            for layer, activation in enumerate(
                activations if hypothesis.loss == "squared" else activations[:-1]
            )
            if activation is ACTIVATIONS[actual_name] and not trace_index.find_equal_nodes(expected[layer])
        ]
        candidate = recompute_fits(recovered, hypothesis._replace(mistakes=(*hypothesis.mistakes, *mistakes)))
        if candidate.is_complete and has_one_rate(candidate):
            return candidate
    return hypothesis


def has_one_rate(hypothesis: Hypothesis) -> bool:
    rates = [abs(group_fit.rate) for group, group_fit in hypothesis.fits.items() if group.kind == "weights"]
    return max(rates) <= min(rates) * 1.001


def list_candidate_losses(recovered: RecoveredRun) -> list[str]:
    output = recovered.network.activation_functions[-1]
    if output.is_softmax:
        return ["cross_entropy"]
    # Omitting a sigmoid's derivative gives cross-entropy, if the targets are at the ends of its range.
    bounded = np.isfinite(output.high) and (output.low == 0 or recovered.targets.min() < 0)
    return ["squared", *["cross_entropy"] * bool(bounded), "absolute"]


def find_closest_hypothesis(recovered: RecoveredRun, layer: int, bases: list[Hypothesis]) -> Hypothesis:
    """Extend each of `bases` with the candidate mistakes of `layer`, and return the best fit."""
    groups = {group: indices for group, indices in recovered.groups.items() if group.layer == layer}
    best = None
    for mistakes, base in product(
        list_candidate_mistakes(layer, layer == len(recovered.layer_indices) - 1), bases
    ):
        if (mistakes and base.loss == "absolute") or (len(mistakes) > 1 and base.optimizer == "adam"):
            continue
        mistakes = base.mistakes + mistakes
        direction = compute_direction(recovered, base, mistakes)
        fits = {group: fit_update_rule(recovered, indices, direction) for group, indices in groups.items()}
        hypothesis = base._replace(mistakes=mistakes, fits=base.fits | fits)
        if hypothesis.get_residual(layer) < EXACT_TOLERANCE:
            return hypothesis
        if best is None or rank_hypothesis(hypothesis, layer) < rank_hypothesis(best, layer):
            best = hypothesis
    assert best
    return best


def rank_hypothesis(hypothesis: Hypothesis, layer: int) -> tuple[int, float]:
    """Return the sort key of an inexact `hypothesis` in `layer`. Lower is better.

    Matching more groups ranks first. After that, each extra mistake must reduce the residual 30-fold.
    """
    residuals = [group_fit.residual for group, group_fit in hypothesis.fits.items() if group.layer == layer]
    matched_residuals = [
        max(residual, EXACT_TOLERANCE) for residual in residuals if residual < MATCH_TOLERANCE
    ]
    return -len(matched_residuals), max(matched_residuals, default=1) * 30 ** len(hypothesis.mistakes)


def list_candidate_mistakes(layer: int, is_last: bool) -> list[tuple[Mistake, ...]]:
    """Return the sets of mistakes to try in `layer`, smallest first. `is_last` marks the output layer."""

    def iter_single_mistakes(names: Sequence[str]) -> Iterator[tuple[Mistake, ...]]:
        yield ()
        yield from (
            (Mistake(name, (layer,), variant),) for name in names for variant in CATALOGUE[name].variants
        )

    backpropagation_sets = [
        tuple(Mistake(name, (layer,)) for name in names) for names in BACKPROPAGATION_MISTAKE_SETS
    ]
    errors = iter_single_mistakes(["unsigned_error"]) if is_last else backpropagation_sets
    sets = [
        a + b + c
        for c, b, a in product(
            iter_single_mistakes(INPUT_MISTAKES), iter_single_mistakes(DERIVATIVE_MISTAKES), errors
        )
    ]
    return sorted((mistake_set for mistake_set in sets if len(mistake_set) <= 3), key=len)
