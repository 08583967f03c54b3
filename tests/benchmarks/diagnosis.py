"""Latency of a diagnosis, and how often the early hint appears on solved and unsolved runs."""

import json
from pathlib import Path
from statistics import median
from time import perf_counter
from types import SimpleNamespace

import numpy as np

import xorcore
from tests.benchmarks.pages import launch_lab_factory, time_until
from xorcore.engine.execution.batched_training import train_batched
from xorcore.engine.stopping import Outcome
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import to_link
from xorcore.teaching.diagnosis import looks_stalled

STUCK_CASES = json.loads((Path(__file__).parents[1] / "cases" / "stuck.json").read_text("utf-8"))
DIAGNOSIS_DONE_CONDITION = (
    "$('#diagnosis-title')?.textContent.includes('didn’t') && !$('.fix').textContent.includes('Trying')"
)
SEED_COUNT, CHECK_INTERVAL = 500, 100
HEALTHY_SETTINGS = [
    {},
    {"encoding": "bipolar"},
    {"hidden": [2]},
    {"hidden": [2], "encoding": "bipolar"},
    {"hidden": [2], "learning_rate": 0.5},
    {"example": "parity3"},
]


def find_first_hint_epoch(experiment, errors):
    for epoch in range(0, len(errors) - 1, CHECK_INTERVAL):
        partial_history = SimpleNamespace(
            has_ended=False, errors=errors[: epoch + 1], latest=SimpleNamespace(epoch=epoch)
        )
        partial_history.experiment, partial_history.config = experiment, experiment.config
        if looks_stalled(partial_history):
            return epoch
    return None


def measure_stuck_cases():
    times = {"library": [], "page": []}
    with launch_lab_factory() as open_lab:
        for case in STUCK_CASES:
            run = xorcore.train(**case["experiment"])
            start_time = perf_counter()
            assert run.diagnosis
            times["library"].append(perf_counter() - start_time)
            page = open_lab(f"{to_link(run.experiment)}&at={run.epochs}")
            time_until(page, "", "status().startsWith('Not solved')")
            times["page"].append(time_until(page, "", DIAGNOSIS_DONE_CONDITION) / 1000)
    for interface, seconds in times.items():
        summary = f"median {median(seconds):.1f} s, longest {max(seconds):.1f} s"
        yield (
            f"{interface}: cause and tested fix for {len(STUCK_CASES)} stuck runs",
            summary,
            "",
            "usually about 2 s",
        )


def count_hints():
    for settings in HEALTHY_SETTINGS:
        experiment = Experiment.from_settings(settings)
        errors = np.zeros((experiment.config.max_epochs + 1, SEED_COUNT))
        for state, results in train_batched(experiment.config, experiment.init_state(range(SEED_COUNT))):
            errors[state.epoch] = results.error
        curves = [errors[: epochs + 1, run] for run, epochs in enumerate(results.epochs)]
        hinted = np.array([find_first_hint_epoch(experiment, curve) is not None for curve in curves])
        solved = results.outcome == Outcome.SOLVED
        counts = (f"{hinted[runs].sum()} of {runs.sum()}" for runs in (solved, ~solved))
        yield (
            f"early hints, `{json.dumps(settings)}`",
            "{} that solve, {} that do not".format(*counts),
            "",
            "",
        )


def measure():
    yield from measure_stuck_cases()
    yield from count_hints()
