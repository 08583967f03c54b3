"""Read and edit a draft: the JSON document of a lesson that is being written and may not be valid yet."""

import json
from typing import Any

from ..errors import InputError
from ..experiment import SETTINGS, Experiment
from ..experiment.serialization import from_object, to_object
from ..experiment.settings import find_differing_keys
from .json_nodes import JsonNode
from .lesson import Stage, apply_lesson_limits, read_stage

Document = dict[str, Any]
# These keys of a stage do not affect whether its goal can be met.
PRESENTATION_KEYS = {"title", "text", "predict", "task", "panel", "diagnosis", "hint", "after"}


def serialize_draft(document: Document) -> str:
    """Return `document` as JSON with one key on each line, for editing by hand."""

    def format_object(fields: Document, indent: str) -> str:
        lines = [f'{indent}  "{key}": {format_value(key, value)}' for key, value in fields.items()]
        return f"{indent}{{\n" + ",\n".join(lines) + f"\n{indent}}}"

    def format_value(key: str, value: Any) -> str:
        if key == "stages":
            return "[\n" + ",\n".join(format_object(stage, "    ") for stage in value) + "\n  ]"
        return json.dumps(value, ensure_ascii=False)

    return format_object(dict(sorted(document.items(), key=lambda pair: pair[0] == "stages")), "") + "\n"


def get_base_experiment(document: Document) -> Experiment:
    return from_object(document.get("experiment") or {}).experiment


def apply_stage_start(document: Document, stage_index: int, experiment: Experiment) -> Document:
    """Return a copy of `document` in which the stage at `stage_index` starts from `experiment`.

    If `stage_index` equals the number of stages, a stage is appended.
    """
    stages = list(document["stages"])
    if stage_index == len(stages):
        stages.append({"title": f"Stage {stage_index + 1}"})
    if len(stages) == 1:
        document = document | {"experiment": to_object(experiment)}
    start = compute_start_edits(get_base_experiment(document), experiment)
    stages[stage_index] = {key: value for key, value in stages[stage_index].items() if key != "start"}
    stages[stage_index] |= {"start": start} if start else {}
    return document | {"stages": stages}


def compute_start_edits(base: Experiment, experiment: Experiment) -> dict[str, Any]:
    """Return the edits that turn `base` into `experiment`, as the `start` of a stage.

    They are the explicit settings that differ, and any default that a lesson would derive differently.
    """
    edits = {
        key: experiment.explicit_settings.get(key)
        for key in find_differing_keys(experiment.explicit_settings, base.explicit_settings)
    }
    for _ in SETTINGS:
        mismatched_keys = find_differing_keys(
            apply_lesson_limits(base.apply_edits(edits)).values, experiment.values
        )
        if not mismatched_keys:
            return edits
        # Add one key at a time, because other defaults may derive from it, as max_error does from goal_for.
        key = "goal_for" if "goal_for" in mismatched_keys else mismatched_keys[0]
        edits[key] = experiment.get_value(key)
    raise InputError(
        "This experiment cannot be derived from the lesson's experiment. Put it in a separate lesson."
    )


def read_stage_without_text(document: Document, stage: Document, base: Experiment) -> Stage:
    """Parse the draft `stage` with placeholder text, so that it can be checked before its text is written."""
    placeholders = dict.fromkeys(("title", "task" if stage.get("goal") else "text"), "…")
    logic_fields = {key: value for key, value in stage.items() if key not in PRESENTATION_KEYS}
    return read_stage(
        JsonNode(logic_fields | placeholders, ("stage",)), base, document.get("delta") or "minus"
    )


def read_stage_without_goal(document: Document, stage: Document, base: Experiment) -> Stage:
    """Parse the start and controls of the draft `stage`, ignoring its goal, which may be invalid."""
    return read_stage_without_text(document, stage | {"goal": None}, base)
