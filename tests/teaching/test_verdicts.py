"""A verdict does not report a poor fit as solved, and includes the relevant scores."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import xorcore
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import from_json, from_link, from_object, to_json, to_link, to_object
from xorcore.history import History
from xorcore.lessons import read_lesson
from xorcore.teaching import baselines, evaluation_tables
from xorcore.teaching.diagnosis import remedies, search
from xorcore.teaching.scores import compute_outputs

CASES = Path(__file__).parents[1] / "cases" / "verdicts"
FAST_SETTINGS = {"hidden": [8], "activation": "tanh", "optimizer": "adam", "batch_size": "all"}


def load_table(name, target_count=1):
    header, *lines = (CASES / name).read_text("utf-8").split()
    names, rows = header.split(","), [[float(cell) for cell in line.split(",")] for line in lines]
    return {
        "inputs": [row[:-target_count] for row in rows],
        "targets": [row[-target_count:] for row in rows],
        "input_names": names[:-target_count],
        "target_names": names[-target_count:],
    }


TWO_TARGETS = {"data": load_table("two-targets.csv", target_count=2), **FAST_SETTINGS}
RANDOM_LABELS = {"data": load_table("random-labels.csv"), "test_share": 0.3, **FAST_SETTINGS}


def test_each_regression_target_meets_its_own_goal():
    run = xorcore.train(**TWO_TARGETS)
    assert run.solved
    assert [score["training"] > 0.979 for score in run.scores] == [True, True]


def test_an_explicit_goal_applies_to_the_total_and_the_verdict_reports_each_target():
    goal = Experiment.from_settings(TWO_TARGETS).values["max_error"]
    run = xorcore.train(**TWO_TARGETS, max_error=goal)
    small = run.scores[1]
    assert run.solved
    assert small["training"] < 0.5
    assert f"small R² = {small['training']:.3f}".replace("-", "−") in run.verdict.message
    edited = Experiment.from_settings(TWO_TARGETS).apply_live_edits({"max_error": goal})
    assert History(edited).run_to_end().epoch == run.epochs
    assert edited.apply_live_edits({"max_error": None}).values["goal_for"] == "each"


def test_a_saved_experiment_keeps_its_stopping_rule():
    new = Experiment.from_settings(TWO_TARGETS)
    for opened, _ in (from_link(to_link(new)), from_json(to_json(new))):
        assert opened.config.max_error_per_target.tolist() == new.config.max_error_per_target.tolist()
    released = to_object(new)
    del released["derived"]["goal_for"]
    old = from_object(released).experiment
    for opened in (old, from_link(to_link(old)).experiment, old.apply_live_edits({"max_epochs": 9})):
        assert (opened.config.max_error_per_target, opened.config.max_error) == (None, new.config.max_error)


def test_a_format_1_lesson_keeps_its_stopping_rules():
    large_dataset = {"data": "hill", "points": 200, "test_share": 0.5}
    stages = [
        {"title": "t", "text": "t", "task": "t", "goal": {"solved": True}, "start": start}
        for start in (TWO_TARGETS, large_dataset)
    ]
    source = {"format": 1, "id": "a", "title": "A", "experiment": {}, "stages": stages}
    two, hill = (stage.experiment.config for stage in read_lesson(json.dumps(source)).stages)
    assert (two.max_error_per_target, hill.max_epochs) == (None, 6_400)


def test_one_outlier_does_not_hide_a_poor_fit():
    settings = {"data": load_table("outlier.csv"), "scale_targets": True, "max_epochs": 3000, **FAST_SETTINGS}
    pooled = xorcore.train(**settings, goal_for="total")
    assert pooled.solved
    assert "an outlier in 1 training row. On the others, R² < −10" in pooled.verdict.message
    run = xorcore.train(**settings)
    absolute_errors = np.abs(np.array(run.outputs) - run.data["targets"])
    assert run.epochs > pooled.epochs
    assert not run.solved or np.median(absolute_errors) < 5


def test_a_linear_fit_to_a_curve_plateaus_and_has_a_diagnosis():
    run = xorcore.train(data=load_table("exact3.csv"), hidden=[], max_epochs=100)
    [score] = run.scores
    assert run.outcome == "levelled_off"
    assert score["training"] == pytest.approx(score["line"], abs=0.02)
    assert "(baseline 0.000, linear model" in run.verdict.message
    assert run.diagnosis.cause == "not_separable"


def test_memorized_labels_are_reported_as_overfitted_in_single_runs_and_multiruns():
    run = xorcore.train(**RANDOM_LABELS)
    assert (run.outcome, run.solved, run.score, run.diagnosis.cause) == (
        "overfitted",
        False,
        1,
        "overfitting",
    )
    assert run.verdict.message.startswith("Overfitted")
    multirun = xorcore.crowd(runs=4, **RANDOM_LABELS)
    single_runs = [multirun.run(seed) for seed in range(1, 5)]
    assert multirun.solved == sum(single_run.solved for single_run in single_runs) < 4
    assert multirun.scores.tolist() == [single_run.test_score for single_run in single_runs]
    assert multirun.failures[0]["title"].startswith("Overfitted")


def test_a_fit_that_generalizes_is_solved_and_reports_its_test_score():
    run = xorcore.train(data="circle", points=120, test_share=0.25, **FAST_SETTINGS)
    assert run.verdict.message.startswith("Solved in")
    assert "On the test set: " in run.verdict.message
    assert run.scores[0]["line"] < 0.75 < run.scores[0]["test"]


def test_a_run_stopped_early_by_patience_gets_a_fix_that_solves():
    settings = {"patience": 5}
    run = xorcore.train(**settings)
    assert run.verdict.message.startswith("Not solved: the error plateaued")
    assert xorcore.train(**{**settings, **run.diagnosis.fix}).solved


def test_the_baselines_have_their_known_answers():
    inputs = [[x, 2 * x, 7] for x in range(9)]  # Two inputs are collinear, and one is constant.
    linear_problem = Experiment.from_settings(
        {"data": {"inputs": inputs, "targets": [[3 * x - 1, x > 2] for x in range(9)]}}
    ).problem
    assert baselines.predict_linear(linear_problem) == pytest.approx(linear_problem.targets, abs=1e-5)
    assert baselines.predict_constant(linear_problem)[0].tolist() == [11, 1]
    # Least squares would never predict the middle class.
    classes = [[x // 3 == index for index in range(3)] for x in range(9)]
    three_class_problem = Experiment.from_settings({"data": {"inputs": inputs, "targets": classes}}).problem
    assert baselines.predict_linear(three_class_problem).tolist() == three_class_problem.targets.tolist()


@pytest.mark.parametrize(
    "settings", [RANDOM_LABELS, {"data": "encoder4"}, {"init_range": 0, "encoding": "bipolar"}]
)
@pytest.mark.parametrize("epochs", [0, 30])
def test_a_confusion_matrix_counts_every_row_and_agrees_with_the_score(settings, epochs):
    run = xorcore.train(**settings, max_epochs=epochs)
    problem, outputs = run.experiment.problem, compute_outputs(run.experiment, run.history.latest.weights)
    for rows, score in zip(
        evaluation_tables.get_split_masks(problem).values(), (run.score, run.test_score), strict=False
    ):
        counts = np.array(evaluation_tables.compute_confusion_matrix(problem, outputs, 0, rows).counts)
        target_counts = Counter(map(tuple, problem.targets[rows].tolist()))
        assert sorted(counts.sum(axis=1)) == sorted(target_counts.values())
        assert counts.trace() / rows.sum() == score


def test_the_binned_table_compares_outputs_with_targets():
    table = evaluation_tables.build_binned_table(np.arange(10.0)[::-1], np.arange(10.0)[::-1] - 2)
    assert (len(table), table[1]) == (6, ["0 to 1", "2", "−2 to −1", "2"])


@pytest.mark.host_only
def test_the_command_searches_for_fixes_to_a_plateaued_fit_only_with_why(command, monkeypatch):
    arguments = ["train", "--data", CASES / "exact3.csv", "--hidden", "none", "--patience", "10"]
    with monkeypatch.context() as patch:
        patch.delattr(search, "find_fix")
        text = command(*arguments).out
        assert json.loads(command(*arguments, "--json").out)["diagnosis"]["searched"] is False
    for fragment in ("The error plateaued", "Predicted against target", "No hidden layer (proved)", "--why"):
        assert fragment in text
    monkeypatch.setattr(remedies, "ROUND_BUDGET", remedies.ROUND_BUDGET // 10)
    assert "Fix: Add a hidden layer" in command(*arguments, "--why").out
