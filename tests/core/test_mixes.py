"""Run the page's operations on random combinations of settings. Only InputError may be raised."""

import random
from contextlib import suppress

import numpy as np
import pytest

import xorcore
from tests.rpc_client import call_operation, get_session, send_request

pytestmark = pytest.mark.host_only  # for the notebook's views


def make_csv(header, make_row, row_count=24):
    return "\n".join([header, *(",".join(map(str, make_row(row))) for row in range(row_count))])


TABLES = [
    make_csv(
        "size,colour,kind", lambda n: (n * 7 % 11 / 2, ["red", "green", "blue"][n % 3], "abc"[n // 8] * 3)
    ),
    make_csv(
        "sex,age,lived", lambda n: (["male", "female"][n % 2], n * 5 % 13 * 6, ["no", "yes"][n % 3 > 0])
    ),
    make_csv("a,b,price", lambda n: (n * 7 % 11, n % 5 / 9, 1000 + n * 37.5)),
    make_csv("a,kind", lambda n: (n * 3 % 5, ["cat", "dog", "emu"][n % 3]), row_count=6),
    make_csv("a,b,y", lambda n: (n % 2, 3, n % 2 * 2 - 1), row_count=2),
]
SETTING_TEXTS = {
    "hidden": ["none", "none", "1", "2", "2,2", "3,1,2"],
    "activation": ["step", "relu", "tanh,step", "relu,logistic", "linear,tanh,relu"],
    "output_activation": ["softmax", "softmax", "step", "step", "linear", "relu"],
    "move_only": ["1.1.1", "1.1.1,1.1.2", "1.1.2,2.1.1"],
    "patience": ["1", "0"],
    "goal_for": ["each", "total"],
    "max_error": ["0", "1000"],
    "encoding": ["bipolar", "unipolar"],
    "bias": ["none", "frozen"],
    "optimizer": ["adam", "rprop", "levenberg_marquardt", "gradient_descent"],
    "loss": ["cross_entropy", "squared"],
    "slope": ["unipolar"],
    "momentum": ["0.5"],
    "learning_rate": ["0.3", "1000"],
    "batch_size": ["1", "3", "all"],
    "init_range": ["0", "1000"],
    "test_share": ["0.3", "0.9"],
    "features": ["square"],
    "scale_targets": ["true", "false"],
    "shuffle": ["true"],
    "l1": ["0.01"],
}
SUBSCRIPTIONS = {
    "arithmetic.get_steps": {"decimal_places": 4},
    "gradients.get_layer_report": {},
    "fit.get_fit": {"output": 0, "on_test": False},
    "inspection.get_hidden_space": {"pair": [0, 1], "output": 0},
}


def run_job_slices(op, slice_count=3, **request):
    """Advance the job that `op` starts by up to `slice_count` slices. Return its last report, or None."""
    if (job := send_request(op, **request).get("ok")) is None:
        return None
    for _ in range(slice_count):
        latest = send_request("jobs.advance_job", job=job, budget=1).get("ok")
        if not latest or latest["done"]:
            break
    call_operation("jobs.cancel_job", job=job)
    return latest and latest["report"]


def get_subscribed_frame(epoch, **view):
    return call_operation("player.get_frame", epoch=epoch, view=view, budget=1e9, subscriptions=SUBSCRIPTIONS)


def open_random_experiment(rng):
    """Apply a sequence of random edits, and return the source of the resulting experiment."""
    call_operation("run.open_settings", settings={"data": rng.choice(["xor", "and", "full_adder"])})
    if rng.random() < 0.6:
        call_operation(
            "tables.use_table", text=rng.choice(TABLES), overrides={}, keep_settings=rng.random() < 0.3
        )
    for key in ["hidden", *rng.choices([*SETTING_TEXTS, *list(SETTING_TEXTS)[:4] * 3], k=6)]:
        send_request("run.change_settings", setting_texts={key: rng.choice(SETTING_TEXTS[key])})
    if rng.random() < 0.3:
        send_request("tables.use_table", text=rng.choice(TABLES), overrides={}, keep_settings=True)
    if rng.random() < 0.3:
        send_request("editing.remove_column", column=rng.randrange(4))
    send_request("run.change_settings", setting_texts={"max_epochs": "2"})
    if rng.random() < 0.3:
        get_subscribed_frame(0, cursor={"row_offset": 1, "phase": -1})
        send_request("run.set_weight", layer=1, unit=0, source=0, text="0.5")
    return call_operation("run.restart_with_settings", values={})["setup"]["source"]


@pytest.mark.parametrize("seed", range(25))
def test_random_settings_give_a_result_or_an_input_error(seed):
    rng = random.Random(seed)
    source = open_random_experiment(rng)
    for cursor in (
        {"row_offset": 0, "phase": 1},
        {"row_offset": -1, "phase": -1},
        {"row_offset": 1, "step": 3, "chain": "1.0.0"},
    ):
        get_subscribed_frame(rng.randrange(3), cursor=cursor, selected=rng.choice(["1.0", "1.0.0", "2.0"]))
    weights = get_subscribed_frame(3)["weights"]
    send_request("inspection.get_weight_history", unit=[1, 0])
    for op in (
        "exports.export_history",
        "exports.describe_history",
        "multirun.get_defaults",
        "diagnosis.is_stalled",
    ):
        call_operation(op)
    if program := send_request("code.get_program", is_complete=True).get("ok"):
        with np.errstate(all="ignore"):
            exec(program, {})
    exec(call_operation("exports.export_python"), namespace := {})
    assert namespace["run"].weights == weights
    with suppress(xorcore.InputError):
        namespace["run"].answer(namespace["run"].data["inputs"][:1])
        namespace["run"]._repr_html_()
        namespace["run"].explain()
    run_job_slices("diagnosis.start_diagnosis")
    run_job_slices("multirun.start_multirun", source=source, seed=1, runs=2)
    run_job_slices(
        "homework.export_file", name="moodle.xml", students="ann", from_page=True, seed="1", delta="minus"
    )

    values = get_session().experiment.values
    for stored in (source, {"file": call_operation("exports.export_experiment")}):
        call_operation("run.open_experiment", source=stored)
        assert get_session().experiment.values == values
        assert get_subscribed_frame(3)["weights"] == weights

    slice_axes = rng.choice([None, "path", "1.0.0,1.0.1"])
    report = run_job_slices(
        "surface.compute_surface",
        200,
        slice_axes=slice_axes,
        pinned_runs=[call_operation("surface.pin_run")],
        playing=True,
    )
    if report and (surface := report["surface"]):
        call_operation("surface.get_point", view=surface["view"])
        send_request("surface.restart_at_point", view=surface["view"], position=[0.5, -0.5])
        send_request("surface.restrict_to_pair", view=surface["view"])
        get_subscribed_frame(1)


@pytest.mark.parametrize("seed", range(15))
def test_random_experiments_round_trip_as_lesson_stages(seed):
    rng, document, expected_values = random.Random(seed), call_operation("authoring.create_draft"), []
    for stage in range(3):
        open_random_experiment(rng)
        expected_values.append(get_session().experiment.values)
        document = call_operation("authoring.set_stage_start", document=document)
        get_subscribed_frame(3)
        call_operation("authoring.review_draft", document=document, stage=stage)
    for stage, values in enumerate(expected_values):
        call_operation("authoring.open_stage_start", document=document, stage=stage)
        assert get_session().experiment.values == values
