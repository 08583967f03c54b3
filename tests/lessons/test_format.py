"""Test that an invalid lesson file gets one error message that gives the location."""

import json
from pathlib import Path

import pytest

from tests.published_files import parse_opening
from xorcore.errors import InputError
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.viewmodels.catalogue import build_initial_page_data

SAMPLE = (Path(__file__).parent / "format-1.json").read_text("utf-8")


def make_source_with_value(path, value):
    lesson = node = json.loads(SAMPLE)
    *parent_path, last_key = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in parent_path:
        node = node[key]
    node[last_key] = value
    return json.dumps(lesson)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", 3, "at format: it must be 1 or 2, the formats that this version of XOR Lab reads, not 3."),
        ("id", "week 3", "at id: it must be 1 to 40 letters"),
        ("title", None, "at title: it is missing"),
        ("titel", "x", "'titel' is not a valid key here. Use any of: format, id, title"),
        ("experiment.hidden", [99], "at experiment: hidden cannot be [99]"),
        ("stages", [], "at stages: it must be a list of 1 to 12 stages"),
        ("stages.1", "text", "at stage 2: it must be an object"),
        ("stages.1.start.bias", "yes", "at stage 2 → start: bias cannot be 'yes'"),
        ("stages.0.text.1", 7, "at stage 1 → text → paragraph 2: it must be text"),
        (
            "stages.0.predict.answer",
            0,
            "at stage 1 → predict → answer: it must be a whole number from 1 to 2",
        ),
        ("stages.0.controls.0", "max_error", "at stage 1 → control 1: a student may not change max_error"),
        ("stages.0.controls.0", "goal_for", "at stage 1 → control 1: a student may not change goal_for"),
        ("stages.0.controls.0", "data", "at stage 1 → control 1: a student may not change data"),
        ("stages.0.goal", {}, "at stage 1 → goal: it must be an object with at least one condition"),
        ("stages.0.goal.epochs", 200, 'at stage 1 → goal → epochs: it must be bounds, such as {"at_most"'),
        ("stages.0.goal.score.at_least", 90, "score → at_least: it must be a number from 0 to 1, not 90."),
        (
            "stages.0.goal.error.at_least",
            1,
            "at stage 1 → goal → error: at_least (1) must not exceed at_most (0.1).",
        ),
        ("stages.0.goal.settings.bias", "none", "settings: 'bias' is not in this stage's controls"),
        ("stages.1.goal.test_score", {"at_least": 1}, "test_score: the experiment has no test set"),
        ("stages.1.goal.answers.2.unit", "h1", "goal → answer 3 → unit: it must be one of y, not 'h1'."),
        ("stages.1.goal.answers.0.row", 5, "answer 1 → row: it must be a whole number from 1 to 4"),
        ("stages.2.goal.crowd", None, "at stage 3 → goal → compare: it compares multiple runs"),
    ],
)
def test_error_message_gives_the_json_path(path, value, message):
    with pytest.raises(InputError) as error_info:
        read_lesson(make_source_with_value(path, value))
    assert message in str(error_info.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"format": 1,,}', "not valid JSON at line 2, column 13"),
        ('{"hidden": [2]}', 'a lesson is a JSON object with a list of "stages"'),
        ('{"stages": [{"text": "A", "task": "B", "text": "C"}]}', "The key 'text' appears twice in one"),
        ("[]", "a lesson is a JSON object"),
        pytest.param(" " * 1_000_001, "too long", id="long"),
    ],
)
def test_text_that_is_not_a_lesson_is_rejected(text, message):
    with pytest.raises(InputError) as error_info:
        read_lesson(text)
    assert message in str(error_info.value)


def iter_paths(value, parent_path=""):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, node in children:
        yield f"{parent_path}{key}"
        yield from iter_paths(node, f"{parent_path}{key}.")


@pytest.mark.parametrize("value", [None, True, -1, float("nan"), "", "x", [], [[]], {}, {"x": {}}], ids=repr)
def test_any_value_at_any_path_is_accepted_or_gets_a_one_line_error(value):
    messages = []
    for path in iter_paths(json.loads(SAMPLE)):
        try:
            read_lesson(make_source_with_value(path, value))
        except InputError as error:
            messages.append(str(error))
    assert messages
    assert [message for message in messages if "\n" in message or not message.endswith(".")] == []


@pytest.mark.host_only
def test_initial_page_data_lists_built_in_lessons_without_their_source():
    content = build_initial_page_data()
    assert [lesson["id"] for lesson in content["lessons"]] == list(load_built_in_lessons())
    assert all(lesson.keys() == {"id", "title", "summary"} for lesson in content["lessons"])
    assert not content["opens_on_lesson"]


@pytest.mark.host_only
def test_the_command_publishes_an_instructors_lessons(command, built_site, tmp_path):
    lesson_path, site = tmp_path / "mine.json", tmp_path / "site"
    lesson_path.write_text(SAMPLE, "utf-8-sig")
    assert command("site", site, "--lesson", lesson_path, "biases").status == 0
    script = (site / "opening.js").read_text("utf-8")
    content = parse_opening(script)["opening"]
    assert [(lesson["id"], lesson.get("source")) for lesson in content["lessons"]] == [
        ("every-part", SAMPLE),
        ("biases", None),
    ]
    assert (content["opens_on_lesson"], content["setup"]["settings"]["data"]["text"]) == (True, "blobs")

    status, _, stderr = command("site", site, "--lesson", lesson_path, lesson_path)
    assert (status, "the id every-part: “Every part of format 1” and “Every" in stderr) == (2, True)
    lesson_path.write_text(make_source_with_value("title", 3), "utf-8")
    status, _, stderr = command("site", site, "--lesson", lesson_path)
    assert (status, f"{lesson_path}: The lesson has an error at title" in stderr) == (2, True)
    assert (site / "opening.js").read_text("utf-8") == script


@pytest.mark.host_only
def test_the_lesson_in_the_docs_opens():
    docs = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    assert read_lesson(docs.split("```json")[1].split("```")[0]).id == "nand"
    assert [name for name in load_built_in_lessons() if f"`{name}`" not in docs] == []
