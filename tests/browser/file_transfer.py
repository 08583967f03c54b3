"""Upload files to the page and download files from it."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import locate_button, show_panel

DROP_FILE_SCRIPT = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const events = ["dragover", "drop"].map(
        (type) => new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
    for (const event of events) document.querySelector("h1").dispatchEvent(event);
    return events.every((event) => event.defaultPrevented);
}"""


def drop_file(page, name, text):
    assert page.evaluate(DROP_FILE_SCRIPT, [name, text]), "the drop's default navigation was not prevented"


def pick_file(page, label, file):
    with page.expect_file_chooser() as chooser:
        locate_button(page, label).click()
    chooser.value.set_files(file)


def use_table(page):
    locate_button(page, "Use this table").click()
    expect(page.get_by_role("region", name="Preview")).to_be_hidden()


def download_file(page, label):
    with page.expect_download() as download_info:
        locate_button(page, label).click()
    return Path(download_info.value.path()).read_bytes()


def download_experiment(page):
    """Download the current experiment, and return its parsed JSON."""
    show_panel(page, "Save")
    return json.loads(download_file(page, "Save as JSON"))
