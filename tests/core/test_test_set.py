"""The test set does not leak into derived settings, stopping rules or the choice of a fix."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xorcore
from xorcore.experiment import Experiment
from xorcore.history import History
from xorcore.multirun.failure_groups import FailureGrouper
from xorcore.teaching.convergence import is_possibly_noisy
from xorcore.teaching.diagnosis import remedies
from xorcore.teaching.scores import compute_outputs

CELL_STRATEGIES = [
    st.booleans(),
    st.sampled_from([0, 1]),
    st.sampled_from([-1, 1]),
    st.floats(0, 1),
    st.floats(-90, 90),
]
OUTLIERS = st.sampled_from([True, False, -1, 0.5, 2, -1e4, 1e6])
OPTIONS = {
    "optimizer": st.sampled_from(["adam", "rprop"]),
    "scale_inputs": st.booleans(),
    "scale_targets": st.booleans(),
    "features": st.just(["square"]),
    "output_activation": st.just("softmax"),
    "patience": st.just(2),
}


@st.composite
def generate_table(draw):
    row_count = draw(st.sampled_from([5, 12, 30]))

    def draw_rows():
        cells = st.tuples(*draw(st.lists(st.sampled_from(CELL_STRATEGIES), min_size=1, max_size=2)))
        return [list(row) for row in draw(st.lists(cells, min_size=row_count, max_size=row_count))]

    classes = [[row % 3 == index for index in range(3)] for row in range(row_count)]
    return {
        "inputs": draw_rows(),
        "targets": classes if draw(st.booleans()) and draw(st.booleans()) else draw_rows(),
    }


def summarize_run(explicit_settings):
    try:
        experiment = Experiment.from_settings(explicit_settings)
    except xorcore.InputError as error:
        return str(error)
    problem, history = experiment.problem, History(experiment)
    state = history.seek(6)
    grouper = FailureGrouper(experiment)
    grouper.add(1, 2, 0.0, *grouper.split_outputs(compute_outputs(experiment, state.weights)[None]))
    arrays = (
        problem.thresholds,
        problem.target_range,
        experiment.config.max_error_per_target,
        history.errors,
        state.weights,
    )
    properties = (
        problem.is_one_hot,
        problem.is_truth_table,
        is_possibly_noisy(problem),
        grouper.rank_groups()[0].title,
    )
    return (
        experiment.derived,
        history.outcome,
        properties,
        repr([np.array(array).tolist() for array in arrays]),
    )


def remove_test_rows(table, test_mask):
    return {
        key: [row for row, is_test in zip(table[key], test_mask, strict=True) if not is_test] for key in table
    }


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(generate_table(), st.fixed_dictionaries({}, optional=OPTIONS), st.integers(1, 9), st.data())
def test_a_run_is_independent_of_the_test_rows(table, options, data_seed, data):
    split = {"test_share": 0.3, "data_seed": data_seed}
    test_mask = Experiment.from_settings({"data": table, **split}).problem.test_mask
    expected = summarize_run({"data": remove_test_rows(table, test_mask), **options})
    for key in table:
        for row in np.flatnonzero(test_mask):
            table[key][row] = [data.draw(OUTLIERS) for _ in table[key][row]]
    assert summarize_run({"data": table, **split, **options}) == expected


def test_the_epoch_limit_counts_the_training_rows():
    with_test_rows = Experiment.from_settings({"data": "circle", "points": 200, "test_share": 0.5})
    assert (
        with_test_rows.config.max_epochs
        == Experiment.from_settings({"data": "circle", "points": 100}).config.max_epochs
    )


@pytest.mark.parametrize("shape", ["circle", "hill"])
def test_the_fix_is_chosen_without_the_test_rows(shape, monkeypatch):
    monkeypatch.setattr(remedies, "ROUND_BUDGET", remedies.ROUND_BUDGET // 20)
    options = {"hidden": [], "batch_size": 10, "max_epochs": 40}
    first = xorcore.train(data=shape, points=40, test_share=0.25, **options)
    test_mask = first.experiment.problem.test_mask
    corrupted = {key: np.where(test_mask[:, None], -500.0, rows) for key, rows in first.data.items()}
    runs = (
        xorcore.train(data=corrupted, test_share=0.25, **options),
        xorcore.train(data=remove_test_rows(first.data, test_mask), **options),
    )
    assert first.diagnosis.fix
    for run in runs:
        for field in ("cause", "fix", "fix_epochs", "fix_error"):
            assert getattr(run.diagnosis, field) == getattr(first.diagnosis, field)
