"""Tests of the programs in `tests/cases/programs`, unmodified and with each fault in `faults.json`."""

import json
from pathlib import Path

import pytest

from xorcore.checking import check_source

pytestmark = pytest.mark.usefixtures("short_runs")
CASES = Path(__file__).parents[1] / "cases" / "programs"
FAULTS = json.loads((CASES / "faults.json").read_text("utf-8"))
EXPECTED_DESCRIPTIONS = {
    "script.py": "a 2-3-1 sigmoid network, squared error, learning rate 0.7, full-batch gradient descent",
    "neurons.py": "a 2-3-1 sigmoid network, squared error, learning rate 0.6, stochastic gradient descent",
    "no_biases.py": "a 2-2-1 bipolar sigmoid network with no biases, squared error, learning rate 0.5, "
    "stochastic",
    "ones_column.py": "a 2-4-1 tanh network, squared error, learning rate 0.1 (with your constant factors), "
    "stochastic",
}


def read_source_with_fault(fault):
    source = (CASES / fault["file"]).read_text("utf-8")
    assert fault["old"] in source
    return source.replace(fault["old"], fault["new"])


@pytest.mark.parametrize("file", EXPECTED_DESCRIPTIONS)
def test_correct_program_is_described(file):
    report = check_source((CASES / file).read_text("utf-8"))
    assert (report.verdict, report.mistakes, report.error) == ("right", [], None)
    assert report.summary.startswith(f"Your updates are right: {EXPECTED_DESCRIPTIONS[file]}")


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault["mistake"])
def test_fault_is_reported_on_its_line(fault):
    report = check_source(read_source_with_fault(fault))
    (mistake,) = report.mistakes
    assert (report.verdict, mistake["name"]) == ("wrong", fault["mistake"])
    assert mistake["line"] in fault["lines"]
    assert mistake["yours"] != pytest.approx(mistake["right"], rel=1e-3)
    json.dumps(report.as_json(), allow_nan=False)


def test_bipolar_network_without_biases_gets_the_correct_derivative_and_a_proved_diagnosis():
    report = check_source(read_source_with_fault(FAULTS[-1]))
    assert "(1 − y²) / 2" in report.mistakes[0]["should"]
    assert report.diagnosis["cause"] == "odd_network"
    assert report.diagnosis["findings"][0]["proved"]
