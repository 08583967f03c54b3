"""List the lessons that a site offers: the built-in JSON files in this package, or an instructor's files."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import NotRequired, TypedDict

from ..errors import InputError
from .lesson import Lesson, read_lesson

MAX_LESSONS = 40
# fmt: off
BUILT_IN_IDS = (
    "one-neuron", "hidden-layer", "biases",  # What a network can compute.
    "perceptron", "one-update", "downhill", "rate-and-momentum",  # How it learns.
    "luck", "bipolar-trap", "optimisers", "vanishing-gradients", "overfitting",  # How training fails.
    "write-it-yourself",
)
# fmt: on


class LessonSummary(TypedDict):
    id: str
    title: str
    summary: str
    source: NotRequired[str]


@cache
def load_built_in_lessons() -> dict[str, str]:
    """Return the source of each built-in lesson, keyed by id, in teaching order."""
    return {
        lesson_id: Path(__file__).with_name(f"{lesson_id}.json").read_text("utf-8")
        for lesson_id in BUILT_IN_IDS
    }


def list_lessons(selected: Sequence[Lesson] | None = None) -> list[LessonSummary]:
    """Return a summary of each `selected` lesson, or of each built-in lesson if `selected` is None.

    The summary of a built-in lesson omits its source, which is downloaded later with the Python package.
    """
    lessons = [*map(read_lesson, load_built_in_lessons().values())] if selected is None else selected
    if len(lessons) > MAX_LESSONS:
        raise InputError(f"A site can have at most {MAX_LESSONS} lessons, but {len(lessons)} were given.")
    for first, second in combinations(lessons, 2):
        if first.id == second.id:
            raise InputError(
                f"Two lessons have the id {first.id}: “{first.title}” and “{second.title}”. "
                "Progress is stored by id, so each id must be unique."
            )
    summaries = [
        LessonSummary(id=lesson.id, title=lesson.title, summary=lesson.summary) for lesson in lessons
    ]
    for entry, lesson in zip(summaries, lessons, strict=True):
        if lesson.source != load_built_in_lessons().get(lesson.id):
            entry["source"] = lesson.source
    return summaries
