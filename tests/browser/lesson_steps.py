"""Actions that a student performs in a lesson. A `page` argument may also be a frame."""

import json
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import enter_text, select_max_speed
from xorcore.experiment import SETTINGS
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.publish import write_site
from xorcore.teaching.exercises import get_solution
from xorcore.viewmodels.catalogue import build_initial_page_data

SAMPLES = Path(__file__).parents[1] / "lessons"
SOLUTIONS = json.loads((SAMPLES / "solutions.json").read_text("utf-8"))


def extract_scorm_package(directory, *sources):
    package = write_site(
        directory / "lab.zip", "scorm", build_initial_page_data(lessons=[*map(read_lesson, sources)] or None)
    )
    with zipfile.ZipFile(package) as archive:
        archive.extractall(directory)
    return directory


def locate_lesson_panel(page):
    return page.locator("aside.lessons")


def press_lesson_button(page, name):
    """Press the lesson button `name`, with a tap if the browser has a touch screen."""
    button = locate_lesson_panel(page).get_by_role("button", name=name)
    button.tap() if page.evaluate("navigator.maxTouchPoints") else button.click()


def expect_stage(page, title):
    expect(locate_lesson_panel(page).get_by_role("heading", level=3)).to_have_text(title)


def locate_outcome(page):
    return locate_lesson_panel(page).get_by_role("region", name="What happened")


def apply_solution(
    page, set=None, weight=None, train=False, epoch=None, answers=(), crowd=0, vary="", exercise=""
):
    if exercise:
        write_code(page, get_solution(exercise))
        press_lesson_button(page, "Check")
    for key, text in (set or {}).items():
        control = locate_lesson_panel(page).get_by_label(SETTINGS[key].label, exact=True)
        if SETTINGS[key].value_type.describe_control()["type"] == "choice":
            control.select_option(text)
        else:
            enter_text(control, text)
    if weight:
        page.locator(f'.network-figure [role="button"][data-element="{weight[0]}"]').press("Enter")
        enter_text(page.locator(".selection input"), weight[1])
    if epoch:
        enter_text(page.get_by_label("at epoch"), str(epoch))
    for field, text in zip(
        locate_lesson_panel(page).locator(".lesson-answers input").all(), answers, strict=True
    ):
        field.fill(text)
    if answers:
        press_lesson_button(page, "Check my numbers")
    if train:
        select_max_speed(page)
        press_lesson_button(page, "Run it")
    if crowd:
        press_lesson_button(page, "Show Many runs")
        page.get_by_label("Runs", exact=True).select_option(label=f"{crowd:,}")
        if vary:
            page.get_by_text("Compare settings", exact=True).click()
            page.get_by_label("Vary").select_option(label=SETTINGS[vary].label)
        page.get_by_role("button", name="Compare" if vary else f"Start {crowd:,} runs", exact=True).click()


def write_code(page, code):
    editor = locate_lesson_panel(page).get_by_role("textbox", name="Your function")
    editor.press("ControlOrMeta+a")
    getattr(page, "page", page).keyboard.insert_text(code)


def complete_stage(page, lesson, stage_index):
    """Select the first prediction, assert that the goal is unmet, and apply the stage's solution."""
    stage = read_lesson(load_built_in_lessons()[lesson]).stages[stage_index]
    expect_stage(page, stage.title)
    if stage.predict:
        expect(locate_lesson_panel(page).get_by_role("region", name="Your task")).to_have_count(0)
        locate_lesson_panel(page).locator(".lesson-predict button").first.click()
    expect(
        locate_lesson_panel(page).get_by_role("list", name="Goal").get_by_label("Not yet:").first
    ).to_be_visible()
    expect(locate_outcome(page)).to_have_count(0)
    apply_solution(page, **SOLUTIONS[lesson][stage_index])
    expect(locate_outcome(page)).to_be_visible()
    if stage.predict:
        correct_option = stage.predict.options[stage.predict.answer]
        expect(locate_outcome(page)).to_contain_text(
            correct_option if stage.predict.answer else "As you predicted"
        )


def complete_lesson(page, lesson, first_stage=0):
    for stage_index in range(first_stage, len(SOLUTIONS[lesson])):
        if stage_index > first_stage:
            press_lesson_button(page, "Continue")
        complete_stage(page, lesson, stage_index)
    expect(locate_outcome(page)).to_contain_text("Lesson complete")
