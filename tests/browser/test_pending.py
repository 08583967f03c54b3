"""Test that a displayed value either matches the current inputs and run, or is marked as pending."""

import numpy as np
import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.diagram import expect_prediction, locate_prediction
from tests.browser.steps import (
    locate_button,
    locate_status,
    parse_number,
    seek_epoch,
    select_max_speed,
    train_at_max_speed,
    type_into,
    wait_until,
)
from xorcore.engine.execution.prediction import predict
from xorcore.history import History

PENDING = "…"
SLOW_NETWORK = {"offline": False, "latency": 150, "downloadThroughput": 200_000, "uploadThroughput": 200_000}
# Records the prediction, encoding, epoch and inputs after each DOM mutation and each input event.
RECORD_PREDICTIONS_SCRIPT = """
window.samples = new Set();
let isBipolar = false;
function recordSample() {
    const output = document.getElementById("prediction");
    if (!output) return;
    const texts = ["epoch", "input-0", "input-1"].map((id) => document.getElementById(id).value);
    samples.add(JSON.stringify([output.textContent, isBipolar, ...texts]));
}
new MutationObserver(recordSample).observe(document, { subtree: true, childList: true, characterData: true });
addEventListener("input", () => setTimeout(recordSample));
addEventListener("change", ({ target }) => (isBipolar ||= target.name === "encoding"));
"""


def type_inputs(page, *values):
    for index, value in enumerate(values, 1):
        page.get_by_label(f"x{index}", exact=True).fill(str(value))


def get_xor_inputs(false_value):
    return [(1, 1), (false_value, false_value), (1, false_value), (false_value, 1)]


def compute_prediction(history, epoch, input_texts):
    experiment = history.experiment
    features = experiment.problem.transform_inputs(np.array([[parse_number(text) for text in input_texts]]))
    return predict(experiment.network.get_layers(history.seek(epoch).weights), features).item()


def expect_unknown_point(page, text):
    expect(locate_prediction(page)).to_have_text(text)
    expect(page.locator(".network-figure title", has_text="outputs ?")).to_have_count(5)
    expect(page.locator(".plane-figure .marker")).to_have_count(0)


@pytest.mark.parametrize("is_throttled", [False, True], ids=["loopback", "1.6 Mbit/s"])
def test_predictions_are_never_stale_while_training_xor_in_both_encodings(new_page, host, is_throttled):
    page = new_page(reduced_motion="reduce")
    page.add_init_script(RECORD_PREDICTIONS_SCRIPT)
    cdp_session = page.context.new_cdp_session(page)
    if is_throttled:
        cdp_session.send("Network.enable")
        cdp_session.send("Network.emulateNetworkConditions", SLOW_NETWORK)
    page.goto(host(compress=True).url)
    runs = [xorcore.train(example="xor", encoding=encoding) for encoding in ("unipolar", "bipolar")]

    train_at_max_speed(page)
    expect(locate_status(page)).to_have_text(runs[0].verdict.message)
    for point in get_xor_inputs(0):
        type_inputs(page, *point)
        expect_prediction(page, runs[0].predict([point])[0][0])

    page.get_by_label("±1").check()
    locate_button(page, "Train").click()
    for point in get_xor_inputs(-1):
        type_inputs(page, *point)
    # No user action follows, so throttling can be disabled.
    cdp_session.send("Network.disable")
    expect(locate_status(page)).to_have_text(runs[1].verdict.message)
    for point in get_xor_inputs(-1):
        type_inputs(page, *point)
        expect_prediction(page, runs[1].predict([point])[0][0])

    samples = page.evaluate("[...samples].map((sample) => JSON.parse(sample))")
    resolved_samples = [sample for sample in samples if sample[0] != PENDING]
    assert len(resolved_samples) >= 8
    histories = [History(run.experiment) for run in runs]
    for text, is_bipolar, epoch, *inputs in resolved_samples:
        expected = compute_prediction(histories[is_bipolar], int(epoch.replace(",", "")), inputs)
        assert parse_number(text) == pytest.approx(expected, abs=5.1e-4), (is_bipolar, epoch, inputs)


def test_the_recording_predicts_table_rows_and_other_inputs_are_pending(open_without_python):
    page, release_python = open_without_python()
    run, outputs = xorcore.train(example="xor"), page.locator(".truth-table .output-cell")
    type_inputs(page, 0.5, 0.25)
    train_at_max_speed(page)
    expect(locate_status(page)).to_have_text(run.verdict.message)
    expect_unknown_point(page, PENDING)
    expect(page.locator(".prediction")).to_contain_text("Waiting for Python.")
    for point in get_xor_inputs(0):
        type_inputs(page, *point)
        expect_prediction(page, run.predict([point])[0][0])
    page.locator(".plane-figure .pointer-target").click()
    expect_unknown_point(page, PENDING)

    type_inputs(page, 1, 1)
    type_into(page, "at epoch", "401")
    expect_unknown_point(page, PENDING)
    expect(page.get_by_label("at epoch")).to_have_value("401")
    expect(outputs).to_have_text([PENDING] * 4)
    seek_epoch(page, 20)
    expect_prediction(page, xorcore.train(example="xor", max_epochs=20).predict([[1, 1]])[0][0])

    page.get_by_label("±1").check()
    expect_unknown_point(page, PENDING)
    expect(outputs).to_have_text([PENDING] * 4)
    expect(page.get_by_text(f"E = {PENDING}")).to_be_visible()
    type_inputs(page, -1, -1)
    release_python()
    bipolar = xorcore.train(example="xor", encoding="bipolar", max_epochs=0)
    expect_prediction(page, bipolar.predict([[-1, -1]])[0][0])
    type_inputs(page, "one and a half")
    expect_unknown_point(page, "–")


@pytest.mark.allows_errors("Failed to load resource")
def test_a_pending_prediction_reports_a_python_load_failure(new_page, host):
    site, page = host(), new_page()
    site.faults["runtime/worker-"] = "missing"
    page.goto(f"{site.url}#at=794&try=0.5&try=1")
    expect(page.locator(".prediction")).to_contain_text("Python did not load.")
    expect_unknown_point(page, PENDING)
    type_inputs(page, 1)
    expect_prediction(page, xorcore.train(example="xor").predict([[1, 1]])[0][0])


def test_inputs_typed_while_the_worker_restarts_are_pending(lab):
    page, held_routes = lab("example=xor&at=794"), []
    page.route("**/runtime/numpy-*", lambda route: held_routes.append(route))
    page.workers[0].evaluate("reportError(new Error('out of memory'))")
    wait_until(page, lambda: len(held_routes), 1)
    type_inputs(page, 1, 1)
    expect_unknown_point(page, PENDING)
    held_routes[0].continue_()
    expect_prediction(page, xorcore.train(example="xor").predict([[1, 1]])[0][0])


def test_a_panel_discards_the_response_for_the_previous_run(lab):
    page = lab("example=xor&panel=code")
    source = page.locator(".code-panel pre")
    expect(page.locator(".code-panel")).to_contain_text("A complete program")
    previous_program = source.inner_text()
    page.evaluate("""() => {
        const send = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function (message, ...rest) {
            const deliver = () => send.call(this, message, ...rest);
            if (JSON.stringify(message).includes("code.get_program")) window.deliverRequest = deliver;
            else deliver();
        };
    }""")
    locate_button(page, "New weights").click()
    expect(page.locator(".code-panel")).to_contain_text("waiting for Python")
    assert source.inner_text() != previous_program
    page.evaluate("deliverRequest()")
    expect(page.locator(".code-panel")).to_contain_text("A complete program")


def test_the_tour_and_an_open_panel_do_not_wait_for_python_or_block_train(open_without_python):
    page, _ = open_without_python("panel=crowd")
    tour = page.get_by_role("dialog", name="Tour")
    expect(page.get_by_text("Was that run lucky?")).to_be_visible()
    select_max_speed(page)
    locate_button(page, "Take the tour").click()
    for name in ("Next", "Next"):
        locate_button(tour, name).click()
    locate_button(page, "Train").click()
    expect(tour).to_contain_text("The error falls")
    locate_button(tour, "Next").click()
    type_inputs(page, 1, 1)
    expect(tour).to_contain_text("It outputs 0.085")
    type_inputs(page, 0.9)
    expect(tour).not_to_contain_text("It outputs")


def test_the_tour_reports_when_it_is_waiting_for_python(open_without_python):
    page, release_python = open_without_python()
    tour = page.get_by_role("dialog", name="Tour")
    page.get_by_label("Example").select_option("and")
    locate_button(page, "Take the tour").click()
    expect(tour).to_contain_text("once Python is ready")
    release_python()
    expect(tour).to_contain_text("A rule to learn")
    expect(page.locator(".task-description")).to_contain_text("learn XOR")
