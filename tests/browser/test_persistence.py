"""Test that state is restored by a reload, by undo and by the browser's Back button."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.course import open_course, wait_for_message
from tests.browser.file_transfer import download_experiment, drop_file, use_table
from tests.browser.steps import (
    BLOCK_STORAGE,
    CLIPBOARD,
    locate_button,
    locate_status,
    reload,
    seek_epoch,
    show_panel,
    train_until_solved,
    type_into,
    wait_until,
)

LARGE_TABLE_CSV = "a,b,y\n" + "".join(f"{row / 7:.6f},{row % 53 / 9:.6f},{row % 2}\n" for row in range(3000))


def locate_first_weight(page):
    return page.get_by_role("textbox", name="Weight x1 → h1", exact=True)


# The second click comes within the URL's throttle interval, so its write follows the start of the reload.
RELOAD_BEFORE_URL_WRITE_SCRIPT = """() => {
    const buttons = [...document.querySelectorAll("nav button")];
    for (const title of ["Data", "Settings"]) buttons.find((button) => button.textContent === title).click();
    location.reload();
    setInterval(() => console.log(location.hash), 50);
}"""


def test_a_reload_restores_the_view_and_a_table_too_large_for_a_link(lab):
    page = lab()
    train_until_solved(page)
    page.get_by_label("x1", exact=True).fill("0,25")
    show_panel(page, "Weights")
    reload(page)
    expect(locate_status(page)).to_contain_text("Solved in 794 epochs")
    expect(locate_button(page, "Weights")).to_have_attribute("aria-current", "true")
    expect(page.get_by_label("x1", exact=True)).to_have_value("0,25")

    drop_file(page, "long.csv", LARGE_TABLE_CSV)
    use_table(page)
    seek_epoch(page, 1)
    before = locate_status(page).inner_text()
    for _ in range(2):
        reload(page)
        expect(locate_status(page)).to_have_text(before)
    assert len(download_experiment(page)["data"]["inputs"]) == 3000


def test_a_reload_restores_the_view_if_the_url_is_updated_while_the_document_downloads(lab, site_url):
    page = lab("example=xor")
    show_panel(page, "Weights")
    expect(page).to_have_url(re.compile("panel=weights"))

    # Hold the document until the throttled write of the URL has happened.
    routes, hashes = [], []
    page.route(site_url, lambda route: routes.append(route))
    page.on("console", lambda message: hashes.append(message.text))
    page.evaluate(RELOAD_BEFORE_URL_WRITE_SCRIPT)
    wait_until(page, lambda: bool(routes) and any("panel=settings" in text for text in hashes))
    with page.expect_event("load"):
        routes[0].continue_()
    expect(locate_button(page, "Settings")).to_have_attribute("aria-current", "true")


def test_the_url_preserves_state_when_storage_is_blocked(new_page, site_url):
    page = new_page()
    page.add_init_script(BLOCK_STORAGE)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(site_url)
    seek_epoch(page, 30)
    locate_button(page, "Data").click()
    expect(page).to_have_url(re.compile("at=30&panel=data"))
    reload(page)
    expect(locate_status(page)).to_contain_text("Paused at epoch 30,")
    drop_file(page, "long.csv", LARGE_TABLE_CSV)
    use_table(page)
    reload(page)
    expect(page.get_by_role("alert")).to_contain_text("too large for a link")


def test_undo_and_browser_back_restore_edited_weights(lab):
    page = lab("example=xor&panel=weights")
    type_into(page, "Weight x1 → h1", "5")
    seek_epoch(page, 12)
    typed = locate_status(page).inner_text()
    for go_back in (
        locate_button(page, "Undo").click,
        lambda: page.keyboard.press("Control+z"),
        page.go_back,
    ):
        locate_button(page, "New weights").click()
        expect(page.locator("#status-message")).to_have_text("Reset: Initial weights.")
        go_back()
        expect(locate_status(page)).to_have_text(typed)
    locate_button(page, "Restart").click()
    expect(locate_first_weight(page)).to_have_value("5")

    type_into(page, "Weight x1 → h1", "6")
    expect(locate_first_weight(page)).to_have_attribute("data-committed", "true")
    for keys, value in [("Control+z", "5"), ("Control+Shift+z", "6")]:
        page.keyboard.press(keys)
        expect(locate_first_weight(page)).to_have_value(value)
    # While the field has uncommitted text, the shortcut performs the field's native undo.
    locate_first_weight(page).press("End")
    page.keyboard.type("7")
    page.keyboard.press("Control+z")
    expect(locate_first_weight(page)).to_have_value("6")


def test_an_embed_adds_no_history_entries_and_restores_its_state_after_reload(new_page, host, site_url):
    code = f'<iframe title="lab" width="900" height="600" src="{site_url}#example=xor&embed=1"></iframe>'
    course = open_course(new_page(), host(), code)
    wait_for_message(course, "ready")
    history_length, frame = course.evaluate("history.length"), course.frames[1]
    for name in ("New weights", "New weights", "Undo", "Step"):
        locate_button(frame, name).click()
    expect(locate_status(frame)).to_contain_text("Paused at epoch 1,")
    assert course.evaluate("history.length") == history_length
    assert "seed=3" in frame.url
    before = locate_status(frame).inner_text()
    frame.evaluate("location.reload()")
    expect(locate_status(course.frame_locator("iframe"))).to_have_text(before)


def test_a_click_removes_the_point_that_is_drawn(lab):
    page = lab("example=parity3&row=1&panel=data")
    plane = page.get_by_role("application", name="Plane of points").locator(".pointer-target")
    page.get_by_label("On click").select_option("Remove a point")
    side = plane.bounding_box()["width"]
    plane.click(position={"x": side / 6, "y": 5 * side / 6})
    expect(page.locator(".truth-table tbody tr")).to_have_count(7)
    assert download_experiment(page)["data"]["inputs"][0] == [False, False, True]


def test_every_point_added_to_a_large_table_is_drawn(lab):
    page = lab("data=circle&points=3000&panel=data")
    expect(page.locator(".point-editor .dots").first).to_be_attached()

    def read_drawn_points():
        paths = page.locator(".point-editor .dots").evaluate_all(
            "all => all.map((one) => one.getAttribute('d'))"
        )
        return set(re.findall(r"M[\d. ]+", "".join(paths)))

    for index in range(3):
        before = read_drawn_points()
        page.locator(".point-editor .pointer-target").click(position={"x": 40 + 9 * index, "y": 40})
        expect(page.locator(".point-editor")).to_contain_text(f"Rows: {3001 + index}")
        assert len(read_drawn_points() - before) == 1


@pytest.mark.parametrize("imports_first_paste", [True, False])
def test_a_second_paste_does_not_merge_with_the_first(lab, imports_first_paste):
    page = lab("panel=data", permissions=CLIPBOARD)
    for text in ("a,y\n0,1\n1,0\n2,1\n", "b,z\n5,0\n6,1\n"):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        page.get_by_label("Paste your own table").press("ControlOrMeta+V")
        expect(page.get_by_label(f"Role of {text[0]}")).to_be_visible()
        if imports_first_paste or text[0] == "b":
            use_table(page)
    assert json.dumps(download_experiment(page)["data"]["inputs"]) == "[[5.0], [6.0]]"
