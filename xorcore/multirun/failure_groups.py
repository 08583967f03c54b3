"""Grouping of unsolved runs by their final outputs."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..engine.arrays import Array, Mask
from ..engine.stopping import Outcome
from ..experiment import Experiment
from ..formatting import format_count
from ..problems.answers import format_answers, format_inputs
from ..problems.fields import get_fields
from ..teaching.scores import compute_min_score, is_classification

# Runs are grouped by their individual outputs if the training set has at most `MAX_LISTED_OUTPUTS`. Otherwise
# they are grouped by the number of misclassified rows, up to `MAX_COUNTED_ROWS` rows.
MAX_LISTED_OUTPUTS, MAX_COUNTED_ROWS = 16, 64
# The outputs of a stuck run converge near 0, ⅓, ½, ⅔ or 1, which rounding to quarters distinguishes.
QUANTIZATION_STEPS = 4
CONSTANT_OUTPUT_TOLERANCE = 0.05
MAX_GROUPS = 8


class FailureCategory(NamedTuple):
    """The `key` that identifies a group of failed runs, and the `title` that is displayed for it."""

    key: Hashable
    title: str


OVERFLOWED = FailureCategory("overflowed", "The weights overflowed")
OVERFITTED = FailureCategory(
    "overfitted", "Overfitted: the training set met the goal, and the test set did much worse"
)
NEAR_GOAL = FailureCategory("near_goal", "Close to every target, but short of the goal")


@dataclass
class FailureGroup:
    title: str
    seeds: list[int] = field(default_factory=list)
    error_sum: float | None = None
    output_sum: Array | None = None

    def add(self, seed: int, error: float | None, outputs: Array | None) -> None:
        self.seeds.append(seed)
        if error is not None:
            self.error_sum = error + (self.error_sum or 0.0)
        if outputs is not None:
            self.output_sum = outputs if self.output_sum is None else self.output_sum + outputs

    def as_json(self) -> dict[str, Any]:
        """Return the group as JSON, with the mean `error` and the mean `outputs`, in the table's units."""
        count = len(self.seeds)
        return {
            "title": self.title,
            "runs": count,
            "error": None if self.error_sum is None else self.error_sum / count,
            "outputs": None if self.output_sum is None else (self.output_sum / count).tolist(),
            "seeds": sorted(self.seeds),
        }


class FinalOutputs(NamedTuple):
    """One run's final outputs. `levels` and `unscaled` cover the training set, and only a small one."""

    all_rows: Array  # Includes the test set.
    levels: Array | None = None
    unscaled: Array | None = None


class FailureGrouper:
    def __init__(self, experiment: Experiment) -> None:
        self.problem = experiment.problem
        self.training_mask = ~self.problem.test_mask
        self.targets = self.problem.targets[self.training_mask]
        self.lists_outputs = self.targets.size <= MAX_LISTED_OUTPUTS
        self.groups: dict[Hashable, FailureGroup] = {}
        self._categories: dict[bytes, FailureCategory] = {}

    @np.errstate(all="ignore")  # Some runs may have overflowed.
    def split_outputs(self, outputs: Array) -> list[FinalOutputs]:
        """Split `outputs`, of shape (runs, rows, outputs), into each run's final outputs.

        All runs are processed at once, because numpy's overhead for a call exceeds the work for one run.
        """
        if not self.lists_outputs:
            return [FinalOutputs(all_rows) for all_rows in outputs]
        training_outputs = outputs[:, self.training_mask]
        return list(
            map(
                FinalOutputs,
                outputs,
                self.quantize(training_outputs),
                self.problem.unscale_outputs(training_outputs),
                strict=True,
            )
        )

    def add(self, seed: int, outcome: int, error: float, outputs: FinalOutputs) -> None:
        """Add the failed run with `seed` to its group.

        A failed run whose `outcome` is solved is overfitted.
        """
        if outcome == Outcome.OVERFLOWED:
            self.get_or_create_group(OVERFLOWED).add(seed, None, None)
        elif outcome == Outcome.SOLVED:
            self.get_or_create_group(OVERFITTED).add(seed, error, None)
        elif outputs.levels is None:
            self.get_or_create_group(self.categorize_fit(outputs.all_rows)).add(seed, error, None)
        else:
            if (pattern := outputs.levels.tobytes()) not in self._categories:
                title = self.describe_levels(outputs.levels)
                self._categories[pattern] = NEAR_GOAL if title is None else FailureCategory(pattern, title)
            self.get_or_create_group(self._categories[pattern]).add(seed, error, outputs.unscaled)

    def get_or_create_group(self, category: FailureCategory) -> FailureGroup:
        if category.key not in self.groups:
            self.groups[category.key] = FailureGroup(category.title)
        return self.groups[category.key]

    def rank_groups(self) -> list[FailureGroup]:
        """Return the groups, largest first, with those beyond `MAX_GROUPS` merged into one."""
        ranked = sorted(self.groups.values(), key=lambda failure: (-len(failure.seeds), min(failure.seeds)))
        if len(ranked) <= MAX_GROUPS + 1:
            return ranked
        rare = ranked[MAX_GROUPS:]
        merged = FailureGroup(
            f"{len(rare):,} rarer outcomes", [seed for failure in rare for seed in failure.seeds]
        )
        return [*ranked[:MAX_GROUPS], merged]

    def tabulate_outputs(self, outputs: list[list[float]]) -> list[list[str]]:
        """Return a heading row, then each training row with its mean `outputs`, in the table's units."""
        inputs, targets = (get_fields(self.problem.table, side) for side in ("inputs", "targets"))
        head = [field.name for field in inputs]
        head += [heading for field in targets for heading in (field.name, "mean output")]
        rows = zip(np.flatnonzero(self.training_mask).tolist(), np.array(outputs), strict=True)
        return [head, *(format_answers(self.problem, row, means) for row, means in rows)]

    def quantize(self, outputs: Array) -> Array:
        """Round `outputs` to levels from 0, for false or a target's minimum, to `QUANTIZATION_STEPS`."""
        low, high = self.problem.target_range
        quarters = np.rint(QUANTIZATION_STEPS * (outputs - low) / (high - low))
        # Adding 0 turns −0 into 0.
        quantized: Array = np.fmin(np.fmax(quarters, 0), QUANTIZATION_STEPS) + 0.0
        return quantized

    def describe_levels(self, levels: Array) -> str | None:
        """Return a title that names the rows whose quantised `levels` miss their targets, or None."""
        differences = np.abs(levels - self.quantize(self.targets)).max(axis=1)
        if not is_classification(self.problem):
            return f"Inaccurate on {self.format_rows(differences > 0)}" if (differences > 0).any() else None
        wrong, undecided = differences > QUANTIZATION_STEPS / 2, differences == QUANTIZATION_STEPS / 2
        if wrong.any() and undecided.any():
            return f"Wrong on {self.format_rows(wrong)}, undecided on {self.format_rows(undecided)}"
        if wrong.any():
            return f"Wrong on {self.format_rows(wrong)}"
        return f"Undecided on {self.format_rows(undecided)}" if undecided.any() else None

    def categorize_fit(self, all_rows: Array) -> FailureCategory:
        """Return a run's category from its training score. `all_rows` has shape (rows, outputs)."""
        outputs = all_rows[self.training_mask]
        low, high = self.problem.target_range
        if (np.ptp(outputs, axis=0) < CONSTANT_OUTPUT_TOLERANCE * (high - low)).all():
            return FailureCategory("constant_output", "Almost the same output for every row")
        score = compute_min_score(self.problem, all_rows, self.training_mask) or 0.0
        if not is_classification(self.problem):
            if score < 0:
                return FailureCategory("negative_r_squared", "R² below 0")
            tenths = min(9, int(score * 10))
            return FailureCategory(("r_squared", tenths), f"R² from {tenths / 10:g} to {(tenths + 1) / 10:g}")
        if score == 1:
            return FailureCategory("all_correct", "100% accuracy, but short of the goal")
        if len(outputs) <= MAX_COUNTED_ROWS:
            wrong_count = round((1 - score) * len(outputs))
            return FailureCategory(("wrong", wrong_count), f"Wrong on {self.format_row_count(wrong_count)}")
        lower_percent = 5 * int(round(score * 20, 9))
        return FailureCategory(
            ("accuracy", lower_percent), f"{lower_percent}% to {lower_percent + 5}% accuracy"
        )

    def format_rows(self, mask: Mask) -> str:
        rows = np.flatnonzero(self.training_mask)[mask].tolist()
        if len(rows) > 2 or len(rows) * len(get_fields(self.problem.table, "inputs")) > 8:
            return self.format_row_count(len(rows))
        return " and ".join(f"({', '.join(format_inputs(self.problem, row))})" for row in rows)

    def format_row_count(self, count: int) -> str:
        return "every row" if count == len(self.targets) else format_count(count, "row")
