"""Parse and validate the goal of a lesson stage."""

from collections.abc import Collection
from typing import Any, NamedTuple

from ..experiment import SETTINGS, Experiment
from ..experiment.setting_types import Boolean, Choice, Number
from ..formatting import format_value
from ..homework.generation import Homework
from ..teaching.exercises import EXERCISES
from .json_nodes import JsonNode
from .measures import MEASURES, Bounds, read_bounds
from .questions import Question, read_question

MULTIRUN_MEASURES = {"runs": "runs", "solved": "solved", "median_epochs": "median epochs"}


class Goal(NamedTuple):
    """The conditions of a stage, all of which must hold at the same time."""

    settings: dict[str, Any]  # The required value or `Bounds` of each setting.
    finished: bool  # Whether the run must have ended.
    solved: bool | None
    measures: dict[str, Bounds]
    questions: list[Question]
    crowd: dict[str, Bounds]  # Bounds on MULTIRUN_MEASURES, named after the key in the lesson file.
    compare: list[dict[str, Any]]  # The settings of each required multirun.
    exercise: str | None = None  # The name of the function to write. A lesson never contains code.
    sheet: bool = False  # Whether each student completes an individual homework sheet.

    @property
    def is_multirun_only(self) -> bool:
        """Whether the goal depends only on multiruns, and not on the displayed run."""
        return bool(self.crowd) and not (self.finished or self.questions)


NO_GOAL = Goal({}, False, None, {}, [], {}, [{}])  # The goal of a reading-only stage.


def read_goal(node: JsonNode, experiment: Experiment, controls: Collection[str]) -> Goal:
    """Parse the goal in `node`, for a stage that starts from `experiment` and offers `controls`."""
    node.check_keys(
        ["settings", "finished", "solved", *MEASURES, "answers", "crowd", "compare", "exercise", "sheet"]
    )
    sheet, exercise = node.get_child("sheet"), node.get_child("exercise")
    has_sheet = sheet.is_present and sheet.validate(Boolean())
    if (has_sheet or exercise.is_present) and len(node.as_object()) > 1:
        key = "sheet" if has_sheet else "exercise"
        raise node.make_error(f"{key} must be the only condition, so put the others in a separate stage")
    if has_sheet:
        sheet.parse_with(lambda _: Homework(experiment))
        return NO_GOAL._replace(sheet=True)
    if exercise.is_present:
        return NO_GOAL._replace(exercise=exercise.validate(Choice(list(EXERCISES))))
    measures = {}
    for name, measure in MEASURES.items():
        if node.get_child(name).is_present:
            measures[name] = read_bounds(node.get_child(name), measure.is_fraction)
            if measure.needs_test_set and not experiment.problem.test_mask.any():
                raise node.get_child(name).make_error("the experiment has no test set. Give it a test_share")
    finished, solved = (
        flag.validate(Boolean()) if flag.is_present else None
        for flag in (node.get_child("finished"), node.get_child("solved"))
    )
    settings, crowd, compare = map(node.get_child, ("settings", "crowd", "compare"))
    if compare.is_present and not crowd.as_object():
        raise compare.make_error(
            "it compares multiple runs, so the goal needs a condition such as "
            '"crowd": {"runs": {"at_least": 100}}'
        )
    crowd.check_keys(MULTIRUN_MEASURES)
    goal = Goal(
        read_settings(settings, controls),
        bool(finished or solved is not None or measures),
        solved,
        measures,
        [read_question(item, experiment) for item in node.get_child("answers").as_list("answer", 0, 12)],
        {name: read_bounds(crowd.get_child(name), name == "solved") for name in crowd.as_object()},
        [read_settings(item, controls) for item in compare.as_list("variant", 2, 12)]
        if compare.is_present
        else [{}],
    )
    if not (goal.settings or goal.finished or goal.questions or goal.crowd):
        raise node.make_expected_error('an object with at least one condition, such as {"solved": true}')
    return goal


def read_settings(node: JsonNode, controls: Collection[str]) -> dict[str, Any]:
    """Parse the required value or bounds of each setting in `node`. Each must be one of `controls`."""
    expected_settings = {}
    for key, value in node.as_object().items():
        if key not in controls:
            raise node.make_error(
                f"{format_value(key)} is not in this stage's controls, so the student cannot change it"
            )
        if not SETTINGS[key].value_type.describe_control():
            raise node.make_error(f"a goal cannot constrain {key}. Use a condition on the run's result")
        is_range = isinstance(value, dict) and isinstance(SETTINGS[key].value_type, Number)
        expected_settings[key] = (
            read_bounds(node.get_child(key))
            if is_range
            else node.get_child(key).parse_with(SETTINGS[key].validate)
        )
    return expected_settings
