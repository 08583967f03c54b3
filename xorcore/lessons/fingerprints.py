"""The fingerprint of a lesson stage, by which a stored draft records that its author has met the goal.

A fingerprint is a stored format: if it changes, saved drafts lose their "goal met" marks. It is the CRC-32,
as eight hexadecimal digits, of this ASCII text:

    (SETTINGS, AT, CONTROLS, GOAL)

SETTINGS is the value of every setting, in the order of `Experiment.values`. AT is the stage's epoch, and
CONTROLS is its sorted list of controls. Numbers, strings, lists and dicts are written as Python literals,
with non-ASCII characters escaped. A goal, a question and bounds are written with the templates below, whose
tags belong to the format and do not follow the names of classes or fields.
"""

from typing import Any
from zlib import crc32

from .goals import Goal
from .lesson import Stage
from .measures import Bounds
from .questions import Question

GOAL_TEMPLATE = (
    "Goal(settings={}, finished={}, solved={}, measures={}, questions={}, crowd={}, compare={}, "
    "exercise={}, sheet={})"
)
QUESTION_TEMPLATE = (
    "Question(asked=Asked(label={}, quantity={}, layer={}, unit={}, source={}, within={}), row={}, delta={})"
)
BOUNDS_TEMPLATE = "Bounds(low={}, high={})"


def compute_fingerprint(stage: Stage) -> str:
    """Return a checksum of the experiment, epoch, controls and goal of `stage`.

    It does not depend on the stage's position in the lesson, or on any text except its questions' labels.
    """
    # The settings are plain data and may include a large table, so they are serialised in one call.
    settings, controls = ascii(stage.experiment.values), ascii(sorted(stage.controls))
    return compute_checksum(f"({settings}, {stage.at}, {controls}, {serialize_goal(stage.goal)})")


def compute_checksum(text: str) -> str:
    """Return the CRC-32 of `text` as eight hexadecimal digits."""
    return f"{crc32(text.encode(errors='backslashreplace')):08x}"


def serialize_goal(goal: Goal) -> str:
    return fill_template(
        GOAL_TEMPLATE,
        goal.settings,
        goal.finished,
        goal.solved,
        goal.measures,
        goal.questions,
        goal.crowd,
        goal.compare,
        goal.exercise,
        goal.sheet,
    )


def serialize_value(value: Any) -> str:
    """Return `value`, which is part of a goal, in the fingerprint's text format."""
    match value:
        case Bounds():
            return fill_template(BOUNDS_TEMPLATE, value.low, value.high)
        case Question(spec=spec):
            spec_fields = spec.label, spec.quantity, spec.layer, spec.unit, spec.source, spec.tolerance
            return fill_template(QUESTION_TEMPLATE, *spec_fields, value.row, value.delta)
        case dict():
            return "{" + ", ".join(f"{key!a}: {serialize_value(item)}" for key, item in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(serialize_value, value)) + "]"
    return ascii(value)


def fill_template(template: str, *values: Any) -> str:
    return template.format(*map(serialize_value, values))
