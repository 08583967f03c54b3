"""Define the measures of a run that a goal can test, and the bounds that it can put on them."""

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import numpy as np

from ..engine.training_state import TrainingState
from ..experiment.setting_types import Number
from ..formatting import MAX_MAGNITUDE, use_unicode_minus
from ..history import History
from ..teaching.scores import compute_outputs, compute_scores
from .json_nodes import JsonNode


def format_measure(number: float, is_fraction: bool = False, significant_digits: int = 12) -> str:
    """Return `number` as text, or as a percentage if `is_fraction`."""
    return use_unicode_minus(
        f"{100 * number:.{significant_digits}g}%"
        if is_fraction
        else f"{float(f'{number:.{significant_digits}g}'):,.12g}"
    )


class Bounds(NamedTuple):
    """A closed interval. An infinite limit means that the interval is unbounded on that side."""

    low: float
    high: float

    def contains(self, number: object) -> bool:
        return isinstance(number, int | float) and self.low <= number <= self.high

    def format_value(self, number: float, is_fraction: bool = False) -> str:
        """Return `number` as text, with enough digits that rounding does not move it across a bound."""
        min_digits = 3 if is_fraction else max(4, len(f"{abs(number):.0f}"))
        for significant_digits in range(min_digits, 12):
            if self.contains(float(f"{number:.{significant_digits}g}")) == self.contains(number):
                return format_measure(number, is_fraction, significant_digits)
        return format_measure(number, is_fraction)

    def describe(self, is_fraction: bool = False) -> str:
        low, high = format_measure(self.low, is_fraction), format_measure(self.high, is_fraction)
        if self.low == self.high or (is_fraction and self.low == 1):
            return low
        if self.low == -inf:
            return f"at most {high}"
        return f"at least {low}" if self.high == inf else f"from {low} to {high}"


def read_bounds(node: JsonNode, is_fraction: bool = False) -> Bounds:
    """Parse `at_least` and `at_most` from `node`. If `is_fraction`, each must be from 0 to 1."""
    if not isinstance(node.value, dict) or all(limit is None for limit in node.value.values()):
        raise node.make_expected_error(
            'bounds, such as {"at_most": 0.5} or {"at_least": 0.1, "at_most": 0.5}'
        )
    node.check_keys(["at_least", "at_most"])
    value_type = Number(0, 1) if is_fraction else Number(-int(MAX_MAGNITUDE), int(MAX_MAGNITUDE))
    limits = (node.get_child("at_least"), -inf), (node.get_child("at_most"), inf)
    bounds = Bounds(
        *(limit.validate(value_type) if limit.is_present else default for limit, default in limits)
    )
    if bounds.low > bounds.high:
        raise node.make_error(f"at_least ({bounds.low:.12g}) must not exceed at_most ({bounds.high:.12g})")
    return bounds


class Measure(NamedTuple):
    label: str
    # The arguments are a run that has ended, and its state at the displayed epoch.
    compute: Callable[[History, TrainingState], float | None]
    is_fraction: bool = False
    needs_test_set: bool = False
    classification_label: str | None = None  # Replaces `label` for a classification problem.


def compute_state_scores(history: History, state: TrainingState) -> tuple[float | None, float | None]:
    """Return the training score and the test score at `state`: accuracy for classification, or else R²."""
    return compute_scores(history.experiment.problem, compute_outputs(history.experiment, state.weights))


def compute_max_output(history: History, state: TrainingState) -> float:
    return float(np.abs(compute_outputs(history.experiment, state.weights)).max())


def get_test_error(history: History, state: TrainingState) -> float | None:
    return None if history.test_errors is None else float(history.test_errors[state.epoch])


MEASURES = {
    # This is the run's length, not the displayed epoch, so seeking backward cannot meet an epoch limit.
    "epochs": Measure("Epochs", lambda history, _: history.latest.epoch),
    "error": Measure("E", lambda _, state: float(state.error[0])),
    "test_error": Measure("Test error", get_test_error, needs_test_set=True),
    "score": Measure(
        "Training score",
        lambda *run: compute_state_scores(*run)[0],
        is_fraction=True,
        classification_label="Training accuracy",
    ),
    "test_score": Measure(
        "Test score",
        lambda *run: compute_state_scores(*run)[1],
        is_fraction=True,
        needs_test_set=True,
        classification_label="Test accuracy",
    ),
    "output_size": Measure("Size of the largest output", compute_max_output),
}
