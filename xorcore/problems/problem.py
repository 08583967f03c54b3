"""A table encoded as the arrays that a network trains on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations, compress

import numpy as np

from ..engine import random_numbers
from ..engine.arrays import Array, Mask
from .table import Cell, Table

FEATURES = ("square", "product", "sin")


def encode_rows(rows: list[list[Cell]], false_value: float) -> Array:
    """Return `rows` as a float array (rows, columns), with True as 1 and False as `false_value`."""
    if false_value == 0:  # numpy's own conversion of False gives 0, and is several times faster.
        return np.fromiter(chain.from_iterable(rows), float).reshape(len(rows), -1)
    return np.array([[false_value if cell is False else cell for cell in row] for row in rows], dtype=float)


def find_binary_columns(columns: Array, false_value: float) -> Mask:
    """Return a mask (columns,) of the `columns` (rows, columns) that hold only `false_value` and 1."""
    is_binary: Mask = ((columns == false_value) | (columns == 1)).all(axis=0)
    return is_binary


def compute_range(columns: Array) -> tuple[Array, Array]:
    """Return the minimum and the maximum of each of `columns` (rows, columns), each of shape (columns,).

    A constant column takes the range of the whole array. If that is also empty, it is widened by ±0.5.
    """
    low, high = columns.min(axis=0), columns.max(axis=0)
    varies = high - low > 1e-9
    low, high = np.where(varies, low, low.min()), np.where(varies, high, high.max())
    padding = np.where(high - low > 1e-9, 0.0, 0.5)
    return low - padding, high + padding


def compute_center_and_scale(columns: Array) -> tuple[Array, Array]:
    """Return the center and the scale, each (columns,), that map `columns` (rows, columns) onto [−1, 1]."""
    low, high = columns.min(axis=0), columns.max(axis=0)
    return (low + high) / 2, np.where(high - low > 1e-12, (high - low) / 2, 1.0)


@dataclass(frozen=True, eq=False)
class Problem:
    """A table with its encoding, scaling and test set.

    Its statistics come from the training set only, except for the input and feature ranges used for drawing.
    """

    table: Table
    false_value: float  # The number that encodes false: 0 or −1.
    extra_features: Sequence[str] = ()
    scale_inputs: bool = False
    scale_targets: bool = False
    test_share: float = 0
    data_seed: int = 0

    @cached_property
    def inputs(self) -> Array:
        """Return the inputs of every row in the table's units, of shape (rows, inputs)."""
        return encode_rows(self.table["inputs"], self.false_value)

    @cached_property
    def raw_targets(self) -> Array:
        """Return the targets of every row in the table's units, of shape (rows, outputs)."""
        return encode_rows(self.table["targets"], self.false_value)

    @cached_property
    def targets(self) -> Array:
        """Return the targets after any scaling, as the network trains on them, of shape (rows, outputs)."""
        center, scale = self._target_scale
        return (self.raw_targets - center) / scale

    def unscale_outputs(self, outputs: Array) -> Array:
        """Return `outputs` (…, outputs) in the table's units, by inverting any scaling of the targets."""
        center, scale = self._target_scale
        return outputs * scale + center

    @cached_property
    def test_mask(self) -> Mask:
        """Return a mask (rows,) of the test set, which training never uses."""
        row_count = len(self.table["inputs"])
        test_count = min(row_count - 1, max(1, round(row_count * self.test_share))) if self.test_share else 0
        mask = np.zeros(row_count, dtype=bool)
        order = random_numbers.sample_permutations(np.array([self.data_seed]), 1, row_count)
        mask[order[:test_count, 0]] = True
        return mask

    @cached_property
    def training_table(self) -> Table:
        is_training = (~self.test_mask).tolist()
        inputs, targets = (
            compress(self.table["inputs"], is_training),
            compress(self.table["targets"], is_training),
        )
        return {**self.table, "inputs": list(inputs), "targets": list(targets)}

    @cached_property
    def training_targets(self) -> Array:
        return self.targets[~self.test_mask]

    @cached_property
    def sample_row(self) -> int:
        """Return the index of the training row to show first.

        A nonzero row is preferred, because zeros would hide the effect of the first layer's weights.
        """
        return int((~self.test_mask * (1 + self.inputs.any(axis=1))).argmax())

    @cached_property
    def thresholds(self) -> Array:
        """Return each binary target's midpoint of false and true, or NaN for regression: (outputs,)."""
        raw_targets = self.raw_targets[~self.test_mask]
        unipolar, bipolar = find_binary_columns(raw_targets, 0), find_binary_columns(raw_targets, -1)
        # A column that holds only ones fits both encodings, so `false_value` decides.
        bipolar &= ~unipolar | (self.false_value < 0)
        return np.where(bipolar, 0.0, np.where(unipolar, 0.5, np.nan))

    @cached_property
    def regression_mask(self) -> Mask:
        """Return a mask (outputs,) of the regression targets, which are those that are not binary."""
        return np.isnan(self.thresholds)

    @cached_property
    def is_one_hot(self) -> bool:
        """Return whether there are several binary targets, with exactly one true in each training row."""
        are_true = self.raw_targets[~self.test_mask] > self.thresholds
        has_classes = len(self.thresholds) > 1 and not self.regression_mask.any()
        return has_classes and bool((are_true.sum(axis=1) == 1).all())

    @cached_property
    def is_truth_table(self) -> bool:
        """Return whether every input of the training set is binary."""
        inputs = self.inputs[~self.test_mask]
        return bool((find_binary_columns(inputs, 0) | find_binary_columns(inputs, -1)).all())

    @cached_property
    def _input_scale(self) -> tuple[Array, Array]:
        return compute_center_and_scale(self.inputs[~self.test_mask])

    @cached_property
    def _target_scale(self) -> tuple[Array, Array]:
        center, scale = compute_center_and_scale(self.raw_targets[~self.test_mask])
        scaled = self.regression_mask & self.scale_targets
        return np.where(scaled, center, 0.0), np.where(scaled, scale, 1.0)

    def transform_inputs(self, rows: Array) -> Array:
        """Return the features (rows, features, 1) for `rows` (rows, inputs) in the table's units."""
        if self.scale_inputs:
            center, scale = self._input_scale
            rows = (rows - center) / scale
        columns = [rows]
        if "square" in self.extra_features:
            columns.append(rows * rows)
        if "product" in self.extra_features:
            columns += [rows[:, [a]] * rows[:, [b]] for a, b in combinations(range(rows.shape[1]), 2)]
        if "sin" in self.extra_features:
            columns.append(np.sin(rows))
        return np.concatenate(columns, axis=1)[:, :, None]

    @cached_property
    def features(self) -> Array:
        """Return the network's inputs for every row, of shape (rows, features, 1)."""
        return self.transform_inputs(self.inputs)

    @cached_property
    def feature_names(self) -> list[str]:
        names = self.table["input_names"]
        extra = {
            "square": [f"{name}²" for name in names],
            "product": [f"{a}·{b}" for a, b in combinations(names, 2)],
            "sin": [f"sin {name}" for name in names],
        }
        return names + [
            name for feature in FEATURES if feature in self.extra_features for name in extra[feature]
        ]

    @cached_property
    def input_range(self) -> Array:
        """Return each input's range with a margin for drawing, of shape (inputs, 2)."""
        low, high = compute_range(self.inputs)
        margin = (high - low) * (0.25 if len(self.inputs) <= 16 else 0.08)
        return np.column_stack([low - margin, high + margin])

    @cached_property
    def feature_range(self) -> tuple[Array, Array]:
        return compute_range(self.features[:, :, 0])

    @cached_property
    def inlier_range(self) -> tuple[Array, Array]:
        """Return the lower and upper bounds, each (outputs,), beyond which a regression target is an outlier.

        The range is the central 80% of the training targets, extended by three times its width on each side.
        """
        sorted_targets = np.sort(self.training_targets, axis=0)
        low, high = sorted_targets[len(sorted_targets) // 10], sorted_targets[-1 - len(sorted_targets) // 10]
        margin = np.where(self.regression_mask & (high > low), 3 * (high - low), np.inf)
        return low - margin, high + margin

    @cached_property
    def target_range(self) -> tuple[Array, Array]:
        """Return each target's false and true, or for regression its minimum and maximum, each (outputs,)."""
        low, high = compute_range(self.training_targets)
        is_regression = self.regression_mask
        return np.where(is_regression, low, 2 * self.thresholds - 1), np.where(is_regression, high, 1.0)
