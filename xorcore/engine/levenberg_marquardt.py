"""Levenberg-Marquardt: approximate the network as linear in its weights, and solve for the best fit.

    (JᵀJ + μI) Δw = Jᵀ(d − o)

The Jacobian J holds the derivative of every output, on every row, with respect to every weight. A small
damping μ gives a Gauss-Newton step, and a large μ gives a short step of gradient descent. A step that does
not lower the error is rejected, and tried again with μ ten times larger (Hagan and Menhaj, 1994).
"""

from typing import NamedTuple

import numpy as np

from .arrays import Array, Mask
from .backprop import backward
from .execution.kernels import (
    sum_in_order,
)
from .execution.linear_systems import compute_gram_matrix, solve_linear_system
from .losses import LOSSES, total_squared_error
from .network import Layer, forward
from .optimizers import Hyperparameters, OptimizerState
from .training_state import TrainingConfig, TrainingMethod

INITIAL_DAMPING, MIN_DAMPING, MAX_DAMPING = 1.0, 1e-9, 1e10


class DampingTrial(NamedTuple):
    """One attempted step. Each field has the shape (networks,)."""

    damping: Array
    cost: Array
    accepted: Mask


class LevenbergMarquardtStep(NamedTuple):
    """Every intermediate value of one Levenberg-Marquardt update."""

    optimizer_state: OptimizerState
    errors: Array  # d − o after the update.
    trace: tuple[list[Array], list[Array]]  # The weighted sums and activations of the forward pass.
    cost_before: Array
    trials: list[DampingTrial]


def compute_jacobian(layers: list[Layer], weighted_sums: list[Array], activations: list[Array]) -> Array:
    """Return J, of shape (rows × outputs, weights, networks), by backpropagating 1 from each output in turn.

    `weighted_sums` and `activations` come from `forward` on `layers`. No argument is mutated.
    """
    row_count, output_count, network_count = activations[-1].shape
    derivatives = []
    for unit_error in np.eye(output_count):
        _, _, deltas = backward(layers, LOSSES["squared"], weighted_sums, activations, unit_error[:, None])
        blocks = []
        for inputs, delta in zip(activations, deltas, strict=False):
            blocks += [(inputs[:, :, None] * delta[:, None]).reshape(row_count, -1, network_count), delta]
        derivatives.append(np.concatenate(blocks, axis=1))
    return np.stack(derivatives, axis=1).reshape(row_count * output_count, -1, network_count)


def compute_lm_step(
    config: TrainingConfig,
    layers: list[Layer],
    weights: Array,
    previous_state: OptimizerState,
    _: Hyperparameters,
    inputs: Array,
    targets: Array,
) -> LevenbergMarquardtStep:
    """Return the first step that lowers E plus any L2 penalty, with every trial. `weights` is unchanged.

    `previous_state` holds the last μ, and the other parameters are as in `training.train_batch`. In the code,
    μ is `damping` and JᵀJ is `curvature`. If μ exceeds `MAX_DAMPING`, the network has stalled and Δw is 0.
    """
    identity = np.eye(len(weights))
    learnable = 1.0 if config.trainable_mask is None else config.trainable_mask
    # An L2 penalty of strength λ on n rows adds nλ to the diagonal, and nλw to the gradient.
    decay = len(inputs) * config.penalties.get("l2", np.zeros((len(identity), 1)))

    def compute_cost(weights: Array, errors: Array) -> Array:
        return total_squared_error(errors) + 0.5 * sum_in_order(decay * weights * weights, axis=0)

    trace = weighted_sums, activations = forward(layers, inputs)
    errors = targets - activations[-1]
    J = compute_jacobian(layers, weighted_sums, activations) * learnable
    gradient = -(sum_in_order(J * errors.reshape(len(J), 1, -1), axis=0) - decay * weights)
    curvature = compute_gram_matrix(J) + identity * decay
    # A smaller damping would be lost in rounding, and the matrix could be singular.
    min_damping = np.maximum(MIN_DAMPING, 1e-13 * curvature.max(axis=(1, 2)))

    damping = np.maximum(previous_state.get("damping", INITIAL_DAMPING), min_damping)
    cost_before, update, trials = compute_cost(weights, errors), np.zeros_like(weights), []
    searching = np.ones(len(damping), dtype=bool)
    while searching.any():
        step = solve_linear_system(curvature + damping[:, None, None] * identity, -gradient) * learnable
        new_errors = targets - forward(config.network.get_layers(weights + step), inputs)[1][-1]
        cost = compute_cost(weights + step, new_errors)
        accepted = searching & (cost < cost_before)
        trials.append(DampingTrial(damping, cost, accepted))
        update, errors = np.where(accepted, step, update), np.where(accepted, new_errors, errors)
        damping = np.where(accepted, damping / 10, np.where(searching, damping * 10, damping))
        searching &= ~accepted & (damping <= MAX_DAMPING)
    stalled = 1.0 * (damping > MAX_DAMPING)
    return LevenbergMarquardtStep(
        {"update": update, "damping": damping, "stalled": stalled}, errors, trace, cost_before, trials
    )


LEVENBERG_MARQUARDT = TrainingMethod(compute_lm_step, requires_full_batch=True, has_dynamic_control_flow=True)
