"""Browser tests run the built site, with the real runtime.

A test fails on any console error, and on any request to a URL that the test did not set up.
"""

import contextlib

import pytest
from chromium import launch
from playwright.sync_api import sync_playwright

from tests.browser.hosts import STRICT_CSP, Host
from tests.browser.steps import TIMEOUT_MS, wait_for_python, wait_until
from xorcore.publish import write_site

# V8 spends more on optimising Python's WebAssembly than most tests spend on running it.
LATE_TIERING_FLAG = "--js-flags=--wasm-tiering-budget=2000000000"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright, LATE_TIERING_FLAG)


@pytest.fixture(scope="session")
def site_directory(built_site, tmp_path_factory):
    """Return the directory of the static site, as `xorcore site` writes it."""
    return write_site(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def single_file(built_site, tmp_path_factory):
    """Return the path of lab.html, in an otherwise empty directory."""
    return write_site(tmp_path_factory.mktemp("single") / "lab.html")


@pytest.fixture(scope="session")
def site_url(site_directory):
    with Host(site_directory) as host:
        yield host.url


@pytest.fixture
def allowed_url_prefixes(site_url):
    return [site_url, "data:", "blob:", "file:"]


@pytest.fixture
def host(site_directory, allowed_url_prefixes):
    """Yield `host(directory=site_directory, **options)`, which starts a Host on a new origin."""
    with contextlib.ExitStack() as hosts:

        def start_host(directory=site_directory, **options):
            server = hosts.enter_context(Host(directory, **options))
            allowed_url_prefixes.append(server.origin + "/")
            return server

        yield start_host


@pytest.fixture
def console_errors(request):
    """Yield the list of errors, and fail on any that the `allows_errors` mark does not match."""
    errors = []
    yield errors
    allowed = [substring for mark in request.node.iter_markers("allows_errors") for substring in mark.args]
    assert [error for error in errors if not any(substring in error for substring in allowed)] == []


@pytest.fixture
def new_page(browser, allowed_url_prefixes, console_errors, host):
    """Yield `new_page(width, height, **context_options)`, which opens a monitored, uncached page.

    It depends on `host` so that pages close before the servers that they may still be loading from.
    """
    contexts = []

    def on_console(message):
        # The browser requests a favicon for a test's outer page, which has none.
        if message.type == "error" and not message.location["url"].endswith("/favicon.ico"):
            console_errors.append(message.text)

    def on_request(request):
        if not request.url.startswith(tuple(allowed_url_prefixes)):
            console_errors.append(f"request to {request.url}")

    def open_page(width=1280, height=720, **context_options):
        context = browser.new_context(viewport={"width": width, "height": height}, **context_options)
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", on_console)
        context.on("weberror", lambda event: console_errors.append(event.error.stack or event.error.message))
        context.on("request", on_request)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def lab(new_page, site_url):
    """Return `lab(fragment, width, height, **context_options)`, which opens a page and awaits Python."""

    def open_lab(fragment="", width=1280, height=720, **context_options):
        page = new_page(width, height, **context_options)
        page.goto(site_url + (fragment and "#" + fragment.removeprefix("#")))
        wait_for_python(page)
        return page

    return open_lab


@pytest.fixture
def open_without_python(new_page, host):
    """Return an opener whose result is (page, release_python). Python loads only after that call."""

    def open_page(fragment=""):
        page, held_routes = new_page(reduced_motion="reduce"), []
        page.route("**/runtime/numpy-*", lambda route: held_routes.append(route))
        page.goto(f"{host(headers={'Content-Security-Policy': STRICT_CSP}).url}#{fragment}")
        wait_until(page, lambda: len(held_routes), 1)

        def release_python():
            held_routes[0].continue_()
            wait_for_python(page)

        return page, release_python

    return open_page
