"""Test that focus moves to the result of an action, unless the user has since focused a field."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lesson_steps import expect_stage, locate_lesson_panel, press_lesson_button
from tests.browser.steps import locate_button, locate_status, open_link, train_at_max_speed

LAMP_CSV = "a,b,lamp\n0,0,off\n0,1,on\n1,1,off"


def test_focus_moves_to_a_related_control_when_its_button_is_removed(lab):
    page = lab("example=xor&momentum=0.5&panel=settings")
    page.get_by_role("button", name="Reset Momentum").press("Enter")
    expect(page.get_by_role("textbox", name="Momentum")).to_be_focused()
    open_link(page, "example=bipolar-trap")
    expect(page.get_by_label("Example")).to_have_value("bipolar-trap")
    train_at_max_speed(page)
    expect(locate_status(page)).to_contain_text("Not solved")
    page.get_by_role("button", name="Fix:").press("Enter")
    expect(page.locator("#train")).to_be_focused()


def click_then_focus(button, field):
    """Click `button` and focus `field` in one task, before Python can respond."""
    button.press("Shift")  # This simulates keyboard use.
    button.evaluate("(button, field) => { button.click(); field.focus(); }", field.element_handle())


def assert_focus_retained(field):
    # Effects run after the paint.
    field.evaluate("async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame); }")
    assert field.evaluate("field => field.matches(':focus')")


@pytest.mark.parametrize("name", ["Your function", "Paste your own table", "Speed"])
def test_an_asynchronous_table_import_does_not_take_focus_from_a_field(lab, name):
    page = lab("lesson=write-it-yourself&panel=data")
    page.get_by_label("Paste your own table").fill(LAMP_CSV)
    field, preview = page.get_by_label(name, exact=True), page.get_by_role("region", name="Preview")
    locate_button(page, "Read it").click()
    expect(preview).to_be_focused()
    locate_button(preview, "Cancel").click()

    click_then_focus(locate_button(page, "Read it"), field)
    expect(preview).to_be_visible()
    assert_focus_retained(field)
    click_then_focus(locate_button(page, "Use this table"), field)
    expect(preview).to_have_count(0)
    assert_focus_retained(field)


@pytest.mark.parametrize(
    ("fragment", "name"),
    [
        ("example=xor&momentum=0.5&panel=settings", "Reset Momentum"),
        ("example=xor&panel=data", "Remove row 4"),
        ("example=bipolar-trap", "Fix:"),
    ],
)
def test_a_delayed_response_does_not_take_focus_from_a_field(lab, fragment, name):
    page = lab(fragment)
    train_at_max_speed(page)
    expect(locate_status(page)).to_contain_text(re.compile("^(Solved|Not solved)"))
    button, field = page.get_by_role("button", name=name), page.get_by_label("at epoch", exact=True)
    click_then_focus(button, field)
    expect(button).to_have_count(0)
    assert_focus_retained(field)


def test_an_asynchronous_stage_change_does_not_take_focus_from_a_field(lab):
    page = lab()
    field = page.get_by_label("at epoch", exact=True)
    locate_button(page, "Lessons").click()
    press_lesson_button(page, "Write a lesson")
    press_lesson_button(page, "Add as a stage")
    title = page.locator(".author-stage input").first
    expect(title).to_be_focused()
    page.keyboard.type("Mine")
    expect(title).to_have_value("Mine")
    click_then_focus(locate_button(page, "Add as a stage"), field)
    expect(title).not_to_have_value("Mine")
    assert_focus_retained(field)

    press_lesson_button(page, "All lessons")
    click_then_focus(locate_lesson_panel(page).get_by_role("button", name="Write it yourself"), field)
    expect_stage(page, "The forward pass")
    assert_focus_retained(field)
