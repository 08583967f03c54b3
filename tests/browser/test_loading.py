"""Test download size, caching, and the error message for each load failure."""

import gzip
import re

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import STRICT_CSP
from tests.browser.steps import locate_button, reload, train_until_solved, wait_for_python

REQUIREMENTS_TEXT = "It needs JavaScript turned on"


def expect_message(page, pattern):
    expect(page.get_by_text(re.compile(pattern)).first).to_be_visible()


def click_retry(page):
    page.get_by_role("button", name="Try again").click()


@pytest.mark.allows_errors("Failed to load resource")
@pytest.mark.parametrize(
    ("asset", "fault", "message"),
    [
        ("python", "missing", r"is missing from the site \(HTTP 404\)"),
        ("worker", "missing", "is missing from the site"),
        ("numpy", "cut off", "is cut off or damaged"),
        ("stdlib", "dropped", "is cut off or damaged"),
        ("core", "login page", "is cut off or damaged"),
    ],
)
def test_a_failed_download_is_reported_by_name_and_a_retry_recovers(new_page, host, asset, fault, message):
    site, page = host(), new_page()
    site.faults[f"runtime/{asset}-"] = fault
    page.goto(site.url)
    expect_message(page, rf"{asset}-\w+\.bin {message}")
    site.faults.clear()
    click_retry(page)
    wait_for_python(page)


@pytest.mark.allows_errors("Failed to load resource")
def test_each_class_of_http_status_has_its_own_message(new_page, host):
    site, page = host(), new_page()
    site.faults["runtime/worker-"] = 404
    page.goto(site.url)
    expect_message(page, r"is missing from the site \(HTTP 404\)")
    for http_status, message in [
        (503, r"busy or unavailable, and did not send the file \S+"),
        (429, r"busy or unavailable, and did not send the file \S+"),
        (500, r"reported an error for the file \S+"),
        (403, r"Access to the file \S+ was denied"),
        (400, r"The server did not send the file \S+"),
    ]:
        site.faults["runtime/worker-"] = http_status
        click_retry(page)
        expect_message(page, rf"{message} \(HTTP {http_status}\)")


@pytest.mark.allows_errors("Failed to load resource", "Content Security Policy")
def test_a_chunk_a_listing_and_a_worker_script_report_their_http_status(new_page, host, site_directory):
    [worker_script] = (site_directory / "runtime").glob("worker-*.js")
    site, page = host(headers={"Content-Security-Policy": STRICT_CSP}), new_page()
    site.faults |= dict.fromkeys([worker_script.name, "chunk-CodePanel", "opening-listing-"], 503)
    page.goto(f"{site.url}#panel=code")
    expect_message(page, r"unavailable, .* runtime/worker-\w+\.js \(HTTP 503\)")
    expect_message(page, r"unavailable, .* runtime/chunk-CodePanel-\w+\.js \(HTTP 503\)")
    del site.faults[worker_script.name], site.faults["chunk-CodePanel"]
    locate_button(page.locator(".notice"), "Try again").click()
    locate_button(page.locator("#panel"), "Try again").click()
    expect_message(page, r"unavailable, .* runtime/opening-listing-\w+\.bin \(HTTP 503\)")


IPHONE_USER_AGENT = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS {} like Mac OS X) AppleWebKit/605.1.15 {} Mobile/15E148 Safari/604.1"
)
DESKTOP_USER_AGENT = (
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 Version/{} Safari/605.1.15"
)


@pytest.mark.allows_errors("Failed to load resource")
@pytest.mark.parametrize(
    ("user_agent", "touch_point_count", "is_supported"),
    [
        pytest.param(IPHONE_USER_AGENT.format("18_0", "Version/18.0"), 5, False, id="Safari on iOS 18.0"),
        pytest.param(IPHONE_USER_AGENT.format("18_5_1", "CriOS/137.0"), 5, False, id="Chrome on iOS 18.5"),
        pytest.param(DESKTOP_USER_AGENT.format("18.3.1"), 5, False, id="Safari on iPadOS 18.3"),
        pytest.param(IPHONE_USER_AGENT.format("18_6", "Version/26.0"), 5, True, id="Safari on iOS 26"),
        pytest.param(DESKTOP_USER_AGENT.format("18.6"), 5, True, id="Safari on iPadOS 18.6"),
        pytest.param(DESKTOP_USER_AGENT.format("18.3"), 0, True, id="Safari 18.3 on macOS"),
    ],
)
def test_python_does_not_start_on_ios_18_0_to_18_5(
    new_page, host, user_agent, touch_point_count, is_supported
):
    site, page = host(), new_page(user_agent=user_agent)
    site.faults["runtime/worker-"] = "missing"  # This proves that the download began, without loading Python.
    page.add_init_script(
        f"Object.defineProperty(navigator, 'maxTouchPoints', {{ value: {touch_point_count} }})"
    )
    page.goto(f"{site.url}#at=794")
    expect_message(
        page, "is missing from the site" if is_supported else r"cannot run on iOS or iPadOS 18\.0 to 18\.5"
    )
    expect(page.get_by_text("E = 0.0100")).to_be_visible()


def test_a_stalled_download_times_out(new_page, host):
    site, page = host(), new_page()
    site.faults["runtime/python-"] = "stalled"
    page.clock.install()
    with page.expect_worker():
        page.goto(site.url)
    page.clock.run_for(21_000)
    expect_message(page, r"\.bin stalled: nothing came for 20 seconds")


@pytest.mark.allows_errors("Content Security Policy")
@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (STRICT_CSP.replace(" 'wasm-unsafe-eval'", ""), "Content Security Policy forbids WebAssembly"),
        (f"{STRICT_CSP}; worker-src 'none'", "Content Security Policy forbids workers"),
    ],
)
def test_a_csp_that_blocks_python_is_reported(new_page, host, policy, message):
    page = new_page()
    page.goto(host(headers={"Content-Security-Policy": policy}).url)
    expect_message(page, message)


def test_the_static_site_opened_from_disk_recommends_the_single_file(new_page, site_directory):
    page = new_page()
    page.goto((site_directory / "index.html").as_uri())
    expect_message(page, "opened from disk.*single file")


@pytest.mark.allows_errors("Content Security Policy")
def test_the_single_file_reports_blocked_scripts(new_page, host, single_file):
    page, message = new_page(), "XOR Lab cannot start here"
    page.goto(
        host(single_file.parent, headers={"Content-Security-Policy": STRICT_CSP}).url + single_file.name
    )
    expect(page.get_by_text(message)).to_be_visible()
    page.goto(single_file.as_uri())
    expect(page.get_by_text(message)).to_have_count(0)


def expect_fallback_image(page):
    assert REQUIREMENTS_TEXT in page.locator("body").inner_text()
    assert "Firefox 121" in page.locator("body").inner_text()
    image = page.locator("img[src='picture.png']")
    expect(image).to_be_visible()
    expect(image).to_have_js_property("naturalWidth", 1280)


def test_the_fallback_image_is_shown_without_javascript(new_page, site_url):
    page = new_page(java_script_enabled=False)
    page.goto(site_url)
    expect_fallback_image(page)


@pytest.mark.parametrize(
    "remove_feature_script",
    [
        "delete window.DecompressionStream",
        "delete Array.prototype.with",
        "CSS.supports = (query) => !query.includes(':has(')",
    ],
)
def test_the_fallback_image_is_shown_when_a_browser_feature_is_missing(
    new_page, site_url, remove_feature_script
):
    page = new_page()
    page.add_init_script(remove_feature_script)
    page.goto(site_url)
    expect_fallback_image(page)
    expect(page.locator("#app")).to_be_hidden()


def test_the_fallback_image_is_shown_after_a_syntax_error(new_page, host, console_errors):
    site, page = host(), new_page()
    site.pages["app.js"] = "invalid syntax here"
    with page.context.expect_event("weberror"):
        page.goto(site.url)
    expect_fallback_image(page)
    console_errors.clear()


def test_a_crashed_worker_is_replaced(lab):
    page = lab()
    with page.expect_worker():
        page.workers[0].evaluate("reportError(new Error('out of memory'))")
    train_until_solved(page)
    assert len(page.workers) == 1


def test_a_worker_that_stops_without_an_error_is_replaced_while_idle(lab):
    page = lab()
    with page.expect_worker():
        page.workers[0].evaluate("setTimeout(() => self.close())")
    train_until_solved(page)


def test_a_busy_worker_that_sends_heartbeats_is_not_replaced(lab):
    page = lab()
    worker = page.workers[0]
    # Slow down Python's clock, so that one frame's time slice of a long run takes seconds.
    worker.evaluate("""() => {
      const send = postMessage;
      self.heartbeatCount = 0;
      self.postMessage = (message, ...rest) => {
        heartbeatCount += message === "heartbeat";
        send(message, ...rest);
      };
      const now = performance.now.bind(performance), start = now();
      performance.now = () => start + (now() - start) / 600 + Math.max(0, now() - start - 7000);
    }""")
    page.evaluate("location.hash = 'hidden=none&max_epochs=100000&at=100000'")
    assert worker.evaluate("""new Promise((resolve) => {
      setInterval(() => heartbeatCount >= 5 && resolve(true), 100);
      setTimeout(resolve, 30_000, false);
    })""")
    assert page.workers == [worker]


def test_the_first_load_meets_its_size_budget_and_the_runtime_is_cached(new_page, host, site_directory):
    site, page = host(), new_page()
    page.goto(site.url)
    wait_for_python(page)
    sizes = dict(site.sent)
    gzip_sizes = {name: len(gzip.compress((site_directory / name).read_bytes(), 6)) for name in sizes}
    assert len(sizes) == len(site.sent)
    assert "picture.png" not in sizes
    assert sum(sizes.values()) <= 7_000_000
    assert sum(gzip_sizes.values()) <= 6_500_000
    assert sum(size for name, size in gzip_sizes.items() if not name.startswith("runtime/")) <= 70_000

    site.sent.clear()
    page = page.context.new_page()
    page.goto(site.url)
    wait_for_python(page)
    reload(page)
    assert [name for name, _ in site.sent if name.endswith(".bin")] == []


def test_the_first_screen_renders_and_trains_without_the_runtime(new_page, host):
    site, page = host(), new_page()
    site.faults["runtime/"] = "stalled"
    page.goto(site.url, wait_until="domcontentloaded")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("Epoch 1, row 1")).to_be_visible()
    expect(page.locator("figure")).to_have_count(3)


def test_lazy_styles_match_no_element_of_the_first_screen(lab):
    page = lab()
    train_until_solved(page)
    page.get_by_role("button", name="Share").click()
    page.get_by_role("dialog").press("Escape")
    expect(page.locator("dialog")).to_have_count(0)  # It loses its role before it is removed from the DOM.
    matching_selectors_script = """() => {
        const listSelectors = (rule) => rule.selectorText ?? [...rule.cssRules].flatMap(listSelectors);
        const selectors = [...document.adoptedStyleSheets[0].cssRules].flatMap(listSelectors);
        return selectors.filter((selector) => document.querySelector(selector));
    }"""
    assert page.evaluate(matching_selectors_script) == []


@pytest.mark.allows_errors("Failed to load resource")
def test_a_missing_lesson_chunk_is_reported(new_page, host):
    site, page = host(), new_page()
    site.faults["chunk-course"] = "missing"
    page.goto(f"{site.url}#lesson=biases")
    expect_message(page, r"chunk-course-\w+\.js is missing")
