"""Test the main workflow: open the page, train the network and make predictions."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.diagram import expect_prediction, locate_prediction, read_drawn_weights, to_approx_weights
from tests.browser.steps import (
    assert_unchanged,
    locate_button,
    locate_status,
    open_link,
    parse_number,
    reload,
    seek_epoch,
    train_at_max_speed,
    train_until_solved,
    type_into,
    wait_until,
)

WEIGHT_SELECTOR, UNIT_SELECTOR = ".network-figure .label text", ".network-figure [role=button] .tag text"


def read_numbers(page, selector):
    return [parse_number(text) for text in page.locator(selector).all_text_contents()]


def enter_inputs(page, x1, x2):
    page.get_by_label("x1", exact=True).fill(x1)
    page.get_by_label("x2", exact=True).fill(x2)


@pytest.mark.parametrize(("switch", "encoding", "false"), [("0/1", "unipolar", 0), ("±1", "bipolar", -1)])
def test_training_matches_cpython_and_predicts_every_xor_row(lab, switch, encoding, false):
    page, run = lab(), xorcore.train(example="xor", encoding=encoding)
    page.get_by_label(switch).check()
    train_until_solved(page)
    expect(locate_status(page)).to_have_text(f"Solved in {run.epochs:,} epochs, E = 0.0100")
    assert read_drawn_weights(page) == to_approx_weights(run)
    # Each step changes one input and flips the target, so a stale prediction cannot pass.
    for x1, x2, target in [(false, 1, 1), (false, false, false), (1, false, 1), (1, 1, false)]:
        enter_inputs(page, str(x1), str(x2))
        expect_prediction(page, run.predict([[x1, x2]])[0][0])
        assert abs(parse_number(locate_prediction(page).inner_text()) - target) < 0.15

    locate_button(page, "Arithmetic").click()
    page.get_by_label("for row").select_option(index=3)
    page.get_by_label("Decimals").select_option("12")
    page.get_by_label("Step of the update").fill("21")
    after = page.locator(".worked-step tbody td:last-child")
    expect(after.first).to_have_text(re.compile(r"\.\d{12}$"))
    assert [parse_number(text) for text in after.all_text_contents()] == pytest.approx(
        to_approx_weights(run).expected, abs=1e-9
    )


def test_weights_and_outputs_change_on_screen_between_epochs(lab):
    page = lab()
    snapshots = [(read_numbers(page, WEIGHT_SELECTOR), read_numbers(page, UNIT_SELECTOR))]
    for epoch in (1, 2):
        locate_button(page, "Step").click()
        expect(locate_status(page)).to_contain_text(f"Paused at epoch {epoch},")
        assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor", max_epochs=epoch))
        snapshots.append((read_numbers(page, WEIGHT_SELECTOR), read_numbers(page, UNIT_SELECTOR)))
    locate_button(page, "Train").click()
    expect(page.get_by_label("at epoch")).to_have_value(re.compile(r"^\d\d+$"))
    snapshots.append((read_numbers(page, WEIGHT_SELECTOR), read_numbers(page, UNIT_SELECTOR)))
    assert [len(set(map(tuple, column))) for column in zip(*snapshots, strict=True)] == [4, 4]
    assert (len(snapshots[0][0]), len(snapshots[0][1])) == (6, 5)


def test_pause_seek_restart_and_new_weights_show_the_expected_weights(lab):
    page = lab()
    initial_weights = read_drawn_weights(page)
    page.get_by_label("Speed").select_option("10 epochs/s")
    locate_button(page, "Train").click()
    expect(page.get_by_label("at epoch")).not_to_have_value("0")
    locate_button(page, "Pause").click()
    paused = locate_status(page).inner_text()
    assert paused.startswith("Paused")
    assert_unchanged(page, locate_status(page).inner_text, paused)

    train_until_solved(page)
    box = page.get_by_label("Timeline").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 12, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30, steps=5)
    page.mouse.up()
    expect(locate_status(page)).to_contain_text("Paused at epoch 397,")
    assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor", max_epochs=397))
    page.get_by_label("Speed").select_option("1 epoch/s")
    locate_button(page, "Train").click()
    expect(page.get_by_label("at epoch")).to_have_value(re.compile("^39[89]$"))

    locate_button(page, "Restart").click()
    expect(locate_status(page)).to_contain_text("Ready")
    assert read_drawn_weights(page) == initial_weights
    locate_button(page, "New weights").click()
    expect(page).to_have_url(re.compile("seed=3"))
    assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor", seed=3, max_epochs=0))


def test_restarting_keeps_a_learning_rate_changed_during_the_run(lab):
    page = lab("example=xor&at=100")
    type_into(page, "Learning rate", "3")
    locate_button(page, "Restart").dblclick()
    expect(locate_status(page)).to_contain_text("Ready")
    expect(page.get_by_label("Learning rate", exact=True)).to_have_value("3")

    seek_epoch(page, 100)
    type_into(page, "Learning rate", "2")
    train_until_solved(page)
    locate_button(page, "Train").click()
    expect(locate_status(page)).to_have_text(xorcore.train(example="xor", learning_rate=2).verdict.message)


def test_prediction_inputs_are_set_by_typing_row_selection_and_hover(lab):
    page, run = lab("example=xor&at=400"), xorcore.train(example="xor", max_epochs=400)
    expect(locate_status(page)).to_contain_text("epoch 400")
    enter_inputs(page, "0,5", "−1")
    expect_prediction(page, run.predict([[0.5, -1]])[0][0])
    assert read_numbers(page, UNIT_SELECTOR)[:2] == [0.5, -1]
    enter_inputs(page, "half", "1")
    expect(page.get_by_label("x1", exact=True)).to_have_accessible_description(re.compile("Type a number"))
    expect(locate_prediction(page)).to_have_text("–")

    page.get_by_label("Row 3", exact=True).check()
    expect_prediction(page, run.outputs[2][0])
    assert read_numbers(page, UNIT_SELECTOR)[:2] == [1, 0]
    page.locator(".plane-figure .pointer-target").hover()
    expect(page.get_by_label("x2", exact=True)).to_have_value(re.compile(r"^0\.(49|5|51)$"))
    point = [parse_number(page.get_by_label(name, exact=True).input_value()) for name in ("x1", "x2")]
    expect_prediction(page, run.predict([point])[0][0])


def test_settings_update_the_url_and_an_invalid_value_shows_a_field_error(lab):
    page = lab()
    locate_button(page, "Settings").click()
    type_into(page, "Units per hidden layer", "3")
    type_into(page, "Momentum α", "7")
    expect(page.get_by_label("Momentum α", exact=True)).to_have_accessible_description(re.compile("below 1"))
    type_into(page, "Momentum α", "0,5")
    page.get_by_text("Advanced").click()
    page.get_by_label("Shuffle rows").check()
    expect(page).to_have_url(re.compile("shuffle=true"))
    reload(page)
    train_until_solved(page)
    assert read_drawn_weights(page) == to_approx_weights(
        xorcore.train(example="xor", hidden=[3], momentum=0.5, shuffle=True)
    )


def test_scheduled_changes_are_marked_and_stored_in_the_url(lab):
    page = lab("example=xor&at=50&panel=settings")
    type_into(page, "Learning rate η", "2")
    expect(page.locator(".timeline .change title")).to_have_text(["After epoch 50: η = 2"])
    seek_epoch(page, 80)
    page.locator('.network-figure .label[data-element="2.0.1"]').click()
    type_into(page, "Weight h2 → y: value", "-3")
    expect(page.locator(".timeline .change")).to_have_count(2)
    changes = [{"epoch": 51, "learning_rate": 2}, {"epoch": 81, "weights": [[2, 1, 2, -3]]}]
    for _ in ("now", "after reloading"):
        train_until_solved(page)
        assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor", changes=changes))
        reload(page)


def test_an_invalid_link_shows_an_error_and_offers_the_default(lab):
    page = lab("example=xor&hidden=<img src=x>")
    expect(page.get_by_role("alert")).to_contain_text("“Units per hidden layer” cannot be '<img src=x>'")
    locate_button(page, "Use the default").click()
    expect(page.get_by_role("alert")).to_have_count(0)
    train_until_solved(page)


def test_the_bipolar_trap_is_diagnosed_and_its_fix_solves_the_problem(lab):
    page = lab()
    page.get_by_label("Example").select_option("bipolar-trap")
    train_at_max_speed(page)
    expect(locate_status(page)).to_contain_text("Not solved after 3,000 epochs, E = 2.000")
    assert np.abs(read_numbers(page, ".truth-table .output-cell")).max() < 0.01
    expect(page.locator("#diagnosis")).to_contain_text(re.compile("didn’t.*when tried"))
    expect(page.locator("[data-cause=odd_network] .badge")).to_have_text("proved")
    expect(page.locator("[data-cause=wrong_slope] .badge")).to_have_text("observed")
    expect(page.locator(".truth-table .flagged").first).to_be_visible()
    predicted_verdict = re.search(r"Solved in [\d,]+ epochs", page.locator("#diagnosis").inner_text())[0]
    page.get_by_role("button", name="Fix:").click()
    expect(locate_status(page)).to_contain_text(predicted_verdict)
    expect(page.locator("#diagnosis")).to_have_count(0)


def test_a_plateaued_run_shows_a_hint_and_continues(lab):
    page = lab("hidden=none&max_epochs=1000000")
    train_at_max_speed(page)
    expect(page.locator("[data-cause=not_separable]")).to_be_visible()
    expect(page.get_by_label("at epoch")).not_to_have_value(page.get_by_label("at epoch").input_value())
    expect(locate_status(page)).to_have_text("Training…")


def test_an_overflow_stops_the_run_and_shows_no_nan(lab):
    page = lab("activation=linear&output_activation=linear&learning_rate=2&panel=arithmetic")
    train_at_max_speed(page)
    expect(locate_status(page)).to_contain_text("overflowed")
    assert not re.search("NaN|Infinity", page.locator("#app").inner_html())


def test_the_app_is_operable_by_keyboard_at_360_px(lab):
    page = lab(width=360, height=740)

    def press_tab_until_focused(locator):
        for _ in range(40):
            page.keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        raise AssertionError(f"Tab never reached {locator}")

    press_tab_until_focused(locate_button(page, "Train"))
    page.keyboard.press("Enter")
    press_tab_until_focused(page.get_by_label("Speed"))
    page.keyboard.press("End")
    expect(locate_status(page)).to_contain_text("Solved")
    press_tab_until_focused(page.locator('.network-figure [data-element="0.0"]'))
    for key in ("ArrowRight", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".selection strong")).to_have_text("Weight x2 → h1")
    press_tab_until_focused(page.get_by_label("x1", exact=True))
    page.keyboard.type("1")
    expect_prediction(page, xorcore.train(example="xor").outputs[3][0])
    press_tab_until_focused(page.get_by_label("Timeline"))
    page.keyboard.press("ArrowLeft")
    expect(locate_status(page)).to_contain_text("Paused at epoch 793,")
    press_tab_until_focused(locate_button(page, "Arithmetic"))
    page.keyboard.press("Enter")
    expect(page.locator(".worked-step.current h3")).to_have_text("Update the weight x2 → h1")
    press_tab_until_focused(locate_button(page, "Back"))
    page.keyboard.press("Enter")
    expect(page.locator(".worked-step.current h3")).to_have_text("Delta of h1")
    press_tab_until_focused(page.locator('.symbols [data-element="2.0.0"]'))
    expect(page.locator('.network [role=button][data-element="2.0.0"]')).to_have_class(re.compile("hovered"))


def test_a_textbook_example_cites_its_source_and_classes_are_named(lab):
    page = lab("example=mazur")
    expect(page.locator(".note")).to_contain_text("Matt Mazur")
    expect(page.get_by_label("Example")).to_have_value("mazur")
    open_link(page, "example=encoder4&at=400&row=3")
    expect(page.locator(".prediction")).to_contain_text("highest: y3")


def test_pressing_train_while_python_loads_starts_training(new_page, site_url):
    page, held_routes = new_page(), []
    page.route("**/runtime/numpy-*", lambda route: held_routes.append(route))
    page.goto(site_url)
    assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor", max_epochs=0))
    train_at_max_speed(page)
    page.wait_for_function("document.querySelector('progress').value > 0.5")
    wait_until(page, lambda: len(held_routes), 1)
    assert page.locator("progress").evaluate("bar => bar.value") < 1
    held_routes[0].continue_()
    expect(locate_status(page)).to_contain_text("Solved in 794 epochs")
