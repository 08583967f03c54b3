"""Test the Arithmetic, Weights and Hidden space panels, using only displayed values."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest
from playwright.sync_api import expect

import xorcore
from tests.browser.steps import (
    open_link,
    parse_number,
    seek_epoch,
    show_panel,
    train_until_solved,
    type_into,
)

# Converts each line's MathML to Python expressions: [substituted formula, result].
READ_EQUATIONS_SCRIPT = """() => {
    const read = (node) => {
        const [a, b] = [...node.children].map(read);
        if (node.localName === "mfrac") return `((${a})/(${b}))`;
        if (node.localName === "msup") return `(${a})**(${b})`;
        if (node.localName === "msqrt") return `sqrt(${a})`;
        return node.children.length ? [...node.children].map(read).join("") : node.textContent;
    };
    return [...document.querySelectorAll(".worked-step.current .line")]
        .filter((line) => line.querySelector(".numbers"))
        .map((line) => [".numbers", ".result"].map((side) => read(line.querySelector(side))));
}"""
EVAL_NAMESPACE = {"e": math.e, "sqrt": math.sqrt, "tanh": math.tanh, "sign": np.sign}


def select_step(page, step):
    page.get_by_label("Step of the update").fill(str(step))
    expect(page.locator(".stepper > span")).to_contain_text(re.compile(f"^{step} of"))


def read_updated_weights(page):
    page.get_by_label("Decimals").select_option("9")
    select_step(page, page.get_by_label("Step of the update").get_attribute("max"))
    after = page.locator(".worked-step tbody td:last-child")
    expect(after.first).to_have_text(re.compile(r"\.\d{9}"))
    return after.all_text_contents()


def test_every_equation_is_correct_to_the_displayed_precision(lab):
    page, equation_count = lab(), 0
    for link, epoch, row in [
        ("example=xor", 1, 2),
        ("example=xor&encoding=bipolar&seed=5&momentum=0.8", 60, 4),
        ("hidden=2,2&activation=tanh&seed=9&batch_size=2&l2=0.01", 17, 3),
        ("hidden=2&optimizer=adam&loss=cross_entropy&seed=3&activation=relu", 8, 1),
    ]:
        open_link(page, f"{link}&at={epoch - 1}&row={row}&panel=arithmetic")
        expect(page.get_by_label("The update in epoch")).to_have_value(str(epoch))
        expect(page.locator(".worked-step")).to_contain_text(f"Row {row} of the table")
        for step in range(1, int(page.get_by_label("Step of the update").get_attribute("max")) + 1):
            select_step(page, step)
            expect(page.locator(".source code").first).to_be_visible()
            for numbers, result in page.evaluate(READ_EQUATIONS_SCRIPT):
                mantissa, _, power = result.replace("−", "-").partition("×(10)**")
                displayed = Decimal(f"{mantissa}e{power.strip('()') or 0}")
                last_digit_exponent = displayed.as_tuple().exponent
                computed = eval(numbers.replace("−", "-").replace("×", "*"), dict(EVAL_NAMESPACE))
                assert last_digit_exponent <= -4
                assert abs(computed - float(displayed)) <= 0.5000001 * 10.0**last_digit_exponent, (
                    link,
                    numbers,
                    result,
                )
                equation_count += 1
    assert equation_count > 200


def test_updated_weights_match_mazurs_published_values(lab):
    page = lab("example=mazur&panel=arithmetic")
    published = {"0.149780716", "0.199561432", "0.249751144", "0.299502287"}
    published |= {"0.358916480", "0.408666186", "0.511301270", "0.561370121"}
    assert published <= set(read_updated_weights(page))


def test_updated_weights_match_the_weights_of_the_next_epoch(lab):
    page = lab("example=xor&momentum=0.5&at=29&row=4&panel=arithmetic")
    after = [parse_number(text) for text in read_updated_weights(page)]
    show_panel(page, "Weights")
    seek_epoch(page, 30)
    fields = page.locator(".unit-weights input").evaluate_all("fields => fields.map((field) => field.value)")
    assert [parse_number(text) for text in fields] == pytest.approx(after, rel=1e-5)


def test_hover_highlights_terms_and_edges_and_a_weight_shows_its_chain_rule(lab):
    page = lab("example=xor&panel=arithmetic&step=2")
    label = page.locator('.network .label[data-element="1.0.1"]')
    expect(label).to_have_class(re.compile(r"\bused"))
    expect(page.locator('.network .label[data-element="1.1.1"]')).to_have_class(re.compile("unused"))
    page.locator('.symbols [data-element="1.0.1"]').hover()
    expect(label).to_have_class(re.compile("hovered"))
    page.locator('.network .label[data-element="1.0.0"]').hover()
    expect(page.locator(".numbers .hovered")).to_have_attribute("data-element", "1.0.0")
    label.click()
    expect(page.locator(".worked-step h3")).to_have_text(
        ["Inputs", "Error", "Delta of y", "Delta of h1", "Update the weight x2 → h1"]
    )
    expect(page.locator(".source")).to_contain_text("W[k] += learning_rate * np.outer(delta[k], a[k])")


def test_the_weights_panel_edits_initial_weights_and_plots_their_history(lab):
    page = lab("panel=weights")
    type_into(page, "Bias of h1", "1.5")
    expect(page).to_have_url(re.compile("weights="))
    weights = xorcore.train(example="xor", max_epochs=0).weights
    weights[0][0][2] = 1.5
    seek_epoch(page, 40)
    expected = xorcore.train(example="xor", weights=weights, max_epochs=40).weights[1][0][0]
    assert parse_number(page.get_by_label("Weight h1 → y", exact=True).input_value()) == pytest.approx(
        expected, rel=1e-5
    )
    expect(page.locator(".weight-line")).to_have_count(9)
    page.get_by_label("Weight h1 → y", exact=True).focus()
    expect(page.locator(".weight-line.selected")).to_have_attribute("data-element", "2.0.0")
    page.get_by_label("Epoch of the weights").fill("12")
    expect(page.get_by_label("at epoch")).to_have_value("12")


def test_xor_becomes_separable_in_the_hidden_space(lab):
    page = lab("panel=hidden")
    train_until_solved(page)
    expect(page.locator(".hidden-space-details tbody tr")).to_have_count(4)
    *incoming, bias = xorcore.train(example="xor").weights[1][0]
    rows = np.array(
        [
            parse_number(text)
            for text in page.locator(".hidden-space-details tbody tr > *").all_text_contents()
        ]
    ).reshape(4, 4)
    assert (rows[:, 1:3] @ incoming + bias > 0).tolist() == [False, True, True, False]
    assert page.locator("[data-figure=hidden-space] svg svg .boundary").get_attribute("d")
    expect(page.locator("[data-figure=input-space] svg svg .zero-contour")).to_have_count(2)

    open_link(page, "hidden=3&panel=hidden")
    page.get_by_label("Vertical", exact=True).select_option("h3")
    expect(page.locator(".hidden-space-details thead th")).to_have_text(["row", "h1", "h3", "target"])
