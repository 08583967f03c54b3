"""The choice of the plane and the window that the error surface plot shows."""

from typing import NamedTuple

import numpy as np

from ...engine.arrays import Array
from ...experiment import Experiment
from ..elements import get_weight_indices, list_trainable_elements
from .pinned_runs import compute_surface_checksum
from .planes import Plane, choose_window, fit_principal_plane, make_axis_aligned_plane
from .trajectories import Trajectory


class SurfaceViewport(NamedTuple):
    """The region of weight space that a plot shows."""

    checksum: str
    pair: list[str] | None  # The two weights on the axes, or None for the path's principal plane.
    plane: Plane
    window: Array


def choose_viewport(
    experiment: Experiment, paths: list[Trajectory], axes_choice: str | None, previous: SurfaceViewport | None
) -> SurfaceViewport:
    """Return the viewport for `paths`, keeping `previous` where possible.

    `axes_choice` is "path" or two weight addresses separated by a comma. If it is not valid for this network,
    the axes are the only two trainable weights, or else the path's principal components.
    """
    weight_indices, checksum, end = (
        get_weight_indices(experiment),
        compute_surface_checksum(experiment),
        paths[0].end,
    )
    weight_ids = list(weight_indices)
    choices = (
        [] if axes_choice == "path" else [(axes_choice or "").split(","), list_trainable_elements(experiment)]
    )
    pair = next(
        (
            choice
            for choice in [*choices, weight_ids]
            if len(choice) == len({*choice} & weight_indices.keys()) == 2
        ),
        None,
    )
    plane = make_axis_aligned_plane(end, [weight_indices[weight_id] for weight_id in pair or weight_ids[:2]])
    previous = previous if previous and previous.checksum == checksum else None
    if not pair:
        # A run that was started by a click on the plot has no path yet, so the plane stays the same.
        if previous and not previous.pair and len(paths[0].epochs) == 1 and previous.plane.contains(end):
            plane = previous.plane
        elif best := fit_principal_plane(paths, plane):
            plane = best
        else:
            pair = weight_ids[:2]
    projections = plane.project(np.concatenate([path.weights for path in paths], axis=1))
    is_same_plane = previous and (previous.plane is plane or (pair and previous.pair == pair))
    bounds = choose_window(
        projections, plane.project(end)[:, 0], previous.window if previous and is_same_plane else None
    )
    return SurfaceViewport(checksum, pair, plane, bounds)
