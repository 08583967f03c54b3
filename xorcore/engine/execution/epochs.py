"""Advancing a run in slices of a few milliseconds, and applying its scheduled changes.

An epoch is one pass through the training set. Its E is accumulated from the errors of each batch.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from .. import random_numbers
from ..arrays import Array, IntArray
from ..losses import total_squared_error
from ..optimizers import Hyperparameters, OptimizerState
from ..training import train
from ..training_state import LastImprovement, TrainingConfig, TrainingState
from .cost_model import MAX_TAPED_COST, estimate_update_cost, find_slice_end
from .prediction import predict
from .tape import TapedFunction

Trainer = Callable[..., tuple[Array, OptimizerState, Array]]  # `train` with `config` bound.

UFUNC_BUFFER_SIZE = 256  # It applies from this many networks up.
UPDATES_PER_CALL = 8  # More updates in one call of `train` would make its tape slow to record.
MIN_RELATIVE_IMPROVEMENT = 0.01  # E must decrease by this fraction to count as an improvement.


def init_state(
    config: TrainingConfig, seeds: IntArray, weights: Array, hyperparameters: Hyperparameters
) -> TrainingState:
    """Return the state at epoch 0, whose `error` is E of the initial `weights` (weights, networks).

    `seeds` has the shape (networks,). Any change that `config` schedules for the start is applied.
    """
    zeros = np.zeros(len(seeds))
    initial_state = TrainingState(0, 0, seeds, weights, hyperparameters, {}, zeros, zeros)
    return apply_changes(config, recompute_error(config, initial_state))


def recompute_error(config: TrainingConfig, state: TrainingState) -> TrainingState:
    """Return `state` with `error` recomputed from `state.weights`, on the training set in `config`."""
    outputs = predict(config.network.get_layers(state.weights), config.inputs)
    return state._replace(error=total_squared_error(config.targets - outputs))


def advance(config: TrainingConfig, state: TrainingState, until_row: int | None = None) -> TrainingState:
    """Return the state after one slice of training under `config`. `state` is not mutated.

    A slice stops at `until_row` or at the end of the epoch, or sooner: a long epoch takes several calls.
    """
    state_copy = state._replace(weights=state.weights.copy())
    return advance_in_place(config, partial(train, config), state_copy, until_row)


def iter_slices(config: TrainingConfig, state: TrainingState) -> Iterator[TrainingState]:
    """Yield the states that repeated calls of `advance` would return, but faster, by replaying a tape.

    Each state is overwritten by the next, so copy any that must be kept. The argument `state` is not mutated.
    """
    trainer: Trainer = partial(train, config)
    if (
        not config.method.has_dynamic_control_flow
        and len(state.seeds) * estimate_update_cost(config) <= MAX_TAPED_COST
    ):
        trainer = TapedFunction(trainer)
    state = state.copy()
    while True:
        yield (state := advance_in_place(config, trainer, state))


@np.errstate(all="ignore")  # `get_outcomes` reports an overflow at the end of the epoch.
def advance_in_place(
    config: TrainingConfig, trainer: Trainer, state: TrainingState, until_row: int | None = None
) -> TrainingState:
    """Return the next state as `advance` does, but train with `trainer`, which can mutate `state.weights`."""
    if len(state.seeds) >= UFUNC_BUFFER_SIZE:
        # With its default buffer, numpy copies each operand to lengthen its loops. `errstate` restores it.
        np.setbufsize(UFUNC_BUFFER_SIZE)
    stop = find_slice_end(config, state, until_row or len(config.inputs))
    inputs, targets = get_ordered_rows(config, state, slice(state.row, stop))
    weights, optimizer_state, accumulated_error = (
        state.weights,
        state.optimizer_state,
        state.accumulated_error,
    )
    hyperparameters, chunk_size = state.hyperparameters, UPDATES_PER_CALL * config.batch_size
    for row in range(0, len(inputs), chunk_size):
        x, d = inputs[row : row + chunk_size], targets[row : row + chunk_size]
        weights, optimizer_state, accumulated_error = trainer(
            weights, optimizer_state, hyperparameters, accumulated_error, x, d
        )
    accumulated_error = accumulated_error.copy()  # The next replay of a tape would overwrite it.
    if stop < len(config.inputs):  # The slice ends inside the epoch.
        epoch, row, error = state.epoch, stop, state.error
    else:
        epoch, row, error, accumulated_error = (
            state.epoch + 1,
            0,
            accumulated_error,
            np.zeros(len(accumulated_error)),
        )
    state = TrainingState(
        epoch,
        row,
        state.seeds,
        weights,
        hyperparameters,
        optimizer_state,
        accumulated_error,
        error,
        state.progress,
    )
    return apply_changes(config, update_progress(state) if config.patience and not row else state)


def update_progress(state: TrainingState) -> TrainingState:
    """Return `state`, which is at the end of an epoch, with `progress` updated.

    E is compared with its value at the last improvement, so small decreases accumulate.
    """
    previous = state.progress or LastImprovement(np.full(len(state.seeds), state.epoch), state.error)
    improved = state.error < (1 - MIN_RELATIVE_IMPROVEMENT) * previous.error
    progress = LastImprovement(
        np.where(improved, state.epoch, previous.epoch), np.where(improved, state.error, previous.error)
    )
    return state._replace(progress=progress)


@np.errstate(all="ignore")
def compute_next_update(config: TrainingConfig, state: TrainingState, inputs: Array, targets: Array) -> Any:
    """Return the result of `config.method.update` for one batch, without mutating `state`.

    `inputs` is (rows, inputs, networks) and `targets` is (rows, outputs, networks).
    """
    layers, optimizer_state = config.network.get_layers(state.weights), state.optimizer_state
    return config.method.update(
        config, layers, state.weights, optimizer_state, state.hyperparameters, inputs, targets
    )


def get_row_order(config: TrainingConfig, state: TrainingState) -> IntArray:
    """Return the row order in the epoch of `state`: (rows, networks) if `config.shuffle`, else (rows, 1)."""
    if config.shuffle:
        return random_numbers.sample_permutations(state.seeds, state.epoch + 1, len(config.inputs))
    return np.arange(len(config.inputs))[:, None]


def get_ordered_rows(config: TrainingConfig, state: TrainingState, rows: slice) -> tuple[Array, Array]:
    """Return the inputs and targets for the slice `rows` of the row order in the epoch of `state`.

    Each has the shape (rows, columns, networks). Without shuffling, they are views of the arrays in `config`.
    """
    if not config.shuffle:
        return config.inputs[rows], config.targets[rows]
    order = get_row_order(config, state)[rows]
    return config.inputs[order, :, 0].swapaxes(1, 2), config.targets[order, :, 0].swapaxes(1, 2)


def apply_changes(config: TrainingConfig, state: TrainingState) -> TrainingState:
    """Return `state` with any change applied that `config` schedules for its epoch and row.

    `state` is not mutated. A change also resets the count of epochs without improvement.
    """
    if state.epoch not in config.changes or state.row not in config.changes[state.epoch]:
        return state
    change = config.changes[state.epoch][state.row]
    weights = state.weights.copy()
    for index, value in change.weights.items():
        weights[index] = value
    overrides = {name: np.array(value) for name, value in change.hyperparameters.items()}
    hyperparameters = state.hyperparameters._replace(**overrides)
    state = state._replace(weights=weights, hyperparameters=hyperparameters, progress=None)
    if not change.weights or state.row:
        return state
    # The epoch's error and its `stalled` flag describe the weights that have just been replaced.
    if np.any(state.optimizer_state.get("stalled", 0)):
        state = state._replace(optimizer_state={})
    return recompute_error(config, state)
