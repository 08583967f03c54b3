"""Test training, each panel and a lesson in Firefox and WebKit, which the checks do not install.

Run: python3 build/dev.py browsers
Firefox needs geckodriver on PATH. WebKit needs WebKitWebDriver, and Xvfb where there is no display.
"""

import os
import shutil
import subprocess

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException, TimeoutException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.hosts import STRICT_CSP
from tests.browser.layout_checks import CONTENT_SELECTORS
from tests.browser.my_code_steps import FAULTY_PROGRAM
from xorcore.publish import write_site
from xorcore.ui_config import PANELS

RECORD_ERRORS_SCRIPT = """window.errors = [];
console.error = (error) => window.errors.push(String(error));
addEventListener("error", ({ error }) => error && console.error(error));
addEventListener("unhandledrejection", ({ reason }) => console.error(reason));
addEventListener("securitypolicyviolation", (event) => console.error(event.violatedDirective));"""


def find_executable(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(f"{names[0]} is not on PATH")


@pytest.fixture(scope="module")
def display():
    if name := os.environ.get("DISPLAY"):
        yield name
        return
    command = [find_executable("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request):
    if request.param == "firefox":
        options = webdriver.FirefoxOptions()
        options.binary_location = find_executable("firefox", "firefox-esr")
        options.add_argument("--headless")
        web_driver = webdriver.Firefox(options, webdriver.FirefoxService(find_executable("geckodriver")))
    else:
        environment = {**os.environ, "DISPLAY": request.getfixturevalue("display")}
        service = webdriver.WebKitGTKService(find_executable("WebKitWebDriver"), env=environment)
        web_driver = webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)
    with web_driver:
        print(web_driver.capabilities["browserName"], web_driver.capabilities["browserVersion"])
        web_driver.set_window_size(1300, 900)
        yield web_driver


def find_by_name(driver, selector, name):
    elements = driver.find_elements(By.CSS_SELECTOR, selector)
    return next((element for element in elements if element.accessible_name.strip() == name), None)


def wait_until(driver, condition):
    try:
        wait = WebDriverWait(driver, 60, 0.2, [StaleElementReferenceException])
        return wait.until(lambda _: condition())
    except TimeoutException:
        pytest.fail("Timed out. Page text: " + driver.find_element(By.TAG_NAME, "main").text[:600])


def wait_for_element(driver, selector):
    return wait_until(driver, lambda: driver.find_element(By.CSS_SELECTOR, selector))


def press_button(driver, name, container="#app"):
    button = wait_until(driver, lambda: find_by_name(driver, f"{container} button", name))
    driver.execute_script("arguments[0].scrollIntoView({block: 'nearest'})", button)
    button.click()


def open_url(driver, url):
    driver.get("about:blank")  # Otherwise Firefox's driver may find the previous page's elements.
    driver.get(url)


def train_and_check_predictions(driver):
    def read_prediction():
        """Return the displayed prediction, which is not numeric while an input is incomplete."""
        return float(find_by_name(driver, "output", "Prediction").text.replace("–", "nan").replace("−", "-"))

    press_button(driver, "Train")
    wait_until(driver, lambda: wait_for_element(driver, "[role=status]").text.startswith("Solved"))
    # The target flips at each row, so a stale prediction cannot pass.
    for x1, x2, target in [(0, 1, 1), (0, 0, 0), (1, 0, 1), (1, 1, 0)]:
        for name, value in [("x1", x1), ("x2", x2)]:
            field = find_by_name(driver, "input", name)
            field.send_keys(Keys.END + Keys.BACKSPACE * len(field.get_property("value")) + str(value))
        wait_until(driver, lambda target=target: abs(read_prediction() - target) < 0.2)


@pytest.mark.parametrize(
    "headers", [{}, {"Content-Security-Policy": STRICT_CSP}], ids=["plain", "strict policy"]
)
def test_the_static_site_trains(driver, host, headers):
    driver.get(host(headers=headers).url)
    train_and_check_predictions(driver)


def test_each_panel_renders_its_content_and_styles(driver, host):
    open_url(driver, host(headers={"Content-Security-Policy": STRICT_CSP}).url + "#at=200")
    assert wait_for_element(driver, ".term").value_of_css_property("text-decoration-line") == "underline"
    wait_until(
        driver, lambda: driver.execute_script("return performance.getEntriesByName('python-ready').length")
    )
    driver.execute_script(RECORD_ERRORS_SCRIPT)
    for name, title in PANELS.items():
        driver.execute_script("location.hash = arguments[0]", f"at=200&panel={name}")
        content = (
            ".code-editor > div" if name == "mycode" else CONTENT_SELECTORS[title]
        )  # The rest is in a shadow root.
        wait_for_element(driver, f'#panel[aria-label="{title}"] {content}')
        assert driver.execute_script("return document.documentElement.scrollWidth - innerWidth") <= 0
        if name == "settings":  # Its stylesheet loads on demand.
            assert wait_for_element(driver, ".setting").value_of_css_property("display") == "grid"
    assert driver.execute_script("return errors") == []


def test_a_lesson_can_be_completed(driver, host):
    open_url(driver, host().url + "#lesson=one-neuron")
    for option in ("A straight line", "It learns, only more slowly"):
        for name in (option, "Run it", "Continue"):
            press_button(driver, name, ".lessons")
    hidden = wait_for_element(driver, ".lesson-task .setting input")
    hidden.send_keys(Keys.END + Keys.BACKSPACE * len(hidden.get_property("value")) + "2")
    press_button(driver, "Run it", ".lessons")
    assert "Lesson complete" in wait_for_element(driver, ".lesson-outcome").text


@pytest.mark.parametrize("form", ["folder", "html"])
def test_a_program_is_checked_in_the_sandbox(driver, host, built_site, tmp_path, form):
    site = host()
    open_url(
        driver, (site.url if form == "folder" else write_site(tmp_path, form).as_uri()) + "#panel=mycode"
    )
    request_code = f"""import js
request = js.XMLHttpRequest.new()
try:
    request.open("GET", "{site.url}notices.txt", False)
    request.send()
except Exception:
    print("refused from", js.origin)
"""
    (tmp_path / "mine.py").write_text(request_code + FAULTY_PROGRAM, "utf-8")
    picker = wait_for_element(driver, ".my-code [type=file]")
    driver.execute_script("arguments[0].hidden = false", picker)
    picker.send_keys(str(tmp_path / "mine.py"))
    contains_code_script = "return arguments[0].shadowRoot?.textContent.includes('import js')"
    wait_until(
        driver,
        lambda: driver.execute_script(contains_code_script, wait_for_element(driver, ".code-editor > div")),
    )
    press_button(driver, "Check")
    report = wait_for_element(driver, ".check-report").text
    assert "Line 19" in report
    assert "refused from null" in report
    assert "notices.txt" not in dict(site.sent)


def test_the_single_file_trains_from_disk(driver, built_site, tmp_path):
    driver.get(write_site(tmp_path, "html").as_uri())
    train_and_check_predictions(driver)


def test_the_single_file_trains_in_a_sandboxed_frame(driver, host, tmp_path):
    site = host(write_site(tmp_path, "html").parent)
    site.pages["index.html"] = (
        '<iframe src="xor-lab.html" sandbox="allow-scripts" width=1200 height=720></iframe>'
    )
    driver.get(site.url)
    driver.switch_to.frame(0)
    train_and_check_predictions(driver)
