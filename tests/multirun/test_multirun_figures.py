"""The success rates that docs/measurements.md gives."""

from math import sqrt

import numpy as np
import pytest

import xorcore

pytestmark = [pytest.mark.host_only, pytest.mark.slow]  # These are too slow to repeat in Pyodide.

RUNS = 1_000
BIPOLAR = {"encoding": "bipolar", "learning_rate": 0.5, "hidden": [2], "max_epochs": 3_000}


@pytest.mark.parametrize(("encoding", "median"), [("unipolar", 735), ("bipolar", 940)])
def test_the_defaults_solve_xor_from_nearly_every_seed(encoding, median):
    # A run that solves within this lower limit also solves within the default one.
    multirun = xorcore.crowd(runs=2 * RUNS, encoding=encoding, max_epochs=6_000)
    assert multirun.share >= 0.995
    assert multirun.median_epochs == pytest.approx(median, rel=0.03)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"hidden": [2], "bias": "none", "learning_rate": 0.5, "max_epochs": 20_000}, 0.06),
        (BIPOLAR | {"slope": "unipolar"}, 0),
        (BIPOLAR | {"learning_rate": 0.1, "max_epochs": 6_000}, 0.85),
        ({"hidden": [2], "max_epochs": 6_000}, 0.76),
        (BIPOLAR | {"hidden": [4], "max_epochs": 5_000}, 0.83),
    ],
)
def test_success_rates_match_the_reference_figures(settings, expected):
    """`expected` is itself estimated from 1,000 runs, so the difference has two sampling errors."""
    deviation = sqrt(2 * expected * (1 - expected) / RUNS)
    assert xorcore.crowd(runs=RUNS, **settings).share == pytest.approx(expected, abs=3 * deviation)


@pytest.mark.parametrize("slope", ["unipolar", "matched"])
def test_without_biases_bipolar_xor_mostly_converges_to_zero_outputs(slope):
    multirun = xorcore.crowd(runs=RUNS, **BIPOLAR, bias="none", slope=slope)
    assert multirun.solved == 0
    assert np.median(multirun.errors) == pytest.approx(2, abs=0.001)
    assert multirun.failures[0]["title"] == "Undecided on every row"
    assert np.abs(multirun.failures[0]["outputs"]).max() < 0.02
