"""Test the network diagram and its animation of backpropagation."""

import re

import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.diagram import read_drawn_weights, to_approx_weights
from tests.browser.steps import (
    find_axe_violations,
    locate_button,
    locate_status,
    open_link,
    parse_number,
    reload,
    show_panel,
    train_until_solved,
    type_into,
)

PHASES = ["input", "forward", "forward", "error", "backward", "backward", "gradient", "update"]

# Returns [phase, whether it was animated] for each caption, until playback advances by whole epochs.
RECORD_PHASES_SCRIPT = """async () => {
    const phases = new Map(), box = document.querySelector(".network-box");
    document.getElementById("train").click();
    while (Number(document.getElementById("epoch").value) < 2) {
        await new Promise(requestAnimationFrame);
        const caption = document.querySelector(".update-caption");
        if (!caption) continue;
        const key = caption.textContent;
        const hasMoved = phases.get(key)?.[1] || Number(box.style.getPropertyValue("--phase-progress")) < 1;
        phases.set(key, [box.firstChild.dataset.phase, hasMoved]);
    }
    return [...phases.values()];
}"""

# Returns the number of weight labels and their placement faults, from the browser's geometry.
CHECK_LABELS_SCRIPT = """() => {
    const all = (selector) => [...document.querySelectorAll(`.network ${selector}`)];
    const getElementId = (node) => node.closest("[data-element]").dataset.element;
    const toScreenPoint = (node, x, y) => {
        const point = new DOMPoint(x, y).matrixTransform(node.getScreenCTM());
        return [point.x, point.y];
    };
    const coversAny = (node, points) => {
        const { a, b, c, d, e, f } = node.getScreenCTM().inverse();
        const { x, y, width, height } = node.getBBox();
        const contains = (u, v) => u > x && u < x + width && v > y && v < y + height;
        return points.some(([u, v]) => contains(a * u + c * v + e, b * u + d * v + f));
    };
    const sampleFractions = (count) =>
        Array.from({ length: count }, (_, index) => (index + 0.5) / count);
    const samplePoints = (line) => sampleFractions(150).map((fraction) => {
        const { x, y } = line.getPointAtLength(fraction * line.getTotalLength());
        return toScreenPoint(line, x, y);
    });
    const lines = all("line.weight:not(.stub)").map((line) => [getElementId(line), samplePoints(line)]);
    const [labels, faults] = [all(".label > g:first-child rect"), []];
    const unitParts =
        all("[role=button] :is(.unit-border, .tag rect, .note rect, .bias, .name, .aside text)");
    for (const label of labels) {
        const [name, { x, y, width, height }] = [getElementId(label), label.getBBox()];
        const crossing = lines.filter(([, points]) => coversAny(label, points));
        if (crossing.map(([each]) => each).join() !== name) faults.push(`${name} is ambiguous`);
        const sampleRow = (b) =>
            sampleFractions(12).map((a) => toScreenPoint(label, x + a * width, y + b * height));
        const inside = sampleFractions(4).flatMap(sampleRow);
        for (const other of [...labels, ...unitParts]) {
            if (other === label || !coversAny(other, inside)) continue;
            faults.push(`${name} overlaps ${getElementId(other)}`);
        }
    }
    return { count: labels.length, faults };
}"""


def locate_position_label(page):
    return page.locator(".phases > span").first


def expect_position(page, text, phase):
    expect(locate_position_label(page)).to_have_text(text)
    expect(page.locator(".network")).to_have_attribute("data-phase", phase)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_the_first_run_animates_one_update_and_then_accelerates(lab, motion):
    page = lab(reduced_motion=motion)
    recorded_phases = page.evaluate(RECORD_PHASES_SCRIPT)
    assert [phase for phase, _ in recorded_phases[:8]] == PHASES
    assert {phase for phase, _ in recorded_phases[8:]} <= {"update"}
    assert any(has_moved for _, has_moved in recorded_phases) == (motion != "reduce")
    assert page.evaluate("performance.getEntriesByName('training-shown').length") == 1
    expect(page.locator(".update-caption")).to_have_count(0)
    page.get_by_label("Speed", exact=True).select_option("Every update")
    expect(page.locator(".network")).to_have_attribute("data-phase", "update")
    locate_button(page, "Pause").click()
    expect(page).to_have_url(re.compile(r"row=\d.*phase=8"))
    train_until_solved(page)
    assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor"))


def test_stepping_moves_forward_and_back_by_phase_row_and_epoch(lab):
    page = lab("example=xor&max_epochs=2")
    initial_weights, step_size = read_drawn_weights(page), page.get_by_label("Size of a step")
    step_size.select_option("phase")
    for phase_index, phase in enumerate(PHASES):
        locate_button(page, "Step").click()
        expect(page.get_by_label("Phase of the update")).to_have_value(str(phase_index))
        expect_position(page, "Epoch 1, row 1", phase)
        assert (read_drawn_weights(page) == initial_weights) == (phase != "update")
    assert find_axe_violations(page, ".network-figure") == []
    step_size.select_option("row")
    page.evaluate("for (const _ of 'abc') document.querySelector('[title^=\"Train for one\"]').click()")
    expect_position(page, "Epoch 1, row 4", "update")
    expect(page.get_by_label("Row 4", exact=True)).to_be_checked()
    assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor", max_epochs=1))
    step_size.select_option("epoch")
    locate_button(page, "Step").click()
    expect(locate_status(page)).to_contain_text("Not solved after 2 epochs")
    locate_button(page, "Step back").click()
    step_size.select_option("row")
    for row in (3, 2, 1):
        locate_button(page, "Step back").click()
        expect_position(page, f"Epoch 1, row {row}", "update")
    locate_button(page, "Step back").click()
    expect(page.locator(".update-caption")).to_have_count(0)
    assert read_drawn_weights(page) == initial_weights


def test_a_weight_edit_within_an_epoch_supports_undo_and_persists_after_reload(lab):
    page = lab("example=xor&at=5&row=3&phase=6&select=2.0.1")
    expect_position(page, "Epoch 6, row 3", "backward")
    before = read_drawn_weights(page)
    type_into(page, "Weight h2 → y: value", "-3")
    expect(page.locator('.label[data-element="2.0.1"]')).to_have_text("−3.000")
    expect_position(page, "Epoch 6, row 3", "backward")
    locate_button(page, "Undo").click()
    expect(page.locator('.label[data-element="2.0.1"]')).not_to_have_text("−3.000")
    assert read_drawn_weights(page) == before
    locate_button(page, "Redo").click()
    expect(page).to_have_url(re.compile("changes="))
    reload(page)
    expect_position(page, "Epoch 6, row 3", "backward")
    train_until_solved(page)
    changes = [{"epoch": 6, "row": 3, "weights": [[2, 1, 2, -3]]}]
    assert read_drawn_weights(page) == to_approx_weights(xorcore.train(example="xor", changes=changes))


def test_the_arithmetic_panel_and_the_diagram_show_the_same_update(lab):
    page = lab()
    initial_weights = read_drawn_weights(page)
    show_panel(page, "Arithmetic")
    expect_position(page, "Epoch 1, row 1", "input")
    assert (page.locator(".network").count(), read_drawn_weights(page)) == (1, initial_weights)

    # In the first release's link format, a missing row means row 2.
    open_link(page, "example=xor&at=40&panel=arithmetic&select=1.0.1&step=9999")
    expect_position(page, "Epoch 41, row 2", "gradient")
    expect(page.locator(".worksheet")).to_contain_text("already been updated once")
    expect(page.locator(".network .factor")).to_have_text(["1", "2", "3"])
    gradient = parse_number(page.locator(".chain-rule .result").text_content())
    assert parse_number(page.locator(".label .gradient").text_content()) == pytest.approx(gradient, abs=6e-4)
    delta = page.locator('.network [data-element="2.0"] .note')
    expect(delta).to_have_text(re.compile(r"δ 0\.1"))
    page.get_by_label("Sign of δ").select_option(index=1)
    expect(delta).to_have_text(re.compile(r"δ −0\.1"))
    assert parse_number(page.locator(".chain-rule .result").text_content()) == gradient
    expect(page).to_have_url(re.compile("at=40.*row=2.*step=5&delta=plus"))

    train_until_solved(page)
    expect_position(page, "Epoch 794, row 4", "update")
    expect(locate_status(page)).to_contain_text("Solved")
    open_link(page, "example=xor&at=794&panel=arithmetic&row=3&step=8")
    expect_position(page, "Epoch 794, row 3", "error")


def test_weight_labels_cover_only_their_own_edge_and_do_not_overlap(lab):
    page = lab()
    # Each link maps to the minimum number of labels, which applies even on mobile.
    shapes = {"hidden=2": 6, "hidden=none": 2, "hidden=3": 0, "hidden=4": 0, "hidden=2,2": 0, "hidden=3,3": 0}
    shapes |= {"example=mazur": 8, "example=encoder4": 0, "data=half_adder&hidden=3": 0, "hidden=8": 0}
    for epoch, (link, min_label_count) in enumerate(shapes.items()):
        open_link(page, f"{link}&max_epochs=99&at={epoch}&row=1&phase=5")
        expect(locate_position_label(page)).to_have_text(f"Epoch {epoch + 1}, row 1")
        for width, height in [(360, 740), (714, 600), (1280, 720), (1920, 1080)]:
            page.set_viewport_size({"width": width, "height": height})
            box = page.locator(".network-box").bounding_box()
            expect(page.locator(".network")).to_have_attribute(
                "width", re.compile(f"^({round(box['width'])}|{round(box['width']) - 1})")
            )
            label_report = page.evaluate(CHECK_LABELS_SCRIPT)
            assert label_report["faults"] == [], (link, width)
            assert label_report["count"] >= min_label_count, (link, width)


def test_the_diagram_is_one_tab_stop_and_a_unit_shows_its_activation_curve(lab):
    page = lab("example=xor&at=700&row=4")
    for exit_key in ("Tab", "Shift+Tab"):
        page.locator('.network [tabindex="0"]').focus()
        for key in ("ArrowRight", "ArrowRight", "ArrowRight", exit_key):
            page.keyboard.press(key)
        expect(page.locator(".network :focus")).to_have_count(0)
    page.locator('.network [data-element="1.0"] .tag').click()
    expect(page.locator(".activation-curve")).to_have_accessible_name(
        re.compile(r"h1\. At z = −\d.* derivative")
    )
    expect(page.locator(".activation-curve .tangent")).to_have_count(1)
