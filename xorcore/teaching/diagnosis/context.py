"""The measurements of one run that detectors examine, and the candidate causes that they return."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...engine.arrays import Array, Mask
from ...engine.execution.cost_model import SLICE_BUDGET
from ...engine.network import Network, forward
from ...engine.stopping import Outcome, find_threshold_errors
from ...engine.training_state import TrainingState
from ...experiment import Experiment
from ...formatting import MAX_FIGURES, format_loss, format_quantity
from ...problems.answers import get_output_decimals
from ...tasks import Task
from ..convergence import PLATEAU_THRESHOLD, compute_error_reduction
from .messages import format_target, format_truncated_list
from .report import Finding

type Edits = dict[str, Any]

CONTINUE_TRAINING: Edits = {}  # This remedy changes no setting, and only trains for longer.
MAX_HIGHLIGHTED_ROWS = 64


class EvidenceLevel(IntEnum):
    WEAK = 0  # Reported only if its remedy works.
    MODERATE = 1  # Reported unless another candidate's remedy works.
    STRONG = 2  # Reported whatever the trials show.


class CandidateCause(NamedTuple):
    finding: Finding
    remedies: list[Edits]  # In order of preference.
    evidence_level: EvidenceLevel = EvidenceLevel.STRONG


def add_seed_restarts(experiment: Experiment, edits: Edits, count: int = 3) -> list[Edits]:
    """Return `edits`, followed by `count` copies that each use a seed other than that of `experiment`."""
    seeds = [seed for seed in range(1, count + 2) if seed != experiment.values["seed"]]
    return [edits, *(edits | {"seed": seed} for seed in seeds[:count])]


def compute_activations(network: Network, weights: Array, inputs: Array) -> Task[list[Array]]:
    """Compute one network's activations for `inputs`: a (rows, units) array per layer, inputs first."""
    layers, chunks = network.get_layers(weights), []
    chunk_size = max(1, SLICE_BUDGET // network.weight_count)
    for row in range(0, len(inputs), chunk_size):
        with np.errstate(all="ignore"):
            chunks.append(forward(layers, inputs[row : row + chunk_size])[1])
        yield
    return [np.concatenate(layer)[:, :, 0] for layer in zip(*chunks, strict=True)]


def to_table_rows(experiment: Experiment, rows: Any) -> list[int]:
    """Return the sorted table indices of `rows`, a mask or indices into the training set.

    At most `MAX_HIGHLIGHTED_ROWS` are returned.
    """
    return sorted(np.flatnonzero(~experiment.problem.test_mask)[rows].tolist())[:MAX_HIGHLIGHTED_ROWS]


@dataclass(frozen=True)
class DiagnosisContext:
    experiment: Experiment
    outcome: Outcome
    errors: Array
    initial_state: TrainingState
    state: TrainingState
    initial_activations: list[Array]  # Both lists of activations cover the training set.
    activations: list[Array]

    @property
    def targets(self) -> Array:
        return self.experiment.config.targets[:, :, 0]

    @cached_property
    def output_errors(self) -> Array:
        return self.targets - self.activations[-1]

    @cached_property
    def recomputed_error(self) -> float:
        return 0.5 * float((self.output_errors**2).sum())

    @cached_property
    def failing_rows(self) -> Mask:
        """A mask of the training rows that are misclassified, or whose error is near the maximum."""
        max_errors = np.abs(self.output_errors).max(axis=1)
        is_misclassified = find_threshold_errors(
            self.activations[-1], self.targets, self.experiment.problem.thresholds
        ).any(axis=1)
        return np.asarray(is_misclassified | (max_errors >= 0.7 * max_errors.max()))

    @cached_property
    def error_reduction(self) -> float:
        return compute_error_reduction(self.errors)

    @property
    def has_plateaued(self) -> bool:
        return self.error_reduction < PLATEAU_THRESHOLD or self.outcome == Outcome.PLATEAUED

    @property
    def plateau_evidence_level(self) -> EvidenceLevel:
        """The evidence for a limit on what the network can reach. It is weak while E is still falling."""
        return EvidenceLevel.MODERATE if self.has_plateaued else EvidenceLevel.WEAK

    @property
    def trend_text(self) -> str:
        """A sentence that describes how E changed in the second half of the run."""
        midpoint = self.state.epoch // 2
        midpoint_error, final_error = format_loss(self.errors[midpoint]), format_loss(self.errors[-1])
        if not midpoint:
            return f"E is {final_error}."
        if midpoint_error == final_error:
            return f"E is {final_error}, the same as at epoch {midpoint:,}."
        return (
            f"E was {midpoint_error} at epoch {midpoint:,} and {final_error} at epoch {self.state.epoch:,}."
        )

    def describe_worst_prediction(self) -> str:
        row, output = find_argmax(np.abs(self.output_errors))
        problem = self.experiment.problem
        prediction = problem.unscale_outputs(self.activations[-1])[row, output]
        rounded = format_quantity(round(float(prediction), get_output_decimals(problem)[output]), MAX_FIGURES)
        row_number = to_table_rows(self.experiment, [row])[0] + 1
        return f"Row {row_number:,} has output {rounded} and target {format_target(problem, row, output)}."

    def format_unit_names(self, units: Sequence[list[int]]) -> str:
        unit_names = self.experiment.unit_names
        return format_truncated_list([unit_names[layer][unit] for layer, unit in units])


def find_argmax(values: Array) -> tuple[int, int]:
    """Return the row and the column of the maximum of the 2-D array `values`."""
    return divmod(int(values.argmax()), int(values.shape[1]))


def list_unit_indices(layer: int, mask: ArrayLike) -> list[list[int]]:
    return [[layer, unit] for unit in np.flatnonzero(mask).tolist()]
