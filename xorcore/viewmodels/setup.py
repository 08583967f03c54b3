"""The setup: the page's view of an experiment, with everything that is constant between epochs."""

from collections.abc import Sequence
from typing import Any, Literal, TypedDict

import numpy as np

from ..errors import format_message
from ..experiment import SETTINGS, Experiment
from ..experiment.config_builder import get_live_settings
from ..experiment.examples import load_examples
from ..experiment.experiment import get_example_settings
from ..formatting import format_count
from ..problems.fields import get_fields
from ..problems.problem import Problem
from ..teaching.scores import is_classification
from ..teaching.task_description import describe_task
from .source import EditedRow, Source, to_source


class SettingState(TypedDict):
    value: Any  # It is None for a table, for weights and for changes.
    text: str
    is_explicit: bool
    derived: bool
    unused_reason: str | None  # It explains why the setting has no effect, if that is so.


class FieldView(TypedDict):
    """A column of the user's table, which may be encoded as several inputs or targets."""

    name: str
    columns: list[int]  # These index the inputs or the targets.
    # There is a label for each one-hot column, or the false and true labels of a single binary column. It is
    # empty for a numeric column.
    words: list[str]


class TableView(TypedDict):
    input_names: list[str]
    target_names: list[str]
    input_fields: list[FieldView]
    target_fields: list[FieldView]
    false_value: float
    inputs: list[list[float]]
    targets: list[list[float]]
    test_mask: list[bool]
    thresholds: list[float | None]  # Each binary target has a threshold between false and true.
    input_ranges: list[list[float]]
    target_ranges: list[list[float]]
    is_truth_table: bool
    is_classification: bool
    is_one_hot: bool


class ChangeMarker(TypedDict):
    epoch: int
    text: str


class Setup(TypedDict):
    example: str | None
    edited: bool
    task_description: str
    source: Source
    settings: dict[str, SettingState]
    live_settings: Sequence[str]  # These settings can change during training.
    names: list[list[str]]  # These are the names of each layer's units, starting with the inputs.
    has_bias: bool
    is_perceptron: bool
    table: TableView
    goal: float
    max_epochs: int
    changes: list[ChangeMarker]


def describe_setup(experiment: Experiment, edited: EditedRow | None = None) -> Setup:
    """Return the setup of `experiment`. If `edited` is given, the table holds only that row."""
    values = experiment.values
    return {
        "example": experiment.example,
        "edited": is_edited(experiment),
        "task_description": describe_task(experiment.problem),
        "source": edited.source if edited else to_source(experiment),
        "settings": {key: describe_setting(experiment, key) for key in SETTINGS},
        "live_settings": get_live_settings(values),
        "names": experiment.unit_names,
        "has_bias": experiment.has_bias,
        "is_perceptron": experiment.network.is_perceptron,
        "table": describe_table(experiment.problem, [edited.row] if edited else slice(None)),
        "goal": values["max_error"],
        "max_epochs": values["max_epochs"],
        "changes": [
            {"epoch": change["epoch"] - 1, "text": describe_change(change)} for change in values["changes"]
        ],
    }


def is_edited(experiment: Experiment) -> bool:
    """Return whether `experiment` differs from the example that it is based on.

    The encoding is ignored, unless the example has a note, which may quote its numbers.
    """
    example = get_example_settings(experiment.example)
    if any(
        experiment.explicit_settings.get(key) != example.get(key) for key in SETTINGS.keys() - {"encoding"}
    ):
        return True
    has_note = experiment.example is not None and "note" in load_examples()[experiment.example]
    return has_note and experiment.values["encoding"] != example.get("encoding", "unipolar")


def describe_table(problem: Problem, rows: list[int] | slice) -> TableView:
    return {
        "input_names": problem.table["input_names"],
        "target_names": problem.table["target_names"],
        "input_fields": describe_fields(problem, "inputs"),
        "target_fields": describe_fields(problem, "targets"),
        "false_value": problem.false_value,
        "inputs": problem.inputs[rows].tolist(),
        "targets": problem.raw_targets[rows].tolist(),
        "test_mask": problem.test_mask.tolist(),
        "thresholds": [None if np.isnan(threshold) else threshold for threshold in problem.thresholds],
        "input_ranges": problem.input_range.tolist(),
        "target_ranges": problem.unscale_outputs(np.array(problem.target_range)).T.tolist(),
        "is_truth_table": problem.is_truth_table,
        "is_classification": is_classification(problem),
        "is_one_hot": problem.is_one_hot,
    }


def describe_fields(problem: Problem, side: Literal["inputs", "targets"]) -> list[FieldView]:
    return [
        FieldView(name=field.name, columns=field.columns, words=field.words)
        for field in get_fields(problem.table, side)
    ]


def describe_setting(experiment: Experiment, key: str) -> SettingState:
    setting, value = SETTINGS[key], experiment.get_value(key)
    is_inline = setting.value_type.describe_control() or isinstance(value, str)
    return {
        "value": value if is_inline else None,
        "text": setting.value_type.serialize(value) if is_inline else "",
        "is_explicit": key in experiment.explicit_settings,
        "derived": key in experiment.derived,
        "unused_reason": format_message(setting.precondition.reason, "page")
        if setting.precondition and not setting.is_applicable(experiment.values)
        else None,
    }


def describe_change(change: dict[str, Any]) -> str:
    symbols = {"learning_rate": "η", "momentum": "α"}
    labels = [f"{symbol} = {change[key]:g}" for key, symbol in symbols.items() if key in change]
    if "weights" in change:
        labels.append("weights typed")
    if row_offset := change.get("row", 1) - 1:
        labels.append(f"{format_count(row_offset, 'row')} into the next")
    return ", ".join(labels)
