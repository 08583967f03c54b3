"""Test playback of the recorded opening run, and the switch to live frames from Python."""

import re

import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.diagram import expect_prediction, read_drawn_weights, to_approx_weights
from tests.browser.steps import (
    locate_button,
    locate_status,
    seek_epoch,
    train_at_max_speed,
    type_into,
    wait_for_render,
)
from xorcore.viewmodels.catalogue import build_initial_page_data

# Returns the text and tooltips of the first screen's figures, and the error curve's path data.
READ_DISPLAY_SCRIPT = """() => [
    ...document.querySelectorAll(".network-figure, .truth-table, .timeline"),
].map((part) => [
    part.textContent, [...part.querySelectorAll(".timeline path")].map((path) => path.getAttribute("d")),
])"""
READ_PATH_LENGTHS_SCRIPT = (
    """() => [...document.querySelectorAll(".plane-figure path")].map((path) => path.getTotalLength())"""
)


def test_recorded_and_live_frames_match(open_without_python):
    page, release_python = open_without_python()
    locate_button(page, "Train").click()
    expect(locate_status(page)).to_have_text("Solved in 794 epochs, E = 0.0100")
    assert page.evaluate("performance.getEntriesByName('training-shown').length") == 1

    def collect_snapshots():
        snapshots = []

        def take_snapshot():
            page.mouse.move(0, 0)
            wait_for_render(page)
            snapshots.append((page.evaluate(READ_DISPLAY_SCRIPT), page.evaluate(READ_PATH_LENGTHS_SCRIPT)))

        take_snapshot()
        page.get_by_label("Row 4", exact=True).check()
        take_snapshot()
        seek_epoch(page, 20)
        locate_button(page, "Step").click()
        expect(locate_status(page)).to_contain_text("Paused at epoch 21,")
        take_snapshot()
        locate_button(page, "Restart").click()
        expect(locate_status(page)).to_contain_text("Ready")
        take_snapshot()
        return snapshots

    page.get_by_label("Row 1", exact=True).check()
    recorded = collect_snapshots()
    type_into(page, "at epoch", "794")
    page.get_by_label("Row 1", exact=True).check()
    release_python()
    expect(page).to_have_url(re.compile("at=794"))
    for (recorded_display, recorded_lengths), (live_display, live_lengths) in zip(
        recorded, collect_snapshots(), strict=True
    ):
        assert recorded_display == live_display
        assert recorded_lengths == pytest.approx(live_lengths, rel=0.01)


def test_switching_to_live_frames_within_an_update_does_not_change_the_display(open_without_python):
    page, release_python = open_without_python("row=2&phase=5")
    expect(locate_status(page)).to_have_text("Paused inside the first epoch")
    recorded = page.evaluate(READ_DISPLAY_SCRIPT)
    release_python()
    assert page.evaluate(READ_DISPLAY_SCRIPT) == recorded


def test_unrecorded_actions_are_queued_and_applied_in_order(open_without_python):
    page, release_python = open_without_python()
    type_into(page, "at epoch", "401")
    expect(locate_status(page)).to_have_text("That will show once Python is ready")
    expect(page.locator(".progress")).to_contain_text("MB")
    page.get_by_label("x1", exact=True).fill("0.5")
    page.get_by_label("x2", exact=True).fill("0.25")
    locate_button(page, "Settings").click()
    type_into(page, "Learning rate η", "2")
    train_at_max_speed(page)
    expect(locate_status(page)).to_have_text("Training goes on once Python is ready")
    release_python()
    run = xorcore.train(example="xor", changes=[{"epoch": 402, "learning_rate": 2}])
    expect(locate_status(page)).to_contain_text(f"Solved in {run.epochs} epochs")
    assert read_drawn_weights(page) == to_approx_weights(run)
    expect_prediction(page, run.predict([[0.5, 0.25]])[0][0])


def test_an_explicit_link_to_the_opening_run_uses_the_recording(open_without_python):
    page, release_python = open_without_python(
        f"{build_initial_page_data()['setup']['source']['link']}&embed=1&at=20"
    )
    expect(locate_status(page)).to_contain_text("Paused at epoch 20,")
    locate_button(page, "Train").click()
    expect(locate_status(page)).to_contain_text("Solved in 794 epochs")
    release_python()


def test_a_link_to_another_experiment_does_not_use_the_recording(open_without_python):
    page, release_python = open_without_python("example=and")
    train_at_max_speed(page)
    expect(locate_status(page)).to_have_text("Training starts once Python is ready")
    fetched = page.evaluate("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert not [name for name in fetched if "opening-run" in name]
    release_python()
    solved = f"Solved in {xorcore.train(example='and').epochs} epochs"
    expect(locate_status(page)).to_contain_text(solved)
