"""Test the task description, the tour and the glossary."""

from playwright.sync_api import expect

from tests.browser.steps import find_axe_violations, locate_button, locate_status, open_link, select_max_speed


def test_the_tour_ends_with_a_prediction_by_the_trained_network(lab):
    page = lab("example=and&panel=settings")
    tour = page.get_by_role("dialog", name="Tour")
    expect(page.locator(".task-description")).to_contain_text("learn AND")
    assert page.locator("script[src*=chunk-tour]").count() == 0

    select_max_speed(page)
    locate_button(page, "Take the tour").click()
    expect(tour).to_be_focused()
    expect(page.locator(".task-description")).to_contain_text(
        "learn XOR: output 1 when exactly one input is 1"
    )
    assert find_axe_violations(page) == []
    for button_name in ("Next", "Next", "Train it"):
        expect(tour).to_be_in_viewport(ratio=1)
        locate_button(tour, button_name).click()
    expect(tour).to_contain_text("The error falls")
    locate_button(page, "Restart").click()
    locate_button(tour, "Next").click()
    expect(locate_status(page)).to_contain_text("Solved")
    page.get_by_label("x1", exact=True).fill("1")
    expect(tour).to_contain_text("It outputs 0.085, which is nearer 0")
    locate_button(tour, "Done").click()
    expect(locate_button(page, "Take the tour")).to_be_focused()

    for close_tour in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.get_by_label("Example").select_option("or"),
    ):
        locate_button(page, "Take the tour").click()
        expect(tour).to_be_focused()
        close_tour()
        expect(tour).to_have_count(0)
        expect(page.locator("[data-tour-target]")).to_have_count(0)

    open_link(page, "embed=1")
    expect(locate_button(page, "Take the tour")).to_have_count(0)


def test_a_glossary_tooltip_opens_on_hover_focus_and_tap(lab):
    page = lab(has_touch=True)
    tooltip = page.get_by_role("tooltip")
    page.locator(".term[data-term=epoch]").first.hover()
    expect(tooltip).to_contain_text("One pass through")
    box = tooltip.bounding_box()
    page.mouse.move(box["x"] + 20, box["y"] + 20)
    expect(tooltip).to_be_in_viewport(ratio=1)
    page.keyboard.press("Escape")
    expect(tooltip).to_have_count(0)

    page.locator(".term[data-term=error]").first.focus()
    expect(tooltip).to_contain_text("How wrong")
    page.get_by_role("img", name="right", exact=True).first.tap()
    expect(tooltip).to_contain_text("0.637 gets a tick")
    page.locator("h1").tap()
    expect(tooltip).to_have_count(0)
