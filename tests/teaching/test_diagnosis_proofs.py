"""The diagnosis's impossibility proofs are sound."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from xorcore.engine.activations import ACTIVATIONS
from xorcore.engine.execution.batched_training import train_batched
from xorcore.engine.stopping import Outcome
from xorcore.experiment import Experiment
from xorcore.tasks import run_to_completion
from xorcore.teaching.diagnosis.proofs import prove_contradictory_rows
from xorcore.teaching.diagnosis.search import find_proved_faults
from xorcore.teaching.diagnosis.separation import find_inseparable_points

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def list_proved_causes(experiment):
    findings = [
        run_to_completion(prove_contradictory_rows(experiment)),
        *(s.finding for s in run_to_completion(find_proved_faults(experiment))),
    ]
    return [finding.name for finding in findings if finding and finding.proved]


def is_learned(experiment, run_count=12):
    *_, (_, results) = train_batched(experiment.config, experiment.init_state(range(run_count)))
    return Outcome.SOLVED in results.outcome


@st.composite
def generate_experiment(draw):
    cells = st.sampled_from(draw(st.sampled_from([[0, 1], [-1, 1], [-1, 0, 1], [-2, -1, 0.5, 1, 2]])))
    target_values = st.sampled_from(
        draw(st.sampled_from([[0, 1], [-1, 1], [0.1, 0.5, 0.9], [-1.1, 0, 0.2, 1.1]]))
    )
    input_count, output_count, max_rows = (
        draw(st.integers(1, 3)),
        draw(st.integers(1, 2)),
        draw(st.integers(2, 6)),
    )
    inputs = draw(
        st.lists(st.tuples(*[cells] * input_count), min_size=2, max_size=max_rows, unique=draw(st.booleans()))
    )
    return Experiment.from_settings(
        {
            "data": {
                "inputs": inputs,
                "targets": [draw(st.tuples(*[target_values] * output_count)) for _ in inputs],
            },
            "hidden": draw(st.sampled_from([[], [1], [1, 1], [3], [3, 2]])),
            "activation": draw(st.sampled_from(list(ACTIVATIONS))),
            "output_activation": draw(st.sampled_from(list(ACTIVATIONS))),
            "bias": draw(st.sampled_from(["learned", "none", "none", "frozen"])),
            "init": draw(st.sampled_from(["uniform", "xavier"])),
            "features": draw(st.sampled_from([[], [], ["square"], ["product"], ["sin"]])),
            "scale_inputs": draw(st.booleans()),
            "test_share": draw(st.sampled_from([0, 0, 0.3])),
            "max_error": draw(st.sampled_from([0.001, 0.02, 0.2, 1, 10])),
            "optimizer": draw(st.sampled_from(["levenberg_marquardt", "rprop"])),
            "max_epochs": 60,
        }
    )


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(generate_experiment())
def test_a_network_proved_unable_to_learn_never_solves(experiment):
    assume(list_proved_causes(experiment))
    assert not is_learned(experiment)


def make_table(targets, inputs=CORNERS):
    return {"inputs": inputs, "targets": [[target] for target in targets]}


TOO_HIGH = {"data": make_table([0, 1.1, 1.1, 0]), "output_activation": "logistic"}
CONTRADICTORY_TABLE = make_table([0.4, 0.6], [[1], [1]])


@pytest.mark.parametrize(
    ("cause", "unsolvable_settings", "edits"),
    [
        ("not_separable", {"hidden": []}, {"features": ["product"]}),
        ("not_separable", {"hidden": []}, {"test_share": 0.25}),
        ("not_separable", {"data": make_table([0.4, 0.6, 0.6, 0.4]), "hidden": []}, {"max_error": 0.021}),
        ("not_separable", {"data": make_table([0, 1, 4], [[0], [1], [2]]), "hidden": []},
         {"max_error": 0.34}),
        ("odd_network", {"encoding": "bipolar", "bias": "none"}, {"features": ["square"]}),
        ("odd_network", {"encoding": "bipolar", "bias": "none"}, {"activation": "relu", "hidden": [10]}),
        ("odd_network", {"encoding": "bipolar", "bias": "none"}, {"bias": "frozen"}),
        ("no_bias", {"bias": "none", "activation": "tanh"}, {"activation": "logistic"}),
        ("too_small", {"hidden": [1]}, {"data": "and"}),
        ("target_out_of_range", {**TOO_HIGH, "max_error": 0.009}, {"max_error": 0.02}),
        ("contradictory_rows", {"data": CONTRADICTORY_TABLE, "max_error": 0.009}, {"max_error": 0.011}),
    ],
)  # fmt: skip
def test_a_proof_no_longer_applies_when_its_premise_is_removed(cause, unsolvable_settings, edits):
    experiment = Experiment.from_settings(
        {**unsolvable_settings, "optimizer": "levenberg_marquardt", "max_epochs": 100}
    )
    assert list_proved_causes(experiment) == [cause]
    assert list_proved_causes(experiment.apply_edits(edits)) == []
    assert is_learned(experiment.apply_edits(edits))


def test_rounding_error_does_not_count_as_a_solution():
    """Every output converges to the threshold, where rounding may put it on the correct side."""
    linear = {"encoding": "bipolar", "activation": "linear", "output_activation": "linear"}
    experiment = Experiment.from_settings({**linear, "batch_size": "all", "max_error": 5, "max_epochs": 1000})
    assert list_proved_causes(experiment) == ["linear_network"]
    assert not is_learned(experiment, run_count=200)


def test_104_of_the_256_tables_of_three_bits_are_separable():
    points = np.array(list(product([0.0, 1.0], repeat=3)))
    labelings = [np.array(labels) for labels in product([False, True], repeat=8)]
    assert (
        sum(run_to_completion(find_inseparable_points(points, labels)) is None for labels in labelings) == 104
    )


def test_a_margin_near_machine_precision_is_not_reported_as_inseparable():
    labels = np.array([True, True, False])
    assert sorted(
        run_to_completion(find_inseparable_points(np.array([[0, 0], [2, 2], [1, 1.0]]), labels))
    ) == [
        0,
        1,
        2,
    ]
    assert (
        run_to_completion(find_inseparable_points(np.array([[0, 0], [2, 2], [1, 1 + 1e-14]]), labels)) is None
    )
