"""Test the SCORM package in a mock course that runs the scorm-again runtime."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.course import open_in_frame
from tests.browser.lesson_steps import (
    SAMPLES,
    complete_lesson,
    complete_stage,
    expect_stage,
    extract_scorm_package,
    press_lesson_button,
)
from tests.browser.scorm_course import launch_in_course
from tests.browser.steps import wait_until
from tests.browser.storage_steps import read_database
from xorcore.lessons import load_built_in_lessons
from xorcore.lessons.lesson import MAX_ID_LENGTH, MAX_STAGES
from xorcore.lessons.library import MAX_LESSONS


@pytest.fixture(scope="module")
def package(built_site, tmp_path_factory):
    return extract_scorm_package(
        tmp_path_factory.mktemp("scorm"),
        load_built_in_lessons()["one-neuron"],
        load_built_in_lessons()["biases"],
    )


@pytest.fixture
def launch(new_page, host, package):
    """Return `launch(cmi, launch_mode)`, which returns (course page, lab frame) with empty storage."""

    def launch_package(cmi, launch_mode="nested frame", directory=package):
        course = new_page(1320, 800)
        return course, launch_in_course(course, host(directory), cmi, launch_mode)

    return launch_package


def get_committed_data(course):
    assert course.evaluate("rejectedCalls") == []
    return course.evaluate("committed")


def get_grade(course):
    core = get_committed_data(course)["core"]
    return core["lesson_status"], core["score"]["raw"]


def get_stage_indices(course):
    return {
        name: stage for name, stage, *_ in json.loads(get_committed_data(course)["suspend_data"])["lessons"]
    }


@pytest.mark.parametrize("launch_mode", ["nested frame", "pop-up"])
def test_progress_is_committed_incrementally_and_resumed(launch, launch_mode):
    course, lab = launch({}, launch_mode)
    assert get_grade(course) == ("incomplete", "")
    complete_lesson(lab, "one-neuron")
    wait_until(course, lambda: get_grade(course), ("incomplete", "50"))
    press_lesson_button(lab, "Next lesson")
    complete_stage(lab, "biases", 0)
    press_lesson_button(lab, "Continue")
    expect_stage(lab, "Give it back")
    wait_until(course, lambda: get_stage_indices(course).get("biases"), 1)
    last_commit = get_committed_data(course)  # This simulates a browser crash.
    assert (last_commit["core"]["exit"], read_database(lab)) == ("suspend", {})
    lab.goto("about:blank")
    calls = course.evaluate("calls")
    assert (calls.count("LMSInitialize"), calls.count("LMSFinish"), calls[-1]) == (1, 1, "LMSFinish")

    core = {key: last_commit["core"][key] for key in ("lesson_location", "lesson_status", "score")}
    saved = {key: last_commit[key] for key in ("suspend_data", "objectives")}
    course, lab = launch({**saved, "core": {**core, "entry": "resume"}}, launch_mode)
    complete_lesson(lab, "biases", first_stage=1)
    wait_until(course, lambda: get_grade(course), ("completed", "100"))
    assert [(goal["id"], goal["status"]) for goal in get_committed_data(course)["objectives"].values()] == [
        ("one-neuron", "completed"),
        ("biases", "completed"),
    ]


def test_unloading_during_an_unconfirmed_save_commits_progress_and_finishes_last(new_page, host, package):
    course = new_page(1320, 800)
    course.route("**/imsmanifest.xml", lambda route: None)  # The request never completes.
    lab = launch_in_course(course, host(package), {})
    press_lesson_button(lab, "A straight line")
    lab.goto("about:blank")
    assert course.evaluate("calls")[-1] == "LMSFinish"
    assert get_stage_indices(course) == {"one-neuron": 0}


def test_stored_suspend_data_of_format_1_still_resumes(launch, tmp_path):
    stored = (SAMPLES / "progress-1.txt").read_text("utf-8")
    cmi = {"suspend_data": stored, "core": {"lesson_location": "bipolar-trap"}}
    course, lab = launch(cmi, directory=extract_scorm_package(tmp_path))
    expect_stage(lab, "The derivative alone")
    assert get_grade(course) == ("incomplete", "8")  # One of the 13 lessons is complete.


@pytest.mark.parametrize(
    ("core", "expected"),
    [
        ({"lesson_status": "passed", "score": {"raw": "80"}}, ("passed", "80")),
        ({"lesson_status": "browsed", "credit": "no-credit"}, ("browsed", "")),
    ],
)
def test_a_grade_is_never_lowered_or_set_in_no_credit_mode(launch, core, expected):
    course, _ = launch({"suspend_data": (SAMPLES / "progress-1.txt").read_text("utf-8"), "core": core})
    assert get_grade(course) == expected


def test_the_largest_course_fits_in_suspend_data(launch, tmp_path):
    ids = [str(number).rjust(MAX_ID_LENGTH, "x") for number in range(MAX_LESSONS)]
    stage = {"title": "Train", "task": "Train.", "goal": {"solved": True}}
    lesson = {"format": 1, "title": "Long", "experiment": {}, "stages": [stage] * MAX_STAGES}
    entries = [
        [name, MAX_STAGES - 1, MAX_STAGES - 1, False, "7" * MAX_STAGES, 2**MAX_STAGES - 1] for name in ids
    ]
    directory = extract_scorm_package(tmp_path, *(json.dumps(lesson | {"id": name}) for name in ids))
    course, _ = launch({"suspend_data": json.dumps({"format": 1, "lessons": entries})}, directory=directory)
    data = get_committed_data(course)["suspend_data"]
    assert json.loads(data)["lessons"] == entries
    assert len(data) <= 4096


def test_progress_of_unlisted_lessons_is_preserved_completed_ones_first(launch):
    listed = ["one-neuron", 0, 0, False, ""]
    unlisted = [[str(index).rjust(MAX_ID_LENGTH, "x"), 0, 1, index % 2 == 0, "0"] for index in range(69)]
    unlisted[0][4] *= 12
    suspend_data = json.dumps({"format": 1, "lessons": unlisted}, separators=(",", ":"))
    assert len(suspend_data) + len(json.dumps(listed)) > 4096 >= len(suspend_data)
    course, lab = launch({"suspend_data": suspend_data})
    expect_stage(lab, "A neuron draws a line")
    wait_until(course, lambda: "one-neuron" in get_stage_indices(course))
    assert json.loads(get_committed_data(course)["suspend_data"])["lessons"] == [
        unlisted[0],
        *unlisted[2:],
        listed,
    ]
    assert get_grade(course) == ("incomplete", "")


def test_a_failed_commit_shows_a_warning(launch):
    course, lab = launch({})
    expect_stage(lab, "A neuron draws a line")
    course.evaluate("() => { API.LMSCommit = () => 'false' }")
    press_lesson_button(lab, "A straight line")
    expect(lab.get_by_role("alert")).to_contain_text("Your course has not saved")


def test_a_missing_scorm_api_is_reported_and_lessons_still_work(new_page, host, package):
    lab = open_in_frame(new_page(), host(), f'src="{host(package).url}"')
    expect(lab.get_by_role("alert")).to_contain_text("cannot reach your course")
    complete_stage(lab, "one-neuron", 0)


@pytest.mark.parametrize(
    ("completed_count", "stored_grade", "expected"),
    [
        (5, ("incomplete", "56"), ("incomplete", "56")),
        (8, ("incomplete", "56"), ("incomplete", "62")),
        (9, ("completed", "100"), ("completed", "100")),
    ],
)
def test_every_lesson_counts_and_adding_lessons_does_not_lower_the_grade(
    launch, built_site, tmp_path, completed_count, stored_grade, expected
):
    entries = [[name, 0, 3, True, ""] for name in list(load_built_in_lessons())[:completed_count]]
    core = {"lesson_status": stored_grade[0], "score": {"raw": stored_grade[1]}}
    stored = {"suspend_data": json.dumps({"format": 1, "lessons": entries}), "core": core}
    course, lab = launch(stored, directory=extract_scorm_package(tmp_path))
    expect(lab.get_by_text(f"{completed_count} of 13 complete")).to_be_visible()
    wait_until(course, lambda: get_grade(course), expected)


@pytest.mark.allows_errors("Failed to load resource")
def test_a_missing_lesson_chunk_is_reported_and_grading_works_after_a_retry(new_page, host, package):
    course, site = new_page(1320, 800), host(package)
    site.faults["chunk-course"] = "missing"
    lab = launch_in_course(course, site, {})
    expect(lab.get_by_role("alert")).to_contain_text("is missing from the site")
    site.faults.clear()
    lab.get_by_role("button", name="Try again").click()
    complete_lesson(lab, "one-neuron")
    wait_until(course, lambda: get_grade(course), ("incomplete", "50"))
