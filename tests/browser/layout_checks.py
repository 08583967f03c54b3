"""Check the rendered layout of each panel."""

from playwright.sync_api import expect

from tests.browser.steps import show_panel
from xorcore.ui_config import PANELS

# A selector for content that each panel renders only after Python has responded.
CONTENT_SELECTORS = {
    "Arithmetic": ".worked-step",
    "Practice": ".worksheet-answer",
    "Homework": "textarea",
    "Hidden space": ".hidden-space",
    "Weights": ".weight-line",
    "Gradients": ".layer-line",
    "Surface": ".contour",
    "Many runs": "button",
    "My code": ".cm-editor",
    "Data": "table",
    "Settings": ".setting",
    "Save": "button",
    "Code": "pre",
}
FIND_SMALL_TEXT_SCRIPT = """() => [...document.querySelectorAll("#app *")]
    .filter((node) => [...node.childNodes].some((child) => child.nodeType === 3 && child.data.trim()))
    .filter((node) => node.checkVisibility() && parseFloat(getComputedStyle(node).fontSize) < 12)
    .map((node) => node.outerHTML.slice(0, 80))"""
FIND_OVERLAPPING_LABELS_SCRIPT = """() => [...document.querySelectorAll(".graphic > svg")].flatMap((svg) => {
    const getBox = (node) => node.getBoundingClientRect();
    const intersects = (a, b) =>
        a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    const isClipped = (a) =>
        a.width && (a.left < getBox(svg).left - 2 || a.right > getBox(svg).right + 2);
    const texts = [...svg.querySelectorAll("text")];
    const overlapsEarlier = (text, index) =>
        texts.slice(0, index).some((other) => intersects(getBox(text), getBox(other)));
    return texts
        .filter((text, index) => isClipped(getBox(text)) || overlapsEarlier(text, index))
        .map((text) => text.outerHTML);
})"""


def check_layout(page):
    assert page.evaluate("document.documentElement.scrollWidth - innerWidth") <= 0
    assert page.evaluate(FIND_SMALL_TEXT_SCRIPT) == []
    assert page.evaluate(FIND_OVERLAPPING_LABELS_SCRIPT) == []


def expect_content(page, title):
    expect(page.locator(f'#panel[aria-label="{title}"] {CONTENT_SELECTORS[title]}').first).to_be_attached()


def iter_panels(page):
    """Open each panel in turn, and yield its title once its content has rendered."""
    for title in PANELS.values():
        show_panel(page, title)
        expect_content(page, title)
        yield title
