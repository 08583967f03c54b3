"""The opening run's recording stays within its budgets, and stops before a browser could diverge."""

import json
import zlib

from xorcore.experiment.serialization import from_link
from xorcore.history import History
from xorcore.publish.recording import MAX_BYTES, MAX_UPDATES, iter_reproducible_epochs, record_run


def record_link(link):
    lines = record_run(json.dumps({"link": link}))
    assert len(zlib.compress("\n".join(lines).encode(), 9)) <= MAX_BYTES
    return [json.loads(line) for line in lines]


def list_epochs(entries):
    return [entry["changes"]["epoch"] for entry in entries if "epoch" in entry["changes"]]


def test_the_default_run_is_recorded_to_its_end_with_the_first_phases_first():
    entries = record_link("")
    assert [entry["changes"]["update"]["phase"] for entry in entries[1:9]] == list(range(8))
    assert list_epochs(entries)[:30] == list(range(1, 31))
    assert entries[-1]["changes"]["verdict"]["message"] == "Solved in 794 epochs, E = 0.0100"


def test_a_long_run_stops_at_the_update_limit():
    epochs = list(iter_reproducible_epochs(from_link("hidden=none&max_epochs=1000000").experiment))
    assert 0.9 * MAX_UPDATES < 4 * epochs[-1] <= MAX_UPDATES


def test_a_wide_network_stops_at_the_size_limit():
    entries = record_link("hidden=20&max_epochs=2000&max_error=0")
    assert 0 < list_epochs(entries)[-1] < 2000


def test_an_unstable_run_stops_before_perturbed_weights_diverge():
    experiment = from_link("example=parity3&learning_rate=10&loss=cross_entropy&max_epochs=500").experiment
    assert 10 < list(iter_reproducible_epochs(experiment))[-1] < 200
    assert History(experiment).run_to_end().epoch == 500


def test_an_overflow_verdict_is_not_recorded():
    entries = record_link("activation=linear&output_activation=linear&learning_rate=2")
    assert not any("verdict" in entry["changes"] for entry in entries)
