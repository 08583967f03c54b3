"""Check the mistake catalogue against a scalar implementation of one epoch of a 2-2-1 network."""

from math import exp

import numpy as np
import pytest

from xorcore import InputError
from xorcore.engine.execution.epochs import advance
from xorcore.experiment import Experiment
from xorcore.experiment.weights import to_nested_weights
from xorcore.teaching.mistakes import (
    CATALOGUE,
    Mistake,
    build_mistaken_config,
    compute_mistaken_update,
    enumerate_mistakes,
    train_with_mistakes,
)

INITIAL_WEIGHTS = [[[0.3, -0.6, 0.2], [0.8, 0.5, -0.4]], [[0.7, -0.9, 0.1]]]
EXPERIMENT = Experiment.from_settings({"hidden": [2], "weights": INITIAL_WEIGHTS, "learning_rate": 0.5})
NAMES = [name for name in CATALOGUE if name != "other"]


def sigmoid(z):
    return 1 / (1 + exp(-z))


def train_reference_epoch(names):
    def compute_derivative(z):
        y = (
            sigmoid(sigmoid(z))
            if "activation_twice" in names
            else z
            if "derivative_of_sum" in names
            else sigmoid(z)
        )
        return (
            1 if "missing_derivative" in names else 1 - y * y if "wrong_derivative" in names else y * (1 - y)
        )

    def update_unit(unit, total, delta, inputs, output):
        inputs = [1 if "missing_input" in names else output if "wrong_input" in names else x for x in inputs]
        for i, x in enumerate([*inputs, "bias_not_updated" not in names]):
            total[i] = total[i] * ("not_reset" in names) + delta * x
            unit[i] += (-0.5 if "wrong_sign" in names else 0.5) * total[i]

    hidden, (output_unit,) = ([list(unit) for unit in layer] for layer in INITIAL_WEIGHTS)
    totals = [[0, 0, 0] for _ in range(3)]
    for a, b in [(0, 0), (0, 1), (1, 0), (1, 1)]:
        sums = [unit[0] * a + unit[1] * b + unit[2] for unit in hidden]
        z = output_unit[0] * sigmoid(sums[0]) + output_unit[1] * sigmoid(sums[1]) + output_unit[2]
        error = (a ^ b) - sigmoid(z)
        error *= error if "unsigned_error" in names else 1
        old_weights = list(output_unit)
        update_unit(
            output_unit, totals[2], error * compute_derivative(z), [sigmoid(s) for s in sums], sigmoid(z)
        )
        backward_weights = (
            [1, 1]
            if "missing_weights" in names
            else output_unit
            if "updated_weights" in names
            else old_weights
        )
        for j, s in enumerate(sums):
            propagated_error = error if "raw_error" in names else error * compute_derivative(z)
            update_unit(
                hidden[j],
                totals[j],
                backward_weights[j] * propagated_error * compute_derivative(s),
                [a, b],
                sigmoid(s),
            )
    return [*hidden, output_unit]


@pytest.mark.parametrize(
    "names",
    [[], *([name] for name in NAMES), ["updated_weights", "not_reset"], ["raw_error", "updated_weights"]],
    ids="+".join,
)
def test_an_epoch_matches_the_reference_with_the_same_mistakes(names):
    mistakes = [Mistake(name, variant="tanh" * (name == "wrong_derivative")) for name in names]
    hidden, output_unit = to_nested_weights(
        EXPERIMENT.network, train_with_mistakes(mistakes, EXPERIMENT).weights
    )
    np.testing.assert_allclose([*hidden, *output_unit], train_reference_epoch(names), rtol=1e-12)


def test_a_hidden_layer_mistake_does_not_affect_the_output_layer():
    correct, mistaken = (
        compute_mistaken_update(mistakes, EXPERIMENT).trace
        for mistakes in ([], [Mistake("missing_derivative", (0,))])
    )
    assert (mistaken.deltas[1] == correct.deltas[1]).all()
    assert (mistaken.deltas[0] == correct.errors[0]).all()


def test_every_mistake_runs_on_any_experiment():
    settings = {"example": "parity3", "hidden": [3, 2], "optimizer": "adam", "batch_size": 3, "shuffle": True}
    experiment = Experiment.from_settings(
        {**settings, "l2": 0.01, "activation": "tanh", "loss": "cross_entropy"}
    )
    correct = train_with_mistakes([], experiment).weights
    differing = {
        m.name
        for m in enumerate_mistakes(3)
        if (train_with_mistakes([m], experiment).weights != correct).any()
    }
    assert differing == set(NAMES)


def test_batched_mistakes_match_single_runs():
    mistakes = enumerate_mistakes(2)
    initial_state = EXPERIMENT.init_state([0] * len(mistakes))
    initial_state.weights[:] = EXPERIMENT.init_state().weights
    config = build_mistaken_config(
        dict(zip(mistakes, np.eye(len(mistakes), dtype=bool), strict=True)), EXPERIMENT
    )
    single_weights = [train_with_mistakes([mistake], EXPERIMENT).weights for mistake in mistakes]
    np.testing.assert_array_equal(advance(config, initial_state).weights, np.hstack(single_weights))


def test_mistakes_are_rejected_for_levenberg_marquardt():
    with pytest.raises(InputError, match="does not use"):
        compute_mistaken_update(
            [Mistake("wrong_sign")], Experiment.from_settings({"optimizer": "levenberg_marquardt"})
        )
