"""Plot a run's error curve and its predictions with matplotlib."""

from typing import Any, cast

import numpy as np

from ..engine.arrays import Array
from ..history import History
from ..problems.problem import Problem
from ..teaching import evaluation_tables
from ..teaching.scores import compute_outputs

try:
    from matplotlib import pyplot
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("plot() needs matplotlib. Install it with: pip install matplotlib") from error

MAX_COLUMNS = 3
WIDTH, HEIGHT = 4.0, 3.4  # This is the size of each subplot, in inches.
COLORS = {"training": "#1f6fc0", "test": "#d4700a"}


class RunFigure(Figure):
    def _repr_mimebundle_(self, **_: Any) -> None:
        """Close the figure when a notebook displays it as a cell's value, so that pyplot does not display it
        again.
        """
        pyplot.close(self)


def plot_run(history: History) -> RunFigure:
    problem, outputs = history.experiment.problem, compute_outputs(history.experiment, history.latest.weights)
    # A regression target has one subplot. A classification target has one for each split.
    subplots = [
        (column, name)
        for column in range(len(evaluation_tables.get_target_labels(problem)))
        for name in (
            [""]
            if evaluation_tables.is_regression_target(problem, column)
            else evaluation_tables.get_split_masks(problem)
        )
    ]
    column_count, row_count = min(MAX_COLUMNS, 1 + len(subplots)), 1 + len(subplots) // MAX_COLUMNS
    figure = pyplot.figure(
        figsize=(WIDTH * column_count, HEIGHT * row_count), layout="constrained", FigureClass=RunFigure
    )
    draw_errors(figure.add_subplot(row_count, column_count, 1), history)
    for index, (column, name) in enumerate(subplots, 2):
        axes = figure.add_subplot(row_count, column_count, index)
        if name:
            draw_confusion(axes, problem, outputs, column, name)
        else:
            draw_pairs(axes, problem, outputs, column)
    return cast(RunFigure, figure)


def draw_errors(axes: Axes, history: History) -> None:
    marker = "o" if len(history.errors) < 3 else ""
    axes.plot(history.errors, marker=marker, color=COLORS["training"], label="training")
    if history.test_errors is not None:
        axes.plot(history.test_errors, "--", marker=marker, color=COLORS["test"], label="test")
    if history.config.max_error:
        axes.axhline(history.config.max_error, linestyle=":", color="grey", label="goal")
    axes.set(title="Error", xlabel="epoch", ylabel="E", yscale="log" if history.errors.all() else "linear")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.legend()


def draw_confusion(axes: Axes, problem: Problem, outputs: Array, column: int, name: str) -> None:
    """Draw the confusion matrix of target `column` on the split called `name`, "training" or "test"."""
    classes, predicted_classes, counts = evaluation_tables.compute_confusion_matrix(
        problem, outputs, column, evaluation_tables.get_split_masks(problem)[name]
    )
    axes.imshow(counts, cmap="Blues", vmin=0)
    max_count = np.max(counts)
    for (target_index, predicted_index), count in np.ndenumerate(counts):
        color, size = "white" if count > 0.6 * max_count else "black", min(11, 70 / len(predicted_classes))
        axes.text(predicted_index, target_index, str(count), ha="center", va="center", color=color, size=size)
    needs_rotation = len(predicted_classes) * max(map(len, predicted_classes)) > 32
    axes.set_xticks(
        range(len(predicted_classes)), predicted_classes, rotation=90 * needs_rotation, parse_math=False
    )
    axes.set_yticks(range(len(classes)), classes, parse_math=False)
    axes.set_title(f"{evaluation_tables.get_target_labels(problem)[column]}, {name} set", parse_math=False)
    axes.set(xlabel="predicted", ylabel="target")


def draw_pairs(axes: Axes, problem: Problem, outputs: Array, column: int) -> None:
    """Draw a scatter plot of prediction against target for the regression target `column`."""
    for (name, rows), marker in zip(evaluation_tables.get_split_masks(problem).items(), "ox", strict=False):
        pairs = evaluation_tables.get_prediction_pairs(problem, outputs, column, rows)
        axes.scatter(*pairs, s=16, marker=marker, color=COLORS[name], alpha=0.7, label=name)
    first_target = problem.raw_targets[0, column]
    axes.axline((first_target, first_target), slope=1, color="grey", linewidth=1)
    axes.set_title(evaluation_tables.get_target_labels(problem)[column], parse_math=False)
    axes.set(xlabel="target", ylabel="predicted")
    axes.legend()
