"""Test that every site format can publish the same files as `xorcore site`."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import STRICT_CSP
from tests.browser.my_code_steps import CORRECT_PROGRAM, check_program
from tests.browser.steps import (
    find_axe_violations,
    locate_button,
    locate_status,
    train_until_solved,
    wait_for_python,
)
from tests.published_files import parse_opening, unpack_site
from xorcore.lessons import load_built_in_lessons

CUSTOM_LESSON = json.dumps(
    json.loads(load_built_in_lessons()["biases"]) | {"id": "mine", "title": "Mine </script> é"}
)


def open_publish_form(page):
    locate_button(page, "Share").click()
    page.get_by_text("Publish your own copy").click()
    expect(locate_button(page, "Single HTML file")).to_be_visible()


def download_site(page, label, directory):
    with page.expect_download() as download:
        locate_button(page, label).click()
    download.value.save_as(path := directory / download.value.suggested_filename)
    expect(page.get_by_text(f"{path.name} is ready")).to_contain_text("blocked the download")
    return path


def read_normalized_site(path):
    """Return the site's files, with the first frame rounded: its last digits vary by numpy build."""
    files = unpack_site(path)
    files.pop("xor-lab/runtime/written-by-xorcore.txt", None)
    name = next(name for name in files if name.endswith("opening.js"))
    return files | {name: parse_opening(files[name].decode(), parse_float=lambda text: round(float(text), 9))}


def test_each_published_format_matches_the_cli_output(command, new_page, host, tmp_path):
    # This table is too large to encode in a link.
    rows = [[(row * 37 % 101) / 101, (row * 53 % 103) / 103] for row in range(1600)]
    table = {"inputs": rows, "targets": [[float(left > right)] for left, right in rows]}
    (tmp_path / "large.json").write_text(json.dumps({"data": table, "batch_size": 1600, "at": 2}))
    (tmp_path / "mine.json").write_text(CUSTOM_LESSON)

    def assert_matches_cli(path, form):
        choices = ["--experiment", tmp_path / "large.json", "--lesson", "biases", tmp_path / "mine.json"]
        command("site", tmp_path / form, "--as", form, *choices)
        page_files, cli_files = read_normalized_site(path), read_normalized_site(tmp_path / form)
        assert page_files.keys() == cli_files.keys()
        assert [name for name in page_files if page_files[name] != cli_files[name]] == []

    command("site", tmp_path / "first", "--experiment", tmp_path / "large.json")
    page = new_page()
    page.goto(host(tmp_path / "first", headers={"Content-Security-Policy": STRICT_CSP}).url)
    wait_for_python(page)
    locate_button(page, "Lessons").click()
    page.locator("aside.lessons input[type=file]").set_input_files(tmp_path / "mine.json")
    expect(page.locator("#lessons-title")).to_contain_text("Mine")
    locate_button(page, "Close lessons").click()
    page.evaluate("location.hash = ''")
    expect(locate_status(page)).to_contain_text("epoch 2,")
    open_publish_form(page)
    expect(page.get_by_text("too large for a link")).to_be_visible()
    locate_button(page, "Untick all").click()
    expect(locate_button(page, "SCORM package")).to_be_disabled()
    for title in (json.loads(load_built_in_lessons()["biases"])["title"], "Your file: Mine"):
        page.get_by_role("checkbox", name=title).check()
    single = download_site(page, "Single HTML file", tmp_path)
    assert_matches_cli(single, "html")
    page.close()

    page = new_page(offline=True)
    page.goto(single.as_uri())
    expect(locate_status(page)).to_contain_text("epoch 2,")
    open_publish_form(page)
    assert_matches_cli(download_site(page, "SCORM package", tmp_path), "scorm")
    archive = download_site(page, "Folder for a web host", tmp_path)
    assert_matches_cli(archive, "folder-zip")
    page.close()

    shutil.unpack_archive(archive, tmp_path)
    page = new_page()
    page.goto(host(tmp_path / "xor-lab").url + "#example=and&panel=mycode")
    wait_for_python(page)
    train_until_solved(page)
    expect(check_program(page, CORRECT_PROGRAM)).to_have_attribute("data-verdict", "right")


@pytest.mark.allows_errors("Failed to load resource")
def test_a_failed_download_during_publishing_is_reported_and_can_be_retried(new_page, host, tmp_path):
    site, page = host(), new_page()
    page.goto(site.url)
    wait_for_python(page)
    open_publish_form(page)
    assert not [name for name, _ in site.sent if "checker" in name]
    for fault, expected_text in [
        ("missing", "is missing from the site"),
        ("login page", "came cut off or changed"),
    ]:
        site.faults["notices"] = fault
        locate_button(page, "Single HTML file").click()
        expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text(
            re.compile(f"notices.txt {expected_text}")
        )
    site.faults.clear()
    site.pages["index.html"] = "<p>A host may add to a page.</p>"
    locate_button(page, "Folder for a web host").click()
    locate_button(page, "Cancel").click()
    opening = read_normalized_site(download_site(page, "SCORM package", tmp_path))["opening.js"]["opening"]
    lessons = opening["lessons"]
    assert (opening["setup"]["example"], opening["setup"]["edited"]) == ("xor", False)
    assert [lesson["id"] for lesson in lessons] == [*load_built_in_lessons()]
    assert find_axe_violations(page, "dialog") == []
    page.get_by_label("Opens on").select_option("The first ticked lesson")
    assert read_normalized_site(download_site(page, "Single HTML file", tmp_path))["opening.js"]["opening"][
        "opens_on_lesson"
    ]
