"""Each run of a multirun matches a single run with its seed, and the statistics are correct."""

import numpy as np
import pytest

import xorcore
from xorcore import InputError
from xorcore.engine.stopping import Outcome
from xorcore.experiment import Experiment
from xorcore.multirun import create_multiruns, training
from xorcore.multirun.statistics import (
    compute_histogram,
    compute_quantiles,
    compute_wilson_interval,
    format_percent,
)

pytestmark = pytest.mark.filterwarnings("error")

CONFIGURATIONS = {
    "plain": {},
    "unstable": {"encoding": "bipolar", "learning_rate": 3, "momentum": 0.9},
    "shuffle": {"shuffle": True, "data": "parity3"},
    "batches": {"batch_size": 3, "shuffle": True, "data": "full_adder"},
    "momentum": {"momentum": 0.9},
    "adam": {"optimizer": "adam", "loss": "cross_entropy"},
    "rprop": {"optimizer": "rprop", "data": "parity4"},
    "levenberg_marquardt": {"optimizer": "levenberg_marquardt", "l2": 1e-4, "max_epochs": 12},
    "penalties": {"l1": 1e-4, "l2": 1e-3, "init": "nguyen_widrow", "bias": "frozen"},
    "regression": {"data": "hill", "points": 30, "test_share": 0.2, "batch_size": 10, "activation": "relu"},
    "patience": {
        "patience": 4,
        "optimizer": "adam",
        "data": "blobs",
        "points": 30,
        "batch_size": 8,
        "shuffle": True,
    },
    "schedule": {"changes": [{"epoch": 20, "row": 2, "learning_rate": 2, "momentum": 0.8}]},
}


def assert_matches_single_runs(multirun, settings):
    for seed, outcome, epochs, error in zip(
        multirun.seeds, multirun.outcomes, multirun.epochs, multirun.errors, strict=True
    ):
        single = xorcore.train(**settings | {"seed": int(seed)})
        assert (single.history.outcome, single.epochs, single.error) == (outcome, epochs, error)


@pytest.mark.parametrize("units", [2, 8, 32])
@pytest.mark.parametrize("configuration", CONFIGURATIONS)
def test_each_run_is_bit_identical_to_a_single_run_with_its_seed(units, configuration):
    settings = {
        "hidden": [units],
        "seed": 7,
        "max_epochs": 60,
        "max_error": 0.1,
        **CONFIGURATIONS[configuration],
    }
    multirun = xorcore.crowd(runs=9, **settings)
    assert multirun.seeds.tolist() == list(range(7, 16))
    assert_matches_single_runs(multirun, settings)
    assert multirun.run(9).weights == xorcore.train(**settings | {"seed": 9}).weights


@pytest.mark.parametrize(
    "variations",
    [
        [{"learning_rate": 0.5}, {"learning_rate": 5}, {"momentum": 0.9}],
        [{"hidden": [2]}, {}, {"learning_rate": 3}, {"optimizer": "rprop"}, {"encoding": "bipolar"}],
    ],
)
def test_compared_variants_match_single_runs(variations):
    settings = {"max_epochs": 150, "max_error": 0.1, "shuffle": True}
    for multirun, edits in zip(xorcore.compare(variations, runs=4, **settings), variations, strict=True):
        assert_matches_single_runs(multirun, settings | edits)


def test_small_groups_give_the_same_results(monkeypatch):
    def compute_results():
        multiruns = xorcore.compare(
            [{"learning_rate": 5}, {"learning_rate": 9}], 20, hidden=[2], max_epochs=250
        )
        return [
            (
                multirun.errors.tolist(),
                multirun.solved,
                np.array([*multirun.error_band.quantiles_by_epoch.values()]).tolist(),
            )
            for multirun in multiruns
        ]

    expected = compute_results()
    assert 0 < expected[0][1] < 20
    for size in (1, 7):
        monkeypatch.setattr(training, "compute_group_size", lambda config, size=size: size)
        assert compute_results() == expected


def test_a_large_network_gets_a_group_size_of_one():
    config = Experiment.from_settings({"hidden": [32] * 6, "data": "spiral", "batch_size": "all"}).config
    assert training.compute_group_size(config) == 1


def test_the_error_band_has_the_quantiles_of_the_single_runs():
    settings = {"learning_rate": 8, "max_epochs": 300}
    multirun = xorcore.crowd(runs=7, **settings)
    curves = [xorcore.train(seed=seed, **settings).history.errors for seed in range(1, 8)]
    assert min(map(len, curves)) < 200
    assert [*multirun.error_band.quantiles_by_epoch][-1] == 300
    for epoch, spread in multirun.error_band.quantiles_by_epoch.items():
        errors = [curve[min(epoch, len(curve) - 1)] for curve in curves]
        assert spread == pytest.approx(np.quantile(errors, [0, 0.1, 0.5, 0.9, 1]), rel=1e-6)


def test_explicit_weights_are_ignored_and_scheduled_learning_rates_are_kept():
    settings = {"hidden": [], "max_epochs": 9}
    changes = [
        {"epoch": 2, "weights": [[1, 1, 1, 5]]},
        {"epoch": 4, "learning_rate": 3, "weights": [[1, 1, 2, 5]]},
    ]
    multirun = xorcore.crowd(runs=3, weights=[[[1, 2, 3]]], changes=changes, **settings)
    assert_matches_single_runs(multirun, settings | {"changes": [{"epoch": 4, "learning_rate": 3}]})


def test_the_interval_allows_for_runs_that_have_not_finished():
    multiruns = create_multiruns(
        Experiment.from_settings({"hidden": [2], "learning_rate": 5, "max_epochs": 400}), 30
    )
    snapshots = [(*multiruns[0].interval, multiruns[0].progress) for _ in training.train_multiruns(multiruns)]
    lows, highs, progress = map(list, zip(*snapshots, strict=True))
    assert (lows[0], highs[0], progress[0], progress[-1]) == (0, 1, 0, 1)
    assert (lows, highs, progress) == (sorted(lows), sorted(highs, reverse=True), sorted(progress))
    assert (lows[-1], highs[-1]) == compute_wilson_interval(multiruns[0].solved, 30)


def test_failures_are_grouped_by_their_outputs():
    multirun = xorcore.crowd(runs=60, hidden=[2], learning_rate=2, max_epochs=1500)
    failed = multirun.seeds[multirun.outcomes != Outcome.SOLVED].tolist()
    assert sorted(seed for group in multirun.failures for seed in group["seeds"]) == failed
    groups = {group["title"]: group for group in multirun.failures}
    group = groups["Undecided on (0, 1) and (1, 1)"]
    assert np.ravel(group["outputs"]) == pytest.approx([0, 0.5, 1, 0.5], abs=0.07)
    assert np.array(multirun.run(group["seeds"][0]).outputs) == pytest.approx(
        np.array(group["outputs"]), abs=0.05
    )


def test_rare_failure_groups_are_merged():
    failures = xorcore.crowd(runs=300, init_range=5, max_epochs=0).failures
    assert len(failures) == 9
    assert failures[-1]["title"].endswith("rarer outcomes")
    assert sum(group["runs"] for group in failures) == 300


@pytest.mark.parametrize(
    ("settings", "title"),
    [
        (
            {"activation": "linear", "output_activation": "linear", "learning_rate": 50},
            "The weights overflowed",
        ),
        ({"data": "circle", "init_range": 0, "max_epochs": 1}, "Almost the same output for every row"),
        ({"data": "circle", "hidden": [], "init_range": 9, "max_epochs": 0}, "% accuracy"),
        ({"data": "parity5", "init_range": 9, "max_epochs": 0}, "Wrong on 1"),
        ({"data": "hill", "init_range": 9, "max_epochs": 0}, "R² below 0"),
        ({"data": "and", "max_epochs": 200, "max_error": 0}, "short of the goal"),
    ],
)
def test_every_kind_of_failure_has_a_title(settings, title):
    multirun = xorcore.crowd(runs=5, **settings)
    assert (multirun.solved, multirun.median_epochs) == (0, None)
    assert title in multirun.failures[0]["title"]
    assert np.isfinite([*multirun.error_band.quantiles_by_epoch.values()]).all()


def test_a_multirun_on_noisy_data_reports_test_scores():
    multirun = xorcore.crowd(runs=5, example="circle", noise=0.3, max_epochs=30)
    single = sorted(multirun.run(seed).test_score for seed in range(1, 6))
    assert multirun.score_spread[::2] == single[::2]
    assert multirun.message.endswith(f"The median is {100 * single[2]:g}% accuracy on the test set")
    assert sum(group["runs"] for group in multirun.failures) == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(({"runs": runs}, "runs cannot be") for runs in (0, 10_001, 2.5, "9", True, None)),
        ({"runs": 10_000, "hidden": [32, 32], "max_epochs": 10**6}, "too much work"),
        ({"runs": 2, "seed": 10**12}, "must be 999,999,999,999 or less"),
        ({"variations": []}, "1 to 12"),
        ({"variations": [{}] * 13}, "1 to 12"),
        ({"variations": {"hidden": [2]}}, "a list of settings"),
        ({"variations": [{"width": 2}]}, "no setting called"),
    ],
)
def test_invalid_arguments_are_rejected(arguments, message):
    with pytest.raises(InputError, match=message):
        xorcore.compare(**{"variations": [{}], **arguments})


@pytest.mark.parametrize(
    ("successes", "trials", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_wilson_bounds_are_1_96_standard_errors_from_the_success_rate(successes, trials, interval):
    assert compute_wilson_interval(successes, trials) == pytest.approx(interval, abs=5e-5)
    for end in compute_wilson_interval(successes, trials):
        assert (successes / trials - end) ** 2 == pytest.approx(1.959964**2 * end * (1 - end) / trials)


def test_format_percent_never_rounds_to_0_or_100():
    fractions = [0, 1e-4, 0.5, 0.999, 0.9999, 1]
    assert [*map(format_percent, fractions)] == ["0%", "0.01%", "50%", "99.9%", "99.99%", "100%"]


@pytest.mark.parametrize("epochs", [[0], [7, 7], [3, 1, 2], [*range(500, 900), 19_812], [1, 1_000_000]])
def test_the_histogram_holds_each_run_once(epochs):
    _, bins = compute_histogram(np.array(epochs))
    assert len(bins) <= 30
    assert sorted(run for _, _, runs in bins for run in runs) == list(range(len(epochs)))
    assert all(first <= epochs[run] <= last for first, last, runs in bins for run in runs)
    assert compute_quantiles(np.array(epochs))[2] == np.median(epochs)


def test_a_failure_groups_mean_outputs_are_in_the_original_units():
    data = {"inputs": [[0], [1], [2]], "targets": [[150_000], [400_000], [200_000]]}
    multirun = xorcore.crowd(runs=3, data=data, scale_targets=True, max_epochs=2)
    for group in multirun.failures:
        single = [multirun.run(seed).outputs for seed in group["seeds"]]
        assert group["outputs"] == pytest.approx(np.mean(single, axis=0))
    assert sum(group["runs"] for group in multirun.failures) == 3
