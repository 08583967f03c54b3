"""Training of candidate fixes, many at a time, within a cost budget.

Fixes that differ only in initial weights or hyperparameters share a training config, and train as one batch
of networks.
"""

from typing import NamedTuple, cast

import numpy as np

from ...engine.arrays import Array
from ...engine.execution.cost_model import SLICE_BUDGET, estimate_epoch_cost, estimate_update_cost
from ...engine.execution.epochs import advance
from ...engine.levenberg_marquardt import LEVENBERG_MARQUARDT
from ...engine.optimizers import Hyperparameters
from ...engine.stopping import Outcome, get_outcomes
from ...engine.training_state import TrainingConfig, TrainingState
from ...experiment import Experiment, defaults
from ...experiment.experiment import FIXED_DEFAULTS
from ...experiment.resolved_settings import ResolvedSettings
from ...experiment.structured_types import MAX_EPOCHS
from ...experiment.weights import make_initial_weights
from ...tasks import Task
from .context import CandidateCause, Edits
from .hyperparameters import get_default_rate

# The settings that may differ along the axis of networks.
PER_NETWORK_KEYS = ("learning_rate", "momentum", "seed", "init", "init_range", "weights")
# In the units of `cost_model`. One round is about 20,000 epochs of XOR.
ROUND_BUDGET = 500_000_000
MAX_NETWORKS, NEGLIGIBLE_COST = 64, 12_000
# The fraction by which a trial must reduce E each time its epochs double. The last value applies once another
# trial is solved.
MIN_ERROR_REDUCTIONS = (0.0, 0.02, 0.1, 0.25)


class Trial(NamedTuple):
    group: int  # Shared by trials of the same candidates. A lower group is preferred.
    option: int
    edits: Edits
    candidates: tuple[CandidateCause, ...]


class TrialResult(NamedTuple):
    """The state of a trial when it was solved, reached the epoch limit or was abandoned."""

    trial: Trial
    solved: bool
    epochs: int
    error: float
    weights: Array
    exceeds_limit: bool  # Whether `epochs` exceeds the experiment's epoch limit.

    @property
    def rank(self) -> tuple[int, bool, int]:
        return self.trial.group, self.exceeds_limit, self.trial.option


def count_parallel_networks(config: TrainingConfig) -> int:
    """Return how many networks of `config` can train together for little more than the cost of one."""
    cost = estimate_update_cost(config)
    if config.method is LEVENBERG_MARQUARDT:
        return min(MAX_NETWORKS, 2 * SLICE_BUDGET // cost)
    return min(MAX_NETWORKS, max(NEGLIGIBLE_COST // cost, min(6, 1 + SLICE_BUDGET // 4 // cost)))


def build_initial_state(experiment: Experiment, trials: list[Trial]) -> TrainingState:
    """Return a state with one network for each of `trials`, each with its own weights and hyperparameters."""
    default_values = {**FIXED_DEFAULTS, "learning_rate": get_default_rate(experiment)}
    edits = (
        {key: value for key, value in trial.edits.items() if key in PER_NETWORK_KEYS} for trial in trials
    )
    trial_settings = [
        cast(
            ResolvedSettings,
            experiment.values
            | {key: default_values[key] if value is None else value for key, value in overrides.items()},
        )
        for overrides in edits
    ]
    seeds = np.array([settings["seed"] for settings in trial_settings], dtype=np.int64)
    rates = [settings["learning_rate"] for settings in trial_settings]
    momenta = [settings["momentum"] for settings in trial_settings]
    weights = np.hstack(
        [
            make_initial_weights(settings, experiment.network, seeds[[i]])
            for i, settings in enumerate(trial_settings)
        ]
    )
    errors = np.zeros(len(trials)), np.full(len(trials), np.inf)
    return TrainingState(0, 0, seeds, weights, Hyperparameters.create(rates, momenta), {}, *errors)


def run_round(
    config: TrainingConfig,
    state: TrainingState,
    trials: list[Trial],
    budget: int,
    previous_best: TrialResult | None,
) -> Task[tuple[list[TrialResult], int]]:
    """Train `trials` from `state` until the best one that can be solved is solved, or `budget` is spent.

    Return the results and the cost. `previous_best` is the best result of the earlier rounds.
    """
    limit, first_epoch = config.max_epochs, state.epoch
    affordable_epochs = budget // estimate_epoch_cost(config, len(trials))
    config = config._replace(
        max_epochs=min(MAX_EPOCHS, int(defaults.round_to_two_figures(first_epoch + affordable_epochs)))
    )
    if config.max_epochs <= first_epoch:
        return [], 0
    # Until twice this many epochs, a constant E may only be the initial plateau that most runs have.
    grace_epochs = max(5, min(affordable_epochs // 6, 50 if config.method is LEVENBERG_MARQUARDT else 2_000))
    check_count, reference_errors, min_errors = 0, np.full(len(trials), np.inf), state.error
    results: list[TrialResult] = []
    active_indices, total_cost, cost_at_last_yield = np.arange(len(trials)), 0, 0
    best = previous_best

    while len(active_indices):
        state = advance(config, state)
        if state.row:
            yield
            continue
        total_cost += estimate_epoch_cost(config, len(active_indices))
        if total_cost - cost_at_last_yield >= SLICE_BUDGET:
            cost_at_last_yield = total_cost
            yield
        min_errors = np.fmin(min_errors, state.error)
        current_outcomes = get_outcomes(config, state)
        is_check_epoch = state.epoch - first_epoch == grace_epochs << check_count
        if current_outcomes is None and not is_check_epoch and state.epoch != limit:
            continue

        ended = (
            np.zeros(len(active_indices), dtype=bool)
            if current_outcomes is None
            else current_outcomes != Outcome.TRAINING
        )
        if is_check_epoch:
            ended |= (
                min_errors
                > (1 - MIN_ERROR_REDUCTIONS[-1 if best else min(check_count, len(MIN_ERROR_REDUCTIONS) - 1)])
                * reference_errors
            )
            check_count, reference_errors = check_count + 1, min_errors
        for network in np.flatnonzero(ended | (state.epoch == limit)):
            solved = current_outcomes is not None and bool(current_outcomes[network] == Outcome.SOLVED)
            error, weights = float(state.error[network]), state.weights[:, [network]]
            result = TrialResult(
                trials[active_indices[network]], solved, state.epoch, error, weights, state.epoch > limit
            )
            results.append(result)
            if solved and (best is None or result.rank < best.rank):
                best = result
        if best:
            exceeds_limit = state.epoch >= limit
            ended |= [
                (trials[index].group, exceeds_limit, trials[index].option) > best.rank
                for index in active_indices
            ]
        active_indices, state, reference_errors, min_errors = (
            active_indices[~ended],
            state.select_networks(~ended),
            reference_errors[~ended],
            min_errors[~ended],
        )
    return results, total_cost
