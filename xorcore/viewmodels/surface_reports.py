"""The error surface as plain data: its grid, each run's projected path, and the current point."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import NamedTuple, TypedDict

import numpy as np

from ..engine.execution import epochs
from ..engine.losses import LOSSES
from ..experiment import Experiment
from ..tasks import run_to_completion
from ..teaching.elements import get_weight_indices, list_trainable_elements
from ..teaching.surface.error_grid import (
    ErrorTask,
    estimate_cost,
    evaluate_plane,
    evaluate_weights,
    make_grid_coordinates,
)
from ..teaching.surface.pinned_runs import MAX_PINNED_RUNS, describe_differences
from ..teaching.surface.planes import Plane, compute_explained_variance
from ..teaching.surface.trajectories import Trajectory
from ..teaching.surface.viewport import SurfaceViewport
from .snapshot import RunSnapshot


@dataclass(frozen=True)
class SurfacePath:
    pinned_text: str | None  # This is the pinned run as the request gave it, or None for the current run.
    label: str  # It lists the settings that distinguish this run from the others.
    epochs: list[int]
    positions: list[list[float]]
    errors: list[float]  # These are the run's actual errors.
    slice_errors: list[float]  # These are the slice's errors along the projected path.
    explained_variance: float | None  # This is the fraction of the path's variance that lies in the plane.
    is_on_slice: bool


@dataclass(frozen=True)
class SurfacePoint:
    view: int
    epoch: int
    position: list[float]
    error: float
    slice_error: float
    is_on_slice: bool
    update: list[float] | None  # This is the next update's component along each axis.


@dataclass(frozen=True)
class Surface:
    view: int  # This id identifies the viewport in later requests.
    pair: list[str] | None
    moves_only_pair: bool
    is_slice: bool  # This is true if the network has more than two weights.
    lowers_error: bool  # This is false if training minimises another loss, or uses regularisation.
    update_rows: int | None  # This is the batch size, or None for full-batch gradient descent.
    can_pin_run: bool
    window: list[list[float]]
    errors: list[float]  # This is a square grid, row by row from the top left.
    paths: list[SurfacePath]  # The current run comes first.
    point: SurfacePoint | None


class SurfaceReport(TypedDict):
    progress: float
    surface: Surface | None  # Each grid is sent only once.


class PlottedRun(NamedTuple):
    pinned_text: str | None
    experiment: Experiment
    trajectory: Trajectory


# It holds the completed fraction, and the finest surface so far.
SurfaceProgress = tuple[float, Surface | None]


def describe_surface(
    runs: list[PlottedRun],
    viewport_id: int,
    viewport: SurfaceViewport,
    sizes: list[int],
    get_point: Callable[[], SurfacePoint | None],
) -> Generator[SurfaceProgress, None, SurfaceProgress]:
    """Compute a surface in `viewport` for each of the grid `sizes`, yielding progress, and return the last.

    The first of `runs` is the current run. `get_point` is called as each surface is completed.
    """
    experiment, config = runs[0].experiment, runs[0].experiment.config
    total_cost = estimate_cost(
        config, sum(size**2 for size in sizes) + 2 * sum(len(run.trajectory.epochs) for run in runs)
    )
    completed_cost, surface = 0, None

    def track_progress(task: ErrorTask) -> Generator[SurfaceProgress, None, list[float]]:
        nonlocal completed_cost
        while True:
            try:
                completed_cost += next(task)
            except StopIteration as stop:
                return list(stop.value.tolist())
            yield completed_cost / total_cost, surface

    paths = []
    for (text, _, trajectory), label in zip(
        runs, describe_differences([run.experiment for run in runs]), strict=True
    ):
        coordinates = viewport.plane.project(trajectory.weights)
        errors = yield from track_progress(evaluate_weights(config, trajectory.weights))
        slice_errors = yield from track_progress(evaluate_plane(config, viewport.plane, coordinates))
        explained_variance, is_on_slice = (
            compute_explained_variance(viewport.plane, trajectory),
            viewport.plane.contains(trajectory.weights),
        )
        paths.append(
            SurfacePath(
                text,
                label,
                trajectory.epochs,
                coordinates.T.tolist(),
                errors,
                slice_errors,
                explained_variance,
                is_on_slice,
            )
        )
    template = Surface(
        view=viewport_id,
        pair=viewport.pair,
        moves_only_pair=sorted(viewport.pair or [""]) == sorted(list_trainable_elements(experiment)),
        is_slice=len(get_weight_indices(experiment)) > 2,
        lowers_error=config.loss is LOSSES["squared"] and not config.penalties,
        update_rows=config.batch_size if config.batch_size < len(config.inputs) else None,
        can_pin_run=len(runs) <= MAX_PINNED_RUNS,
        window=viewport.window.tolist(),
        errors=[],
        paths=paths,
        point=None,
    )
    for size in sizes:
        errors = yield from track_progress(
            evaluate_plane(config, viewport.plane, make_grid_coordinates(viewport.window, size))
        )
        surface = replace(template, errors=errors, point=get_point())
    return 1.0, surface


def describe_point(snapshot: RunSnapshot, viewport_id: int, plane: Plane) -> SurfacePoint:
    config, state = snapshot.experiment.config, snapshot.state
    coordinates = plane.project(state.weights)
    stacked_weights = np.concatenate([state.weights, plane.to_weights(coordinates)], axis=1)
    error, slice_error = run_to_completion(evaluate_weights(config, stacked_weights)).tolist()
    update = None
    if not snapshot.is_end:
        batch = epochs.get_ordered_rows(config, state, slice(state.row, state.row + config.batch_size))
        weight_change = epochs.compute_next_update(config, state, *batch).optimizer_state["update"]
        update = (
            (plane.axes.T @ weight_change)[:, 0].tolist() if np.abs(weight_change).max() < 1e100 else None
        )
    return SurfacePoint(
        viewport_id,
        state.epoch,
        coordinates[:, 0].tolist(),
        error,
        slice_error,
        plane.contains(state.weights),
        update,
    )
