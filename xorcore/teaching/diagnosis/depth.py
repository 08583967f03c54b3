"""Detection of vanishing gradients, which occur only in a deep network."""

import numpy as np

from ...formatting import join_with_and
from ..gradients import compute_layer_statistics
from .context import (
    CandidateCause,
    DiagnosisContext,
    Edits,
    EvidenceLevel,
    add_seed_restarts,
    list_unit_indices,
)
from .messages import format_compact
from .report import Finding
from .units import DEFAULT_INITIALIZATION, LARGE_WEIGHT, are_outputs_constant

VANISHING_RATIO = 0.05  # The first layer's gradient, as a fraction of the output layer's.


def detect_vanishing_gradient(context: DiagnosisContext) -> CandidateCause | None:
    experiment, hidden = context.experiment, context.experiment.values["hidden"]
    # Large initial weights cause saturation instead.
    if len(hidden) < 2 or np.abs(context.initial_state.weights).max() > LARGE_WEIGHT:
        return None
    initial, current = compute_layer_statistics(
        experiment, np.hstack([context.initial_state.weights, context.state.weights])
    ).gradient.T
    # A gradient of exactly 0 has another cause: zero weights or dead units.
    if not (
        0 < initial[0] < 2 * VANISHING_RATIO * initial[-1] and 0 < current[0] < VANISHING_RATIO * current[-1]
    ):
        return None
    gradients_text = join_with_and([format_compact(float(f"{size:.2g}")) for size in current[::-1]])
    ratio, initial_ratio = (
        format_compact(float(f"{gradients[-1] / gradients[0]:.2g}")) for gradients in (current, initial)
    )
    finding = Finding(
        "vanishing_gradient",
        "Backpropagation multiplies the error at each layer by weights and a derivative. "
        "Here that shrinks it, so the first layers hardly learn.",
        f"From the output back, the layers' gradients are {gradients_text}. "
        f"The first hidden layer's is {ratio} times smaller than the output's, "
        f"and initially it was {initial_ratio} times smaller.",
        units=list_unit_indices(1, np.ones(hidden[0])),
    )
    # Steeper activations or larger weights bring each layer's factor near 1. Fewer layers give fewer factors.
    remedies: list[Edits] = add_seed_restarts(
        experiment, DEFAULT_INITIALIZATION | {"activation": "tanh", "init": "xavier"}
    )
    remedies += [DEFAULT_INITIALIZATION | {"init_range": init_range} for init_range in (2.0, 3.0, 4.0)]
    remedies += add_seed_restarts(experiment, DEFAULT_INITIALIZATION | {"init_range": 3.0})
    remedies += add_seed_restarts(experiment, {"hidden": [max(4, *hidden)]})
    return CandidateCause(
        finding, remedies, EvidenceLevel.MODERATE if are_outputs_constant(context) else EvidenceLevel.WEAK
    )
