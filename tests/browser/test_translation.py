"""Test that the page keeps updating while the browser translates it."""

import pytest
from playwright.sync_api import expect

from tests.browser.layout_checks import expect_content
from tests.browser.steps import locate_status, open_link, select_max_speed, wait_for_render, wait_until

# Upper case simulates translation. Like Chrome's, this translator replaces each text node, including new
# ones, with <font><font>…</font></font>. With `ignores_attribute`, it disregards translate="no".
TRANSLATOR_SCRIPT = """ignores_attribute => {
    function translate() {
        const walker = document.createTreeWalker(document.getElementById("app"), NodeFilter.SHOW_TEXT);
        const nodes = [];
        while (walker.nextNode()) nodes.push(walker.currentNode);
        for (const [index, node] of nodes.entries()) {
            const skipped = ignores_attribute ? "font, svg, option" : "font, svg, option, [translate=no]";
            if (!node.data.trim() || node.parentElement.closest(skipped)) continue;
            const font = document.createElement("font");
            font.appendChild(document.createElement("font")).textContent = node.data.toUpperCase();
            if (index % 2) node.replaceWith(font);
            else (node.before(font), node.remove());
        }
    }
    translate();
    setInterval(translate, 100);
}"""
# SVG charts are excluded, because their labels depend on the space that the translated text leaves.
READ_TEXT_SCRIPT = """() => {
    const copy = document.querySelector("main").cloneNode(true);
    for (const chart of copy.querySelectorAll("svg")) chart.remove();
    return copy.textContent.toUpperCase();
}"""


@pytest.mark.parametrize("ignores_attribute", [False, True])
def test_a_translated_page_has_the_same_text_as_an_untranslated_page(lab, ignores_attribute):
    untranslated_page, page = lab(), lab()
    page.evaluate(TRANSLATOR_SCRIPT, ignores_attribute)
    expect(locate_status(page)).to_contain_text("READY")
    expect(page.locator(".output-cell font")).to_have_count(8 if ignores_attribute else 0)
    assert page.locator(".network text:not([translate=no])", has_text="0.").count() == 0

    for current_page in (untranslated_page, page):
        select_max_speed(current_page)
        current_page.locator("#train").click()
    expect(locate_status(page)).to_contain_text("SOLVED IN 794 EPOCHS")
    expect(locate_status(untranslated_page)).to_contain_text("Solved")
    for link, epoch, panel in [
        ("at=30&panel=arithmetic&select=1.0.1", "30", "Arithmetic"),
        ("example=half-adder&at=9&panel=settings", "9", "Settings"),
        ("example=and", "0", None),
    ]:
        for current_page in (untranslated_page, page):
            open_link(current_page, link)
            expect(current_page.locator("#epoch")).to_have_value(epoch)
            if panel:
                expect_content(current_page, panel)
            if panel == "Arithmetic":  # The source listing is the last part to load.
                expect(current_page.locator(".source code").first).to_be_attached()
            wait_for_render(current_page)
        wait_until(
            page, lambda: page.evaluate(READ_TEXT_SCRIPT), untranslated_page.evaluate(READ_TEXT_SCRIPT)
        )
    expect(page.locator(".task-description")).to_contain_text("TRIES TO LEARN AND")
