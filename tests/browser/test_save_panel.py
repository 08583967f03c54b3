"""Test saving experiments, and exporting history, code and images."""

import csv
import io
import json
from base64 import b64encode
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.course import open_in_frame
from tests.browser.file_transfer import download_file, drop_file, pick_file, use_table
from tests.browser.hosts import STRICT_CSP
from tests.browser.steps import (
    CLIPBOARD,
    locate_button,
    locate_status,
    seek_epoch,
    show_panel,
    train_until_solved,
    wait_for_python,
)
from xorcore.formatting import format_loss

MARKUP_COLUMN_NAME = "</text><b>&"
SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"

# Compares a PNG region with a screenshot: the largest mean colour difference (0–255) of 12 × 12 patches.
IMAGE_DIFFERENCE_SCRIPT = """async ([screenshot, png, fullWidth, box]) => {
    const patches = async (bytes, crop) => {
        const image = Object.assign(new Image(), { src: "data:image/png;base64," + bytes });
        await image.decode();
        const context = new OffscreenCanvas(1200, 1200).getContext("2d");
        context.drawImage(image, ...crop(image), 0, 0, 1200, 1200);
        return Array.from({ length: 144 }, (_, patch) => {
            const { data } = context.getImageData(100 * (patch % 12), 100 * Math.floor(patch / 12), 100, 100);
            const means = [0, 0, 0, 0];
            data.forEach((value, i) => (means[i % 4] += value / 10000));
            return means;
        }).flat();
    };
    const a = await patches(screenshot, (image) => [0, 0, image.width, image.height]);
    const b = await patches(png, (image) => box.map((size) => (size * image.width) / fullWidth));
    return Math.max(...a.map((value, i) => Math.abs(value - b[i])));
}"""
# An open panel hides the results, so they must be revealed for a screenshot.
REVEAL_RESULTS_SCRIPT = """(chart, isRevealed) => {
    const results = chart.closest(".results");
    if (results) results.style.opacity = isRevealed ? 1 : "";
    if (results) document.getElementById("panel").style.opacity = isRevealed ? 0 : "";
}"""


def read_displayed_numbers(page):
    return [
        page.locator(region).all_text_contents() for region in (".network-figure text", ".truth-table td")
    ]


def check_exported_image(page, name, title):
    """Assert that the SVG and PNG exports are self-contained and match the page. Return the SVG's texts."""
    chart = page.locator(f"[data-figure={name}] .graphic > svg")
    svg, png = (download_file(page, f"{title} as {form}") for form in ("SVG", "PNG"))
    root = ElementTree.fromstring(svg)
    texts = ["".join(text.itertext()) for text in root.iter(f"{SVG_NAMESPACE}text")]
    assert texts[0] == title
    assert set(chart.locator("text").all_text_contents()) <= set(texts)
    assert not [mark for mark in (b"var(", b"class=", b"style=") if mark in svg]

    container = root.find(f"{SVG_NAMESPACE}g/{SVG_NAMESPACE}svg/..")
    offset = container.get("transform").removeprefix("translate(").removesuffix(")").split()
    box = [float(size) for size in (*offset, container[0].get("width"), container[0].get("height"))]
    chart.evaluate("element => element.scrollIntoView({block: 'center'})")
    page.mouse.move(0, 0)  # A chart highlights the hovered element.
    chart.evaluate(REVEAL_RESULTS_SCRIPT, True)
    images = [b64encode(image).decode() for image in (chart.screenshot(), png)]
    chart.evaluate(REVEAL_RESULTS_SCRIPT, False)
    assert page.evaluate(IMAGE_DIFFERENCE_SCRIPT, [*images, float(root.get("width")), box]) < 8
    return texts


def test_a_saved_experiment_reopens_to_the_same_numbers(lab):
    page = lab("example=circle&points=40&shuffle=true&panel=data")
    page.get_by_label("flip y in row 2").click()
    expect(locate_button(page, "Undo")).to_be_enabled()
    seek_epoch(page, 10)
    show_panel(page, "Settings")
    page.get_by_label("Learning rate η", exact=True).fill("0.05")
    page.keyboard.press("Enter")
    expect(page.locator(".timeline .change")).to_have_count(1)
    seek_epoch(page, 30)
    show_panel(page, "Save")
    file, numbers = download_file(page, "Save as JSON"), read_displayed_numbers(page)
    assert json.loads(file)["changes"] == [{"epoch": 11, "learning_rate": 0.05}]

    other = lab("panel=save")
    pick_file(
        other, "Open a saved one", {"name": "mine.json", "mimeType": "application/json", "buffer": file}
    )
    expect(other.get_by_label("at epoch")).to_have_value("30")
    assert read_displayed_numbers(other) == numbers
    other.get_by_label("Example").select_option("xor")
    expect(other.get_by_label("at epoch")).to_have_value("0")
    drop_file(other, "mine.JSON", file.decode())
    expect(other.get_by_label("at epoch")).to_have_value("30")
    assert read_displayed_numbers(other) == numbers


def test_the_csv_history_and_python_export_match_the_page(lab):
    page = lab("panel=save&example=xor", permissions=CLIPBOARD)
    train_until_solved(page)
    verdict = locate_status(page).inner_text()
    rows = list(csv.DictReader(io.StringIO(download_file(page, "Download as CSV").decode("utf-8-sig"))))
    assert verdict == f"Solved in {len(rows) - 1:,} epochs, E = {format_loss(float(rows[-1]['E']))}"

    locate_button(page, "Copy as Python").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    namespace = {}
    exec(page.evaluate("navigator.clipboard.readText()"), namespace)
    assert namespace["run"].verdict.message == verdict
    assert float(rows[-1]["weight h2 → y"]) == namespace["network"].weights[1][0][1]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_exported_images_match_the_page_under_a_strict_csp(new_page, host, scheme):
    page = new_page(color_scheme=scheme)
    page.goto(host(headers={"Content-Security-Policy": STRICT_CSP}).url)
    wait_for_python(page)
    drop_file(page, "mine.csv", f"{MARKUP_COLUMN_NAME},b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0")
    use_table(page)
    seek_epoch(page, 500)
    show_panel(page, "Save")
    assert "negative weight" in check_exported_image(page, "network", "Network")
    assert {MARKUP_COLUMN_NAME, "decision boundary", "h4"} <= set(
        check_exported_image(page, "plane", "Output for every input")
    )
    assert check_exported_image(page, "error", "Error")[1].startswith("epoch 500, E = ")
    show_panel(page, "Weights")
    page.get_by_text("Download a picture").click()
    check_exported_image(page, "weights-over-time", "Weights over time")


@pytest.mark.allows_errors("Download is", "Clipboard")  # The browser logs blocked actions.
def test_blocked_downloads_and_clipboard_fall_back_to_manual_copying(new_page, host):
    attributes = f'sandbox="allow-scripts allow-same-origin" src="{host().url}#panel=save"'
    frame = open_in_frame(new_page(), host(), attributes)
    wait_for_python(frame)
    locate_button(frame, "Copy as Python").click()
    assert "xorcore.train(" in frame.get_by_label("The clipboard is blocked").input_value()
    locate_button(frame, "Save as JSON").click()
    locate_button(frame, "No download? Show it here").click()
    assert json.loads(frame.get_by_label("Copy this into a file").input_value())["hidden"] == [2]
    locate_button(frame, "Network as PNG").click()
    locate_button(frame, "No download? Show it here").click()
    expect(frame.get_by_alt_text("xor-network.png")).to_be_visible()
    locate_button(frame, "Step").click()
    expect(frame.get_by_label("at epoch")).to_have_value("1")
