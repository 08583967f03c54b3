"""A network's accuracy or R², compared with that of a baseline and of a linear model.

Throughout, `outputs` has shape (rows, outputs), and `rows` is a mask over the table's rows.
"""

from typing import NamedTuple

import numpy as np

from ..engine.arrays import Array, Mask
from ..engine.execution.prediction import predict
from ..engine.stopping import find_argmax_errors, find_threshold_errors
from ..experiment import Experiment
from ..formatting import use_unicode_minus
from ..problems.problem import Problem
from . import baselines


def compute_outputs(experiment: Experiment, weights: Array) -> Array:
    """Return the outputs of `weights`, of shape (weights, 1), for every row, including the test set."""
    return predict(experiment.network.get_layers(weights), experiment.problem.features)[:, :, 0]


def is_classification(problem: Problem) -> bool:
    return not problem.regression_mask.any()


def find_correct_rows(problem: Problem, outputs: Array, targets: Array) -> Mask:
    """Return a mask of the rows in which `outputs` classify every one of the `targets` correctly."""
    if problem.is_one_hot:
        return ~find_argmax_errors(outputs, targets)
    return ~np.asarray(find_threshold_errors(outputs, targets, problem.thresholds).any(axis=1))


def compute_r_squared(outputs: Array, targets: Array) -> float | None:
    """Return the fraction of the variance of `targets` that `outputs` explain, or None if it is zero."""
    total_sum_of_squares = float(((targets - targets.mean(axis=0)) ** 2).sum())
    return (
        max(-1e9, 1 - float(((targets - outputs) ** 2).sum()) / total_sum_of_squares)
        if total_sum_of_squares > 1e-18
        else None
    )


class Scorer(NamedTuple):
    """Scores the target at `column`, or all targets together if `column` is None."""

    problem: Problem
    column: int | None = None

    @property
    def is_accuracy(self) -> bool:
        """Whether the score is an accuracy. Otherwise it is R²."""
        return not self.problem.regression_mask[self.columns].any()

    def compute_losses(self, outputs: Array) -> Array:
        """Return each row's loss: 1 or 0 for classification, and the squared error for regression."""
        problem = self.problem
        if self.column is None and self.is_accuracy:
            return (~find_correct_rows(problem, outputs, problem.targets)).astype(float)
        is_misclassified = find_threshold_errors(outputs, problem.targets, problem.thresholds)
        cell_losses = is_misclassified if self.is_accuracy else (problem.targets - outputs) ** 2
        return np.asarray(cell_losses[:, self.columns].sum(axis=1, dtype=float))

    @property
    def columns(self) -> slice:
        return slice(None) if self.column is None else slice(self.column, self.column + 1)

    def score(self, outputs: Array, rows: Mask) -> float | None:
        """Return the score of `outputs` over `rows`, or None if it is undefined."""
        if not rows.any():
            return None
        if self.is_accuracy:
            return float((self.compute_losses(outputs)[rows] == 0).mean())
        return compute_r_squared(outputs[rows, self.columns], self.problem.targets[rows, self.columns])

    def is_overfitted(self, outputs: Array) -> bool:
        """Return whether `outputs` are much worse on the test set than on the training set.

        The test loss must be over twice the training loss, and the gap between them must be over a third of
        the training set's improvement on the baseline.
        """
        test_mask = self.problem.test_mask
        if not test_mask.any():
            return False
        row_losses = self.compute_losses(outputs)
        training, test = row_losses[~test_mask].mean(), row_losses[test_mask].mean()
        baseline_loss = self.compute_losses(baselines.predict_constant(self.problem))[test_mask].mean()
        return bool(test > 2 * training + 1e-12 and test - training > (baseline_loss - training) / 3)


def list_scorers(problem: Problem) -> list[Scorer]:
    """Return one scorer for a classification `problem`, and otherwise one for each target.

    Regression targets are scored separately, because the one with the largest variance would dominate.
    """
    if is_classification(problem):
        return [Scorer(problem)]
    return [Scorer(problem, column) for column in range(len(problem.thresholds))]


def has_several_scores(problem: Problem) -> bool:
    return len(list_scorers(problem)) > 1


def compute_scores(problem: Problem, outputs: Array) -> tuple[float | None, float | None]:
    """Return the training score and the test score of all targets together."""
    scorer = Scorer(problem)
    return scorer.score(outputs, ~problem.test_mask), scorer.score(outputs, problem.test_mask)


def compute_min_score(problem: Problem, outputs: Array, rows: Mask) -> float | None:
    """Return the lowest score of any target over `rows`, or None if no target has a score."""
    target_scores = (scorer.score(outputs, rows) for scorer in list_scorers(problem))
    return min((score for score in target_scores if score is not None), default=None)


def is_overfitted(problem: Problem, outputs: Array) -> bool:
    return any(scorer.is_overfitted(outputs) for scorer in list_scorers(problem))


class ScoreCard(NamedTuple):
    """The scores of one target.

    `guessing` is the baseline's score and `line` is the linear model's. Both are fitted to the training set,
    and scored on the test set if there is one. The field names are keys of the public JSON.
    """

    target: str  # Empty if the table has only one score.
    is_share: bool  # True for an accuracy, and false for R².
    training: float | None
    test: float | None
    guessing: float | None
    line: float | None

    def format_score(self, score: float | None, with_unit: bool = True) -> str:
        return format_score(score, self.is_share, with_unit)


def compute_score_cards(problem: Problem, outputs: Array) -> list[ScoreCard]:
    scorers, test_mask = list_scorers(problem), problem.test_mask
    evaluation_mask = test_mask if test_mask.any() else ~test_mask
    return [
        ScoreCard(
            problem.table["target_names"][scorer.column or 0] if len(scorers) > 1 else "",
            scorer.is_accuracy,
            scorer.score(outputs, ~test_mask),
            scorer.score(outputs, test_mask),
            scorer.score(baselines.predict_constant(problem), evaluation_mask),
            scorer.score(baselines.predict_linear(problem), evaluation_mask),
        )
        for scorer in scorers
    ]


def format_score(score: float | None, is_accuracy: bool, with_unit: bool = True) -> str:
    """Format `score` as an accuracy or as R². An accuracy is rounded down, so that 100% means every row."""
    if score is None:
        return "no score"
    if is_accuracy:
        percentage = f"{int(score * 1000 + 1e-9) / 10:g}%"
        return f"{percentage} accuracy" if with_unit else percentage
    if score <= -10:
        return "R² < −10" if with_unit else "< −10"
    r_squared = use_unicode_minus(f"{score:z.3f}")
    return f"R² = {r_squared}" if with_unit else r_squared


def describe_scores(problem: Problem, outputs: Array) -> str:
    """Return the training and test scores in one line, for the target with the lowest training score."""
    scorers, test_mask = list_scorers(problem), problem.test_mask
    training = [scorer.score(outputs, ~test_mask) for scorer in scorers]
    worst_index = int(np.argmin([np.inf if score is None else score for score in training]))
    scores_by_split = {
        "training": training[worst_index],
        "test": scorers[worst_index].score(outputs, test_mask),
    }
    text = ", ".join(
        f"{format_score(score, scorers[worst_index].is_accuracy)} on the {split} set"
        for split, score in scores_by_split.items()
        if score is not None
    )
    return (
        f"{problem.table['target_names'][worst_index]}, the lowest: {text}"
        if len(scorers) > 1 and text
        else text
    )


def build_score_table(problem: Problem, outputs: Array) -> tuple[str, list[list[str]]]:
    """Return the score cards as a title and a table of text, whose first row is the header."""
    has_test = bool(problem.test_mask.any())
    table = [["", "training", *["test"] * has_test, "baseline", "linear model"]]
    for card in compute_score_cards(problem, outputs):
        values = [card.training, *[card.test] * has_test, card.guessing, card.line]
        label = ", ".join(filter(None, [card.target, "accuracy" if card.is_share else "R²"]))
        cells = ["–" if value is None else card.format_score(value, with_unit=False) for value in values]
        table.append([label, *cells])
    return "Scores (baseline and linear model on the test set)" if has_test else "Scores", table
