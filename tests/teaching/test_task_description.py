"""The task description at the top of the page is derived from the table's contents, not its name."""

from itertools import product

import pytest

from xorcore.experiment import Experiment
from xorcore.problems.reading import read_table
from xorcore.teaching.task_description import describe_task

PREFIX = "This [neural network] tries to "
ROWS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def get_task_text(**settings):
    description = describe_task(Experiment.from_settings(settings).problem)
    assert description.startswith(PREFIX)
    return description.removeprefix(PREFIX)


def test_of_all_sixteen_gates_only_the_six_are_named():
    gate_names = {(0, 0, 0, 1): "AND", (0, 1, 1, 1): "OR", (1, 1, 1, 0): "NAND", (1, 0, 0, 0): "NOR"}
    gate_names |= {(0, 1, 1, 0): "XOR", (1, 0, 0, 1): "XNOR"}
    for targets in product([0, 1], repeat=4):
        text = get_task_text(data={"inputs": ROWS[::-1], "targets": [[target] for target in targets[::-1]]})
        assert text.startswith(
            f"learn {gate_names[targets]}:" if targets in gate_names else "predict y from x1 and x2"
        )


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"encoding": "bipolar"}, "learn XOR: output 1 when exactly one input is 1, and −1 otherwise."),
        ({"data": "parity4"}, "learn parity: output 1 when an odd number of inputs are 1, and 0 otherwise."),
        ({"data": "full_adder"}, "predict sum and carry from x1, x2 and x3, learning from 8 examples."),
        ({"data": "encoder8"}, "reconstruct 8 inputs, learning from 8 examples."),
        ({"data": "circle", "test_share": 0.2}, "predict y from x1 and x2, learning from 200 examples."),
        (
            {"data": {"inputs": ROWS[:3], "targets": [[0], [1], [1]]}},
            "predict y from x1 and x2, learning from 3 examples.",
        ),
        (
            {"data": {"inputs": ROWS, "targets": [[0], [1], [1], [0.5]]}},
            "predict y from x1 and x2, learning from 4 examples.",
        ),
    ],
)
def test_the_description_matches_the_dataset(settings, expected):
    assert get_task_text(**settings) == expected


def test_a_categorical_table_is_described_by_its_column_names():
    table = read_table("sky,wind,game\nsun,1,golf\nrain,2,chess\nsnow,3,ski\nsun,4,golf").table
    assert get_task_text(data=table) == "predict game from sky and wind, learning from 4 examples."
