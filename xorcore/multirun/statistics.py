"""Summary statistics of multiple runs."""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..engine.arrays import Array, IntArray

Z_95 = 1.959964  # 95% of a normal distribution lies within this many standard deviations
QUANTILES = np.array([0, 0.1, 0.5, 0.9, 1])
MAX_BINS = 30


def compute_wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Return the 95% confidence interval (Wilson, 1927) for the proportion `successes` / `trials`.

    Unlike p ± 2σ, it has a non-zero width at 0% and 100%.
    """
    center = successes + Z_95**2 / 2
    half_width = Z_95 * sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    low, high = (center - half_width) / (trials + Z_95**2), (center + half_width) / (trials + Z_95**2)
    return low if successes else 0.0, high if successes < trials else 1.0


def compute_quantiles(values: NDArray[Any]) -> Array:
    """Return the minimum, 10th percentile, median, 90th percentile and maximum of `values`."""
    sorted_values = np.sort(values, kind="stable")  # The stable sort is by far the fastest in the browser.
    result: Array = np.interp(QUANTILES * (len(values) - 1), np.arange(len(values)), sorted_values)
    return result


def format_percent(fraction: float) -> str:
    """Format `fraction` as a percentage to one decimal place, or two if one would round to 0 or 100."""
    decimal_places = 2 if 0 < min(fraction, 1 - fraction) < 0.0005 else 1
    return f"{round(100 * fraction, decimal_places):g}%"


class Bin(NamedTuple):
    first: int
    last: int
    runs: IntArray  # Indices into `epochs`, fastest run first.


def compute_histogram(epochs: IntArray) -> tuple[int, list[Bin]]:
    """Return a round bin width and the bins of `epochs`. The slowest outliers share a wider last bin."""
    if not len(epochs):
        return 1, []
    order = np.argsort(epochs, kind="stable")
    sorted_values = epochs[order]
    minimum, maximum, percentile_98 = (
        int(sorted_values[0]),
        int(sorted_values[-1]),
        int(sorted_values[len(sorted_values) * 98 // 100]),
    )
    widths = (digit * 10**power for power in range(7) for digit in (1, 2, 5))
    width = next(width for width in widths if percentile_98 // width - minimum // width < MAX_BINS - 1)
    bin_starts = list(range(minimum - minimum % width, maximum + 1, width)[:MAX_BINS])
    bin_ends = [first + width - 1 for first in bin_starts[:-1]] + [max(maximum, bin_starts[-1] + width - 1)]
    runs = np.split(order, np.searchsorted(sorted_values, bin_starts[1:]))
    return width, list(map(Bin, bin_starts, bin_ends, runs, strict=True))


class ErrorBand:
    """The quantiles of E over the runs, at logarithmically spaced epochs."""

    def __init__(self, max_epochs: int, runs: int) -> None:
        self.epochs = sorted({0, *(min(max_epochs, round(10 ** (step / 16))) for step in range(6 * 16 + 1))})
        self.quantiles_by_epoch: dict[int, Array] = {}
        self._errors = {epoch: np.empty(runs, np.float32) for epoch in self.epochs}

    def record(self, epoch: int, first_run: int, errors: Array) -> None:
        """Record `errors` at `epoch` for the runs from `first_run` on.

        Earlier runs must be recorded first.
        """
        recorded, end = self._errors[epoch], first_run + len(errors)
        recorded[first_run:end] = np.fmin(errors, 1e12)  # An overflow counts as the highest error.
        self.quantiles_by_epoch[epoch] = compute_quantiles(recorded[:end])
        if end == len(recorded):
            del self._errors[epoch]
