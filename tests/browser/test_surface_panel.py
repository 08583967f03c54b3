"""Test the error surface panel."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.browser.file_transfer import download_file
from tests.browser.steps import locate_button, reload, select_max_speed, type_into


def expect_figure_text(page, text):
    expect(page.locator(".surface figure")).to_contain_text(text)


def test_the_surface_supports_selecting_and_training_two_weights_and_comparing_runs(lab):
    page = lab("example=xor&max_epochs=60&learning_rate=5&at=60&panel=surface")
    expect_figure_text(page, re.compile(r"epoch 60\. It holds [\d.]+% of the path’s movement"))
    expect(page.locator(".surface .overlay .trajectory:not(.off-slice)")).to_have_count(0)

    for element in ("2.0.0", "2.0.1"):
        page.locator(f'.network-figure [role="button"][data-element="{element}"]').press("Enter")
        expect(page).to_have_url(re.compile(f"slice=[^&]*,{element}"))
    expect_figure_text(page, "Weight h2 → y")
    page.get_by_label("Move only these two weights").click()
    expect(page).to_have_url(re.compile("move_only=2.1.1,2.1.2"))
    expect_figure_text(page, "held constant")

    select_max_speed(page)
    surface = page.get_by_role("application", name="The surface")
    surface.press("ArrowUp")
    surface.press("Enter")
    expect_figure_text(page, "The path lies on it")
    expect(page.get_by_label("at epoch")).to_have_value("60")
    expect(page.locator(".surface .overlay .off-slice")).to_have_count(0)

    locate_button(page, "Keep this run").click()
    type_into(page, "Learning rate", "2")
    expect_figure_text(page, "A: η = 5")
    page.get_by_label("3D").check()
    surface.press("ArrowRight")
    expect(page).to_have_url(re.compile("turn=345,35"))

    reload(page)
    expect_figure_text(page, "A: η = 5")
    page.get_by_text("As numbers", exact=True).click()
    expect(page.get_by_role("table", name="A: η = 5").get_by_role("rowheader").last).to_have_text("60")
    page.get_by_text("Download a picture").click()
    picture = ElementTree.fromstring(download_file(page, "Error surface as SVG"))
    assert len(picture.findall(".//{*}polygon")) > 1000
    assert re.search(r"A slice.*A: η\s=\s5", " ".join(picture.itertext()))

    before = page.url
    surface.click()
    expect(page).not_to_have_url(re.compile(re.escape(re.search("weights=[^&]*", before)[0])))
