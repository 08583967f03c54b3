"""Tests that a report's experiment trains to the same weights as the program."""

import json

import numpy as np
import pytest

import xorcore
from tests.checking.mutations import PROGRAMS
from tests.checking.test_variations import STOCHASTIC, apply_edits
from xorcore.checking import check_source
from xorcore.checking.tracing import program

pytestmark = pytest.mark.usefixtures("short_runs")
PRINT_WEIGHTS = "print([np.vstack([W1, b1]).T.tolist(), np.vstack([W2, b2]).T.tolist()])"


@pytest.mark.parametrize(
    "edits",
    [
        {},
        STOCHASTIC,
        {**STOCHASTIC, "np.random.randn(2, 3)": "np.array([[1, 2, -1], [2, -1, 1]])", "W1 +=": "W1 = W1 +"},
        {"np.random.randn(2, 3)": "np.random.rand(2, 3) * 0.02 - 0.01", "e * ds(o)": "e / 4"},
    ],
    ids=["full batch", "stochastic", "integer weights", "tiny weights and cross-entropy"],
)
def test_inferred_experiment_reproduces_the_programs_weights(edits, monkeypatch):
    monkeypatch.setattr(program, "UNTRACED_TIMEOUT_SECONDS", 60)
    report = check_source(apply_edits({**edits, "5000": "6"}) + PRINT_WEIGHTS)
    assert report.differences == []
    run = xorcore.train(**report.experiment, max_epochs=6)
    for actual, expected in zip(run.weights, json.loads(report.output), strict=True):
        np.testing.assert_allclose(actual, expected, atol=1e-9)


def test_unsupported_activation_gets_a_verdict_but_no_experiment():
    report = check_source(PROGRAMS["softmax"])
    assert (report.verdict, report.experiment) == ("right", None)
    assert "leaky ReLU" in report.differences[0]


def test_correct_updates_from_equal_weights_are_diagnosed():
    report = check_source(PROGRAMS["equal_start"])
    assert (report.verdict, report.diagnosis["cause"]) == ("right", "identical_units")
    assert not np.any(report.experiment["weights"][0])


def test_program_that_learns_gets_no_diagnosis():
    assert check_source(apply_edits({})).diagnosis is None
