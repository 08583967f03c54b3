"""Sums and matrix products whose rounding does not depend on the shape of an array.

numpy's `sum` and `@` regroup their terms to suit the memory layout. That changes the last bit, so a network
would train differently alone and among many. numpy never regroups a subtraction, so long sums use one.

The sign of a zero is part of a stored run, so these functions also fix which zero a result has.
"""

import numpy as np

from ..arrays import Array


def sum_in_order(terms: Array, axis: int = 0, addend: Array | None = None) -> Array:
    """Return the sum of `terms` along `axis`, added strictly from first to last, plus `addend` if given.

    The result can be a view of `terms` if `axis` has length 1.
    """
    if axis:
        terms = terms.swapaxes(0, 1) if axis == 1 else np.moveaxis(terms, axis, 0)
    if len(terms) > 2:
        negated: Array = np.subtract.reduce(terms, initial=-0.0)
        return -negated if addend is None else addend - negated
    partial_sum: Array = terms[0] + terms[1] if len(terms) == 2 else terms[0]
    return partial_sum if addend is None else partial_sum + addend


def write_negated_sum(terms: Array, out: Array) -> None:
    """Overwrite `out` with `-sum_in_order(terms)`. `out` has the shape of `terms[0]`."""
    if len(terms) > 2:
        np.subtract.reduce(terms, out=out, initial=-0.0)
    else:
        np.negative(sum_in_order(terms), out)


def accumulate_sum(total: Array, terms: Array) -> Array:
    """Return `total + terms[0] + terms[1] + …`, added in that order. This overwrites `terms[0]`."""
    np.add(terms[0], total, terms[0])
    return sum_in_order(terms)


def multiply_matrices(rows: Array, matrix: Array, addend: Array | None = None) -> Array:
    """Return each network's `rows @ matrix`, plus `addend` if given, with the shape (rows, j, networks).

    `rows` is (rows, i, networks) and `matrix` is (i, j, networks). Each sum over i is a `sum_in_order`.
    """
    if len(rows) == 1:
        return sum_in_order(rows[0, :, None, None] * matrix[:, None], 0, addend)
    # With i outermost in memory, each step of the sum reads one contiguous block.
    return sum_in_order(np.multiply(rows.swapaxes(0, 1)[:, :, None], matrix[:, None], order="C"), 0, addend)


def multiply_by_transpose(rows: Array, matrix: Array) -> Array:
    """Return each network's `rows @ matrix.T`, with the shape (rows, i, networks).

    `rows` is (rows, j, networks) and `matrix` is (i, j, networks).
    """
    if matrix.shape[1] == 1:  # Each sum has one term.
        return matrix[:, 0] * rows
    return multiply_matrices(rows, matrix.swapaxes(0, 1))


def add_gradients(first: Array, second: Array) -> Array:
    """Return `first + second`. Terms that cancel give −0, as they do in stored runs."""
    return -(-first - second)


def flip_sign(values: Array) -> Array:
    """Return `-values`, except that 0 does not become −0."""
    return 0.0 - values
