"""Lessons: JSON files of stages, each with a goal that is checked against the student's run."""

from .lesson import Lesson, Stage, read_lesson
from .library import list_lessons, load_built_in_lessons

__all__ = ["Lesson", "Stage", "list_lessons", "load_built_in_lessons", "read_lesson"]
