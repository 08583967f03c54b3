"""Linear algebra for Levenberg-Marquardt. numpy needs the networks axis first, and the engine has it last."""

import numpy as np

from ..arrays import Array


def compute_gram_matrix(matrix: Array) -> Array:
    """Return AᵀA for each A in `matrix` (m, n, networks), with the shape (networks, n, n)."""
    transposed: Array = np.ascontiguousarray(matrix.transpose(2, 1, 0))
    gram: Array = transposed @ transposed.transpose(0, 2, 1)
    return gram


def solve_linear_system(matrix: Array, right_side: Array) -> Array:
    """Return the x (n, networks) with Ax = b, for A in `matrix` (networks, n, n) and b in `right_side`.

    `right_side` has the shape of x.
    """
    return np.asarray(np.linalg.solve(matrix, right_side.T[:, :, None])[:, :, 0].T)
