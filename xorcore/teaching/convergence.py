"""Measures of whether the training error is still falling, and of how far it has fallen."""

from ..engine.arrays import Array
from ..engine.training_state import TrainingConfig
from ..problems.inferred_settings import is_tabular_data
from ..problems.problem import Problem

PLATEAU_THRESHOLD = 0.1  # A run has plateaued if its second half reduces E by less than this fraction.


def compute_error_reduction(errors: Array, start_fraction: float = 0.5) -> float:
    """Return the fraction by which E has fallen since `start_fraction` of the run.

    `errors` holds E for each epoch. Both ends are averaged over a window, so that noise does not count as
    progress.
    """
    end, window = 1 + int((len(errors) - 1) * start_fraction), 1 + len(errors) // 10
    earlier_error, current_error = (
        float(errors[max(0, end - window) : end].mean()),
        float(errors[-window:].mean()),
    )
    return 1 - current_error / earlier_error if earlier_error > 0 else 0.0


def is_possibly_noisy(problem: Problem) -> bool:
    """Return whether `problem` is tabular data, on which even the best fit may miss the error goal."""
    return is_tabular_data(problem.training_table)


def compute_baseline_error(config: TrainingConfig) -> float:
    """Return the E of always predicting the mean of each target in `config`."""
    return 0.5 * len(config.targets) * float(config.targets.var(axis=0).sum())
