"""Test every panel with axe-core and with layout measurements."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout_checks import check_layout, iter_panels
from tests.browser.steps import (
    find_axe_violations,
    locate_button,
    locate_status,
    open_link,
    train_at_max_speed,
    train_until_solved,
)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(("width", "height"), [(1280, 720), (360, 740)])
def test_no_panel_has_an_accessibility_violation(lab, scheme, width, height):
    page = lab("example=bipolar-trap&select=1.0.1", width, height, color_scheme=scheme)
    assert find_axe_violations(page) == []
    train_at_max_speed(page)
    expect(page.get_by_role("button", name="Fix:")).to_be_visible()
    for name in iter_panels(page):
        assert (name, find_axe_violations(page)) == (name, [])
        check_layout(page)


def test_the_first_screen_fits_in_the_viewport(lab):
    page = lab()
    train_until_solved(page)
    expect(page.locator(".tabs")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0
    page.set_viewport_size({"width": 360, "height": 740})
    for element in (locate_button(page, "Train"), page.locator(".network-figure")):
        expect(element).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize("width", [320, 640, 1280])
def test_networks_of_every_size_pass_the_layout_checks(lab, width):
    page = lab(width=width)
    for link, shape in [
        ("hidden=4", "2-4-1"),
        ("example=mazur", "2-2-2"),
        ("example=encoder8&at=9", "8-3-8"),
        ("example=full-adder&hidden=3,3&at=9", "3-3-3-2"),
        ("example=waves&features=square,product,sin&at=9", "7-8-4-1"),
        ("hidden=32,32,32,32,32,32&select=3.5", "2-32-32-32-32-32-32-1"),
    ]:
        open_link(page, link)
        expect(page.get_by_role("group", name=f"A {shape} network")).to_be_visible()
        expect(locate_status(page)).not_to_contain_text("Going")
        check_layout(page)


def test_layout_and_colours_adapt_to_zoom_forced_colours_and_reduced_motion(lab):
    page = lab("", 640, 360, device_scale_factor=2, forced_colors="active", reduced_motion="reduce")
    open_link(page, "row=4&phase=2")
    expect(page.locator(".pulse").first).to_be_attached()
    assert page.evaluate("document.getAnimations().length") == 0
    train_until_solved(page)
    for _ in iter_panels(page):
        check_layout(page)
    read_style_script = "(node, key) => getComputedStyle(node)[key]"
    assert page.locator(".network text").first.evaluate(read_style_script, "fill") == page.locator(
        "h1"
    ).evaluate(read_style_script, "color")


def test_the_status_region_is_not_updated_every_epoch(lab):
    page = lab()
    locate_status(page).evaluate("""(line) => {
        window.announcements = [];
        const options = { subtree: true, childList: true, characterData: true };
        new MutationObserver(() => announcements.push(line.textContent)).observe(line, options);
    }""")
    page.get_by_label("Speed").select_option("1,000 epochs/s")
    locate_button(page, "Train").click()
    expect(locate_status(page)).to_contain_text("Solved")
    assert page.evaluate("announcements") == ["Training…", "Solved in 794 epochs, E = 0.0100"]
