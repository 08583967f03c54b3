"""Test the Share dialog's link and embed builder."""

from playwright.sync_api import expect

from tests.browser.course import open_course, wait_for_message
from tests.browser.steps import (
    BLOCK_STORAGE,
    CLIPBOARD,
    find_axe_violations,
    locate_button,
    locate_status,
    train_until_solved,
    wait_for_python,
    wait_until,
)
from xorcore.experiment import Experiment
from xorcore.lessons import load_built_in_lessons
from xorcore.publish import write_site
from xorcore.viewmodels.catalogue import build_initial_page_data


def click_and_read_clipboard(page, name):
    locate_button(page, name).click()
    return page.evaluate("navigator.clipboard.readText()")


def build_embed(page):
    locate_button(page, "Share").click()
    page.get_by_text("Embed it in a course page").click()
    expect(page.get_by_role("button", name="Copy embed code")).to_be_visible()
    return page.frame_locator(".embed-preview iframe")


def test_the_link_opens_on_the_same_epoch_row_weight_and_step(lab):
    page = lab("example=xor&learning_rate=0.7&at=40", permissions=CLIPBOARD)
    expect(locate_status(page)).to_contain_text("epoch 40,")
    locate_button(page, "Step").click()
    page.get_by_label("Row 3", exact=True).check()
    page.locator('[data-element="1.1.0"] .tag').click()
    locate_button(page, "Why does it move?").click()
    step = page.get_by_label("Step of the update")
    step.fill("2")
    expect(page.locator(".stepper")).to_contain_text("2 of")
    expect(page.locator(".worksheet")).to_contain_text("error = d - a[-1]")  # The code loads last.
    expected = page.locator(".worksheet").inner_text()
    locate_button(page, "Share").click()
    link = click_and_read_clipboard(page, "Copy link")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Share")).to_be_focused()

    other = lab(link.partition("#")[2])
    expect(locate_status(other)).to_contain_text("epoch 41,")
    expect(other.get_by_label("Step of the update")).to_have_value("2")
    expect(other.locator(".worksheet")).to_have_text(expected, use_inner_text=True)


def test_the_embed_code_matches_the_preview_and_its_height(lab, new_page, host, site_url):
    page = lab("example=and", permissions=CLIPBOARD)
    history_length = page.evaluate("history.length")
    preview = build_embed(page)
    dialog = page.get_by_role("dialog")
    title = 'A "lab" & </iframe><b>more</b>'
    dialog.get_by_label("Title").fill(title)
    for choice in ("Network", "Settings", "Every setting"):
        dialog.get_by_role("checkbox", name=choice, exact=True).click()
    dialog.get_by_label("Width").select_option("640 px")
    dialog.get_by_label("Theme").select_option("Dark")
    expect(preview.locator("html")).to_have_css("color-scheme", "dark")
    expect(preview.locator(".network-figure")).to_have_count(0)
    expect(preview.get_by_label("Seed", exact=True)).to_be_disabled()
    page_height = "Math.ceil(document.body.getBoundingClientRect().height)"
    code_field = dialog.get_by_label("Embed code")
    wait_until(
        page, lambda: f'height="{preview.locator("body").evaluate(page_height)}"' in code_field.input_value()
    )
    code = click_and_read_clipboard(page, "Copy embed code")
    assert page.evaluate("history.length") == history_length

    assert find_axe_violations(page, "dialog") == []

    course = open_course(new_page(), host(), code)
    wait_for_message(course, "ready")
    frame = course.locator("iframe")
    expect(frame).to_have_attribute("title", title)
    declared_height = course.evaluate(
        "code => new DOMParser().parseFromString(code, 'text/html').querySelector('iframe').height", code
    )
    expect(course.frames[1].get_by_label("Seed", exact=True)).to_be_disabled()
    expect(frame).to_have_attribute("height", declared_height)
    assert course.frames[1].evaluate(page_height) == int(declared_height)


def test_sharing_from_a_file_url_asks_for_the_published_url(new_page, single_file):
    page = new_page()
    page.goto(single_file.as_uri())
    preview = build_embed(page)
    expect(page.get_by_role("dialog")).to_contain_text("other people cannot open a link")
    page.get_by_label("Published address").fill("example.edu")
    expect(page.get_by_role("alert")).to_contain_text("starting with https://")
    page.get_by_label("Published address").fill("https://example.edu/lab/#old")
    assert page.get_by_label("Link to this").input_value().startswith("https://example.edu/lab/#example=xor&")
    assert 'src="https://example.edu/lab/#example=xor&amp;' in page.get_by_label("Embed code").input_value()
    page.get_by_label("Theme").select_option("Dark")
    expect(preview.locator("html")).to_have_css("color-scheme", "dark")


def test_an_experiment_too_large_for_a_link_recommends_saving_a_file(new_page, host, built_site, tmp_path):
    rows = [[row / 7, row / 13] for row in range(2000)]
    experiment = Experiment.from_settings(
        {"data": {"inputs": rows, "targets": [[row % 2] for row in range(2000)]}}
    )
    page = new_page()
    page.goto(host(write_site(tmp_path, page_data=build_initial_page_data(experiment))).url)
    locate_button(page, "Lessons").click()
    lesson = {
        "name": "mine.json",
        "mimeType": "text/plain",
        "buffer": load_built_in_lessons()["biases"].encode(),
    }
    locate_button(page, "Write a lesson").click()
    page.locator(".author input[type=file]").set_input_files(lesson)
    locate_button(page, "Share").click()
    expect(page.get_by_label("Link that carries the lesson")).to_be_visible()
    expect(page.get_by_role("dialog")).to_contain_text("too large for a link. Save it as a file")
    expect(page.get_by_role("button", name="Copy link")).to_have_count(0)


def test_the_app_works_with_storage_clipboard_history_and_downloads_blocked(new_page, site_url):
    page = new_page(accept_downloads=False)
    page.add_init_script(BLOCK_STORAGE)
    page.add_init_script("""history.replaceState = history.pushState = navigator.clipboard.writeText = () => {
        throw new DOMException("Blocked", "SecurityError");
    }""")
    page.goto(site_url)
    wait_for_python(page)
    page.get_by_label("Example").select_option("or")
    train_until_solved(page)
    locate_button(page, "Save").click()
    locate_button(page, "Save as JSON").click()
    locate_button(page, "Share").click()
    locate_button(page, "Copy link").click()
    fallback_field = page.get_by_label("copy this manually")
    expect(fallback_field).to_be_focused()
    assert "#example=or&" in fallback_field.input_value()
    assert page.context.cookies() == []


def test_an_open_lesson_is_embedded_with_all_regions_from_its_first_stage(lab):
    page = lab("lesson=one-neuron")
    expect(page.locator(".lessons")).to_contain_text("A neuron multiplies")
    preview = build_embed(page)
    expect(preview.locator(".lessons")).to_contain_text("A neuron multiplies")
    code = page.get_by_label("Embed code").input_value()
    assert "/#lesson=one-neuron&amp;embed=1&amp;panels=header," in code
    expect(page.get_by_role("checkbox", name="Every setting")).to_have_count(0)
