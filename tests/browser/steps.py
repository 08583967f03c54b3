"""Shared actions and waits for browser tests. A `page` argument may also be a frame."""

import re
import time
from pathlib import Path

from playwright.sync_api import expect

from xorcore.ui_config import PANELS, TABS

TIMEOUT_MS = 90_000  # This applies to every wait, so that no test depends on a fast machine.
expect.set_options(timeout=TIMEOUT_MS)

# Effects run after a paint, and a resize observer that they trigger renders one frame later.
RENDER_FRAME_COUNT = 4
# This is at least 0.5 s at 60 Hz, in which training at 10 epochs/s would advance 5 epochs.
OBSERVATION_FRAME_COUNT = 30

CLIPBOARD = ["clipboard-read", "clipboard-write"]
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"]) {
    Object.defineProperty(window, name, { get() { throw new DOMException("Blocked", "SecurityError"); } });
}"""

# Playwright's wait_for_function needs eval, which a strict Content Security Policy forbids.
WAIT_FOR_PYTHON_SCRIPT = """timeoutMs => new Promise((resolve, reject) => {
    new PerformanceObserver((marks) => {
        for (const mark of marks.getEntriesByName("python-ready")) resolve(mark.startTime);
    }).observe({ type: "mark", buffered: true });
    const onTimeout = () =>
        reject(new Error("Python is not ready: " + document.body.innerText.slice(0, 600)));
    setTimeout(onTimeout, timeoutMs);
})"""

AXE_PATH = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"
# Only violations are reported, because serialising the passes takes longer than the check.
AXE_SCRIPT = """async (container) => {
    const rules = { "target-size": { enabled: true } };
    const { violations } = await axe.run(container, { iframes: false, resultTypes: ["violations"], rules });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => [id, html.slice(0, 200)]));
}"""


def wait_for_python(page):
    """Wait for the python-ready mark, and return its time since navigation in milliseconds."""
    return page.evaluate(WAIT_FOR_PYTHON_SCRIPT, TIMEOUT_MS)


def reload(page):
    page.reload()
    wait_for_python(page)


def wait_until(page, read, expected=True):
    """Poll `read()` until it returns `expected`, handling page events. Use this where `expect` cannot."""
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while (actual := read()) != expected and time.monotonic() < deadline:
        page.wait_for_timeout(50)
    assert actual == expected


def wait_for_animation_frames(page, frame_count):
    """Wait for `frame_count` animation frames. `page` must be in the viewport, or it gets none."""
    page.evaluate(
        "async (count) => { while (count--) await new Promise(requestAnimationFrame); }", frame_count
    )


def wait_for_render(page):
    """Wait until no element is `aria-busy`, and the effects and resize observers have run."""
    wait_for_animation_frames(page, RENDER_FRAME_COUNT)
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    wait_for_animation_frames(page, RENDER_FRAME_COUNT)


def wait_for_workers(page):
    """Wait until each worker has finished its current task, and `page` has rendered the response."""
    wait_for_animation_frames(page, RENDER_FRAME_COUNT)
    for worker in page.workers:
        worker.evaluate("new Promise((resolve) => setTimeout(resolve))")
    wait_for_animation_frames(page, RENDER_FRAME_COUNT)


def assert_unchanged(page, read, expected):
    """Assert that `read()` returns `expected` throughout `OBSERVATION_FRAME_COUNT` animation frames."""
    for _ in range(OBSERVATION_FRAME_COUNT):
        wait_for_animation_frames(page, 1)
        actual = read()
        assert actual == expected, f"expected {expected!r} to stay unchanged, got {actual!r}"


def train_at_max_speed(page):
    select_max_speed(page)
    locate_button(page, "Train").click()


def train_until_solved(page):
    """Train to a solution in Python. Waiting for it first prevents use of the recorded opening run."""
    wait_for_python(page)
    train_at_max_speed(page)
    expect(page.get_by_role("status").filter(has_text=re.compile("^Solved"))).to_be_visible()


def locate_button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def show_panel(page, title):
    """Open the panel `title` by clicking its tab, and then its own button if the tab is shared."""
    tabs = page.get_by_role("navigation", name="Look closer")
    for tab, names in TABS.items():
        if title != tab and title in map(PANELS.get, names):
            locate_button(tabs, tab).click()
    locate_button(tabs, title).click()
    if title in PANELS.values():  # The panel's chunk is fetched when it first opens.
        expect(page.locator(f'#panel[aria-label="{title}"] > *').first).to_be_attached()


def locate_status(page):
    return page.locator("[role=status]")


def parse_number(text):
    return float(text.replace("−", "-"))


def enter_text(field, text):
    field.fill(text)
    field.press("Enter")


def type_into(page, label, text):
    enter_text(page.get_by_label(label, exact=True), text)


def select_max_speed(page):
    page.get_by_label("Speed", exact=True).select_option("Fastest")


def seek_epoch(page, epoch):
    type_into(page, "at epoch", str(epoch))
    expect(locate_status(page)).to_contain_text(f"Paused at epoch {epoch:,},")


def open_link(page, fragment):
    """Navigate to `fragment` without a reload, so that Python keeps running."""
    page.evaluate("fragment => { location.hash = fragment; }", fragment)


def find_axe_violations(page, container="html"):
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_PATH.read_text("utf-8"))
    # A control that the sticky toolbar partly covers would fail the target-size rule.
    page.evaluate("scrollTo(0, 0)")
    return page.evaluate(AXE_SCRIPT, container)
