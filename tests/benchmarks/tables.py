"""Untuned training on tabular data, compared with scikit-learn's MLP. Needs the `benchmark` extra."""

import gc
import tempfile
import warnings
from pathlib import Path
from time import process_time

import numpy as np
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import xorcore
from tests.benchmarks.pages import launch_lab_factory, time_until

SPLITS, TEST_SHARE = range(11, 21), 0.25


def load_reduced_digits():
    pixels, labels = datasets.load_digits(return_X_y=True)
    return pixels[:, np.sort(np.argsort(-pixels.var(axis=0))[:32])], labels


def load_tuning_datasets():
    return {
        "iris": datasets.load_iris(return_X_y=True),
        "wine": datasets.load_wine(return_X_y=True),
        "breast cancer": datasets.load_breast_cancer(return_X_y=True),
        "digits": load_reduced_digits(),
        "diabetes": datasets.load_diabetes(return_X_y=True, scaled=False),
        "five blobs": datasets.make_blobs(250, 6, centers=5, cluster_std=5, random_state=1),
    }


def load_held_out_datasets():
    """Return the held-out datasets. Do not tune settings on them, or their scores become biased."""
    return {
        "moons": datasets.make_moons(500, noise=0.25, random_state=1),
        "nested shells": datasets.make_gaussian_quantiles(n_samples=1000, n_features=4, random_state=1),
        "noisy classes": datasets.make_classification(3000, 20, n_informative=8, flip_y=0.05, random_state=1),
        "Friedman 1": datasets.make_friedman1(1000, noise=1, random_state=1),
        "a noisy plane": datasets.make_regression(100, 5, n_informative=3, noise=20, random_state=1),
        "four classes": datasets.make_classification(320, 10, n_informative=5, n_classes=4, random_state=7),
        "three small blobs": datasets.make_blobs(80, 4, centers=3, cluster_std=4, random_state=7),
        "two small rings": datasets.make_circles(60, noise=0.12, factor=0.5, random_state=7),
    }


def write_table(file, inputs, targets):
    are_classes = targets.dtype.kind == "i"
    lines = [",".join([*(f"m{column}" for column in range(inputs.shape[1])), "target"])]
    for row, target in zip(inputs.tolist(), targets.tolist(), strict=True):
        lines.append(
            ",".join([*(f"{cell:.6g}" for cell in row), f"c{target}" if are_classes else f"{target:.6g}"])
        )
    file.write_text("\n".join(lines))
    return file


def compare_with_sklearn(file, inputs, targets):
    """Return the mean CPU time and test score of xorcore, then of scikit-learn, on the same splits.

    Only xorcore's time includes reading `file`.
    """
    model = MLPClassifier if targets.dtype.kind == "i" else MLPRegressor
    results = []
    for seed in [0, *SPLITS]:  # The first run is a warm-up.
        start_time = process_time()
        run = xorcore.train(data=file, targets="target", test_share=TEST_SHARE, data_seed=seed, seed=seed)
        our_seconds, test = process_time() - start_time, run.experiment.problem.test_mask
        start_time = process_time()
        fitted = make_pipeline(StandardScaler(), model(random_state=seed)).fit(inputs[~test], targets[~test])
        score = fitted.score(inputs[test], targets[test])
        results.append((our_seconds, run.test_score, process_time() - start_time, score))
    return np.mean(results[1:], axis=0)


def measure_library(tables, files):
    warnings.simplefilter("ignore", ConvergenceWarning)
    # A full garbage collection takes longer than most runs, and would be charged to either side at random.
    gc.freeze()
    for name, (inputs, targets) in tables.items():
        with threadpool_limits(1):  # Idle threads would add to scikit-learn's CPU time.
            our_seconds, our_score, baseline_seconds, baseline_score = compare_with_sklearn(
                files[name], inputs, targets
            )
        yield (
            f"{name}: CPU time, test score",
            f"{1000 * our_seconds:.0f} ms ({our_seconds / baseline_seconds:.2f}×), {our_score:.3f}",
            f"scikit-learn: {1000 * baseline_seconds:.0f} ms, {baseline_score:.3f}",
            "≤ 0.5×, within 0.02",
        )


def measure_page(files):
    with launch_lab_factory() as open_lab:
        for name, file in files.items():
            page = open_lab("panel=data")
            page.locator("#panel input[type=file]").set_input_files(file)
            page.get_by_role("button", name="Use this table").click()
            page.get_by_label("m0", exact=True).first.wait_for()
            page.get_by_label("Speed").select_option("Fastest")
            elapsed_ms = time_until(page, "press('Train')", "/(after|in) [\\d,]+ epochs?/.test(status())")
            yield f"{name}: on the page, at the fastest speed", f"{elapsed_ms / 1000:.2f} s", "", "≤ 3 s"


def measure():
    tables = load_tuning_datasets() | {
        f"{name} (held out)": table for name, table in load_held_out_datasets().items()
    }
    with tempfile.TemporaryDirectory() as temp_directory:
        files = {
            name: write_table(Path(temp_directory, f"{name}.csv"), *table) for name, table in tables.items()
        }
        yield from measure_library(tables, files)
        yield from measure_page(files)
