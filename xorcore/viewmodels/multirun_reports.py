"""The results of multiple runs, as plain data for the Many runs panel."""

from typing import Any, TypedDict

import numpy as np

from ..engine.stopping import Outcome
from ..experiment import SETTINGS, Experiment
from ..experiment.serialization import compute_checksum
from ..formatting import format_loss
from ..multirun import Multirun
from ..multirun.statistics import compute_histogram, format_percent
from ..multirun.variants import describe_settings, make_variant, suggest_sweep_values
from ..teaching.scores import is_classification
from .frames import to_log_scale

# The default number of runs keeps runs × epochs × rows × weights within this budget, which takes about half a
# minute if no run stops early.
DEFAULT_COST_BUDGET = 3 * 10**9


class MultirunDefaults(TypedDict):
    identity: str
    setting_labels: dict[str, str]
    runs: int
    ignores_weights: bool
    values: dict[str, str]  # These are suggested values for each setting that can be varied.


class MultirunHeader(TypedDict):
    """The part of a report that does not change during training."""

    identity: str
    setting_labels: dict[str, str]
    edits: dict[str, Any]  # It holds the setting that was varied, if any.
    position: float | None  # This is that setting's value, if it is a number.
    runs: int
    first_seed: int
    goal: list[int]  # It holds the error goal as 1000·log₁₀, or is empty if the goal is 0.
    max_epochs: int


class HistogramBinView(TypedDict):
    first: int
    last: int
    seeds: list[int]


class FailureGroupView(TypedDict):
    """A group of runs that failed in the same way, with their mean error and outputs."""

    title: str
    seeds: list[int]
    error: str | None
    table: list[list[str]] | None  # It has a header row, then the training set. It is None for a large table.


class ErrorBandView(TypedDict):
    """Five quantiles of the error, as 1000·log₁₀ E, up to the last epoch that any run reached."""

    epochs: list[int]
    levels: list[list[int]]


class ScoreSummary(TypedDict):
    """The distribution of scores over the runs that have ended."""

    rows: str  # This names the set that was scored: "test" or "training".
    is_accuracy: bool  # If this is false, the score is R².
    spread: list[float]  # These are the 10th percentile, the median and the 90th percentile.
    text: str  # This is the median, formatted.


class MultirunReport(MultirunHeader):
    success_rate: float
    interval: tuple[float, float]
    message: str
    progress: float
    solved: int
    success_rate_text: str
    interval_text: str
    score: ScoreSummary | None
    epoch_spread: list[float] | None
    epochs: list[int]  # There is one count for each run.
    unfinished: list[int]  # These are the seeds of the runs that are still training.
    bin_width: int
    bins: list[HistogramBinView]
    failure_groups: list[FailureGroupView]
    band: ErrorBandView


def compute_identity(experiment: Experiment) -> str:
    """Return a checksum of `experiment` that ignores its seed."""
    return compute_checksum({**experiment.values, "seed": None}, experiment.problem)


def describe_defaults(base: Experiment) -> MultirunDefaults:
    """Return the number of runs and the sweep values that the panel suggests for the experiment `base`."""
    experiment = make_variant(base, {})
    config, values = experiment.config, experiment.values
    cost = config.max_epochs * len(config.inputs) * config.network.weight_count
    return {
        "identity": compute_identity(experiment),
        "setting_labels": describe_settings(experiment),
        "runs": next(
            (runs for runs in (1000, 500, 200, 100, 50, 20) if runs * cost <= DEFAULT_COST_BUDGET), 10
        ),
        "ignores_weights": experiment is not base,
        "values": {
            key: suggested
            for key, setting in SETTINGS.items()
            if setting.is_applicable(values) and (suggested := suggest_sweep_values(experiment, key))
        },
    }


def describe_header(multirun: Multirun) -> MultirunHeader:
    experiment = multirun.experiment
    varied_value = next((experiment.get_value(key) for key in multirun.edits), None)
    if isinstance(varied_value, list) and len(varied_value) <= 1 and "hidden" in multirun.edits:
        varied_value = sum(varied_value)
    return {
        "identity": compute_identity(experiment),
        "setting_labels": multirun.setting_labels,
        "edits": dict(multirun.edits),
        "runs": multirun.runs,
        "first_seed": experiment.values["seed"],
        "position": varied_value if type(varied_value) in (int, float) else None,
        "goal": to_log_scale(np.array([experiment.config.max_error])) if experiment.config.max_error else [],
        "max_epochs": experiment.config.max_epochs,
    }


def describe_multirun(multirun: Multirun, header: MultirunHeader) -> MultirunReport:
    solved = np.flatnonzero(multirun.solved_mask)
    width, bins = compute_histogram(multirun.epochs[solved])
    return {
        **header,
        "message": multirun.message,
        "progress": multirun.progress,
        "solved": multirun.solved,
        "success_rate": multirun.share,
        "interval": multirun.interval,
        "interval_text": multirun.interval_text,
        "epoch_spread": multirun.epoch_spread,
        "success_rate_text": format_percent(multirun.share),
        "score": describe_score(multirun),
        "unfinished": multirun.seeds[multirun.outcomes == Outcome.TRAINING].tolist(),
        "epochs": multirun.epochs.tolist(),
        "bin_width": width,
        "bins": [
            {"first": first, "last": last, "seeds": multirun.seeds[solved[runs]].tolist()}
            for first, last, runs in bins
        ],
        "failure_groups": [
            {
                "title": failure["title"],
                "seeds": failure["seeds"],
                "table": failure["outputs"] and multirun.failure_grouper.tabulate_outputs(failure["outputs"]),
                "error": None if failure["error"] is None else format_loss(failure["error"]),
            }
            for failure in multirun.failures
        ],
        "band": describe_error_band(multirun),
    }


def describe_score(multirun: Multirun) -> ScoreSummary | None:
    if not (score_quantiles := multirun.score_spread):
        return None
    return {
        "rows": "test" if multirun.has_test_rows else "training",
        "is_accuracy": is_classification(multirun.experiment.problem),
        "spread": score_quantiles[1:4],
        "text": multirun.format_score(score_quantiles[2]),
    }


def describe_error_band(multirun: Multirun) -> ErrorBandView:
    last_epoch = int(multirun.epochs.max())
    quantiles_by_epoch = {}
    for epoch, epoch_quantiles in multirun.error_band.quantiles_by_epoch.items():
        quantiles_by_epoch[min(epoch, last_epoch)] = epoch_quantiles
        if epoch >= last_epoch:
            break
    return {
        "epochs": list(quantiles_by_epoch),
        "levels": to_log_scale(np.array(list(quantiles_by_epoch.values())).T),
    }
