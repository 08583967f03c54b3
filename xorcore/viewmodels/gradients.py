"""Each layer's gradient size and activation spread, over the run and at the displayed epoch."""

from typing import TypedDict

from ..teaching.gradients import (
    LayerRecord,
    compute_layer_statistics,
    compute_statistics_by_epoch,
    get_layer_names,
    get_sampled_rows,
    to_layer_records,
)
from .frames import to_log_scale
from .snapshot import RunSnapshot


class LayerReport(TypedDict):
    names: list[str]
    epochs: list[int]
    # `gradients` and `spreads` are indexed by layer, then epoch, and scaled as 1000·log₁₀.
    gradients: list[list[int]]
    spreads: list[list[int]]
    current: list[LayerRecord]
    ratio: float | None  # This is the output layer's current gradient divided by the first hidden layer's.
    sampled_rows: int | None  # It is None if the whole training set was measured.


def describe_layers(snapshot: RunSnapshot) -> LayerReport:
    experiment = snapshot.experiment
    epochs, statistics = compute_statistics_by_epoch(snapshot.history)
    current_records = to_layer_records(
        [snapshot.state.epoch], compute_layer_statistics(experiment, snapshot.state.weights)
    )
    first_gradient, last_gradient, row_count = (
        current_records[0]["gradient"],
        current_records[-1]["gradient"],
        len(get_sampled_rows(experiment)),
    )
    return {
        "names": get_layer_names(experiment),
        "epochs": epochs,
        "gradients": to_log_scale(statistics.gradient),
        "spreads": to_log_scale(statistics.spread),
        "current": current_records,
        "ratio": last_gradient / first_gradient
        if len(current_records) > 1 and min(first_gradient, last_gradient) > 1e-100
        else None,
        "sampled_rows": row_count if row_count < len(experiment.config.inputs) else None,
    }
