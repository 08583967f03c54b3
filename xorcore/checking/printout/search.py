"""The search of a printout for the weights of each candidate."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array
from ...experiment import Experiment
from ...tasks import Task
from ...teaching.mistakes import Mistake
from .numbers import Occurrence, Printout
from .variants import Candidate, TrainingVariant, group_into_batches, train_one_epoch

MAX_UPDATES = 14_000  # The budget of the optional searches, which bounds the time for a large training set.


class Match(NamedTuple):
    variant: TrainingVariant
    rate_index: int  # An index into `variant.rates`.
    mistakes: tuple[Mistake, ...]
    weights: Array
    occurrence: Occurrence

    @property
    def names(self) -> set[str]:
        return {mistake.name for mistake in self.mistakes}

    def get_sort_key(self) -> tuple[int, bool]:
        """Return a key that sorts fewer mistakes first, and "wrong_derivative" last among equals.

        A ReLU's derivative at a positive output is 1, so it is indistinguishable from a missing derivative.
        """
        return len(self.mistakes), "wrong_derivative" in self.names

    def is_equivalent(self, other: Match) -> bool:
        """Return whether `other` gives the same weights, so that no precision could distinguish them."""
        return bool(np.abs(np.sort(self.weights) - np.sort(other.weights)).max() < 1e-12)


class PrintoutSearch:
    def __init__(self, printout: Printout, experiment: Experiment) -> None:
        trainable_mask = experiment.config.trainable_mask
        weight_count = experiment.network.weight_count
        self.trainable_indices = (
            np.arange(weight_count) if trainable_mask is None else np.flatnonzero(trainable_mask)
        )
        self.initial_weights = experiment.init_state().weights[self.trainable_indices, 0]
        self.printout = printout.remove_occurrences(self.initial_weights)
        self.has_initial_weights = self.printout is not printout
        self.requested_loss = experiment.values["loss"]
        self.matches: list[Match] = []
        self.update_budget = MAX_UPDATES

    def find_matches(self, batch: list[Candidate], weights: Array) -> Iterator[Match]:
        """Yield a match for each column of `weights` that the printout contains.

        `weights` has one column for each learning rate of each candidate in `batch`.
        """
        weights, offsets = (
            weights[self.trainable_indices],
            np.cumsum([0, *(len(variant.rates) for variant, _ in batch)]),
        )
        for column in self.printout.filter_candidate_columns(weights):
            if occurrence := self.printout.find(weights[:, column]):
                candidate_index = np.searchsorted(offsets, column, "right") - 1
                variant, mistakes = batch[candidate_index]
                yield Match(
                    variant, int(column - offsets[candidate_index]), mistakes, weights[:, column], occurrence
                )

    def try_variants(
        self,
        variants: Iterable[TrainingVariant],
        mistake_sets: Sequence[tuple[Mistake, ...]] = ((),),
        use_budget: bool = False,
    ) -> Task[None]:
        """Train each of `variants` with each of `mistake_sets`, and append the matches to `self.matches`.

        With `use_budget`, the search stops when `self.update_budget` is exhausted.
        """
        candidates = (Candidate(variant, mistakes) for variant in variants for mistakes in mistake_sets)
        for batch in group_into_batches(
            takewhile(self.consume_budget, candidates) if use_budget else candidates
        ):
            self.matches += self.find_matches(batch, train_one_epoch(batch))
            yield

    def consume_budget(self, candidate: Candidate) -> bool:
        self.update_budget -= max(
            candidate.variant.updates_per_epoch, candidate.variant.experiment.config.batch_size // 20
        )
        return self.update_budget >= 0

    @property
    def best_matches(self) -> list[Match]:
        """The matches that agree to the most digits, with the fewest mistakes first."""
        matches = [match for match in self.matches if match.occurrence.is_exact] or self.matches
        finest_resolution = max(1e-4, min((match.occurrence.resolution for match in matches), default=0))
        return sorted(
            (match for match in matches if match.occurrence.resolution < 2 * finest_resolution),
            key=Match.get_sort_key,
        )
