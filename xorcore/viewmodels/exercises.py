"""A coding exercise as the page shows it."""

from typing import TypedDict

from ..teaching.exercises import build_template


class ExerciseView(TypedDict):
    name: str
    form: str  # The function's source, with blanks for the student to fill in.


def describe_exercise(name: str) -> ExerciseView:
    return {"name": name, "form": build_template(name)}
