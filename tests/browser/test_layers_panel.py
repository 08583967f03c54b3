"""Test the Gradients panel, per-layer activations and the perceptron."""

from playwright.sync_api import expect

from tests.browser.steps import enter_text, locate_button, select_max_speed


def test_gradients_track_the_timeline_and_the_fix_reduces_their_ratio(lab):
    page = lab("example=six-layers&max_epochs=300&panel=gradients&at=300")
    panel = page.get_by_role("region", name="Gradients")
    expect(panel.get_by_role("table")).to_contain_text("At epoch 300")
    expect(panel.locator(".layer-line")).to_have_count(14)
    expect(page.locator(".plane-figure")).to_have_count(0)  # A covered chart is not rendered.
    fix_button = locate_button(
        page, "Fix: Use Xavier initialisation. Use tanh hidden units. Lower the learning rate to 0.3"
    )
    expect(fix_button).to_be_visible()
    panel.get_by_role("slider", name="Epoch of the gradient").press("Home")
    expect(panel).to_contain_text("5,000× smaller")
    panel.get_by_text("Download a picture").click()
    with page.expect_download() as download_info:
        locate_button(page, "Size of the gradient as SVG").click()
    assert ">out<" in download_info.value.path().read_text("utf-8")
    fix_button.click()
    expect(panel).not_to_contain_text("5,000×")


def test_a_hidden_step_layer_is_reported_and_a_perceptron_trains(lab):
    page = lab("data=and&hidden=2,2&max_epochs=50&panel=settings")
    verdict = page.get_by_role("status").first
    page.get_by_role("combobox", name="Layer 2").select_option("step")
    page.wait_for_url("**/*activation=logistic*step*")
    expect(verdict).to_contain_text("backpropagation needs a derivative")
    page.get_by_text("Advanced").click()
    page.get_by_role("combobox", name="Output activation").select_option("step")
    enter_text(page.get_by_role("textbox", name="Units per hidden layer"), "none")
    locate_button(page, "Result").click()
    locate_button(page, "Train").click()
    expect(page.locator(".plane .legend")).to_contain_text("previous boundary")
    select_max_speed(page)
    expect(verdict).to_contain_text("Solved in")
