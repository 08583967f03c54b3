import csv
import io
import re

import pytest

import xorcore
from xorcore.experiment import Experiment
from xorcore.experiment.weights import to_nested_weights
from xorcore.exporting import spreadsheet
from xorcore.exporting.code import to_python
from xorcore.exporting.spreadsheet import describe_csv, to_csv
from xorcore.history import History
from xorcore.teaching.scores import compute_outputs

NAMES = ['=HYPERLINK("x")', "a;=1+1", "'); print('@,\\"]
TABLE_WITH_SPECIAL_NAMES = {
    "inputs": [[0.1 * n, n % 2 == 0] for n in range(12)],
    "targets": [[n > 5] for n in range(12)],
    "input_names": NAMES[:2],
    "target_names": NAMES[2:],
}


def train_history(**settings):
    history = History(Experiment.from_settings(settings))
    history.run_to_end()
    return history


def read_csv_rows(history):
    return list(csv.reader(io.StringIO(to_csv(history))))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"example": "mazur"},
        {"example": "spiral", "points": 40},
        {"optimizer": "levenberg_marquardt", "encoding": "bipolar"},
        {"data": TABLE_WITH_SPECIAL_NAMES, "shuffle": True, "features": ["sin"]},
        {"changes": [{"epoch": 3, "learning_rate": 0.1, "weights": [[1, 1, 1, 2.0]]}]},
    ],
)
def test_exported_python_reproduces_the_run(settings, capsys):
    settings = {**settings, "max_epochs": 8}
    namespace, run = {}, xorcore.train(**settings)
    at_epoch_3 = run.history.seek(3)
    exec(to_python(run.experiment, at_epoch_3), namespace)
    assert namespace["network"].weights == to_nested_weights(run.experiment.network, at_epoch_3.weights)
    assert (namespace["run"].weights, namespace["run"].error) == (run.weights, run.error)
    assert f"may drift from the page: {run.verdict.message}" in capsys.readouterr().out


def test_exported_python_includes_weights_from_another_seed():
    experiment, namespace = Experiment.from_settings({"bias": "none", "max_epochs": 2}), {}
    other_state = experiment.init_state([99])
    exec(to_python(experiment, other_state), namespace)
    assert namespace["network"].outputs == compute_outputs(experiment, other_state.weights).tolist()

    overflowing = to_python(experiment, other_state._replace(weights=other_state.weights * 1e12))
    exec(overflowing, namespace)
    assert "too large" in overflowing


def test_the_csv_has_each_epochs_errors_and_named_weights():
    history = train_history(data="circle", points=20, test_share=0.25, hidden=[2], max_epochs=5)
    header, *rows = read_csv_rows(history)
    assert header[:6] == ["epoch", "E", "test E", "weight x1 → h1", "weight x2 → h1", "bias of h1"]
    assert [[float(cell) for cell in row[:3]] for row in rows] == [
        [epoch, history.errors[epoch], history.test_errors[epoch]] for epoch in range(6)
    ]
    at_epoch_3 = xorcore.train(**{**history.experiment.explicit_settings, "max_epochs": 3}).weights
    cells = dict(zip(header, map(float, rows[3]), strict=True))
    assert (cells["weight x1 → h2"], cells["bias of y"]) == (at_epoch_3[0][1][0], at_epoch_3[1][0][2])
    assert (
        describe_csv(history) == "E and the test error at every epoch from 0 to 5, and all 9 weights at each."
    )


def test_a_long_history_subsamples_its_weights_and_reports_it(monkeypatch):
    history = train_history(hidden=[2], max_epochs=10)
    monkeypatch.setattr(spreadsheet, "MAX_WEIGHTS_WRITTEN", 30)
    rows = read_csv_rows(history)
    assert {len(row) for row in rows} == {11}
    assert [row[0] for row in rows[1:] if row[2]] == ["0", "4", "8", "10"]
    assert "every 4 epochs and at the last" in describe_csv(history)

    monkeypatch.setattr(spreadsheet, "MAX_WEIGHT_CELLS", 50)
    assert [len(row) for row in read_csv_rows(history)] == [2] * 12
    assert "no room for 9 weights" in describe_csv(history)


@pytest.mark.parametrize("delimiter", ",;")
def test_no_name_becomes_a_formula(delimiter):
    header = next(
        csv.reader(
            io.StringIO(to_csv(train_history(data=TABLE_WITH_SPECIAL_NAMES, max_epochs=0))),
            delimiter=delimiter,
        )
    )
    assert any("HYPERLINK" in cell for cell in header)
    assert not [cell for cell in header if re.match(r"\s*[-=+@]", cell)]
