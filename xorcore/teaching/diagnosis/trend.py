"""Detection of a stall in a run that is still training."""

from ...history import History
from ..convergence import compute_baseline_error, compute_error_reduction, is_possibly_noisy

# A plateau is normal for this many epochs (fewer above 16 rows), or for a third of the epoch limit.
GRACE_EPOCHS, MIN_GRACE_EPOCHS = 3_000, 100
# A run has stalled if its last quarter reduces E by less than this fraction.
STALL_THRESHOLD = 0.03


def looks_stalled(history: History) -> bool:
    """Return whether `history` is still training and has made so little progress that a hint is due."""
    config, errors = history.config, history.errors
    grace_epochs = min(GRACE_EPOCHS * 16 // max(16, len(config.inputs)), config.max_epochs // 3)
    if history.has_ended or history.latest.epoch < max(MIN_GRACE_EPOCHS, grace_epochs):
        return False
    if compute_error_reduction(errors, start_fraction=0.75) >= STALL_THRESHOLD:
        return False
    # Every fit to noisy data plateaus. That is a fault only if it is little better than the baseline.
    return not is_possibly_noisy(history.experiment.problem) or bool(
        errors[-1] > 0.5 * compute_baseline_error(config)
    )
