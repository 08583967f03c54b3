"""Step units: the perceptron rule, and networks that can only be evaluated."""

import pytest

import xorcore
from tests.rpc_client import call_operation, get_frame, open_link, send_request
from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import from_link, to_link
from xorcore.teaching.program import generate_reference_program
from xorcore.teaching.steps.selection import build_worked_steps

PERCEPTRON = {"hidden": [], "output_activation": "step"}
ENCODINGS = ("unipolar", "bipolar")


def train_reference_perceptron(run, weights, rate, false_value):
    w1, w2, b = weights
    for _ in range(run.epochs):
        for (x1, x2), (d,) in zip(run.data["inputs"], run.data["targets"], strict=True):
            change = rate * (d - (1 if w1 * x1 + w2 * x2 + b > 0 else false_value))
            w1, w2, b = w1 + change * x1, w2 + change * x2, b + change
    return [[[w1, w2, b]]]


@pytest.mark.parametrize("initial_weights", [[0, 0, 0], [0.3, -0.8, 0.1]])
@pytest.mark.parametrize("data", ["and", "nor", "xor"])
@pytest.mark.parametrize(("encoding", "false_value"), [("unipolar", 0), ("bipolar", -1)])
def test_the_engine_and_the_reference_program_follow_the_perceptron_rule(
    encoding, false_value, data, initial_weights
):
    settings = {
        "data": data,
        "encoding": encoding,
        "weights": [[initial_weights]],
        "learning_rate": 0.1,
        "max_epochs": 50,
    }
    run = xorcore.train(**PERCEPTRON, **settings)
    assert run.solved == (data != "xor")
    assert run.weights == train_reference_perceptron(run, initial_weights, 0.1, false_value)
    exec(generate_reference_program(run.experiment), program := {})
    assert [*program["W"][0][0], *program["b"][0]] == run.weights[0][0]


@pytest.mark.host_only
def test_the_arithmetic_shows_the_perceptron_rule_without_deltas():
    text = str(xorcore.train(example="perceptron").explain(1, 4))
    assert "Δw[x1→y] = η·(d[y] − o[y])·x1" in text
    assert "step(z[y])" in text
    assert "δ" not in text


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("initialization", [{}, {"init_range": 0, "learning_rate": 1}])
def test_the_diagnosis_explains_cycling_on_xor(encoding, initialization):
    settings = {"example": "perceptron-xor", "encoding": encoding, **initialization}
    diagnosis = xorcore.train(**settings).diagnosis
    assert (diagnosis.cause, diagnosis.also, diagnosis.findings[0].proved) == ("not_separable", [], True)
    assert "for ever" in diagnosis.message
    assert "back to where they were" in diagnosis.message
    fixed = xorcore.train(**settings | diagnosis.fix)
    assert (fixed.solved, fixed.epochs) == (True, diagnosis.fix_epochs)


@pytest.mark.parametrize(
    ("cause", "settings"),
    [
        ("too_few_epochs", {"max_epochs": 1, "init_range": 0, "learning_rate": 5}),
        ("no_bias", {"bias": "none"}),
        ("target_out_of_range", {"data": {"inputs": [[0], [1]], "targets": [[0.2], [0.8]]}}),
    ],
)
def test_the_diagnosis_gives_causes_that_apply_to_a_perceptron(cause, settings):
    diagnosis = xorcore.train(example="perceptron", **settings).diagnosis
    assert (diagnosis.cause, diagnosis.fix_outcome) == (cause, "solved")


def test_the_decision_boundary_moves_only_on_a_misclassified_row():
    open_link("example=perceptron-xor")
    is_misclassified = []
    for row_offset in range(4):
        before, after = (get_frame(0, cursor={"row_offset": row_offset, "phase": phase}) for phase in (2, -1))
        assert after["update"]["phase_kinds"] == ["input", "forward", "error", "gradient", "update"]
        is_misclassified.append(before["update"]["errors"] != [0])
        assert (before["plane"]["field"] != after["plane"]["field"]) == is_misclassified[-1]
        assert (after["previous_boundary"] is not None) == is_misclassified[-1]
    assert set(is_misclassified) == {True, False}


def test_a_perceptron_multirun_matches_single_runs():
    multirun = xorcore.crowd(20, example="perceptron")
    assert multirun.solved == 20
    assert multirun.epochs[3] == xorcore.train(example="perceptron", seed=5).epochs
    assert xorcore.crowd(20, example="perceptron-xor").solved == 0
    with pytest.raises(InputError, match="needs a derivative"):
        xorcore.crowd(20, example="mcculloch-pitts")


@pytest.mark.parametrize("edit", [{"optimizer": "adam"}, {"loss": "cross_entropy"}, {"slope": "unipolar"}])
def test_settings_that_need_a_derivative_are_rejected_or_reset(edit):
    with pytest.raises(InputError, match="perceptron rule"):
        Experiment.from_settings(PERCEPTRON | edit)
    assert Experiment.from_settings(edit).apply_edits(PERCEPTRON).explicit_settings == PERCEPTRON


@pytest.mark.parametrize(
    "units",
    [
        {"activation": "step"},
        {"output_activation": "step"},
        {"hidden": [2, 2], "activation": ["tanh", "step"]},
    ],
)
def test_a_step_network_with_a_hidden_layer_is_evaluated_but_not_trained(units):
    run = xorcore.train(**units)
    assert (run.outcome, run.epochs, run.diagnosis) == ("evaluated", 0, None)
    assert "backpropagation needs a derivative" in run.verdict.message
    assert "No weight moves" in build_worked_steps(run.history, 1, None)[1][-1].sentence
    exec(generate_reference_program(run.experiment), program := {})
    assert program["forward"](program["inputs"][1])[-1] == pytest.approx(run.outputs[1])
    assert (
        from_link(to_link(run.experiment)).experiment.apply_edits({"hidden": []}).config.max_epochs == 20_000
    )
    with pytest.raises(InputError, match="backpropagation needs a derivative"):
        xorcore.train(**units, max_epochs=10)


def test_the_page_reaches_mcculloch_and_pitts_one_change_at_a_time():
    open_link("example=xor&max_epochs=500&optimizer=adam")
    assert (
        call_operation("run.change_settings", setting_texts={"output_activation": "step"})["reset_settings"][
            -1
        ]
        == "Epoch limit"
    )
    assert "needs a derivative" in get_frame(10)["verdict"]["message"]
    call_operation("run.change_settings", setting_texts={"activation": "step"})
    reference_run = xorcore.train(example="mcculloch-pitts")
    for layer, units in enumerate(reference_run.weights, 1):
        for unit, weights in enumerate(units):
            for source, weight in enumerate(weights):
                call_operation("run.set_weight", layer=layer, unit=unit, source=source, text=str(weight))
    assert get_frame(0)["outputs"] == reference_run.outputs == [[0], [1], [1], [0]]
    assert get_frame(0)["verdict"]["outcome"] == "solved"
    call_operation("run.set_weight", layer=2, unit=0, source=1, text="0")
    assert get_frame(0, cursor={"row_offset": 3, "phase": -1})["weights"] == get_frame(0)["weights"]
    assert "no gradient" in send_request("gradients.get_layer_report")["error"]
