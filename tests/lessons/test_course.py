"""Test that the list of built-in lessons matches the lesson files."""

from pathlib import Path

from xorcore.lessons import library, load_built_in_lessons, read_lesson


def test_each_lesson_file_is_in_the_course_under_its_own_id():
    files = {path.stem for path in Path(library.__file__).parent.iterdir() if path.suffix == ".json"}
    assert files == load_built_in_lessons().keys()
    assert [read_lesson(source).id for source in load_built_in_lessons().values()] == list(
        load_built_in_lessons()
    )
