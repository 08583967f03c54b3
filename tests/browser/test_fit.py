"""Test the fit charts and the verdict for tabular data."""

import re

import numpy as np
from playwright.sync_api import expect

import xorcore
from tests.browser.file_transfer import download_file
from tests.browser.layout_checks import check_layout
from tests.browser.steps import find_axe_violations, locate_status, open_link, show_panel
from xorcore.engine import random_numbers
from xorcore.experiment.serialization import to_link
from xorcore.teaching.evaluation_tables import build_evaluation_tables
from xorcore.teaching.scores import compute_outputs

*INPUTS, NOISE = random_numbers.sample_uniform(np.arange(80), 0, 4)
CLASS_NAMES = np.array(["<b>low</b>", "a class with a very long name indeed", "high"])


def train_on_targets(targets):
    run = xorcore.train(data=(np.transpose(INPUTS).round(3), targets), test_share=0.25)
    outputs = compute_outputs(run.experiment, run.history.latest.weights)
    training, test = (cells for _, cells in build_evaluation_tables(run.experiment.problem, outputs))
    return run, f"{to_link(run.experiment)}&at={run.epochs}", training, test


def expect_table_cells(page, cells):
    expect(page.locator(".fit-figure table :is(th, td)")).to_have_text(
        [cell for row in cells for cell in row]
    )


def test_the_fit_chart_is_rendered_tabulated_and_downloadable(lab):
    run, link, training, test = train_on_targets(CLASS_NAMES[(2.6 * INPUTS[0] + 0.4 * NOISE).astype(int)])
    page = lab(link)
    expect(locate_status(page)).to_have_text(run.verdict.message)
    expect_table_cells(page, test)
    expect(page.locator(".confusion .cell text")).to_have_text([cell for row in test[1:] for cell in row[1:]])
    picker = page.get_by_label("Picture", exact=True)
    picker.select_option("Input plane")
    expect(page.locator("[data-figure=plane]")).to_be_visible()
    expect(picker).to_be_focused()
    picker.select_option("Fit on the training set")
    expect_table_cells(page, training)
    assert find_axe_violations(page, ".fit-figure") == []
    expect(page).to_have_url(re.compile("picture=training"))
    expect(page.locator("#diagnosis")).to_have_count(0)
    page.get_by_role("button", name="Why is it not better?").click()
    expect(page.locator("#diagnosis [data-cause]").first).to_be_visible()
    show_panel(page, "Save")
    assert b"&lt;b&gt;low" in download_file(page, "Confusion matrix as SVG")

    run, link, training, _ = train_on_targets((90_000 * (INPUTS[0] + 0.3 * NOISE)).round())
    open_link(page, link + "&picture=training")
    expect(locate_status(page)).to_have_text(run.verdict.message)
    expect_table_cells(page, training)
    assert (
        page.locator(".pairs")
        .evaluate_all("paths => paths.map((p) => p.getAttribute('d')).join()")
        .count("M")
        == 60
    )
    page.set_viewport_size({"width": 360, "height": 800})
    page.wait_for_function("() => document.querySelector('.fit-figure svg').viewBox.baseVal.width < 360")
    check_layout(page)


def test_the_prediction_form_is_in_the_viewport_with_a_wide_table(lab):
    inputs = np.transpose(random_numbers.sample_uniform(np.arange(40), 0, 10)).round(2)
    run = xorcore.train(data=(inputs, inputs.sum(axis=1).round(2)), test_share=0.25, max_epochs=1)
    page = lab(to_link(run.experiment))
    expect(page.locator(".pairs").first).to_be_attached()
    for element in (page.locator("#prediction"), page.locator(".try-it input").first):
        expect(element).to_be_in_viewport(ratio=1)
