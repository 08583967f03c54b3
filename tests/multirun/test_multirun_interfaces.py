"""Multiruns through the command and through the RPC operations."""

import json
import sys
from functools import partial

import pytest

import xorcore
from tests.rpc_client import call_operation, get_session, open_link, run_job

FAST_SETTINGS = {"learning_rate": 5, "max_epochs": 300, "hidden": [2]}
LINK = "learning_rate=5&max_epochs=300&hidden=2"


def run_multirun(**request):
    return run_job(call_operation("multirun.start_multirun", seed=1, **request))


def test_a_finished_multirun_is_reported_and_stored_independently_of_the_open_experiment():
    open_link("example=and")
    (report,) = run_multirun(source={"link": LINK}, runs=20)
    expected, stored = xorcore.crowd(runs=20, **FAST_SETTINGS), get_session().multiruns[-1]
    assert report["solved"] == stored.solved == expected.solved
    assert report["epoch_spread"][2] == stored.median_epochs == expected.median_epochs
    listed = [seed for group in report["bins"] + report["failure_groups"] for seed in group["seeds"]]
    assert sorted(listed) == list(range(1, 21))
    assert report["identity"] != call_operation("multirun.get_defaults")["identity"]


def test_a_cancelled_multirun_is_not_stored():
    before = list(get_session().multiruns)
    job = call_operation("multirun.start_multirun", seed=1, source={"link": LINK}, runs=20)
    assert call_operation("jobs.advance_job", job=job, budget=0)["report"][0]["progress"] == 0
    call_operation("jobs.cancel_job", job=job)
    assert before == get_session().multiruns


def test_an_opened_run_matches_the_multirun_and_round_trips_through_its_link():
    source = {"link": "example=mazur&max_epochs=40&changes=" + json.dumps([{"epoch": 3, "learning_rate": 2}])}
    call_operation("run.open_experiment", source=source)
    assert call_operation("multirun.get_defaults")["ignores_weights"]
    for sweep in ({}, {"key": "hidden", "values": "3, 4,2"}):
        report = run_multirun(source=source, runs=3, **sweep)[-1]
        seed, multirun = report["first_seed"] + 2, get_session().multiruns[-1]
        opened = call_operation(
            "multirun.open_run", source=source, edits=report["edits"], seed=seed, epochs=40, ended=True
        )
        assert get_session().history.run_to_end().error[0] == multirun.errors[2]
        call_operation("run.open_experiment", source=opened["setup"]["source"])
        assert get_session().history.run_to_end().error[0] == multirun.errors[2]
        assert call_operation("multirun.get_defaults")["identity"] == report["identity"]


@pytest.mark.parametrize("link", ["example=xor", "example=circle&points=20", "optimizer=levenberg_marquardt"])
def test_the_suggested_sweeps_run(link):
    source = {"link": link + "&max_epochs=1"}
    call_operation("run.open_experiment", source=source)
    for key, values in call_operation("multirun.get_defaults")["values"].items():
        if (key, link) != ("batch_size", "optimizer=levenberg_marquardt") and " " in values:
            assert len(run_multirun(source=source, runs=2, key=key, values=values)) == len(values.split())


@pytest.fixture
def run_crowd_command(command):
    return partial(command, "crowd", "--learning-rate", 5, "--max-epochs", 300, "--hidden", 2, "--runs", 20)


@pytest.mark.host_only
def test_the_command_prints_the_librarys_results(run_crowd_command):
    expected = xorcore.crowd(runs=20, **FAST_SETTINGS)
    status, out, err = run_crowd_command("--json")
    assert (status, err) == (0, "")
    assert [json.loads(out)[key] for key in ("runs", "solved", "median_epochs")] == [
        20,
        expected.solved,
        expected.median_epochs,
    ]
    out = run_crowd_command().out
    assert expected.message in out
    assert expected.failures[0]["title"] in out


@pytest.mark.host_only
def test_the_command_sweeps_and_compares(run_crowd_command):
    variants = json.loads(run_crowd_command("--json", "--sweep", "learning-rate", "0.01", "5").out)["crowds"]
    assert [variant["settings"] for variant in variants] == [{"learning_rate": 0.01}, {"learning_rate": 5}]
    assert variants[0]["solved"] == 0 < variants[1]["solved"]
    rows = run_crowd_command("--compare", "", "hidden=none momentum=0.5").out.splitlines()[-2:]
    assert rows[0].split()[0] == "2-2-1"
    assert rows[1].split()[:5] == ["2-1,", "α", "=", "0.5", "0%"]


@pytest.mark.host_only
def test_progress_shows_on_a_terminal(run_crowd_command, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "0% done: 0 solved, 20 to go" in run_crowd_command().err


@pytest.mark.host_only
@pytest.mark.parametrize(
    "arguments",
    [
        "--runs 0",
        "--runs x",
        "--sweep width",
        "--sweep hidden 2",
        "--sweep hidden 2 99",
        "--compare hidden",
    ],
)
def test_the_command_rejects_invalid_arguments_in_one_line(run_crowd_command, arguments):
    status, out, err = run_crowd_command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
