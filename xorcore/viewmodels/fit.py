"""The data for the fit chart: a confusion matrix, or predictions against targets."""

from typing import TypedDict

import numpy as np

from ..formatting import format_count
from ..teaching import evaluation_tables
from ..teaching.scores import Scorer, format_score
from .snapshot import RunSnapshot

MAX_POINTS = 600
ROW_NOUNS = {"training": "training row", "test": "test row"}


class ConfusionMatrixView(TypedDict):
    classes: list[str]
    predicted_classes: list[str]
    counts: list[list[int]]  # It is indexed by the target class, then by the predicted class.


class PredictionPairsView(TypedDict):
    """Targets and predictions in the table's units. A long table is sampled at even intervals."""

    targets: list[float]
    predicted: list[float]
    range: list[float]  # This spans the targets of all rows, so it is constant during a run.


class FitView(TypedDict):
    title: str
    note: str
    target_labels: list[str]  # These are the targets that can be charted.
    target_index: int
    matrix: ConfusionMatrixView | None
    pairs: PredictionPairsView | None
    table: list[list[str]]  # This holds the same data as text, for screen readers.


def describe_fit(snapshot: RunSnapshot, output: int, on_test: bool) -> FitView:
    """Return the fit of the target at index `output`, on the test set if `on_test` and there is one."""
    problem, outputs = snapshot.experiment.problem, snapshot.outputs
    target_labels, split_masks = (
        evaluation_tables.get_target_labels(problem),
        evaluation_tables.get_split_masks(problem),
    )
    column = output if 0 <= output < len(target_labels) else 0
    name = "test" if on_test and "test" in split_masks else "training"
    rows, scorer = split_masks[name], Scorer(problem, None if problem.is_one_hot else column)
    matrix: ConfusionMatrixView | None = None
    pairs: PredictionPairsView | None = None
    if evaluation_tables.is_regression_target(problem, column):
        targets, predicted = evaluation_tables.get_prediction_pairs(problem, outputs, column, rows)
        sample, all_targets = (
            slice(None, None, -(-len(targets) // MAX_POINTS)),
            problem.raw_targets[:, column],
        )
        pairs = {
            "targets": targets[sample].tolist(),
            "predicted": np.nan_to_num(predicted[sample]).tolist(),
            "range": [float(all_targets.min()), float(all_targets.max())],
        }
    else:
        classes, predicted_classes, counts = evaluation_tables.compute_confusion_matrix(
            problem, outputs, column, rows
        )
        matrix = {"classes": classes, "predicted_classes": predicted_classes, "counts": counts}
    score = format_score(scorer.score(outputs, rows), scorer.is_accuracy)
    return {
        "title": evaluation_tables.get_table_title(problem, column),
        "note": f"{target_labels[column]}: {score} on {format_count(int(rows.sum()), ROW_NOUNS[name])}",
        "target_labels": target_labels,
        "target_index": column,
        "matrix": matrix,
        "pairs": pairs,
        "table": evaluation_tables.build_evaluation_table(problem, outputs, column, rows),
    }
