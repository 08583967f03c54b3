"""Define the lesson format, and parse and validate lesson files."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ..errors import InputError
from ..experiment import SETTINGS, Experiment
from ..experiment.defaults import compute_epoch_limit
from ..experiment.experiment import GOAL_KEYS
from ..experiment.layer_activations import is_untrainable
from ..experiment.serialization import EPOCH_SETTING, from_object
from ..experiment.setting_types import Boolean, Choice, Integer, ValidationError, parse_json
from ..experiment.settings import GROUPS
from ..teaching.steps.update import DELTA_SIGNS, DeltaSign
from ..ui_config import PANELS
from .goals import NO_GOAL, Goal, read_goal
from .json_nodes import MAX_PARAGRAPH_LENGTH, JsonNode
from .migration import migrate_stage

FORMAT_VERSION = 2  # In format 2, text is Markdown and a stage may be reading-only.
# With these limits and MAX_LESSONS, a student's progress fits in SCORM's 4,096 characters.
MAX_ID_LENGTH, MAX_STAGES, MAX_OPTIONS = 40, 12, 8
MAX_FILE_LENGTH = 1_000_000
# Unless the backslash is doubled, JSON reads these TeX commands as escapes: \theta becomes a tab and "heta".
UNESCAPED_TEX_PATTERN = re.compile(r"(?<!\\)\\(?:[bf][a-z]+|t(?:heta|imes|ext|anh|au)|nabla|r(?:ight|ho))")

# A student who could change these could meet any goal by changing what it means.
FIXED_KEYS = {*GOAL_KEYS, *(setting.key for setting in GROUPS["Data"])} - {"features", "scale_inputs"}
CONTROLLABLE_KEYS = [key for key in SETTINGS if key not in FIXED_KEYS]


@dataclass(frozen=True)
class Prediction:
    question: str
    options: list[str]
    answer: int  # The zero-based index of the correct option.
    because: str


class Stage(NamedTuple):
    title: str
    text: list[str]
    experiment: Experiment
    at: int  # The epoch at which the stage opens, and to which its questions refer.
    predict: Prediction | None
    task: str  # Empty if the stage is reading-only.
    controls: list[str]  # The keys of the settings that the student may change.
    panel: str | None
    diagnosis: bool  # Whether the page may diagnose a failed run before the lesson explains it.
    goal: Goal
    hint: list[str]
    after: list[str]


class Lesson(NamedTuple):
    id: str
    title: str
    summary: str
    stages: list[Stage]
    source: str  # The text of the lesson file.
    delta: DeltaSign
    document: dict[
        str, Any
    ]  # `source`, parsed and migrated to FORMAT_VERSION. It is cached: do not mutate it.


@lru_cache(maxsize=16)  # The page sends the source with every goal check.
def read_lesson(source: str) -> Lesson:
    """Parse the text of a lesson file. Raise `InputError` with the location of the first error."""
    if len(source) > MAX_FILE_LENGTH:
        raise InputError(
            f"The lesson file is too long: it has {len(source):,} characters, "
            f"and the limit is {MAX_FILE_LENGTH:,}."
        )
    try:
        node = JsonNode(parse_json(source))
    except ValidationError as error:
        raise InputError(f"This is not a lesson file. {error}") from None
    if not isinstance(node.value, dict) or "stages" not in node.value:
        raise InputError('This is not a lesson file: a lesson is a JSON object with a list of "stages".')
    version = node.get_child("format")
    if type(version.value) is not int or not 1 <= version.value <= FORMAT_VERSION:
        raise version.make_expected_error(
            f"1 or {FORMAT_VERSION}, the formats that this version of XOR Lab reads"
        )
    if version.value > 1 and (tex := UNESCAPED_TEX_PATTERN.search(source)):
        line = source.count("\n", 0, tex.start()) + 1
        raise node.make_error(f"line {line} has {tex[0][:20]}. In JSON, write each backslash twice")
    if version.value == 1:
        stages = [migrate_stage(stage) for stage in node.get_child("stages").as_list("stage", 1, MAX_STAGES)]
        node = JsonNode(node.as_object() | {"format": FORMAT_VERSION, "stages": stages})
    node.check_keys(["format", "id", "title", "summary", "experiment", "delta", "stages"])
    id_node, summary = node.get_child("id"), node.get_child("summary")
    if not isinstance(id_node.value, str) or not re.fullmatch(
        rf"[\w-]{{1,{MAX_ID_LENGTH}}}", id_node.value, re.ASCII
    ):
        raise id_node.make_expected_error(
            f"1 to {MAX_ID_LENGTH} letters (a to z), digits, hyphens or underscores"
        )
    experiment = node.get_child("experiment").parse_with(from_object).experiment
    delta: Any = (
        node.get_child("delta").validate(Choice(list(DELTA_SIGNS)))
        if node.get_child("delta").is_present
        else "minus"
    )
    return Lesson(
        id_node.value,
        node.get_child("title").as_line(100),
        summary.as_line() if summary.is_present else "",
        [
            read_stage(stage, experiment, delta)
            for stage in node.get_child("stages").as_list("stage", 1, MAX_STAGES)
        ],
        source,
        delta,
        node.as_object(),
    )


def read_stage(node: JsonNode, base: Experiment, delta: DeltaSign) -> Stage:
    """Parse the stage in `node`, whose `start` edits `base`. `delta` is its questions' sign convention."""
    node.check_keys(["start" if key == "experiment" else key for key in Stage._fields])
    start, at, predict, panel, diagnosis = map(
        node.get_child, ("start", "at", "predict", "panel", "diagnosis")
    )
    edits = start.as_object()
    experiment = start.parse_with(lambda _: apply_lesson_limits(base.apply_edits(edits)))
    controls = list(
        dict.fromkeys(map(read_control, node.get_child("controls").as_list("control", 0, len(SETTINGS))))
    )
    is_reading_only = not node.get_child("task").is_present and not node.get_child("goal").is_present
    if is_reading_only and not node.get_child("text").as_paragraphs():
        raise node.make_error("it needs text to read, or a task and a goal")
    if not is_reading_only and not node.get_child("goal").is_present:
        raise node.make_error("its task needs a goal. A stage that is reading only has neither")
    goal = NO_GOAL if is_reading_only else read_goal(node.get_child("goal"), experiment, controls)
    return Stage(
        node.get_child("title").as_line(100),
        node.get_child("text").as_paragraphs(),
        experiment,
        at.validate(EPOCH_SETTING.value_type) if at.is_present else 0,
        read_prediction(predict) if predict.is_present else None,
        "" if is_reading_only else node.get_child("task").as_line(MAX_PARAGRAPH_LENGTH),
        controls,
        panel.validate(Choice(list(PANELS))) if panel.is_present else None,
        diagnosis.is_present and diagnosis.validate(Boolean()),
        goal._replace(questions=[question._replace(delta=delta) for question in goal.questions]),
        node.get_child("hint").as_paragraphs(),
        node.get_child("after").as_paragraphs(),
    )


def apply_lesson_limits(experiment: Experiment) -> Experiment:
    """Return `experiment` with the lesson format's defaults for `goal_for` and `max_epochs`.

    The stopping rule is part of the format, because lessons' goals were tuned to it. Unless the lesson sets
    them, the error goal applies to the total E, and the epoch limit depends on the number of rows.
    """
    epochs = 0 if is_untrainable(experiment.values) else compute_epoch_limit(len(experiment.problem.inputs))
    limits: dict[str, Any] = {"goal_for": "total", "max_epochs": epochs}
    edits = {key: value for key, value in limits.items() if experiment.derived.get(key, value) != value}
    return experiment.apply_live_edits(edits) if edits else experiment


def read_control(node: JsonNode) -> Any:
    if isinstance(node.value, str) and node.value in FIXED_KEYS:
        raise node.make_error(
            f"a student may not change {node.value}, since that would change what the goal means"
        )
    return node.validate(Choice(CONTROLLABLE_KEYS))


def read_prediction(node: JsonNode) -> Prediction:
    node.check_keys(["question", "options", "answer", "because"])
    options = [option.as_line() for option in node.get_child("options").as_list("option", 2, MAX_OPTIONS)]
    return Prediction(
        node.get_child("question").as_line(),
        options,
        node.get_child("answer").validate(Integer(1, len(options))) - 1,
        node.get_child("because").as_line(MAX_PARAGRAPH_LENGTH),
    )
