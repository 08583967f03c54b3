"""Test browser storage: migration, multiple tabs, failures, and "Clear my work"."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.lesson_steps import (
    SAMPLES,
    complete_stage,
    expect_stage,
    locate_lesson_panel,
    locate_outcome,
    press_lesson_button,
)
from tests.browser.my_code_steps import enter_program, locate_editor
from tests.browser.steps import BLOCK_STORAGE, find_axe_violations, locate_button, show_panel, wait_until
from tests.browser.storage_steps import read_database
from tests.homework.test_grading import make_lesson_source

PROGRESS = (SAMPLES / "progress-1.txt").read_text("utf-8")
LESSON = make_lesson_source({"finished": True})
DRAFT = json.dumps({"document": json.loads(LESSON), "met": [], "hasId": True})
EDITOR_PLACEHOLDER = "Paste your program here"
STORAGE_WARNING = "This browser is not storing your code"

# Each key that releases 9ba1e88 and f24371b wrote, without its prefix: (owner, name, value).
LEGACY_ITEMS = {
    "progress": ("", "progress", PROGRESS),
    "lesson file": ("", "lesson file", LESSON),
    "lesson draft": ("", "lesson draft", DRAFT),
    "my code": ("", "my code", "print('old')"),
    "printout": ("", "printout", "0.5 0.25"),
    "printout language": ("", "printout language", "Java"),
    "published address": ("", "published address", "https://example.edu/lab/"),
    "exercise forward": ("", "exercise forward", "pass"),
    "exercise forward ada king": ("ada king", "exercise forward", "return"),
    "practice: number": ("", "practice: number", "3"),
    "practice: 3": ("", "practice: 3", "weights\n1"),
    "practice a: b: number": ("a: b", "practice: number", "2"),
    "practice ada: 2": ("ada", "practice: 2", "weights\n2"),
    "sheet id": ("", "sheet id", "k3j2h1"),
    "sheet file:own 0 k3j2h1": ("", "sheet file:own 0", "weights\n3"),
    "sheet own 1 ada king": ("ada king", "sheet own 1", "weights\n4"),
    'unsent ["/a/","ada",true]': ("ada", "attempt /a/", PROGRESS),
    'unsent ["/a/","bob",false]': ("bob", "new attempt /a/", PROGRESS),
}
LEGACY_STORAGE = {f"xor-lab {key}": value for key, (_, _, value) in LEGACY_ITEMS.items()}

ABORT_WRITES_SCRIPT = """{
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...parameters) {
        put.apply(this, parameters);
        this.transaction.abort();
    };
} 0"""
# The open request succeeds only after releaseDatabase().
DELAY_DATABASE_SCRIPT = """{
    const open = indexedDB.open.bind(indexedDB);
    indexedDB.open = (name) => {
        const delayedRequest = {};
        window.releaseDatabase = () => {
            indexedDB.open = open;
            open(name).onsuccess = ({ target }) =>
                ((delayedRequest.result = target.result), delayedRequest.onsuccess());
        };
        return delayedRequest;
    };
}"""


@pytest.fixture
def seeded_page(new_page, site_url):
    """Return `seeded_page(items)`, which opens a page whose origin has `items` in localStorage."""

    def open_page(items, width=1280):
        page = new_page(width)
        page.goto(site_url + "notices.txt")
        page.evaluate("items => Object.assign(localStorage, items)", items)
        return page

    return open_page


def read_local_storage(page):
    return page.evaluate("({ ...localStorage })")


def open_tab(page, url, script=""):
    tab = page.context.new_page()
    if script:
        tab.add_init_script(script)
    tab.goto(url)
    return tab


def test_every_legacy_item_is_migrated_to_its_owner_and_opens(seeded_page, site_url):
    other_items = {"another-app": "kept", "xor-lab unsent [": "malformed"}
    page = seeded_page(LEGACY_STORAGE | other_items)
    page.goto(site_url + "#panel=mycode")
    expect(locate_editor(page)).to_have_text("print('old')")
    expect(page.get_by_label("Paste what it printed")).to_have_value("0.5 0.25")
    wait_until(page, lambda: read_local_storage(page), other_items)
    assert read_database(page) == {(owner, name): value for owner, name, value in LEGACY_ITEMS.values()}

    page.evaluate("localStorage.clear()")
    page = open_tab(page, site_url + "#lesson=file:own&panel=practice")
    expect_stage(page, "Yours")
    expect(
        page.get_by_role("region", name="Practice").get_by_role("heading", name="Exercise 3")
    ).to_be_visible()
    press_lesson_button(page, "All lessons")
    expect(locate_lesson_panel(page).get_by_role("button", name="Complete:")).to_contain_text("One neuron")
    expect(locate_button(page, "Go on writing")).to_be_visible()


def test_a_legacy_item_stays_until_its_write_commits_and_replaces_no_stored_value(seeded_page, site_url):
    items = {"xor-lab my code": "print('old')"}
    page, url = seeded_page(items), site_url + "#panel=mycode"
    tab = open_tab(page, url, ABORT_WRITES_SCRIPT)
    expect(tab.get_by_text(STORAGE_WARNING)).to_be_visible()
    expect(locate_editor(tab)).to_have_text("print('old')")
    assert (read_local_storage(tab), read_database(tab)) == (items, {})

    enter_program(open_tab(page, url), "print('new')")
    wait_until(page, lambda: read_local_storage(page), {})
    page.evaluate("items => Object.assign(localStorage, items)", items)
    expect(locate_editor(open_tab(page, url))).to_have_text("print('new')")
    assert read_local_storage(page) == items


def test_a_write_whose_transaction_is_aborted_is_replayed_after_a_reload(new_page, site_url):
    page = new_page()
    page.goto(site_url + "#panel=mycode")
    enter_program(page, "first")
    wait_until(page, lambda: read_database(page), {("", "my code"): "first"})
    page.evaluate(ABORT_WRITES_SCRIPT)
    enter_program(page, "second")
    expect(page.get_by_text(STORAGE_WARNING)).to_be_visible()
    page.reload()
    expect(locate_editor(page)).to_have_text("second")
    wait_until(page, lambda: read_local_storage(page), {})
    assert read_database(page) == {("", "my code"): "second"}


def test_a_write_during_unload_persists_after_a_login(seeded_page, site_url):
    page = seeded_page({"xor-lab printout": "first"})
    page.goto(site_url + "#panel=mycode")
    page.get_by_label("Paste what it printed").evaluate("""field => {
        field.value = "last";
        field.dispatchEvent(new Event("input"));
        localStorage.clear();
        location.href = "notices.txt";
    }""")
    page.wait_for_url("**/notices.txt")
    assert read_database(page) == {("", "printout"): "last"}


def test_an_unresponsive_database_does_not_block_the_page_or_lose_data(seeded_page, site_url):
    page = seeded_page({"xor-lab my code": "stored"})
    page.goto(site_url + "#panel=mycode")
    wait_until(page, lambda: read_local_storage(page), {})
    tab = open_tab(page, site_url + "#lesson=biases&panel=mycode", DELAY_DATABASE_SCRIPT)
    expect(tab.get_by_text(STORAGE_WARNING)).to_be_visible()
    enter_program(tab, "typed without seeing it")
    press_lesson_button(tab, "(0, 0)")
    tab.evaluate("releaseDatabase()")
    expect(locate_editor(tab)).to_have_text("stored")
    expect(tab.get_by_text(STORAGE_WARNING)).to_have_count(0)
    wait_until(tab, lambda: read_local_storage(tab), {})
    stored = read_database(tab)
    assert stored["", "my code"] == "stored"
    assert json.loads(stored["", "progress"])["lessons"] == [["biases", 0, 0, False, "0"]]


def test_blocked_storage_falls_back_to_memory_and_clearing_reports_it(new_page, site_url):
    page = new_page()
    page.add_init_script(BLOCK_STORAGE)
    page.goto(site_url + "#panel=mycode")
    enter_program(page, "print(1)")
    expect(page.get_by_text(STORAGE_WARNING)).to_be_visible()
    show_panel(page, "Data")
    show_panel(page, "My code")
    expect(locate_editor(page)).to_have_text("print(1)")
    locate_button(page, "Clear my work").click()
    locate_button(page, "Delete it all").click()
    expect(page.get_by_text("the browser’s storage did not respond")).to_be_visible()
    expect(locate_editor(page)).to_contain_text(EDITOR_PLACEHOLDER)


def test_two_tabs_share_a_program_answers_and_progress(lab, site_url):
    first = lab("panel=mycode")
    second = open_tab(first, site_url + "#panel=mycode")
    enter_program(first, "print(1)")
    expect(locate_editor(second)).to_have_text("print(1)")
    for index, tab in enumerate((first, second)):
        show_panel(tab, "Practice")
        tab.locator(".worksheet-answer input").nth(index).fill(str(index))
    for tab in (first, second):
        for index in (0, 1):
            expect(tab.locator(".worksheet-answer input").nth(index)).to_have_value(str(index))
    for tab in (first, second):
        locate_button(tab, "Lessons").click()
        press_lesson_button(tab, "What biases are for")
    complete_stage(first, "biases", 0)
    expect(locate_outcome(second)).to_be_visible()


def test_a_stage_passed_from_a_link_persists_after_reload(lab, site_url):
    page = lab("lesson=biases&stage=2")
    complete_stage(page, "biases", 1)
    page.reload()
    expect(locate_outcome(page)).to_contain_text("Goal met")
    press_lesson_button(page, "Stage 1")
    complete_stage(page, "biases", 0)
    expect(locate_lesson_panel(page).get_by_role("button", name="(done)")).to_have_count(2)


@pytest.mark.parametrize("width", [1280, 360])
def test_clear_my_work_needs_confirmation_and_clears_every_tab_but_no_scorm_data(
    seeded_page, site_url, width
):
    page = seeded_page(LEGACY_STORAGE, width)
    page.goto(site_url + "#panel=mycode")
    enter_program(page, "print('mine')")
    other_tab = open_tab(page, site_url + "#lesson=file:own")
    expect_stage(other_tab, "Yours")

    locate_button(page, "Clear my work").dblclick()
    assert find_axe_violations(page) == []
    locate_button(page, "Keep it").click()
    expect(locate_editor(page)).to_have_text("print('mine')")
    locate_button(page, "Clear my work").click()
    locate_button(page, "Delete it all").click()
    expect(page.get_by_text("Your work is cleared from this browser.")).to_be_visible()

    locate_editor(page).press("ControlOrMeta+z")
    expect(locate_editor(page)).to_contain_text(EDITOR_PLACEHOLDER)
    expect(page.get_by_label("Paste what it printed")).to_have_value("")
    expect(locate_button(other_tab, "Write a lesson")).to_be_visible()
    expect(locate_lesson_panel(other_tab).get_by_role("button", name="Complete:")).to_have_count(0)
    expect(locate_lesson_panel(other_tab)).not_to_contain_text("Your file")
    assert read_database(page) == {
        (owner, name): value for owner, name, value in LEGACY_ITEMS.values() if owner
    }
    assert read_local_storage(page) == {}


def test_the_first_screen_has_no_storage_code_and_the_notices_name_its_library(site_directory):
    assert "indexedDB" not in (site_directory / "app.js").read_text("utf-8")
    assert "\nidb-keyval " in (site_directory / "notices.txt").read_text("utf-8")
