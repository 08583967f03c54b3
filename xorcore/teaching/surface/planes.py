"""Planes in weight space, and the projection of training paths onto them."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array
from .trajectories import Trajectory

MIN_HALF_WIDTH = 4  # From the centre of a plot to its edge, which is enough for a sigmoid to saturate.


class Plane(NamedTuple):
    """A plane in weight space. A point's coordinates are its distances from `origin` along the two `axes`."""

    origin: Array  # (weights, 1)
    axes: Array  # (weights, 2), orthonormal

    def to_weights(self, coordinates: Array) -> Array:
        """Return the (weights, points) array for `coordinates`, of shape (2, points)."""
        return np.asarray(self.origin + self.axes[:, :1] * coordinates[0] + self.axes[:, 1:] * coordinates[1])

    def project(self, weights: Array) -> Array:
        """Return the (2, networks) coordinates of the orthogonal projection of `weights` onto the plane."""
        return np.asarray(self.axes.T @ (weights - self.origin))

    def contains(self, weights: Array) -> bool:
        """Return whether every network in `weights` lies in the plane, to within rounding."""
        residuals = np.abs(weights - self.to_weights(self.project(weights)))
        return bool((residuals <= 1e-12 * (1 + np.abs(weights).max(axis=0))).all())


def make_axis_aligned_plane(point: Array, pair: Sequence[int]) -> Plane:
    """Return the plane through `point` whose coordinates are the two weights at the indices `pair`."""
    origin, axes = point.copy(), np.zeros((len(point), 2))
    origin[list(pair)] = 0
    axes[list(pair), [0, 1]] = 1
    return Plane(origin, axes)


def compute_weighted_offsets(path: Trajectory, center: Array) -> Array:
    """Return offsets from `center` whose squares sum to the squared distance integrated along `path`."""
    return (path.weights - center) * np.sqrt(path.lengths)


def fit_principal_plane(paths: Sequence[Trajectory], fallback: Plane) -> Plane | None:
    """Return the plane through the first path's end that best fits `paths`, or None if no path has moved.

    Its axes are the paths' principal components about that end. If the paths are collinear, the second axis
    comes from `fallback`.
    """
    end = paths[0].end
    offsets = np.concatenate([compute_weighted_offsets(path, end) for path in paths], axis=1)
    if not offsets.any():
        return None
    offsets = np.concatenate([offsets / np.abs(offsets).max(), 1e-7 * fallback.axes * [2, 1]], axis=1)
    axes = np.linalg.svd(offsets, full_matrices=False)[0][:, :2]
    axes[~offsets.any(axis=1)] = 0  # Rounding must not change a weight that is constant in every run.
    # An axis's sign is arbitrary. The most distant initial point goes at the upper left, so that the plot
    # does not flip between frames.
    starts = np.concatenate([path.weights[:, :1] - end for path in paths], axis=1)
    x, y = axes.T @ starts[:, np.abs(starts).sum(axis=0).argmax()]
    return Plane(end, axes * [-1 if x > 0 else 1, -1 if y < 0 else 1])


def compute_explained_variance(plane: Plane, path: Trajectory) -> float | None:
    """Return the fraction of the variance of `path` about its end that lies along `plane`.

    Return None if the path has not moved.
    """
    offsets = compute_weighted_offsets(path, path.end)
    total_variance = float((offsets**2).sum())
    return min(1.0, float(((plane.axes.T @ offsets) ** 2).sum()) / total_variance) if total_variance else None


def choose_window(coordinates: Array, end: Array, previous: Array | None = None) -> Array:
    """Return the (2, 2) lower and upper bounds of each axis, for a plot that contains `coordinates`.

    The window is square, so that the gradient is perpendicular to the contours. It is shifted towards the
    run's `end`, to show the surface there. The `previous` window is reused while it fits, so that the plot
    does not move during training.
    """
    low, high = coordinates.min(axis=1), coordinates.max(axis=1)
    half_width = max(MIN_HALF_WIDTH, ceil(0.7 * (high - low).max() + 1))
    if previous is not None:
        margin = 0.04 * (side := previous[0, 1] - previous[0, 0])
        still_contains = (previous[:, 0] + margin <= low).all() and (high <= previous[:, 1] - margin).all()
        if still_contains and side <= 6 * half_width:
            return previous
    return np.asarray(((low + high + end) / 3).round()[:, None] + [-float(half_width), float(half_width)])
