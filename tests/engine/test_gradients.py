"""Check backpropagation against finite differences of an independently implemented loss."""

import numpy as np
import pytest

from xorcore.engine import random_numbers
from xorcore.engine.activations import ACTIVATIONS
from xorcore.engine.execution.epochs import compute_next_update
from xorcore.engine.levenberg_marquardt import compute_jacobian
from xorcore.engine.network import forward
from xorcore.experiment import Experiment

SIGMOIDS = ["logistic", "bipolar_sigmoid", "tanh"]
OUTPUTS = [("squared", name) for name in ACTIVATIONS] + [("cross_entropy", name) for name in SIGMOIDS]


def make_random_experiment(seed, **settings):
    draws = random_numbers.sample_uniform(np.array([seed]), 7, 40)[:, 0]
    input_count, output_count, depth, *widths = (1 + 3 * draws[:6]).astype(int).tolist()
    cells = draws[10:].reshape(5, 6)
    data = {"inputs": 2 * cells[:, :input_count] - 1, "targets": cells[:, 3 : 3 + output_count]}
    return Experiment.from_settings(
        {"data": data, "hidden": widths[:depth], "seed": seed, "batch_size": "all", **settings}
    )


def compute_outputs(config, weights):
    return forward(config.network.get_layers(weights), config.inputs)[1][-1]


def compute_reference_loss(experiment, weights):
    config, values = experiment.config, experiment.values
    outputs, targets = compute_outputs(config, weights), config.targets
    if values["loss"] == "squared":
        loss = 0.5 * ((targets - outputs) ** 2).sum()
    else:
        low = ACTIVATIONS[values["output_activation"]].low
        p, t = (outputs - low) / (1 - low), (targets - low) / (1 - low)
        loss = -(t * np.log(p) + (1 - t) * np.log(1 - p)).sum()
    w = weights[~config.network.get_bias_mask()]
    return loss + len(targets) * (values["l1"] * np.abs(w).sum() + values["l2"] * 0.5 * (w**2).sum())


def estimate_derivatives(function, weights, step=1e-6):
    perturbations = step * np.eye(len(weights))[:, :, None]
    return np.array(
        [
            (function(weights + perturbation) - function(weights - perturbation)) / (2 * step)
            for perturbation in perturbations
        ]
    )


def compute_max_gradient_error(experiment):
    config, state = experiment.config, experiment.init_state()
    gradient = compute_next_update(config, state, config.inputs, config.targets).gradient[:, 0]
    return np.abs(
        gradient
        - estimate_derivatives(lambda weights: compute_reference_loss(experiment, weights), state.weights)
    ).max()


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize(("loss", "output"), OUTPUTS)
def test_gradients_match_finite_differences_for_every_activation_and_loss(activation, loss, output):
    for seed in range(4):
        experiment = make_random_experiment(seed, activation=activation, output_activation=output, loss=loss)
        assert compute_max_gradient_error(experiment) < 1e-6


@pytest.mark.parametrize("loss", ["squared", "cross_entropy"])
@pytest.mark.parametrize("regularization", [{"l1": 0.03}, {"l2": 0.05}, {"l1": 0.02, "l2": 0.1}])
def test_regularized_gradients_match_finite_differences(loss, regularization):
    for seed in range(4):
        assert compute_max_gradient_error(make_random_experiment(seed, loss=loss, **regularization)) < 1e-6


def test_a_mismatched_derivative_fails_the_gradient_check():
    for seed in range(4):
        assert (
            compute_max_gradient_error(make_random_experiment(seed, encoding="bipolar", slope="unipolar"))
            > 1e-2
        )


@pytest.mark.parametrize("seed", range(4))
def test_the_jacobian_matches_finite_differences(seed):
    experiment = make_random_experiment(seed, activation="tanh")
    config, weights = experiment.config, experiment.init_state().weights
    layers = config.network.get_layers(weights)
    expected = estimate_derivatives(lambda perturbed: compute_outputs(config, perturbed).ravel(), weights).T
    assert compute_jacobian(layers, *forward(layers, config.inputs))[:, :, 0] == pytest.approx(
        expected, abs=1e-7
    )


@pytest.mark.parametrize(("loss", "output"), OUTPUTS)
def test_each_loss_matches_the_reference_implementation(loss, output):
    experiment = make_random_experiment(0, output_activation=output, loss=loss)
    config, weights = experiment.config, experiment.init_state().weights
    value = config.loss.value(ACTIVATIONS[output], compute_outputs(config, weights), config.targets)
    assert value.sum() == pytest.approx(compute_reference_loss(experiment, weights))
