"""Test that lesson ids are stable, and that the Share dialog explains excluded lessons."""

import json
import random
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pytest
from playwright.sync_api import Locator, Page, expect

from tests.browser.lesson_steps import expect_stage, locate_lesson_panel, press_lesson_button
from tests.browser.steps import find_axe_violations, locate_button, reload, wait_for_python
from tests.browser.test_publishing import download_site, open_publish_form, read_normalized_site
from xorcore.lessons import load_built_in_lessons
from xorcore.lessons.links import unpack_lesson

STAGE = {"title": "Read", "text": "Some text."}
DOCUMENT = {"format": 2, "id": "lesson", "title": "Урок", "experiment": {}, "stages": [STAGE]}


def open_editor(page: Page, label: str = "Write a lesson") -> None:
    locate_button(page, "Lessons").click()
    press_lesson_button(page, label)


def pick_file(page: Page, document: dict[str, Any]) -> None:
    file = {"name": "lesson.json", "mimeType": "application/json", "buffer": json.dumps(document).encode()}
    locate_lesson_panel(page).locator("input[type=file]").set_input_files(file)


def edit_document(page: Page, document: dict[str, Any]) -> None:
    expect(locate_lesson_panel(page).get_by_label("Lesson title")).to_be_visible()
    pick_file(page, document)
    expect(locate_lesson_panel(page).get_by_label("Lesson title")).to_have_value(document["title"])


def get_shared_id(page: Page, title: str) -> str:
    locate_button(page, "Share").click()
    link = page.get_by_label(f"Link that carries the lesson “{title}”, from your draft").input_value()
    page.keyboard.press("Escape")
    return unpack_lesson(unquote(link).partition("lesson=link:")[2]).id


def locate_notes(page: Page) -> Locator:
    return page.get_by_role("dialog").get_by_role("note")


def test_a_lesson_id_is_independent_of_the_title_and_unique_per_lesson(lab):
    page = lab()
    open_editor(page)
    title = locate_lesson_panel(page).get_by_label("Lesson title")
    ids = []
    for first_title in "Overfitting", "Урок", "Урок":
        title.fill(first_title)
        press_lesson_button(page, "Add as a stage")
        locate_lesson_panel(page).get_by_role("textbox", name="Text").fill("Some text.")
        ids.append(get_shared_id(page, first_title))
        title.fill("Corrected")
        assert get_shared_id(page, "Corrected") == ids[-1]
        locate_button(locate_lesson_panel(page), "New lesson").evaluate(
            "button => { button.click(); button.click(); }"
        )
        expect(title).to_have_value("My lesson")
    assert len({*ids, "overfitting"}) == 4
    press_lesson_button(page, "Put it back")
    assert get_shared_id(page, "Corrected") == ids[-1]
    reload(page)
    assert get_shared_id(page, "Corrected") == ids[-1]


@pytest.mark.parametrize("has_id", [False, True])
def test_a_draft_of_release_f24371b_keeps_its_id(new_page, site_url, has_id):
    stored = {"document": DOCUMENT | {"id": "wek-3", "title": "Wek 3"}, "met": [], "hasId": has_id}
    page = new_page()
    page.add_init_script(f"localStorage.setItem('xor-lab lesson draft', {json.dumps(json.dumps(stored))})")
    page.goto(site_url)
    wait_for_python(page)
    assert get_shared_id(page, "Wek 3") == "wek-3"
    open_editor(page, "Go on writing")
    locate_lesson_panel(page).get_by_label("Lesson title").fill("Week 3")
    assert get_shared_id(page, "Week 3") == "wek-3"


def test_a_copy_of_a_built_in_lesson_replaces_it_only_with_a_warning(lab, tmp_path: Path):
    page = lab()
    open_editor(page)
    edit_document(page, json.loads(load_built_in_lessons()["biases"]) | {"title": "Mine"})
    expect(locate_lesson_panel(page)).to_contain_text("has the id of “What biases are for”")
    open_publish_form(page)
    expect(locate_notes(page).last).to_contain_text(
        "“What biases are for” and “Your draft: Mine” both have the id"
    )
    expect(locate_button(page, "SCORM package")).to_be_enabled()
    page.get_by_role("checkbox", name="What biases are for").check()
    expect(locate_button(page, "SCORM package")).to_be_disabled()
    assert find_axe_violations(page, "dialog") == []
    page.keyboard.press("Escape")

    press_lesson_button(page, "Make it a separate lesson")
    expect(locate_lesson_panel(page)).not_to_contain_text("has the id of")
    new_id = get_shared_id(page, "Mine")
    open_publish_form(page)
    files = read_normalized_site(download_site(page, "SCORM package", tmp_path))
    lessons = files["opening.js"]["opening"]["lessons"]
    assert [lesson["id"] for lesson in lessons] == [*load_built_in_lessons(), new_id]


def test_a_file_and_a_draft_with_the_same_id_are_both_listed(lab):
    page = lab()
    locate_button(page, "Lessons").click()
    pick_file(page, DOCUMENT)
    expect_stage(page, "Read")
    press_lesson_button(page, "All lessons")
    press_lesson_button(page, "Write a lesson")
    edit_document(page, DOCUMENT)
    links = page.get_by_label("Link that carries the lesson")
    open_publish_form(page)
    expect(links).to_have_count(1)
    page.keyboard.press("Escape")

    locate_lesson_panel(page).get_by_label("Lesson title").fill("Другой")
    open_publish_form(page)
    expect(links).to_have_count(2)
    expect(page.get_by_role("checkbox", name="Your file: Урок")).not_to_be_checked()
    expect(page.get_by_role("checkbox", name="Your draft: Другой")).to_be_checked()
    expect(locate_notes(page)).to_contain_text("both have the id lesson")


def test_the_share_dialog_explains_why_a_draft_is_excluded(lab):
    page = lab()
    open_editor(page)
    press_lesson_button(page, "Add as a stage")
    text = locate_lesson_panel(page).get_by_role("textbox", name="Text")
    expect(text).to_be_visible()

    def expect_notes(*expected: str) -> None:
        open_publish_form(page)
        page.get_by_text("Embed it in a course page").click()
        expect(locate_notes(page)).to_have_count(len(expected))
        expect(locate_notes(page)).to_contain_text(expected)
        page.keyboard.press("Escape")

    reason = "until you correct it in the lesson editor. The lesson has an error at stage 1: it needs text"
    expect_notes(f"has no link {reason}", f"cannot be embedded {reason}", f"the published copy {reason}")
    text.fill("Some text.")
    expect_notes("without your draft “My lesson”. To embed the draft, press Try the lesson")

    generator = random.Random(1)
    stage = STAGE | {"text": [generator.randbytes(1_500).hex() for _ in range(20)]}
    edit_document(
        page, DOCUMENT | {"stages": [stage, stage | {"text": [text[::-1] for text in stage["text"]]}]}
    )
    press_lesson_button(page, "Try the lesson")
    expect_stage(page, "Read")
    expect_notes("without the lesson “Урок”, which is too large for a link")
