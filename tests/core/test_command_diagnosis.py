"""The diagnosis that `xorcore train` prints for an unsolved run."""

import json
import re
import shlex

import pytest

pytestmark = pytest.mark.host_only

WEIGHTS = [
    [[0.1, 0.9, 0.3], [-0.5, 0.2, 0.7], [0.4, -0.8, 0.1], [0.6, 0.5, -0.9]],
    [[0.3, -0.7, 0.5, 0.2, 0]],
]


@pytest.fixture
def run_train(command):
    return lambda command_line: command("train", *shlex.split(command_line)).out


@pytest.mark.parametrize(
    "command_line",
    [
        "bipolar-trap",
        "--hidden none --max-epochs 100",
        "--init-range 0 --learning-rate 0.001 --max-epochs 900",
        "{file} --hidden 1 --max-epochs 900",  # the file's weights would fit again
        "--data {table} --header 1 --separator comma --learning-rate 90 --max-epochs 200",
        "--data {table} --optimizer rprop --hidden none --max-epochs 300 --why",
        "--data {table} --output-activation relu --max-epochs 300 --why",
        "--data {table} --l2 1 --init xavier --max-epochs 300 --why",
    ],
)
def test_the_suggested_flags_reproduce_the_trial_run(run_train, tmp_path, command_line):
    (file := tmp_path / "mine.json").write_text(json.dumps({"weights": WEIGHTS}))
    (table := tmp_path / "curve.csv").write_text(
        "x,y\n" + "".join(f"{x},{(x - 20) ** 2}\n" for x in range(40))
    )
    command_line = command_line.format(file=shlex.quote(str(file)), table=shlex.quote(str(table)))
    text = run_train(command_line)
    assert "\nCause: " in text
    for dropped in re.findall(r"--\S+ \S+", "".join(re.findall(r"Drop: (.*)", text))):
        command_line = command_line.replace(dropped, "")
    expected_headline = re.search(r"(Solved in \S+ epochs) when tried", " ".join(text.split()))[1]
    assert run_train(" ".join([command_line, *re.findall(r"Add: (.*)", text)])).startswith(expected_headline)


def test_json_has_the_diagnosis(run_train):
    diagnosis = json.loads(run_train("--hidden none --max-epochs 900 --json"))["diagnosis"]
    assert (diagnosis["cause"], diagnosis["also"], diagnosis["fix"]) == ("not_separable", [], {"hidden": [4]})
    assert "when tried" in diagnosis["message"]
