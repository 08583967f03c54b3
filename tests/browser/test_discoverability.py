"""Test that the main controls and notes stay visible, without layout shifts."""

import re

from playwright.sync_api import expect

from tests.browser.file_transfer import use_table
from tests.browser.steps import (
    find_axe_violations,
    locate_button,
    locate_status,
    seek_epoch,
    train_at_max_speed,
    train_until_solved,
    type_into,
)


def import_table(page, table):
    page.get_by_label("Paste your own table").fill(table)
    locate_button(page, "Read it").click()
    use_table(page)


def test_the_mobile_header_is_compact_and_training_causes_no_layout_shift(lab):
    page = lab(width=360, height=740)
    assert page.locator("header").bounding_box()["height"] < 100
    page.set_viewport_size({"width": 440, "height": 740})
    locate_button(page, "Restart").click()
    before = page.locator(".timeline").bounding_box()["height"]
    train_until_solved(page)
    assert page.locator(".timeline").bounding_box()["height"] == before


def test_the_plateau_hint_does_not_resize_the_toolbar(lab):
    page = lab("example=bipolar-trap&max_epochs=100000")

    def measure_toolbar_heights():
        height_by_width = {}
        for width in (320, 360, 390, 440, 714, 1280):
            page.set_viewport_size({"width": width, "height": 740})
            height_by_width[width] = page.locator(".toolbar").bounding_box()["height"]
        return height_by_width

    before = measure_toolbar_heights()
    page.get_by_label("Speed", exact=True).select_option("1,000 epochs/s")
    locate_button(page, "Train").click()
    expect(page.get_by_role("heading", name="It looks stuck. Why?")).to_be_visible()
    assert measure_toolbar_heights() == before


def test_a_large_network_supports_selection_by_name_and_shows_deltas(lab):
    page = lab("example=xor&hidden=20,20&panel=arithmetic")
    figure = page.locator(".network-figure")
    figure.get_by_label("Unit", exact=True).select_option(label="h25")
    figure.get_by_label("Weight from").select_option(label="bias")
    type_into(page, "Bias of h25: value", "0.125")
    expect(page.locator("#panel .worked-step.current")).to_contain_text("bias of h25")
    figure.get_by_label("Weight from").select_option(label="h7")
    expect(page.locator(".selection")).to_contain_text("Weight h7 → h25")
    assert find_axe_violations(page, ".network-figure .pickers") == []

    locate_button(page, "Clear").press("Enter")
    expect(figure.locator('[data-element="0.0"]')).to_be_focused()
    expect(page.locator(".network .has-delta")).not_to_have_count(11)
    page.get_by_label("Step of the update").fill("95")
    expect(page.locator("#panel .worked-step.current")).to_contain_text("Delta of h30")
    expect(page.locator(".network .has-delta")).to_have_count(11)  # This includes the output unit.


def test_a_scheduled_change_is_listed_and_a_steep_error_curve_has_a_thin_envelope(lab):
    page = lab("example=xor&learning_rate=3&momentum=0.8&max_error=0&max_epochs=10000&panel=settings")
    seek_epoch(page, 50)
    type_into(page, "Learning rate η", "2")
    expect(page.get_by_role("list", name="Changes made during the run")).to_have_text("After epoch 50: η = 2")
    train_at_max_speed(page)
    expect(locate_status(page)).to_contain_text("10,000 epochs")
    outline = page.locator(".timeline .envelope").get_attribute("d")
    vertices = [(float(x), float(y)) for x, y in re.findall(r"([\d.]+) ([\d.]+)", outline)]
    edges = zip(vertices, vertices[1:] + vertices[:1], strict=True)
    assert abs(sum((x2 - x1) * (y1 + y2) / 2 for (x1, y1), (x2, y2) in edges)) < 60  # square pixels

    locate_button(page, "After epoch 50").press("Enter")
    expect(locate_status(page)).to_contain_text("Paused at epoch 50,")


def test_notes_explain_encoding_and_scaling_of_imported_tables(lab):
    page = lab("panel=data")
    import_table(page, "0 0 0\n0 1 1\n1 0 1\n1 1 0")
    expect(page.locator(".note")).to_be_empty()
    page.get_by_label("±1").click()
    expect(page.locator(".note")).to_contain_text("stay as typed")
    import_table(page, "F F F\nF T T\nT F T\nT T F")
    expect(page.locator(".note")).to_be_empty()
    import_table(page, "area,price\n50,100000\n80,170000\n120,260000")
    expect(page.locator(".network-figure")).to_contain_text("scaled inputs and targets")
