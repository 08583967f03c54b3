"""Least-squares fitting of weight updates to Δw = η·direction, with optional momentum and weight decay."""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array
from .recovery import RecoveredRun

EXACT_TOLERANCE, MISMATCH_THRESHOLD = 1e-8, 1e-3
MATCH_TOLERANCE = 1e-5  # This allows for an ε in a denominator, or a gradient by finite differences.
# The terms that each rule adds to η·direction. Nesterov's momentum is ("momentum", "previous_gradient").
UPDATE_RULES = [
    ("momentum",),
    ("decay",),
    ("previous_gradient",),
    ("momentum", "decay"),
    ("momentum", "previous_gradient"),
]


class UpdateFit(NamedTuple):
    residual: float  # The largest difference, relative to the largest update of its step.
    rate: float = 0.0
    momentum: float = 0.0  # The coefficient of the previous update.
    previous_gradient: float = 0.0  # The coefficient of the previous direction.
    decay: float = 0.0  # The coefficient of the negated weight.
    is_unchanged: bool = False  # The gradient is not zero, but no weight changed.
    is_untested: bool = False  # The gradient is zero, so no update was expected.


def fit_update_rule(recovered: RecoveredRun, indices: list[int], direction: Array) -> UpdateFit:
    """Return the simplest rule that fits the updates at `indices` exactly, or else the closest rule.

    `direction` has shape (weights, steps), and holds the expected updates at a learning rate of 1.
    """
    updates, expected, weights = (
        recovered.weight_updates[indices],
        direction[indices],
        recovered.weights[indices, :-1],
    )
    if not np.isfinite(expected).all():
        return UpdateFit(np.inf)
    if not updates.any():
        has_zero_gradient = np.abs(expected).max() < 1e-12
        return UpdateFit(0.0, is_unchanged=not has_zero_gradient, is_untested=bool(has_zero_gradient))
    # An update is the difference of two weights, so their magnitude limits its precision.
    scales = np.abs(updates).max(axis=0) + 1e-6 * (np.abs(weights).max(axis=0) + np.abs(updates).max()) + 1e-8
    if np.abs(updates).max() < 1e-13 and np.abs(expected).max() < 1e-12:
        return UpdateFit(0.0, is_untested=True)
    terms = {
        "rate": expected,
        "momentum": shift_by_one_step(updates),
        "previous_gradient": shift_by_one_step(expected),
        "decay": -weights,
    }

    def fit_rule(rule: tuple[str, ...]) -> UpdateFit:
        first_step = 0 if recovered.starts_at_first_step or rule in ((), ("decay",)) else 1
        names, target = ("rate", *rule), (updates / scales)[:, first_step:].ravel()
        if rule and np.count_nonzero(target) < len(names) + 2:
            return UpdateFit(np.nan)
        basis = np.array([(terms[name] / scales)[:, first_step:].ravel() for name in names]).T
        coefficients = solve_least_squares(basis, target)
        return UpdateFit(
            float(np.abs(basis @ coefficients - target).max()),
            **dict(zip(names, coefficients.tolist(), strict=True)),
        )

    best = fit_rule(())
    if (
        best.residual < EXACT_TOLERANCE
        or fit_rule(("momentum", "previous_gradient", "decay")).residual > MISMATCH_THRESHOLD
    ):
        return best
    for rule in UPDATE_RULES:
        rule_fit = fit_rule(rule)
        # One extra term that improves the fit by seven digits is accepted even if it is not round, as with
        # λ/n.
        decisive = len(rule) == 1 and rule_fit.residual * 1e7 < best.residual
        plausible = is_in_range(rule_fit) and (
            decisive or has_round_coefficients(rule_fit, recovered.batch_sizes[0])
        )
        if rule_fit.residual * 100 < best.residual and plausible:
            best = rule_fit
            if best.residual < EXACT_TOLERANCE:
                break
    # A program may apply each gradient one update late.
    return (
        best._replace(rate=best.previous_gradient)
        if abs(best.rate) < EXACT_TOLERANCE * abs(best.previous_gradient)
        else best
    )


def shift_by_one_step(values: Array) -> Array:
    return np.concatenate([np.zeros_like(values[:, :1]), values[:, :-1]], axis=1)


def solve_least_squares(basis: Array, target: Array) -> Array:
    """Return the x that minimises |basis @ x − target|, for `basis` of shape (samples, coefficients).

    It uses Gram–Schmidt orthogonalisation, because the browser's numpy build omits LAPACK.
    """
    column, rest = basis[:, 0], basis[:, 1:]
    squared_norm = column @ column or 1.0
    projections, target_projection = column @ rest / squared_norm, column @ target / squared_norm
    other_coefficients = (
        solve_least_squares(rest - np.outer(column, projections), target - column * target_projection)
        if rest.size
        else projections
    )
    return np.array([target_projection - projections @ other_coefficients, *other_coefficients])


def is_in_range(rule_fit: UpdateFit) -> bool:
    return 0 <= rule_fit.momentum <= 1 + 1e-6 and 0 <= rule_fit.decay < 1


def has_round_coefficients(rule_fit: UpdateFit, batch_size: float) -> bool:
    """Return whether the coefficients of `rule_fit` are round numbers, allowing for division by `batch_size`.

    Enough terms can fit any smooth run by chance, but coefficients that a person chose are round.
    """
    extras = (rule_fit.decay, rule_fit.previous_gradient)
    return is_round(rule_fit.momentum) and all(
        is_round(extra) or is_round(extra * batch_size) for extra in extras
    )


def is_round(number: float) -> bool:
    return abs(float(f"{number:.4g}") - number) <= 2e-6 * abs(number)
