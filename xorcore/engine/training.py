"""The training loop: take a batch of rows, compute an update, add it to the weights, and repeat."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from .arrays import Array
from .backprop import DEFAULT_OPS, BackpropOps, BackpropTrace, backprop
from .execution.kernels import (
    accumulate_sum,
    add_gradients,
)
from .levenberg_marquardt import LEVENBERG_MARQUARDT
from .losses import PENALTIES, squared_error
from .network import Layer
from .optimizers import Hyperparameters, Optimizer, OptimizerState, adam, gradient_descent, rprop
from .training_state import TrainingConfig, TrainingMethod


def train(
    config: TrainingConfig,
    weights: Array,
    optimizer_state: OptimizerState,
    hyperparameters: Hyperparameters,
    accumulated_error: Array,
    inputs: Array,
    targets: Array,
) -> tuple[Array, OptimizerState, Array]:
    """Train on each batch of rows in order, and return the weights, the optimiser state and the error E.

    config:            the network, the loss, the training method and the batch size
    weights:           (weights, networks), updated in place
    optimizer_state:   the state after the previous update, or {} before the first
    hyperparameters:   the learning rate and the momentum
    accumulated_error: (networks,), the epoch's E so far; the returned E adds these rows to it
    inputs:            (rows, inputs, networks)
    targets:           (rows, outputs, networks)
    """
    layers, errors = config.network.get_layers(weights), []  # The layers are views of `weights`.
    for row in range(0, len(inputs), config.batch_size):
        x, d = inputs[row : row + config.batch_size], targets[row : row + config.batch_size]
        optimizer_state, error = train_batch(config, layers, weights, optimizer_state, hyperparameters, x, d)
        errors.append(error)
    return weights, optimizer_state, accumulate_sum(accumulated_error, squared_error(np.concatenate(errors)))


def train_batch(
    config: TrainingConfig,
    layers: list[Layer],
    weights: Array,
    optimizer_state: OptimizerState,
    hyperparameters: Hyperparameters,
    inputs: Array,
    targets: Array,
) -> tuple[OptimizerState, Array]:
    """Add one batch's update to `weights` in place, and return the new optimiser state and d − o.

    `layers` are views of `weights`. The other parameters are as in `train`, and d − o has the shape
    (rows, outputs, networks).
    """
    step = config.method.update(config, layers, weights, optimizer_state, hyperparameters, inputs, targets)
    weights += step.optimizer_state["update"]
    return step.optimizer_state, step.errors


@dataclass(slots=True)
class GradientStep:
    """Every intermediate value of one update by a gradient-based optimiser."""

    optimizer_state: OptimizerState
    errors: Array  # d − o before the update.
    trace: BackpropTrace
    penalties: dict[str, Array]  # The gradient of each regularisation penalty.
    gradient: Array  # The total gradient, as the optimiser received it.


def compute_gradient_step(
    optimizer: Optimizer,
    config: TrainingConfig,
    layers: list[Layer],
    weights: Array,
    optimizer_state: OptimizerState,
    hyperparameters: Hyperparameters,
    inputs: Array,
    targets: Array,
    ops: BackpropOps = DEFAULT_OPS,
) -> GradientStep:
    """Backpropagate one batch, add the regularisation gradients, and pass the total to `optimizer`.

    Return the update with its intermediate values, and leave `weights` unchanged. `ops` is as in `backprop`,
    and the other parameters are as in `train_batch`.
    """
    trace = backprop(layers, config.loss, inputs, targets, ops)
    gradient, penalties = trace.gradient, {}
    for name, strength in config.penalties.items():
        penalties[name] = len(inputs) * strength * PENALTIES[name](weights)
        gradient = add_gradients(gradient, penalties[name])
    if config.trainable_mask is not None:
        gradient = gradient * config.trainable_mask  # A frozen weight gets a gradient of zero.
    return GradientStep(
        optimizer(gradient, optimizer_state, hyperparameters), trace.errors[-1], trace, penalties, gradient
    )


METHODS = {
    "gradient_descent": TrainingMethod(
        partial(compute_gradient_step, gradient_descent), live_settings=("learning_rate", "momentum")
    ),
    "adam": TrainingMethod(partial(compute_gradient_step, adam), live_settings=("learning_rate",)),
    "rprop": TrainingMethod(partial(compute_gradient_step, rprop), requires_full_batch=True),
    "levenberg_marquardt": LEVENBERG_MARQUARDT,
}
