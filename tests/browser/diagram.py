"""Read values from the network diagram, for comparison with a run."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import parse_number


def read_drawn_weights(page):
    """Return the displayed weights and biases, in the order of the flattened `run.weights`."""
    parts = page.locator(".network-figure [role=button]").evaluate_all(
        "parts => parts.map((part) => [part.dataset.element, part.querySelector('title').textContent])"
    )
    return [parse_number(title.split()[-1]) for part, title in sorted(parts) if part.count(".") == 2]


def to_approx_weights(run):
    return pytest.approx([weight for layer in run.weights for unit in layer for weight in unit], abs=5.1e-4)


def locate_prediction(page):
    return page.get_by_label("Prediction", exact=True)


def expect_prediction(page, value):
    expect(locate_prediction(page)).to_have_text(f"{value:.3f}".replace("-", "−"))
