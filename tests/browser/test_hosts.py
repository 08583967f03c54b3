"""Test that the page trains under each supported hosting configuration."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.course import open_in_frame
from tests.browser.hosts import MIME_TYPES, STRICT_CSP
from tests.browser.steps import locate_button, train_until_solved, wait_for_python


def open_and_train(page, url):
    page.goto(url)
    train_until_solved(page)


@pytest.mark.parametrize(
    "options",
    [
        pytest.param(
            {"types": {**MIME_TYPES, ".bin": "text/html"}, "headers": {"X-Content-Type-Options": "nosniff"}},
            id="wrong types",
        ),
        pytest.param({"headers": {"Content-Security-Policy": STRICT_CSP}}, id="strict policy"),
        pytest.param({"headers": {"Cache-Control": "no-store"}, "compress": True}, id="compressed again"),
    ],
)
def test_the_static_site_trains_from_a_sub_path(new_page, host, options):
    open_and_train(new_page(), host(**options).url)


def test_the_site_trains_under_a_csp_in_a_meta_element(new_page, host, site_directory, console_errors):
    site = host()
    policy = f'<head><meta http-equiv="Content-Security-Policy" content="{STRICT_CSP}">'
    site.pages["index.html"] = (site_directory / "index.html").read_text("utf-8").replace("<head>", policy)
    open_and_train(new_page(), site.url)
    # The loader cannot detect this policy, so its first attempt to start the worker is blocked.
    assert ["worker" in error for error in console_errors] == [True]
    console_errors.clear()


def test_the_static_site_trains_in_a_cross_origin_iframe(new_page, host, site_url):
    train_until_solved(open_in_frame(new_page(), host(), f'src="{site_url}"'))


def test_the_single_file_trains_from_disk_and_offline(new_page, single_file):
    open_and_train(new_page(offline=True), single_file.as_uri())


def test_the_single_file_trains_in_a_sandboxed_frame(new_page, host, single_file):
    site = host(single_file.parent)
    train_until_solved(open_in_frame(new_page(), site, 'src="lab.html" sandbox="allow-scripts"'))
    assert [name for name, _ in site.sent] == ["outer.html", "lab.html"]


@pytest.mark.parametrize("form", ["folder", "html"])
def test_the_licence_link_opens_the_notices(new_page, site_url, single_file, form):
    page = new_page()
    page.goto(site_url if form == "folder" else single_file.as_uri())
    with page.context.expect_page() as page_info:
        page.get_by_role("link", name=re.compile("notices|licen", re.I)).click()
    expect(page_info.value.locator("body")).to_contain_text("Mozilla Public License")


def test_a_sweep_starts_in_a_sandbox_without_allow_forms(new_page, host):
    source = host().url + "#example=xor&max_epochs=20&panel=crowd"
    frame = open_in_frame(new_page(), host(), f'src="{source}" sandbox="allow-scripts allow-same-origin"')
    wait_for_python(frame)
    frame.get_by_label("Runs", exact=True).select_option(label="10")
    frame.get_by_text("Compare settings", exact=True).click()
    locate_button(frame, "Compare").click()
    expect(frame.get_by_role("heading", name="Side by side")).to_be_visible()
