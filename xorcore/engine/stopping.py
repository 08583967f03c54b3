"""The stopping criteria, which decide when a run ends and with what outcome."""

from enum import IntEnum

import numpy as np

from .arrays import Array, IntArray, Mask
from .execution.kernels import (
    sum_in_order,
)
from .execution.prediction import predict
from .losses import total_squared_error
from .training_state import TrainingConfig, TrainingState

# While every weight is smaller than this, even the deepest network's error fits in a float.
MAX_WEIGHT_MAGNITUDE = 1e15


class Outcome(IntEnum):
    TRAINING = 0
    SOLVED = 1
    OUT_OF_EPOCHS = 2
    OVERFLOWED = 3
    STALLED = 4  # Levenberg-Marquardt found no step that lowers the error.
    PLATEAUED = 5  # E did not improve for `config.patience` epochs.


def find_threshold_errors(outputs: Array, targets: Array, thresholds: Array) -> Mask:
    """Return a mask of the `outputs` that are not on the same side of `thresholds` as their binary `targets`.

    The mask, `outputs` and `targets` are (rows, outputs, networks), and `thresholds` is (outputs, 1). An
    output on the threshold, to within rounding, is an error. A NaN threshold (regression) gives no errors.
    """
    return (outputs - thresholds) * (targets - thresholds) <= 1e-12


def find_argmax_errors(outputs: Array, targets: Array) -> Mask:
    """Return a mask (rows, networks) of the rows whose target class does not have the largest output.

    `outputs` and `targets` are (rows, outputs, networks). A tie, to within rounding, is an error.
    """
    target_output, max_other_output = (
        np.where(mask, outputs, -np.inf).max(axis=1) for mask in (targets > 0, targets <= 0)
    )
    return np.asarray(target_output - max_other_output <= 1e-12)


def has_converged(config: TrainingConfig, weights: Array) -> Mask:
    """Return a mask of the networks whose `weights` (weights, networks) meet the goal in `config`.

    An epoch's E accumulates while the weights change, so it can understate the error of the final weights.
    This function evaluates the training set again with the weights fixed.
    """
    outputs = predict(config.network.get_layers(weights), config.inputs)
    error = total_squared_error(config.targets - outputs)
    if config.network.activation_functions[-1].is_softmax:
        failed = find_argmax_errors(outputs, config.targets).any(axis=0)
    else:
        failed = find_threshold_errors(outputs, config.targets, config.thresholds).any(axis=(0, 1))
    if config.max_error_per_target is not None:
        failed |= (
            0.5 * sum_in_order((config.targets - outputs) ** 2, axis=0) > config.max_error_per_target
        ).any(axis=0)
    return (error <= config.max_error) & ~failed


def get_outcomes(config: TrainingConfig, state: TrainingState, active: Mask | None = None) -> IntArray | None:
    """Return each network's `Outcome` in `state`, of shape (networks,), or None if they all continue.

    `config` holds the stopping criteria. Given the mask `active` (networks,), only its networks can end.
    """
    if state.row or (state.epoch == 0 and config.max_epochs > 0):
        return None
    below_max_error = state.error <= config.max_error
    if active is not None:
        below_max_error &= active
    # This tests Σw² over all the networks, and is false if any weight is NaN.
    is_bounded = np.einsum("wn,wn->", state.weights, state.weights) < MAX_WEIGHT_MAGNITUDE**2
    stalled = state.optimizer_state.get("stalled")
    plateaued = (
        state.progress.epoch <= state.epoch - config.patience if config.patience and state.progress else None
    )
    # In most epochs no network ends, so that case returns early.
    candidate_count = np.count_nonzero(below_max_error if plateaued is None else below_max_error | plateaued)
    if is_bounded and stalled is None and state.epoch < config.max_epochs and not candidate_count:
        return None

    outcomes = np.full(
        len(below_max_error), Outcome.OUT_OF_EPOCHS * (state.epoch >= config.max_epochs), dtype=np.int64
    )
    if plateaued is not None:
        outcomes[plateaued] = Outcome.PLATEAUED
    if stalled is not None:
        outcomes[stalled > 0] = Outcome.STALLED
    if not is_bounded:
        overflowed = ~(np.abs(state.weights).max(axis=0) < MAX_WEIGHT_MAGNITUDE)
        outcomes[overflowed] = Outcome.OVERFLOWED
        below_max_error &= ~overflowed
    if below_max_error.any():
        below_max_error[below_max_error] = has_converged(
            config, state.weights.compress(below_max_error, axis=1)
        )
        outcomes[below_max_error] = Outcome.SOLVED
    if active is not None:
        outcomes *= active
    return outcomes if outcomes.any() else None
