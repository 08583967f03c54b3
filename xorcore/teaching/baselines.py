"""The baseline and the linear model that a network's scores are compared with.

Both are fitted to the training set, and predict every row of the table.
"""

from functools import lru_cache

import numpy as np

from ..engine.arrays import Array, IntArray
from ..problems.problem import Problem

RIDGE = 1e-8  # Keeps the covariance invertible when inputs are collinear, as one-hot columns are.


@lru_cache(maxsize=1)
def predict_constant(problem: Problem) -> Array:
    """Return the baseline's read-only predictions for `problem`, of shape (rows, outputs).

    They ignore the inputs: the most frequent class for classification, and the mean for regression.
    """
    targets = problem.training_targets
    prediction = targets.mean(axis=0)
    if (is_boolean := ~problem.regression_mask).any():
        patterns = (targets[:, is_boolean] > problem.thresholds[is_boolean]) @ (
            1 << np.arange(is_boolean.sum())
        )
        prediction[is_boolean] = targets[(patterns == np.bincount(patterns).argmax()).argmax(), is_boolean]
    return np.broadcast_to(prediction, problem.targets.shape)


@lru_cache(maxsize=1)
def predict_linear(problem: Problem) -> Array:
    """Return a linear model's predictions for `problem`, of shape (rows, outputs).

    Regression uses least squares, and classification uses linear discriminant analysis.
    """
    training_mask, targets = ~problem.test_mask, problem.training_targets
    std = problem.inputs[training_mask].std(axis=0)
    inputs = (problem.inputs - problem.inputs[training_mask].mean(axis=0)) / np.where(
        std > 1e-12, std, np.inf
    )
    low, high = problem.target_range
    if problem.is_one_hot:
        predicted_classes = predict_lda(inputs[training_mask], targets.argmax(axis=1), inputs)
        return np.where(predicted_classes[:, None] == np.arange(len(low)), high, low)

    means = targets.mean(axis=0)
    predictions: Array = means + inputs @ solve_covariance(
        inputs[training_mask], inputs[training_mask].T @ (targets - means) / len(targets)
    )
    for column in np.flatnonzero(~problem.regression_mask):
        classes = (targets[:, column] > problem.thresholds[column]).astype(np.int64)
        predictions[:, column] = np.where(
            predict_lda(inputs[training_mask], classes, inputs), high[column], low[column]
        )
    return predictions


def solve_covariance(deviations: Array, right_side: Array) -> Array:
    """Solve C·x = `right_side`, where C is the covariance of `deviations`, of shape (rows, inputs)."""
    covariance = deviations.T @ deviations / len(deviations)
    return np.asarray(np.linalg.solve(covariance + RIDGE * np.eye(len(covariance)), right_side))


def predict_lda(rows: Array, classes: IntArray, queries: Array) -> IntArray:
    """Return the most likely class of each row of `queries`, by linear discriminant analysis.

    The model is fitted to `rows`, of shape (rows, inputs), and their `classes`. It assumes that the classes
    are normally distributed with one shared covariance.
    """
    counts = np.bincount(classes)
    present = np.flatnonzero(counts)
    centroids = np.array([rows[classes == label].mean(axis=0) for label in present])
    weights = solve_covariance(rows - centroids[np.searchsorted(present, classes)], centroids.T)
    biases = np.log(counts[present]) - (centroids.T * weights).sum(axis=0) / 2
    return np.asarray(present[(queries @ weights + biases).argmax(axis=1)])
