"""Operations for lessons. Each request includes the lesson's source, so it survives a worker restart."""

from collections.abc import Sequence

from ..experiment.settings import find_differing_keys
from ..lessons import load_built_in_lessons, read_lesson
from ..lessons.goal_checking import StageStatus, check_stage
from ..lessons.links import unpack_lesson
from ..viewmodels.lessons import LessonView, describe_lesson
from .registry import operation
from .session import RunChange, Session


@operation
def get_lesson(session: Session, id: str = "", source: str | None = None) -> LessonView:
    """Return the lesson whose text is `source`, or else the built-in lesson with this `id`."""
    return describe_lesson(
        read_lesson(load_built_in_lessons()[id] if source is None else source), is_custom=not id
    )


@operation
def read_link(session: Session, packed: str) -> LessonView:
    return {**describe_lesson(unpack_lesson(packed), is_custom=False), "packed": packed}


@operation
def open_stage(session: Session, source: str, stage: int) -> RunChange:
    lesson_stage = read_lesson(source).stages[stage]
    # Reuse the current history if the stage opens part-way through the same experiment.
    is_trained = lesson_stage.at > 0 and not find_differing_keys(
        session.experiment.values, lesson_stage.experiment.values
    )
    history = session.history if is_trained else None
    return RunChange(history.experiment if history else lesson_stage.experiment, lesson_stage.at, history)


@operation
def check_goal(session: Session, source: str, stage: int, answer_texts: Sequence[str] = ()) -> StageStatus:
    lesson_stage = read_lesson(source).stages[stage]
    return check_stage(lesson_stage, session.history, session.snapshot.state, session.multiruns, answer_texts)
