"""Test that actions are applied in order, and that the displayed state is consistent."""

import re

import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.steps import (
    assert_unchanged,
    locate_button,
    locate_status,
    open_link,
    seek_epoch,
    train_until_solved,
    type_into,
)
from xorcore.formatting import format_loss


def click_without_blur(target):
    """Click `target` without moving the focus, as mobile Safari does."""
    target.dispatch_event("click")


@pytest.fixture(params=["click", "tap", "tap that keeps focus"])
def press(request):
    actions = {"click": lambda target: target.click(), "tap": lambda target: target.tap()}
    return actions.get(request.param, click_without_blur)


def test_typed_text_is_committed_before_the_next_button_action(lab, press):
    page = lab("example=xor&panel=weights", has_touch=True)
    page.get_by_role("textbox", name="Weight x1 → h1", exact=True).fill("5")
    press(locate_button(page, "Step"))
    weights = xorcore.train(example="xor", max_epochs=0).weights
    weights[0][0][0] = 5
    error = xorcore.train(example="xor", weights=weights, max_epochs=1).error
    expect(locate_status(page)).to_have_text(f"Paused at epoch 1, E = {format_loss(error)}")

    open_link(page, "example=xor&panel=settings")
    train_until_solved(page)
    rate = page.get_by_label("Learning rate η", exact=True)
    rate.fill("3")
    press(locate_button(page, "Train"))
    expected_verdict = xorcore.train(example="xor", learning_rate=3).verdict.message
    expect(locate_status(page)).to_have_text(expected_verdict)
    press(locate_button(page, "Restart"))
    expect(locate_status(page)).to_contain_text("Ready")
    expect(rate).to_have_value("3")
    press(locate_button(page, "New weights"))
    expect(page.get_by_label("Seed", exact=True)).to_have_value("3")
    expect(rate).to_have_value("3")


def test_multirun_uses_uncommitted_text_in_a_setting(lab, press):
    page = lab("lesson=luck&stage=4&panel=crowd", has_touch=True)
    page.get_by_label("Runs", exact=True).select_option("10")
    page.get_by_label("Units per hidden layer", exact=True).fill("4")
    press(locate_button(page, "Start 10 runs"))
    expect(page.get_by_role("region", name="Results")).to_contain_text("2-4-1")


def test_opening_a_link_during_training_pauses_at_its_epoch(lab):
    page = lab()
    page.get_by_label("Speed").select_option("10 epochs/s")
    locate_button(page, "Train").click()
    expect(page.get_by_label("at epoch")).not_to_have_value("0")
    open_link(page, "example=xor&at=77")
    expect(locate_status(page)).to_contain_text("Paused at epoch 77,")
    assert_unchanged(page, page.get_by_label("at epoch").input_value, "77")


def test_a_weight_edit_during_a_run_updates_the_error_and_verdict(lab):
    page = lab("example=xor&at=794&panel=weights")
    expect(locate_status(page)).to_contain_text("Solved")
    type_into(page, "Weight x1 → h1", "0")
    weights = xorcore.train(example="xor").weights
    weights[0][0][0] = 0
    error = xorcore.train(example="xor", weights=weights, max_epochs=0).error
    expect(locate_status(page)).to_have_text(f"Paused at epoch 794, E = {format_loss(error)}")


def test_rejected_text_is_cleared_when_the_epoch_or_row_changes(lab):
    page = lab("panel=data")
    type_into(page, "at epoch", "abc")
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    locate_button(page, "Step").click()
    expect(page.get_by_label("at epoch")).to_have_value("1")
    type_into(page, "x1 in row 2", "7x")
    expect(page.get_by_label("x1 in row 2")).to_have_attribute("aria-invalid", "true")
    locate_button(page, "Remove row 1").click()
    expect(page.get_by_label("x1 in row 2")).to_have_value("1")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_opening_a_failed_seed_does_not_change_the_next_seed_range(lab):
    page = lab("hidden=2&max_epochs=300&learning_rate=5&panel=crowd")
    page.get_by_label("Runs", exact=True).select_option("20")
    locate_button(page, "Start 20 runs").click()
    expect(page.locator(".multirun [aria-live]")).to_contain_text("of 20")
    failed = page.get_by_role("button", name="Open seed")
    seeds = failed.all_inner_texts()
    failed.filter(has_not_text=re.compile(r"seed 1$")).first.click()
    expect(locate_status(page)).to_contain_text("Not solved")
    page.get_by_label("Runs", exact=True).select_option("50")
    locate_button(page, "Start 50 runs").click()
    expect(page.locator(".multirun [aria-live]")).to_contain_text("of 50")
    assert set(seeds) <= set(failed.all_inner_texts())
    expect(page.get_by_role("region", name="Results")).to_contain_text("seeds 1 to 50")


def test_sharing_preserves_the_slice_inputs_stage_and_published_url(lab):
    page = lab("example=full-adder")
    page.get_by_label("Output", exact=True).select_option(index=1)
    page.get_by_label("Vertical", exact=True).select_option(index=2)
    page.locator(".try-it input").nth(1).fill("0,5")
    seek_epoch(page, 5)

    def read_share_link():
        locate_button(page, "Share").click()
        link = page.get_by_label("Link to this").input_value()
        page.get_by_label("Published address").fill("https://example.edu/lab/")
        locate_button(page, "Close").click()
        return link

    other = lab(read_share_link().partition("#")[2])
    expect(other.locator(".try-it input").nth(1)).to_have_value("0,5")
    for selector in (".plane-figure", ".try-it"):
        expect(other.locator(selector)).to_have_text(page.locator(selector).text_content())
    expect(other.get_by_label("Output", exact=True)).to_have_value("1")

    open_link(page, "lesson=one-neuron&stage=2")
    title = page.locator(".lessons h3").inner_text()
    link = read_share_link()
    assert link.startswith("https://example.edu/lab/#")
    open_link(other, link.partition("#")[2])
    expect(other.locator(".lessons h3")).to_have_text(title)
    expect(other.get_by_role("button", name="Stage 2")).to_have_attribute("aria-current", "step")
    expect(other.get_by_role("button", name="(done)")).to_have_count(0)
