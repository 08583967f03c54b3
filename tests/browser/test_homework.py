"""Test the Practice and Homework panels, lesson worksheets and printing."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lesson_steps import extract_scorm_package
from tests.browser.scorm_course import launch_in_course
from tests.browser.steps import find_axe_violations, locate_button, reload, show_panel
from tests.homework.test_grading import compute_answers, make_lesson_source
from tests.homework.test_sheets import SPECIAL_CHARACTER_IDS, render_file
from xorcore.experiment import Experiment
from xorcore.homework.files import FILE_WRITERS
from xorcore.homework.generation import Homework, get_default_experiment
from xorcore.teaching.mistakes import Mistake


def test_practice_answers_are_graded_and_persisted_and_homework_is_downloadable(lab):
    page, correct_answers = lab("panel=practice"), compute_answers()
    fields, network = page.locator(".worksheet-answer input"), page.locator(".network")
    expect(fields).to_have_count(18)
    expect(network.get_by_text("?", exact=True)).to_have_count(3)
    expect(page.get_by_label("Timeline")).to_have_count(0)
    for index, number in enumerate(compute_answers(Mistake("updated_weights"))):
        fields.nth(index).fill(f"{number:.4f}")
    mistake_message = page.get_by_text("This is what you get with the already updated weight.").first
    expect(mistake_message).to_be_visible()
    expect(page.get_by_text("This follows from your earlier mistake.").first).to_be_visible()
    expect(network.get_by_text("?", exact=True)).to_have_count(0)
    assert find_axe_violations(page) == []

    reload(page)
    expect(mistake_message).to_be_visible()
    locate_button(page, "Next exercise").click()
    expect(fields.first).to_have_value("")
    locate_button(page, "Previous").click()
    expect(fields.first).to_have_value(f"{correct_answers[0]:.4f}")
    locate_button(page, "Show the working").click()
    expect(page.locator(".worked-step").first).to_be_visible()
    expect(locate_button(page, "Train")).to_be_visible()

    show_panel(page, "Homework")
    page.get_by_label("Class list").fill("ann, bo, cy")
    expect(page.get_by_role("alert")).to_contain_text("all on one line")
    class_file = {
        "name": "class.csv",
        "mimeType": "text/csv",
        "buffer": "Name,ID\nZoë,007\nBo,<b>\n".encode(),
    }
    page.locator(".homework input[type=file]").set_input_files(class_file)
    expect(page.get_by_text("2 students: “007”, “<b>”.")).to_be_visible()
    page.get_by_label("Seed", exact=True).fill("1")
    expect(page.get_by_text("The seed 1 can be guessed")).to_be_visible()
    for title, name in zip(
        ["Sheets", "Worked keys", "Answers as CSV", "Moodle questions"], FILE_WRITERS, strict=True
    ):
        with page.expect_download() as download_info:
            locate_button(page, title).click()
        assert download_info.value.suggested_filename == name
        assert Path(download_info.value.path()).read_bytes().decode() == render_file(
            FILE_WRITERS[name], ["007", "<b>"]
        )
    assert find_axe_violations(page) == []


def download_text(page, title):
    with page.expect_download() as download_info:
        locate_button(page, title).click()
    return Path(download_info.value.path()).read_bytes().decode()


def test_a_random_seed_persists_after_reload_and_after_creating_a_set(lab):
    page = lab("panel=homework")
    seed_field, class_list = page.get_by_label("Seed", exact=True), page.get_by_label("Class list")
    class_list.fill("ann")
    expect(seed_field).to_have_value(re.compile("^[0-9a-f]{32}$"))
    seed = seed_field.input_value()
    homework = Homework(get_default_experiment(), seed=seed)
    assert download_text(page, "Sheets") == render_file(FILE_WRITERS["sheets.html"], ["ann"], homework)
    expect(page.get_by_text("You first downloaded this set")).to_be_visible()

    reload(page)
    expect(seed_field).to_have_value(seed)
    expect(class_list).to_have_value("")
    locate_button(page, "New set").dblclick()
    expect(seed_field).not_to_have_value(seed)
    class_list.fill("late")
    assert seed not in download_text(page, "Seed file")
    page.get_by_label("Earlier sets").select_option(homework.set_id)
    assert download_text(page, "Worked keys") == render_file(FILE_WRITERS["keys.html"], ["late"], homework)
    assert download_text(page, "Seed file").endswith(f"{homework.set_id} {seed}\n")
    assert find_axe_violations(page) == []

    locate_button(page, "Clear my work").click()
    locate_button(page, "Delete it all").click()
    expect(page.get_by_label("Earlier sets")).to_have_count(0)
    expect(seed_field).to_have_value(re.compile(f"^(?!{seed})[0-9a-f]{{32}}$"))


def test_a_scorm_sheet_is_generated_from_the_student_id_and_reports_its_score(new_page, host, tmp_path):
    site = host(extract_scorm_package(tmp_path, make_lesson_source({"sheet": True}, hidden=[2])))
    course = new_page(1320, 800)
    lab = launch_in_course(course, site, {"core": {"student_id": "ann"}})
    fields = lab.locator(".worksheet-answer input")
    expect(fields).to_have_count(18)
    expect(lab.get_by_text("Here δ = ∂E/∂z")).to_be_visible()
    for index, number in enumerate(
        compute_answers(None, "ann", "plus", Experiment.from_settings({"hidden": [2]}))
    ):
        fields.nth(index).fill(f"{number:.6f}")
    expect(lab.get_by_text("✓ Lesson complete")).to_be_visible()
    course.wait_for_function("committed?.core.score.raw === '100'")


def test_each_sheet_prints_on_one_page(new_page):
    page, students = new_page(), [*SPECIAL_CHARACTER_IDS[:2], "W" * 100]
    largest = Homework(Experiment.from_settings({"data": "parity3", "hidden": [5], "loss": "cross_entropy"}))
    longest = Homework(
        Experiment.from_settings(
            {"data": {"inputs": [[1]], "targets": [[1, 0, 1, 0, 1]]}, "hidden": [5, 1, 1]}
        )
    )
    for name, homework in [
        ("keys.html", None),
        *(("sheets.html", each) for each in (None, largest, longest)),
    ]:
        page.set_content(render_file(FILE_WRITERS[name], students, homework))
        for paper in ("A4", "Letter"):
            pages = len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))
            assert (name, paper, pages) == (name, paper, len(students))
