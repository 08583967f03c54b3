"""The two values that define a run: a fixed `TrainingConfig`, and a `TrainingState` for each point in it."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .arrays import Array, IntArray, Mask
from .losses import Loss
from .network import Layer, Network
from .optimizers import Hyperparameters, OptimizerState


class ScheduledChange(NamedTuple):
    """The values that the user set at one point during a run."""

    hyperparameters: dict[str, float]  # Keyed by the field names of `Hyperparameters`.
    weights: dict[int, float]  # Keyed by index in the weight array.


class TrainingMethod(NamedTuple):
    """A training algorithm. `update` returns one batch's result, with `optimizer_state` and `errors`."""

    update: Callable[[TrainingConfig, list[Layer], Array, OptimizerState, Hyperparameters, Array, Array], Any]
    requires_full_batch: bool = False
    has_dynamic_control_flow: bool = False  # If it branches on array values, a tape cannot record it.
    live_settings: tuple[str, ...] = ()  # The settings that can change during a run.


class TrainingConfig(NamedTuple):
    """Everything that stays fixed during a run, and that all its networks share."""

    network: Network
    inputs: Array  # (rows, inputs, 1)
    targets: Array  # (rows, outputs, 1)
    thresholds: Array  # (outputs, 1): the midpoint of false and true, or NaN for a regression target
    loss: Loss
    penalties: dict[str, Array]  # (weights, 1): each regularisation strength, which is 0 for a bias
    trainable_mask: Array | None  # (weights, 1): 0 if frozen and 1 otherwise, or None if none is frozen
    method: TrainingMethod
    batch_size: int
    shuffle: bool
    max_error: float
    max_error_per_target: Array | None  # (outputs, 1): the limit on each output's part of E, if there is one
    max_epochs: int
    patience: int  # The run ends after this many epochs without improvement. 0 disables early stopping.
    changes: dict[int, dict[int, ScheduledChange]]  # Keyed by completed epochs, then by completed rows.

    @property
    def updates_per_epoch(self) -> int:
        """Return the number of batches in an epoch. The last batch can be smaller than `batch_size`."""
        return -(-len(self.inputs) // self.batch_size)


class LastImprovement(NamedTuple):
    """The epoch of the last significant decrease in E, and E after it. Each has the shape (networks,)."""

    epoch: IntArray
    error: Array


class TrainingState(NamedTuple):
    """Everything that changes during a run, for one or more networks."""

    epoch: int  # The number of completed epochs.
    row: int  # The number of completed rows in the current epoch.
    seeds: IntArray  # (networks,)
    weights: Array  # (weights, networks)
    hyperparameters: Hyperparameters
    optimizer_state: OptimizerState
    accumulated_error: Array  # (networks,): E so far in the current epoch
    error: Array  # (networks,): E of the last completed epoch
    progress: LastImprovement | None = None  # It is tracked only if `config.patience` is set.

    def copy(self) -> TrainingState:
        """Return a state with copies of `weights` and `optimizer_state`, which training overwrites."""
        copied = {name: values.copy() for name, values in self.optimizer_state.items()}
        return self._replace(weights=self.weights.copy(), optimizer_state=copied)

    def select_networks(self, mask: Mask) -> TrainingState:
        """Return a new state of the networks for which `mask` (networks,) is true."""

        def select(values: Array) -> Array:
            return values.compress(mask, axis=-1) if values.ndim else values

        rate, momentum = self.hyperparameters
        return self._replace(
            seeds=self.seeds[mask],
            weights=select(self.weights),
            hyperparameters=Hyperparameters(select(rate), None if momentum is None else select(momentum)),
            optimizer_state={name: select(values) for name, values in self.optimizer_state.items()},
            accumulated_error=select(self.accumulated_error),
            error=select(self.error),
            progress=self.progress and LastImprovement._make(values[mask] for values in self.progress),
        )
