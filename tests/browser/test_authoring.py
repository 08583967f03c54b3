"""Test the lesson editor, text rendering, and lessons encoded in links."""

import json
import random
import re
from itertools import batched

import pytest
from playwright.sync_api import expect

from tests.browser.hosts import STRICT_CSP
from tests.browser.lesson_steps import (
    apply_solution,
    expect_stage,
    locate_lesson_panel,
    locate_outcome,
    press_lesson_button,
)
from tests.browser.steps import (
    enter_text,
    find_axe_violations,
    locate_button,
    locate_status,
    open_link,
    reload,
    train_until_solved,
)
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.lessons.links import pack_lesson

FORMAT_2_PARAGRAPHS = [
    "Both $w_1 x_1$ and \\(w_2^*\\) cost $5 or $6, *so* read [more](https://example.org/a_b).",
    "1. one\n2. **two**\n   - inner",
    "$$\\Delta w = \\eta \\frac{\\delta}{2}\n+ \\pmb{x}$$",
    "<img src=https://example.org/x> ![a](https://example.org/x) [b](javascript:void) [c](http://example.org)",
    "$\\includegraphics{https://example.org/x}$ $\\href{https://example.org}{x}$ $\\ref{a}$ $\\frac{$",
    "+ " * 1_400 + "deep",
]
FORMAT_1_PARAGRAPHS = [
    "2*3*4 and *this* cost $5 or $x$, _a_ &amp; &#35; \\(b\\) \\* ~~c~~ https://example.org www.a_b.org",
    "1. First\n- second\n\n# third",
    "# <b>x</b> <https://example.org> [a](https://example.org) ![b][c]",
    "- **(a)**b ** c **`d``e` ` f ` **g_h_ `i`** ***j*** k\\",
    "`w = 2 * x`",
    "> 2) a",
    "***",
    "+",
]
# Format 1 displays every character as typed, apart from these two marks.
FORMAT_1_MARKS = re.compile(r"\*\*([^*]+)\*\*|`([^`]+)`")
READ_PARAGRAPHS = """paragraphs => paragraphs.map(paragraph => [
    paragraph.textContent,
    [...paragraph.querySelectorAll("*")].map(element => [element.localName, element.textContent]),
])"""


def build_lesson(text, version=2, **stage):
    stages = [{"title": "Words", "text": text, **stage}]
    return read_lesson(
        json.dumps({"format": version, "id": "biases", "title": "Mine", "experiment": {}, "stages": stages})
    )


def test_a_lesson_can_be_authored_previewed_saved_and_shared(lab, tmp_path):
    page = lab()
    locate_button(page, "Lessons").click()
    press_lesson_button(page, "Write a lesson")
    form = locate_lesson_panel(page)
    form.get_by_label("Lesson title").fill("Week 3")
    press_lesson_button(page, "Add as a stage")
    form.get_by_label("Stage title").fill("Train")
    form.get_by_role("textbox", name="Task").fill("Solve it.")
    train_until_solved(page)
    expect(form.get_by_label("Add a condition")).to_contain_text("Epochs")
    form.get_by_label("Add a condition").select_option("Epochs: at most 800")
    expect(form).to_contain_text("You have met its goal")
    enter_text(form.get_by_label("epochs at most"), "5")
    expect(form).to_contain_text("You have not met its goal yet")
    assert find_axe_violations(page, "aside.lessons") == []

    press_lesson_button(page, "Add as a stage")
    expect(form.get_by_label("Stage title")).to_have_value("Stage 2")
    press_lesson_button(page, "Save the file")
    expect(form.get_by_role("alert")).to_contain_text("stage 2: it needs text to read")
    form.get_by_role("textbox", name="Text").fill("Read $x_1$.\n\n- first")
    form.get_by_text("Where it starts", exact=True).press("Enter")
    buttons = [locate_button(form, name) for name in ("Start it from the lab as it is now", "Move up")]
    page.evaluate("(all) => all.forEach((each) => each.click())", [each.element_handle() for each in buttons])
    expect(form).to_contain_text("The stages changed meanwhile")  # The other stage is unchanged.
    press_lesson_button(page, "Remove")
    press_lesson_button(page, "Add as a stage")
    expect(form.get_by_label("Stage title")).to_be_visible()
    press_lesson_button(page, "Put it back")
    press_lesson_button(page, "3. Stage 2")  # The stage added after the removal still exists.
    form.get_by_role("button", name="Remove", exact=True).click()

    reload(page)
    press_lesson_button(page, "2. Train")
    enter_text(form.get_by_label("epochs at most"), "900")
    with page.expect_download() as download:
        press_lesson_button(page, "Save the file")
    saved = read_lesson(download.value.path().read_text("utf-8"))
    assert (download.value.suggested_filename, [stage.task for stage in saved.stages]) == (
        "week-3.json",
        ["", "Solve it."],
    )

    press_lesson_button(page, "Try the lesson")
    expect(form.locator("math")).to_have_count(1)
    press_lesson_button(page, "Continue")
    expect_stage(page, "Train")
    apply_solution(page, train=True)
    expect(locate_outcome(page)).to_contain_text("Lesson complete")
    press_lesson_button(page, "Back to the editor")
    expect(form).to_contain_text("You have met its goal")

    (tmp_path / "old.json").write_text(load_built_in_lessons()["biases"], "utf-8")
    form.locator("input[type=file]").set_input_files(tmp_path / "old.json")
    expect(form.get_by_label("Lesson title")).not_to_have_value("Week 3")
    with page.expect_download() as download:
        press_lesson_button(page, "Save the file")
    assert json.loads(download.value.path().read_text("utf-8")) == json.loads(
        load_built_in_lessons()["biases"]
    )
    press_lesson_button(page, "Put it back")

    locate_button(page, "Share").click()
    link = page.get_by_label("Link that carries the lesson “Week 3”").input_value()
    expect(page.get_by_role("dialog")).not_to_contain_text("e-mail may break")
    locate_button(page, "Close").last.click()
    open_link(page, link.partition("#")[2])
    expect_stage(page, "Stage 2")


def test_a_goal_that_needs_a_scheduled_rate_change_is_reachable_by_a_student(lab):
    page = lab()
    form = locate_lesson_panel(page)

    def change_rate_at_epoch_10(field):
        enter_text(page.get_by_label("at epoch"), "10")
        expect(locate_status(page)).to_contain_text("epoch 10,")
        enter_text(field, "3")
        expect(page.get_by_role("list", name="Changes made during the run")).to_be_visible()
        train_until_solved(page)

    locate_button(page, "Lessons").click()
    press_lesson_button(page, "Write a lesson")
    press_lesson_button(page, "Add as a stage")
    form.get_by_role("textbox", name="Task").fill("Raise the rate mid-run.")
    form.get_by_label("Add a condition").select_option("The run is solved")
    change_rate_at_epoch_10(page.get_by_role("textbox", name="Learning rate"))
    expect(form).to_contain_text("a student of this stage cannot: Learning rate η, Scheduled changes.")
    expect(form).to_contain_text("You have not met its goal yet")
    press_lesson_button(page, "Add to the controls")
    expect(form).to_contain_text("You have met its goal")

    press_lesson_button(page, "Try the lesson")
    expect_stage(page, "Stage 1")
    change_rate_at_epoch_10(form.get_by_label("Learning rate η", exact=True))
    expect(locate_outcome(page)).to_contain_text("Lesson complete")


def test_a_linked_lesson_escapes_html_persists_its_stage_and_has_separate_progress(new_page, host):
    padding = random.Random(1).randbytes(1_400).hex()
    packed = pack_lesson(build_lesson(FORMAT_2_PARAGRAPHS, hint=padding, controls=["learning_rate"]))
    page = new_page()
    page.goto(f"{host(headers={'Content-Security-Policy': STRICT_CSP}).url}#lesson=link:{packed}")
    expect_stage(page, "Words")
    text = locate_lesson_panel(page)
    expect(text.locator("math mfrac")).to_have_count(1)
    expect(text.locator("ol > li > ul > li")).to_have_text("inner")
    expect(text).to_contain_text("cost $5 or $6, so read more.")
    expect(text).to_contain_text(FORMAT_2_PARAGRAPHS[3])
    expect(text.locator("img")).to_have_count(0)
    expect(text.locator(".parse-error")).to_have_count(3)
    assert text.locator("[href]").evaluate_all("all => all.map(a => a.href)")[:1] == [
        "https://example.org/a_b"
    ]
    expect(text.locator("[href]:not([href^='https://'])")).to_have_count(0)

    apply_solution(page, set={"learning_rate": "3"})
    page.wait_for_url("**learning_rate=3**")
    page.reload()
    expect_stage(page, "Words")
    apply_solution(page, set={"learning_rate": "4"})
    page.wait_for_url("**learning_rate=4**")
    page.keyboard.press("ControlOrMeta+z")
    expect(text.get_by_label("Learning rate η", exact=True)).to_have_value("3")
    locate_button(page, "Share").click()
    assert packed in page.get_by_label("Link to this experiment").input_value()
    expect(page.get_by_role("dialog")).to_contain_text("e-mail may break")
    page.keyboard.press("Escape")
    press_lesson_button(page, "Continue")
    press_lesson_button(page, "Back to the list")
    expect(text.get_by_role("button", name="Complete:")).to_contain_text("From a link")

    open_link(page, f"lesson=link:{packed[:-20]}")
    expect(page.get_by_role("alert")).to_contain_text("cut off or damaged")


def get_format_1_display(text):
    """Return the paragraph's text, and the tag name and text of each element inside it."""
    text = re.sub(r"[ \t\r\n]+", " ", text.strip())
    elements = [["strong", bold] if bold else ["code", code] for bold, code in FORMAT_1_MARKS.findall(text)]
    return [FORMAT_1_MARKS.sub(lambda match: match[1] or match[2], text), elements]


def test_format_1_text_is_rendered_literally_without_the_maths_library(new_page, host):
    generator = random.Random(1)
    tokens = [*"*_`$\\[]()<>!#&~|-+. \n\ta\u2028", "**", "$$", "1", "https://a.org", "\\(", "\\)", "&amp;"]
    texts = ["".join(generator.choices(tokens, k=generator.randint(2, 14))) for _ in range(300)]
    texts = [*FORMAT_1_PARAGRAPHS, *filter(str.strip, texts)]
    site, page = host(), new_page()
    for index, batch in enumerate(batched(texts, 20, strict=False)):
        lesson = build_lesson(batch, 1, title=f"Batch {index}", task="1. Do *it*.", goal={"solved": True})
        page.goto(f"{site.url}#lesson=link:{pack_lesson(lesson)}")
        expect_stage(page, f"Batch {index}")
        displayed = locate_lesson_panel(page).locator(":scope > p").evaluate_all(READ_PARAGRAPHS)
        assert displayed == [get_format_1_display(text) for text in batch]
        expect(locate_lesson_panel(page).locator(".lesson-task > p")).to_have_text("Do this. 1. Do *it*.")
    assert [name for name, _ in site.sent if "chunk-temml" in name] == []


@pytest.mark.allows_errors("Failed to load resource")
def test_maths_falls_back_to_its_source_until_the_library_loads(new_page, host):
    site, page = host(), new_page()
    site.faults["chunk-temml"] = "missing"
    page.goto(f"{site.url}#lesson=link:{pack_lesson(build_lesson('A **weight** is $w_1$.'))}")
    expect(locate_lesson_panel(page).locator(":scope > p")).to_have_text("A weight is $w_1$.")
    expect(locate_button(page, "Try again")).to_be_visible()
    site.faults.clear()
    locate_button(page, "Try again").click()
    expect(locate_lesson_panel(page).locator("math msub")).to_have_count(1)
    expect(locate_button(page, "Try again")).to_have_count(0)


def test_maths_is_rendered_offline_in_the_single_file(new_page, single_file):
    page = new_page(offline=True)
    page.goto(f"{single_file.as_uri()}#lesson=link:{pack_lesson(build_lesson('$w_1$'))}")
    expect(locate_lesson_panel(page).locator("math msub")).to_have_count(1)
