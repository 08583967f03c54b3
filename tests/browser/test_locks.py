"""Test that locked controls are disabled, and that indirect changes to them are rejected."""

from playwright.sync_api import expect

from tests.browser.steps import train_until_solved


def test_locking_everything_disables_settings_but_allows_training(lab):
    page = lab("lock=all&select=1.0.0&panel=settings")
    for control in (
        page.get_by_label("Example"),
        page.get_by_role("radio", name="±1"),
        page.get_by_role("button", name="New weights"),
        page.get_by_role("textbox", name="Weight x1 → h1"),
    ):
        expect(control).to_be_disabled()
    expect(page.locator("#panel .setting").first).to_be_visible()
    expect(page.locator("#panel .setting :is(input, select, button):enabled")).to_have_count(0)
    train_until_solved(page)


def test_an_indirect_change_to_a_locked_setting_is_rejected_and_its_control_reverted(lab):
    page = lab("lock=learning_rate&panel=settings")
    rate = page.get_by_label("Learning rate η", exact=True)
    for attempt in (1, 2):
        page.get_by_role("radio", name="±1").click()
        expect(page.locator(".notice")).to_contain_text("“Learning rate η”, which is locked")
        expect(page.get_by_role("radio", name="0/1"), f"attempt {attempt}").to_be_checked()
        page.get_by_label("Optimiser", exact=True).select_option("adam")
        expect(page.get_by_label("Optimiser", exact=True)).to_have_value("gradient_descent")
    page.get_by_role("button", name="New weights").click()
    expect(page.get_by_label("Seed", exact=True)).to_have_value("3")
    expect(rate).to_have_value("1")
    assert page.url.endswith("lock=learning_rate&panel=settings")


def test_data_and_weight_locks_apply_in_every_panel(lab):
    page = lab("max_epochs=20&lock=data,weights&panel=data")
    expect(page.get_by_label("Built-in problem")).to_be_disabled()
    expect(page.locator(".table-editor input").first).to_be_disabled()
    page.get_by_role("button", name="Save", exact=True).click()
    saved = {"name": "and.json", "mimeType": "application/json", "buffer": b'{"data": "and"}'}
    page.locator("#panel input[type=file]").set_input_files(saved)
    expect(page.locator("#panel").get_by_role("alert")).to_contain_text("“Data”, which is locked")
    page.get_by_role("button", name="Many runs").click()
    page.locator("#panel button.primary").first.click()
    expect(page.get_by_role("button", name="Open seed").first).to_be_disabled()


def test_a_fix_that_is_locked_is_shown_but_disabled(lab):
    page = lab("example=bipolar-trap&max_epochs=300&at=300&embed=1&lock=bias")
    expect(page.get_by_role("button", name="Fix:")).to_be_disabled()
