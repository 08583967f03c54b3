"""The operation that returns a coding exercise. The student's code runs only in the sandbox, never here."""

from ..lessons import read_lesson
from ..viewmodels.exercises import ExerciseView, describe_exercise
from .registry import operation
from .session import Session


@operation
def get_exercise(session: Session, source: str, stage: int) -> ExerciseView | None:
    name = read_lesson(source).stages[stage].goal.exercise
    return describe_exercise(name) if name else None
