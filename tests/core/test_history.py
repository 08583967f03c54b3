import pickle

import numpy as np
import pytest

import xorcore
from xorcore import history as history_module
from xorcore.engine.execution.epochs import advance
from xorcore.experiment import Experiment
from xorcore.history import History


def compute_epoch_states(experiment):
    states = [experiment.init_state()]
    while states[-1].epoch < experiment.config.max_epochs:
        states.append(advance(experiment.config, states[-1]))
    return {state.epoch: state for state in states if state.row == 0}


@pytest.mark.parametrize(
    "settings",
    [
        {"momentum": 0.5, "shuffle": True},
        {
            "optimizer": "adam",
            "changes": [{"epoch": 90, "row": 3, "learning_rate": 0.01, "weights": [[1, 1, 1, 2]]}],
        },
    ],
)
def test_seek_restores_any_epoch_exactly_from_few_checkpoints(settings, monkeypatch):
    monkeypatch.setattr(history_module, "MAX_CHECKPOINTS", 16)
    experiment = Experiment.from_settings({**settings, "max_error": 0, "max_epochs": 300})
    history, expected = History(experiment), compute_epoch_states(experiment)
    for epoch in [120, 7, 300, 0, 299, 89, 90, 151, 150]:
        state = history.seek(epoch)
        assert state.epoch == epoch
        assert (state.weights == expected[epoch].weights).all()
    assert len(history.checkpoints) <= 16
    assert history.errors.tolist() == [state.error[0] for state in expected.values()]


def test_a_fork_matches_a_new_run_of_its_experiment():
    experiment = Experiment.from_settings(
        {"data": "circle", "points": 20, "test_share": 0.2, "max_epochs": 60}
    )
    history = History(experiment)
    history.run_to_end()
    changed = experiment.apply_live_edits({"changes": [{"epoch": 31, "learning_rate": 0.05}]})
    fork, fresh_history = history.fork(changed, 30), History(changed)
    assert (fork.run_to_end().weights == fresh_history.run_to_end().weights).all()
    assert np.array_equal(fork.test_errors, fresh_history.test_errors)
    assert np.array_equal(fork.errors, fresh_history.errors)
    assert np.array_equal(fork.errors[:31], history.errors[:31])
    assert fork.errors[31] != history.errors[31]


def test_a_seek_can_time_out_inside_a_long_epoch():
    history = History(Experiment.from_settings({"data": "circle", "points": 2000}))
    assert history.seek(1, timeout_seconds=0).epoch == 0
    assert 0 < history.epoch_progress < 1
    assert (history.seek(1).weights == History(history.experiment).seek(1).weights).all()


@pytest.mark.parametrize(
    "settings",
    [
        *({"optimizer": name} for name in ("gradient_descent", "adam", "rprop", "levenberg_marquardt")),
        *({"activation": name} for name in ("tanh", "relu", "linear")),
        {"encoding": "bipolar", "slope": "unipolar"},
        {"loss": "cross_entropy", "l2": 0.01},
        {"activation": "step", "hidden": []},
    ],
)
def test_a_run_can_be_pickled_at_any_epoch(settings):
    run = xorcore.train(max_epochs=40, **settings)
    run.history.seek(1)
    copy = pickle.loads(pickle.dumps(run))
    assert copy.as_json() == run.as_json()
    assert np.array_equal(copy.history.seek(2).weights, run.history.seek(2).weights)
