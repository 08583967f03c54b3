"""A table's values are printed distinctly, in its own units, names and words."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import xorcore
from xorcore.problems.fields import Field
from xorcore.teaching.diagnosis.messages import format_target
from xorcore.teaching.evaluation_tables import build_binned_table
from xorcore.viewmodels.multirun_reports import describe_header, describe_multirun

HOUSES = Path(__file__).parent.parent / "cases" / "houses.csv"
HEADER, *ROWS = (line.split(",") for line in HOUSES.read_text("utf-8").splitlines())


def write_table(directory: Path, text: str) -> Path:
    path = directory / "table.csv"
    path.write_text(text, "utf-8")
    return path


def test_a_multirun_report_shows_the_original_cells():
    results = xorcore.crowd(runs=2, data=HOUSES, max_epochs=2)
    header, *rows = describe_multirun(results, describe_header(results))["failure_groups"][0]["table"]
    assert header == [*HEADER, "mean output"]
    assert [row[:-1] for row in rows] == ROWS
    assert [row[-1] for row in rows] == [f"{output:.0f}" for (output,) in results.failures[0]["outputs"]]


def test_small_outputs_keep_their_significant_figures(tmp_path):
    data = write_table(tmp_path, "x,rate\n1,0.0012\n3,0.0034\n2,0.0056\n")
    grouper = xorcore.crowd(runs=1, data=data, max_epochs=0).failure_grouper
    table = grouper.tabulate_outputs([[0.00123449], [-0.0034], [0]])
    assert [row[-1] for row in table[1:]] == ["0.001234", "−0.003400", "0.000000"]


def test_a_failure_groups_title_identifies_rows_by_their_cells():
    grouper = xorcore.crowd(runs=1, data=HOUSES, max_epochs=0).failure_grouper
    levels = grouper.quantize(grouper.targets)
    levels[:2] += 1
    expected = "Inaccurate on (2018, North-East, 0.0012) and (2019, North-West, 0.0014)"
    assert grouper.describe_levels(levels) == expected


@pytest.mark.host_only
@pytest.mark.parametrize("arguments", [["crowd", "--runs", "2"], ["train"]])
def test_the_commands_print_the_tables_own_cells(command, arguments):
    output = command(*arguments, "--data", str(HOUSES), "--max-epochs", "2").out
    lines = [" ".join(line.split()) for line in output.splitlines()]
    for row in [HEADER[:-1], *ROWS]:
        assert any(line.startswith(" ".join(row)) for line in lines), row


@pytest.mark.host_only
def test_a_notebook_summary_has_the_tables_own_cells():
    html = xorcore.train(data=HOUSES, max_epochs=2)._repr_html_().replace("<br>", "<br/>")
    header, *rows = ([cell.text for cell in row] for row in ElementTree.fromstring(html).iter("tr"))
    assert header == ["row", *HEADER[:-1], "target Price", "output Price"]
    assert [row[1:-1] for row in rows] == ROWS


def test_bins_of_close_targets_have_distinct_labels():
    targets = 1000 + np.arange(5) / 100
    expected = ["1000", "1000.01", "1000.02", "1000.03", "1000.04"]
    _, *rows = build_binned_table(targets, targets + 1e-11 * np.arange(5))
    assert [row[0] for row in rows] == [row[2] for row in rows] == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2018", "2024", "2021"], "2018 (scaled to −1)"),
        (["12345678.5", "12345679.5", "12345679"], "12,345,678.5 (scaled to −1)"),
        (["off", "on", "off"], "0 (“off”)"),
        (["ant", "bee", "cat"] * 2, "1 for “ant”"),
    ],
)
def test_a_diagnosis_quotes_a_target_in_its_original_form(tmp_path, cells, expected):
    lines = [f"{index * index / 40},{cell}" for index, cell in enumerate(cells)]
    run = xorcore.train(data=write_table(tmp_path, "\n".join(["x,y", *lines])), max_epochs=0)
    assert format_target(run.experiment.problem, 0, 0) == expected


def test_a_category_error_lists_the_allowed_values_in_full():
    words = [f"{'A very long name of a district, ' * 2}{side}" for side in ("north", "south")]
    with pytest.raises(xorcore.InputError, match=f"“{words[0]}”, “{words[1]}”"):
        Field("District", [0], words).parse("west")
