import json

import numpy as np
import pytest

import xorcore
from xorcore.engine import random_numbers
from xorcore.engine.execution.batched_training import train_batched
from xorcore.engine.execution.epochs import advance
from xorcore.engine.execution.kernels import multiply_matrices, sum_in_order, write_negated_sum
from xorcore.engine.execution.prediction import predict
from xorcore.engine.stopping import Outcome
from xorcore.experiment import Experiment
from xorcore.experiment.examples import load_examples

ENCODINGS = ["unipolar", "bipolar"]


def train_seeds(run_count, **settings):
    experiment = Experiment.from_settings(settings)
    *_, (_, results) = train_batched(experiment.config, experiment.init_state(range(run_count)))
    return experiment.config, results


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("max_error", [0.01, 0.6])
@pytest.mark.parametrize("rate", [0.5, 1])
def test_solved_runs_classify_every_row_correctly(encoding, max_error, rate):
    config, results = train_seeds(
        1000, encoding=encoding, learning_rate=rate, momentum=0.9, max_error=max_error, max_epochs=200
    )
    solved = results.outcome == Outcome.SOLVED
    outputs = predict(config.network.get_layers(results.weights[:, solved]), config.inputs)
    threshold = 0.5 if encoding == "unipolar" else 0
    assert solved.sum() > 20
    assert ((outputs > threshold) == (config.targets > threshold)).all()
    assert (0.5 * ((outputs - config.targets) ** 2).sum(axis=(0, 1)) <= max_error + 1e-12).all()


def test_accumulated_error_can_meet_the_goal_with_a_misclassified_row():
    experiment = Experiment.from_settings({"encoding": "bipolar", "learning_rate": 1, "momentum": 0.9})
    config, state, has_false_positive = experiment.config, experiment.init_state(range(1000)), False
    for _ in range(100):
        state = advance(config, advance(config, state, until_row=3))
        outputs = predict(config.network.get_layers(state.weights), config.inputs)
        is_misclassified = (outputs * config.targets <= 0).any(axis=(0, 1))
        has_false_positive |= (is_misclassified & (state.error <= 0.01) & (state.row == 0)).any()
    assert has_false_positive


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_levenberg_marquardt_needs_few_epochs(encoding):
    _, results = train_seeds(400, encoding=encoding, optimizer="levenberg_marquardt")
    solved = results.outcome == Outcome.SOLVED
    assert solved.mean() >= 0.95
    assert np.median(results.epochs[solved]) <= 15


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "settings",
    [
        {"optimizer": "adam"},
        {"optimizer": "rprop"},
        {"loss": "cross_entropy"},
        {"init": "xavier"},
        {"init": "he"},
        {"init": "nguyen_widrow"},
        {"activation": "tanh"},
        {"batch_size": "all"},
        {"shuffle": True},
        {"l1": 1e-5, "l2": 1e-5},
    ],
    ids=str,
)
def test_each_option_solves_with_its_defaults(encoding, settings):
    _, results = train_seeds(60, encoding=encoding, max_epochs=2500, **settings)
    assert (results.outcome == Outcome.SOLVED).mean() >= 0.9


UNSOLVED_EXAMPLES = {"bipolar-trap", "mazur", "han-kamber", "perceptron-xor", "six-layers"}


@pytest.mark.parametrize("name", sorted(load_examples().keys() - UNSOLVED_EXAMPLES))
def test_each_example_learns_with_its_own_settings(name):
    assert xorcore.train(example=name).outcome == ("levelled_off" if name == "blobs" else "solved")


def test_the_three_opening_examples_have_their_expected_bipolar_outcomes():
    assert xorcore.train(example="xor", encoding="bipolar").solved
    assert not xorcore.train(example="no-biases", encoding="bipolar", max_epochs=2000).solved
    trap = xorcore.train(example="bipolar-trap")
    assert trap.error == pytest.approx(2, abs=1e-3)
    assert np.abs(trap.outputs).max() < 0.01


@pytest.mark.parametrize("optimizer", ["gradient_descent", "adam", "rprop", "levenberg_marquardt"])
def test_frozen_biases_stay_and_missing_ones_are_zero(optimizer):
    def train_biases(**settings):
        run = xorcore.train(optimizer=optimizer, l2=0.001, **settings)
        return [unit[-1] for layer in run.weights for unit in layer]

    assert (
        train_biases(bias="frozen", max_epochs=5) == train_biases(max_epochs=0) != train_biases(max_epochs=5)
    )
    assert train_biases(bias="none", max_epochs=5) == [0] * 5


@pytest.mark.parametrize("rate", [3, 1000])
@pytest.mark.parametrize("activation", ["linear", "relu"])
def test_an_overflow_ends_the_run_with_finite_values(rate, activation):
    data = {"inputs": [[30, -20], [-10, 40], [20, 20]], "targets": [[5], [-7], [1]]}
    run = xorcore.train(data=data, activation=activation, hidden=[8, 8], learning_rate=rate)
    assert (run.solved, run.outcome) == (False, "overflowed")
    assert "overflowed" in run.verdict.message
    json.dumps(run.as_json(), allow_nan=False)


def test_pausing_inside_an_epoch_is_bit_identical():
    experiment = Experiment.from_settings(
        {"data": "parity4", "shuffle": True, "momentum": 0.5, "batch_size": 3}
    )
    config, state = experiment.config, experiment.init_state()
    resumed_state = advance(config, advance(config, advance(config, state, until_row=3), until_row=12))
    state = advance(config, state)
    assert (resumed_state.epoch, resumed_state.row, resumed_state.error) == (1, 0, state.error)
    assert (resumed_state.weights == state.weights).all()


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize("count", [1, 2, 3, 8, 33, 200])
def test_sum_in_order_adds_from_first_to_last(axis, count):
    terms = random_numbers.sample_uniform(np.array([count]), 0, count)[:, 0] - 0.5
    expected = 0.0
    for term in terms.tolist():
        expected += term
    shape = [count if index == axis else 1 for index in range(4)]
    assert sum_in_order(terms.reshape(shape), axis).item() == expected


@pytest.mark.parametrize("rows", [1, 2, 40])
@pytest.mark.parametrize(("count", "units"), [(1, 3), (2, 1), (33, 1), (33, 4)])
def test_optimized_kernels_are_bit_identical_to_sum_in_order(rows, count, units):
    draws = random_numbers.sample_uniform(np.arange(rows + units), 0, count).T[:, :, None] - 0.5
    x, weights = draws[:rows], draws[rows:].swapaxes(0, 1)
    assert multiply_matrices(x, weights).tobytes() == sum_in_order(x[:, :, None] * weights, axis=1).tobytes()
    bias = weights[:1]
    assert multiply_matrices(x, weights, bias).tobytes() == (multiply_matrices(x, weights) + bias).tobytes()
    write_negated_sum(x, out := np.empty_like(x[0]))
    assert out.tobytes() == (-sum_in_order(x)).tobytes()


def test_a_large_batch_matches_a_single_run_and_restores_numpys_buffer_size():
    experiment, buffer_size = Experiment.from_settings({"hidden": [3, 3], "batch_size": 3}), np.getbufsize()
    batch_state, single_state = (
        advance(experiment.config, experiment.init_state(seeds)) for seeds in (range(300), [299])
    )
    assert batch_state.weights[:, -1].tobytes() == single_state.weights.tobytes()
    assert np.getbufsize() == buffer_size


def test_a_seed_gives_the_same_weights_and_permutations_in_every_release():
    assert xorcore.train(hidden=[2], seed=7, init="uniform", max_epochs=0).weights[0][1] == [
        0.7593739618097484,
        -0.8760017114877701,
        -0.6784573672633456,
    ]
    assert xorcore.train(hidden=[2], seed=7, init="xavier", max_epochs=0).weights[0][1] == [
        0.9300393651948017,
        -1.0728786034749007,
        0.0,
    ]
    assert xorcore.train(hidden=[2], seed=7, init="he", max_epochs=0).weights[0][1] == [
        1.3152742837993523,
        -1.5172794718141107,
        0.0,
    ]
    assert xorcore.train(hidden=[2], seed=7, init="nguyen_widrow", max_epochs=0).weights[0][1] == [
        0.6484322576428209,
        -0.7480211279897716,
        -0.6716385274229212,
    ]
    assert random_numbers.sample_permutations(np.array([7, -7]), 3, 6).T.tolist() == [
        [0, 4, 5, 2, 3, 1],
        [2, 5, 0, 3, 4, 1],
    ]
    assert xorcore.train(data="spiral", noise=0.1, max_epochs=0).data["inputs"][-1] == [-0.107, 0.478]
