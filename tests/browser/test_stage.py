"""Test the main layout on desktop, in an iframe and on mobile."""

import re
from itertools import chain

from playwright.sync_api import expect

from tests.browser.course import open_course, render_iframe, wait_for_message
from tests.browser.layout_checks import iter_panels
from tests.browser.steps import (
    locate_button,
    locate_status,
    open_link,
    select_max_speed,
    show_panel,
    type_into,
    wait_for_render,
)
from xorcore.ui_config import FEATURED_EXAMPLES

MEASURE_OVERFLOW_SCRIPT = """() => {
    const page = document.documentElement;
    return [page.scrollWidth - innerWidth, page.scrollHeight - innerHeight];
}"""
FIND_SMALL_CONTROLS_SCRIPT = """() =>
    [...document.querySelectorAll("button, select, summary, input[type=text]")]
    .filter((control) => control.checkVisibility())
    .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
    .map((control) => control.outerHTML.slice(0, 100))"""


def test_the_layout_fills_the_viewport_without_overflow(lab):
    page = lab()
    for link in ("example=xor", "lesson=one-update", "example=encoder8"):
        open_link(page, link)
        expect(page.locator(".lessons h3")).to_have_count(int("lesson" in link))
        show_panel(page, "Result")
        for title in chain(["Result"], iter_panels(page)):
            expect(page.locator(".network-figure")).to_be_in_viewport(ratio=0.99)
            assert (link, title, page.evaluate(MEASURE_OVERFLOW_SCRIPT)) == (link, title, [0, 0])

    tick = page.locator(".timeline text").first
    before = tick.bounding_box()["height"]
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.wait_for_function(
        "minHeight => document.querySelector('.timeline text').getBoundingClientRect().height > minHeight",
        arg=1.25 * before,
    )
    stage = page.locator(".stage").bounding_box()
    assert stage["width"] * stage["height"] > 0.7 * 1920 * 1080


def test_the_prediction_stays_in_the_viewport_with_a_long_diagnosis(lab):
    page = lab("example=bipolar-trap")
    select_max_speed(page)
    locate_button(page, "Train").click()
    expect(locate_status(page)).to_contain_text("Not solved")
    expect(page.get_by_role("button", name="Fix:")).to_be_visible()
    for width, height in [(1024, 768), (1280, 720), (1366, 768), (1536, 730), (1920, 1080)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(page.get_by_label("Prediction")).to_be_in_viewport(ratio=0.99)


def test_touch_targets_are_at_least_44_px_on_mobile(lab):
    page = lab("select=1.0.1", 360, 740, has_touch=True)
    for title in chain(["Result"], iter_panels(page)):
        assert (title, page.evaluate(FIND_SMALL_CONTROLS_SCRIPT)) == (title, [])


def test_the_first_screen_has_the_common_settings_and_tab_does_not_pause(lab):
    page = lab()
    expect(page.get_by_label("Example").locator("optgroup").first.locator("option")).to_have_count(
        len(FEATURED_EXAMPLES)
    )
    locate_button(page, "One unit more").evaluate("button => { button.click(); button.click(); }")
    expect(page.get_by_role("group", name="A 2-4-1 network")).to_be_visible()
    type_into(page, "Learning rate", "x")
    expect(page.get_by_role("alert")).to_contain_text("“Learning rate η” cannot be")
    type_into(page, "Learning rate", "0,001")
    expect(page).to_have_url(re.compile("learning_rate=0.001"))

    show_panel(page, "Settings")
    expect(page.get_by_label("L2 regularisation", exact=True)).to_be_hidden()
    show_panel(page, "Weights")
    page.get_by_label("Speed").select_option("100 epochs/s")
    epoch = page.get_by_label("at epoch")
    for field in (epoch, page.locator(".unit-weights input").first):
        locate_button(page, "Train").click()
        field.focus()
        page.keyboard.press("Tab")
        for _ in range(2):
            expect(epoch).not_to_have_value(epoch.input_value())
        field.click()
        expect(locate_status(page)).to_contain_text("Paused")


def test_embed_height_is_independent_of_the_diagnosis_and_the_iframe_height(new_page, host, site_url):
    fragment = "example=bipolar-trap&max_epochs=300&embed=1"
    page = open_course(new_page(714, 720), host(), render_iframe(f"{site_url}#{fragment}"))
    wait_for_message(page, "ready")
    frame = page.frames[1]
    height = "Math.ceil(document.documentElement.getBoundingClientRect().height)"
    select_max_speed(frame)
    for seed, (width, regions) in enumerate([(714, ""), (360, ""), (800, "&panels=controls,error,why")]):
        page.set_viewport_size({"width": width, "height": 720})
        open_link(frame, f"{fragment}&seed={seed}{regions}")
        expect(locate_status(frame)).to_contain_text("Ready")
        frame.wait_for_function(f"innerWidth === {width} && innerHeight === {height}")
        wait_for_render(frame)
        before = frame.evaluate(height)
        locate_button(frame, "Train").click()
        expect(frame.locator(".diagnosis")).to_be_visible()
        assert (width, frame.evaluate(height)) == (width, before)
    locate_button(frame, "Close the diagnosis").click()
    expect(frame.locator(".diagnosis")).to_have_count(0)
    locate_button(frame, "Why?").click()
    expect(frame.locator(".diagnosis")).to_be_focused()

    # Without `embed` too, the page's height is independent of the iframe's.
    page.set_viewport_size({"width": 1200, "height": 720})
    open_link(frame, "example=xor")
    expect(locate_status(frame)).to_contain_text("Ready")
    frame.wait_for_function("innerWidth === 1200")
    wait_for_render(frame)
    before = frame.evaluate(height)
    page.evaluate("document.querySelector('iframe').style.height = '2000px'")
    frame.wait_for_function("innerHeight === 2000")
    assert frame.evaluate(height) == before
