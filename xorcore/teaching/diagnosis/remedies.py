"""The order in which remedies are tried, and the choice among those that work."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import ceil

from ...engine.execution.cost_model import estimate_epoch_cost
from ...experiment import Experiment, defaults
from ...experiment.structured_types import MAX_EPOCHS
from ...tasks import Task
from ..convergence import compute_baseline_error, is_possibly_noisy
from .context import CONTINUE_TRAINING, CandidateCause, DiagnosisContext, Edits, EvidenceLevel
from .fixes import drop_noop_edits, try_apply_edits
from .trials import (
    PER_NETWORK_KEYS,
    ROUND_BUDGET,
    Trial,
    TrialResult,
    build_initial_state,
    count_parallel_networks,
    run_round,
)

MAX_COMBINATIONS = 24
# In multiples of `ROUND_BUDGET`. A change of optimiser is tried last, so it has its own budget.
DEFAULT_ROUNDS, OPTIMIZER_ROUNDS = 3.5, 1.5


def iter_candidate_groups(candidates: Sequence[CandidateCause]) -> Iterator[tuple[CandidateCause, ...]]:
    """Yield sets of `candidates` to remedy together, the smallest and best supported first."""
    supported = [candidate for candidate in candidates if candidate.evidence_level > EvidenceLevel.WEAK]
    weak_causes = [candidate for candidate in candidates if candidate.evidence_level == EvidenceLevel.WEAK]
    yield from combinations(supported, 1)
    supported = [cause for cause in supported if not is_continuation(cause)]
    for size in range(2, len(supported) + 1):
        yield from combinations(supported, size)
    for weak_cause in weak_causes:
        yield (weak_cause,)
        if supported and not is_continuation(weak_cause):
            yield (*supported, weak_cause)
    for pair in combinations(
        [weak_cause for weak_cause in weak_causes if not is_continuation(weak_cause)], 2
    ):
        yield (*supported, *pair)


def is_continuation(candidate: CandidateCause) -> bool:
    return candidate.remedies == [CONTINUE_TRAINING]


def list_remedies(group: Sequence[CandidateCause], has_changes: bool) -> list[Edits]:
    if len(group) == 1:
        undo: list[Edits] = [{"changes": None}] if has_changes and not is_continuation(group[0]) else []
        return undo + group[0].remedies
    if {candidate.finding.name for candidate in group} >= {"rate_too_high", "rate_too_low"}:
        return []
    remedy_combinations = product(
        *(list(enumerate(candidate.remedies[: 6 if len(group) < 4 else 2])) for candidate in group)
    )
    best_ranked = sorted(remedy_combinations, key=lambda combination: sum(rank for rank, _ in combination))[
        :MAX_COMBINATIONS
    ]
    return [
        {key: value for _, edits in combination for key, value in edits.items()}
        for combination in best_ranked
    ]


def list_trials(
    experiment: Experiment, repairs: Edits, candidates: Sequence[CandidateCause]
) -> Task[list[Trial]]:
    """Return the trials of the remedies of `candidates`, each of which also applies `repairs`.

    A trial with no edits continues the original run.
    """
    trials = [Trial(-1, 0, drop_noop_edits(experiment, repairs), ())] if repairs else []
    seen = {repr(sorted(trial.edits.items())) for trial in trials}
    for group_index, group in enumerate(iter_candidate_groups(candidates)):
        yield
        for option, remedy in enumerate(list_remedies(group, bool(experiment.values["changes"]))):
            edits = drop_noop_edits(experiment, repairs | remedy)
            if {"seed", "init", "init_range"} & edits.keys():
                edits |= drop_noop_edits(experiment, {"weights": None})
            if "optimizer" in edits and {"learning_rate", "momentum"} & edits.keys():
                continue  # Those values were chosen for the previous optimiser.
            if (edits or is_continuation(group[0])) and (key := repr(sorted(edits.items()))) not in seen:
                seen.add(key)
                trials.append(Trial(group_index, option, edits, group))
    return trials


def group_trials_by_config(trials: Sequence[Trial]) -> list[tuple[Edits, list[Trial]]]:
    """Group `trials` by the training config that they share, each group with the edits that produce it."""
    groups: dict[str, tuple[Edits, list[Trial]]] = {}
    for trial in trials:
        edits = {
            key: value for key, value in trial.edits.items() if key not in (*PER_NETWORK_KEYS, "changes")
        }
        key = repr(sorted(edits.items())) if trial.edits else "continuation"
        groups.setdefault(key, (edits, []))[1].append(trial)
    return list(groups.values())


def find_fix(
    context: DiagnosisContext, trials: Sequence[Trial]
) -> Task[tuple[TrialResult | None, list[TrialResult]]]:
    """Run `trials` within a budget, and return the best successful result, if any, and all the results."""
    experiment = context.experiment
    budgets = [DEFAULT_ROUNDS * ROUND_BUDGET, OPTIMIZER_ROUNDS * ROUND_BUDGET]
    if not experiment.config.max_error:  # Almost no run meets a goal of 0.
        budgets = [budget / 10 for budget in budgets]
    best: TrialResult | None = None
    best_improvement: TrialResult | None = None
    all_results: list[TrialResult] = []
    for edits, round_trials in group_trials_by_config(trials):
        budget_index = int("optimizer" in edits)
        round_trials = [
            trial for trial in round_trials if not best or (trial.group, False, trial.option) < best.rank
        ]
        if not round_trials or budgets[budget_index] < ROUND_BUDGET / 20:
            continue
        yield
        round_experiment, state = experiment, context.state
        if round_trials[0].edits:
            changed = try_apply_edits(experiment, edits | drop_noop_edits(experiment, {"changes": None}))
            budgets[budget_index] -= estimate_setup_cost(experiment)
            if changed is None or not (capacity := count_parallel_networks(changed.config)):
                continue
            # If not all trials fit, a group's first options take priority over an earlier group's last.
            round_trials = sorted(round_trials, key=lambda trial: trial.option + trial.group)[:capacity]
            yield
            round_experiment, state = changed, build_initial_state(changed, round_trials)
        round_budget = int(min(ROUND_BUDGET, budgets[budget_index] * 0.6))
        results, cost = yield from run_round(round_experiment.config, state, round_trials, round_budget, best)
        budgets[budget_index] -= cost
        all_results += results
        best = min(
            (result for result in all_results if result.solved), key=lambda result: result.rank, default=None
        )
        if (
            not best
            and not best_improvement
            and (best_improvement := find_large_improvement(context, round_experiment, results))
        ):
            # Noisy data may have no solution, so the search continues for at most one more round.
            budgets = [min(budgets[0], ROUND_BUDGET), 0]

    # If a fix also needs more epochs, and more epochs alone do nearly as well, prefer those alone.
    continuation_trial = next((trial for trial in trials if not trial.edits), None)
    if continuation_trial and best and best.exceeds_limit and best.trial.group < continuation_trial.group:
        continuation_result = yield from try_continuation(context, 3 * best.epochs)
        best = continuation_result._replace(trial=continuation_trial) if continuation_result else best
    return best or best_improvement, all_results


def estimate_setup_cost(experiment: Experiment) -> float:
    """Return the cost of building an edited copy of `experiment`, before any training."""
    return 500 * len(experiment.config.inputs) * len(experiment.problem.inputs[0]) + ROUND_BUDGET / 1000


def try_continuation(context: DiagnosisContext, max_epoch: int) -> Task[TrialResult | None]:
    """Continue the run unchanged, to `max_epoch` or for one round. Return the result if it is solved."""
    config = context.experiment.config
    round_budget = min(ROUND_BUDGET, (max_epoch - context.state.epoch) * estimate_epoch_cost(config, 1))
    results, _ = yield from run_round(
        config, context.state, [Trial(0, 0, CONTINUE_TRAINING, ())], round_budget, None
    )
    return next((result for result in results if result.solved), None)


def find_large_improvement(
    context: DiagnosisContext, trial_experiment: Experiment, results: Sequence[TrialResult]
) -> TrialResult | None:
    """Return the best of `results` that at least halved E, if the data may be too noisy to meet the goal."""
    if not is_possibly_noisy(trial_experiment.problem):
        return None
    # Errors are compared as fractions of the baseline's, because a remedy may change the units of E.
    min_error, baseline_error = float(context.errors.min()), compute_baseline_error(context.experiment.config)
    threshold = (
        0.5
        * compute_baseline_error(trial_experiment.config)
        * (min_error / baseline_error if min_error < baseline_error else 1)
    )
    improved = [result for result in results if result.error < threshold]
    return min(improved, key=lambda result: (result.rank, -result.epochs), default=None)


def add_epoch_limit(experiment: Experiment, result: TrialResult) -> Edits:
    """Return the edits of `result`, with an epoch limit that lets the run end as the trial did."""
    edits = result.trial.edits
    if not result.solved:  # The trial only lowered E, so the run stops at the same epoch.
        return edits | drop_noop_edits(experiment, {"max_epochs": result.epochs})
    if not result.exceeds_limit:
        return edits
    default_limit = defaults.derive_max_epochs(experiment.values, experiment.problem)
    padded_limit = min(MAX_EPOCHS, ceil(defaults.round_to_two_figures(1.2 * result.epochs)))
    return edits | {"max_epochs": None if result.epochs <= default_limit else padded_limit}
