"""Run the downloadable reference program, and compare its results with the engine's."""

import numpy as np
import pytest

import xorcore
from xorcore.engine.activations import ACTIVATIONS
from xorcore.experiment import Experiment
from xorcore.teaching.program import generate_reference_program


def run_program(program):
    namespace = {}
    exec(program, namespace)
    return np.concatenate(
        [np.column_stack(layer).ravel() for layer in zip(namespace["W"], namespace["b"], strict=True)]
    )


def flatten_run_weights(run):
    return np.concatenate([np.ravel(layer) for layer in run.weights])


@pytest.mark.parametrize(
    "settings",
    [
        *({"activation": name, "output_activation": name, "hidden": [3, 2]} for name in ACTIVATIONS),
        {"example": "mazur"},
        {"example": "bipolar-trap"},
        {"data": "full_adder", "hidden": [], "bias": "frozen"},
        {"data": "circle", "points": 20, "test_share": 0.2, "scale_inputs": True, "features": ["sin"]},
        {"data": {"inputs": [[3]], "targets": [[70]], "input_names": ['"""']}, "scale_targets": True},
    ],
    ids=str,
)
def test_the_program_matches_the_engine(settings):
    run = xorcore.train(**settings, max_epochs=5, max_error=0)
    program = generate_reference_program(run.experiment)
    assert "differs" not in program
    assert run_program(program) == pytest.approx(flatten_run_weights(run), abs=1e-12)


def test_the_program_notes_that_it_omits_per_target_goals():
    experiment = Experiment.from_settings({"data": {"inputs": [[0], [1]], "targets": [[2, 0.1], [9, 0.3]]}})
    assert "differs from this program in: a goal for each target" in generate_reference_program(experiment)
    assert "differs" not in generate_reference_program(experiment.apply_edits({"goal_for": "total"}))


def test_the_program_solves_the_opening_example_in_the_same_epoch(capsys):
    run = xorcore.train(example="xor")
    assert run_program(generate_reference_program(run.experiment)) == pytest.approx(
        flatten_run_weights(run), abs=1e-9
    )
    assert f"after {run.epochs} epochs" in capsys.readouterr().out


@pytest.mark.parametrize(
    "settings",
    [
        {"data": "and", "max_error": 0.5},  # E meets the goal while a row is still misclassified.
        {"data": "or", "encoding": "bipolar", "max_error": 2},
        {"data": "and", "hidden": [], "output_activation": "step", "max_error": 1},
        {"data": "encoder4", "output_activation": "softmax", "max_error": 2},
        {"data": {"inputs": [[0], [1]], "targets": [[0, 0.3], [1, 0.4]]}, "max_error": 0.5, "seed": 3},
        # The accumulated E meets the goal before the E of the final weights does.
        {
            "data": {"inputs": [[i / 9] for i in range(10)], "targets": [[i] for i in range(10)]},
            "hidden": [],
            "learning_rate": 0.5,
            "max_error": 8,
        },
    ],
    ids=str,
)
def test_the_program_stops_with_the_engine_on_a_loose_goal(settings, capsys):
    run = xorcore.train(**settings)
    assert run.solved
    assert run.history.errors[1:-1].min() <= settings["max_error"]
    run_program(generate_reference_program(run.experiment))
    assert f"after {run.epochs} epochs" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("settings", "expected_labels"),
    [
        ({"optimizer": "adam", "l2": 0.01}, "Optimiser, L2 regularisation"),
        ({"optimizer": "levenberg_marquardt"}, "Optimiser, Batch size"),
        ({"momentum": 0.9, "loss": "cross_entropy"}, "Momentum α, Loss"),
    ],
)
def test_the_program_lists_and_omits_unsupported_settings(settings, expected_labels):
    program = generate_reference_program(Experiment.from_settings({**settings, "max_epochs": 5}))
    assert f"differs from this program in: {expected_labels}." in program
    assert run_program(program) == pytest.approx(flatten_run_weights(xorcore.train(max_epochs=5)), abs=1e-12)


def test_a_long_table_is_truncated_to_max_rows():
    program = generate_reference_program(Experiment.from_settings({"data": "circle"}), max_rows=8)
    assert program.count("# The download has 242 more rows.") == 2
