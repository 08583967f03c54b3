"""Test the Code panel's generated program and source listings."""

import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.file_transfer import download_file
from tests.browser.steps import open_link


def test_the_generated_program_matches_the_experiment_and_is_executable(lab, tmp_path):
    page = lab("example=xor&panel=code")
    source = page.locator(".code-panel pre")
    expect(source).to_contain_text("2-2-1 multilayer perceptron")
    (tmp_path / "program.py").write_bytes(download_file(page, "Download the program"))
    stdout = subprocess.check_output([sys.executable, "-I", tmp_path / "program.py"], text=True)
    assert "after 794 epochs" in stdout

    open_link(page, "data=circle&activation=relu&optimizer=adam&panel=code")
    for expected_text in ("np.maximum(z, 0)", "differs from this program in: Optimiser", "234 more rows"):
        expect(source).to_contain_text(expected_text)
    assert b"more rows" not in download_file(page, "Download the program")

    page.get_by_label("File").select_option(label="engine/optimizers.py")
    expect(source).to_contain_text("def adam(")
