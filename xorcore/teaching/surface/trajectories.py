"""The path of a run through weight space."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array
from ...history import History

MIN_POINTS, MAX_POINTS = 20, 240
PLANE_FIT_BUDGET = 3_000_000  # Fitting the principal plane costs points² × weights.


class Trajectory(NamedTuple):
    epochs: list[int]
    weights: Array  # (weights, points)

    @property
    def end(self) -> Array:
        return self.weights[:, -1:]

    @property
    def lengths(self) -> Array:
        """The path length that each point represents: half of each adjacent segment."""
        segments = np.concatenate([[0.0], compute_segment_lengths(self.weights), [0.0]])
        return np.asarray((segments[:-1] + segments[1:]) / 2)


def compute_segment_lengths(weights: Array) -> Array:
    """Return the distances between consecutive points of `weights`, of shape (weights, points)."""
    return np.asarray(np.sqrt((np.diff(weights) ** 2).sum(axis=0)))


def sample_trajectory(history: History) -> Trajectory:
    """Return the path of `history`.

    A long run is sampled by arc length instead of by epoch, because its weights may barely change in most
    epochs.
    """
    states = [state for state in history.checkpoints if state.epoch < history.latest.epoch] + [history.latest]
    weights = np.concatenate([state.weights for state in states], axis=1)
    max_points = min(MAX_POINTS, max(MIN_POINTS, isqrt(PLANE_FIT_BUDGET // len(weights))))
    indices = list(range(len(states)))
    if len(states) > max_points:
        arc_lengths = np.concatenate([[0.0], compute_segment_lengths(weights).cumsum()])
        sample_lengths = np.arange(max_points - 1) / (max_points - 1) * arc_lengths[-1]
        indices = sorted({*arc_lengths.searchsorted(sample_lengths).tolist(), len(states) - 1})
    return Trajectory([states[index].epoch for index in indices], weights[:, indices])
