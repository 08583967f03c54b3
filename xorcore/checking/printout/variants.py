"""Correct training variants, and the weights that one epoch of each gives, with or without mistakes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array, Mask
from ...engine.execution import epochs
from ...engine.optimizers import Hyperparameters
from ...engine.training_state import TrainingConfig, TrainingState
from ...errors import InputError
from ...experiment import Experiment
from ...teaching.mistakes import Mistake, build_mistaken_config

MAX_BATCH_COST = 30_000  # In networks × weights × batch size. This takes a few milliseconds.


@dataclass(frozen=True, eq=False)
class TrainingVariant:
    """A correct training procedure. Its `rates` are trained together, along the engine's network axis."""

    experiment: Experiment
    weights: Array  # (weights, 1): the experiment's initial weights.
    signs: Array  # (weights, 1): −1 for a weight that is printed negated, and otherwise 1.
    rates: Array
    momenta: Array | None = None
    row_order: Sequence[int] | None = None  # None for the training set's own order.
    note: str = ""  # A description of anything that the settings do not express.

    @property
    def updates_per_epoch(self) -> int:
        return self.experiment.config.updates_per_epoch

    def train_one_epoch(self, mistakes: tuple[Mistake, ...] = ()) -> Array:
        """Return the weights after one epoch with `mistakes`, with shape (weights, rates)."""
        return train_one_epoch([Candidate(self, mistakes)])

    def iter_intermediate_states(self, count: int) -> Iterator[tuple[TrainingState, Array]]:
        """Yield `count` pairs of a state and its weights as printed.

        There is one after each update of the first epoch, and then one after each epoch.
        """
        config, state = build_batch([Candidate(self, ())])
        for _ in range(count):
            row = None if state.epoch else min(state.row + config.batch_size, len(config.inputs))
            state = epochs.advance(config, state, row)
            yield state, state.weights * self.signs

    def iter_with_settings(self, **settings: object) -> Iterator[TrainingVariant]:
        """Yield this variant with `settings` applied, or nothing if they are invalid."""
        with suppress(InputError):
            yield replace(self, experiment=self.experiment.apply_live_edits(settings))


class Candidate(NamedTuple):
    variant: TrainingVariant
    mistakes: tuple[Mistake, ...]


def group_into_batches(candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    """Yield lists of consecutive `candidates` that can be trained together.

    They may differ only in their learning rates, initial weights, row order and mistakes.
    """
    batch: list[Candidate] = []
    batch_key, cost = None, 0
    for candidate in candidates:
        variant, config = candidate.variant, candidate.variant.experiment.config
        key = config.network, config.loss, config.batch_size, config.shuffle
        if batch and (key != batch_key or cost > MAX_BATCH_COST):
            yield batch
            batch, cost = [], 0
        batch.append(candidate)
        batch_key, cost = key, cost + len(variant.rates) * len(variant.weights) * config.batch_size
    if batch:
        yield batch


def build_batch(batch: list[Candidate]) -> tuple[TrainingConfig, TrainingState]:
    """Return the config and initial state, with a network for each rate of each candidate in `batch`."""
    variants = [candidate.variant for candidate in batch]
    experiment, counts = variants[0].experiment, [len(variant.rates) for variant in variants]
    mistake_masks: dict[Mistake, Mask] = defaultdict(lambda: np.zeros(len(batch), bool))
    for index, candidate in enumerate(batch):
        for mistake in candidate.mistakes:
            mistake_masks[mistake][index] = True
    config = build_mistaken_config(
        {mistake: mask.repeat(counts) for mistake, mask in mistake_masks.items()}, experiment
    )
    if any(variant.row_order for variant in variants):
        orders = np.array([variant.row_order or range(len(config.inputs)) for variant in variants]).T
        inputs, targets = (
            table[orders, :, 0].swapaxes(1, 2).repeat(counts, axis=2)
            for table in (config.inputs, config.targets)
        )
        config = config._replace(inputs=inputs, targets=targets)

    rates = np.concatenate([variant.rates for variant in variants])
    default_momenta = np.full(max(counts), experiment.values["momentum"])
    momenta = np.concatenate(
        [
            default_momenta[: len(variant.rates)] if variant.momenta is None else variant.momenta
            for variant in variants
        ]
    )
    seeds, zeros = np.full(len(rates), experiment.values["seed"]), np.zeros(len(rates))
    weights = np.concatenate([variant.weights for variant in variants], axis=1).repeat(counts, axis=1)
    return config, TrainingState(
        0, 0, seeds, weights, Hyperparameters.create(rates, momenta), {}, zeros, zeros
    )


def train_one_epoch(batch: list[Candidate]) -> Array:
    """Return the weights of `batch` after one epoch, as printed, with shape (weights, networks)."""
    config, state = build_batch(batch)
    while not state.epoch:
        state = epochs.advance(config, state)
    signs = np.concatenate([variant.signs for variant, _ in batch], axis=1)
    return state.weights * signs.repeat([len(variant.rates) for variant, _ in batch], axis=1)
