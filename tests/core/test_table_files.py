"""Train on each sample table with the command."""

import json
from pathlib import Path

import pytest

from xorcore.experiment import Experiment
from xorcore.experiment.serialization import to_json
from xorcore.problems.reading import MAX_BYTES

pytestmark = pytest.mark.host_only

TABLES = Path(__file__).parent.parent / "cases" / "tables"
EXPECTED = json.loads((TABLES / "expected.json").read_text("utf-8"))


def test_every_sample_has_an_expected_result():
    assert {path.name for path in TABLES.iterdir()} == {*EXPECTED, "expected.json"}


@pytest.mark.parametrize(("name", "expected"), EXPECTED.items())
def test_a_sample_reads_as_expected_and_learns(name, expected, command):
    status, out, err = command("train", "--data", TABLES / name, "--json")
    if "refused" in expected:
        assert (status, out) == (2, "")
        assert expected["refused"] in err
    elif "row_count" in expected:
        assert (status, len(json.loads(out)["outputs"])) == (0, expected["row_count"])
    else:
        report = json.loads(out)
        assert (status, report["data"], report["solved"]) == (0, expected, True)


def test_a_saved_experiment_may_be_larger_than_a_table_file(tmp_path, command):
    path = tmp_path / "large.json"
    path.write_text(to_json(Experiment.from_settings({"max_epochs": 0})) + " " * MAX_BYTES, "utf-8")
    assert json.loads(command("train", path, "--json").out)["epochs"] == 0
