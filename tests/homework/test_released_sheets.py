"""A stored seed gives the sheets and answers that it gave in release f24371b, which generated the cases."""

import json
from pathlib import Path

import pytest

from tests.homework.test_sheets import generate_sheets
from xorcore.experiment import Experiment
from xorcore.homework.generation import Homework

CASES_FILE = Path(__file__).parent.parent / "cases" / "homework-f24371b.jsonl"


@pytest.mark.parametrize("case", [*map(json.loads, CASES_FILE.read_text("utf-8").splitlines())])
def test_a_stored_seed_gives_the_released_sheet(case):
    homework = Homework(Experiment.from_settings(case["settings"] | {"seed": case["seed"]}), case["delta"])
    (sheet,) = generate_sheets([case["student"]], homework)
    data = sheet["experiment"]["data"]
    assert sheet["experiment"]["weights"] == case["weights"]
    assert (data["inputs"], data["targets"]) == (case["inputs"], case["targets"])
    assert [answer["value"] for answer in sheet["answers"]] == pytest.approx(case["answers"], abs=1e-10)
    assert homework.tolerance == case["tolerance"]
