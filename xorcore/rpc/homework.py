"""Operations for the Practice and Homework panels, and for a lesson's sheet.

Only `open_sheet` changes the current run.
"""

from collections.abc import Generator, Sequence
from functools import lru_cache
from typing import NotRequired, TypedDict

from ..experiment import Experiment
from ..homework import grading
from ..homework.files import FILE_WRITERS, render_json
from ..homework.generation import Homework, get_default_experiment
from ..homework.roster import read_roster
from ..homework.seeds import (
    generate_seed,
    parse_seed,
)
from ..lessons import read_lesson
from ..teaching.steps import WorkedUpdate
from ..teaching.steps.update import DeltaSign
from ..viewmodels.homework import ExportProgress, SetDescription, SheetView, describe_set, describe_sheet
from .registry import operation
from .session import Job, RunChange, Session


class SheetId(TypedDict):
    """Identifies a student's sheet for the default experiment or, with `source`, for a lesson's `stage`."""

    student: str
    delta: DeltaSign
    source: NotRequired[str]
    stage: NotRequired[int]


# This is cached because the next exercise, or an edited class list, needs the same object.
get_homework = lru_cache(maxsize=2)(Homework)


@lru_cache(maxsize=2)  # Each keystroke sends a request for the same sheet.
def generate_student_sheet(
    experiment: Experiment, delta: DeltaSign, student: str
) -> tuple[Homework, WorkedUpdate]:
    homework = get_homework(experiment, delta)
    return homework, homework.build_worked_update(homework.generate_batch([student]))


def resolve_sheet(sheet_id: SheetId) -> tuple[Homework, WorkedUpdate]:
    if "source" not in sheet_id:
        return generate_student_sheet(get_default_experiment(), sheet_id["delta"], sheet_id["student"])
    lesson = read_lesson(sheet_id["source"])
    return generate_student_sheet(
        lesson.stages[sheet_id["stage"]].experiment, lesson.delta, sheet_id["student"]
    )


@operation
def get_sheet(session: Session, sheet_id: SheetId) -> SheetView:
    return describe_sheet(*resolve_sheet(sheet_id))


@operation
def grade_sheet(session: Session, sheet_id: SheetId, answer_texts: Sequence[str]) -> list[grading.Grade]:
    homework, worked = resolve_sheet(sheet_id)
    return grading.grade_update(worked, homework.answer_specs, answer_texts)


@operation
def open_sheet(session: Session, sheet_id: SheetId) -> RunChange:
    """Open the experiment of the sheet `sheet_id`, so that the page can show its worked solution."""
    return RunChange(resolve_sheet(sheet_id)[1].experiment)


@operation
def create_seed(session: Session) -> str:
    return generate_seed()


def create_homework(current_experiment: Experiment, from_page: bool, seed: str, delta: DeltaSign) -> Homework:
    return get_homework(
        current_experiment if from_page else get_default_experiment(), delta, parse_seed(seed)
    )


@operation
def preview_homework(
    session: Session, students: str, from_page: bool, seed: str, delta: DeltaSign
) -> SetDescription:
    """Return how the class list `students` was parsed, and the rules that its sheets will state."""
    roster, homework = read_roster(students), create_homework(session.experiment, from_page, seed, delta)
    return describe_set(homework, roster)


@operation
def export_file(
    session: Session, name: str, students: str, from_page: bool, seed: str, delta: DeltaSign
) -> Job[ExportProgress]:
    """Start a job that renders the homework file called `name` for the class list `students`."""
    homework, ids = (
        create_homework(session.experiment, from_page, seed, delta),
        read_roster(students).students,
    )

    def run_steps() -> Generator[ExportProgress, None, ExportProgress]:
        chunks = []
        for chunk in {**FILE_WRITERS, "homework.json": render_json}[name](
            homework, homework.generate_sheets(ids)
        ):
            chunks.append(chunk)
            yield {"progress": len(chunks) / (len(ids) + 2), "text": None}
        return {"progress": 1, "text": "".join(chunks)}

    return Job(run_steps(), lambda progress: progress)
