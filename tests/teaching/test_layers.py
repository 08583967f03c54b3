"""Per-layer activations, gradient magnitudes and output spreads, and vanishing gradients."""

import json

import numpy as np
import pytest

import xorcore
from tests.rpc_client import get_frame, open_link
from xorcore.engine.backprop import backprop
from xorcore.errors import InputError
from xorcore.experiment import SETTINGS, Experiment
from xorcore.experiment.serialization import from_json, from_link, to_json, to_link
from xorcore.exporting.code import to_python
from xorcore.teaching.program import generate_reference_program

MIXED = {"hidden": [3, 2], "activation": ["relu", "tanh"]}


def test_each_hidden_layer_may_have_its_own_activation():
    experiment = Experiment.from_settings(MIXED)
    assert [f.label for f in experiment.network.activation_functions] == ["ReLU", "tanh", "sigmoid"]
    assert experiment.values["learning_rate"] == 0.1  # The lowest default of any layer applies.
    for saved in from_link(to_link(experiment)), from_json(to_json(experiment)):
        assert saved.experiment.values == experiment.values
    assert "f = [relu, tanh, logistic]" in generate_reference_program(experiment)
    assert "relu" in to_python(experiment, experiment.init_state())
    for text in ("relu,tanh", " ReLU, tanh", '["relu", "tanh"]'):
        assert SETTINGS["activation"].parse(text) == MIXED["activation"]


def test_an_activation_list_must_match_the_depth_and_is_resized_with_it():
    experiment = Experiment.from_settings(MIXED)
    with pytest.raises(InputError, match="2 names for 1 hidden layer"):
        experiment.apply_edits(MIXED | {"hidden": [3]})
    activations = [
        experiment.apply_edits({"hidden": [2] * depth}).values["activation"] for depth in (0, 1, 3)
    ]
    assert activations == ["logistic", "relu", ["relu", "tanh", "tanh"]]
    assert experiment.apply_edits({"activation": ["tanh", "tanh"]}).values["activation"] == "tanh"


def test_one_nonlinear_layer_prevents_the_linear_network_proof():
    run = xorcore.train(hidden=[3, 3], activation=["linear", "tanh"], max_epochs=5)
    assert run.diagnosis.cause == "too_few_epochs"


@pytest.mark.parametrize("settings", [{}, {"bias": "none"}, {"loss": "cross_entropy"}])
def test_gradient_magnitudes_match_backprop(settings):
    run = xorcore.train(hidden=[3, 2], activation=["logistic", "tanh"], max_epochs=7, **settings)
    config = run.experiment.config
    layers = config.network.get_layers(run.history.latest.weights)
    traces = [backprop(layers, config.loss, config.inputs[[row]], config.targets[[row]]) for row in range(4)]
    for layer, record in enumerate(run.gradients[-3:]):
        blocks = np.array([config.network.split_blocks(trace.gradient)[layer] for trace in traces])
        blocks = blocks[:, :-1] if "bias" in settings else blocks
        outputs = np.concatenate([trace.activations[layer + 1] for trace in traces])
        assert (record["epoch"], record["layer"]) == (7, layer + 1)
        assert record["gradient"] == pytest.approx(np.sqrt((blocks**2).mean()))
        assert record["spread"] == pytest.approx(np.sqrt(outputs.var(axis=0).mean()))


def test_the_panel_follows_the_timeline():
    open_link("example=six-layers&max_epochs=300")
    late, early = (
        get_frame(epoch, {"gradients.get_layer_report": {}})["subscriptions"]["gradients.get_layer_report"][
            "ok"
        ]
        for epoch in (300, 7)
    )
    assert (late["epochs"], late["gradients"]) == (early["epochs"], early["gradients"])
    assert (late["epochs"][-1], len(late["gradients"])) == (300, 7)
    assert early["current"] == xorcore.train(example="six-layers", max_epochs=7).gradients[-7:]


def test_six_sigmoid_layers_are_diagnosed_with_vanishing_gradients():
    settings = {"example": "six-layers", "max_epochs": 400}
    run = xorcore.train(**settings)
    assert (run.diagnosis.cause, run.diagnosis.also) == ("vanishing_gradient", [])
    assert f"{run.gradients[-1]['gradient']:.2g}" in run.diagnosis.findings[0].evidence
    fixed = xorcore.train(**settings | run.diagnosis.fix)
    assert (fixed.solved, fixed.epochs) == (True, run.diagnosis.fix_epochs)


@pytest.mark.parametrize(("init_range", "rate"), [(0.001, 0.01), (0.05, 0.2)])
def test_tiny_initial_weights_and_a_tiny_learning_rate_are_both_diagnosed_and_fixed(init_range, rate):
    diagnosis = xorcore.train(init_range=init_range, learning_rate=rate, max_epochs=1000).diagnosis
    assert [diagnosis.cause, *diagnosis.also] == ["start_too_small", "rate_too_low"]
    assert diagnosis.fix == {"init_range": None, "learning_rate": None}


@pytest.mark.host_only
def test_the_command_takes_a_list_and_shows_the_gradients(command):
    flags = ["train", "--hidden", "4,4", "--activation", "tanh,logistic", "--gradients"]
    assert "hidden 2" in command(*flags).out
    expected = xorcore.train(hidden=[4, 4], activation=["tanh", "logistic"])
    assert json.loads(command(*flags, "--json").out)["gradients"] == expected.gradients
