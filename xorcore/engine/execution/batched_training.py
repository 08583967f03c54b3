"""Training many networks along one array axis, until each has ended."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Array, IntArray
from ..stopping import Outcome, get_outcomes
from ..training_state import TrainingConfig, TrainingState
from .cost_model import MAX_IDLE_COST, estimate_update_cost
from .epochs import iter_slices


class BatchResults(NamedTuple):
    """The results so far. Each field is (networks,), except `weights`, which is (weights, networks).

    A network's `outcome`, `epochs` and `weights` are written when it ends.
    """

    outcome: IntArray
    epochs: IntArray
    error: Array
    weights: Array


def train_batched(
    config: TrainingConfig, state: TrainingState
) -> Iterator[tuple[TrainingState, BatchResults]]:
    """Train the networks in `state` under `config`, one slice at a time, until they have all ended.

    Yield the current state and the results, both of which the next slice overwrites. The argument `state` is
    not mutated. A shorter networks axis needs a new tape, so networks that have ended stay in the state, and
    are ignored, until their cost exceeds `MAX_IDLE_COST`.
    """
    network_count = len(state.seeds)
    results = BatchResults(
        np.zeros(network_count, np.int64),
        np.zeros(network_count, np.int64),
        state.error.copy(),
        state.weights.copy(),
    )
    max_idle_count = (
        0 if config.method.has_dynamic_control_flow else MAX_IDLE_COST // estimate_update_cost(config)
    )
    # For each network in `state`, these hold its index in `results` and whether it is still training.
    indices, active = np.arange(network_count), np.ones(network_count, dtype=bool)
    idle_count, slice_iterator = 0, iter_slices(config, state)
    while True:
        if idle_count or len(indices) < network_count:
            results.error[indices[active]] = state.error[active]
        else:  # A plain copy is much faster than indexing.
            results.error[:] = state.error
        outcomes = get_outcomes(config, state, active if idle_count else None)
        if outcomes is not None:
            ended = np.flatnonzero(outcomes)
            results.outcome[indices[ended]] = outcomes[ended]
            results.epochs[indices[ended]] = state.epoch - (outcomes[ended] == Outcome.OVERFLOWED)
            results.weights[:, indices[ended]] = state.weights[:, ended]
            active[ended] = False
            idle_count += len(ended)
            if idle_count > max_idle_count or idle_count == len(indices):
                indices, state, active = indices[active], state.select_networks(active), active[active]
                idle_count, slice_iterator = 0, iter_slices(config, state)
        yield state, results
        if not len(indices):
            return
        state = next(slice_iterator)
