"""Test importing and editing tables in the Data panel."""

import json
from pathlib import Path

from playwright.sync_api import Locator, Page, expect

from tests.browser.file_transfer import download_experiment, drop_file, pick_file, use_table
from tests.browser.steps import (
    CLIPBOARD,
    locate_button,
    locate_status,
    seek_epoch,
    show_panel,
    train_until_solved,
    type_into,
)
from xorcore.problems.cells import BOOLEAN_VALUES
from xorcore.problems.reading import MAX_BYTES

TABLES = Path(__file__).parent.parent / "cases" / "tables"
EXPECTED = json.loads((TABLES / "expected.json").read_text("utf-8"))


def locate_rows(page):
    return page.locator(".truth-table tbody tr")


def parse_cell(cell):
    return BOOLEAN_VALUES[cell.lower()] if cell.lower() in BOOLEAN_VALUES else float(cell)


def read_displayed_table(page):
    """Return the inputs and targets of the displayed table. Target and output columns alternate."""
    target_index = [
        text.startswith("target") for text in page.locator(".truth-table th").all_inner_texts()
    ].index(True)
    cells = [row.locator("td").all_inner_texts() for row in locate_rows(page).all()]
    return {
        "inputs": [[parse_cell(cell) for cell in row[1:target_index]] for row in cells],
        "targets": [[parse_cell(cell) for cell in row[target_index:-1:2]] for row in cells],
    }


def test_every_sample_table_is_parsed_as_expected(lab):
    page = lab("panel=data")
    for name, expected in EXPECTED.items():
        if "row_count" in expected or name == "prices.tsv":
            continue
        before = read_displayed_table(page)
        pick_file(page, "Pick a file", TABLES / name)
        if "refused" in expected:
            expect(page.get_by_role("alert")).to_contain_text(expected["refused"])
            expect(locate_button(page, "Use this table")).to_be_disabled()
            assert read_displayed_table(page) == before
        else:
            use_table(page)
            assert read_displayed_table(page) == expected, name


def test_a_dropped_table_resets_incompatible_settings_and_undo_restores_them(lab):
    page = lab("example=goodfellow&encoding=bipolar&scale_inputs=true")
    drop_file(page, "lamp.csv", (TABLES / "plain.csv").read_text("utf-8"))
    use_table(page)
    expect(page.locator("#status-message")).to_contain_text("Epoch limit")
    train_until_solved(page)
    verdict = locate_status(page).inner_text()
    locate_button(page, "Undo").click()
    expect(page.get_by_label("Scale inputs", exact=True)).to_be_checked()
    expect(locate_status(page)).to_contain_text("the limit is 0 epochs")
    locate_button(page, "Redo").click()
    expect(locate_status(page)).to_have_text(verdict)


def test_column_roles_can_fix_a_table_and_markup_is_escaped(lab):
    page, name = lab("panel=data"), "<img src=x onerror=alert(1)>"
    page.get_by_label("Paste your own table").fill(f"{name},who,b\n0,ann,1\n1,bo,0\n0.5,cy,1")
    locate_button(page, "Read it").click()
    expect(page.get_by_label("Role of who")).to_have_value("ignored")
    page.get_by_label("Role of b").select_option("input")
    expect(page.get_by_role("alert")).to_contain_text("no target column")
    page.get_by_label("Role of b").select_option("target")
    use_table(page)
    expect(page.get_by_label("Name of column 1")).to_have_value(name)
    expect(page.locator(".truth-table th").nth(1)).to_have_text(name)
    assert page.locator("main img").count() == 0
    assert read_displayed_table(page) == {"inputs": [[0], [1], [0.5]], "targets": [[1], [0], [1]]}


def test_rejected_files_leave_the_experiment_unchanged(lab):
    page = lab("panel=data")
    seek_epoch(page, 20)
    for name, content, message in [
        ("big.csv", b"0" * (MAX_BYTES + 1), "larger than the limit of 5 MB"),
        ("old.csv", "a,é\n0,1\n".encode("cp1252"), "not UTF-8"),
        ("empty.csv", b"", "Cannot read the table"),
        ("cut.json", b'{"hidden": [', "not valid JSON"),
    ]:
        pick_file(page, "Pick a file", {"name": name, "mimeType": "text/plain", "buffer": content})
        expect(page.get_by_role("alert")).to_contain_text(message)
    assert download_experiment(page)["at"] == 20


def test_table_edits_preserve_boolean_values(lab):
    page = lab("panel=data&example=xor&encoding=bipolar")
    page.get_by_label("flip y in row 4").click()
    locate_button(page, "Add a row").click()
    type_into(page, "x1 in row 5", "soon")
    expect(page.get_by_role("alert")).to_contain_text("Type a number")
    type_into(page, "x1 in row 5", "0,5")
    type_into(page, "x2 in row 5", "-1")
    locate_button(page, "Add an input").click()
    type_into(page, "Name of column 3", "rain")
    locate_button(page, "Add a target").click()
    locate_button(page, "Remove column y2").click()
    locate_button(page, "Remove row 1").click()
    expect(locate_rows(page)).to_have_count(4)
    assert json.dumps(download_experiment(page)["data"]) == json.dumps(
        {
            "inputs": [[False, True, False], [True, False, False], [True, True, False], [0.5, False, False]],
            "targets": [[True]] * 4,
            "input_names": ["x1", "x2", "rain"],
            "target_names": ["y"],
        }
    )


def test_points_are_added_and_removed_by_pointer_and_keyboard(lab):
    page = lab("panel=data")
    page.get_by_label("On click").select_option("Add y = 1")
    plane = page.get_by_role("application", name="Plane of points")
    plane.locator(".pointer-target").click()
    expect(locate_rows(page)).to_have_count(5)
    for key in ["ArrowRight", "ArrowRight", "ArrowDown", "Enter"]:
        plane.press(key)
    expect(locate_rows(page)).to_have_count(6)
    displayed = read_displayed_table(page)
    assert (displayed["inputs"][4:], displayed["targets"][4:]) == ([[0.5, 0.5], [0.7, 0.4]], [[1], [1]])
    plane.press("Delete")
    expect(locate_rows(page)).to_have_count(5)
    plane.press("Delete")
    expect(page.get_by_role("alert")).to_have_text("There is no point there to remove.")
    page.get_by_label("On click").select_option("Remove a point")
    plane.locator(".pointer-target").click()
    expect(locate_rows(page)).to_have_count(4)


def test_the_editor_paginates_a_large_table(lab):
    page = lab("example=mazur")
    show_panel(page, "Data")
    page.get_by_label("Built-in problem").select_option("hill")
    expect(page.get_by_label("Points", exact=True)).to_be_enabled()
    page.get_by_text("Noise, test set and scaling").click()
    type_into(page, "Points", "10000")
    page.get_by_label("Rows to edit").select_option("9,991 to 10,000")
    expect(page.locator(".table-editor tbody tr")).to_have_count(10)
    type_into(page, "y in row 10000", "0.25")
    locate_button(page, "Add a row").click()
    expect(page.get_by_role("alert")).to_contain_text("up to 10,000 rows")
    assert download_experiment(page)["data"]["targets"][9999] == [0.25]


def test_pasting_outside_any_field_previews_the_table(lab):
    page = lab(permissions=CLIPBOARD)
    show_panel(page, "Data")
    page.evaluate("text => navigator.clipboard.writeText(text)", "size\tkind\n1\tcat\n9\tdog\n")
    page.keyboard.press("ControlOrMeta+V")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("2 rows as tab-separated text")
    assert locate_rows(page).count() == 4
    use_table(page)
    expect(locate_rows(page).locator("td:nth-child(3)")).to_have_text(["cat", "dog"])


def test_a_categorical_table_uses_category_names_in_preview_editor_and_prediction(lab):
    page = lab("panel=data")
    pick_file(page, "Pick a file", TABLES / "birds.csv")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("3 lines: 6, 11, 19")
    page.get_by_label("Separator").select_option("tab")
    expect(locate_button(page, "Use this table")).to_be_disabled()
    page.get_by_label("Separator").select_option("comma")
    page.get_by_label("Kind of length").select_option("categories")
    expect(page.get_by_role("alert")).to_contain_text("column length")
    page.get_by_label("Kind of length").select_option("number")
    use_table(page)
    page.get_by_label("site in row 1", exact=True).select_option("south")
    expect(locate_rows(page).first).to_contain_text("south")
    train_until_solved(page)
    show_panel(page, "Result")
    for name, text in {"site": "Isle", "length": "45", "mass": "460"}.items():
        page.get_by_label(name, exact=True).fill(text)
    expect(page.get_by_label("Prediction")).to_have_text("rook")
    page.reload()
    expect(page.get_by_label("site", exact=True)).to_have_value("Isle")
    page.get_by_label("site", exact=True).fill("moon")
    expect(page.locator(".try-it")).to_contain_text("Type one of")


def test_edits_to_a_large_table_support_undo_and_persist_after_reload(lab):
    page = lab("panel=data&data=hill&points=6000")
    first, second = (page.get_by_label(f"x1 in row {row}", exact=True) for row in (1, 2))
    before = second.input_value()
    type_into(page, "x1 in row 1", "0.125")
    type_into(page, "x1 in row 2", "0.375")
    expect(locate_rows(page).nth(1)).to_contain_text("0.375")
    locate_button(page, "Undo").click()
    expect(second).to_have_value(before)
    type_into(page, "x1 in row 2", "0.625")
    expect(locate_rows(page).nth(1)).to_contain_text("0.625")
    page.reload()
    expect(second).to_have_value("0.625")
    expect(first).to_have_value("0.125")
    assert [row[0] for row in download_experiment(page)["data"]["inputs"][:2]] == [0.125, 0.625]


def test_pasting_into_a_field_or_editor_does_not_import_a_table(lab):
    page = lab("lesson=write-it-yourself&panel=data", permissions=CLIPBOARD)
    page.get_by_label("Paste your own table").fill("a,b,lamp\n0,0,off\n0,1,on\n1,1,off")
    locate_button(page, "Read it").click()
    page.evaluate("navigator.clipboard.writeText('1')")
    editor, header = page.get_by_role("textbox", name="Your function"), page.get_by_label("Header line")
    for field in (editor, header):
        field.press("ControlOrMeta+v")
    expect(header).to_have_value("1")
    seek_epoch(page, 1)
    expect(page.get_by_label("Role of lamp")).to_be_visible()


def paste_table(page: Page, text: str) -> Locator:
    """Paste `text` into the Data panel's text box, and return the box."""
    text_area = page.get_by_label("Paste your own table")
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    text_area.press("ControlOrMeta+v")
    return text_area


def test_editing_pasted_text_updates_the_preview_and_keeps_column_roles(lab):
    page = lab("panel=data", permissions=CLIPBOARD)
    text_area = paste_table(page, "a,b,y\n0,5,1\n1,7,0\n0.5,6,3")
    page.get_by_label("Role of b").select_option("ignored")
    text_area.press("Backspace")
    text_area.press("4")
    expect(page.locator(".table-preview tbody td").last).to_have_text("4")
    expect(text_area).to_be_focused()
    text_area.press("2")
    use_table(page)
    assert read_displayed_table(page) == {"inputs": [[0], [1], [0.5]], "targets": [[1], [0], [42]]}
    expect(text_area).to_have_value("")


def test_editing_pasted_columns_resets_column_roles(lab):
    page = lab("panel=data", permissions=CLIPBOARD)
    text_area = paste_table(page, "a,b,y\n0,5,1\n1,7,0")
    page.get_by_label("Role of b").select_option("ignored")
    text_area.fill("p,q\n3,1\n8,0")
    expect(page.get_by_label("Role of q")).to_have_value("target")
    text_area.fill("")
    expect(locate_button(page, "Use this table")).to_be_disabled()


def test_an_edit_before_the_first_preview_is_imported(lab):
    page = lab("panel=data")
    page.get_by_label("Paste your own table").evaluate(
        """(box) => {
            for (const [last, inputType] of [[3, "insertFromPaste"], [4, "insertText"]]) {
                box.value = `a,y\\n0,1\\n0.5,${last}`;
                box.dispatchEvent(new InputEvent("input", { inputType }));
            }
        }"""
    )
    use_table(page)
    assert read_displayed_table(page)["targets"] == [[1], [4]]


def test_typing_in_the_text_area_does_not_replace_a_file_preview(lab):
    page = lab("panel=data")
    pick_file(page, "Pick a file", TABLES / "plain.csv")
    expect(locate_button(page, "Use this table")).to_be_enabled()
    page.get_by_label("Paste your own table").fill("p,q\n3,1\n8,0")
    use_table(page)
    assert read_displayed_table(page) == EXPECTED["plain.csv"]
