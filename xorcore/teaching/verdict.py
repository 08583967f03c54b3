"""The verdict of a finished run: its outcome, and the scores that support it."""

from functools import lru_cache
from math import inf
from typing import Literal, NamedTuple

from ..engine.arrays import Array
from ..engine.execution.epochs import recompute_error
from ..engine.stopping import Outcome
from ..engine.training_state import TrainingConfig, TrainingState
from ..experiment.layer_activations import STEP_UNIT_ADVICE
from ..formatting import format_count, format_loss
from ..history import History
from ..problems.problem import Problem
from .convergence import PLATEAU_THRESHOLD, compute_baseline_error, compute_error_reduction, is_possibly_noisy
from .scores import (
    ScoreCard,
    Scorer,
    compute_outputs,
    compute_score_cards,
    format_score,
    has_several_scores,
    is_overfitted,
)

MAX_NAMED_TARGETS = 4
MIN_PLATEAU_EPOCHS = 20  # A shorter error curve has no measurable trend.
BASELINE_ERROR_RATIO = 0.9  # A run has learned if its E is below this fraction of the baseline's.

# When to diagnose the run: never ("fine"), on request ("open") or immediately ("fault").
Severity = Literal["fine", "open", "fault"]


class Verdict(NamedTuple):
    # One of "solved", "overfitted", "levelled_off", "evaluated", "out_of_epochs", "overflowed" and "stalled".
    outcome: str
    severity: Severity
    headline: str
    evidence: str = ""  # The scores, given where E alone would mislead.

    @property
    def message(self) -> str:
        return f"{self.headline}. {self.evidence}" if self.evidence else self.headline


def compute_displayed_error(config: TrainingConfig, state: TrainingState) -> float:
    """Return `state.error`, or the E of `state.weights` if it includes rows from before a weight was typed.

    That is the case from a weight typed inside an epoch until the end of the following epoch.
    """
    is_stale = any(
        change.weights and row > 0 and (epoch, row) <= (state.epoch, state.row)
        for epoch in (state.epoch - 1, state.epoch)
        for row, change in config.changes.get(epoch, {}).items()
    )
    return float((recompute_error(config, state) if is_stale else state).error[0])


@lru_cache(maxsize=1)  # The page requests the verdict with every frame.
def compute_verdict(history: History) -> Verdict:
    """Return the verdict of `history`, which must have ended."""
    assert history.has_ended
    problem, state, config = history.experiment.problem, history.latest, history.config
    epochs, error = (
        format_count(state.epoch, "epoch"),
        f"E = {format_loss(compute_displayed_error(config, state))}",
    )
    if history.outcome == Outcome.OVERFLOWED:
        return Verdict("overflowed", "fault", f"Not solved: the weights overflowed after {epochs}, {error}")
    outputs = compute_outputs(history.experiment, state.weights)
    if not config.network.can_learn:
        if history.outcome == Outcome.SOLVED:
            return Verdict(
                "solved",
                "fine",
                f"Solved without training, {error}",
                "It is not trained: backpropagation needs a derivative, and a step function's is 0.",
            )
        return Verdict(
            "evaluated",
            "fine",
            "Not trained: backpropagation needs a derivative, and a step function's is 0",
            f"With these weights, {error}. {STEP_UNIT_ADVICE}",
        )
    evidence = describe_fit(problem, outputs, met_goal=history.outcome == Outcome.SOLVED)
    if history.outcome == Outcome.SOLVED:
        if is_overfitted(problem, outputs):
            headline = f"Overfitted: the training set met the goal in {epochs}, {error}"
            return Verdict("overfitted", "open", headline, evidence)
        return Verdict("solved", "fine", f"Solved in {epochs}, {error}", evidence)
    if config.max_epochs == 0:
        return Verdict("evaluated", "fine", f"Not trained: the limit is 0 epochs, {error}")
    if config.max_epochs == 1 and config.max_error == 0:  # This is a worked example, which has no goal.
        return Verdict("evaluated", "fine", f"Finished its one epoch, {error}")

    learned_threshold = BASELINE_ERROR_RATIO * compute_baseline_error(config)
    has_learned = is_possibly_noisy(problem) and state.error[0] < learned_threshold
    has_plateaued = (
        state.epoch >= MIN_PLATEAU_EPOCHS and abs(compute_error_reduction(history.errors)) < PLATEAU_THRESHOLD
    )
    if has_learned and (has_plateaued or history.outcome in (Outcome.PLATEAUED, Outcome.STALLED)):
        return Verdict("levelled_off", "open", f"The error plateaued after {epochs}, {error}", evidence)
    if history.outcome == Outcome.PLATEAUED:
        headline = f"Not solved: the error plateaued after {epochs}, {error}"
        return Verdict("levelled_off", "fault", headline, evidence)
    if history.outcome == Outcome.STALLED:
        return Verdict("stalled", "fault", f"Not solved: no step lowers E after {epochs}, {error}", evidence)
    return Verdict("out_of_epochs", "fault", f"Not solved after {epochs}, {error}", evidence)


def describe_fit(problem: Problem, outputs: Array, met_goal: bool) -> str:
    """Return sentences that score `outputs`, or "" if the headline is enough, as for a truth table."""
    has_test, outlier_note = bool(problem.test_mask.any()), describe_outliers(problem, outputs)
    if not (has_test or has_several_scores(problem) or (is_possibly_noisy(problem) and not met_goal)):
        return outlier_note
    cards = compute_score_cards(problem, outputs)
    training = describe_cards(cards, on_test=False, with_baselines=False)
    if has_test and all(card.test is None for card in cards):
        sentences = [f"On the training set: {training}.", "The test set varies too little to be scored."]
    else:
        scores = describe_cards(cards, on_test=has_test)
        sentences = [f"On the test set: {scores}." if has_test else f"On the training set: {scores}."]
        if is_overfitted(problem, outputs):
            sentences.append(f"That is much worse than on the training set: {training}.")
    return " ".join([*sentences, outlier_note]).strip()


def describe_cards(cards: list[ScoreCard], on_test: bool, with_baselines: bool = True) -> str:
    """Return a list of the test or training scores in `cards`, lowest first."""
    scored = [(card.test if on_test else card.training, card) for card in cards]
    scored.sort(key=lambda pair: inf if pair[0] is None else pair[0])
    items = []
    for score, card in scored[:MAX_NAMED_TARGETS]:
        baseline, linear = (card.format_score(value, with_unit=False) for value in (card.guessing, card.line))
        text = card.format_score(score)
        if with_baselines and score is not None:
            text = f"{text} (baseline {baseline}, linear model {linear})"
        items.append(f"{card.target} {text}" if card.target else text)
    omitted_count = len(scored) - MAX_NAMED_TARGETS
    return "; ".join(items + [f"{omitted_count} more, none lower"] * (omitted_count > 0))


def describe_outliers(problem: Problem, outputs: Array) -> str:
    """Return sentences that score `outputs` without a target's outliers, or "" if there are none.

    One extreme target can make E and R² look good while every other row is predicted badly.
    """
    low, high = problem.inlier_range
    training_mask = ~problem.test_mask
    for column, name in enumerate(problem.table["target_names"]):
        targets = problem.targets[:, column]
        is_outlier = training_mask & ((targets < low[column]) | (targets > high[column]))
        if is_outlier.any():
            inlier_score = format_score(
                Scorer(problem, column).score(outputs, training_mask & ~is_outlier), is_accuracy=False
            )
            return (
                f"The target {name} is an outlier in {format_count(int(is_outlier.sum()), 'training row')}. "
                f"On the others, {inlier_score}."
            )
    return ""
