"""Test lessons on the built page."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.lesson_steps import (
    SAMPLES,
    apply_solution,
    complete_lesson,
    complete_stage,
    expect_stage,
    locate_lesson_panel,
    locate_outcome,
    press_lesson_button,
)
from tests.browser.steps import BLOCK_STORAGE, find_axe_violations, locate_button, train_until_solved
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.publish import write_site
from xorcore.viewmodels.catalogue import build_initial_page_data

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
CUSTOM_LESSON = {
    "format": 1,
    "id": "one-neuron",
    "title": MARKUP,
    "experiment": {"data": "or", "hidden": []},
    "stages": [
        {"title": "Mine", "text": f"**{MARKUP}** `{MARKUP}`", "task": MARKUP, "goal": {"solved": True}}
    ],
}


def open_lesson_list(page):
    locate_button(page, "Lessons").click()
    expect(locate_lesson_panel(page)).to_contain_text("One neuron learns AND")


def pick_lesson_file(page, text):
    file = {"name": "mine.json", "mimeType": "application/json", "buffer": text.encode("utf-8-sig")}
    locate_lesson_panel(page).locator("input[type=file]").set_input_files(file)


def test_every_lesson_can_be_completed_and_no_goal_is_initially_met(lab):
    page = lab()
    expect(locate_lesson_panel(page)).to_have_count(0)
    open_lesson_list(page)
    press_lesson_button(page, "One neuron learns AND")
    for lesson_number, lesson in enumerate(load_built_in_lessons(), 1):
        complete_lesson(page, lesson)
        press_lesson_button(
            page, "Next lesson" if lesson_number < len(load_built_in_lessons()) else "Back to the list"
        )
    expect(locate_lesson_panel(page)).to_contain_text(
        f"{len(load_built_in_lessons())} of {len(load_built_in_lessons())} complete"
    )


def test_stage_prediction_and_settings_persist_after_reload(lab):
    page = lab("lesson=biases")
    complete_stage(page, "biases", 0)
    press_lesson_button(page, "Continue")
    press_lesson_button(page, "Negative")
    apply_solution(page, set={"bias": "frozen"})
    page.wait_for_url("**/*bias=frozen*")
    page.reload()
    expect_stage(page, "Give it back")
    expect(locate_lesson_panel(page).get_by_role("button", name="Negative")).to_have_attribute(
        "aria-pressed", "true"
    )
    expect(locate_lesson_panel(page).get_by_label("Biases", exact=True)).to_have_value("frozen")


def test_stored_progress_in_format_1_is_loaded(new_page, site_url):
    page = new_page()
    stored = json.dumps((SAMPLES / "progress-1.txt").read_text("utf-8"))
    page.add_init_script(f"localStorage.setItem('xor-lab progress', {stored})")
    page.goto(site_url)
    open_lesson_list(page)
    expect(locate_lesson_panel(page)).to_contain_text(f"1 of {len(load_built_in_lessons())} complete")
    press_lesson_button(page, "The bipolar trap")
    expect_stage(page, "The derivative alone")
    expect(locate_lesson_panel(page).get_by_role("button", pressed=True)).to_have_text(
        "No, the outputs stay at 0"
    )


@pytest.mark.parametrize(
    "script",
    [
        BLOCK_STORAGE,
        """localStorage.setItem('xor-lab progress', '{"format":1,"lessons":[["biases",-1,"x"],7]}')""",
    ],
    ids=["blocked", "damaged"],
)
def test_a_lesson_can_be_completed_with_blocked_or_corrupt_storage(new_page, site_url, script):
    page = new_page()
    page.add_init_script(script)
    page.goto(site_url + "#lesson=biases")
    complete_lesson(page, "biases")


def test_a_relaxed_error_goal_does_not_pass_the_stage_and_can_be_reset(lab):
    page = lab("data=and&hidden=none&seed=2&max_epochs=3000&max_error=0.2&lesson=one-neuron")
    press_lesson_button(page, "A straight line")
    train_until_solved(page)
    expect(locate_lesson_panel(page)).to_contain_text("differs from the lesson’s in: Error goal.")
    expect(locate_outcome(page)).to_have_count(0)
    press_lesson_button(page, "Back to the lesson’s experiment")
    expect(locate_lesson_panel(page).get_by_role("list", name="Goal")).to_be_visible()
    apply_solution(page, train=True)
    expect(locate_outcome(page)).to_contain_text("As you predicted")


def test_a_lesson_file_escapes_html_and_has_separate_progress(lab):
    page = lab("lesson=no-such")
    expect(page.get_by_role("alert")).to_contain_text("There is no lesson “no-such” here")
    pick_lesson_file(
        page,
        json.dumps(CUSTOM_LESSON | {"stages": [{**CUSTOM_LESSON["stages"][0], "goal": {"solved": "yes"}}]}),
    )
    expect(locate_lesson_panel(page).get_by_role("alert")).to_contain_text(
        "at stage 1 → goal → solved: it must be true or"
    )
    pick_lesson_file(page, json.dumps(CUSTOM_LESSON))
    expect_stage(page, "Mine")
    assert locate_lesson_panel(page).inner_text().count(MARKUP) == 4
    expect(locate_lesson_panel(page).locator("img, script")).to_have_count(0)
    apply_solution(page, train=True)
    expect(locate_outcome(page)).to_contain_text("Lesson complete")
    page.reload()
    expect_stage(page, "Mine")
    press_lesson_button(page, "All lessons")
    expect(locate_lesson_panel(page).get_by_role("button", name="Complete:")).to_contain_text("Your file")


def test_a_published_single_file_opens_its_lesson_in_a_sandbox(new_page, host, tmp_path):
    write_site(
        tmp_path / "lab.html",
        "html",
        build_initial_page_data(lessons=[read_lesson(json.dumps(CUSTOM_LESSON))]),
    )
    site = host(tmp_path)
    site.pages["index.html"] = """<script>
            receivedMessages = [];
            onmessage = ({data}) => data.lesson && receivedMessages.push(data);
        </script>
        <iframe sandbox="allow-scripts" src="lab.html" width="1200" height="700"></iframe>"""
    page = new_page()
    page.goto(site.url)
    frame = page.frames[1]
    expect_stage(frame, "Mine")
    apply_solution(frame, train=True)
    expect(locate_outcome(frame)).to_contain_text("Lesson complete")
    press_lesson_button(frame, "Back to the list")
    expect(locate_lesson_panel(frame)).to_contain_text("1 of 1 complete")
    assert page.evaluate("receivedMessages") == [{"xorlab": "lesson-complete", "lesson": "one-neuron"}]


@pytest.mark.parametrize(("width", "height", "scheme"), [(1280, 720, "light"), (360, 740, "dark")])
def test_a_lesson_fits_the_viewport_and_is_accessible(lab, width, height, scheme):
    page = lab("", width, height, color_scheme=scheme)

    def assert_accessible_layout():
        assert find_axe_violations(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    open_lesson_list(page)
    assert_accessible_layout()
    press_lesson_button(page, "One update by hand")
    complete_stage(page, "one-update", 0)
    assert_accessible_layout()
    press_lesson_button(page, "All lessons")
    press_lesson_button(page, "What biases are for")
    complete_stage(page, "biases", 0)
    if width > 900:
        for region in (".network-figure", ".truth-table", ".plane-figure", ".timeline"):
            expect(page.locator(region)).to_be_in_viewport(ratio=1)
    else:
        expect(page.locator(".network-figure")).to_be_in_viewport()
        page.get_by_role("button", name="Goal met: read on").click()
    expect(locate_lesson_panel(page).get_by_role("button", name="Continue")).to_be_in_viewport()
    assert_accessible_layout()
