"""The labels of long unit names in a sheet's diagram."""

import pytest

from xorcore.experiment import Experiment
from xorcore.homework.abbreviations import abbreviate_names
from xorcore.homework.diagram import render_diagram
from xorcore.homework.generation import Homework


@pytest.mark.parametrize(
    "expected",
    [
        {"x1": "x1", "elevation": "elevation", "temperature": "temperat…"},
        {"temperature_min": "temp…_min", "temperature_max": "temp…_max"},
        {"pressure_inlet_bar": "…inlet_b…", "pressure_outlet_bar": "…outlet_…"},
        {"reading_a_long_1_raw": "read…#1", "reading_a_long_2_raw": "read…#2", "reading_b_raw": "read…#3"},
        {"temperat…": "temperat…", "temperature": "temp…ture"},
        {"temperature_min": "temp…_min", "temperature_max": "temp…_max", "tempo_of_a_min": "tempo_of…"},
    ],
)
def test_distinct_names_get_distinct_labels(expected):
    assert abbreviate_names(expected) == expected


def test_diagram_distinguishes_inputs_and_targets_that_share_a_prefix():
    names = {"input_names": ["temperature_min", "temperature_max"], "target_names": ["temperature_avg"]}
    table = {"inputs": [[0, 1]], "targets": [[1]], **names}
    svg = render_diagram(Homework(Experiment.from_settings({"data": table, "hidden": [2]})))
    assert [svg.count(label) for label in ("temp…_min", "temp…_max", "temp…_avg")] == [1, 1, 1]
