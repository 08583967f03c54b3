"""Locate a point within an epoch: a row, and a phase or a step of that row's update."""

from dataclasses import dataclass
from time import perf_counter
from typing import TypedDict

import numpy as np

from ..engine.addresses import parse_element_id
from ..engine.execution import epochs
from ..engine.training_state import TrainingState
from ..history import History
from ..teaching.steps import StepKey, WorkedUpdate, list_dependency_keys, list_step_keys
from ..teaching.steps.phases import Phase, group_into_phases
from ..teaching.steps.weight_updates import explain_new_weights

MAX_CACHED_STATES = 64


class EpochCursor(TypedDict, total=False):
    """A point within the next epoch. All indices count from 0."""

    # This is the row's index in the epoch's order, unless the options name a row. −1 is the last.
    row_offset: int
    ends_batch: bool  # If this is true, the last row of the same batch is used instead.
    phase: int  # −1 is the row's last phase.
    step: int  # This worked step overrides `phase`. −1 is the last step before the weights change.
    chain: str  # `step` indexes the dependency chain of this unit or weight.
    # The user did not choose this cursor, so it never advances the epoch, and a finished run stays at its
    # end.
    is_default: bool


@dataclass(frozen=True)
class UpdatePosition:
    """An `EpochCursor` resolved to an update, a phase and a step."""

    worked: WorkedUpdate
    keys: list[StepKey]  # These identify every step of the update.
    phases: list[Phase]
    phase: int
    last_step_index: int  # This is the index in `keys` of the last completed step.
    step: int | None  # It indexes the requested list of steps, or is None for a whole phase.
    is_default: bool

    @property
    def is_update_applied(self) -> bool:
        return self.phases[self.phase].kind == "update"

    @property
    def last_phase(self) -> int:
        return find_last_phase(self.worked, self.phases, self.phase)


def find_last_phase(worked: WorkedUpdate, phases: list[Phase], current_phase: int = 0) -> int:
    """Return the index in `phases` of the last phase for the row `worked.row`.

    A row that does not end its batch stops before the per-batch phases, unless `current_phase` is one of
    them.
    """
    if worked.row == worked.batch[-1] or phases[current_phase].is_per_batch:
        return len(phases) - 1
    return sum(not phase.is_per_batch for phase in phases) - 1


def find_dependency_keys(worked: WorkedUpdate, element: str | None) -> list[StepKey] | None:
    """Return the steps of `worked` that the unit or weight `element` depends on.

    The result is None if there is no such element, since the network may have changed after it was selected.
    """
    if not element:
        return None
    address = parse_element_id(element)
    exists = address.layer < len(worked.sizes) and address.unit < worked.sizes[address.layer]
    return list_dependency_keys(worked, *address) if exists else None


class EpochReplay:
    """Replays one epoch up to any row. It caches states, so that a long epoch can span several calls."""

    def __init__(self, history: History, start: TrainingState) -> None:
        self.history, self.start, self.config = history, start, history.config
        training_rows = np.flatnonzero(~history.experiment.problem.test_mask)
        self.order: list[int] = training_rows[epochs.get_row_order(self.config, start)[:, 0]].tolist()
        self._states = {0: start}
        self._latest: tuple[WorkedUpdate, list[StepKey], list[Phase]] | None = None

    def find_row_offset(self, cursor: EpochCursor, row: int | None) -> int | None:
        """Return the index in this epoch's order of `row`, or else of `cursor`. A test row gives None."""
        if row is not None:
            return self.order.index(row) if row in self.order else None
        rows, batch = len(self.order), self.config.batch_size
        row_offset = min(cursor["row_offset"], rows - 1) % rows
        return (
            min(rows, row_offset - row_offset % batch + batch) - 1 if cursor.get("ends_batch") else row_offset
        )

    def seek_batch_start(self, row_offset: int, deadline: float) -> TrainingState:
        """Return the state at the start of the batch that holds `row_offset`.

        If `perf_counter()` passes `deadline` first, return the latest state reached.
        """
        batch_start = row_offset - row_offset % self.config.batch_size
        state = self._states[max(row for row in self._states if row <= batch_start)]
        while state.row < batch_start:
            state = epochs.advance(self.config, state, until_row=batch_start)
            if len(self._states) > MAX_CACHED_STATES:
                self._states = {row: self._states[row] for row in sorted(self._states)[::2]}
            self._states[state.row] = state
            if perf_counter() > deadline:
                break
        return state

    def resolve_position(self, state: TrainingState, row_offset: int, cursor: EpochCursor) -> UpdatePosition:
        row = self.order[row_offset]
        if self._latest is None or self._latest[0].row != row:
            worked = WorkedUpdate(self.history.experiment, state, row)
            self._latest = worked, (keys := list_step_keys(worked)), group_into_phases(keys)
        worked, keys, phases = self._latest
        is_default = cursor.get("is_default", False)
        if "step" not in cursor:
            phase = min(cursor.get("phase", 0), len(phases) - 1)
            phase = find_last_phase(worked, phases) if phase < 0 else phase
            return UpdatePosition(worked, keys, phases, phase, phases[phase].steps[-1], None, is_default)
        step_keys = find_dependency_keys(worked, cursor.get("chain")) or keys
        step = min(cursor["step"], len(step_keys) - 1)
        if step < 0:
            step = len(step_keys) - 1 - (step_keys[-1].builder is explain_new_weights)
        last_step_index = find_step_index(step_keys[step], keys)
        phase = next(number for number, candidate in enumerate(phases) if last_step_index in candidate.steps)
        return UpdatePosition(worked, keys, phases, phase, last_step_index, step, is_default)


def find_step_index(key: StepKey, keys: list[StepKey]) -> int:
    """Return the index of `key` in `keys`. A chain's partial weight update maps to the last step."""
    return len(keys) - 1 if key.builder is explain_new_weights else keys.index(key)
