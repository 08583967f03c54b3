import json
from pathlib import Path

import numpy as np
import pytest

import xorcore
from xorcore.experiment import Experiment
from xorcore.experiment.weights import to_nested_weights
from xorcore.history import History

CASES = Path(__file__).parent.parent / "cases"


def parametrize_cases(file):
    return pytest.mark.parametrize(
        "case", json.loads((CASES / file).read_text("utf-8")), ids=lambda c: c["name"]
    )


def flatten(nested):
    return np.concatenate([np.ravel(part) for part in nested])


def assert_run_matches(run, expected):
    for field, value in expected.items():
        if field in ("solved", "epochs"):
            assert getattr(run, field) == value
        else:
            actual, value = (x if isinstance(x, list) else [x] for x in (getattr(run, field), value))
            assert flatten(actual) == pytest.approx(flatten(value), abs=1e-9)


@parametrize_cases("textbook.json")
def test_textbook_cases_match_their_expected_values(case):
    assert_run_matches(xorcore.train(**case["experiment"]), case["expect"])


@parametrize_cases("textbook.json")
def test_built_in_examples_match_the_textbook_cases(case):
    assert_run_matches(xorcore.train(example=case["name"]), case["expect"])


@parametrize_cases("optimizers.json")
def test_optimizers_agree_with_pytorch_epoch_by_epoch(case):
    history = History(Experiment.from_settings(case["experiment"]))
    for epoch, expected in enumerate(case["weights_after_each_epoch"], 1):
        weights = to_nested_weights(history.config.network, history.seek(epoch).weights)
        assert flatten(weights) == pytest.approx(expected, abs=1e-9)
