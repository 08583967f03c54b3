"""The stages of a check, in order: run, trace, recover, analyse and report."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..experiment import Experiment
from .extra_terms import find_flat_spot_offsets
from .faults import Fault, find_faults
from .impact import compute_diagnosis
from .inferred_settings import infer_settings
from .messages import build_mistake_entries, report_structural_error, summarize_result
from .recovery import RecoveredRun, RecoveryError, StructuralError, TraceTruncatedError, recover_run
from .reinitialization import has_degenerate_init, make_random_replacements
from .report import Report
from .search import Hypothesis, find_best_hypothesis
from .trace_index import TraceIndex
from .tracing import ExecutionResult, Program
from .tracing.tape import DEEP_NETWORK_LIMITS

PRINTOUT_HINT = (
    "You can still check the weights that it prints after one epoch from the lab's initial weights."
)
MAX_RESTARTS = 3


class Analysis(NamedTuple):
    recovered: RecoveredRun
    hypothesis: Hypothesis
    faults: list[Fault]


def check_source(source: str) -> Report:
    """Run the Python program `source` in this process, and report whether its updates are backpropagation."""
    program = Program(source)
    result = program.run()
    with np.errstate(all="ignore"), pause_gc():
        report = analyze_program(program, result)
    report.output, report.stopped = result.output, not result.finished
    if result.failure:
        report.error = {"line": result.failure.line, "message": result.failure.message}
        if report.verdict == "right":
            report.summary += f" However, the program does not finish. {result.failure.explanation}"
    return report


@contextmanager
def pause_gc() -> Iterator[None]:
    """Disable garbage collection, which is slow and frees nothing while a tape's many nodes are alive."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def analyze_program(program: Program, result: ExecutionResult) -> Report:
    """Trace `program` and return its report. `result` is the result of its untraced run."""
    tape, traced_result = program.trace()
    try:
        original = recover_run(tape, traced_result.finished and not traced_result.failure)
        recovered, hypothesis, faults = analyze_updates(select_informative_run(program, original))
    except StructuralError as structural_error:
        return report_structural_error(structural_error)
    except RecoveryError as error:
        if isinstance(error, TraceTruncatedError) and len(tape.nodes) < DEEP_NETWORK_LIMITS[0][0]:
            program.limits = DEEP_NETWORK_LIMITS
            return analyze_program(program, result)
        return Report("unsure", explain_recovery_failure(error, result, traced_result))
    settings, differences = infer_settings(original, recovered, hypothesis)
    experiment = Experiment.from_settings(settings) if settings else None
    mistakes = build_mistake_entries(recovered, hypothesis, faults, experiment)
    return Report(
        "wrong" if mistakes else "right",
        summarize_result(recovered, hypothesis, mistakes),
        mistakes,
        experiment=settings,
        differences=differences,
        diagnosis=compute_diagnosis(experiment) if experiment else None,
    )


def select_informative_run(program: Program, original: RecoveredRun) -> RecoveredRun:
    """Return `original`, or a run of `program` from random weights if `original` could hide mistakes."""
    if not has_degenerate_init(original):
        return original
    runs = [original]
    for attempt in range(MAX_RESTARTS):
        replacements, skipped_steps = make_random_replacements(original, attempt)
        tape, traced_result = program.trace(replacements)
        with suppress(RecoveryError):
            run = recover_run(tape, traced_result.finished and not traced_result.failure, skipped_steps)
            if run.network.sizes == original.network.sizes:
                if not has_degenerate_init(run):
                    return run
                runs.append(run)
    return max(runs, key=lambda run: (run.weight_updates.any(axis=1).sum(), run is not original))


def analyze_updates(recovered: RecoveredRun) -> Analysis:
    """Return the best hypothesis for `recovered` and its faults, or raise `RecoveryError` if inconclusive."""
    trace_index = TraceIndex(recovered)
    hypothesis = find_best_hypothesis(trace_index)
    for variant in () if hypothesis.is_complete else iter_derivative_variants(trace_index):
        if len((candidate := find_best_hypothesis(variant)).matched_fits) > len(hypothesis.matched_fits):
            trace_index, hypothesis = variant, candidate
            if hypothesis.is_complete:
                break
    faults = find_faults(trace_index, hypothesis)
    if not faults and any(group_fit.is_untested for group_fit in hypothesis.fits.values()):
        raise RecoveryError("Some weights always have a gradient of 0, so their updates could not be tested.")
    return Analysis(trace_index.recovered, hypothesis, faults)


def iter_derivative_variants(trace_index: TraceIndex) -> Iterator[TraceIndex]:
    """Yield a copy of `trace_index` for each other valid derivative convention that the program may use."""
    if trace_index.recovered.has_relu_at_zero:
        yield TraceIndex(replace(trace_index.recovered, derivative_at_kink=1.0))
    if any(offsets := find_flat_spot_offsets(trace_index)):
        yield TraceIndex(replace(trace_index.recovered, flat_spot_offsets=offsets))


def explain_recovery_failure(
    error: RecoveryError, result: ExecutionResult, traced_result: ExecutionResult
) -> str:
    if result.failure:
        return result.failure.explanation
    if traced_result.failure:
        return f"The lab could not trace line {traced_result.failure.line}. {PRINTOUT_HINT}"
    input_note = " The program asks for input, and the lab answered 1." if traced_result.called_input else ""
    return f"{error}{input_note} {PRINTOUT_HINT}" if error.has_training else f"{error}{input_note}"
