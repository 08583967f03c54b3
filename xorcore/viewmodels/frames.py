"""A frame: one point in a run, as the plain data that the first screen's charts draw."""

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from ..engine.addresses import UnitAddress, parse_element_id
from ..engine.arrays import Array
from ..engine.network import forward
from ..engine.training_state import TrainingState
from ..experiment.weights import to_nested_weights
from ..formatting import format_loss
from ..history import History
from ..teaching.scores import describe_scores, find_correct_rows
from ..teaching.steps.update import DeltaSign
from ..teaching.verdict import Severity, compute_displayed_error, compute_verdict
from .activation_maps import (
    InputPlaneView,
    ScalarField,
    compute_previous_boundary,
    describe_plane,
    normalize_activations,
    to_int_list,
)
from .curves import UnitCurve, describe_unit_curve
from .point import choose_default_axes, read_point
from .positions import EpochCursor
from .snapshot import RunSnapshot
from .updates import UpdateView, describe_update

TABLE_PAGE_SIZE, CURVE_POINTS = 64, 240


class FrameOptions(TypedDict, total=False):
    """The user's choices of what each frame shows."""

    row: int  # The diagram shows this row of the table, unless there are `input_texts`.
    input_texts: Sequence[str]  # These are the inputs as the user typed them.
    first_row: int  # This is the first row of the table's visible page.
    axes: Sequence[int]  # These are the two inputs on the plane's axes.
    output: int  # The plane shows this output unit.
    cursor: EpochCursor  # It selects a point in the next epoch, instead of the end of this one.
    delta: DeltaSign
    selected: str | None  # This is the id of the selected unit or weight.


class ErrorCurve(TypedDict):
    """The error by epoch. The values are 1000·log₁₀ E."""

    epochs: list[int]
    low: list[int]
    high: list[int]
    test: list[int] | None


class VerdictView(TypedDict):
    outcome: str
    message: str


class Reply(TypedDict, total=False):
    """The outcome of an operation: either its result or the message of an `InputError`."""

    ok: Any
    error: str


class Frame(TypedDict):
    epoch: int
    at: int  # A link uses this epoch to reopen the run here.
    latest_epoch: int  # This is the last epoch trained so far.
    error: float
    error_text: str
    verdict: VerdictView | None  # It is present only at the run's last epoch.
    end_severity: Severity | None  # It is present at every epoch once the run has ended.
    hyperparameters: dict[str, float]
    weights: list[list[list[float]]]  # Each unit of each layer has its incoming weights, then its bias.
    row: int
    point: list[float]  # These are the inputs that the diagram shows.
    input_errors: list[str | None]  # There is an error message, or None, for each typed input.
    activations: list[list[float]]  # These are for `point`, by layer, starting with the inputs.
    normalized: list[list[int]]  # These are `activations` on the colour scale.
    prediction: list[float]  # This is the output for `point`, in the targets' units.
    first_row: int
    outputs: list[list[float]]  # These cover one page of the table.
    is_correct: list[bool]
    scores: str
    plane: InputPlaneView
    previous_boundary: ScalarField | None  # This is a perceptron's decision boundary before the update.
    curve: ErrorCurve
    update: UpdateView | None  # It is present only at a point within an epoch.
    unit_curve: UnitCurve | None
    subscriptions: dict[str, Reply]


def describe_frame(snapshot: RunSnapshot, options: FrameOptions) -> Frame:
    history, state, problem = snapshot.history, snapshot.state, snapshot.experiment.problem
    position = snapshot.position
    row = options.get("row", position.worked.row if position else problem.sample_row)
    first_row = options.get("first_row", row - row % TABLE_PAGE_SIZE if position else 0)
    axes, output = list(options.get("axes") or choose_default_axes(problem)), options.get("output", 0)
    point, input_errors = read_point(problem, options.get("input_texts"), row)
    weighted_sums, activations = compute_forward_pass(snapshot, point)
    page = slice(first_row, first_row + TABLE_PAGE_SIZE)
    outputs = snapshot.outputs[page]
    # The plane depends only on the inputs that are not on its axes.
    slice_key = (axes, output, np.delete(point, axes[: len(point)]).tolist())
    final_verdict = compute_verdict(history) if history.has_ended else None
    has_scores = len(problem.inputs) > 16 or problem.test_share
    error = compute_displayed_error(history.config, state)
    return {
        "epoch": state.epoch,
        "at": snapshot.base_epoch if position and not position.is_default else snapshot.resume_epoch,
        "latest_epoch": history.latest.epoch,
        "error": error,
        "error_text": format_loss(error),
        "verdict": {"outcome": final_verdict.outcome, "message": final_verdict.message}
        if final_verdict and snapshot.is_end
        else None,
        "end_severity": final_verdict.severity if final_verdict else None,
        "hyperparameters": get_hyperparameters(state),
        "weights": to_nested_weights(snapshot.experiment.network, state.weights),
        "row": row,
        "point": point.tolist(),
        "input_errors": input_errors,
        "activations": [activation.tolist() for activation in activations],
        "normalized": normalize_activations(snapshot, activations),
        "prediction": np.nan_to_num(problem.unscale_outputs(activations[-1])).tolist(),
        "first_row": first_row,
        "outputs": problem.unscale_outputs(outputs).tolist(),
        "is_correct": find_correct_rows(problem, outputs, problem.targets[page]).tolist(),
        "scores": describe_scores(problem, snapshot.outputs) if has_scores else "",
        "plane": snapshot.get_cached(
            "plane", slice_key, lambda: describe_plane(snapshot, point, axes, output)
        ),
        "previous_boundary": compute_previous_boundary(snapshot, point, axes, output),
        "curve": describe_error_curve(history),
        "update": describe_update(position) if position else None,
        "unit_curve": describe_selected_curve(snapshot, weighted_sums, options.get("selected")),
        "subscriptions": {},
    }


def get_hyperparameters(state: TrainingState) -> dict[str, float]:
    """Return the values in `state` of the settings that can change during training."""
    learning_rate, momentum = state.hyperparameters
    return {"learning_rate": float(learning_rate), "momentum": float(momentum or 0)}


@np.errstate(all="ignore")
def compute_forward_pass(snapshot: RunSnapshot, point: Array) -> tuple[list[Array], list[Array]]:
    """Return each layer's weighted sums and activations for the inputs `point`, as 1-D arrays."""
    sums, activations = forward(snapshot.layers, snapshot.experiment.problem.transform_inputs(point[None]))
    return [values[0, :, 0] for values in sums], [np.nan_to_num(values[0, :, 0]) for values in activations]


def describe_selected_curve(
    snapshot: RunSnapshot, weighted_sums: list[Array], element: str | None
) -> UnitCurve | None:
    """Return the activation curve of the unit with the id `element`.

    The result is None if `element` is a weight, an input, or a unit that this network does not have.
    """
    address = parse_element_id(element) if element else None
    if not isinstance(address, UnitAddress):
        return None
    layer, unit = address
    if not 0 < layer <= len(weighted_sums) or unit >= len(weighted_sums[layer - 1]):
        return None
    return describe_unit_curve(snapshot.layers[layer - 1].activation, weighted_sums[layer - 1], unit)


def describe_error_curve(history: History) -> ErrorCurve:
    """Return the error by epoch. A long run gives each bucket's minimum and maximum, to preserve spikes."""
    errors, test_errors = history.errors, history.test_errors
    bucket_size = 1 << (len(errors) // CURVE_POINTS).bit_length()
    starts = np.concatenate([[0], np.arange(1, len(errors), bucket_size)])
    ends = np.append(starts[1:], len(errors)) - 1
    return {
        "epochs": ends.tolist(),
        "low": to_log_scale(np.minimum.reduceat(errors, starts)),
        "high": to_log_scale(np.maximum.reduceat(errors, starts)),
        "test": None if test_errors is None else to_log_scale(test_errors[ends]),
    }


def to_log_scale(errors: Array) -> Any:
    """Return 1000·log₁₀ of `errors` as integers, which serialise to JSON several times faster than floats."""
    return to_int_list((1000 * np.log10(np.maximum(errors, 1e-12))).round())
