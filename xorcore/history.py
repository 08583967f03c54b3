"""The history of one run. Any epoch can be reproduced exactly, by replaying from a checkpoint."""

from collections.abc import Iterator, Sequence
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from .engine.arrays import Array
from .engine.execution.epochs import iter_slices
from .engine.execution.prediction import predict
from .engine.losses import total_squared_error
from .engine.stopping import Outcome, get_outcomes
from .engine.training_state import TrainingState
from .experiment import Experiment
from .formatting import format_count, format_loss

MAX_CHECKPOINTS, MAX_CHECKPOINT_VALUES = 4096, 1_000_000


class History(Sequence[Any]):
    """The errors and checkpoints of one experiment's run, which trains on demand.

    It is also a sequence with one record for each epoch so far, from epoch 0, so pandas can read it.
    """

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.config = config = experiment.config
        problem = experiment.problem
        self._test_set = problem.features[problem.test_mask], problem.targets[problem.test_mask, :, None]
        self._errors = np.zeros(config.max_epochs + 1)
        self._test_errors = np.zeros(config.max_epochs + 1) if problem.test_mask.any() else None
        self._checkpoint_capacity = min(
            MAX_CHECKPOINTS, max(32, MAX_CHECKPOINT_VALUES // config.network.weight_count)
        )

        self.checkpoints: list[TrainingState] = []  # One for every `checkpoint_interval` epochs.
        self.checkpoint_interval = 1
        self.outcome = Outcome.TRAINING
        self.latest = experiment.init_state()  # The state after the last completed epoch.
        # The position of `seek`: a completed epoch, and the number of rows done in the next.
        self._epoch_state, self._row = self.latest, 0
        self._slice_iterator: Iterator[TrainingState] | None = None
        self._record(self.latest)

    def __getstate__(self) -> dict[str, Any]:
        """Return the attributes without the generator, which cannot be pickled. A copy restarts its epoch."""
        return vars(self) | {"_row": 0, "_slice_iterator": None}

    def __len__(self) -> int:
        return self.latest.epoch + 1

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[epoch] for epoch in range(len(self))[index]]
        epoch = range(len(self))[index]
        test_fields = {} if self._test_errors is None else {"test_error": float(self._test_errors[epoch])}
        return {"epoch": epoch, "error": float(self._errors[epoch]), **test_fields}

    def __repr__(self) -> str:
        first, last = format_loss(self.errors[0]), format_loss(self.errors[-1])
        return f"<History: E went from {first} to {last} in {format_count(self.latest.epoch, 'epoch')}>"

    @property
    def errors(self) -> Array:
        """Return E on the training set for each epoch so far, as a view of shape (epochs + 1,)."""
        return self._errors[: self.latest.epoch + 1]

    @property
    def test_errors(self) -> Array | None:
        """Return E on the test set for each epoch so far, or None if there is no test set.

        It is scaled to the size of the training set, so that it is comparable with `errors`.
        """
        return None if self._test_errors is None else self._test_errors[: self.latest.epoch + 1]

    @property
    def has_ended(self) -> bool:
        return self.outcome != Outcome.TRAINING

    @property
    def epoch_progress(self) -> float:
        """Return the fraction of the next epoch that `seek` has completed, from 0 to 1."""
        return self._row / len(self.config.inputs)

    def seek(self, epoch: int, timeout_seconds: float = inf) -> TrainingState:
        """Return the state after `epoch` epochs, training or replaying as needed, and record any new epochs.

        The state is of an earlier epoch if the run ends first, or if `timeout_seconds` elapses.
        """
        deadline = perf_counter() + timeout_seconds
        epoch = min(epoch, self.latest.epoch if self.has_ended else self.config.max_epochs)
        nearest_state = (
            self.latest if epoch >= self.latest.epoch else self.checkpoints[epoch // self.checkpoint_interval]
        )
        if not nearest_state.epoch <= self._epoch_state.epoch <= epoch:
            self._epoch_state, self._row, self._slice_iterator = nearest_state, 0, None
        # The attribute is None while the iterator is in use, so that an interrupted seek restarts its epoch.
        slice_iterator, self._slice_iterator = (
            self._slice_iterator or iter_slices(self.config, self._epoch_state),
            None,
        )
        while self._epoch_state.epoch < epoch:
            state = next(slice_iterator)
            self._row = state.row
            if state.row == 0:
                self._epoch_state = state.copy()
                if state.epoch > self.latest.epoch:
                    self._record(self._epoch_state)
                    self._epoch_state = self.latest
                    if self.has_ended:
                        break
            if perf_counter() > deadline:
                break
        if self._row or not self.has_ended:  # Otherwise the iterator's tapes are released.
            self._slice_iterator = slice_iterator
        return self._epoch_state

    def run_to_end(self) -> TrainingState:
        """Train until the run ends, and return its final state."""
        return self.seek(self.config.max_epochs)

    def fork(self, experiment: Experiment, epoch: int) -> History:
        """Return a history of `experiment` that reuses this one's checkpoints before `epoch`.

        `experiment` must train identically to `self.experiment` before `epoch`.
        """
        fork = History(experiment)
        shared_epochs = min(epoch, self.latest.epoch, experiment.config.max_epochs)
        shared_checkpoints = [state for state in self.checkpoints if state.epoch < shared_epochs]
        if shared_checkpoints and not fork.has_ended:
            fork.checkpoints, fork.checkpoint_interval, fork.latest = (
                shared_checkpoints,
                self.checkpoint_interval,
                shared_checkpoints[-1],
            )
            fork.errors[:] = self.errors[: len(fork.errors)]
            if fork.test_errors is not None and self.test_errors is not None:
                fork.test_errors[:] = self.test_errors[: len(fork.errors)]
        return fork

    def _record(self, state: TrainingState) -> None:
        """Store the outcome and errors of `state`, a new epoch, and keep it as a checkpoint if one is due."""
        outcomes = get_outcomes(self.config, state)
        if outcomes is not None:
            self.outcome = Outcome(int(outcomes[0]))
            if self.outcome == Outcome.OVERFLOWED:
                return  # The run ends at the last epoch before the overflow.
        self.latest = state
        self._errors[state.epoch] = state.error[0]
        if self._test_errors is not None:
            inputs, targets = self._test_set
            output_errors = targets - predict(self.config.network.get_layers(state.weights), inputs)
            error = total_squared_error(output_errors)[0]
            self._test_errors[state.epoch] = error * len(self.config.inputs) / len(inputs)
        if state.epoch % self.checkpoint_interval == 0:
            self.checkpoints.append(state)
            if len(self.checkpoints) > self._checkpoint_capacity:
                self.checkpoints, self.checkpoint_interval = (
                    self.checkpoints[::2],
                    self.checkpoint_interval * 2,
                )
