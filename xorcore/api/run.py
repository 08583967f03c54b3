"""`xorcore.train`, and the finished `Run` that it returns."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..engine.execution.prediction import predict
from ..experiment.keywords import from_keywords
from ..experiment.weights import to_nested_weights
from ..history import History
from ..problems.fields import get_fields
from ..problems.prediction_inputs import parse_input_rows
from ..problems.problem import encode_rows
from ..problems.reading import Reading
from ..tasks import run_to_completion
from ..teaching.diagnosis import Diagnosis, diagnose
from ..teaching.gradients import LayerRecord, compute_statistics_by_epoch, to_layer_records
from ..teaching.scores import compute_outputs, compute_score_cards, compute_scores
from ..teaching.verdict import compute_verdict

if TYPE_CHECKING:
    from ..notebook.markup import CellOutput
    from ..notebook.plots import RunFigure

JSON_FIELDS = (
    "solved",
    "outcome",
    "epochs",
    "error",
    "outputs",
    "weights",
    "data",
    "score",
    "test_score",
    "scores",
)


class Run:
    """A finished training run, with its results as attributes.

    Attributes:
        solved: Whether `outcome` is "solved".
        outcome: The reason that training stopped.
        epochs: The number of epochs trained.
        error: The final error, E.
        outputs: The final outputs in the targets' units, with shape (rows, outputs).
        weights: The final weights by layer and unit. Each unit has its incoming weights, then its bias.
        data: The table's "inputs" and "targets", with one list for each row.
        score: The accuracy (classification) or R² (regression) on the training set.
        test_score: The same measure on the test set, or None if there is no test set.
        scores: The score of each target, beside its baselines.
    """

    def __init__(self, history: History, reading: Reading | None = None) -> None:
        """Train `history` to its end, which mutates it, and collect the results."""
        self.reading = reading  # This records how tabular data was parsed, if it had to be.
        self.history = history
        self.experiment = experiment = history.experiment
        state, problem = history.run_to_end(), experiment.problem
        outputs = compute_outputs(experiment, state.weights)

        self.verdict = compute_verdict(history)
        self.outcome = self.verdict.outcome
        self.solved = self.outcome == "solved"
        self.epochs = state.epoch
        self.error = float(state.error[0])
        self.outputs: list[list[float]] = problem.unscale_outputs(outputs).tolist()
        self.weights = to_nested_weights(experiment.network, state.weights)
        self.data = {"inputs": problem.inputs.tolist(), "targets": problem.raw_targets.tolist()}
        self.score, self.test_score = compute_scores(problem, outputs)
        self.scores = [card._asdict() for card in compute_score_cards(problem, outputs)]

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        """Return the cause of a failure, with a tested fix, or None. It is computed on first access."""
        return run_to_completion(diagnose(self.history))

    @cached_property
    def gradients(self) -> list[LayerRecord]:
        """Return each layer's gradient size and activation spread at sampled epochs."""
        return to_layer_records(*compute_statistics_by_epoch(self.history))

    def predict(self, rows: Any) -> list[list[float]]:
        """Return the trained network's outputs for `rows`, in the targets' units.

        `rows` holds inputs in any form that training accepts. The result has shape (rows, outputs).
        """
        problem = self.experiment.problem
        if not (cells := parse_input_rows(rows, problem.table, self.reading)):
            return []
        layers = self.experiment.network.get_layers(self.history.latest.weights)
        outputs = predict(layers, problem.transform_inputs(encode_rows(cells, problem.false_value)))[:, :, 0]
        predictions: list[list[float]] = problem.unscale_outputs(outputs).tolist()
        return predictions

    def answer(self, rows: Any) -> list[Any]:
        """Return the predictions for `rows`, decoded to the table's class labels or numbers.

        There is one value for each row, or a list for each row if the table has several target columns.
        """
        problem = self.experiment.problem
        fields = get_fields(problem.table, "targets")
        answers = [
            [field.decode_output(outputs, problem.false_value) for field in fields]
            for outputs in self.predict(rows)
        ]
        return answers if len(fields) > 1 else [value for (value,) in answers]

    def as_json(self) -> dict[str, Any]:
        """Return the results as the dictionary that `xorcore train --json` prints."""
        report = {name: getattr(self, name) for name in JSON_FIELDS}
        report["test_rows"] = (np.flatnonzero(self.experiment.problem.test_mask) + 1).tolist()
        report["verdict"] = self.verdict.message
        return {**report, "diagnosis": self.diagnosis and self.diagnosis.as_json()}

    def explain(self, epoch: int = 1, row: int | None = None, decimals: int = 4) -> CellOutput:
        """Return the arithmetic of the update for `row` in `epoch`, rounded to `decimals` decimal places.

        Both `epoch` and `row` count from 1.
        """
        from ..notebook.arithmetic import explain_update

        return explain_update(self.history, epoch, row, decimals)

    def plot(self) -> RunFigure:
        """Return a figure of the error curve, beside a confusion matrix or predictions against targets."""
        from ..notebook.plots import plot_run

        return plot_run(self.history)

    def show(self, height: int = 720) -> CellOutput | None:
        """Display the interactive page, opened on this run, in a notebook cell `height` pixels tall.

        Outside a notebook, return the cell's output instead.
        """
        from ..notebook.lab import show_lab

        return show_lab(self.history, height)

    def _repr_html_(self) -> str:
        from ..notebook.summary import render_summary

        return render_summary(self.history, self.verdict)

    def __repr__(self) -> str:
        return f"<Run: {self.verdict.message}>"


def train(**settings: Any) -> Run:
    """Train one network, and return its `Run`.

    `settings` are the experiment's settings by key, and `example` names a built-in example to start from.
    `data` may also be a data frame, a tuple (X, y) or a path. An invalid setting raises `InputError`.
    """
    experiment, reading = from_keywords(settings)
    return Run(History(experiment), reading)
