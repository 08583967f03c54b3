"""Test the My code panel, which runs a program in a sandbox and escapes its report."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.course import open_in_frame
from tests.browser.hosts import STRICT_CSP
from tests.browser.my_code_steps import (
    CORRECT_PROGRAM,
    FAULTY_PROGRAM,
    check_program,
    enter_program,
    locate_editor,
)
from tests.browser.steps import (
    find_axe_violations,
    locate_button,
    locate_status,
    train_until_solved,
    wait_for_python,
)
from xorcore.publish import write_site


def read_output(page):
    return page.get_by_label("Your program’s output").inner_text()


def test_a_faulty_line_is_marked_and_the_corrected_program_opens_in_the_lab(new_page, host):
    site, page = host(), new_page()
    page.goto(site.url)
    wait_for_python(page)
    assert [name for name, _ in site.sent if re.search("checker|editor|MyCode", name)] == []

    locate_button(page, "Check my code").click()
    report = check_program(page, FAULTY_PROGRAM)
    expect(report).to_have_attribute("data-verdict", "wrong")
    expect(page.locator(".marked")).to_have_text("inner = outer @ W.T")
    mistake = report.locator("[data-mistake=missing_derivative]")
    actual_value, expected_value = mistake.locator("dd").all_inner_texts()
    assert actual_value != expected_value
    assert read_output(page).strip() == "<b>started</b>"
    assert find_axe_violations(page, "#panel") == []

    locate_button(page, "Line 12").click()
    page.keyboard.press("End")
    page.keyboard.type(" * h * (1 - h)")
    expect(page.locator(".marked")).to_have_count(0)
    expect(page.get_by_text("This report is for an earlier version of the code")).to_be_visible()
    page.keyboard.press("ControlOrMeta+Enter")
    expect(report).to_have_attribute("data-verdict", "right")
    page.keyboard.press("Tab")
    expect(locate_button(page, "Check")).to_be_focused()

    locate_button(page, "Open it in the lab").click()
    expect(locate_button(page, "Train")).to_be_focused()
    locate_button(page, "Settings").click()
    expect(page.locator("#panel").get_by_role("textbox", name="Learning rate")).to_have_value("0.75")
    expect(page.locator("iframe")).to_have_count(0)
    assert "numpy" not in page.url

    page.reload()
    locate_button(page, "My code").click()
    expect(locate_editor(page)).to_contain_text("inner = outer @ W.T * h * (1 - h)")
    expect(report).to_have_count(0)


def test_errors_are_shown_on_their_line_and_common_modules_are_importable(lab):
    page = lab("panel=mycode", 360, 740)
    assert "Paste a program first" in check_program(page).inner_text()
    assert "Python 2" in check_program(page, "x = 1\nprint x\n").inner_text()
    expect(page.locator(".marked")).to_have_text("print x")

    modules = "argparse, collections, copy, csv, dataclasses, datetime, decimal, fractions, functools, json"
    modules += (
        ", logging, math, os, pathlib, pickle, pprint, random, statistics, string, time, timeit, typing"
    )
    program = f"import {modules}\nimport numpy as np, numpy.typing, numpy.matlib\nfrom numpy import *\n"
    program += "savez('weights', random.randn(2))\n"
    check_program(page, program + "print(np.random.default_rng(0).integers(5, 6), input('n? '))\n1 / 0\n")
    expect(page.locator(".marked")).to_have_text("1 / 0")
    expect(page.locator(".code-editor .note")).to_contain_text("ZeroDivisionError")
    assert "5 1" in read_output(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.allows_errors("Content Security Policy")
def test_a_program_has_no_network_or_storage_access_and_leaves_no_state(lab, host):
    page, other = lab("panel=mycode"), host()
    check_program(
        page,
        f"""import js, numpy
print(js.origin, hasattr(js, "document"), hasattr(js, "localStorage"))
request = js.XMLHttpRequest.new()
request.open("GET", "{other.url}notices.txt", False)
for attempt in (request.send, lambda: js.indexedDB.open("x"), lambda: js.eval("1")):
    try:
        attempt()
        print("reached")
    except Exception:
        print("refused")
numpy.left_behind = True
open("left.txt", "w").close()
""",
    )
    assert read_output(page).split() == ["null", "False", "False", "refused", "refused", "refused"]
    assert other.sent == []
    check_program(page, "import numpy, os\nprint(hasattr(numpy, 'left_behind'), os.path.exists('left.txt'))")
    assert read_output(page).split() == ["False", "False"]


def test_resource_limits_stop_a_program_without_affecting_the_run(lab, console_errors):
    page = lab("panel=mycode&at=77")
    infinite_loop = "import itertools\nsum(itertools.repeat(0))\n"
    assert "stopped after 10 seconds" in check_program(page, infinite_loop).inner_text()
    assert "MemoryError" in check_program(page, "buffers = [bytearray(10**8) for _ in range(6)]").inner_text()
    disk_filling_program = "file = open('a', 'wb')\nfile.writelines(bytes(10**8) for _ in range(3))"
    assert "No space left" in check_program(page, disk_filling_program).inner_text()
    check_program(page, "while True: print('x' * 999)")
    assert 1000 < len(read_output(page)) <= 50_000
    assert "ended Python" in check_program(page, "import os\nos.abort()").inner_text()
    assert any("Aborted" in error for error in console_errors)
    console_errors.clear()

    enter_program(page, infinite_loop)
    locate_button(page, "Check").click()
    locate_button(page, "Stop").click()
    expect(page.locator(".check-report")).to_contain_text("You stopped the program")
    expect(locate_status(page)).to_contain_text("epoch 77")
    train_until_solved(page)


def test_a_forged_report_is_escaped_and_its_experiment_is_validated(lab):
    page = lab("panel=mycode")
    forged = {
        "verdict": "wrong",
        "summary": "<img src=x>",
        "mistakes": [None, {"line": 10**9, "name": "<i>", "message": {"type": "img"}}, {"line": -1}],
        "output": ["x"],
        "diagnosis": {"findings": 3},
        "experiment": {"momentum": 2},
    }
    report = check_program(page, f"import json\njson.JSONEncoder.encode = lambda *_: {json.dumps(forged)!r}")
    expect(report).to_contain_text("<img src=x>")
    expect(page.locator("#panel").locator("img, i")).to_have_count(0)
    locate_button(page, "Open it in the lab").click()
    expect(report.get_by_role("alert")).to_contain_text("“Momentum α” cannot be 2")


def test_picked_and_dropped_files_are_loaded_but_not_executed(lab):
    page = lab()
    dropped = page.evaluate_handle("""() => {
        const data = new DataTransfer();
        data.items.add(new File(["\\ufeffdropped = 1\\r\\n"], "mine.py"));
        return data;
    }""")
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})
    expect(locate_editor(page)).to_have_text("dropped = 1")

    def pick_program_file(name, content):
        page.locator(".my-code [type=file]").set_input_files(
            {"name": name, "mimeType": "", "buffer": content}
        )

    for name, content, message in [
        ("a.pyc", b"\xcb\r\r\n\0\0", "not UTF-8"),
        ("a.ipynb", b"{}", "notebook"),
        ("b.py", b"#" * 200_001, "limit of 200 kB"),
        ("c.py", b"\n", "empty"),
    ]:
        pick_program_file(name, content)
        expect(page.locator(".my-code").get_by_role("alert")).to_contain_text(message)
    pick_program_file("a.py", "picked = 2  # é".encode("latin-1"))
    expect(locate_editor(page)).to_contain_text("picked = 2")
    locate_editor(page).press("ControlOrMeta+z")
    expect(locate_editor(page)).to_have_text("dropped = 1")
    expect(page.locator(".check-report")).to_have_count(0)


def test_a_diagnosis_links_to_the_my_code_panel(lab):
    page = lab("example=bipolar-trap&max_epochs=300&at=300")
    page.get_by_role("button", name="Is your own program stuck?").click()
    expect(locate_editor(page)).to_be_visible()


@pytest.mark.allows_errors("inline script")
def test_a_strict_csp_allows_the_editor_but_blocks_execution(new_page, host):
    site, page = host(headers={"Content-Security-Policy": STRICT_CSP}), new_page()
    page.goto(site.url + "#panel=mycode")
    expect(page.locator(".cm-editor")).to_have_css("display", "flex")
    expect(check_program(page, "print(1)")).to_have_count(0)
    expect(page.get_by_role("alert")).to_contain_text(re.compile("forbids the sandbox.*xorcore check"))
    assert [name for name, _ in site.sent if "checker" in name] == []


@pytest.mark.allows_errors("Failed to load resource")
def test_missing_files_are_reported_by_name_and_a_retry_recovers(new_page, host):
    site, page = host(), new_page()
    site.faults |= {"chunk-editor": "missing", "checker-": "cut off"}
    page.goto(site.url + "#panel=mycode")
    for message in (r"chunk-editor-\w+\.js is missing", r"checker-\w+\.bin is cut off"):
        expect(page.get_by_text(re.compile(message))).to_be_visible()
    site.faults.clear()
    locate_button(page, "Try again").click()
    expect(check_program(page, CORRECT_PROGRAM)).to_have_attribute("data-verdict", "right")


@pytest.mark.parametrize("location", ["disk", "sandboxed frame"])
def test_the_single_file_checks_a_program(new_page, host, single_file, location):
    lab = page = new_page()
    if location == "disk":
        page.goto(single_file.as_uri() + "#panel=mycode")
    else:
        lab = open_in_frame(
            page, host(single_file.parent), 'sandbox="allow-scripts" src="lab.html#panel=mycode"', 714
        )
    locate_editor(lab).focus()
    page.keyboard.insert_text(FAULTY_PROGRAM)
    expect(check_program(lab)).to_have_attribute("data-verdict", "wrong")
    expect(lab.get_by_text("keep a copy of your own")).to_have_count(int(location != "disk"))


def test_the_scorm_package_checks_a_program(new_page, host, built_site, tmp_path):
    shutil.unpack_archive(write_site(tmp_path / "lab.zip"), tmp_path / "course")
    page = new_page()
    page.goto(host(tmp_path / "course").url + "#panel=mycode")
    expect(check_program(page, CORRECT_PROGRAM)).to_have_attribute("data-verdict", "right")
