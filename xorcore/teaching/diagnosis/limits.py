"""Detection of what limits a run whose units look healthy: its settings, capacity or initialisation."""

import numpy as np

from ...engine.stopping import Outcome
from ...experiment import Experiment
from ...formatting import format_count, join_with_and
from ..scores import is_classification
from .context import CandidateCause, DiagnosisContext, EvidenceLevel, add_seed_restarts, to_table_rows
from .linear_separability import EXPLANATIONS, find_linearity_cause, make_nonlinear_edits
from .messages import format_compact
from .report import Finding


def detect_missing_bias(context: DiagnosisContext) -> CandidateCause | None:
    bias = context.experiment.values["bias"]
    if bias == "learned":
        return None
    finding = Finding(
        "no_bias",
        "A bias lets a unit shift its decision boundary. This network has none."
        if bias == "none"
        else "A bias lets a unit shift its decision boundary. These biases are not trained.",
        f"{context.trend_text} {context.describe_worst_prediction()}",
        rows=to_table_rows(context.experiment, context.failing_rows),
        title="The biases are frozen" if bias == "frozen" else "",
    )
    return CandidateCause(
        finding, add_seed_restarts(context.experiment, {"bias": None}), context.plateau_evidence_level
    )


def detect_frozen_weights(context: DiagnosisContext) -> CandidateCause | None:
    trainable_count = len(context.experiment.values["move_only"])
    if not trainable_count:
        return None
    finding = Finding(
        "unknown",  # This cause has no name of its own.
        "Training can only reach the lowest E that the trainable weights allow.",
        f"Only {format_count(trainable_count, 'weight')} can be trained. {context.trend_text}",
        title="The other weights are frozen",
    )
    return CandidateCause(finding, [{"move_only": None}], context.plateau_evidence_level)


def detect_strong_regularization(context: DiagnosisContext) -> CandidateCause | None:
    get_value = context.experiment.get_value
    keys = [key for key in ("l1", "l2") if get_value(key)]
    if not keys:
        return None
    strengths = join_with_and([f"{key.upper()} = {format_compact(get_value(key))}" for key in keys])
    largest = np.abs(context.state.weights[~context.experiment.network.get_bias_mask()]).max()
    finding = Finding(
        "unknown",  # This cause has no name of its own.
        "Regularisation shrinks the weights towards 0. If it is too strong, they never grow enough to fit.",
        f"With {strengths}, the largest weight is {format_compact(round(largest, 4))}. {context.trend_text}",
        title="Regularisation is too strong",
    )
    return CandidateCause(finding, [dict.fromkeys(keys)], context.plateau_evidence_level)


def make_local_minimum_candidate(context: DiagnosisContext) -> CandidateCause:
    stalled = context.outcome == Outcome.STALLED
    trend = (
        f"After {format_count(context.state.epoch, 'epoch')}, no step lowers E."
        if stalled
        else context.trend_text
    )
    finding = Finding(
        "local_minimum",
        "Training only lowers E. These initial weights led to a local minimum or plateau that others avoid.",
        f"{trend} {context.describe_worst_prediction()}",
        rows=to_table_rows(context.experiment, context.failing_rows),
    )
    return CandidateCause(
        finding, add_seed_restarts(context.experiment, {"weights": None}, 15), EvidenceLevel.WEAK
    )


def detect_insufficient_capacity(context: DiagnosisContext, repaired: Experiment) -> CandidateCause | None:
    """Return a candidate whose remedy is a larger network, or None if every layer is already wide.

    `repaired` is the experiment with its proved faults fixed.
    """
    hidden, name = repaired.values["hidden"], find_linearity_cause(repaired)
    if name:
        sizes = [make_nonlinear_edits(repaired)]
    elif min(hidden) < 32:
        sizes = [
            {"hidden": [min(32, max(width, factor * min(hidden))) for width in hidden]} for factor in (2, 4)
        ]
    else:
        return None
    explanation = "Each hidden unit adds capacity to the network. This data seems to need more."
    evidence_level = EvidenceLevel.WEAK
    # For classification, data that is not linearly separable would already have a proof.
    if name and not is_classification(repaired.problem):
        explanation, evidence_level = EXPLANATIONS[name], context.plateau_evidence_level
    else:
        name = "too_small"
    finding = Finding(
        name, explanation, f"The network is {context.experiment.network.name}. {context.trend_text}"
    )
    return CandidateCause(
        finding, [remedy for size in sizes for remedy in add_seed_restarts(repaired, size)], evidence_level
    )
