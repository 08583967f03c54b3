"""Test the printout check and the lesson with coding exercises."""

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import STRICT_CSP
from tests.browser.lesson_steps import (
    complete_stage,
    expect_stage,
    locate_lesson_panel,
    locate_outcome,
    press_lesson_button,
    write_code,
)
from tests.browser.steps import find_axe_violations, locate_button, wait_for_python
from tests.checking.test_printouts import ACTIVATION_TWICE_WEIGHTS, CORRECT_WEIGHTS, format_weights
from xorcore.teaching.exercises import get_solution


def check_printout(page, weights):
    page.get_by_label("Paste what it printed").fill(format_weights(weights))
    locate_button(page, "Check the weights").click()
    expect(locate_button(page, "Check the weights")).to_have_attribute("aria-disabled", "false")
    return page.locator(".printout-check .check-report")


@pytest.mark.allows_errors("inline script")
def test_a_printout_is_checked_and_passes_the_lesson_when_csp_blocks_the_sandbox(new_page, host):
    site, page = host(headers={"Content-Security-Policy": STRICT_CSP}), new_page()
    page.goto(site.url + "#panel=mycode")
    wait_for_python(page)
    assert [name for name, _ in site.sent if "checker" in name] == []
    locate_button(page, "Check it by its printed weights").click()
    page.get_by_label("Language").select_option(label="Java")
    expect(page.locator(".printout-check > pre")).to_contain_text("double[][] inputs")
    expect(
        check_printout(page, ACTIVATION_TWICE_WEIGHTS).locator("[data-mistake=activation_twice]")
    ).to_be_visible()
    assert find_axe_violations(page) == []

    page.reload()
    expect(page.get_by_label("Paste what it printed")).to_have_value(format_weights(ACTIVATION_TWICE_WEIGHTS))
    expect(check_printout(page, CORRECT_WEIGHTS)).to_have_attribute("data-verdict", "right")
    locate_button(page, "Open it in the lab").click()
    page.wait_for_url("**/*learning_rate=0.8*")

    page.goto("about:blank")
    page.goto(site.url + "#lesson=write-it-yourself")
    expect(locate_lesson_panel(page).get_by_role("alert")).to_contain_text("You can still pass")
    expect(check_printout(page, ACTIVATION_TWICE_WEIGHTS)).to_have_attribute("data-verdict", "wrong")
    expect(locate_outcome(page)).to_have_count(0)
    check_printout(page, CORRECT_WEIGHTS)
    expect(locate_outcome(page)).to_be_visible()


def test_an_exercise_marks_the_faulty_line_and_persists_the_code(lab):
    page = lab("lesson=write-it-yourself")
    code, marked = (
        locate_lesson_panel(page).get_by_role("textbox", name="Your function"),
        page.locator(".marked"),
    )
    press_lesson_button(page, "Check")
    expect(marked).to_have_text("z = ...")
    expect(locate_lesson_panel(page).locator(".mistake")).to_contain_text("Replace ...")
    expect(locate_lesson_panel(page).locator(".mistake")).not_to_contain_text("updates")
    write_code(page, get_solution("forward").replace(" + b[k]", ""))
    press_lesson_button(page, "Check")
    expect(locate_lesson_panel(page)).to_contain_text("The biases are left out")
    expect(marked).to_have_text("z = W[k] @ a[k]")
    assert find_axe_violations(page) == []

    complete_stage(page, "write-it-yourself", 0)
    press_lesson_button(page, "Continue")
    expect_stage(page, "The deltas")
    write_code(page, "# half done")
    page.wait_for_url("**/*stage=2*")
    page.reload()
    expect(code).to_have_text("# half done")
    expect(page.locator(".check-report")).to_have_count(0)
    press_lesson_button(page, "Stage 1")
    expect(code).to_contain_text("a.append(f[k](z))")
    press_lesson_button(page, "Continue")
    complete_stage(page, "write-it-yourself", 1)
    press_lesson_button(page, "Continue")
    complete_stage(page, "write-it-yourself", 2)
    expect(locate_outcome(page)).to_contain_text("Lesson complete")
