"""A tape replays a function bit for bit, or raises an error if it cannot record it."""

import copy
from itertools import islice

import numpy as np
import pytest

import xorcore
from xorcore.engine.execution import tape
from xorcore.engine.execution.batched_training import train_batched
from xorcore.engine.execution.epochs import advance, iter_slices
from xorcore.engine.execution.tape import TapedFunction
from xorcore.experiment import Experiment
from xorcore.history import History

SETTINGS = [
    {},
    {"encoding": "bipolar", "momentum": 0.9, "hidden": [3, 1, 2]},
    {"data": "parity5", "batch_size": 3, "shuffle": True, "optimizer": "adam", "l1": 1e-4, "l2": 1e-3},
    {"data": "full_adder", "optimizer": "rprop", "activation": "tanh", "bias": "frozen"},
    {"data": "encoder4", "output_activation": "softmax", "encoding": "bipolar", "batch_size": 2},
    {"data": "hill", "points": 150, "activation": "relu"},
    {"data": "and", "hidden": [], "output_activation": "step", "init_range": 0},
    {"loss": "cross_entropy", "init_range": 0, "move_only": "1.2.1, 2.1.3"},
    {"activation": "linear", "output_activation": "linear", "learning_rate": 30},
    {"changes": [{"epoch": 3, "row": 3, "momentum": 0.5}, {"epoch": 5, "weights": [[1, 1, 1, 2.0]]}]},
    {"optimizer": "levenberg_marquardt"},
]


@pytest.fixture(autouse=True)
def disable_warmup(monkeypatch):
    monkeypatch.setattr(tape, "WARMUP_CALLS", 0)


def serialize_state(state):
    arrays = {"weights": state.weights, "accumulated_error": state.accumulated_error, "error": state.error}
    # Normalise NaNs, because the payload of a sum of two NaNs depends on the processor.
    return {
        name: np.where(np.isnan(array), np.nan, array).tobytes()
        for name, array in (arrays | state.optimizer_state).items()
    }


@pytest.mark.parametrize("network_count", [1, 4, 7])
@pytest.mark.parametrize("settings", SETTINGS, ids=str)
def test_taped_training_is_bit_identical(settings, network_count):
    experiment = Experiment.from_settings(settings)
    initial_state = state = experiment.init_state(range(network_count))
    before = serialize_state(initial_state)
    for replayed in islice(iter_slices(experiment.config, initial_state), 7):
        state = advance(experiment.config, state)
        assert serialize_state(replayed) == serialize_state(state)
    assert serialize_state(initial_state) == before


def test_a_replay_skips_the_function_and_uses_every_argument():
    call_shapes = []

    def function(pairs, named):
        call_shapes.append(pairs.shape)
        return np.where(pairs > 2, named["by"] - pairs[::-1], 1 - pairs) + -named["by"]

    taped = TapedFunction(function)
    for size, by in [(4, 1.0), (4, 2.5), (3, 0.0), (4, -0.0), (3, 7.0)]:
        arguments = by * np.arange(size), {"by": np.array(by)}
        assert taped(*arguments).tobytes() == function(*arguments).tobytes()
    assert len(call_shapes) == 5 + 2


@pytest.mark.parametrize(
    "function",
    [
        lambda x: x if x[:1] > 0 else -x,
        lambda x: x[[1, 0]],
        lambda x: x * x[0],
        lambda x: np.asarray(x) + 1,
        lambda x: x + x.max(),
        lambda x: np.add(x, 1, out=np.zeros(2)),
    ],
)
def test_unsupported_operations_raise_an_error(function):
    with pytest.raises((TypeError, AttributeError)):
        TapedFunction(function)(np.ones(2))


@pytest.mark.parametrize(
    "settings", [{}, {"patience": 5}, {"activation": "linear", "output_activation": "linear"}], ids=str
)
def test_finished_networks_keep_their_results_while_others_train(settings):
    experiment = Experiment.from_settings(
        {"learning_rate": 0.6, "momentum": 0.9, "max_epochs": 150, **settings}
    )
    *_, (_, batch_results) = train_batched(experiment.config, experiment.init_state(range(12)))
    assert len({*batch_results.epochs}) > 1
    for seed in range(12):
        *_, (_, single_results) = train_batched(experiment.config, experiment.init_state([seed]))
        for batch_array, single_array in zip(batch_results, single_results, strict=True):
            np.testing.assert_array_equal(batch_array[..., seed], single_array[..., 0])


def test_an_interrupted_seek_resumes_with_identical_results(monkeypatch):
    experiment = Experiment.from_settings({"momentum": 0.5, "max_epochs": 9})
    history, original_replay = History(experiment), tape.Tape.replay
    history.seek(5)

    def replay_and_interrupt(self, arguments):
        original_replay(self, arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(tape.Tape, "replay", replay_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        history.seek(7)
    monkeypatch.setattr(tape.Tape, "replay", original_replay)
    assert serialize_state(history.run_to_end()) == serialize_state(History(experiment).run_to_end())


def test_a_finished_run_holds_no_tape_and_can_be_copied():
    run = xorcore.train(max_epochs=5)
    assert copy.deepcopy(run).weights == run.weights
