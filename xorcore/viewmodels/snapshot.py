"""The state of a run at the point that the page displays."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

from ..engine.arrays import Array
from ..engine.stopping import Outcome
from ..engine.training_state import TrainingState
from ..history import History
from ..teaching.scores import compute_outputs
from .positions import UpdatePosition


class RunSnapshot:
    """A run at the displayed point. It caches costly results, since a paused page sends many requests."""

    def __init__(self, history: History, state: TrainingState) -> None:
        self.history, self.state = history, state
        self.experiment = history.experiment
        self.layers = self.experiment.network.get_layers(state.weights)
        self.position: UpdatePosition | None = None  # It is set only at a point within an epoch.
        self.selected_element: str | None = None  # This is the id of the selected unit or weight.
        self.no_position_reason = ""  # It explains why a requested position does not exist.
        self._cache: dict[str, tuple[Any, Any]] = {}

    def move_to_state(
        self, state: TrainingState, position: UpdatePosition | None = None, no_position_reason: str = ""
    ) -> RunSnapshot:
        """Return the snapshot at `state` and `position`. If `state` is unchanged, this one is mutated."""
        snapshot = self if state is self.state else RunSnapshot(self.history, state)
        snapshot.position, snapshot.no_position_reason = position, no_position_reason
        return snapshot

    @property
    def base_epoch(self) -> int:
        """Return the epoch that the cursor is relative to.

        It can precede `state.epoch`, because the last phase of an epoch's last update completes the epoch.
        """
        if self.position and not self.position.is_default:
            return self.position.worked.epoch - 1
        return self.state.epoch

    @property
    def has_trained(self) -> bool:
        return bool(self.state.epoch or self.state.row)

    @property
    def is_end(self) -> bool:
        return self.history.has_ended and self.state.epoch == self.history.latest.epoch and not self.state.row

    @property
    def resume_epoch(self) -> int:
        """Return the epoch to request in order to reopen the run at this point.

        For a run that overflowed it is one more, since overflow is detected only by attempting the next
        epoch.
        """
        return self.state.epoch + (self.is_end and self.history.outcome == Outcome.OVERFLOWED)

    @cached_property
    def outputs(self) -> Array:
        return compute_outputs(self.experiment, self.state.weights)

    def get_cached[Value](self, name: str, key: Any, compute: Callable[[], Value]) -> Value:
        """Return the value cached as `name`, calling `compute` if it is missing or has a different `key`."""
        if name not in self._cache or self._cache[name][0] != key:
            self._cache[name] = key, compute()
        return cast(Value, self._cache[name][1])
