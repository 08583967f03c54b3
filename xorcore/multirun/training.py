"""Training of multiruns as batches of networks, in groups that bound the memory and the time per slice."""

from collections.abc import Iterator

import numpy as np

from ..engine.execution.batched_training import BatchResults, train_batched
from ..engine.execution.cost_model import SLICE_BUDGET, estimate_update_cost
from ..engine.execution.prediction import predict
from ..engine.optimizers import Hyperparameters
from ..engine.stopping import Outcome
from ..engine.training_state import TrainingConfig, TrainingState
from ..tasks import Task
from .results import Multirun

HYPERPARAMETERS = {"learning_rate", "momentum"}
SHUFFLE_COST = 25  # Per row, in the units of `cost_model`.
SLICES_PER_RESULT_UPDATE = 32


def train_multiruns(multiruns: list[Multirun]) -> Task[list[Multirun]]:
    """Train `multiruns`, mutating their results. They alternate, so that a comparison progresses evenly."""
    # Multiruns that differ only in hyperparameters have the same config, so they can share a batch.
    batchable = [
        multirun for multirun in multiruns if multirun.edits and multirun.edits.keys() <= HYPERPARAMETERS
    ]
    if batchable and compute_group_size(batchable[0].experiment.config) < len(batchable):
        batchable = []
    bundles = [[multirun] for multirun in multiruns if multirun not in batchable]
    if batchable:
        bundles.append(batchable)
    pending_tasks = [train_bundle(bundle) for bundle in bundles]
    while pending_tasks:
        task = pending_tasks.pop(0)
        if next(task, "finished") is None:
            pending_tasks.append(task)
        yield
    return multiruns


def compute_group_size(config: TrainingConfig) -> int:
    """Return how many networks of `config` can train together with no indivisible step exceeding a slice."""
    row_count, weight_count = len(config.inputs), config.network.weight_count
    forward_cost = row_count * weight_count // 3
    return max(
        1,
        SLICE_BUDGET
        // max(estimate_update_cost(config) + SHUFFLE_COST * row_count * config.shuffle, forward_cost),
    )


def train_bundle(multiruns: list[Multirun]) -> Iterator[None]:
    """Train `multiruns`, which share a training config, one group of seeds at a time."""
    runs = multiruns[0].runs
    group_count = -(-runs // (compute_group_size(multiruns[0].experiment.config) // len(multiruns)))
    for group in range(group_count):
        yield from train_group(
            multiruns, slice(runs * group // group_count, runs * (group + 1) // group_count)
        )


def build_initial_state(multiruns: list[Multirun], runs: slice) -> TrainingState:
    """Return a state with the seeds at `runs` for each of `multiruns` in turn, along the network axis."""
    seeds = multiruns[0].seeds[runs]
    state = multiruns[0].experiment.init_state(np.tile(seeds, len(multiruns)))
    if len(multiruns) == 1:
        return state
    rate, momentum = (
        np.repeat([multirun.experiment.get_value(key) for multirun in multiruns], len(seeds))
        for key in ("learning_rate", "momentum")
    )
    return state._replace(hyperparameters=Hyperparameters.create(rate, momentum))


def train_group(multiruns: list[Multirun], runs: slice) -> Iterator[None]:
    size, pending_epochs = runs.stop - runs.start, multiruns[0].error_band.epochs[::-1]
    network_slices = [slice(index * size, (index + 1) * size) for index in range(len(multiruns))]
    training = train_batched(multiruns[0].experiment.config, build_initial_state(multiruns, runs))
    for slice_count, (state, results) in enumerate(training):
        is_finished = not len(state.seeds)
        if is_finished or slice_count % SLICES_PER_RESULT_UPDATE == 0:
            for multirun, network_slice in zip(multiruns, network_slices, strict=True):
                multirun_results = BatchResults._make(field[..., network_slice] for field in results)
                yield from record_results(multirun, runs, multirun_results, state.epoch)
        # A finished run keeps its last E, so the band always covers every run.
        while pending_epochs and (is_finished or pending_epochs[-1] <= state.epoch):
            epoch = pending_epochs.pop()
            for multirun, network_slice in zip(multiruns, network_slices, strict=True):
                multirun.error_band.record(epoch, runs.start, results.error[network_slice])
                yield
        yield


def record_results(multirun: Multirun, runs: slice, results: BatchResults, epoch: int) -> Iterator[None]:
    outcomes = results.outcome
    multirun.epochs[runs] = np.where(outcomes == Outcome.TRAINING, epoch, results.epochs)
    multirun.errors[runs] = np.where(outcomes == Outcome.OVERFLOWED, np.inf, results.error)
    if not multirun.is_scored:  # Without scores, a solved run needs no further evaluation.
        multirun.outcomes[runs][outcomes == Outcome.SOLVED] = Outcome.SOLVED
    ended = np.flatnonzero(outcomes != multirun.outcomes[runs])
    if not len(ended):
        return
    experiment = multirun.experiment
    outputs = predict(experiment.network.get_layers(results.weights[:, ended]), experiment.problem.features)
    for network_index, final_outputs in zip(
        ended.tolist(), multirun.failure_grouper.split_outputs(outputs.transpose(2, 0, 1)), strict=True
    ):
        multirun.record(runs.start + network_index, int(outcomes[network_index]), final_outputs)
        yield
