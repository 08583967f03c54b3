"""The diagnosis finds the cause of each kind of unsolved run, and its fix has the stated result."""

import json
from pathlib import Path

import pytest

import xorcore
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import to_object
from xorcore.history import History
from xorcore.tasks import run_to_completion
from xorcore.teaching.diagnosis import diagnose, looks_stalled, remedies
from xorcore.teaching.diagnosis.messages import describe_fix, format_compact
from xorcore.teaching.diagnosis.report import TITLES

pytestmark = pytest.mark.slow

STUCK_CASES = json.loads((Path(__file__).parent.parent / "cases" / "stuck.json").read_text("utf-8"))
LM = "levenberg_marquardt"
CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]
DEAD_RELU_WEIGHTS = [[[-1, -0.5, -0.1], [-1, -1, -1], [0, -1, 0], [-2, 0, 0]], [[1, 1, -1, 1, 0]]]


def make_table(targets, inputs=CORNERS):
    return {"inputs": inputs, "targets": [[target] for target in targets]}


def assert_fix_reproduces(settings, run):
    """Assert that the fix, as keywords or as edits, reproduces the trial run without relaxing the goal."""
    diagnosis = run.diagnosis
    fixed = xorcore.train(**{**settings, **diagnosis.fix})
    assert (fixed.outcome, fixed.epochs) == (diagnosis.fix_outcome, diagnosis.fix_epochs)
    changed = run.experiment.apply_edits(diagnosis.fix)
    assert changed.values == fixed.experiment.values
    assert changed.config.max_error <= run.experiment.config.max_error
    assert changed.config.targets.tolist() == run.experiment.config.targets.tolist()
    assert fixed.data == run.data
    before, after = run.experiment.values, changed.values
    if after["learning_rate"] != before["learning_rate"] and after["optimizer"] != LM:
        assert f"the learning rate to {format_compact(after['learning_rate'])}" in diagnosis.fix_text


@pytest.mark.parametrize("case", STUCK_CASES, ids=lambda case: case["name"])
def test_a_known_case_gets_its_hint_early_then_its_cause_and_a_fix_that_solves(case):
    history = History(Experiment.from_settings(case["experiment"]))
    while not history.has_ended and not looks_stalled(history):
        history.seek(history.latest.epoch + 50)
    assert history.latest.epoch <= 0.8 * history.config.max_epochs

    run = xorcore.Run(history)
    assert run.diagnosis.cause in case["cause_is_one_of"]
    if run.diagnosis.cause == "contradictory_rows":
        assert run.diagnosis.fix is None
        assert "No setting can solve this" in run.diagnosis.message
    else:
        assert run.diagnosis.fix_outcome == "solved"
        assert_fix_reproduces(case["experiment"], run)


# A proved cause ends in "!".
VARIANTS = [
    ("not_separable!", {"data": "full_adder", "hidden": [], "optimizer": LM}),
    ("not_separable!", {"data": make_table([0.2, 0.8, 0.8, 0.2]), "hidden": [], "output_activation": "tanh"}),
    ("not_separable!", {"data": "quadrants", "points": 40, "hidden": [], "max_epochs": 100}),
    ("linear_network!", {"data": "xnor", "hidden": [5, 2], "activation": "linear", "loss": "cross_entropy"}),
    ("odd_network!", {"data": "xnor", "encoding": "bipolar", "hidden": [5, 3], "bias": "none"}),
    ("odd_network!", {"encoding": "bipolar", "bias": "frozen", "init": "xavier", "activation": "tanh"}),
    ("odd_network!", {"encoding": "bipolar", "bias": "none", "activation": "logistic", "optimizer": "adam"}),
    ("wrong_slope", {"data": "parity3", "encoding": "bipolar", "slope": "unipolar", "activation": "tanh"}),
    ("no_bias!", {"data": "nand", "hidden": [], "bias": "none"}),
    ("no_bias!", {"data": make_table([1, 0], [[1], [2]]), "hidden": [], "bias": "none"}),
    ("no_bias", {"data": "xnor", "hidden": [2], "bias": "none", "seed": 5}),
    ("target_out_of_range!", {"data": make_table([-2, 3, 3, -2]), "output_activation": "tanh"}),
    ("target_out_of_range!", {"encoding": "bipolar", "output_activation": "relu", "max_error": 5}),
    ("too_small!", {"data": "xnor", "hidden": [1], "activation": "tanh"}),
    ("too_small", {"data": "parity4", "hidden": [2], "optimizer": LM, "max_epochs": 200}),
    ("identical_units", {"hidden": [3], "weights": [[[0.5, 0.5, 0.5]] * 3, [[0.5] * 4]]}),
    ("identical_units", {"data": "parity3", "init_range": 0, "optimizer": "rprop"}),
    ("dead_units", {"activation": "relu", "weights": DEAD_RELU_WEIGHTS}),
    ("dead_units", {"data": "or", "hidden": [], "output_activation": "relu", "weights": [[[-1, -1, -1]]]}),
    ("saturated", {"data": "half_adder", "init_range": 80, "activation": "tanh"}),
    ("saturated", {"data": make_table([0, 1, 1, 0], [[200, 50], [200, 70], [300, 50], [300, 70]])}),
    ("start_too_small", {"data": "parity3", "hidden": [5], "init_range": 0.002, "batch_size": "all"}),
    ("vanishing_gradient", {"data": "xnor", "hidden": [3, 3, 3, 3], "max_epochs": 500}),
    ("rate_too_high", {"data": "xnor", "learning_rate": 20, "output_activation": "linear"}),
    ("rate_too_high", {"data": "parity3", "optimizer": "adam", "learning_rate": 30}),
    ("rate_too_high", {"momentum": 0.9995, "seed": 4}),
    ("rate_too_low", {"data": "encoder4", "optimizer": "adam", "learning_rate": 1e-6}),
    ("rate_too_low", {"changes": [{"epoch": 20, "learning_rate": 0.0001}]}),
    ("too_few_epochs", {"data": "half_adder", "max_epochs": 30, "shuffle": True}),
    ("too_few_epochs", {"max_epochs": 300, "changes": [{"epoch": 20, "momentum": 0.3}]}),
    ("local_minimum", {"hidden": [2], "loss": "cross_entropy"}),
    ("unknown", {"data": "xnor", "l2": 0.1}),
    ("not_separable! odd_network!", {"encoding": "bipolar", "hidden": [], "bias": "none"}),
    ("linear_network! wrong_slope", {"activation": "linear", "slope": "unipolar"}),
    ("saturated rate_too_low", {"init_range": 60, "learning_rate": 0.0005}),
]  # fmt: skip


@pytest.mark.parametrize(("expected", "settings"), VARIANTS)
def test_each_variant_gets_its_cause_and_a_fix_that_solves(expected, settings):
    settings = {"max_epochs": 1500, **settings}
    run = xorcore.train(**settings)
    names = [finding.name + "!" * finding.proved for finding in run.diagnosis.findings]
    assert names[: len(expected.split())] == expected.split()
    assert run.diagnosis.fix_outcome == "solved"
    assert_fix_reproduces(settings, run)


def test_every_cause_is_tested():
    tested = {name.rstrip("!") for names, _ in VARIANTS for name in names.split()}
    assert tested | {"contradictory_rows", "overfitting"} == TITLES.keys()


def test_the_bipolar_trap_has_both_faults_and_only_one_is_proved():
    diagnosis = xorcore.train(example="bipolar-trap", learning_rate=0.1, max_epochs=1500).diagnosis
    odd, derivative = diagnosis.findings
    assert (odd.name, odd.proved, odd.rows) == ("odd_network", True, [0, 1, 2, 3])
    assert "E cannot go below 2.0000" in odd.evidence
    assert (derivative.name, derivative.proved, derivative.units) == (
        "wrong_slope",
        False,
        [[1, 0], [1, 1], [2, 0]],
    )
    assert diagnosis.fix == {"bias": None, "slope": None}
    assert diagnosis.fix_text == "Add biases. Use the matched derivative"
    assert json.loads(json.dumps(diagnosis.as_json()))["also"] == ["wrong_slope"]


def test_a_fix_is_minimal():
    assert xorcore.train(hidden=[], learning_rate=0.5, max_epochs=2000).diagnosis.fix == {"hidden": [4]}
    assert xorcore.train(max_epochs=100).diagnosis.fix == {"max_epochs": None}
    assert xorcore.train(max_epochs=50, l2=1e-6).diagnosis.fix == {"max_epochs": None}


@pytest.mark.parametrize(
    ("settings", "fix", "expected"),
    [
        (
            {"learning_rate": 2},
            {"optimizer": LM, "learning_rate": None},
            "Use the Levenberg-Marquardt optimiser. Use full-batch updates",
        ),
        (
            {"learning_rate": 2},
            {"optimizer": "adam"},
            "Use the Adam optimiser. Lower the learning rate to 0.05",
        ),
        (
            {"optimizer": LM},
            {"optimizer": "adam"},
            "Use the Adam optimiser. Set the learning rate to 0.05. Use a batch size of 1",
        ),
        ({"hidden": [8]}, {"hidden": [16]}, "Use 16 hidden units. Lower the learning rate to 0.5"),
        (
            {"changes": [{"epoch": 5, "learning_rate": 3, "momentum": 0.5}]},
            {"seed": 7},
            "Use new initial weights (seed 7). Lower the learning rate to 1. Turn off momentum. "
            "Remove the scheduled changes",
        ),
        (
            {"max_epochs": 10, "changes": [{"epoch": 5, "learning_rate": 3}]},
            {"max_epochs": 900},
            "Raise the epoch limit to 900",
        ),
    ],
)
def test_a_fix_states_every_setting_in_use_that_it_changes(settings, fix, expected):
    experiment = Experiment.from_settings(settings)
    assert describe_fix(experiment.values, experiment.apply_edits(fix).values, fix) == expected


def test_levenberg_marquardt_stalls_in_a_local_minimum():
    runs = (xorcore.train(optimizer=LM, hidden=[2], seed=seed) for seed in range(100))
    diagnosis = next(run for run in runs if run.outcome == "stalled").diagnosis
    assert diagnosis.cause == "local_minimum"
    assert "no step lowers E" in diagnosis.message
    assert diagnosis.fix.keys() == {"seed"}


@pytest.mark.parametrize(
    "settings",
    [
        {
            "example": "fausett-binary",
            "hidden": [1],
            "max_epochs": 3000,
        },  # Its weights match the fixed sizes.
        {"init_range": 50, "max_epochs": 900, "changes": [{"epoch": 5, "momentum": 0.5}]},
    ],
)
def test_a_fix_lists_the_settings_to_reset(settings):
    assert_fix_reproduces(settings, xorcore.train(**settings))


@pytest.mark.parametrize("settings", [{"hidden": [], "max_epochs": 900}, {"max_epochs": 100}])
def test_a_fix_keeps_the_defaults_stored_in_a_file(settings):
    saved = to_object(Experiment.from_settings(settings))
    saved["derived"] |= {"max_error": 0.005, "learning_rate": 1.5}
    assert_fix_reproduces(saved, xorcore.train(**saved))


def test_noisy_data_is_offered_a_lower_error(monkeypatch):
    monkeypatch.setattr(remedies, "ROUND_BUDGET", remedies.ROUND_BUDGET // 10)
    settings = {"data": "circle", "noise": 0.3, "hidden": [], "batch_size": 25, "max_epochs": 150}
    run = xorcore.train(**settings)
    assert (run.diagnosis.cause, run.diagnosis.fix_outcome) == ("not_separable", "lower_error")
    fixed = xorcore.train(**{**settings, **run.diagnosis.fix})
    assert fixed.error == run.diagnosis.fix_error < run.error / 2


def test_the_cause_is_unknown_without_evidence_or_a_fix(monkeypatch):
    monkeypatch.setattr(remedies, "DEFAULT_ROUNDS", 0)
    monkeypatch.setattr(remedies, "OPTIMIZER_ROUNDS", 0)
    diagnosis = xorcore.train(max_epochs=60).diagnosis
    assert (diagnosis.cause, diagnosis.fix, diagnosis.fix_possible) == ("unknown", None, True)
    assert "No fix was found" in diagnosis.message


def test_findings_identify_rows_by_their_table_index():
    data = make_table([0, 1, 1, 0, 1, 0, 0], [[row] for row in (0, 1, 2, 3, 2, 2, 2)])
    run = xorcore.train(data=data, test_share=0.3, max_epochs=5)
    training_rows = [row for row in (2, 4, 5, 6) if not run.experiment.problem.test_mask[row]]
    assert run.experiment.problem.test_mask[3]
    assert run.diagnosis.findings[0].rows == training_rows
    assert "Rows 3 and 7" in run.diagnosis.message


@pytest.mark.parametrize("settings", [{}, {"example": "mazur"}, {"max_epochs": 0}])
def test_a_solved_or_deliberately_short_run_has_no_diagnosis(settings):
    assert xorcore.train(**settings).diagnosis is None


def test_an_early_diagnosis_uses_the_state_at_which_it_started():
    history, paused_history = (History(Experiment.from_settings({"init_range": 0})) for _ in range(2))
    history.seek(300), paused_history.seek(300)
    partial_diagnoses = []

    def advance_history(partial_diagnosis):
        partial_diagnoses.append(partial_diagnosis)
        history.seek(history.latest.epoch + 1)

    diagnosis = run_to_completion(diagnose(history), advance_history)
    assert diagnosis == run_to_completion(diagnose(paused_history))
    assert diagnosis.message.startswith("Still training")
    assert partial_diagnoses[0] is None
    assert (partial_diagnoses[-1].cause, partial_diagnoses[-1].searching, diagnosis.searching) == (
        "identical_units",
        True,
        False,
    )


def test_a_run_that_will_solve_gets_no_hint():
    history = History(Experiment.from_settings({"example": "no-biases"}))
    history.seek(100)
    assert run_to_completion(diagnose(history)) is None
    while not history.has_ended:
        assert not looks_stalled(history)
        history.seek(history.latest.epoch + 100)


AREAS = [[0], [0.3], [0.6], [1]]
PRICES = make_table([250_000, 380_000, 440_000, 480_000], AREAS)


@pytest.mark.parametrize(
    ("title", "key", "settings"),
    [
        ("The targets are too large", "scale_targets", {"data": PRICES}),
        ("The targets hardly vary", "scale_targets", {"data": make_table([1e-4, 2e-4, 3e-4, 4e-4], AREAS)}),
        ("The inputs hardly vary", "scale_inputs", {"data": make_table([0, 1], [[0], [0.001]])}),
        (
            "The inputs are too large",
            "scale_inputs",
            {"data": make_table([2, 4], [[1990], [2020]]), "hidden": []},
        ),
    ],
)
def test_badly_scaled_data_is_diagnosed_and_fixed_by_scaling(title, key, settings):
    settings = {**settings, "max_epochs": 1000}
    diagnosis = xorcore.train(**settings).diagnosis
    assert (diagnosis.findings[0].title, diagnosis.fix[key]) == (title, True)
    assert xorcore.train(**{**settings, **diagnosis.fix}).score > 0.97


def test_scaling_the_targets_does_not_relax_an_explicit_goal():
    settings = {"data": PRICES, "max_error": 1e9, "max_epochs": 1000}
    fix = xorcore.train(**settings).diagnosis.fix
    outputs = xorcore.train(**{**settings, **fix}).outputs
    assert fix["scale_targets"]
    assert sum((d - o) ** 2 / 2 for [d], [o] in zip(PRICES["targets"], outputs, strict=True)) <= 1e9


def test_evidence_quotes_scaled_targets_in_their_original_units():
    run = xorcore.train(data=make_table([100_000, 300_000], [[1], [1]]), scale_targets=True, max_epochs=5)
    assert "target 100,000 (scaled to −1) and the other 300,000 (scaled to 1)" in run.diagnosis.message


def test_dead_units_caused_by_an_overflow_are_not_a_second_finding():
    diagnosis = xorcore.train(learning_rate=5, activation="relu", output_activation="linear").diagnosis
    assert (diagnosis.cause, diagnosis.also) == ("rate_too_high", [])


def test_a_goal_of_zero_is_named():
    assert xorcore.train(max_error=0, max_epochs=50).diagnosis.findings[0].title == "The error goal is 0"
