"""Sample programs, and actions in the My code panel."""

from playwright.sync_api import expect

from tests.browser.steps import locate_button

CORRECT_PROGRAM = """import numpy as np
import matplotlib.pyplot as plt

X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
T = np.array([[0], [1], [1], [0]])
V, a = np.random.uniform(-1, 1, (2, 3)), np.random.uniform(-1, 1, 3)
W, b = np.random.uniform(-1, 1, (3, 1)), np.random.uniform(-1, 1, 1)
for epoch in range(2000):
    h = 1 / (1 + np.exp(-(X @ V + a)))
    y = 1 / (1 + np.exp(-(h @ W + b)))
    outer = (T - y) * y * (1 - y)
    inner = outer @ W.T * h * (1 - h)
    W, b = W + 0.75 * h.T @ outer, b + 0.75 * outer.sum(axis=0)
    V, a = V + 0.75 * X.T @ inner, a + 0.75 * inner.sum(axis=0)
    if epoch == 0:
        print("<b>started</b>")
plt.plot(y)
plt.show()
"""
FAULTY_PROGRAM = CORRECT_PROGRAM.replace(" * h * (1 - h)", "")


def locate_editor(page):
    return page.get_by_role("textbox", name="Your program")


def enter_program(page, program):
    locate_editor(page).focus()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(program)


def check_program(page, program=None):
    """Check `program`, or the editor's content if it is None, and return the report's locator."""
    if program is not None:
        enter_program(page, program)
    locate_button(page, "Check").click()
    expect(locate_button(page, "Check")).to_have_attribute("aria-disabled", "false")
    return page.locator(".check-report")
