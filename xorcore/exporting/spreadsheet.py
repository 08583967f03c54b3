"""Export a run's history as CSV: one row per epoch, with the weights at the checkpoints."""

import csv
import io
import re
from itertools import pairwise
from math import ceil

from ..engine.training_state import TrainingState
from ..experiment import Experiment
from ..experiment.weights import to_nested_weights
from ..formatting import format_count
from ..history import History

MAX_WEIGHTS_WRITTEN, MAX_WEIGHT_CELLS = 200_000, 10_000_000  # The second includes empty cells.


def escape_formula(text: str) -> str:
    """Return `text` with an apostrophe wherever a spreadsheet could start a formula.

    That includes the position after a semicolon, which some spreadsheets treat as a cell separator.
    """
    return re.sub(r'^(?=[-=+@])|(?<=;)(?=[\s"]*[-=+@])', "'", text)


def compute_weight_stride(history: History) -> int | None:
    """Return the number of epochs between rows that have weights, or None if their columns do not fit."""
    weight_count = history.config.network.weight_count
    if weight_count * len(history.errors) > MAX_WEIGHT_CELLS:
        return None
    return history.checkpoint_interval * ceil(weight_count * len(history.checkpoints) / MAX_WEIGHTS_WRITTEN)


def get_weight_headers(experiment: Experiment) -> list[str]:
    names, headers = experiment.unit_names, []
    for sources, units in pairwise(names):
        for unit in units:
            headers += [*(f"weight {source} → {unit}" for source in sources), f"bias of {unit}"]
    return [escape_formula(header) for header in headers]


def list_weights(history: History, state: TrainingState) -> list[float]:
    layers = to_nested_weights(history.config.network, state.weights)
    return [weight for layer in layers for unit in layer for weight in unit]


def to_csv(history: History) -> str:
    curves = {"E": history.errors, "test E": history.test_errors}
    columns = {name: curve.tolist() for name, curve in curves.items() if curve is not None}
    stride = compute_weight_stride(history)
    headers = get_weight_headers(history.experiment) if stride else []
    states = (
        [*history.checkpoints[:: stride // history.checkpoint_interval], history.latest] if stride else []
    )
    weights = {state.epoch: list_weights(history, state) for state in states}
    blank = [""] * len(headers)

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["epoch", *columns, *headers])
    for epoch, errors in enumerate(zip(*columns.values(), strict=True)):
        writer.writerow([epoch, *errors, *weights.get(epoch, blank)])
    return text.getvalue()


def describe_csv(history: History) -> str:
    """Return a sentence that says what `to_csv(history)` contains."""
    last_epoch, stride = history.latest.epoch, compute_weight_stride(history)
    columns = "E" if history.test_errors is None else "E and the test error"
    weights = format_count(history.config.network.weight_count, "weight")
    if last_epoch == 0:
        return f"Only epoch 0 so far: {columns}, and all {weights}."
    if stride is None:
        return (
            f"{columns} at every epoch from 0 to {last_epoch:,}. "
            f"There is no room for {weights} beside so many epochs."
        )
    if stride == 1:
        return f"{columns} at every epoch from 0 to {last_epoch:,}, and all {weights} at each."
    return (
        f"{columns} at every epoch from 0 to {last_epoch:,}, "
        f"and all {weights} every {stride:,} epochs and at the last."
    )
