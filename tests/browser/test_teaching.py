"""Run the examples in docs/teaching.md verbatim."""

import contextlib
import re
import shlex
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.steps import locate_status, train_until_solved, wait_for_python
from xorcore.cli import main

MANUAL = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text("utf-8")
EMBED_HTML, SLIDE_HTML, RESIZE_HTML, MESSAGING_HTML = re.findall(r"```html\n(.*?)```", MANUAL, re.S)


@pytest.fixture(scope="module")
def published_directory(built_site, tmp_path_factory):
    directory = tmp_path_factory.mktemp("published")
    with contextlib.chdir(directory):
        for command in re.search(r"```sh\n(.*?)```", MANUAL, re.S)[1].splitlines():
            assert not main(shlex.split(command)[1:])
    return directory


@pytest.fixture
def open_example(new_page, host, published_directory):
    def open_page(body):
        site, page = host(published_directory), new_page()
        site.pages["page.html"] = "<!doctype html>" + body
        page.goto(site.url + "page.html")
        return page, page.frames[1]

    return open_page


def test_the_embed_trains_and_the_script_fits_its_height(open_example):
    page, frame = open_example(RESIZE_HTML + EMBED_HTML)
    train_until_solved(frame)
    page.set_viewport_size({"width": 360, "height": 720})
    frame.wait_for_function("innerHeight > 700 && innerHeight === document.documentElement.scrollHeight")


def test_the_slide_example_opens_the_bipolar_trap(open_example):
    _, frame = open_example(SLIDE_HTML.replace("data-src", "src"))
    wait_for_python(frame)
    frame.get_by_role("button", name="Step", exact=True).click()
    expect(locate_status(frame)).to_contain_text("Paused at epoch 1,")
    expect(frame.locator(".truth-table")).to_contain_text("−1")


def test_the_messaging_example_controls_the_single_file_in_a_sandbox(open_example):
    page, _ = open_example(MESSAGING_HTML)
    expect(page.locator("#result")).to_have_text(re.compile(r"Solved in \d+ epochs"))


def test_the_manual_lists_every_embed_region(open_example):
    _, frame = open_example('<iframe src="lab/index.html#panels=nothing"></iframe>')
    region_names = re.search(r"Choose from: (.*)\.", frame.get_by_role("alert").inner_text())[1].split(", ")
    listed = re.search(r"^\| `panels` \|(.*)", MANUAL, re.M)[1]
    assert sorted(re.findall(r"`(\w+)`", listed)) == sorted(region_names)
