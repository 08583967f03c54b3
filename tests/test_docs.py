"""The manual's examples run, and its links resolve. A browser test runs the instructors' examples."""

import json
import re
import shlex
from pathlib import Path

import pytest
import settings_table

from xorcore.cli import main
from xorcore.experiment.serialization import from_object

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def find_code_blocks(language, pages=PAGES):
    return [
        pytest.param(block, id=f"{page.stem}-{index}")
        for page in pages
        for index, block in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
        )
    ]


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", find_code_blocks("python"))
def test_python_examples_run(code):
    exec(code, {})


@pytest.mark.parametrize(
    "script", find_code_blocks("sh", [page for page in PAGES if page.stem != "teaching"])
)
def test_shell_examples_succeed(script, built_site):
    for program, *arguments in (shlex.split(line, comments=True) for line in script.splitlines()):
        if program == "xorcore":
            assert main(arguments) == 0
        else:
            assert (ROOT / arguments[0]).exists()


@pytest.mark.parametrize("text", find_code_blocks("json", [ROOT / "docs" / "settings.md"]))
def test_experiment_examples_load(text):
    assert from_object(json.loads(text)).experiment.explicit_settings.keys() == json.loads(text).keys()


def test_the_settings_table_is_current():
    assert settings_table.SETTINGS_DOC.read_text("utf-8") == settings_table.render_settings_doc(), (
        "run build/settings_table.py"
    )


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_relative_links_and_anchors_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []
