"""The settings that are inferred from a table, and how explicit settings override them."""

import numpy as np
import pytest

import xorcore
from xorcore.engine import random_numbers
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import from_json, to_json
from xorcore.experiment.switching import make_table_edits, switch_dataset
from xorcore.problems.builtin import TRUTH_TABLES
from xorcore.problems.inferred_settings import infer_settings
from xorcore.problems.reading import read_table
from xorcore.problems.table import make_table


def generate_features(rows, columns=3):
    return 100 * random_numbers.sample_uniform(np.arange(columns), 5, rows)


def make_classification_table(rows=90, columns=3):
    inputs = generate_features(rows, columns)
    return make_table(inputs.tolist(), (inputs[:, :3].argmax(axis=1)[:, None] == np.arange(3)).tolist())


def make_regression_table(rows=90):
    inputs = generate_features(rows)
    return make_table(inputs.tolist(), (inputs[:, :1] * inputs[:, 1:2]).tolist())


@pytest.mark.parametrize(
    "table", [make_classification_table(), make_regression_table()], ids=["classification", "regression"]
)
def test_tabular_data_is_learned_in_few_epochs_with_explicit_settings(table):
    run = xorcore.train(**make_table_edits(table, {"test_share": 0.2}))
    assert run.epochs < 200
    assert run.test_score > 0.85
    assert run.experiment.explicit_settings["optimizer"] == "adam"
    assert from_json(to_json(run.experiment)).experiment.values == run.experiment.values


def test_read_table_infers_and_describes_the_settings():
    lines = [f"{a:.1f},{b:.1f},{'abc'[int(c // 34)]}" for a, b, c in generate_features(30)]
    reading = read_table("\n".join(["x,y,kind", *lines]))
    assert reading.settings["output_activation"] == "softmax"
    assert "softmax outputs, Adam" in reading.describe()


def test_softmax_gets_stronger_regularization_on_fewer_rows_and_a_short_patience():
    inferred = [
        infer_settings(table).settings
        for table in (*map(make_classification_table, (30, 140, 900)), make_regression_table(30))
    ]
    assert [settings["l2"] for settings in inferred] == [0.01, 0.005, 0.001, 0.001]
    assert [settings["patience"] for settings in inferred] == [4, 4, 4, 20]


def test_truth_tables_infer_no_settings_but_a_long_boolean_table_does():
    def make_bit_rows(count):
        return [[bool(row >> bit_index & 1) for bit_index in range(7)] for row in range(count)]

    def infer_table_settings(count):
        return infer_settings(
            make_table(make_bit_rows(count), [row[:1] for row in make_bit_rows(count)])
        ).settings

    assert not any(infer_settings(make()).settings for make in TRUTH_TABLES.values())
    assert infer_table_settings(40) == infer_table_settings(128) == {}
    assert infer_table_settings(300)["optimizer"] == "adam"


def test_a_stored_table_infers_no_settings():
    assert Experiment.from_settings({"data": make_classification_table()}).explicit_settings.keys() == {
        "data"
    }


CELL_GENERATORS = {
    "regression": lambda rows: generate_features(rows, 5) / 100,
    "signs": lambda rows: np.where(generate_features(rows, 5) > 50, 1.0, -1.0),
    "classification": lambda rows: np.hstack([generate_features(rows, 2), np.eye(3)[np.arange(rows) % 3]]),
}


@pytest.mark.parametrize("kind", CELL_GENERATORS)
@pytest.mark.parametrize("rows", [8, 21, 40])
def test_inferred_settings_are_independent_of_the_test_rows(rows, kind):
    cells, split = CELL_GENERATORS[kind](rows), {"test_share": 0.25, "data_seed": 3}

    def infer_table_settings():
        table = make_table(cells[:, :2].tolist(), cells[:, 2:].tolist())
        return make_table_edits(table, split) | {"data": None}

    before = infer_table_settings()
    cells[Experiment.from_settings({"data": make_regression_table(rows), **split}).problem.test_mask] = 1e6
    assert infer_table_settings() == before


@pytest.mark.parametrize(
    ("explicit_settings", "expected"),
    [
        ({"optimizer": "gradient_descent"}, {"batch_size": 1, "output_activation": "softmax"}),
        ({"optimizer": "rprop"}, {"batch_size": "all"}),
        ({"optimizer": "levenberg_marquardt"}, {"loss": "squared", "hidden": [4]}),
        ({"momentum": 0.9}, {"optimizer": "gradient_descent", "batch_size": 1}),
        ({"hidden": []}, {"optimizer": "adam"}),
        ({"test_share": 0.3}, {"optimizer": "adam"}),
        ({"init_range": 0.5}, {"init": "uniform"}),
        ({"loss": "squared"}, {"output_activation": "logistic"}),
        ({"slope": "unipolar"}, {"output_activation": "logistic"}),
        ({"output_activation": "linear"}, {"loss": "squared"}),
        ({"encoding": "bipolar"}, {"output_activation": "softmax"}),
        ({"patience": 0, "shuffle": False, "scale_inputs": False}, {"optimizer": "adam"}),
    ],
    ids=str,
)
def test_explicit_settings_override_conflicting_inferred_settings(explicit_settings, expected):
    values = Experiment.from_settings(
        make_table_edits(make_classification_table(columns=30), explicit_settings)
    ).values
    assert (explicit_settings | expected).items() <= values.items()


@pytest.mark.parametrize(
    ("explicit_settings", "is_scaled"),
    [
        ({"output_activation": "logistic"}, False),
        ({"output_activation": "relu"}, False),
        ({"loss": "cross_entropy"}, False),
        ({"output_activation": "tanh"}, True),
    ],
    ids=str,
)
def test_targets_are_not_scaled_outside_the_output_activations_range(explicit_settings, is_scaled):
    inputs = generate_features(40)
    run = xorcore.train(
        **make_table_edits(make_table(inputs.tolist(), (inputs[:, :1] / 100).tolist()), explicit_settings)
    )
    assert run.experiment.values["scale_targets"] == is_scaled
    assert run.score > 0.9


def test_an_existing_network_takes_only_the_inferred_scaling():
    example = Experiment.from_settings(make_table_edits(make_classification_table(), {"example": "xor"}))
    switched = switch_dataset(
        Experiment.from_settings({"example": "xor"}), make_classification_table(), keep_settings=True
    )
    assert example.explicit_settings == switched.explicit_settings
    assert (switched.values["optimizer"], switched.values["scale_inputs"]) == ("gradient_descent", True)


def test_the_page_creates_a_test_set_only_for_large_enough_tabular_data():
    old = Experiment.from_settings({})
    assert switch_dataset(old, make_classification_table()).problem.test_mask.sum() == 18
    assert not switch_dataset(old, make_classification_table(19)).problem.test_mask.any()
