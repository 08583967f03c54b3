import numpy as np
import pytest

import xorcore
from xorcore import InputError
from xorcore.experiment import SETTINGS, Experiment
from xorcore.problems.reading import read_table

LM = "levenberg_marquardt"
ROWS = [[0, 0], [0, 1], [1, 0], [1, 1]]


@pytest.mark.parametrize(
    ("settings", "fragments"),
    [
        ({"learning_rate": -1}, ["learning_rate", "-1", "from 0 to 1,000"]),
        ({"learning_rate": float("nan")}, ["learning_rate", "nan"]),
        ({"learning_rate": True}, ["learning_rate", "True"]),
        ({"momentum": 1}, ["momentum", "below 1"]),
        ({"hidden": [33]}, ["hidden", "[33]", "1 to 32"]),
        ({"hidden": [2] * 7}, ["hidden", "up to 6"]),
        ({"hidden": 4}, ["hidden", "Did you mean [4]?"]),
        ({"hidden": "4,2"}, ["hidden", "Did you mean [4, 2]?"]),
        ({"features": "sin"}, ["features", "Did you mean ['sin']?"]),
        ({"optimizer": "Adam"}, ["optimizer", "Did you mean 'adam'?"]),
        ({"data": {"inputs": ROWS, "targets": ROWS, "input_names": "ab"}}, ["input_names", "2 names"]),
        ({"activation": "swish"}, ["activation", "swish", "tanh"]),
        ({"max_epochs": 1_000_001}, ["max_epochs", "1,000,000"]),
        ({"seed": 1.5}, ["seed", "whole"]),
        ({"seed": 10**5000}, ["seed", "whole"]),
        ({"shuffle": "no"}, ["shuffle", "true or false"]),
        ({"rate": 1}, ["rate", "learning_rate"]),
        ({"format": 2}, ["format", "2"]),
        ({"example": "nope"}, ["example", "nope", "bipolar-trap"]),
        ({"data": {"inputs": [[0, 0], [1]], "targets": [[0], [1]]}}, ["data", "row 2"]),
        ({"data": {"inputs": ROWS, "targets": [[0]]}}, ["data", "4 rows"]),
        ({"data": {"inputs": [[0], ["1"]], "targets": [[0], [1]]}}, ["data", "row 2"]),
        ({"data": {"inputs": [[0]] * 10_001, "targets": [[0]] * 10_001}}, ["10,001", "10,000"]),
        ({"data": {"inputs": [[0] * 33], "targets": [[0]]}}, ["33", "32"]),
        ({"data": {"inputs": [[0] * 9], "targets": [[0]]}, "features": ["product"]}, ["features", "45"]),
        ({"weights": [[[1, 2, 3]]]}, ["weights", "2-4-1"]),
        ({"noise": 0.1}, ["noise", "circle"]),
        ({"optimizer": "adam", "momentum": 0.5}, ["momentum", "gradient_descent"]),
        ({"optimizer": "rprop", "batch_size": 1}, ["batch_size", "full-batch"]),
        ({"optimizer": LM, "loss": "cross_entropy"}, ["loss", "squared error"]),
        ({"optimizer": LM, "l1": 0.1}, ["l1", "smooth"]),
        ({"optimizer": LM, "hidden": [32, 32]}, ["optimizer", "400 weights"]),
        ({"loss": "cross_entropy", "output_activation": "linear"}, ["cross_entropy", "linear"]),
        ({"changes": [{"epoch": 2, "weights": [[3, 1, 1, 0.5]]}]}, ["changes", "does not have"]),
        ({"changes": [{"epoch": 2, "row": 5, "momentum": 0}]}, ["changes", "row 5"]),
        ({"data": "spiral", "points": 10_000, "hidden": [32] * 6, "max_epochs": 10**6}, ["too much work"]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_errors_name_the_invalid_setting(settings, fragments):
    with pytest.raises(InputError) as raised:
        Experiment.from_settings(settings)
    assert [fragment for fragment in fragments if fragment not in str(raised.value)] == []


@pytest.mark.parametrize(
    ("data", "expected_message"), [("iris.csv", "Path"), ([ROWS, [0, 1, 1, 0]], "X, y"), (np.eye(2), "X, y")]
)
def test_data_of_the_wrong_type_gets_a_usage_hint(data, expected_message):
    with pytest.raises(InputError, match=expected_message):
        xorcore.train(data=data)


def test_an_ambiguous_comma_is_rejected():
    with pytest.raises(InputError, match=r"learning_rate .* Write 1000 or 1\.000"):
        SETTINGS["learning_rate"].parse("1,000")


def test_changing_the_encoding_derives_the_defaults_again():
    before = Experiment.from_settings({"example": "xor"})
    after = before.apply_edits({"encoding": "bipolar"})
    assert (before.values["activation"], before.values["learning_rate"]) == ("logistic", 1)
    assert (after.values["activation"], after.values["learning_rate"]) == ("bipolar_sigmoid", 0.1)
    assert (after.values["max_error"], after.values["max_epochs"]) == (0.01, 20_000)
    assert after.problem.inputs[0].tolist() == [-1, -1]


def test_numbers_are_used_as_given_and_booleans_follow_the_encoding():
    data = {"inputs": [[0, False], [1, True]], "targets": [[False], [True]]}
    run = xorcore.train(data=data, encoding="bipolar", max_epochs=0)
    assert run.data == {"inputs": [[0, -1], [1, 1]], "targets": [[-1], [1]]}
    assert run.predict(data["inputs"]) == run.outputs


def test_the_targets_determine_the_encoding_and_output_activation():
    def resolve_settings(*targets):
        return Experiment.from_settings(
            {"data": {"inputs": np.array(ROWS), "targets": [[t] for t in targets]}}
        ).values

    assert resolve_settings(-1, 1, 1, -1)["encoding"] == "bipolar"
    assert resolve_settings(0.1, 0.9, 0.9, 0.1)["output_activation"] == "logistic"
    assert resolve_settings(0, 7, 7, 0)["output_activation"] == "linear"


@pytest.mark.parametrize("edit", [{"seed": 1}, {"hidden": [3]}, {"data": "parity3"}, {"init": "he"}])
def test_a_new_shape_or_seed_drops_the_weights(edit):
    fausett = Experiment.from_settings({"example": "fausett-binary"})
    assert "weights" not in fausett.apply_edits(edit).explicit_settings
    assert "weights" in fausett.apply_edits({"momentum": 0.5}).explicit_settings


def test_a_new_optimizer_resets_optimizer_specific_settings():
    changed = Experiment.from_settings({"learning_rate": 2, "momentum": 0.5, "batch_size": 2}).apply_edits(
        {"optimizer": LM}
    )
    assert changed.explicit_settings == {"optimizer": LM}


def test_scaling_is_learned_from_the_training_rows_and_predict_takes_the_original_units():
    data = {"inputs": [[1000 * a + 500, 50 * b] for a, b in ROWS], "targets": [[0], [1], [1], [0]]}
    run = xorcore.train(data=data, scale_inputs=True)
    assert run.solved
    assert np.round(run.predict([[1500, 0], [1500, 50]])).tolist() == [[1], [0]]


def test_a_product_input_lets_one_neuron_learn_xor():
    assert xorcore.train(hidden=[], features=["product"]).solved


@pytest.mark.parametrize("rows", [[0, 1], [[0]], [[0, "a"]], [[0, float("inf")]], [[0, None]], "ab", 3])
def test_predict_rejects_invalid_rows(rows):
    with pytest.raises(InputError, match="2 numbers"):
        xorcore.train(max_epochs=0).predict(rows)


@pytest.mark.parametrize(
    ("input_unit", "target_unit", "offset"), [(100, 180, 32), (300, 4e5, 1e5), (1, 4e-4, 0), (0.002, 1, 0)]
)
def test_a_table_in_any_units_is_learned_with_its_inferred_settings(input_unit, target_unit, offset):
    rows = [(step / 29 * input_unit, (step / 29) ** 2 * target_unit + offset) for step in range(30)]
    reading = read_table("\n".join(f"{x!r},{y!r}" for x, y in rows))
    run = xorcore.train(data=reading.table, **reading.settings)
    assert run.solved
    assert run.data["targets"] == [[y] for _, y in rows]
    assert run.predict([[rows[20][0]]]) == [run.outputs[20]]
    assert run.outputs[20][0] == pytest.approx(rows[20][1], abs=0.1 * target_unit)


def test_numpy_booleans_are_treated_as_booleans():
    no, yes = np.False_, np.True_
    data = {"inputs": [[no], [yes]], "targets": [[yes], [no]]}
    run = xorcore.train(data=data, encoding="bipolar", shuffle=yes, max_epochs=1)
    assert run.data["inputs"] == [[-1], [1]]
    assert run.predict([[no], [yes]]) == run.outputs


def test_weights_need_no_bias_where_the_network_has_none():
    short, full = [[[1, 2], [3, 4]], [[5, 6]]], [[[1, 2, 0], [3, 4, 0]], [[5, 6, 0]]]
    for weights in (short, full):
        assert xorcore.train(hidden=[2], bias="none", weights=weights, max_epochs=0).weights == full
    for bias, weights in (("learned", short), ("none", [short[0], full[1]])):
        with pytest.raises(xorcore.InputError, match="do not fit a 2-2-1"):
            xorcore.train(hidden=[2], bias=bias, weights=weights)
