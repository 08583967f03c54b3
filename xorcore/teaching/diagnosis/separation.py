"""Proof that two sets of points are not linearly separable.

By Gordan's theorem, some w has w·v > 0 for every vector v unless a convex combination of the vectors is zero.
The combination is found in floating point and verified in integers, so rounding cannot give a false proof.
"""

import numpy as np

from ...engine.arrays import Array, IntArray, Mask
from ...tasks import Task

MAX_ITERATIONS, TOLERANCE = 300, 1e-10


def find_inseparable_points(points: Array, high: Mask, through_origin: bool = False) -> Task[IntArray | None]:
    """Return the indices of a few `points` that no hyperplane splits into `high` and the rest, or None.

    `points` has shape (points, dimensions). With `through_origin`, the hyperplane must contain the origin.
    """
    if not through_origin:
        points = np.column_stack([points, np.ones(len(points))])
    vectors = np.where(high[:, None], points, -points)
    # The last equation makes the coefficients sum to 1.
    equations = np.vstack([vectors.T, np.ones(len(points))])
    row_scales = np.maximum(np.abs(equations).max(axis=1, keepdims=True), 1e-300)
    active_set = yield from solve_nonnegative_least_squares(equations / row_scales)
    if active_set is not None and (yield from verify_exact_solution(equations[:, active_set])):
        return active_set
    return None


def solve_nonnegative_least_squares(equations: Array) -> Task[IntArray | None]:
    """Return the columns of `equations` that have a positive combination equal to (0, …, 0, 1), or None.

    This is Lawson and Hanson's algorithm for non-negative least squares.
    """
    target = np.eye(len(equations))[-1]
    active_set, coefficients = np.zeros(0, dtype=np.int64), np.zeros(0)
    for _ in range(MAX_ITERATIONS):
        residual = target - equations[:, active_set] @ coefficients
        if np.abs(residual).max() < TOLERANCE:
            return active_set[coefficients > TOLERANCE]
        gains = residual @ equations
        gains[active_set] = 0
        if gains.max() < TOLERANCE**1.5:
            return None
        active_set, coefficients = np.append(active_set, gains.argmax()), np.append(coefficients, 0.0)
        while True:
            yield
            solution = np.linalg.lstsq(equations[:, active_set], target)[0]
            if (solution > 0).all():
                coefficients = solution
                break
            # Move towards the solution until a coefficient reaches 0, and drop that column.
            max_steps = np.where(
                solution > 0, np.inf, coefficients / np.maximum(coefficients - solution, 1e-300)
            )
            keep_mask = np.arange(len(active_set)) != max_steps.argmin()
            active_set, coefficients = (
                active_set[keep_mask],
                (coefficients + max_steps.min() * (solution - coefficients))[keep_mask],
            )
    return None


def verify_exact_solution(equations: Array) -> Task[bool]:
    """Return whether `equations`·x = (0, …, 0, 1) has an exact solution with x ≥ 0.

    Bareiss elimination keeps every intermediate value an integer.
    """
    count = equations.shape[1]
    rows = [
        scale_to_integers(row) for row in np.column_stack([equations, np.eye(len(equations))[-1]]).tolist()
    ]
    previous_pivot = 1
    for column in range(count):
        pivot_index = next(
            (pivot_index for pivot_index in range(column, len(rows)) if rows[pivot_index][column]), None
        )
        if pivot_index is None:
            return False
        pivot = rows.pop(pivot_index)
        rows = [
            [(pivot[column] * a - row[column] * b) // previous_pivot for a, b in zip(row, pivot, strict=True)]
            for row in rows
        ]
        rows.insert(column, pivot)
        previous_pivot = pivot[column]
        yield
    return all(row[-1] * previous_pivot >= 0 for row in rows[:count]) and not any(
        row[-1] for row in rows[count:]
    )


def scale_to_integers(row: list[float]) -> list[int]:
    ratios = [value.as_integer_ratio() for value in row]
    scale = max(denominator for _, denominator in ratios)  # Each denominator is a power of 2.
    return [numerator * (scale // denominator) for numerator, denominator in ratios]
