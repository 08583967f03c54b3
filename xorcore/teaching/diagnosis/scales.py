"""Detection of inputs or targets whose scale is far too large or small for typical weights."""

import numpy as np

from ...formatting import format_quantity
from ...problems.table import MAX_UNSCALED_MAGNITUDE, MIN_UNSCALED_RANGE
from .context import CandidateCause, DiagnosisContext, Edits, EvidenceLevel, add_seed_restarts
from .messages import format_compact
from .report import Finding


def detect_unscaled_inputs(context: DiagnosisContext) -> CandidateCause | None:
    """Return a candidate whose remedy is to scale the inputs, or None.

    Large inputs to a sigmoid are left to `units.detect_saturation`, which can show their effect.
    """
    experiment, problem = context.experiment, context.experiment.problem
    inputs = problem.inputs[~problem.test_mask]
    max_range, max_magnitude = float(np.ptp(inputs, axis=0).max()), float(np.abs(inputs).max())
    if problem.scale_inputs:
        return None
    if 0 < max_range < MIN_UNSCALED_RANGE:
        name, title = "start_too_small", "The inputs hardly vary"
        explanation = "With typical weights, rows that are this similar give almost the same output."
        evidence = f"No input varies by more than {format_compact(max_range)}."
    elif max_magnitude > MAX_UNSCALED_MAGNITUDE and experiment.network.activation_functions[0].high == np.inf:
        name, title = "unknown", "The inputs are too large"  # This cause has no name of its own.
        explanation = (
            "A learning rate that suits the weights of large inputs is far too small for the biases."
        )
        evidence = f"The inputs reach {format_quantity(max_magnitude)}."
    else:
        return None
    finding = Finding(name, explanation, f"{evidence} {context.trend_text}", title=title)
    return CandidateCause(
        finding, add_seed_restarts(experiment, {"scale_inputs": True}, 2), EvidenceLevel.MODERATE
    )


def detect_unscaled_targets(context: DiagnosisContext) -> CandidateCause | None:
    experiment, problem = context.experiment, context.experiment.problem
    regression_targets = context.targets[:, problem.regression_mask]
    if problem.scale_targets or not regression_targets.size:
        return None
    max_range, max_magnitude = (
        float(np.ptp(regression_targets, axis=0).max()),
        float(np.abs(regression_targets).max()),
    )
    if max_magnitude > MAX_UNSCALED_MAGNITUDE:
        title, evidence = "The targets are too large", f"The targets reach {format_quantity(max_magnitude)}."
    elif 0 < max_range < MIN_UNSCALED_RANGE:
        title, evidence = (
            "The targets hardly vary",
            f"No target varies by more than {format_compact(max_range)}.",
        )
    else:
        return None
    remedy: Edits = {"scale_targets": True}
    # Scaling alone would make an explicit goal easier to meet.
    if "max_error" in experiment.explicit_settings and max_range > 2:
        equivalent_goal = experiment.config.max_error / (max_range / 2) ** 2
        remedy["max_error"] = float(f"{0.995 * equivalent_goal:.3g}")  # The factor prevents rounding up.
    explanation = "The initial weights and the learning rate suit targets that vary between about −1 and 1."
    finding = Finding("target_out_of_range", explanation, f"{evidence} {context.trend_text}", title=title)
    return CandidateCause(finding, add_seed_restarts(experiment, remedy, 2), EvidenceLevel.MODERATE)
