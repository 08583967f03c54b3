"""Open the built page in Chromium, and time actions inside it."""

import contextlib
import tempfile

from chromium import launch
from playwright.sync_api import sync_playwright

from tests.browser.hosts import Host
from tests.browser.steps import wait_for_python
from xorcore.publish import write_site

# Returns the milliseconds from `action` to the first animation frame at which `condition` holds.
TIME_UNTIL_SCRIPT = """async ([action, condition]) => {
    const $ = (selector) => document.querySelector(selector);
    const status = () => $("[role=status]").textContent;
    const buttons = () => [...document.querySelectorAll("button")];
    const press = (name) => buttons().find((button) => button.textContent.trim() === name).click();
    const enter = (field, value, event = "input") => {
        field.value = value;
        field.dispatchEvent(new Event(event, { bubbles: true }));
    };
    const scope = { $, status, press, enter };
    const compile = (body) => new Function(...Object.keys(scope), body);
    const [runAction, isDone] = [action, `return ${condition}`].map(compile);
    const startTime = performance.now();
    runAction(...Object.values(scope));
    do await new Promise(requestAnimationFrame);
    while (!isDone(...Object.values(scope)) && performance.now() - startTime < 120000);
    return performance.now() - startTime;
}"""


def time_until(page, action, condition):
    return page.evaluate(TIME_UNTIL_SCRIPT, [action, condition])


@contextlib.contextmanager
def launch_browser_and_site(compress=False):
    with (
        tempfile.TemporaryDirectory() as temp_directory,
        Host(write_site(temp_directory), compress=compress) as host,
        sync_playwright() as playwright,
    ):
        yield launch(playwright), host


@contextlib.contextmanager
def launch_lab_factory():
    """Yield `open_lab(fragment, worker_script)`, which closes the previous page and opens a new one."""
    with launch_browser_and_site() as (browser, host):
        context = browser.new_context(viewport={"width": 1280, "height": 720})

        def open_lab(fragment, worker_script=None):
            for previous_page in context.pages:
                previous_page.close()
            page = context.new_page()
            with page.expect_worker() as worker:
                page.goto(f"{host.url}#{fragment}", wait_until="commit")
            if worker_script:
                worker.value.evaluate(worker_script)
            wait_for_python(page)
            return page

        yield open_lab
