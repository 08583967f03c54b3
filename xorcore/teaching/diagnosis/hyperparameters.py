"""Detection of an unsuitable learning rate, epoch limit or optimiser from the error curve."""

import numpy as np

from ...engine.stopping import Outcome
from ...experiment import Experiment, defaults
from ...experiment.settings import LM
from ...formatting import format_count, format_loss
from .context import (
    CONTINUE_TRAINING,
    CandidateCause,
    DiagnosisContext,
    Edits,
    EvidenceLevel,
    add_seed_restarts,
)
from .messages import ZERO_GOAL_MESSAGE, format_compact
from .report import Finding


def get_default_rate(experiment: Experiment) -> float:
    return defaults.derive_learning_rate(experiment.values, experiment.problem)


def get_hyperparameters(context: DiagnosisContext) -> tuple[float, float]:
    """Return the current learning rate and momentum, which may have been changed during training."""
    rate, momentum = context.state.hyperparameters
    return float(rate), 0.0 if momentum is None else float(momentum)


def compute_step_ratio(context: DiagnosisContext) -> float:
    """Return the effective step size, with momentum, as a multiple of the default learning rate."""
    rate, momentum = get_hyperparameters(context)
    return rate / (1 - momentum) / get_default_rate(context.experiment)


def describe_rate(context: DiagnosisContext) -> str:
    rate, momentum = get_hyperparameters(context)
    default_rate = get_default_rate(context.experiment)
    sentences = [
        f"The learning rate is {format_compact(rate)} with momentum {momentum:g}."
        if momentum
        else f"The learning rate is {format_compact(rate)}."
    ]
    if rate != default_rate:
        sentences.append(f"The default here is {format_compact(default_rate)}.")
    return " ".join(sentences)


def make_rate_edits(values: list[float]) -> list[Edits]:
    return [{"learning_rate": defaults.round_to_two_figures(rate)} for rate in values if 0 < rate <= 100]


def describe_instability(context: DiagnosisContext, step_ratio: float) -> str | None:
    """Return evidence that the steps overshoot, or None. `step_ratio` is from `compute_step_ratio`."""
    if context.outcome == Outcome.OVERFLOWED:
        return f"The weights overflowed in epoch {context.state.epoch + 1:,}."
    recent, error = context.errors[max(1, len(context.errors) // 2) :], float(context.errors[-1])
    increase_count = int((recent[1:] > 1.02 * recent[:-1]).sum())
    if increase_count > max(2, len(recent) / 5) and context.has_plateaued:
        return f"E rose in {increase_count:,} of the last {format_count(len(recent), 'epoch')}."
    if step_ratio < 1.5:  # A healthy run also shows the following symptoms, mildly.
        return None
    if context.has_plateaued and abs(error - context.recomputed_error) > 0.1 * context.recomputed_error:
        return (
            f"The updates conflict: E is {format_loss(error)} while the weights change, "
            f"but {format_loss(context.recomputed_error)} with them fixed."
        )
    if error > 1.2 * context.errors[0]:
        return f"E rose from {format_loss(context.errors[0])} to {format_loss(error)}."
    return None


def detect_rate_too_high(context: DiagnosisContext, repaired: Experiment) -> CandidateCause | None:
    if repaired.values["optimizer"] == LM:
        return None
    _, momentum = get_hyperparameters(context)
    default_rate, initial_rate = get_default_rate(repaired), repaired.values["learning_rate"]
    remedies: list[Edits] = [{"learning_rate": None}] if default_rate < initial_rate else []
    if momentum:
        remedies.insert(len(remedies) if initial_rate > 3 * default_rate else 0, {"momentum": None})
    remedies += make_rate_edits(
        [min(initial_rate, default_rate * 4) / divisor for divisor in (2, 5, 10, 30, 100, 1000)]
    )
    if momentum:
        remedies.append({"learning_rate": None, "momentum": None})

    step_ratio = compute_step_ratio(context)
    instability = describe_instability(context, step_ratio)
    if context.outcome == Outcome.OVERFLOWED or (
        instability and step_ratio >= 3 and repaired is context.experiment
    ):
        evidence_level = EvidenceLevel.STRONG
    elif (step_ratio >= 3 and context.has_plateaued) or (instability and step_ratio >= 1):
        evidence_level = EvidenceLevel.MODERATE
    else:
        evidence_level = EvidenceLevel.WEAK
    finding = Finding(
        "rate_too_high",
        "A step that is too large overshoots the minimum instead of converging to it.",
        f"{describe_rate(context)} {instability or context.trend_text}",
    )
    return CandidateCause(finding, remedies, evidence_level)


def detect_rate_too_low(context: DiagnosisContext, repaired: Experiment) -> CandidateCause | None:
    if repaired.values["optimizer"] == LM or context.outcome == Outcome.OVERFLOWED:
        return None
    default_rate, initial_rate = get_default_rate(repaired), repaired.values["learning_rate"]
    remedies: list[Edits] = [{"learning_rate": None}] if default_rate > initial_rate else []
    remedies += make_rate_edits([max(initial_rate, default_rate) * factor for factor in (2, 4)])
    max_change = np.abs(context.state.weights - context.initial_state.weights).max()
    epochs = format_count(context.state.epoch, "epoch")
    change_text = (
        f"In {epochs}, no weight changed by more than {format_compact(max_change)}."
        if max_change
        else f"In {epochs}, no weight changed."
    )
    finding = Finding(
        "rate_too_low",
        "Each step is so small that the weights take too long to converge.",
        f"{describe_rate(context)} {change_text}",
    )
    return CandidateCause(
        finding,
        remedies,
        EvidenceLevel.MODERATE if compute_step_ratio(context) <= 1 / 4 else EvidenceLevel.WEAK,
    )


def detect_too_few_epochs(context: DiagnosisContext) -> CandidateCause | None:
    if context.outcome in (Outcome.OVERFLOWED, Outcome.STALLED):
        return None
    if context.outcome == Outcome.PLATEAUED:
        explanation = "The run was stopped on a plateau. With more patience, E falls again."
        return CandidateCause(
            Finding("too_few_epochs", explanation, describe_progress(context)),
            [{"patience": None}],
            EvidenceLevel.WEAK,
        )
    if context.outcome == Outcome.TRAINING:
        explanation = "The run is learning, but too slowly to finish within the epoch limit."
    elif context.has_plateaued:
        explanation = "The run was stopped on a plateau. With more epochs, E falls again."
    else:
        explanation = "The run was still learning when it reached the epoch limit."
    finding = Finding("too_few_epochs", explanation, describe_progress(context))
    return CandidateCause(
        finding, [CONTINUE_TRAINING], EvidenceLevel.WEAK if context.has_plateaued else EvidenceLevel.MODERATE
    )


def describe_progress(context: DiagnosisContext) -> str:
    config = context.experiment.config
    goal = format_compact(config.max_error)
    sentences = [
        context.trend_text,
        f"The goal is {goal}."
        if config.max_error_per_target is None
        else f"The goal is {goal}, and each regression target must meet its own part of it.",
    ]
    if not config.max_error:
        sentences.append(ZERO_GOAL_MESSAGE)
    return " ".join(sentences)


def detect_slow_optimizer(context: DiagnosisContext) -> CandidateCause | None:
    experiment = context.experiment
    if experiment.values["optimizer"] == LM:
        return None
    has_many_rows = len(experiment.config.inputs) > 64
    batches = {"batch_size": 32, "shuffle": True} if has_many_rows else {"batch_size": "all"}
    adam = {"optimizer": "adam", **batches}
    remedies = add_seed_restarts(experiment, {"optimizer": LM}) + add_seed_restarts(experiment, adam)
    explanation = "This optimiser needs very many epochs here. Another converges sooner."
    finding = Finding(
        "too_few_epochs", explanation, describe_progress(context), title="The optimiser is slow on this table"
    )
    return CandidateCause(finding, remedies, EvidenceLevel.WEAK)


def make_epoch_limit_finding(context: DiagnosisContext, required_epochs: int) -> Finding:
    return Finding(
        "too_few_epochs",
        "The epoch limit stops even a healthy run too soon.",
        f"With the other changes it took {format_count(required_epochs, 'epoch')}, "
        f"and the limit is {context.experiment.config.max_epochs:,}.",
    )
