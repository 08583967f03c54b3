"""Test presentation mode: text size and keyboard control."""

from playwright.sync_api import expect

from tests.browser.layout_checks import expect_content
from tests.browser.steps import find_axe_violations, locate_button, locate_status, open_link, wait_until
from xorcore.ui_config import PANELS

# Font sizes are measured after transforms, because an SVG scales its text.
FIND_SMALL_NUMBERS_SCRIPT = """() =>
    [...document.querySelectorAll("#app *:not(option, title, .visually-hidden)")]
    .filter((node) => node.type === "text" || [...node.childNodes].some(({ data }) => /\\d/.test(data)))
    .filter((node) => node.checkVisibility() && !node.closest("sub, sup"))
    .filter((node) => {
        const { a, b } = node.getScreenCTM?.() ?? new DOMMatrix();
        return parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b) < 24;
    })
    .map((node) => node.outerHTML.slice(0, 100))"""


def test_presentation_mode_shows_each_region_beside_the_network_in_large_text(lab):
    page = lab("at=40", 1920, 1080)
    locate_button(page, "Present").click()
    region_picker = page.get_by_label("Beside the network")
    expect(region_picker).to_have_value("plane")
    page.wait_for_function("document.fullscreenElement")
    assert find_axe_violations(page) == []
    for name in ("table", "try", "plane", "error", *PANELS):
        region_picker.select_option(name)
        region = page.locator(".pane-content > *, .timeline")
        expect(region).to_have_count(1)
        expect(region).to_be_in_viewport(ratio=0.99)
        expect(page.locator(".network-figure")).to_be_in_viewport(ratio=0.99)
        if name in PANELS:
            expect_content(page, PANELS[name])
        wait_until(page, lambda: page.evaluate(FIND_SMALL_NUMBERS_SCRIPT), [])


def test_presentation_keys_step_train_change_stage_and_exit(lab):
    page = lab("at=5")
    locate_button(page, "Present").click()
    page.get_by_label("Beside the network").select_option("error")
    page.get_by_label("Size of a step").select_option("epoch")
    locate_button(page, "New weights").focus()
    for key, epoch in [("PageDown", 6), ("ArrowRight", 7), ("PageUp", 6), ("ArrowLeft", 5)]:
        page.keyboard.press(key)
        expect(page.get_by_label("at epoch")).to_have_value(str(epoch))
    for expected_status in ("Training", "Paused"):
        page.keyboard.press("Space")
        expect(locate_status(page)).to_contain_text(expected_status)
    assert "seed" not in page.url
    page.keyboard.press("Escape")
    expect(locate_button(page, "Present")).to_be_visible()
    page.wait_for_function("!document.fullscreenElement")

    open_link(page, "lesson=one-update")
    expect(page.locator(".lessons h3")).to_be_visible()
    locate_button(page, "Present").click()
    expect(page.get_by_label("Beside the network")).to_have_value("arithmetic")
    for key, stage in [("PageDown", 2), ("PageDown", 3), ("PageUp", 2)]:
        page.keyboard.press(key)
        expect(page.get_by_role("button", name=f"Stage {stage}:")).to_have_attribute("aria-current", "step")
    expect(page.get_by_role("button", name="(done)")).to_have_count(0)


def test_restarting_presentation_during_fullscreen_exit_keeps_it_active(lab):
    page = lab("example=xor")
    bar = page.locator(".presentation-bar")
    locate_button(page, "Present").click()
    page.wait_for_function("document.fullscreenElement")
    locate_button(page, "Leave").evaluate(
        """async (leave) => {
            const exitEvent = new Promise((resolve) =>
                document.addEventListener("fullscreenchange", resolve));
            document.documentElement.requestFullscreen = undefined; // A new request could mask the exit.
            leave.click();
            await null; // Let the page render.
            document.getElementById("start-present").click();
            await exitEvent;
            await new Promise(requestAnimationFrame);
            delete document.documentElement.requestFullscreen;
        }"""
    )
    expect(bar).to_be_visible()
    # Exiting fullscreen through the browser still ends the presentation.
    page.evaluate("document.documentElement.requestFullscreen()")
    page.evaluate("document.exitFullscreen()")
    expect(bar).to_be_hidden()
