"""The complete or partial results of multiple runs of one experiment."""

from typing import Any

import numpy as np

from ..engine.arrays import IntArray, Mask
from ..engine.stopping import Outcome
from ..experiment import Experiment
from ..experiment.settings import SettingValues
from ..formatting import format_count
from ..teaching.convergence import is_possibly_noisy
from ..teaching.scores import compute_min_score, format_score, is_classification, is_overfitted
from .failure_groups import FailureGrouper, FinalOutputs
from .statistics import ErrorBand, compute_quantiles, compute_wilson_interval, format_percent
from .variants import describe_settings


class Multirun:
    """Runs of `experiment` from `runs` consecutive seeds.

    `seeds`, `outcomes`, `epochs`, `errors` and `scores` have one entry for each run. `edits` holds the
    settings that distinguish it in a comparison.
    """

    def __init__(self, experiment: Experiment, runs: int, edits: SettingValues) -> None:
        self.experiment, self.runs, self.edits = experiment, runs, edits
        self.seeds: IntArray = experiment.values["seed"] + np.arange(runs, dtype=np.int64)
        self.outcomes = np.full(runs, Outcome.TRAINING, dtype=np.int64)
        self.epochs = np.zeros(runs, dtype=np.int64)
        self.errors = np.full(runs, np.nan)
        self.error_band = ErrorBand(experiment.config.max_epochs, runs)
        self.failure_grouper = FailureGrouper(experiment)
        problem = experiment.problem
        self.has_test_rows = bool(problem.test_mask.any())
        self.is_scored = self.has_test_rows or is_possibly_noisy(problem)
        # The lowest score of any target, on the test set if there is one.
        self.scores = np.full(runs, np.nan)
        self._overfitted = np.zeros(runs, dtype=bool)

    def record(self, run_index: int, outcome: int, outputs: FinalOutputs) -> None:
        """Record the `outcome` and the final `outputs` of the run at `run_index`."""
        problem = self.experiment.problem
        if self.is_scored and outcome != Outcome.OVERFLOWED:
            score = compute_min_score(problem, outputs.all_rows, problem.test_mask == self.has_test_rows)
            self.scores[run_index] = np.nan if score is None else score
        self._overfitted[run_index] = outcome == Outcome.SOLVED and is_overfitted(problem, outputs.all_rows)
        if outcome != Outcome.SOLVED or self._overfitted[run_index]:
            self.failure_grouper.add(
                int(self.seeds[run_index]), outcome, float(self.errors[run_index]), outputs
            )
        self.outcomes[run_index] = outcome

    @property
    def solved_mask(self) -> Mask:
        return np.asarray((self.outcomes == Outcome.SOLVED) & ~self._overfitted)

    @property
    def solved(self) -> int:
        return int(np.count_nonzero(self.solved_mask))

    @property
    def share(self) -> float:
        return self.solved / self.runs

    @property
    def unfinished_count(self) -> int:
        return int(np.count_nonzero(self.outcomes == Outcome.TRAINING))

    @property
    def score_spread(self) -> list[float] | None:
        """The same five quantiles as `epoch_spread`, of the scores of all runs, solved or not."""
        scores = self.scores[~np.isnan(self.scores)]
        return compute_quantiles(scores).tolist() if len(scores) else None

    @property
    def failures(self) -> list[dict[str, Any]]:
        return [failure.as_json() for failure in self.failure_grouper.rank_groups()]

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% confidence interval of the fraction solved, allowing any outcome for unfinished runs."""
        low, _ = compute_wilson_interval(self.solved, self.runs)
        _, high = compute_wilson_interval(self.solved + self.unfinished_count, self.runs)
        return low, high

    @property
    def interval_text(self) -> str:
        return " to ".join(map(format_percent, self.interval))

    @property
    def epoch_spread(self) -> list[float] | None:
        """The minimum, 10th percentile, median, 90th percentile and maximum of the solved runs' epochs."""
        epochs = self.epochs[self.solved_mask]
        return compute_quantiles(epochs).round(1).tolist() if len(epochs) else None

    @property
    def median_epochs(self) -> float | None:
        spread = self.epoch_spread
        return spread[2] if spread else None

    @property
    def progress(self) -> float:
        fractions = self.epochs / max(1, self.experiment.config.max_epochs)
        return float(np.where(self.outcomes == Outcome.TRAINING, fractions, 1).mean())

    @property
    def setting_labels(self) -> dict[str, str]:
        return describe_settings(self.experiment, self.edits)

    @property
    def message(self) -> str:
        runs, percentage = format_count(self.runs, "run"), format_percent(self.share)
        summary = (
            f"{self.solved:,} of {runs} solved so far ({percentage})"
            if self.unfinished_count
            else f"{self.solved:,} of {runs} solved ({percentage})"
        )
        if not (spread := self.score_spread):
            return summary
        median = self.format_score(spread[2])
        if self.has_test_rows:
            return f"{summary}. The median is {median} on the test set"
        return f"{summary}. The median is {median} on the training set"

    def format_score(self, score: float, with_unit: bool = True) -> str:
        return format_score(score, is_classification(self.experiment.problem), with_unit)

    def as_json(self) -> dict[str, Any]:
        names = ("runs", "solved", "median_epochs", "interval", "epoch_spread", "score_spread", "failures")
        return {name: getattr(self, name) for name in names} | {"first_seed": int(self.seeds[0])}
