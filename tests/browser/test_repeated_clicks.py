"""Test that a double click acts once, except on repeatable buttons."""

from playwright.sync_api import Locator, Page, expect

from tests.browser.lesson_steps import press_lesson_button
from tests.browser.steps import locate_button, locate_status, seek_epoch, show_panel, type_into

CLICK_IN_ONE_TASK = "buttons => buttons.forEach((button) => button.click())"


def expect_table_size(page: Page, row_count: int, column_count: int, *, sync_epoch: int) -> None:
    """Seek to `sync_epoch` first, so that every edit in the request queue has taken effect."""
    seek_epoch(page, sync_epoch)
    expect(page.locator(".table-editor tbody tr")).to_have_count(row_count)
    expect(page.get_by_label("Name of column")).to_have_count(column_count)


def click_before_render(page: Page, *buttons: Locator) -> None:
    page.evaluate(CLICK_IN_ONE_TASK, [each.element_handle() for each in buttons])


def test_a_double_click_edits_the_table_once(lab):
    page = lab("panel=data")
    edits = [
        (locate_button(page, "Add an input"), 4, 4),
        (locate_button(page, "Add a row"), 5, 4),
        (locate_button(page, "Remove row 1"), 4, 4),
        (locate_button(page, "Remove column x1"), 4, 3),
        (page.locator(".point-editor .pointer-target"), 5, 3),
    ]
    for epoch, (control, row_count, column_count) in enumerate(edits, 1):
        control.dblclick(delay=60)
        expect_table_size(page, row_count, column_count, sync_epoch=epoch)


def test_holding_enter_adds_one_row(lab):
    page = lab("panel=data")
    locate_button(page, "Add a row").focus()
    for _ in range(3):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect_table_size(page, 5, 3, sync_epoch=1)


def test_an_edit_never_uses_an_index_that_a_pending_removal_shifts(lab):
    page = lab("panel=data")
    click_before_render(page, locate_button(page, "Remove row 1"), locate_button(page, "Remove row 1"))
    expect_table_size(page, 3, 3, sync_epoch=1)
    click_before_render(page, locate_button(page, "Remove row 1"), locate_button(page, "Remove row 2"))
    expect_table_size(page, 2, 3, sync_epoch=2)
    expect(page.get_by_role("alert")).to_contain_text("still being removed")


def test_a_double_click_adds_one_stage(lab):
    page = lab()
    locate_button(page, "Lessons").click()
    press_lesson_button(page, "Write a lesson")
    locate_button(page, "Add as a stage").dblclick()
    expect(page.get_by_label("Stage title")).to_be_focused()
    seek_epoch(page, 1)
    expect(page.locator(".author-stages > li")).to_have_count(1)


def test_a_double_click_downloads_one_file_and_opens_one_exercise(lab):
    page, downloads = lab("panel=save"), []
    page.on("download", lambda download: downloads.append(download))
    with page.expect_download():
        locate_button(page, "Save as JSON").dblclick()
    seek_epoch(page, 1)
    show_panel(page, "Practice")
    expect(page.locator(".worksheet-score")).to_be_visible()
    locate_button(page, "Next exercise").dblclick()
    expect(page.locator(".worksheet-score")).to_be_visible()
    expect(page.locator(".worksheet > h2")).to_have_text("Exercise 2")
    assert len(downloads) == 1


def test_repeatable_buttons_count_every_click(lab):
    page = lab()
    locate_button(page, "Step").click(click_count=3)
    expect(locate_status(page)).to_contain_text("Paused at epoch 3,")
    locate_button(page, "Step back").dblclick()
    expect(locate_status(page)).to_contain_text("Paused at epoch 1,")
    hidden = page.locator("#hidden-units")
    type_into(page, "Hidden units", "5")
    for name, expected in [("One unit more", "7"), ("Undo", "5"), ("Redo", "7"), ("One unit fewer", "5")]:
        locate_button(page, name).dblclick()
        expect(hidden).to_have_value(expected)


def test_increment_applies_to_an_uncommitted_number(lab):
    page = lab()
    hidden = page.locator("#hidden-units")
    hidden.fill("6")
    click_before_render(page, locate_button(page, "One unit more"))
    expect(hidden).to_have_value("7")


def test_a_double_click_on_train_trains_and_one_on_text_selects_it(lab):
    page = lab()
    page.get_by_label("Speed", exact=True).select_option("Fastest")
    locate_button(page, "Train").dblclick()
    expect(locate_status(page)).to_contain_text("Solved")
    page.locator("h1").dblclick(position={"x": 10, "y": 10})
    assert page.evaluate("getSelection().toString().trim()") == "XOR"
