"""Test the Many runs panel."""

import re

import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.steps import find_axe_violations, locate_button

SETTINGS = {"hidden": [2], "learning_rate": 2, "max_epochs": 1200}
LINK = "hidden=2&learning_rate=2&max_epochs=1200&panel=crowd"


def start_runs(page, runs):
    page.get_by_label("Runs", exact=True).select_option(runs)
    locate_button(page, f"Start {runs} runs").click()


def expect_heading(page, text):
    expect(page.get_by_role("heading", name=text)).to_be_visible()


def test_any_run_opens_by_pointer_and_by_keyboard(lab):
    page, expected = lab(LINK), xorcore.crowd(runs=50, **SETTINGS)
    start_runs(page, "50")
    expect_heading(page, expected.message)
    expect(page.get_by_text(f"95% confidence interval: {expected.interval_text}.")).to_be_visible()
    verdict = page.locator("p[role=status]")

    page.locator("[data-figure=epochs-to-solve] .bar").last.click()
    page.locator(".seeds button").filter(has_text="seed").last.click()
    expect(verdict).to_contain_text(f"Solved in {expected.epoch_spread[-1]:,.0f} epochs")

    page.get_by_role("combobox", name="Open a run").focus()
    for key in ("Home", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(verdict).to_contain_text(f"Solved in {expected.epoch_spread[0]:,.0f} epochs")

    seed = expected.failures[0]["seeds"][0]
    locate_button(page, f"Open seed {seed}").click()
    expect(verdict).to_contain_text(expected.run(seed).verdict.message)
    assert f"seed={seed}&" in page.url
    expect(page.get_by_text("not the experiment above")).to_be_hidden()


def test_multirun_results_persist_after_closing_the_panel_and_changing_the_experiment(lab):
    page = lab(LINK)
    start_runs(page, "500")
    locate_button(page, "Many runs").click()
    page.evaluate("location.hash = 'example=and'")
    expect(page.locator("#panel")).to_be_hidden()
    locate_button(page, "Many runs").click()
    expect_heading(page, re.compile(r"of 500 runs solved \("))
    expect(page.get_by_text("not the experiment above")).to_be_visible()
    start_runs(page, "10")
    expect_heading(page, "10 of 10 runs solved (100%)")
    expect(page.get_by_role("radio", name=re.compile("^(xor|and) ·"))).to_have_count(2)


def test_stopping_keeps_partial_results_and_an_oversized_sweep_is_rejected(lab):
    page = lab("example=bipolar-trap&max_epochs=1000000&panel=crowd")
    start_runs(page, "10,000")
    expect_heading(page, "0 of 10,000 runs solved so far")
    locate_button(page, "Stop").click()
    expect(page.get_by_text("allowing for 10,000 runs stopped early")).to_be_visible()
    page.get_by_text("Compare settings").click()
    locate_button(page, "Compare").click()
    expect(page.get_by_role("alert")).to_contain_text("too much work")
    expect_heading(page, "0 of 10,000 runs solved so far")


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_a_sweep_has_an_accessible_chart_and_table(lab, width, scheme):
    page = lab(LINK, width, color_scheme=scheme)
    page.get_by_label("Runs", exact=True).select_option("20")
    page.get_by_text("Compare settings").click()
    page.get_by_label("Values").fill("0.05 2 4")
    page.keyboard.press("Enter")
    for rate in (4, 2, 0.05):
        page.get_by_role("radio", name=f"η = {rate}").check()
        expect_heading(page, xorcore.crowd(runs=20, **SETTINGS | {"learning_rate": rate}).message)

    points = page.locator("[data-figure=share-solved] .estimate")
    x_positions = [point.bounding_box()["x"] for point in points.all()]
    assert 0 < x_positions[0] < x_positions[1] < x_positions[2] < width
    expect(page.locator("[data-figure=median-epochs] .estimate")).to_have_count(2)
    points.nth(1).click()
    expect(page.get_by_role("radio", name="η = 2")).to_be_checked()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert find_axe_violations(page, "#panel") == []
