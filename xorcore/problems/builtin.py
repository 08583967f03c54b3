"""The built-in datasets: truth tables, and points on a plane."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np

from ..engine import random_numbers
from ..engine.arrays import Array, Mask
from .table import Table, make_table


def make_truth_table(
    bit_count: int, rule: Callable[[int], Sequence[bool]], names: Sequence[str] = ()
) -> Table:
    """Return a table of every combination of `bit_count` bits, with the target names `names`.

    `rule` takes the number of true bits in a row, and returns that row's targets.
    """
    rows = list(product([False, True], repeat=bit_count))
    return make_table(rows, [rule(sum(row)) for row in rows], target_names=names)


def make_gate(true_counts: set[int], bit_count: int = 2) -> Table:
    """Return the truth table whose target is true when the number of true inputs is in `true_counts`."""
    return make_truth_table(bit_count, lambda true_count: [true_count in true_counts])


def make_adder(bit_count: int) -> Table:
    """Return the truth table of the sum and the carry of `bit_count` bits."""
    return make_truth_table(
        bit_count, lambda true_count: [true_count % 2 == 1, true_count >= 2], ["sum", "carry"]
    )


def make_encoder(width: int) -> Table:
    """Return the table that maps each one-hot row of `width` bits to itself."""
    rows = np.eye(width, dtype=bool).tolist()
    return make_table(rows, rows)


TRUTH_TABLES: dict[str, Callable[[], Table]] = {
    "xor": partial(make_gate, {1}),
    "xnor": partial(make_gate, {0, 2}),
    "and": partial(make_gate, {2}),
    "or": partial(make_gate, {1, 2}),
    "nand": partial(make_gate, {0, 1}),
    "nor": partial(make_gate, {0}),
    **{f"parity{bit_count}": partial(make_gate, {1, 3, 5}, bit_count) for bit_count in range(3, 7)},
    "half_adder": partial(make_adder, 2),
    "full_adder": partial(make_adder, 3),
    "encoder4": partial(make_encoder, 4),
    "encoder8": partial(make_encoder, 8),
}

# A generator takes two uniform samples, `u` and `v`, and alternating `labels`, each of shape (points,). It
# returns the points' x and y, within ±2, and their targets.
Points = tuple[Array, Array, Array | Mask]


def to_cartesian(radius: Array, angle: Array) -> tuple[Array, Array]:
    return radius * np.cos(angle), radius * np.sin(angle)


def generate_circle(u: Array, v: Array, labels: Mask) -> Points:
    return *to_cartesian(np.where(labels, 0.9 * np.sqrt(u), 1.4 + 0.6 * u), 2 * np.pi * v), labels


def generate_blobs(u: Array, v: Array, labels: Mask) -> Points:
    x, y = to_cartesian(0.9 * u, 2 * np.pi * v)
    centre = np.where(labels, 0.9, -0.9)
    return x + centre, y + centre, labels


def generate_quadrants(u: Array, v: Array, labels: Mask) -> Points:
    x, y = (np.copysign(0.15 + 3.7 * np.abs(sample - 0.5), sample - 0.5) for sample in (u, v))
    return x, y, x * y < 0


def generate_spiral(u: Array, v: Array, labels: Mask) -> Points:
    radius_fraction = 0.12 + 0.88 * u**0.7
    return *to_cartesian(2 * radius_fraction, 3 * np.pi * radius_fraction + np.pi * labels), labels


def generate_hill(u: Array, v: Array, labels: Mask) -> Points:
    x, y = 4 * u - 2, 4 * v - 2
    return x, y, 2 * np.exp(-(x * x + y * y) / 1.5) - 1


def generate_waves(u: Array, v: Array, labels: Mask) -> Points:
    x, y = 4 * u - 2, 4 * v - 2
    return x, y, np.sin(1.5 * x) * np.cos(y)


POINT_GENERATORS: dict[str, Callable[[Array, Array, Mask], Points]] = {
    "circle": generate_circle,
    "blobs": generate_blobs,
    "quadrants": generate_quadrants,
    "spiral": generate_spiral,
    "hill": generate_hill,
    "waves": generate_waves,
}


def make_point_dataset(shape: str, point_count: int, noise: float, seed: int) -> Table:
    """Return a table of `point_count` points from `POINT_GENERATORS[shape]`, sampled with `seed`.

    `noise` is the standard deviation of Gaussian noise, added to each coordinate after the target is fixed.
    """
    u, v, radius_sample, angle_sample = (
        random_numbers.sample_uniform(np.array([seed]), 0, 4 * point_count).reshape(point_count, 4).T
    )
    x, y, targets = POINT_GENERATORS[shape](u, v, np.arange(point_count) % 2 == 0)
    noise_x, noise_y = to_cartesian(noise * np.sqrt(-2 * np.log1p(-radius_sample)), 2 * np.pi * angle_sample)
    # Platforms differ in the last bit of a sine, so rounding makes the table the same on all of them.
    inputs = np.column_stack([x + noise_x, y + noise_y]).round(3)
    column = targets[:, None] if targets.dtype == bool else targets[:, None].round(3)
    return make_table(inputs.tolist(), column.tolist())
