"""The engine's extension points: custom activations and overridden backpropagation operations."""

import numpy as np
import pytest

import xorcore
from xorcore.engine.activations import ACTIVATIONS, Activation, linear_derivative
from xorcore.engine.backprop import BackpropOps, backprop, backpropagate_error
from xorcore.engine.execution.epochs import advance
from xorcore.engine.network import Network
from xorcore.experiment import SETTINGS, Experiment
from xorcore.teaching.program import generate_reference_program
from xorcore.teaching.steps import WorkedUpdate, build_step, list_step_keys
from xorcore.teaching.steps.notation import as_text, typeset_equation


@pytest.mark.parametrize("activation", ACTIVATIONS.values(), ids=ACTIVATIONS)
def test_activations_have_the_properties_that_the_proofs_assume(activation):
    y = activation.function(np.linspace(-30, 30, 601)[:, None, None]).ravel()
    assert (np.diff(y) >= 0).all()
    assert activation.low <= y[0] < y[-1] <= activation.high
    assert activation.is_symmetric == np.allclose(y + y[::-1], 2 * activation.value_at_zero)


def test_a_new_activation_needs_only_its_entry(monkeypatch):
    def arctan(z):
        return np.arctan(z)

    def arctan_derivative(y):
        return np.cos(y) * np.cos(y)

    entry = Activation("arctan", arctan, arctan_derivative, -1.6, 1.6, 0.07, 0.07, is_symmetric=True)
    monkeypatch.setitem(ACTIVATIONS, "arctan", entry)
    value_type = type(SETTINGS["activation"].value_type)(list(ACTIVATIONS))
    monkeypatch.setitem(SETTINGS, "activation", SETTINGS["activation"]._replace(value_type=value_type))

    run = xorcore.train(activation="arctan", encoding="bipolar", bias="none", max_epochs=3)
    assert run.experiment.values["learning_rate"] == 0.07
    assert run.diagnosis.findings[0].name == "odd_network"
    update = WorkedUpdate(run.experiment, run.experiment.init_state(), 1)
    lines = [
        typeset_equation(line, 4) for key in list_step_keys(update) for line in build_step(update, key).lines
    ]
    assert {"arctan(z[h1])", "cos(o[h1])·cos(o[h1])"} <= {
        "".join(map(as_text, line.symbols)) for line in lines
    }
    assert "return np.arctan(z)" in generate_reference_program(run.experiment)


def test_a_step_unit_with_a_derivative_of_one_is_a_perceptron():
    experiment = Experiment.from_settings({"data": "and", "hidden": [], "init_range": 0, "learning_rate": 1})
    step = Activation("step", lambda z: 1.0 * (z > 0), linear_derivative, 0, 1, 1, 1)
    config, state = experiment.config._replace(network=Network((2, 1), (step,))), experiment.init_state()
    for _ in range(6):
        state = advance(config, state)
    assert (state.weights.ravel().tolist(), state.error[0]) == ([2, 1, -2], 0)


def test_mistakes_can_be_expressed_as_overridden_operations():
    experiment = Experiment.from_settings({"hidden": [2]})
    config, layers = experiment.config, experiment.network.get_layers(experiment.init_state().weights)

    def run_backprop(**operations):
        return backprop(
            layers, config.loss, config.inputs[1:2], config.targets[1:2], BackpropOps(**operations)
        )

    correct = run_backprop()
    assert (
        run_backprop(compute_output_error=lambda outputs, targets: outputs - targets).gradient
        == -correct.gradient
    ).all()
    raw_error_trace = run_backprop(
        backpropagate_error=lambda layer, inputs, error, delta: backpropagate_error(
            layer, inputs, error, error
        )
    )
    assert raw_error_trace.deltas[0] * correct.derivatives[1] == pytest.approx(correct.deltas[0])
    derivative_of_sum_trace, z = (
        run_backprop(compute_derivative=lambda layer, z, y: layer.activation.derivative(z)),
        correct.weighted_sums[1],
    )
    assert derivative_of_sum_trace.deltas[1] == pytest.approx(correct.errors[1] * z * (1 - z))
