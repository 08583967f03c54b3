"""Tests of the printout checker: parsing, identification of mistakes, and absence of false positives."""

import json
import math
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest

import xorcore
from tests.rpc_client import call_operation, run_job
from xorcore.checking.printout import (
    LANGUAGES,
    candidates,
    check_printout,
    generate_starter_code,
    get_starter_experiment,
)
from xorcore.checking.printout.starter_code import STARTER_SETTINGS
from xorcore.experiment import Experiment
from xorcore.teaching.mistakes import CATALOGUE, Mistake, train_with_mistakes

pytestmark = pytest.mark.slow

ROWS = [([0, 0], 0), ([0, 1], 1), ([1, 0], 1), ([1, 1], 0)]
ACTIVATIONS = {
    "logistic": (lambda z: 1 / (1 + math.exp(-z)), lambda y: y * (1 - y)),
    "tanh": (math.tanh, lambda y: 1 - y * y),
    "relu": (lambda z: max(z, 0), lambda y: y > 0),
    "softplus": (lambda z: math.log1p(math.exp(z)), lambda y: 1 - math.exp(-y)),
    "leaky": (lambda z: max(z, z / 10), lambda y: 1 if y > 0 else 0.1),
    "softsign": (lambda z: z / (1 + abs(z)), lambda y: (1 - abs(y)) ** 2),
    "linear": (lambda z: z, lambda y: 1),
}


def train_student_network(
    rate=0.8, batch_size=1, hidden="logistic", output="logistic", rows=ROWS, momentum=0, deviation="", decay=0
):
    """Train a 2-2-1 network on `rows` without the engine, and return each unit's two weights and bias.

    `deviation` is "cross-entropy", "crossed" (swapped weights), "twice" (activation applied twice) or "".
    """
    w = [weight for layer in STARTER_SETTINGS["weights"] for unit in layer for weight in unit]
    (f, hidden_derivative), (g, output_derivative) = ACTIVATIONS[hidden], ACTIVATIONS[output]
    accumulated, velocity = [0] * 9, [0] * 9
    for count, (x, target) in enumerate(rows, 1):
        h = [f(w[j] * x[0] + w[j + 1] * x[1] + w[j + 2]) for j in (0, 3)]
        y = g(w[6] * h[0] + w[7] * h[1] + w[8])
        d = (target - y) * (1 if deviation == "cross-entropy" else output_derivative(y))
        output_weights = w[6:8][::-1] if deviation == "crossed" else w[6:8]
        e = [
            output_weights[j] * d * hidden_derivative(f(h[j]) if deviation == "twice" else h[j])
            for j in (0, 1)
        ]
        step = [delta * value for delta, values in [(e[0], x), (e[1], x), (d, h)] for value in [*values, 1]]
        accumulated = [a + b for a, b in zip(accumulated, step, strict=True)]
        if count % batch_size == 0:
            velocity, accumulated = (
                [rate * a + momentum * b for a, b in zip(accumulated, velocity, strict=True)],
                [0] * 9,
            )
            w = [w[n] + velocity[n] - decay * w[n] * (n % 3 < 2) for n in range(9)]
    return w


def format_weights(weights, template="{:.4f}", separator=" "):
    return separator.join(map(template.format, weights))


def compute_mistaken_weights(*mistakes, experiment=None):
    return train_with_mistakes(mistakes, experiment or get_starter_experiment()).weights[:, 0].tolist()


def get_verdict_and_mistakes(text, experiment=None):
    report = check_printout(text, experiment)
    return report.verdict, sorted(mistake["name"] for mistake in report.mistakes)


CORRECT_WEIGHTS, ACTIVATION_TWICE_WEIGHTS = train_student_network(), train_student_network(deviation="twice")
INITIAL_WEIGHTS = train_student_network(rate=0)


@np.errstate(all="ignore")
def test_starter_weights_distinguish_all_mistakes_and_pairs_at_four_decimals():
    """The exceptions are arithmetically identical sets, such as a wrong derivative that is also omitted."""
    mistake_sets = [(), *candidates.list_single_mistakes(2), *candidates.list_mistake_pairs(2)]
    for variant in candidates.list_batch_variants(candidates.make_base_variant(get_starter_experiment())):
        results = np.array([np.sort(variant.train_one_epoch(mistakes)[:, 0]) for mistakes in mistake_sets])
        for mistakes, result in zip(mistake_sets, results, strict=True):
            distances = np.abs(results - result).max(axis=1)
            assert not ((distances > 1e-12) & (distances < 1.6e-4)).any(), mistakes
            if len(mistakes) < 2 and variant.updates_per_epoch > 1:
                equivalent_sets = [
                    mistake_sets[index]
                    for index in np.flatnonzero(distances <= 1e-12)
                    if len(mistake_sets[index]) < 2
                ]
                names = {frozenset(mistake.name for mistake in other) for other in equivalent_sets}
                assert len(names - {frozenset(["wrong_derivative"])}) <= 1, equivalent_sets


FORMATTERS = {
    "labels": lambda w: "\n".join(f"w{n}={v:.4f}" for n, v in enumerate(w, 1)),
    "indices": lambda w: "\n".join(f"W[{n // 3}][{n % 3}]: {v:.5f}" for n, v in enumerate(w)),
    "German C#": lambda w: "\r\n".join(
        f"W[{n // 3},{n % 3}] = {v:.4f}".replace(".", ",") for n, v in enumerate(w)
    ),
    "commas throughout": lambda w: format_weights(w, separator=",").replace(".", ","),
    "CSV": lambda w: "1," + format_weights(w, separator=","),
    "numpy": lambda w: f"{np.array(w[:6]).reshape(2, 3)!r}\n{[np.float64(v) for v in w[6:]]}",
    "MATLAB": lambda w: (
        "W =\n\n   1.0e+02 *\n\n  Columns 1 through 6\n"
        + format_weights([v / 100 for v in w[:6]], "{:.6f}")
        + f"\nv =\n{format_weights(w[6:])}"
    ),
    "exponents": lambda w: format_weights(w, "{:.5E}", ";"),
    "float32": lambda w: format_weights(np.float32(w).tolist(), "{}"),
    "truncated": lambda w: format_weights([math.trunc(v * 1e4) / 1e4 for v in w], "{}"),
    "shuffled, coloured": lambda w: format_weights(sorted(w), "\x1b[33m{:.6g}\x1b[39m").replace("-", "−"),
    "a log": lambda w: (
        f"rate 0.8\nbefore {INITIAL_WEIGHTS}\n{ROWS}\nepoch 1 error 0.5312\n"
        f"after: {format_weights(w)}.\n0 1 -> 0.7312"
    ),
}


@pytest.mark.parametrize("format_name", FORMATTERS)
def test_weights_are_parsed_in_each_format(format_name):
    assert get_verdict_and_mistakes(FORMATTERS[format_name](CORRECT_WEIGHTS)) == ("right", [])
    assert get_verdict_and_mistakes(FORMATTERS[format_name](ACTIVATION_TWICE_WEIGHTS)) == (
        "wrong",
        ["activation_twice"],
    )


@pytest.mark.parametrize("name", [name for name in CATALOGUE if name != "other"])
def test_each_mistake_is_reported_with_actual_and_expected_values(name):
    weights = compute_mistaken_weights(
        Mistake(name, None, "tanh" if name == "wrong_derivative" else CATALOGUE[name].variants[0])
    )
    report = check_printout(f"{INITIAL_WEIGHTS}\n{format_weights(weights)}")
    [mistake] = report.mistakes
    assert (report.verdict, mistake["name"]) == ("wrong", name)
    index = [round(weight, 4) for weight in weights].index(mistake["yours"])
    assert mistake["right"] == pytest.approx(compute_mistaken_weights()[index])
    assert Experiment.from_settings(report.experiment).values["weights"] == STARTER_SETTINGS["weights"]


def test_two_mistakes_are_both_reported():
    weights = compute_mistaken_weights(Mistake("updated_weights"), Mistake("bias_not_updated"))
    assert get_verdict_and_mistakes(format_weights(weights)) == (
        "wrong",
        ["bias_not_updated", "updated_weights"],
    )


@pytest.mark.parametrize(
    "variant",
    [
        {"batch_size": 4},
        {"batch_size": 4, "rate": 0.2},
        {"rate": 1.6},
        {"rate": 0.4},
        {"rate": 0.37, "momentum": 0.9},
        {"deviation": "cross-entropy"},
        {"hidden": "tanh", "output": "tanh"},
        {"hidden": "relu", "batch_size": 4, "deviation": "cross-entropy"},
        {"hidden": "tanh", "output": "linear", "rate": 0.1},
        {"rows": ROWS[::-1]},
        {"rows": ROWS[::-1], "batch_size": 2, "hidden": "relu", "rate": 0.1},
    ],
    ids=str,
)
def test_correct_variant_is_accepted(variant):
    assert get_verdict_and_mistakes(format_weights(train_student_network(**variant), "{:.6f}")) == (
        "right",
        [],
    )


@pytest.mark.host_only
@pytest.mark.parametrize("activation", ["softplus", "leaky", "softsign"])
def test_unsupported_activation_is_unsure(activation):
    assert get_verdict_and_mistakes(format_weights(train_student_network(hidden=activation))) == (
        "unsure",
        [],
    )


@pytest.mark.host_only
@pytest.mark.parametrize(
    "variant", [{"decay": 0.001}, {"decay": 0.004, "deviation": "cross-entropy"}], ids=str
)
def test_weight_decay_is_unsure(variant):
    report = check_printout(format_weights(train_student_network(**variant)))
    assert (report.verdict, "weight decay" in report.summary) == ("unsure", True)


def test_unknown_mistake_lists_the_wrong_weights():
    assert get_verdict_and_mistakes(format_weights(train_student_network(deviation="crossed"))) == (
        "wrong",
        ["other"],
    )
    [mistake] = check_printout(format_weights([*CORRECT_WEIGHTS[:8], CORRECT_WEIGHTS[8] + 0.03])).mistakes
    assert "Wrong: the bias of y. The rest are right." in mistake["message"]
    assert (mistake["yours"], mistake["right"]) == pytest.approx(
        (CORRECT_WEIGHTS[8] + 0.03, CORRECT_WEIGHTS[8]), abs=1e-4
    )


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (format_weights(CORRECT_WEIGHTS, "{:.2f}"), "few digits"),
        (format_weights(ACTIVATION_TWICE_WEIGHTS, "{:.1f}"), "few digits"),
        (format_weights(INITIAL_WEIGHTS), "initial values"),
        (format_weights(CORRECT_WEIGHTS[:8]) + "\nerror 0.5312\n0 1 -> 0.9312", "could not find"),
        (format_weights(train_student_network(rows=ROWS * 3)), "after 3 epochs"),
        (format_weights(train_student_network(rows=ROWS[:1])), "after 1 row"),
        (format_weights(train_student_network(rows=ROWS * 2000)), "could not find"),
        ("w = NaN NaN", "NaN"),
    ],
    ids=lambda text: text[:16],
)
def test_unsure_verdict_gives_its_reason(text, reason):
    report = check_printout(text)
    assert report.verdict == "unsure"
    assert reason in report.summary


@pytest.mark.host_only
def test_many_random_numbers_are_unsure():
    rng = random.Random(1)
    assert (
        get_verdict_and_mistakes(format_weights([rng.uniform(-3, 3) for _ in range(25_000)], "{:.3f}"))[0]
        == "unsure"
    )


def test_printout_is_checked_against_a_custom_experiment():
    settings = {"data": "xor", "encoding": "bipolar", "hidden": [3, 2], "momentum": 0.5, "bias": "none"}
    experiment = Experiment.from_settings(settings)
    for mistakes, verdict in [([], "right"), ([Mistake("raw_error")], "wrong")]:
        weights = [weight for weight in compute_mistaken_weights(*mistakes, experiment=experiment) if weight]
        assert get_verdict_and_mistakes(format_weights(weights, "{:.8f}"), experiment) == (
            verdict,
            [mistake.name for mistake in mistakes],
        )


@pytest.mark.host_only
def test_command_library_and_rpc_return_the_same_report(command, tmp_path):
    text, printout, settings_path = (
        format_weights(ACTIVATION_TWICE_WEIGHTS),
        tmp_path / "out.txt",
        tmp_path / "start.json",
    )
    printout.write_text(text, "utf-8-sig")
    settings_path.write_text(json.dumps(STARTER_SETTINGS))
    status, stdout, _ = command("check", printout, "--experiment", settings_path, "--json")
    report = json.loads(stdout)
    assert status == 1
    assert (
        report
        == xorcore.check(text, "start").as_json()
        == xorcore.check(printout, STARTER_SETTINGS).as_json()
    )
    assert report == run_job(call_operation("printouts.check_output", text=text))

    for content, status in [(format_weights(CORRECT_WEIGHTS), 0), (" ", 2)]:
        printout.write_text(content)
        assert command("check", printout, "--experiment", "start").status == status


PRINTED_EXPRESSIONS = (
    "rate, inputs[2][0], targets[1], hiddenWeights[0][1], hiddenBiases[1], outputWeights[1], outputBias"
)
PROGRAMS = {
    "C#": (
        "a.cs",
        'class A { static void Main() {\nSTART System.Console.Write(string.Join(" ", '
        + PRINTED_EXPRESSIONS.replace("][", ",")
        + ")); } }",
        [["mcs", "a.cs"], ["mono", "a.exe"]],
    ),
    "Java": (
        "A.java",
        "class A { public static void main(String[] s) {\nSTART"
        f'System.out.printf("%s ".repeat(7), {PRINTED_EXPRESSIONS}); }} }}',
        [["java", "A.java"]],
    ),
    "C": (
        "a.c",
        f'#include <stdio.h>\nSTART int main() {{ printf("{"%g " * 7}", {PRINTED_EXPRESSIONS}); }}',
        [["gcc", "-Wall", "-Werror", "a.c", "-o", "a"], ["env", "./a"]],
    ),
    "JavaScript": ("a.js", f'START console.log([{PRINTED_EXPRESSIONS}].join(" "))', [["node", "a.js"]]),
    "MATLAB": (
        "a.m",
        'STARTfprintf("%g ", rate, inputs(3,1), targets(2), hiddenWeights(1,2), hiddenBiases(2), '
        "outputWeights(2), outputBias)",
        [["octave-cli", "a.m"]],
    ),
    "Python": ("a.py", f"STARTprint({PRINTED_EXPRESSIONS})", [[sys.executable, "a.py"]]),
}


@pytest.mark.host_only
@pytest.mark.parametrize("language", LANGUAGES)
def test_starter_code_runs_in_its_language(language, tmp_path):
    name, program, commands = PROGRAMS[language]
    if not all(shutil.which(command[0]) for command in commands):
        pytest.skip(f"{commands[0][0]} is not installed")
    (tmp_path / name).write_text(program.replace("START", generate_starter_code(language)))
    for command in commands:
        output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert [float(word) for word in output.split()] == [
        0.8,
        1,
        1,
        INITIAL_WEIGHTS[1],
        INITIAL_WEIGHTS[5],
        INITIAL_WEIGHTS[7],
        INITIAL_WEIGHTS[8],
    ]
