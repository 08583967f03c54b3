"""Suggest goal conditions to a lesson's author, based on the current run."""

from collections.abc import Iterator, Sequence
from math import ceil, floor, isfinite, log10
from typing import TYPE_CHECKING

from ..engine.stopping import Outcome
from ..engine.training_state import TrainingState
from ..experiment import SETTINGS
from ..formatting import format_count
from ..history import History
from .drafts import Document
from .goal_checking import (
    FINISHED_TEXT,
    SOLVED_TEXT,
    UNSOLVED_TEXT,
    check_multiruns,
    check_settings,
    compute_multirun_measures,
    filter_stage_multiruns,
    find_disallowed_changes,
    get_measure_label,
)
from .lesson import Stage
from .measures import MEASURES

if TYPE_CHECKING:
    from ..multirun import Multirun


def suggest_conditions(
    stage: Stage, history: History, state: TrainingState, multiruns: Sequence[Multirun]
) -> Iterator[Document]:
    """Yield conditions for `stage` in the file's format. Measures are included once the run has ended."""
    yield {"solved": not history.has_ended or history.outcome == Outcome.SOLVED}
    yield {"finished": True}
    for name, measure in MEASURES.items() if history.has_ended else ():
        value = measure.compute(history, state)
        if value is not None and isfinite(value):
            yield {name: make_rounded_bound(value, at_least=measure.is_fraction)}
    for key in find_disallowed_changes(stage._replace(controls=[]), history.experiment):
        if SETTINGS[key].value_type.describe_control():
            yield {"settings": {key: history.experiment.get_value(key)}}
    for multirun in filter_stage_multiruns(stage, multiruns)[-1:]:
        runs = {"runs": {"at_least": multirun.runs}}
        yield {"crowd": runs}
        if solved_fraction := compute_multirun_measures(multirun)["solved"]:
            yield {"crowd": runs | {"solved": make_rounded_bound(solved_fraction, at_least=True)}}
    for question in suggest_questions(stage):
        yield {"answers": [question]}


def make_rounded_bound(value: float, at_least: bool) -> dict[str, float]:
    """Return a bound with two significant digits that `value` meets. It is a lower bound if `at_least`."""
    if value > 1e-300:
        power = floor(log10(value)) - 1
        mantissa = (floor if at_least else ceil)(value / 10.0**power)
        # The division has a rounding error, so try the neighbouring mantissas too.
        candidates = [float(f"{mantissa + step}e{power}") for step in (-1, 0, 1)]
        value = (
            max(n for n in candidates if n <= value) if at_least else min(n for n in candidates if n >= value)
        )
    return {"at_least" if at_least else "at_most": value}


def suggest_questions(stage: Stage) -> Iterator[dict[str, str]]:
    """Yield questions about the first row's update: the first output, then the deltas and a weight."""
    *_, (source, *_), (output, *_) = names = stage.experiment.unit_names
    yield {"label": f"The output of {output}, for row 1", "value": "output", "unit": output}
    for unit in [output, source] if len(names) > 2 else [output]:
        yield {"label": f"δ of {unit}, for row 1", "value": "delta", "unit": unit}
    label = f"The weight from {source} to {output}, after row 1"
    yield {"label": label, "value": "new_weight", "unit": output, "from": source}


def add_condition(goal: Document, condition: Document) -> Document:
    """Return `goal` with `condition` added. Settings and answers are merged, and other keys are replaced."""
    ((key, value),) = condition.items()
    if key == "settings":
        value = (goal.get(key) or {}) | value
    elif key == "answers":
        existing = goal.get(key) or []
        value = [*existing, *(question for question in value if question not in existing)]
    return goal | {key: value}


def describe_condition(stage: Stage, key: str) -> str:
    """Return the display text of the condition that the stage's goal has under `key`."""
    goal = stage.goal
    if key in goal.measures:
        bounds = goal.measures[key].describe(MEASURES[key].is_fraction)
        return f"{get_measure_label(key, stage.experiment.problem)}: {bounds}"
    match key:
        case "solved":
            return SOLVED_TEXT if goal.solved else UNSOLVED_TEXT
        case "finished":
            return FINISHED_TEXT
        case "settings":
            return "; ".join(condition.text for condition in check_settings(goal.settings, stage.experiment))
        case "crowd":
            return "; ".join(condition.text for condition in check_multiruns(stage, []))
        case "compare":
            return f"It compares multiple runs of {format_count(len(goal.compare), 'variant')}"
        case "answers":
            return "Works out: " + "; ".join(question.label for question in goal.questions)
        case "sheet":
            return "Works through a homework sheet of their own"
        case "exercise":
            return f"Writes the function: {goal.exercise}"
    return key
