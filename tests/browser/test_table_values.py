"""Test that distinct table values and names are displayed distinctly."""

from playwright.sync_api import Page, expect

from tests.browser.file_transfer import pick_file, use_table
from tests.browser.steps import find_axe_violations, locate_button, show_panel, type_into
from tests.core.test_table_values import HEADER, HOUSES, ROWS


def load_houses(page: Page) -> None:
    pick_file(page, "Pick a file", HOUSES)
    use_table(page)


def test_multirun_results_display_the_original_table_values(lab):
    page = lab("panel=data", 360, 740)
    load_houses(page)
    show_panel(page, "Settings")
    type_into(page, "Epoch limit", "2")
    show_panel(page, "Many runs")
    page.get_by_label("Runs", exact=True).select_option("50")
    locate_button(page, "Start 50 runs").click()
    expect(page.get_by_role("heading", name="0 of 50 runs solved (")).to_be_visible()
    table = page.locator(".failure-groups table").first
    expect(table.locator("thead th")).to_have_text([*HEADER, "mean output"])
    expect(table.locator("tbody tr > :not(:last-child)")).to_have_text([cell for row in ROWS for cell in row])
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert find_axe_violations(page, ".multirun") == []


def test_the_diagram_and_the_axes_keep_names_and_values_distinct(lab):
    page = lab("panel=data")
    load_houses(page)
    show_panel(page, "Result")
    inputs = page.locator('.network [data-column="0"]')
    expect(inputs).to_have_count(5)
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 740})
        page.wait_for_function("document.querySelector('.network').width.baseVal.value <= innerWidth")
        assert len(set(inputs.locator("text.name").all_text_contents())) == 5
    expect(inputs.locator("title").nth(1)).to_contain_text("District = North-East")
    page.get_by_label("Picture", exact=True).select_option("Input plane")
    expect(page.locator(".plane-figure .legend")).to_contain_text("287000 342750")
    expect(page.locator(".plane-figure .axes")).to_contain_text("201820202022")
