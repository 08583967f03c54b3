"""Test that every number in a built-in lesson matches the actual run.

Each lesson has a function `verify_<id>`, which asserts the lesson's qualitative claims and returns the
phrases, with computed numbers, that its text must contain.
"""

import json
import re

import numpy as np
import pytest

from xorcore import Run
from xorcore.engine.backprop import backprop
from xorcore.engine.execution.prediction import predict
from xorcore.history import History
from xorcore.lessons import load_built_in_lessons, read_lesson
from xorcore.multirun import create_multiruns, train_multiruns
from xorcore.tasks import run_to_completion
from xorcore.teaching.surface.trajectories import sample_trajectory

NUMERAL_PATTERN = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
SLOW_LESSON_IDS = {"bipolar-trap", "luck", "optimisers"}  # These train thousands of networks.
FORMULA_CONSTANTS = {"0", "1", "2", "0.5"}


def train_stage(stage, **edits):
    return Run(History(stage.experiment.apply_edits(edits)))


def compute_success_rate(stage, **edits):
    multiruns = create_multiruns(stage.experiment.apply_edits(edits), 1000)
    return run_to_completion(train_multiruns(multiruns))[0].solved / 1000


def is_close(values, expected, tolerance=0.1):
    return np.allclose(np.ravel(values), expected, atol=tolerance, rtol=0)


def verify_write_it_yourself(stages):
    return []


def verify_one_neuron(stages):
    assert is_close(train_stage(stages[1]).outputs, 0.5)
    assert [train_stage(stages[2], hidden=[width]).solved for width in (1, 2)] == [False, True]
    return []


def verify_perceptron(stages):
    cycling = train_stage(stages[1])
    assert is_close(np.ravel(train_stage(stages[1], max_epochs=99).weights), np.ravel(cycling.weights), 1e-9)
    assert cycling.error > 0
    assert train_stage(stages[2]).outputs == [[0], [1], [1], [1]]
    return [f"Epoch {train_stage(stages[0]).epochs} had no mistake"]


def verify_vanishing_gradients(stages):
    sigmoid, small, xavier = (
        train_stage(stages[0]),
        train_stage(stages[1]),
        train_stage(stages[2], init="xavier"),
    )
    sigmoid_ratio, small_ratio, xavier_ratio = (
        run.gradients[6]["gradient"] / run.gradients[0]["gradient"] for run in (sigmoid, small, xavier)
    )
    assert 0.5 < xavier_ratio < 2
    assert (np.diff([layer["spread"] for layer in sigmoid.gradients[-7:]]) < 0).all()
    return [
        f"its gradient is {round(sigmoid_ratio, -2):,.0f} times smaller",
        f"starts {round(small_ratio, -4):,.0f} times smaller",
        f"solved in {xavier.epochs} epochs",
    ]


def verify_hidden_layer(stages):
    solved = train_stage(stages[0])
    layers = solved.experiment.network.get_layers(solved.history.latest.weights)
    h1, h2 = predict(layers, solved.experiment.problem.features, 1)[:, :, 0].T
    assert (h1.round().tolist(), h2.round().tolist()) == ([1, 0, 0, 0], [1, 1, 1, 0])
    assert solved.weights[1][0][0] < 0 < solved.weights[1][0][1]
    assert is_close(train_stage(stages[2]).outputs, [0, 1, 1, 1])
    return [f"h1 = {h1[row]:.2f}, h2 = {h2[row]:.2f}" for row in (1, 2)]


def verify_one_update(stages):
    experiment = stages[0].experiment
    config = experiment.config
    trace = backprop(
        config.network.get_layers(experiment.init_state().weights), config.loss, config.inputs, config.targets
    )
    (h1, h2), (y,) = trace.activations[1].ravel(), trace.activations[2].ravel()
    (delta_h1, delta_h2), (delta_y,) = trace.deltas[0].ravel(), trace.deltas[1].ravel()
    after = train_stage(stages[0])
    assert [unit[1] for unit in after.weights[0]] == [-0.4, 0.9]
    return [
        f"h1 = {h1:.3f} and h2 = {h2:.3f}",
        f"δy = {delta_y:.3f} and δh1 = {delta_h1:.3f}",
        f"Its δ is {delta_h2:.3f}",
        f"rose from {y:.3f} to {after.outputs[0][0]:.3f}",
    ]


def verify_biases(stages):
    assert train_stage(stages[0]).outputs[0] == [0.5]
    assert is_close(train_stage(stages[2]).outputs, [0, 1, 1, 1])
    assert train_stage(stages[2], weights=[[[10, 10, -15]]]).solved
    return [
        f"It ends at {train_stage(stages[1], bias='learned').weights[0][0][2]:.2f}",
        "both contribute 20",
        "of −15",
    ]


def verify_bipolar_trap(stages):
    for stuck in (
        train_stage(stages[0]),
        train_stage(stages[2], slope="matched"),
        train_stage(stages[3], hidden=[8, 8]),
    ):
        assert is_close([*np.ravel(stuck.outputs), stuck.error - 2], 0, 0.01)
    saturated = train_stage(stages[1], bias="learned")
    assert is_close(saturated.outputs, -1, 0.01)
    high_rate_success, low_rate_success = (
        compute_success_rate(stages[4], bias="learned", slope="matched", learning_rate=rate)
        for rate in (0.5, 0.1)
    )
    return [
        f"E doubles to {saturated.error:.3g}.",
        f"{high_rate_success:.0%} of 1,000 random initialisations solve it at η = 0.5, "
        f"and {low_rate_success:.0%} do at η = 0.1",
        "type 8,8",
    ]


def verify_luck(stages):
    stuck = train_stage(stages[0])
    assert is_close(stuck.outputs, [0, 0.5, 1, 0.5])
    two_units, three_units, four_units = (
        compute_success_rate(stages[2], hidden=[width]) for width in (2, 3, 4)
    )
    return [
        f"E is still {stuck.error:.2f} after {stuck.epochs:,} epochs",
        f"From these seeds, {two_units:.0%} do",
        f"With 3 hidden units the success rate is {three_units:.0%}, and with 4 it is {four_units:.1%}",
        f"at least {stages[3].goal.crowd['solved'].low:.0%}",
    ]


def verify_rate_and_momentum(stages):
    slow, with_momentum, saturated = (
        train_stage(stages[0]),
        train_stage(stages[2], momentum=0.9),
        train_stage(stages[1], learning_rate=100),
    )
    assert is_close(saturated.outputs, 0, 0.01) or is_close(saturated.outputs, 1, 0.01)
    assert is_close(saturated.history.errors[3:], 1, 0.01)
    assert train_stage(stages[2], momentum=0.99).epochs > with_momentum.epochs
    return [
        f"At η = 0.3, this network needs {slow.epochs:,} epochs",
        f"At η = 3 it needs {train_stage(stages[0], learning_rate=3).epochs}",
        f"α = 0.9 cuts {slow.epochs:,} epochs to {with_momentum.epochs}",
        f"About {1 / (1 - 0.9):.0f} times",
        "α = 0.99 overshoots",
    ]


def verify_optimisers(stages):
    adam, rprop, lm = (
        train_stage(stages[0], optimizer=name).epochs for name in ("adam", "rprop", "levenberg_marquardt")
    )
    return [
        f"descent needs {train_stage(stages[0]).epochs} epochs",
        f"Adam needs {adam} epochs, Rprop {rprop}, and Levenberg-Marquardt {lm}",
        f"Of 1,000 runs, gradient descent solves {compute_success_rate(stages[1]):.1%} "
        f"and Rprop {compute_success_rate(stages[1], optimizer='rprop'):.1%}",
        f"these {stages[1].experiment.network.weight_count} weights",
    ]


def verify_downhill(stages):
    plain, with_momentum, plateau, stuck = (
        train_stage(stages[0]),
        train_stage(stages[1], momentum=0.9),
        train_stage(stages[2]),
        train_stage(stages[3]),
    )
    assert (
        sample_trajectory(with_momentum.history).lengths.sum()
        > sample_trajectory(plain.history).lengths.sum()
    )
    assert is_close(plateau.outputs, 0, 0.01)
    assert is_close(stuck.history.errors[-500], stuck.error, 0.01)
    return [
        f"takes {plain.epochs} epochs",
        "α = 0.9",
        f"only {with_momentum.epochs} epochs",
        f"after {plateau.epochs:,} epochs E is still {plateau.error:.1f}",
        f"has {stuck.experiment.network.weight_count} weights",
        "In 3D",
        f"plateaus at E = {stuck.error:.2f}",
        f"reach {train_stage(stages[3], seed=2).error:.2f} from",
    ]


def verify_overfitting(stages):
    unregularised, regularised = train_stage(stages[0]), train_stage(stages[2], l2=0.003)
    test_mask = unregularised.experiment.problem.test_mask
    return [
        f"trains on {(~test_mask).sum()} points. Another {test_mask.sum()}",
        f"{unregularised.score:.0%} training accuracy, but only {unregularised.test_score:.0%} test accuracy",
        f"near epoch {round(int(unregularised.history.test_errors.argmin()), -1)}",
        f"0.003, training accuracy is {regularised.score:.0%} "
        f"and test accuracy is {regularised.test_score:.0%}",
    ]


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.host_only] * (name in SLOW_LESSON_IDS))
        for name in load_built_in_lessons()
    ],
)
def test_lesson_text_matches_the_computed_results(name):
    lesson, document = read_lesson(load_built_in_lessons()[name]), json.loads(load_built_in_lessons()[name])
    prose = " ".join(
        str([stage.text, stage.predict]) + str([stage.task, stage.hint, stage.after])
        for stage in lesson.stages
    ).replace("−", "-")
    verify_lesson = globals()[f"verify_{name.replace('-', '_')}"]
    facts = [fact.replace("−", "-") for fact in verify_lesson(lesson.stages)]
    assert [fact for fact in facts if fact not in prose] == []

    settings = json.dumps(
        [document["experiment"], [[stage.get("start"), stage["goal"]] for stage in document["stages"]]]
    )
    verified_numerals = {
        numeral.replace(",", "") for numeral in NUMERAL_PATTERN.findall(f"{facts} {settings}")
    } | FORMULA_CONSTANTS
    assert {numeral.replace(",", "") for numeral in NUMERAL_PATTERN.findall(prose)} <= verified_numerals
