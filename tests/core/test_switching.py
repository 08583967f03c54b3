import pytest

from xorcore.experiment import Experiment
from xorcore.experiment.examples import load_examples
from xorcore.experiment.switching import find_reset_settings, switch_dataset
from xorcore.problems.builtin import POINT_GENERATORS, TRUTH_TABLES
from xorcore.problems.reading import read_table

NUMBERS = read_table("0 0 0\n0 1 1\n1 0 1\n1 1 0").table
WORDS = read_table("F F F\nF T T\nT F T\nT T F").table


@pytest.mark.parametrize("example", load_examples())
def test_a_new_table_resets_every_setting_of_an_example(example):
    old = Experiment.from_settings({"example": example, "scale_inputs": True})
    assert switch_dataset(old, NUMBERS).values == Experiment.from_settings({"data": NUMBERS}).values


@pytest.mark.parametrize("problem", [*TRUTH_TABLES, *POINT_GENERATORS])
def test_a_built_in_problem_starts_as_its_example(problem):
    new = switch_dataset(Experiment.from_settings({"example": "mazur"}), problem)
    assert new.values["data"] == problem
    assert new.values == Experiment.from_settings({"example": new.example}).values


@pytest.mark.parametrize("keep_settings", [False, True])
@pytest.mark.parametrize(
    ("data", "encoding"), [(WORDS, "bipolar"), ("and", "bipolar"), (NUMBERS, "unipolar")]
)
def test_an_explicit_encoding_is_kept_only_for_boolean_data(data, encoding, keep_settings):
    assert (
        switch_dataset(Experiment.from_settings({"encoding": "bipolar"}), data, keep_settings).values[
            "encoding"
        ]
        == encoding
    )


def test_keeping_settings_still_drops_those_of_the_old_table():
    old = Experiment.from_settings({"example": "fausett-binary", "scale_inputs": True})
    new = switch_dataset(old, NUMBERS, keep_settings=True)
    assert new.values["learning_rate"] == 0.2
    assert find_reset_settings(old, new, ["data"]) == ["Scale inputs", "Initial weights"]


def test_keeping_settings_gives_a_truth_table_no_test_set():
    old = Experiment.from_settings({"example": "circle"})
    assert [
        switch_dataset(old, data, keep_settings=True).values["test_share"] for data in ("xor", "spiral")
    ] == [0, 0.2]
