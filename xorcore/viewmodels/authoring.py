"""The review of a lesson draft that the lesson editor shows: its errors, and suggested goals."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypedDict

from ..errors import InputError
from ..experiment import SETTINGS, Experiment
from ..lessons import read_lesson
from ..lessons.controls import find_missing_controls
from ..lessons.drafts import (
    Document,
    get_base_experiment,
    read_stage_without_goal,
    read_stage_without_text,
    serialize_draft,
)
from ..lessons.fingerprints import compute_fingerprint
from ..lessons.goal_checking import check_stage
from ..lessons.goals import read_goal
from ..lessons.json_nodes import JsonNode
from ..lessons.lesson import CONTROLLABLE_KEYS
from ..lessons.suggestions import add_condition, describe_condition, suggest_conditions
from .snapshot import RunSnapshot

if TYPE_CHECKING:
    from ..multirun import Multirun


class GoalSuggestion(TypedDict):
    """A suggested condition, with the goal and controls that the stage gets if it is chosen."""

    text: str
    goal: dict[str, Any]
    controls: list[str]


class StageReview(TypedDict):
    fingerprint: str  # It is empty if the stage is invalid.
    met: bool  # This is true if the displayed run meets the goal.
    conditions: dict[str, str]  # Each condition's description is stored under its key in the goal.


class DraftReview(TypedDict):
    error_message: str | None  # It explains why the draft is not a valid lesson.
    stages: list[StageReview]
    suggestions: list[GoalSuggestion]  # These apply to the open stage.
    # These are the labels of settings that differ from the open stage's, and that a student cannot control.
    mismatched_settings: list[str]
    missing_controls: list[str]  # A student needs these further controls to reproduce the displayed run.
    controllable_keys: list[str]


def describe_draft(
    document: Document, stage: int | None, snapshot: RunSnapshot, multiruns: Sequence[Multirun]
) -> DraftReview:
    """Review the draft `document` against `snapshot` and `multiruns`, and suggest goals for `stage`."""
    base = get_base_experiment(document)
    stages = [
        review_stage(document, stage_draft, base, snapshot, multiruns) for stage_draft in document["stages"]
    ]
    result = DraftReview(
        error_message=None,
        stages=stages,
        suggestions=[],
        mismatched_settings=[],
        missing_controls=[],
        controllable_keys=CONTROLLABLE_KEYS,
    )
    try:
        read_lesson(serialize_draft(document))
    except InputError as error:
        result["error_message"] = str(error)
    if stage is not None:
        with suppress(InputError):  # `error_message` already reports the error.
            draft = document["stages"][stage]
            missing = find_missing_controls(
                read_stage_without_goal(document, draft, base), snapshot.experiment
            )
            result["mismatched_settings"] = [
                SETTINGS[key].label for key in missing if key not in CONTROLLABLE_KEYS
            ]
            if not result["mismatched_settings"]:
                # The student must be able to change every setting that the author changed to get this run.
                result["missing_controls"] = missing
                controls = [*(draft.get("controls") or []), *missing]
                result["suggestions"] = list(
                    iter_goal_suggestions(document, draft | {"controls": controls}, base, snapshot, multiruns)
                )
    return result


def review_stage(
    document: Document,
    draft: Document,
    base: Experiment,
    snapshot: RunSnapshot,
    multiruns: Sequence[Multirun],
) -> StageReview:
    keys = [key for key, value in (draft.get("goal") or {}).items() if value is not None]
    try:
        stage = read_stage_without_text(document, draft, base)
    except InputError:
        return {"fingerprint": "", "met": False, "conditions": {key: key for key in keys}}
    is_met = check_stage(stage, snapshot.history, snapshot.state, multiruns).met
    if is_met and not stage.goal.is_multirun_only:
        is_met = not find_missing_controls(stage, snapshot.experiment)
    return {
        "fingerprint": compute_fingerprint(stage),
        "met": is_met,
        "conditions": {key: describe_condition(stage, key) for key in keys},
    }


def iter_goal_suggestions(
    document: Document,
    draft: Document,
    base: Experiment,
    snapshot: RunSnapshot,
    multiruns: Sequence[Multirun],
) -> Iterator[GoalSuggestion]:
    stage, current_goal = read_stage_without_goal(document, draft, base), draft.get("goal") or {}
    for condition in suggest_conditions(stage, snapshot.history, snapshot.state, multiruns):
        with suppress(InputError):  # `read_goal` rejects a condition that a goal may not contain.
            if (goal := add_condition(current_goal, condition)) != current_goal:
                read_goal(JsonNode(goal, ("goal",)), stage.experiment, stage.controls)
                single_goal = read_goal(JsonNode(condition, ("goal",)), stage.experiment, stage.controls)
                text = describe_condition(stage._replace(goal=single_goal), *condition)
                yield {"text": text, "goal": goal, "controls": stage.controls}
