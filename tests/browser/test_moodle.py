"""Test that grades persist despite Moodle's failure modes, and that warnings are visible."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.lesson_steps import (
    apply_solution,
    expect_stage,
    extract_scorm_package,
    locate_lesson_panel,
    locate_outcome,
    press_lesson_button,
)
from tests.browser.moodle import Moodle
from tests.browser.my_code_steps import locate_editor
from tests.browser.steps import locate_button, open_link, show_panel, wait_for_python, wait_until
from tests.browser.storage_steps import read_database
from tests.homework.test_grading import make_lesson_source
from xorcore.lessons import load_built_in_lessons

pytestmark = pytest.mark.allows_errors("Failed to load resource")

FULL_CREDIT = ("completed", "100"), {"first": "completed", "second": "completed"}
INTERIM_GRADE = ("passed", "99.999999")


def build_short_lesson(name):
    stage = {"title": name, "task": "Train.", "goal": {"finished": True}}
    return json.dumps(
        {"format": 1, "id": name, "title": name, "experiment": {"max_epochs": 1}, "stages": [stage]}
    )


@pytest.fixture(scope="module")
def package(built_site, tmp_path_factory):
    return extract_scorm_package(
        tmp_path_factory.mktemp("moodle"), build_short_lesson("first"), build_short_lesson("second")
    )


@pytest.fixture
def moodle(host, package):
    return Moodle(host(package))


def finish_lesson(lab, name):
    expect_stage(lab, name)
    apply_solution(lab, train=True)
    expect(locate_outcome(lab)).to_contain_text("Lesson complete")


def advance_to_last_lesson(moodle, lab):
    finish_lesson(lab, "first")
    press_lesson_button(lab, "Next lesson")
    expect_stage(lab, "second")
    wait_until_saved(moodle, lab, ("incomplete", "50"))


def locate_save_warning(lab):
    return lab.get_by_role("alert").filter(has_text="has not saved")


def list_backup_owners(page):
    """Return the id of the student of each backup that the browser holds."""
    return [owner for owner, name in read_database(page) if name.startswith(("attempt ", "new attempt "))]


def wait_until_saved(moodle, lab, expected_grade):
    """Wait until the course holds `expected_grade`, and a score has been resent."""
    if expected_grade[1]:
        wait_until(lab, lambda: count_score_commits(moodle, expected_grade[1]), 2)
    wait_until(lab, moodle.get_grade, expected_grade)
    expect(locate_save_warning(lab)).to_have_count(0)


def count_score_commits(moodle, score):
    return sum(changed.get("cmi.core.score.raw") == score for changed in moodle.commits)


def read_suspend_data(moodle):
    return {name: rest for name, *rest in json.loads(moodle.tracks["ada"]["cmi.suspend_data"])["lessons"]}


def get_grade_and_objectives(moodle):
    return moodle.get_grade(), moodle.get_objectives()


def test_preview_mode_is_reported_and_does_not_affect_the_grade(moodle, new_page):
    page = new_page()
    lab = moodle.launch(page, preview=True)
    expect(lab.get_by_role("alert")).to_contain_text("This is a preview, so it is not graded")
    finish_lesson(lab, "first")
    press_lesson_button(lab, "Close lessons")
    expect(lab.get_by_role("alert")).to_be_in_viewport()
    moodle.close_lab(page)
    assert get_grade_and_objectives(moodle) == (("browsed", None), {})

    lab = moodle.launch(page)
    press_lesson_button(lab, "Next lesson")
    expect(lab.get_by_role("alert")).to_have_count(0)
    assert moodle.get_grade() == ("incomplete", "50")
    finish_lesson(lab, "second")
    wait_until_saved(moodle, lab, FULL_CREDIT[0])
    press_lesson_button(lab, "All lessons")
    press_lesson_button(lab, "first")
    wait_until(page, lambda: moodle.tracks["ada"]["cmi.core.lesson_location"], "first")

    for preview, word in [(False, "review"), (True, "preview")]:
        lab = moodle.launch(page, preview=preview)
        expect(lab.get_by_role("alert")).to_contain_text(f"This is a {word}, so it is not graded")
        moodle.close_lab(page)
        assert get_grade_and_objectives(moodle) == FULL_CREDIT


@pytest.mark.parametrize("fault", ["offline", "cut off", "503"])
def test_a_failed_commit_is_retried_automatically_with_a_warning_until_it_succeeds(moodle, new_page, fault):
    def set_fault(is_on):
        page.context.set_offline(is_on and fault == "offline")
        moodle.is_disconnected = is_on and fault == "cut off"
        moodle.status = 503 if is_on and fault == "503" else 200

    page = new_page(has_touch=fault == "offline")
    lab = moodle.launch(page, height=1500)
    advance_to_last_lesson(moodle, lab)
    set_fault(True)
    finish_lesson(lab, "second")
    expect(locate_save_warning(lab)).to_be_in_viewport(ratio=1)
    press_lesson_button(lab, "Close lessons")
    expect(locate_save_warning(lab)).to_be_in_viewport(ratio=1)
    assert moodle.get_grade() == ("incomplete", "50")
    set_fault(False)
    expect(locate_save_warning(lab)).to_have_count(0)
    assert get_grade_and_objectives(moodle) == FULL_CREDIT
    assert json.loads(moodle.tracks["ada"]["cmi.suspend_data"])["lessons"][1][3] is True


def test_a_partial_retry_leaves_an_interim_grade_that_the_next_launch_corrects(moodle, new_page):
    page = new_page()
    lab = moodle.launch(page)
    advance_to_last_lesson(moodle, lab)
    moodle.statuses, moodle.status = [503, 200], 503
    finish_lesson(lab, "second")
    wait_until(page, moodle.get_grade, INTERIM_GRADE)
    expect(locate_save_warning(lab)).to_be_visible()
    moodle.close_lab(page)
    assert moodle.get_grade() == INTERIM_GRADE
    moodle.status = 200
    lab = moodle.launch(new_page())  # This simulates another computer.
    wait_until(lab, lambda: get_grade_and_objectives(moodle), FULL_CREDIT)


@pytest.mark.parametrize("closes_at_once", [False, True])
def test_one_connection_reset_does_not_lose_the_grade(moodle, new_page, closes_at_once):
    page = new_page()
    lab = moodle.launch(page)
    advance_to_last_lesson(moodle, lab)
    reset_commits = []

    def should_reset(changed):
        if reset_commits or changed.get("cmi.core.score.raw") != "100":
            return False
        reset_commits.append(changed)
        return True

    moodle.should_reset = should_reset
    if closes_at_once:  # the resend's timer never fires
        lab.evaluate("{ const real = setTimeout; setTimeout = (f, ms) => (ms >= 1000 ? 0 : real(f, ms)); } 0")
    finish_lesson(lab, "second")
    wait_until(page, lambda: len(reset_commits), 1)
    if closes_at_once:
        assert moodle.get_grade() == ("incomplete", "50")
        moodle.close_lab(page)
        # A closing page's two commits may arrive in either order.
        assert count_score_commits(moodle, "100") == 1
        assert moodle.get_grade() in (FULL_CREDIT[0], INTERIM_GRADE)
    else:
        wait_until(page, lambda: get_grade_and_objectives(moodle), FULL_CREDIT)
    wait_until(page, lambda: read_suspend_data(moodle)["second"][2], True)


def test_the_backup_is_retained_until_a_launch_confirms_the_values(moodle, new_page):
    page = new_page()
    lab = moodle.launch(page)
    advance_to_last_lesson(moodle, lab)
    moodle.should_reset = lambda changed: True
    finish_lesson(lab, "second")
    lab.goto(moodle.host.url)  # The player returns values that its server has not stored.
    expect(locate_outcome(lab)).to_contain_text("Lesson complete")
    moodle.close_lab(page)
    assert moodle.get_grade() == ("incomplete", "50")

    moodle.should_reset = lambda changed: False
    moodle.launch(page)
    wait_until(page, lambda: get_grade_and_objectives(moodle), FULL_CREDIT)
    assert list_backup_owners(page) == ["ada"]
    moodle.close_lab(page)
    moodle.launch(page)
    wait_until(page, lambda: list_backup_owners(page), [])


def test_finishing_resends_progress_but_no_interim_grade(moodle, new_page):
    page = new_page()
    lab = moodle.launch(page)
    advance_to_last_lesson(moodle, lab)
    press_lesson_button(lab, "All lessons")
    press_lesson_button(lab, "first")
    # Commits are sequential, so this one follows the confirmation of the resend.
    wait_until(page, lambda: moodle.tracks["ada"]["cmi.core.lesson_location"], "first")
    moodle.commits.clear()
    moodle.close_lab(page)
    assert {name for changed in moodle.commits for name in changed} - {"cmi.core.session_time"} == {
        "cmi.suspend_data"
    }


def test_an_attempt_started_on_another_computer_ignores_the_local_backup(moodle, new_page):
    page = new_page()
    advance_to_last_lesson(moodle, moodle.launch(page))
    page.goto("about:blank")
    moodle.start_attempt()
    expect_stage(moodle.launch(new_page()), "first")
    lab = moodle.launch(page)
    expect_stage(lab, "first")
    expect(locate_outcome(lab)).to_have_count(0)
    assert moodle.get_grade() == ("incomplete", None)


def test_sheet_answers_persist_after_a_login_but_not_into_a_new_attempt(built_site, host, tmp_path, new_page):
    moodle, page = (
        Moodle(host(extract_scorm_package(tmp_path, make_lesson_source({"sheet": True}, hidden=[2])))),
        new_page(),
    )
    moodle.launch(page).locator(".worksheet-answer input").first.fill("0.25")
    expect(moodle.launch(page).locator(".worksheet-answer input").first).to_have_value("0.25")
    page.goto("about:blank")
    moodle.start_attempt()
    expect(moodle.launch(page).locator(".worksheet-answer input").first).to_have_value("")


def test_programs_and_answers_are_scoped_to_the_student_after_a_login(moodle, new_page):
    page = new_page(1400, 900)

    def launch(student, panel):
        return moodle.launch(page, student, width=1300, height=760, fragment=f"#example=xor&panel={panel}")

    lab = launch("ada", "mycode")
    locate_editor(lab).fill("print('ada')")
    expect(locate_button(lab, "Clear my work")).to_have_count(0)
    show_panel(lab, "Practice")
    lab.locator(".worksheet-answer input").first.fill("0.25")

    lab = launch("bob", "practice")
    expect(lab.locator(".worksheet-answer input").first).to_have_value("")
    show_panel(lab, "My code")
    expect(locate_editor(lab)).to_contain_text("Paste your program here")

    lab = launch("ada", "practice")
    expect(lab.locator(".worksheet-answer input").first).to_have_value("0.25")
    show_panel(lab, "My code")
    expect(locate_editor(lab)).to_have_text("print('ada')")


def test_a_legacy_unsent_grade_is_sent_and_a_legacy_unscoped_program_is_hidden(moodle, new_page):
    page = new_page(1400, 900)
    first, second = ([name, 0, 1, True, ""] for name in ("first", "second"))
    moodle.tracks["ada"]["cmi.suspend_data"] = json.dumps({"format": 1, "lessons": [first]})
    key = json.dumps([urlsplit(moodle.host.url).path, "ada", True], separators=(",", ":"))
    items = {
        f"xor-lab unsent {key}": json.dumps({"format": 1, "lessons": [first, second]}),
        "xor-lab my code": "print('whose?')",
    }
    page.goto(moodle.host.url + "notices.txt")
    page.evaluate("items => Object.assign(localStorage, items)", items)
    lab = moodle.launch(page, "bob", width=1300, height=760, fragment="#panel=mycode", login=False)
    expect(locate_editor(lab)).to_contain_text("Paste your program here")
    wait_until(page, lambda: page.evaluate("localStorage.length"), 0)
    assert moodle.get_grade("bob") == ("incomplete", None)

    moodle.launch(page)
    wait_until(page, lambda: get_grade_and_objectives(moodle), FULL_CREDIT)
    page.goto(moodle.host.url + "#example=xor&panel=mycode")
    expect(locate_editor(page)).to_have_text("print('whose?')")


def test_the_homework_panel_is_unavailable_in_a_scorm_launch(built_site, host, tmp_path, new_page):
    lesson = json.loads(build_short_lesson("first"))
    lesson["stages"][0]["panel"] = "homework"
    moodle, page = Moodle(host(extract_scorm_package(tmp_path, json.dumps(lesson)))), new_page(1400, 900)
    lab = moodle.launch(page, width=1300, height=760, fragment="#panel=homework")
    expect(locate_lesson_panel(lab).get_by_role("list", name="Goal")).to_be_visible()
    expect(locate_lesson_panel(lab).get_by_role("button", name="Show")).to_have_count(0)
    expect(lab.locator("#panel")).to_have_count(0)
    show_panel(lab, "Practice")
    expect(locate_button(lab, "Homework")).to_have_count(0)
    locate_button(lab, "Share").click()
    lab.get_by_text("Embed it in a course page").click()
    expect(lab.get_by_title("Preview of the embed")).to_be_visible()
    expect(lab.get_by_text("Publish your own copy")).to_have_count(0)
    locate_button(lab, "Close").click()
    open_link(lab, "#example=xor&panels=homework")
    expect(lab.get_by_role("alert")).to_contain_text("panels cannot be “homework”")
    expect(lab.locator(".homework")).to_have_count(0)


@pytest.mark.parametrize("next_action", ["relaunch", "reload of the frame", "new attempt"])
def test_unsent_progress_is_restored_only_for_the_same_student_and_attempt(moodle, new_page, next_action):
    page = new_page()
    lab = moodle.launch(page)
    advance_to_last_lesson(moodle, lab)
    moodle.status = 503
    finish_lesson(lab, "second")
    expect(locate_save_warning(lab)).to_be_visible()
    moodle.close_lab(page)
    moodle.status = 200
    assert moodle.get_grade() == ("incomplete", "50")

    if next_action == "reload of the frame":
        lab.goto(moodle.host.url)
    else:
        other_student_lab = moodle.launch(page, "bob")
        expect_stage(other_student_lab, "first")
        wait_until(other_student_lab, lambda: moodle.get_grade("bob"), ("incomplete", None))
        assert (moodle.get_grade("bob"), moodle.get_objectives("bob")) == (("incomplete", None), {})
        if next_action == "new attempt":
            moodle.start_attempt()
        lab = moodle.launch(page)
    expect_stage(lab, "first" if next_action == "new attempt" else "second")
    expected = (("incomplete", None), {}) if next_action == "new attempt" else FULL_CREDIT
    wait_until(lab, lambda: get_grade_and_objectives(moodle), expected)


def test_a_commit_from_a_hidden_tab_is_treated_as_unconfirmed(moodle, new_page):
    moodle.status, page = 503, new_page()
    page.add_init_script("Object.defineProperty(document, 'hidden', {get: () => !top.isSeen})")
    lab = moodle.launch(page)
    expect(locate_save_warning(lab)).to_be_visible()
    moodle.status = 200
    page.evaluate("isSeen = true")
    wait_until_saved(moodle, lab, ("incomplete", None))


def test_no_backup_is_stored_for_a_student_without_an_id(moodle, new_page):
    moodle.status = 503
    lab = moodle.launch(new_page(), student="")
    expect(locate_save_warning(lab)).to_be_visible()
    assert list_backup_owners(lab) == []
    press_lesson_button(lab, "All lessons")
    expect(locate_button(lab, "Clear my work")).to_be_visible()


def test_the_embed_preview_makes_no_scorm_calls_and_stores_no_progress(moodle, new_page):
    page = new_page(1400, 900)
    lab = moodle.launch(page, width=1300, height=760)
    expect_stage(lab, "first")
    wait_until_saved(moodle, lab, ("incomplete", None))
    page.evaluate("called.length = 0")
    locate_button(lab, "Share").click()
    lab.get_by_text("Embed it in a course page").click()
    preview = lab.get_by_title("Preview of the embed").element_handle().content_frame()
    finish_lesson(preview, "first")
    expect(preview.get_by_role("alert")).to_have_count(0)
    preview.goto("about:blank")
    assert page.evaluate("called") == []
    assert [owner for owner, _ in read_database(lab)] == ["ada"]


@pytest.mark.parametrize(("height", "has_touch"), [(500, False), (1600, True)])
def test_the_goal_notice_is_visible_in_the_default_player_iframe(
    built_site, host, tmp_path, new_page, height, has_touch
):
    page = new_page(1366, 640, has_touch=has_touch)
    lab = Moodle(host(extract_scorm_package(tmp_path, load_built_in_lessons()["biases"]))).launch(
        page, width=714, height=height
    )
    wait_for_python(lab)
    goal_notice = lab.get_by_text("✓ Goal met", exact=True)
    reminder_button = locate_button(lab, "✓ Goal met: read on")
    press_lesson_button(lab, "(0, 0)")
    apply_solution(lab, train=True)
    expect(goal_notice).to_be_attached()
    # At any scroll position, the notice or the reminder button is in the viewport.
    for y in (2000, 0):
        for scroller in (page, lab):
            scroller.evaluate(f"scrollTo(0, {y})")
        if y:
            expect(reminder_button).to_be_in_viewport(ratio=1)
        else:
            page.set_viewport_size({"width": 1366, "height": 360})
            expect(goal_notice).not_to_be_in_viewport()
            expect(reminder_button).to_be_in_viewport(ratio=1)
    reminder_button.tap() if has_touch else reminder_button.click()
    expect(goal_notice).to_be_in_viewport(ratio=1)
    expect(reminder_button).to_have_count(0)
    press_lesson_button(lab, "Continue")
    expect_stage(lab, "Give it back")
    expect(locate_lesson_panel(lab).get_by_role("heading", level=3)).to_be_in_viewport()
