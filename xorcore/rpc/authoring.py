"""Operations for the lesson editor. The page holds the draft, and sends it with each request."""

import os

from ..errors import InputError
from ..formatting import parse_number
from ..lessons import read_lesson
from ..lessons.drafts import (
    Document,
    apply_stage_start,
    get_base_experiment,
    read_stage_without_goal,
    serialize_draft,
)
from ..lessons.lesson import FORMAT_VERSION, MAX_STAGES
from ..viewmodels.authoring import DraftReview, describe_draft
from ..viewmodels.lessons import LessonView, describe_lesson
from .registry import operation
from .session import RunChange, Session


@operation
def create_draft(session: Session) -> Document:
    """Return a blank draft. Its id is random, since progress is stored by id and a title may be corrected."""
    return {
        "format": FORMAT_VERSION,
        "id": f"lesson-{os.urandom(5).hex()}",
        "title": "My lesson",
        "stages": [],
    }


@operation
def open_draft(session: Session, source: str) -> Document:
    return read_lesson(source).document


@operation
def read_draft(session: Session, document: Document) -> LessonView:
    return describe_lesson(read_lesson(serialize_draft(document)), is_custom=True)


@operation
def parse_bound(session: Session, text: str) -> float:
    return parse_number(text)


@operation
def set_stage_start(session: Session, document: Document, stage: int | None = None) -> Document:
    """Return the draft `document` with the current experiment as the start of `stage`, or of a new stage."""
    stage_index = len(document["stages"]) if stage is None else stage
    if stage_index >= MAX_STAGES:
        raise InputError(f"A lesson can have at most {MAX_STAGES} stages. Continue in another lesson.")
    return apply_stage_start(document, stage_index, session.experiment)


@operation
def open_stage_start(session: Session, document: Document, stage: int) -> RunChange:
    draft_stage = read_stage_without_goal(document, document["stages"][stage], get_base_experiment(document))
    return RunChange(draft_stage.experiment, draft_stage.at)


@operation
def review_draft(session: Session, document: Document, stage: int | None = None) -> DraftReview:
    return describe_draft(document, stage, session.snapshot, session.multiruns)
