"""Tables of outputs against targets: confusion matrices for classification, and bins for regression."""

from itertools import batched
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array, IntArray, Mask
from ..engine.stopping import find_argmax_errors, find_threshold_errors
from ..formatting import count_decimals, format_distinct, format_quantity
from ..problems.fields import get_fields
from ..problems.problem import Problem
from .convergence import is_possibly_noisy
from .scores import has_several_scores

TIE_LABEL = "tie"
MAX_BINS = 5


class ConfusionMatrix(NamedTuple):
    """`counts[t][p]` is the number of rows with target class t and predicted class p.

    If any outputs tie, `predicted_classes` ends with `TIE_LABEL`, and the last column counts the ties.
    """

    classes: list[str]
    predicted_classes: list[str]
    counts: list[list[int]]

    def as_table(self) -> list[list[str]]:
        rows = (
            [name, *(f"{count:,}" for count in row)]
            for name, row in zip(self.classes, self.counts, strict=True)
        )
        return [["target ↓  predicted →", *self.predicted_classes], *rows]


def should_show_evaluation(problem: Problem) -> bool:
    """Return whether `problem` needs these tables. A truth table or a few rows are clearer row by row."""
    return bool(has_several_scores(problem) or problem.test_mask.any() or is_possibly_noisy(problem))


def get_target_labels(problem: Problem) -> list[str]:
    """Return the name of each target of `problem`. A set of one-hot targets has a single name."""
    if not problem.is_one_hot:
        return problem.table["target_names"]
    fields = get_fields(problem.table, "targets")
    return [fields[0].name if len(fields) == 1 else "class"]


def get_split_masks(problem: Problem) -> dict[str, Mask]:
    """Return the row masks of the training set and the test set, by name, omitting an empty set."""
    masks = {"training": ~problem.test_mask, "test": problem.test_mask}
    return {name: rows for name, rows in masks.items() if rows.any()}


def is_regression_target(problem: Problem, column: int) -> bool:
    return bool(problem.regression_mask[column])


def get_class_names(problem: Problem, column: int) -> list[str]:
    fields = get_fields(problem.table, "targets")
    if problem.is_one_hot:
        return fields[0].words if len(fields) == 1 else problem.table["target_names"]
    labels = next((field.words for field in fields if field.columns == [column]), [])
    return labels or ["0" if problem.thresholds[column] else "−1", "1"]


def classify_rows(problem: Problem, outputs: Array, column: int) -> tuple[IntArray, IntArray, Mask]:
    """Return each row's target class, its predicted class, and whether it is scored as misclassified.

    `outputs` has shape (rows, outputs). `column` selects the target, and is ignored for one-hot targets.
    """
    targets = problem.targets
    if problem.is_one_hot:
        return targets.argmax(axis=1), outputs.argmax(axis=1), find_argmax_errors(outputs, targets)
    target_classes, predicted_classes = (
        1 * (values[:, column] > problem.thresholds[column]) for values in (targets, outputs)
    )
    return (
        target_classes,
        predicted_classes,
        find_threshold_errors(outputs, targets, problem.thresholds)[:, column],
    )


def compute_confusion_matrix(problem: Problem, outputs: Array, column: int, rows: Mask) -> ConfusionMatrix:
    """Return the confusion matrix of target `column` over the mask `rows`.

    Ties have their own column, so the diagonal counts only the correctly classified rows.
    """
    names = get_class_names(problem, column)
    target_classes, predicted_classes, is_misclassified = (
        values[rows] for values in classify_rows(problem, outputs, column)
    )
    predicted_classes = np.where(
        is_misclassified & (predicted_classes == target_classes), len(names), predicted_classes
    )
    predicted_names = names + [TIE_LABEL] * bool((predicted_classes == len(names)).any())
    counts = np.bincount(
        target_classes * len(predicted_names) + predicted_classes, minlength=len(names) * len(predicted_names)
    )
    return ConfusionMatrix(names, predicted_names, counts.reshape(len(names), -1).tolist())


def get_prediction_pairs(problem: Problem, outputs: Array, column: int, rows: Mask) -> tuple[Array, Array]:
    """Return the targets and the predictions of `column` over the mask `rows`, in the table's units."""
    return problem.raw_targets[rows, column], problem.unscale_outputs(outputs)[rows, column]


def build_binned_table(targets: Array, predicted: Array) -> list[list[str]]:
    """Return a table of `predicted` against `targets`, with the rows in bins of increasing target."""
    groups = np.array_split(np.argsort(targets, kind="stable"), min(MAX_BINS, len(targets)))

    # Predictions that differ only far below the targets' range count as equal.
    width = float(np.ptp(targets))
    rounded = predicted.round(count_decimals(width)) if width else predicted

    def format_ranges(values: Array) -> list[str]:
        ends = format_distinct(
            [float(end) for rows in groups for end in (values[rows].min(), values[rows].max())]
        )
        return [" to ".join(dict.fromkeys(pair)) for pair in batched(ends, 2, strict=True)]

    table = [["target", "rows", "predicted", "mean |error|"]]
    for rows, target_range, output_range in zip(
        groups, format_ranges(targets), format_ranges(rounded), strict=True
    ):
        error = np.abs(targets[rows] - predicted[rows]).mean()
        table.append([target_range, f"{len(rows):,}", output_range, format_quantity(error)])
    return table


def build_evaluation_table(problem: Problem, outputs: Array, column: int, rows: Mask) -> list[list[str]]:
    if is_regression_target(problem, column):
        return build_binned_table(*get_prediction_pairs(problem, outputs, column, rows))
    return compute_confusion_matrix(problem, outputs, column, rows).as_table()


def get_table_title(problem: Problem, column: int) -> str:
    return "Predicted against target" if is_regression_target(problem, column) else "Confusion matrix"


def build_evaluation_tables(problem: Problem, outputs: Array) -> list[tuple[str, list[list[str]]]]:
    """Return the title and the cells of a table for each target and each split of `problem`."""
    target_labels = get_target_labels(problem)
    template = "{title} for {target}, {split} set" if len(target_labels) > 1 else "{title}, {split} set"
    return [
        (
            template.format(title=get_table_title(problem, column), target=target_label, split=split),
            build_evaluation_table(problem, outputs, column, rows),
        )
        for column, target_label in enumerate(target_labels)
        for split, rows in get_split_masks(problem).items()
    ]
