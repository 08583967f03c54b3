"""The error surface matches the engine's errors, and reports how far a path is from its plane."""

import numpy as np
import pytest

import xorcore
from tests.rpc_client import call_operation, get_frame, get_session, open_link, run_job, send_request
from xorcore.errors import InputError
from xorcore.experiment import Experiment
from xorcore.experiment.serialization import from_json, from_link, to_json, to_link
from xorcore.experiment.weights import flatten_weights
from xorcore.teaching.surface.planes import (
    compute_explained_variance,
    fit_principal_plane,
    make_axis_aligned_plane,
)
from xorcore.teaching.surface.trajectories import Trajectory

XOR = "example=xor&max_epochs=150&learning_rate=5"
PAIR = "1.0.0,2.0.1"


def compute_surface(**request):
    job, surface = call_operation("surface.compute_surface", **request), None
    while True:
        latest = call_operation("jobs.advance_job", job=job, budget=50)
        surface = latest["report"]["surface"] or surface
        if latest["done"]:
            return surface


def train_and_compute_surface(link, **request):
    open_link(link)
    get_frame(10**6)
    return compute_surface(**request)


def compute_error(weights):
    return xorcore.train(hidden=[2], weights=weights, max_epochs=0).error


def test_each_grid_value_is_the_error_at_those_weights():
    surface = train_and_compute_surface(XOR, slice_axes=PAIR)
    (left, right), (bottom, top) = surface["window"]
    weights = xorcore.Run(get_session().history).weights
    assert len(surface["errors"]) == 64 * 64
    assert right - left == top - bottom
    for row, column in [(0, 0), (0, 63), (63, 0), (20, 41)]:
        weights[0][0][0], weights[1][0][1] = (
            left + column * (right - left) / 63,
            top - row * (top - bottom) / 63,
        )
        assert surface["errors"][64 * row + column] == pytest.approx(compute_error(weights), rel=1e-12)


@pytest.mark.parametrize("slice_axes", [PAIR, "path"])
def test_a_path_off_the_plane_keeps_its_own_error(slice_axes):
    (path,) = train_and_compute_surface(XOR, slice_axes=slice_axes)["paths"]
    assert not path["is_on_slice"]
    assert 0 < path["explained_variance"] < 1
    assert path["errors"][0] == get_session().history.errors[0] != path["slice_errors"][0]
    assert path["errors"][-1] == pytest.approx(path["slice_errors"][-1], rel=1e-12)


def test_the_principal_plane_maximizes_explained_variance():
    random = np.sin(np.arange(1.0, 301) ** 2).reshape(6, 50)
    path = Trajectory(list(range(50)), random.cumsum(axis=1))
    fallback_plane = make_axis_aligned_plane(path.end, [0, 1])
    best = fit_principal_plane([path], fallback_plane)
    assert np.allclose(best.axes.T @ best.axes, np.eye(2))
    others = [
        fallback_plane._replace(axes=np.linalg.qr(best.axes + 0.1 * random[:, n : n + 2])[0])
        for n in range(40)
    ]
    assert max(
        compute_explained_variance(other, path) for other in [fallback_plane, *others]
    ) < compute_explained_variance(best, path)
    diagonal = Trajectory([0, 1], np.array([[0.0, 1], [0, 1], [0, 1], [0, 1]]))
    fallback_plane = make_axis_aligned_plane(diagonal.end, [0, 1])
    assert compute_explained_variance(fallback_plane, diagonal) == pytest.approx(0.5)
    assert fit_principal_plane([diagonal], fallback_plane).contains(diagonal.weights)


@pytest.mark.parametrize(
    "link_settings",
    ["momentum=0.5", "l2=0.01", "optimizer=adam", "optimizer=rprop", "optimizer=levenberg_marquardt&l2=0.01"],
)
def test_moving_only_two_weights_puts_the_path_on_the_same_surface(link_settings):
    before = train_and_compute_surface(f"example=xor&max_epochs=20&{link_settings}", slice_axes=PAIR)
    call_operation("surface.restrict_to_pair", view=before["view"])
    get_frame(10**6)
    after = compute_surface()
    (path,) = after["paths"]
    assert after["pair"] == PAIR.split(",")
    assert after["moves_only_pair"]
    assert not before["moves_only_pair"]
    assert path["is_on_slice"]
    assert path["explained_variance"] == pytest.approx(1)
    assert path["errors"] == path["slice_errors"]
    assert path["positions"][0] == before["paths"][0]["positions"][0] != path["positions"][-1]
    assert after["window"] != before["window"] or after["errors"] == before["errors"]


def test_the_arrow_is_the_update_that_training_makes():
    open_link("example=xor&batch_size=all&momentum=0.9")
    get_frame(6)
    view = compute_surface(slice_axes=PAIR)["view"]
    current, following = (
        get_frame(n, {"surface.get_point": {"view": view}})["subscriptions"]["surface.get_point"]["ok"]
        for n in (5, 6)
    )
    assert np.add(current["position"], current["update"]).tolist() == following["position"]
    assert following["is_on_slice"]
    assert not current["is_on_slice"]


@pytest.mark.parametrize("slice_axes", [PAIR, "path"])
def test_restarting_at_a_point_starts_there_and_keeps_the_surface(slice_axes):
    before = train_and_compute_surface(XOR, slice_axes=slice_axes)
    position = [before["window"][0][0] + 1, before["window"][1][1] - 1]
    assert (
        "locked"
        in send_request(
            "surface.restart_at_point", view=before["view"], position=position, locks=["weights"]
        )["error"]
    )
    call_operation("surface.restart_at_point", view=before["view"], position=position)
    after = compute_surface(slice_axes=slice_axes)
    assert after["point"]["position"] == pytest.approx(position)
    assert after["errors"] == before["errors"]
    open_link("example=and")
    assert (
        "has changed"
        in send_request("surface.restart_at_point", view=after["view"], position=position)["error"]
    )
    assert call_operation("surface.get_point", view=after["view"]) is None


def test_a_pinned_run_is_retrained_from_its_source_and_shown_only_on_its_own_surface():
    train_and_compute_surface(XOR + "&momentum=0.5")
    pinned_runs = [call_operation("surface.pin_run")]
    current_path, pinned_path = train_and_compute_surface(
        "example=xor&max_epochs=30&optimizer=adam&learning_rate=0.1", pinned_runs=pinned_runs
    )["paths"]
    assert (current_path["label"], pinned_path["label"]) == (
        "Adam, η = 0.1",
        "gradient descent, η = 5, α = 0.5",
    )
    get_session().pinned_trajectories.clear()
    assert compute_surface(pinned_runs=pinned_runs)["paths"] == [current_path, pinned_path]
    assert (
        len(train_and_compute_surface("example=xor&data=and&max_epochs=1", pinned_runs=pinned_runs)["paths"])
        == 1
    )


@pytest.mark.parametrize(
    "link",
    [
        "example=goodfellow",
        "data=and&hidden=none&output_activation=step",
        "hidden=2&activation=step&output_activation=step",
        "example=xor&slope=unipolar&loss=cross_entropy&shuffle=true&test_share=0.25&max_epochs=9",
        "example=no-biases&max_epochs=1",
        "example=xor&learning_rate=1000&activation=relu&output_activation=linear&max_epochs=50",
        "data=and&hidden=none&bias=none&max_epochs=5",
        "example=xor&learning_rate=0&max_epochs=300",
    ],
)
def test_edge_case_runs_have_a_surface(link):
    surface = train_and_compute_surface(link, slice_axes="9.9.9,1.0.0")
    assert len(surface["errors"]) == 4096
    assert surface["point"]


def test_a_large_table_gives_a_coarse_grid_first_in_short_slices():
    open_link("data=circle&points=600&hidden=4")
    job, reports = call_operation("surface.compute_surface", playing=True), []
    while not reports or reports[-1]["progress"] < 1:
        reports.append(call_operation("jobs.advance_job", job=job, budget=0)["report"])
    reports.append(run_job(job))
    assert [len(report["surface"]["errors"]) for report in reports if report["surface"]] == [64, 1024]
    assert max(np.diff([report["progress"] for report in reports])) < 0.06


def test_move_only_is_serialized_applied_reset_and_validated():
    experiment = Experiment.from_settings({"hidden": [2], "move_only": "1.2.1, 2.1.3", "max_epochs": 3})
    for copy in (from_link(to_link(experiment)), from_json(to_json(experiment))):
        assert copy.experiment.values["move_only"] == [[1, 2, 1], [2, 1, 3]]
    run = xorcore.train(**experiment.explicit_settings)
    assert np.flatnonzero(flatten_weights(run.weights) != experiment.init_state().weights).tolist() == [1, 8]
    for edits in ({"hidden": [3]}, {"bias": "none"}, {"bias": "frozen"}):
        assert experiment.apply_edits(edits).values["move_only"] == []
    for invalid_value, message in [
        ("3.1.1", "no weight 3.1.1"),
        ("1.1", "layer.unit.input"),
        ([[0, 1, 1]], "from 1"),
    ]:
        with pytest.raises(InputError, match=message):
            experiment.apply_edits({"move_only": invalid_value})


@pytest.mark.host_only
def test_the_arithmetic_updates_only_the_weights_that_move():
    assert (
        str(xorcore.train(hidden=[2], move_only="1.2.1, 2.1.3", max_epochs=3).explain()).count("Update the")
        == 2
    )


def test_the_diagnosis_reports_frozen_weights():
    diagnosis = xorcore.train(example="xor", move_only="1.1.1,1.1.2", max_epochs=1000).diagnosis
    assert diagnosis.findings[0].title == "The other weights are frozen"
    assert "move_only" in diagnosis.fix
    assert diagnosis.fix_text.startswith("Train every weight")
