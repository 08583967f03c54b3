"""Softmax outputs: the gradient, settings, worked steps and diagnosis."""

import numpy as np
import pytest

import xorcore
from xorcore.engine.activations import softmax
from xorcore.engine.execution.epochs import compute_next_update
from xorcore.engine.execution.prediction import predict
from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import from_json, from_link, to_json, to_link
from xorcore.teaching.program import generate_reference_program
from xorcore.teaching.steps import WorkedUpdate, build_step, list_step_keys
from xorcore.teaching.steps.formulas import evaluate

both_encodings = pytest.mark.parametrize("encoding", ["unipolar", "bipolar"])


def make_one_hot_table(inputs, labels):
    return {"inputs": inputs, "targets": [[label == index for index in range(3)] for label in labels]}


# No single linear boundary separates the middle class from both of the others.
BANDS = {
    "data": make_one_hot_table([[-2], [-1.5], [-0.2], [0.3], [1.5], [2]], [0, 0, 1, 1, 2, 2]),
    "output_activation": "softmax",
}


@both_encodings
@pytest.mark.parametrize("hidden", [[], [3, 2]])
def test_the_gradient_matches_the_negative_log_likelihood(encoding, hidden):
    experiment = Experiment.from_settings(
        {**BANDS, "encoding": encoding, "hidden": hidden, "batch_size": "all"}
    )
    config, state = experiment.config, experiment.init_state()
    output = config.network.activation_functions[-1]

    def compute_outputs(weights):
        return predict(config.network.get_layers(weights), config.inputs)

    def compute_loss(weights):
        probabilities = (compute_outputs(weights) - output.low) / (1 - output.low)
        assert probabilities.sum(axis=1) == pytest.approx(1)
        return -np.log(probabilities[config.targets[:, :, 0] == 1]).sum(axis=0)

    perturbations = 1e-6 * np.eye(len(state.weights))
    expected = (
        compute_loss(state.weights + perturbations) - compute_loss(state.weights - perturbations)
    ) / 2e-6
    gradient = compute_next_update(config, state, config.inputs, config.targets).gradient
    assert gradient[:, 0] == pytest.approx(expected, abs=1e-7)
    value = config.loss.value(output, compute_outputs(state.weights), config.targets)
    assert value.sum() == pytest.approx(compute_loss(state.weights)[0])


def test_huge_sums_do_not_overflow():
    assert softmax(np.array([[[1e9], [1e9], [-1e9]]])).ravel().tolist() == [0.5, 0.5, 0]


@both_encodings
def test_softmax_implies_cross_entropy_and_solves_and_round_trips(encoding):
    run = xorcore.train(**BANDS, encoding=encoding)
    assert run.solved
    assert run.experiment.values["loss"] == "cross_entropy"
    for saved in (from_json(to_json(run.experiment)), from_link(to_link(run.experiment))):
        assert saved.experiment.values == run.experiment.values


@both_encodings
def test_a_row_is_correct_only_if_its_class_has_the_unique_largest_probability(encoding):
    def train_with_biases(biases):
        weights, data = [[[0, bias] for bias in biases]], make_one_hot_table([[0], [1]], [0, 0])
        settings = {"data": data, "hidden": [], "weights": weights, "max_epochs": 0, "max_error": 9}
        return xorcore.train(**BANDS | settings, encoding=encoding)

    assert [(run.score, run.solved) for run in map(train_with_biases, ([0.1, 0, 0], [0, 0, -1]))] == [
        (1, True),
        (0, False),
    ]


CONFLICTS = [
    ({"data": "half_adder"}, "exactly one true"),
    ({"data": "xor"}, "several targets"),
    ({"loss": "squared"}, "loss is squared"),
    ({"optimizer": "levenberg_marquardt"}, "squared error"),
    ({"slope": "unipolar"}, "slope must be matched, not unipolar"),
]


@pytest.mark.parametrize(("conflict", "reason"), CONFLICTS, ids=str)
def test_softmax_is_rejected_with_a_conflicting_setting_and_reset_by_a_conflicting_edit(conflict, reason):
    with pytest.raises(InputError, match=f"output_activation cannot be softmax here\\. .*{reason}"):
        Experiment.from_settings(BANDS | conflict)
    edited_values = Experiment.from_settings(BANDS).apply_edits(conflict).values
    assert (edited_values["output_activation"], edited_values["loss"]) == ("logistic", "squared")


def test_softmax_resets_the_loss_and_is_rejected_in_hidden_layers():
    squared = Experiment.from_settings({"data": BANDS["data"], "loss": "squared"})
    assert squared.apply_edits({"output_activation": "softmax"}).values["loss"] == "cross_entropy"
    with pytest.raises(InputError, match="activation cannot be 'softmax'"):
        Experiment.from_settings({**BANDS, "activation": "softmax"})


@both_encodings
@pytest.mark.parametrize("init_range", [1, 900])
def test_each_worked_line_gives_the_engines_value(encoding, init_range):
    experiment = Experiment.from_settings(
        {**BANDS, "encoding": encoding, "hidden": [], "init_range": init_range}
    )
    update = WorkedUpdate(experiment, experiment.init_state(), 0)
    steps = [build_step(update, key) for key in list_step_keys(update)]
    assert [step.title.split()[0] for step in steps[1:7]] == ["Weighted"] * 3 + ["Output"] * 3
    for line in (line for step in steps for line in step.lines if line.formula is not None):
        assert evaluate(line.formula, lambda term: term.value) == pytest.approx(line.result.value)


@both_encodings
def test_the_reference_program_matches_the_engine(encoding):
    run, namespace = xorcore.train(**BANDS, encoding=encoding, max_epochs=5), {}
    exec(generate_reference_program(run.experiment), namespace)
    assert np.column_stack([namespace["W"][0], namespace["b"][0]]) == pytest.approx(np.array(run.weights[0]))


@both_encodings
def test_inseparability_is_proved_only_for_a_linearly_inseparable_pair_of_classes(encoding):
    short_run = xorcore.train(**BANDS, encoding=encoding, hidden=[], max_epochs=2)
    assert not any(finding.proved for finding in short_run.diagnosis.findings)
    mixed = make_one_hot_table([[-2], [-1], [0], [1]], [0, 1, 0, 2])
    run = xorcore.train(**BANDS | {"data": mixed}, encoding=encoding, hidden=[], max_epochs=300)
    assert run.diagnosis.findings[0].name == "not_separable"
    assert "(y1) from row 2 (y2)" in run.diagnosis.findings[0].evidence
