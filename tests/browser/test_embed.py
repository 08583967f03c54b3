"""Test the lab in an iframe of another page."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.course import open_course, post_message, render_iframe, wait_for_message
from tests.browser.steps import assert_unchanged, wait_for_workers

REGIONS = {
    "header": "header",
    "aim": ".task-description",
    "controls": ".toolbar",
    "network": ".network-figure",
    "table": ".truth-table",
    "try": ".try-it",
    "plane": ".plane-figure",
    "error": ".timeline",
}
SPACER_HTML = '<div style="height: 3000px"></div>'
FITS_VIEWPORT_SCRIPT = """() => {
    const page = document.documentElement;
    const slackPx = innerHeight - page.getBoundingClientRect().height;
    return page.scrollWidth <= innerWidth && page.scrollHeight <= innerHeight && slackPx < 1;
}"""


def replace_fragment(frame, fragment):
    frame.evaluate("fragment => location.replace('#' + fragment)", fragment)


def test_any_set_of_regions_fits_the_iframe_at_any_width(new_page, host, site_url):
    page = open_course(new_page(), host(), render_iframe(site_url + "#embed=0&panels=network"))
    wait_for_message(page, "ready")
    frame = page.frames[1]
    replace_fragment(frame, "embed=1&panels=nothing")
    region_names = re.search(r"Choose from: (.*)\.", frame.get_by_role("alert").inner_text())[1].split(", ")
    assert {*REGIONS, "settings"} < {*region_names}
    for selected_regions in [
        *([name] for name in region_names),
        ["table", "try"],
        ["plane", "error"],
        region_names,
    ]:
        replace_fragment(frame, f"embed=1&panel=save&panels={','.join(selected_regions)}")
        for name, selector in REGIONS.items():
            expect(frame.locator(f"#app > {selector}, main > {selector}, .stage {selector}")).to_have_count(
                int(name in selected_regions)
            )
        expect(frame.locator("#panel")).to_have_count(int(bool({*selected_regions} - {*REGIONS, "why"})))
        for width in (320, 561, 800, 1200):
            page.set_viewport_size({"width": width, "height": 720})
            frame.wait_for_function(f"() => innerWidth === {width} && ({FITS_VIEWPORT_SCRIPT})()")
    assert page.evaluate(
        "receivedMessages.findLast((it) => it.xorlab === 'height').height"
    ) == frame.evaluate("innerHeight")


def test_an_embed_loads_lazily_suspends_when_hidden_and_preserves_parent_scroll_and_focus(new_page, host):
    site = host()
    lab = render_iframe(site.url + "#example=no-biases&embed=1&panels=controls,error,arithmetic&select=1.0")
    page = open_course(new_page(), host(), f"<input autofocus>{SPACER_HTML}{lab}{SPACER_HTML}")
    frame, epoch = page.frames[1], page.frames[1].get_by_label("at epoch", exact=True)
    expect(epoch).to_be_attached()
    assert_unchanged(page, lambda: [name for name, _ in site.sent if name.endswith(".bin")], [])
    assert page.evaluate("scrollY") == 0

    page.evaluate("scrollTo(0, 2400)")
    wait_for_message(page, "ready")
    expect(frame.get_by_role("button", name="Next")).to_be_attached()
    expect(frame.locator(".worked-step").first).to_be_attached()
    assert page.evaluate("[scrollY, document.activeElement.tagName]") == [2400, "INPUT"]

    post_message(page, "{xorlab: 'train'}")
    expect(epoch).not_to_have_value("0")
    set_hidden_script = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    for set_hidden in (
        lambda hidden: page.evaluate("top => scrollTo(0, top)", 0 if hidden else 2900),
        lambda hidden: frame.evaluate(set_hidden_script, hidden),
    ):
        set_hidden(True)
        wait_for_workers(page)
        suspended_epoch = epoch.input_value()
        assert_unchanged(page, epoch.input_value, suspended_epoch)
        assert int(suspended_epoch.replace(",", "")) < 9_000, "training continued while hidden"
        set_hidden(False)
        expect(epoch).not_to_have_value(suspended_epoch)


@pytest.mark.parametrize("device", ["light", "dark"])
def test_the_theme_option_overrides_the_device_colour_scheme(new_page, site_url, device):
    page = new_page(color_scheme=device)
    background_colours = {"light": "rgb(255, 255, 255)", "dark": "rgb(21, 23, 27)"}
    for theme, expected_scheme in {"": device, "dark": "dark", "light": "light", "auto": device}.items():
        page.goto(f"{site_url}#embed=1&theme={theme}")
        expect(page.locator("body")).to_have_css("background-color", background_colours[expected_scheme])
        expect(page.locator("html")).to_have_css("color-scheme", expected_scheme)


def test_an_invalid_option_is_reported_with_markup_escaped(new_page, site_url):
    page = new_page()
    page.goto(site_url + "#embed=1&lock=<b>rate</b>&theme=blue")
    expect(page.get_by_role("alert")).to_contain_text(
        ["lock cannot be “<b>rate</b>”", "theme cannot be “blue”"]
    )
