"""Each weight's value over the run, for the Weights panel."""

from typing import TypedDict

import numpy as np

from ..engine.addresses import WeightAddress
from ..teaching.elements import get_weight_indices
from ..teaching.sampling import sample_states
from .snapshot import RunSnapshot

MAX_WEIGHT_LINES, MAX_WEIGHT_SAMPLES = 250, 6_000


class WeightHistory(TypedDict):
    has_all_weights: bool
    elements: list[str]
    epochs: list[int]
    values: list[list[float]]


def describe_weight_history(snapshot: RunSnapshot, unit: list[int]) -> WeightHistory:
    """Return each weight's value at sampled epochs.

    If there are more than MAX_WEIGHT_LINES weights, return only those into `unit`, which is [layer, index].
    """
    weight_indices = get_weight_indices(snapshot.experiment)
    shows_all_weights = snapshot.experiment.network.weight_count <= MAX_WEIGHT_LINES
    if not shows_all_weights:
        layer, unit_index = unit
        if WeightAddress(layer, unit_index, 0).format() not in weight_indices:
            layer, unit_index = 1, 0
        weight_indices = {
            name: index
            for name, index in weight_indices.items()
            if WeightAddress.parse(name)[:2] == (layer, unit_index)
        }
    sampled = sample_states(snapshot.history, min(160, max(32, MAX_WEIGHT_SAMPLES // len(weight_indices))))
    states = {state.epoch: state for state in [*sampled, snapshot.state, snapshot.history.latest]}
    epochs = sorted(states)
    values = np.concatenate([states[epoch].weights for epoch in epochs], axis=1)[
        list(weight_indices.values())
    ]
    return {
        "has_all_weights": shows_all_weights,
        "elements": list(weight_indices),
        "epochs": epochs,
        "values": values.round(4).tolist(),
    }
