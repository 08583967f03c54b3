"""Operations for the Surface panel. A job computes the error surface, and each frame fetches its point."""

from collections.abc import Generator, Sequence

import numpy as np

from ..engine.addresses import WeightAddress
from ..engine.execution.cost_model import SLICE_BUDGET, estimate_update_cost
from ..errors import InputError
from ..experiment import Experiment
from ..experiment.weights import to_nested_weights
from ..history import History
from ..tasks import Task, yield_progress
from ..teaching.elements import get_weight_indices
from ..teaching.surface.error_grid import estimate_cost, get_grid_sizes
from ..teaching.surface.pinned_runs import (
    MAX_PINNED_RUNS,
    compute_surface_checksum,
    parse_pinned_run,
    serialize_pinned_run,
)
from ..teaching.surface.trajectories import Trajectory, sample_trajectory
from ..teaching.surface.viewport import SurfaceViewport, choose_viewport
from ..viewmodels.surface_reports import (
    PlottedRun,
    SurfacePoint,
    SurfaceProgress,
    SurfaceReport,
    describe_point,
    describe_surface,
)
from .registry import operation
from .run import restart_run
from .session import Job, RunChange, Session

MAX_VIEWPORTS = 8
REPLAY_SECONDS = 0.004


@operation
def compute_surface(
    session: Session, slice_axes: str | None = None, pinned_runs: Sequence[str] = (), playing: bool = False
) -> Job[SurfaceReport]:
    """Start a job that computes the error surface, with the paths of the current run and `pinned_runs`.

    `slice_axes` is "path", or two weight ids such as "1.0.0,1.0.1". If `playing` is true, the grid is
    coarser.
    """
    experiment, last_sent = session.experiment, None
    if len(get_weight_indices(experiment)) < 2:
        raise InputError("A surface needs two weights, and this network has one.")
    current_run = PlottedRun(None, experiment, sample_trajectory(session.history))

    def run_steps() -> Generator[SurfaceProgress, None, SurfaceProgress]:
        runs = [
            current_run,
            *(yield from yield_progress((0.0, None), load_pinned_runs(experiment, pinned_runs, session))),
        ]
        viewport_id, previous = (
            next(session.id_counter),
            next(reversed(session.surface_viewports.values()), None),
        )
        viewport = choose_viewport(experiment, [run.trajectory for run in runs], slice_axes, previous)
        session.surface_viewports = dict(
            [*session.surface_viewports.items(), (viewport_id, viewport)][-MAX_VIEWPORTS:]
        )
        sizes = get_grid_sizes(experiment.config)[: 2 if playing else None]
        return (
            yield from describe_surface(
                runs, viewport_id, viewport, sizes, lambda: get_point(session, viewport_id, True)
            )
        )

    def build_report(latest: SurfaceProgress) -> SurfaceReport:
        nonlocal last_sent
        progress, surface = latest
        is_new, last_sent = surface is not last_sent, surface
        return {"progress": progress, "surface": surface if is_new else None}

    return Job(run_steps(), build_report)


def load_pinned_runs(base: Experiment, texts: Sequence[str], session: Session) -> Task[list[PlottedRun]]:
    """Return the pinned runs in `texts` that share the error surface of the experiment `base`.

    A run that is not cached, such as one from a link, is trained again.
    """
    runs: list[PlottedRun] = []
    for text in dict.fromkeys(texts):
        try:
            saved = parse_pinned_run(text, base)
        except InputError as error:
            raise InputError(t"A kept run cannot be drawn. {error}") from None
        if saved is None or len(runs) == MAX_PINNED_RUNS:
            continue
        trajectory = session.pinned_trajectories.get(text)
        if trajectory is None:
            history = History(saved.experiment)
            while history.seek(saved.epoch, REPLAY_SECONDS).epoch < saved.epoch and not history.has_ended:
                yield
            trajectory = sample_trajectory(history)
        cache_trajectory(text, trajectory, session)
        runs.append(PlottedRun(text, saved.experiment, trajectory))
    return runs


def cache_trajectory(text: str, trajectory: Trajectory, session: Session) -> None:
    others = [(other, cached) for other, cached in session.pinned_trajectories.items() if other != text]
    session.pinned_trajectories = dict([*others[-2 * MAX_PINNED_RUNS :], (text, trajectory)])


def find_viewport(viewport_id: int, session: Session) -> SurfaceViewport | None:
    """Return the viewport with `viewport_id`, or None if it belongs to another table or network.

    That happens when the request was queued behind a change of experiment.
    """
    viewport = session.surface_viewports.get(viewport_id)
    return (
        viewport if viewport and viewport.checksum == compute_surface_checksum(session.experiment) else None
    )


@operation
def get_point(session: Session, view: int, playing: bool = False) -> SurfacePoint | None:
    """Return the displayed weights' position in the viewport with the id `view`.

    The result is None if that viewport is stale, or if the run is `playing` and the cost would drop frames.
    """
    snapshot, config = session.snapshot, session.experiment.config
    is_costly = max(estimate_cost(config), estimate_update_cost(config)) > SLICE_BUDGET
    if (playing and is_costly) or not (viewport := find_viewport(view, session)):
        return None
    return snapshot.get_cached("surface", view, lambda: describe_point(snapshot, view, viewport.plane))


def require_viewport(viewport_id: int, session: Session) -> SurfaceViewport:
    if viewport := find_viewport(viewport_id, session):
        return viewport
    raise InputError("The experiment has changed since that surface was drawn.")


@operation
def restart_at_point(session: Session, view: int, position: list[float]) -> RunChange:
    weights = require_viewport(view, session).plane.to_weights(np.array(position, dtype=float)[:, None])
    return restart_run(session.snapshot, {"weights": to_nested_weights(session.experiment.network, weights)})


@operation
def restrict_to_pair(session: Session, view: int) -> RunChange:
    """Restart so that only the two weights on the axes of the viewport `view` are trained.

    They keep their initial values, and the others are fixed at the slice's values, so the surface is
    unchanged.
    """
    viewport, initial_weights = require_viewport(view, session), session.history.checkpoints[0].weights
    edits: dict[str, object] = {
        "move_only": [WeightAddress.parse(weight_id).to_setting() for weight_id in viewport.pair or []]
    }
    if not viewport.plane.contains(initial_weights):
        edits["weights"] = to_nested_weights(
            session.experiment.network, viewport.plane.to_weights(viewport.plane.project(initial_weights))
        )
    return restart_run(session.snapshot, edits)


@operation
def pin_run(session: Session) -> str:
    """Return the run so far, serialised for the `pinned_runs` of `compute_surface`."""
    history = session.history
    cache_trajectory(
        text := serialize_pinned_run(history.experiment, history.latest.epoch),
        sample_trajectory(history),
        session,
    )
    return text
