"""Short training runs that measure a mistake's effect, and test whether correct updates would learn."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..experiment import Experiment
from ..formatting import format_count, format_loss
from ..history import History
from ..tasks import run_to_completion
from ..teaching.convergence import compute_error_reduction
from ..teaching.diagnosis import diagnose
from ..teaching.diagnosis.search import find_proved_faults
from ..teaching.diagnosis.trend import STALL_THRESHOLD
from ..teaching.mistakes import Mistake, train_with_mistakes
from .recovery import RecoveredRun
from .search import Hypothesis, compute_direction

COST_UPDATES, DIAGNOSIS_UPDATES, MAX_DIAGNOSIS_YIELDS = 1_200, 1_000, 250
PERMANENT_CAUSES = ("identical_units", "dead_units")  # More epochs cannot fix these causes.


def compute_epoch_budget(experiment: Experiment, update_budget: int) -> int:
    """Return how many epochs of `experiment` cost about as much as `update_budget` small updates."""
    config = experiment.config
    batches = config.updates_per_epoch
    epoch_cost = (
        batches
        * (1 + config.batch_size * config.network.weight_count / 2_000)
        * len(config.network.sizes)
        / 3
    )
    return max(1, int(float(f"{update_budget / epoch_cost:.1g}")))


def describe_update_angle(recovered: RecoveredRun, hypothesis: Hypothesis, indices: list[int]) -> str:
    """Describe the mean angle between the updates at `indices` and the negative gradient.

    Returns an empty string if the angle is undefined in every step.
    """
    updates, expected = (
        recovered.weight_updates[indices],
        compute_direction(recovered, hypothesis, ())[indices],
    )
    norm_products = np.sqrt((updates**2).sum(axis=0) * (expected**2).sum(axis=0))
    if not (norm_products > 0).any():
        return ""
    cosines = (updates * expected).sum(axis=0)[norm_products > 0] / norm_products[norm_products > 0]
    degrees = float(np.degrees(np.arccos(cosines.clip(-1, 1))).mean())
    if degrees < 1:
        return "These updates point almost the right way, but are not the right size."
    if degrees > 90:
        return f"These updates point {degrees:.0f}° away from the negative gradient, on average: uphill."
    return f"These updates point {degrees:.0f}° away from the negative gradient, on average."


class ImpactEstimator:
    """Compares short runs of `experiment` with and without a mistake, from the program's initial weights."""

    def __init__(self, experiment: Experiment, mistake_count: int) -> None:
        self.experiment = experiment.apply_edits(
            {"bias": "learned"} if experiment.values["bias"] == "frozen" else {}
        )
        self.epochs = compute_epoch_budget(experiment, COST_UPDATES * 2 // (1 + mistake_count))
        self.baseline_error = train_with_mistakes((), self.experiment, self.epochs).error[0]

    def describe_impact(self, mistakes: list[Mistake]) -> str:
        error = train_with_mistakes(mistakes, self.experiment, self.epochs).error[0]
        actual_text, baseline_text = (
            format_loss(value) if np.isfinite(value) else "infinite" for value in (error, self.baseline_error)
        )
        epochs = format_count(self.epochs, "epoch")
        return (
            f"After {epochs} from your initial weights, E is {actual_text} with this mistake, "
            f"and {baseline_text} without it."
        )


def compute_diagnosis(experiment: Experiment) -> dict[str, Any] | None:
    """Return the JSON diagnosis of why `experiment` would not learn, or None.

    Only a cause that is proved, or evident after a short run, is reported: slow early progress is not a
    fault.
    """
    history = History(experiment)
    proved = run_to_completion(find_proved_faults(experiment))
    history.seek(compute_epoch_budget(experiment, DIAGNOSIS_UPDATES // (20 if proved else 1)))
    if not (proved or history.has_ended or compute_error_reduction(history.errors) < STALL_THRESHOLD):
        return None
    search, latest = diagnose(history), None
    for yield_count in range(MAX_DIAGNOSIS_YIELDS):
        if not (proved or history.has_ended) and yield_count > MAX_DIAGNOSIS_YIELDS / 4:
            break
        try:
            latest = next(search) or latest
        except StopIteration as stop:
            latest = stop.value
            break
    if not latest or not (history.has_ended or latest.findings[0].proved or latest.cause in PERMANENT_CAUSES):
        return None
    diagnosis = replace(latest, early=False, searching=False)
    diagnosis_json = diagnosis.as_json()
    if latest.searching:
        note = "Train it in the lab to test a fix."
        diagnosis_json |= {"fix_note": note, "message": diagnosis.message.replace(diagnosis.fix_note, note)}
    return diagnosis_json
