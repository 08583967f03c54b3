"""A lesson and its stages as the page shows them."""

from typing import TypedDict

from ..lessons import Lesson, Stage
from ..lessons.controls import list_displayed_controls
from ..lessons.fingerprints import compute_checksum, compute_fingerprint
from ..lessons.lesson import Prediction
from ..lessons.links import pack_lesson
from ..teaching.steps.update import DeltaSign


class StageView(TypedDict):
    title: str
    text: list[str]
    predict: Prediction | None
    task: str  # It is empty if the stage is only to be read.
    controls: list[str]
    panel: str | None
    diagnosis: bool
    questions: list[str]  # There is a label for each number that the student must calculate.
    requires_training: bool  # This is true if the goal needs a finished run.
    has_multirun: bool
    has_sheet: bool
    hint: list[str]
    after: list[str]
    fingerprint: str  # For a custom lesson, it is the key under which the stage's completion is stored.


class LessonView(TypedDict):
    id: str
    title: str
    summary: str
    source: str
    delta: DeltaSign
    stages: list[StageView]
    packed: str | None  # This is a custom lesson encoded for a link, if it fits in one.
    checksum: str  # It distinguishes two lessons that have the same id.


def describe_lesson(lesson: Lesson, is_custom: bool) -> LessonView:
    stages = [describe_stage(stage, is_custom) for stage in lesson.stages]
    return LessonView(
        id=lesson.id,
        title=lesson.title,
        summary=lesson.summary,
        source=lesson.source,
        delta=lesson.delta,
        stages=stages,
        packed=pack_lesson(lesson) if is_custom else None,
        checksum=compute_checksum(lesson.source),
    )


def describe_stage(stage: Stage, is_custom: bool) -> StageView:
    return {
        "title": stage.title,
        "text": stage.text,
        "predict": stage.predict,
        "task": stage.task,
        "controls": list_displayed_controls(stage),
        "panel": stage.panel,
        "diagnosis": stage.diagnosis,
        "questions": [question.label for question in stage.goal.questions],
        "requires_training": stage.goal.finished and stage.experiment.config.max_epochs > 0,
        "has_multirun": bool(stage.goal.crowd),
        "has_sheet": stage.goal.sheet,
        "hint": stage.hint,
        "after": stage.after,
        "fingerprint": compute_fingerprint(stage) if is_custom else "",
    }
