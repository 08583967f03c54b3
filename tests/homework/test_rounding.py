"""Test that rounding to the stated decimals earns full marks, using arithmetic independent of the engine."""

import re
from functools import reduce
from itertools import count, pairwise
from math import exp, tanh

import numpy as np
import pytest

from tests.homework.test_sheets import MULTICLASS_TABLE, STUDENT_IDS, generate_sheets, render_file
from xorcore.engine.random_numbers import sample_uniform
from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.homework.files import FILE_WRITERS
from xorcore.homework.generation import Homework, get_default_experiment
from xorcore.homework.grading import grade_update
from xorcore.homework.statement import describe_rules

SETTING_CHOICES = {
    "learning_rate": [0.001, 0.03, 0.3, 1, 2, 3.7, 10, 55.5, 1000],
    "hidden": [[], [2], [3], [2, 2], [1, 2, 1]],
    "activation": ["logistic", "tanh", "bipolar_sigmoid", "relu", "linear"],
    "output_activation": ["logistic", "tanh", "bipolar_sigmoid", "linear"],
    "bias": ["learned", "learned", "frozen", "none"],
}
FIXED_SETTINGS = [
    *({"hidden": [2], "learning_rate": rate} for rate in (2, 10, 1000)),
    {"hidden": [2], "learning_rate": 20, "loss": "cross_entropy"},
    {"data": MULTICLASS_TABLE, "hidden": [2], "output_activation": "softmax", "learning_rate": 5},
]


def read_stated_decimals(text):
    return int(re.search(r"Keep at least (\d+) decimals", text)[1])


def solve_by_hand(settings, decimals, factor_order=0):
    """Return a sheet's answers, rounding every operation. `factor_order` rotates the factors η, δ, input."""

    def multiply(*factors):
        return reduce(lambda product, factor: round(product * factor, decimals), factors)

    def activate(name, sums):
        if name == "softmax":
            powers = [round(exp(z), decimals) for z in sums]
            return [round(power / sum(powers), decimals) for power in powers]
        function = {
            "logistic": lambda z: 1 / (1 + round(exp(-z), decimals)),
            "bipolar_sigmoid": lambda z: 2 / (1 + round(exp(-z), decimals)) - 1,
            "tanh": tanh,
            "relu": lambda z: max(z, 0),
            "linear": lambda z: z,
        }[name]
        return [round(function(z), decimals) for z in sums]

    def differentiate(name, output):
        return {
            "logistic": multiply(output, 1 - output),
            "bipolar_sigmoid": multiply(0.5, 1 - multiply(output, output)),
            "tanh": 1 - multiply(output, output),
        }.get(name, 1)

    weights, data = settings["weights"], settings["data"]
    names = [settings["activation"]] * len(settings["hidden"]) + [settings["output_activation"]]
    outputs, answers = [data["inputs"][0]], []
    for layer, name in zip(weights, names, strict=True):
        sums = [sum(map(multiply, unit, [*outputs[-1], 1], strict=True)) for unit in layer]
        outputs.append(activate(name, sums))
        answers += [value for pair in zip(sums, outputs[-1], strict=True) for value in pair]
    errors = [target - output for target, output in zip(data["targets"][0], outputs[-1], strict=True)]
    new_weights = []
    for index, (inputs, layer_outputs) in reversed([*enumerate(pairwise(outputs))]):
        deltas = errors
        if index < len(names) - 1 or settings["loss"] != "cross_entropy":
            deltas = [
                *map(
                    multiply,
                    errors,
                    (differentiate(names[index], output) for output in layer_outputs),
                    strict=True,
                )
            ]
        answers += deltas
        errors = [
            sum(map(multiply, outgoing, deltas, strict=True))
            for outgoing in zip(*weights[index], strict=True)
        ][:-1]
        for unit, delta in zip(weights[index], deltas, strict=True):
            for weight, value in zip(unit, inputs + [1] * (settings["bias"] == "learned"), strict=False):
                factors = [settings["learning_rate"], delta, value]
                new_weights.append(weight + multiply(*factors[factor_order:], *factors[:factor_order]))
    return answers + new_weights


def sample_homework(seed):
    """Return homework with random settings, resampling until the settings are accepted."""
    for stream in count():
        samples = sample_uniform(np.array([seed]), stream, len(SETTING_CHOICES))[:, 0]
        settings = {
            key: options[int(sample * len(options))]
            for (key, options), sample in zip(SETTING_CHOICES.items(), samples, strict=True)
        }
        try:
            return Homework(Experiment.from_settings(settings | {"seed": seed}))
        except InputError:
            continue
    raise AssertionError


def assert_full_marks(homework, students):
    decimals = read_stated_decimals(describe_rules(homework)[-1])
    for index, sheet in enumerate(generate_sheets(students, homework)):
        expected = [answer["value"] for answer in sheet["answers"]]
        answers = solve_by_hand(sheet["experiment"], decimals, index % 3)
        assert answers == pytest.approx(expected, abs=0.99 * homework.tolerance, rel=0)


@pytest.mark.parametrize("settings", FIXED_SETTINGS)
def test_the_stated_decimals_are_enough_for_a_class(settings):
    assert_full_marks(Homework(Experiment.from_settings(settings)), STUDENT_IDS)


@pytest.mark.parametrize("seed", range(25))
def test_the_stated_decimals_are_enough_for_random_settings(seed):
    assert_full_marks(sample_homework(seed), STUDENT_IDS[:15])


def test_the_default_sheet_needs_four_decimals():
    assert read_stated_decimals(describe_rules(Homework(get_default_experiment()))[-1]) == 4


def test_a_large_rate_gets_more_decimals_everywhere_and_the_same_tolerance():
    homework = Homework(get_default_experiment().apply_edits({"learning_rate": 10}))
    assert homework.tolerance == 0.0005
    for name in ("sheets.html", "keys.html", "moodle.xml"):
        assert read_stated_decimals(render_file(FILE_WRITERS[name], ["ann"], homework)) == 5
    answers = solve_by_hand(generate_sheets(["ann"], homework)[0]["experiment"], 5)
    answers[-1] += 0.001
    grades = grade_update(
        homework.build_worked_update(homework.generate_batch(["ann"])),
        homework.answer_specs,
        [*map(str, answers)],
    )
    assert [grade.has_credit for grade in grades] == [True] * 17 + [False]
