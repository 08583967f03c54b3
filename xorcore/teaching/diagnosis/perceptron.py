"""Diagnosis of a perceptron, which converges if its data is linearly separable and otherwise cycles.

It has no gradient to vanish and no local minimum, so those causes do not apply.
"""

import numpy as np

from ...engine.execution.cost_model import SLICE_BUDGET, estimate_epoch_cost
from ...engine.execution.epochs import advance
from ...tasks import Task
from .context import CandidateCause, DiagnosisContext

MAX_CYCLE_EPOCHS = 64
GRADIENT_DESCENT_CAUSES = ("dead_units", "saturated", "start_too_small", "rate_too_high", "local_minimum")


def is_applicable(context: DiagnosisContext, candidate: CandidateCause) -> bool:
    return not (
        context.experiment.network.is_perceptron and candidate.finding.name in GRADIENT_DESCENT_CAUSES
    )


def add_cycle_evidence(context: DiagnosisContext, faults: list[CandidateCause]) -> Task[list[CandidateCause]]:
    """Return `faults`, adding the length of a perceptron's cycle, if any, to the first one's evidence."""
    if (
        not faults
        or not context.experiment.network.is_perceptron
        or not (length := (yield from find_cycle_length(context)))
    ):
        return faults
    cycle_note = (
        "The updates of each epoch now cancel out, and bring the weights back to where they were."
        if length == 1
        else f"The updates of every {length} epochs now cancel out, "
        "and bring the weights back to where they were."
    )
    return [faults[0]._replace(finding=faults[0].finding.add_evidence(cycle_note)), *faults[1:]]


def find_cycle_length(context: DiagnosisContext) -> Task[int | None]:
    """Return the number of epochs after which the weights return to their current values, or None."""
    config, state = context.experiment.config, context.state
    rate = float(state.hyperparameters.rate)
    if config.shuffle or config.batch_size > 1 or config.trainable_mask is not None or rate < 1e-6:
        return None
    last_epoch = state.epoch + min(MAX_CYCLE_EPOCHS, 100 * SLICE_BUDGET // estimate_epoch_cost(config, 1))
    while state.epoch < last_epoch:
        state = advance(config, state)
        if not state.row and np.abs(state.weights - context.state.weights).max() < 1e-6 * rate:
            return state.epoch - context.state.epoch
        yield
    return None
