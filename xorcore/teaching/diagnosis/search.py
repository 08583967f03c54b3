"""The diagnosis procedure: collect candidate causes, try their remedies, and report the confirmed ones."""

from collections.abc import Callable, Generator
from dataclasses import replace

from ...engine.stopping import Outcome
from ...experiment import Experiment
from ...history import History
from ...tasks import Task, yield_progress
from ..convergence import is_possibly_noisy
from ..scores import compute_outputs, describe_scores, is_overfitted
from ..verdict import compute_verdict
from . import depth, hyperparameters, limits, linear_separability, perceptron, proofs, scales, units
from .attribution import select_confirmed_findings, select_unconfirmed_findings
from .context import CandidateCause, DiagnosisContext, Edits, EvidenceLevel, compute_activations
from .fixes import make_edits_explicit, pin_derived_defaults, try_apply_edits
from .messages import describe_fix
from .remedies import add_epoch_limit, find_fix, is_continuation, list_trials, try_continuation
from .report import Diagnosis, Finding
from .trials import TrialResult

LOW_PRIORITY_CAUSES = (
    "rate_too_high",
    "rate_too_low",
    "too_small",
    "too_few_epochs",
    *linear_separability.EXPLANATIONS,
)
NETWORK_PROOFS = (
    proofs.prove_target_out_of_range,
    linear_separability.prove_not_separable,
    proofs.prove_odd_symmetry,
    proofs.prove_fixed_output_at_origin,
    linear_separability.prove_not_separable_through_origin,
)


def diagnose(history: History) -> Generator[Diagnosis | None, None, Diagnosis | None]:
    """Yield the partial diagnosis of `history` every few milliseconds, and return the final one.

    Return None if nothing is wrong: the run is solved, was only evaluated, or is training and will be solved.
    """
    if history.has_ended and compute_verdict(history).severity == "fine":
        return None
    overfitting = detect_overfitting(history) if history.has_ended else []
    if history.outcome == Outcome.SOLVED:  # Choosing a fix by the test set would leak it into training.
        return Diagnosis(overfitting, searched=False)
    diagnosis = yield from search_causes(history)
    return diagnosis and replace(diagnosis, findings=diagnosis.findings + overfitting)


def diagnose_without_trials(history: History) -> Task[Diagnosis | None]:
    """Return the proved faults and any overfitting of the finished run `history`, or None."""
    proved = [] if history.outcome == Outcome.SOLVED else (yield from find_proved_faults(history.experiment))
    findings = [fault.finding for fault in proved] + detect_overfitting(history)
    return Diagnosis(findings, searched=False) if findings else None


def detect_overfitting(history: History) -> list[Finding]:
    problem, outputs = history.experiment.problem, compute_outputs(history.experiment, history.latest.weights)
    if history.outcome == Outcome.OVERFLOWED or not is_overfitted(problem, outputs):
        return []
    explanation = (
        "Much of what it learned holds only for the training set, so a lower E may not help. "
        "It may have memorised noise, or the test set may differ from the training set."
    )
    return [Finding("overfitting", explanation, f"Scores: {describe_scores(problem, outputs)}.")]


def search_causes(history: History) -> Generator[Diagnosis | None, None, Diagnosis | None]:
    """Find the causes and a fix for `history`, using only the training set. It yields as `diagnose` does."""
    original = history.experiment
    context = yield from build_context(history)
    experiment, early = context.experiment, context.outcome == Outcome.TRAINING
    contradiction = yield from proofs.prove_contradictory_rows(experiment)
    faults = yield from find_proved_faults(experiment)
    faults = yield from perceptron.add_cycle_evidence(context, faults)
    faults += filter(None, [units.detect_wrong_derivative(context)])
    repairs, repaired = yield from repair_faults(experiment, faults)
    candidates = yield from collect_candidates(context, repaired, has_faults=bool(faults))

    fault_findings = [candidate.finding for candidate in faults]
    known_findings = fault_findings + [
        candidate.finding for candidate in candidates if candidate.evidence_level == EvidenceLevel.STRONG
    ]
    data_findings = [contradiction] if contradiction else []
    # On noisy data a lower E may still be reachable, so the search continues.
    if data_findings and not is_possibly_noisy(experiment.problem):
        return Diagnosis(data_findings + known_findings, early=early)

    if early and not known_findings:
        continuation_result = yield from try_continuation(context, experiment.config.max_epochs)
        if continuation_result and not continuation_result.exceeds_limit:
            return None
    trials = yield from list_trials(experiment, repairs, candidates)
    likely = [
        candidate.finding
        for candidate in candidates
        if candidate.evidence_level == EvidenceLevel.MODERATE and not (early and is_continuation(candidate))
    ]
    partial_diagnosis = (
        Diagnosis(known_findings or likely[:1], searching=True, early=early)
        if known_findings or likely
        else None
    )
    best_result, results = yield from yield_progress(partial_diagnosis, find_fix(context, trials))
    if (
        best_result
        and early
        and not best_result.trial.edits
        and not (best_result.exceeds_limit and best_result.solved)
    ):
        return None

    edits = add_epoch_limit(experiment, best_result) if best_result else {}
    if best_result is None or (fixed := try_apply_edits(experiment, edits)) is None:
        return Diagnosis(
            select_unconfirmed_findings(context, known_findings, candidates, results, data_findings),
            early=early,
        )
    return Diagnosis(
        select_confirmed_findings(context, fault_findings, known_findings, best_result, results)
        + data_findings,
        early=early,
        fix=(fix := make_edits_explicit(original, edits, fixed)),
        fix_text=describe_fix(experiment.values, fixed.values, fix),
        fix_epochs=best_result.epochs,
        fix_outcome=classify_fix_outcome(fixed, best_result),
        fix_error=best_result.error,
    )


def classify_fix_outcome(fixed: Experiment, result: TrialResult) -> str:
    if not result.solved:
        return "lower_error"
    return "overfitted" if is_overfitted(fixed.problem, compute_outputs(fixed, result.weights)) else "solved"


def build_context(history: History) -> Task[DiagnosisContext]:
    # Training may continue at any yield, so everything is read from `history` before the first one.
    experiment, outcome, errors = history.experiment, history.outcome, history.errors.copy()
    initial_state, state = history.checkpoints[0], history.latest
    activations = yield from compute_activations(experiment.network, state.weights, experiment.config.inputs)
    initial_activations = yield from compute_activations(
        experiment.network, initial_state.weights, experiment.config.inputs
    )
    return DiagnosisContext(
        pin_derived_defaults(experiment),
        outcome,
        errors,
        initial_state,
        state,
        initial_activations,
        activations,
    )


def find_proved_faults(experiment: Experiment) -> Task[list[CandidateCause]]:
    """Return the proved faults of `experiment`. Proofs that have the same remedy count as one fault."""
    faults: list[CandidateCause] = []
    for proof in NETWORK_PROOFS:
        if proof is linear_separability.prove_not_separable_through_origin and any(
            fault.finding.name in linear_separability.EXPLANATIONS for fault in faults
        ):
            continue  # If no linear boundary works, none through the origin does.
        fault = yield from proof(experiment)
        if fault and all(fault.remedies != other.remedies for other in faults):
            faults.append(fault)
    return faults


def repair_faults(experiment: Experiment, faults: list[CandidateCause]) -> Task[tuple[Edits, Experiment]]:
    """Return the edits that fix `faults`, and `experiment` with those edits.

    Faults that a fix reveals are fixed too. For example, a new hidden layer may be linear.
    """
    edits: Edits = {}
    repaired = experiment
    for _ in NETWORK_PROOFS:
        if not faults:
            break
        for fault in faults:
            edits |= fault.remedies[0]
        yield
        repaired = try_apply_edits(experiment, edits) or experiment
        if units.has_wrong_derivative(repaired):
            edits["slope"] = None
        faults = yield from find_proved_faults(repaired)
    return edits, repaired


def collect_candidates(
    context: DiagnosisContext, repaired: Experiment, has_faults: bool
) -> Task[list[CandidateCause]]:
    """Return the candidate causes, most specific first. The first whose remedy works is reported."""
    detectors: list[Callable[[], CandidateCause | None]] = [
        lambda: limits.detect_frozen_weights(context),
        # Initial weights of 0 are both identical and small, but count as one fault.
        lambda: units.detect_identical_units(context) or units.detect_small_initialization(context),
        lambda: units.detect_saturation(context),
        lambda: scales.detect_unscaled_inputs(context),
        lambda: scales.detect_unscaled_targets(context),
        lambda: hyperparameters.detect_rate_too_high(context, repaired),
        lambda: units.detect_dead_units(context),
        lambda: depth.detect_vanishing_gradient(context),
        lambda: hyperparameters.detect_rate_too_low(context, repaired),
        lambda: limits.detect_strong_regularization(context),
        lambda: None if has_faults else hyperparameters.detect_too_few_epochs(context),
        lambda: limits.detect_missing_bias(context) if repaired.values["bias"] != "learned" else None,
        lambda: limits.make_local_minimum_candidate(context),
        lambda: limits.detect_insufficient_capacity(context, repaired),
        lambda: hyperparameters.detect_slow_optimizer(context),
    ]
    candidates: list[CandidateCause] = []
    for detector in detectors:
        yield
        candidates += filter(None, [detector()])
    candidates = [candidate for candidate in candidates if perceptron.is_applicable(context, candidate)]
    return sorted(units.merge_small_init_and_rate(context, candidates), key=get_candidate_priority)


def get_candidate_priority(candidate: CandidateCause) -> int:
    """Return the sort key of `candidate`, lowest first.

    A new learning rate or size fixes almost any run, so those causes come last unless there is evidence for
    them.
    """
    if candidate.evidence_level > EvidenceLevel.WEAK or is_continuation(candidate):
        return 0
    return 2 if candidate.finding.name in LOW_PRIORITY_CAUSES else 1
