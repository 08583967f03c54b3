"""Selection of the findings to report, after the trials have run."""

from collections.abc import Sequence

from ...formatting import format_count, format_loss
from .context import CandidateCause, DiagnosisContext, EvidenceLevel
from .hyperparameters import make_epoch_limit_finding
from .messages import ZERO_GOAL_MESSAGE
from .remedies import is_continuation
from .report import Finding, UnexplainedFinding
from .trials import TrialResult


def select_confirmed_findings(
    context: DiagnosisContext,
    fault_findings: list[Finding],
    known_findings: list[Finding],
    best_result: TrialResult,
    results: Sequence[TrialResult],
) -> list[Finding]:
    """Return the findings to report when the trial in `best_result` has fixed the run.

    A weak candidate whose remedy was only needed on top of another's is tuning, not a second fault.
    """
    candidates = best_result.trial.candidates
    findings = fault_findings + [
        candidate.finding for candidate in candidates if candidate.evidence_level > EvidenceLevel.WEAK
    ]
    findings += [finding for finding in known_findings if finding not in findings]
    weak_findings = [
        candidate.finding for candidate in candidates if candidate.evidence_level == EvidenceLevel.WEAK
    ]
    capacity_findings = [
        finding for finding in weak_findings if finding.name == "too_small" and not fault_findings
    ]
    if not {"identical_units", "start_too_small"} & {finding.name for finding in findings}:
        findings += [add_restart_evidence(finding, results) for finding in capacity_findings]
    findings = findings or weak_findings[:1]
    if best_result.exceeds_limit and all(finding.name != "too_few_epochs" for finding in findings):
        findings.append(make_epoch_limit_finding(context, best_result.epochs))
    return findings


def add_restart_evidence(finding: Finding, results: Sequence[TrialResult]) -> Finding:
    """Return `finding` with a note of how many other seeds failed in `results`."""
    restart_edits = [
        result.trial.edits for result in results if result.trial.edits.keys() <= {"seed", "weights"}
    ]
    restart_count = len({edits["seed"] for edits in restart_edits if "seed" in edits})
    if not restart_count:
        return finding
    return finding.add_evidence(
        f"A short trial of {format_count(restart_count, 'other seed')} found no solution."
    )


def select_unconfirmed_findings(
    context: DiagnosisContext,
    known_findings: list[Finding],
    candidates: Sequence[CandidateCause],
    results: Sequence[TrialResult],
    data_findings: list[Finding],
) -> list[Finding]:
    """Return the findings to report when no trial has fixed the run.

    They are the symptoms seen in the run, and insufficient capacity if a wider network at least halved E.
    """
    error = float(context.errors[-1])
    continuation_stalled = any(item.error > 0.8 * error for item in results if not item.trial.edits)
    supported = [
        candidate
        for candidate in candidates
        if candidate.evidence_level == EvidenceLevel.MODERATE
        and not (is_continuation(candidate) and continuation_stalled)
    ]
    findings = known_findings or [candidate.finding for candidate in supported]

    wider_error = min((item.error for item in results if "hidden" in item.trial.edits), default=error)
    same_size_error = min([error, *(item.error for item in results if "hidden" not in item.trial.edits)])
    if not known_findings and wider_error < same_size_error / 2:
        width_note = (
            f"A wider network reached {format_loss(wider_error)} when tried, which is still above the goal."
        )
        capacity_findings = [
            candidate.finding for candidate in candidates if candidate.finding.name == "too_small"
        ]
        findings = [item.add_evidence(width_note) for item in capacity_findings] + findings
    return findings + data_findings or [make_unknown_finding(context, results)]


def make_unknown_finding(context: DiagnosisContext, results: Sequence[TrialResult]) -> Finding:
    count = len({result.trial[:2] for result in results})
    trials_note = (
        f" {format_count(count, 'short trial')} with other settings did not solve it." if count else ""
    )
    evidence = f"{context.trend_text} {context.describe_worst_prediction()}{trials_note}"
    if not context.experiment.config.max_error:
        return Finding("unknown", ZERO_GOAL_MESSAGE, evidence, title="The error goal is 0")
    explanation = "Nothing in the network, the data or this run indicates one of the usual causes."
    return UnexplainedFinding("unknown", explanation, evidence)
