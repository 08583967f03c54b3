"""The settings that are inferred from a table when it is read. After that, they are ordinary settings."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from .problem import Problem
from .table import MAX_UNSCALED_MAGNITUDE, MIN_UNSCALED_RANGE, Cell, Table, has_bipolar_targets

MIN_TABULAR_ROWS = 20
MAX_PARTIAL_TRUTH_TABLE_ROWS = 64

# fmt: off
SETTINGS_BY_ROW_COUNT: list[tuple[int, dict[str, Any]]] = [
    # The batch size gives every epoch a few updates. Shorter epochs get a larger patience.
    (2_000, {"hidden": [24], "batch_size": 128, "learning_rate": 0.025, "patience": 4}),
    (400,   {"hidden": [24], "batch_size": 64,  "learning_rate": 0.025, "patience": 4}),
    (128,   {"hidden": [16], "batch_size": 64,  "learning_rate": 0.04,  "patience": 4}),
    (64,    {"hidden": [16], "batch_size": 32,  "learning_rate": 0.03,  "patience": 10}),
    (0,     {"hidden": [16], "batch_size": 16,  "learning_rate": 0.03,  "patience": 20}),
]
# fmt: on
# L2 regularisation stops the network from memorising noise, so that the training error reaches a plateau.
TABULAR_DEFAULTS = {"activation": "relu", "init": "xavier", "optimizer": "adam", "shuffle": True, "l2": 0.001}
# Cross-entropy rewards memorisation for longer than squared error does, especially with few rows. The L2
# strength for softmax is therefore `SOFTMAX_PENALTY` divided by the row count, within bounds. A short table
# then needs no more patience than one of `SOFTMAX_MIN_ROWS` rows.
SOFTMAX_PENALTY, MAX_PENALTY, SOFTMAX_MIN_ROWS = 0.7, 0.01, 128

LARGE_VALUE_MESSAGES = {
    "inputs": "Inputs reach a magnitude of {magnitude:g}, far outside the units' range, so scaling is on.",
    "targets": "Targets reach a magnitude of {magnitude:g}, far outside the units' range, so scaling is on.",
}
SMALL_RANGE_MESSAGES = {
    "inputs": "Inputs span only {span:g}, a small part of the units' range, so scaling is on.",
    "targets": "Targets span only {span:g}, a small part of the units' range, so scaling is on.",
}


class InferredSettings(NamedTuple):
    settings: dict[str, Any]
    notes: list[str]  # The reasons for the settings, which the preview shows.


def is_tabular_data(table: Table, test_row_count: int = 0) -> bool:
    """Return whether `table` is a sample of a larger population, unlike a truth table, which lists its cases.

    `test_row_count` rows have been removed from `table`, and count only toward its size.
    """
    rows = table["inputs"]
    row_count = len(rows) + test_row_count
    is_enumerable = row_count <= MAX_PARTIAL_TRUTH_TABLE_ROWS or row_count == 2 ** len(rows[0])
    is_truth_table = is_enumerable and all(cell in (-1, 0, 1) for row in rows for cell in row)
    return row_count >= MIN_TABULAR_ROWS and not is_truth_table


def infer_settings(table: Table, test_share: float = 0, data_seed: int = 1) -> InferredSettings:
    """Return the settings that suit `table`, with notes that explain them.

    `test_share` and `data_seed` define the test set, which affects only the table's size and column kinds.
    """
    problem = Problem(table, 0.0, test_share=test_share, data_seed=data_seed)
    training_table = problem.training_table
    if is_bipolar := has_bipolar_targets(training_table):
        problem = replace(problem, false_value=-1.0)
    is_tabular = is_tabular_data(training_table, test_row_count=int(problem.test_mask.sum()))
    settings, notes = (
        infer_tabular_settings(problem) if is_tabular else infer_small_table_settings(training_table)
    )
    if is_bipolar:
        settings["encoding"] = "bipolar"
        notes.insert(0, "The targets are −1 and +1, so the encoding is bipolar.")
    return InferredSettings(settings, notes)


def get_size_settings(row_count: int) -> dict[str, Any]:
    return next(settings for min_rows, settings in SETTINGS_BY_ROW_COUNT if row_count >= min_rows)


def infer_tabular_settings(problem: Problem) -> InferredSettings:
    """Return settings from only the size and column kinds of `problem`, so that any test set stays valid."""
    row_count = len(problem.raw_targets)
    settings = {"scale_inputs": True, **TABULAR_DEFAULTS, **get_size_settings(row_count)}
    if problem.regression_mask.any():
        settings["scale_targets"] = True
    elif problem.is_one_hot and not np.ptp(problem.thresholds):
        penalty = min(max(round(SOFTMAX_PENALTY / row_count, 3), settings["l2"]), MAX_PENALTY)
        settings |= {
            **get_size_settings(max(row_count, SOFTMAX_MIN_ROWS)),
            "output_activation": "softmax",
            "l2": penalty,
        }
    note = (
        "This is tabular data, so the defaults are scaling, {units} ReLU units, softmax outputs, "
        "Adam on shuffled mini-batches of {batch_size}, L2 regularisation and early stopping."
        if "output_activation" in settings
        else "This is tabular data, so the defaults are scaling, {units} ReLU units, "
        "Adam on shuffled mini-batches of {batch_size}, L2 regularisation and early stopping."
    ).format(units=settings["hidden"][0], batch_size=settings["batch_size"])
    return InferredSettings(settings, [note])


def infer_small_table_settings(table: Table) -> InferredSettings:
    """Return the settings for classic backpropagation on `table`, with scaling only where it is needed."""
    settings, notes = {}, []
    for side, rows in (("inputs", table["inputs"]), ("targets", table["targets"])):
        if note := describe_scaling_need(rows, side):
            settings[f"scale_{side}"] = True
            notes.append(note)
    return InferredSettings(settings, notes)


def describe_scaling_need(rows: list[list[Cell]], side: str) -> str | None:
    """Return a note on why `rows`, the "inputs" or "targets" as `side` says, need scaling, or else None."""
    ranges = [(min(column), max(column)) for column in zip(*rows, strict=True)]
    if (max_magnitude := max(max(-low, high) for low, high in ranges)) > MAX_UNSCALED_MAGNITUDE:
        return LARGE_VALUE_MESSAGES[side].format(magnitude=max_magnitude)
    if 0 < (max_range := max(high - low for low, high in ranges)) < MIN_UNSCALED_RANGE:
        return SMALL_RANGE_MESSAGES[side].format(span=max_range)
    return None
