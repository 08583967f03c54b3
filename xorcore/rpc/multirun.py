"""Operations for the Many runs panel.

Each request includes its experiment, so the results outlive a change on the page and a worker restart.
"""

from collections.abc import Generator
from time import perf_counter
from typing import Any

from ..multirun import MAX_VARIATIONS, create_multiruns, train_multiruns
from ..multirun.variants import make_variant, parse_sweep
from ..viewmodels.multirun_reports import (
    MultirunDefaults,
    MultirunReport,
    describe_defaults,
    describe_header,
    describe_multirun,
)
from ..viewmodels.source import Source, read_source
from .registry import operation
from .session import Job, RunChange, Session

REPORT_SECONDS, REPORT_TIME_FRACTION = 0.2, 0.03
MAX_RETAINED_MULTIRUNS = 2 * MAX_VARIATIONS


@operation
def get_defaults(session: Session) -> MultirunDefaults:
    return describe_defaults(session.experiment)


@operation
def start_multirun(
    session: Session, source: Source, seed: int, runs: int, key: str = "", values: str = ""
) -> Job[list[MultirunReport] | None]:
    """Start a job that trains the experiment in `source` from `runs` consecutive seeds, starting at `seed`.

    If `key` names a setting, it does so once for each of the space-separated `values`.
    """
    variations = parse_sweep(key, values.split()) if key else [{}]
    multiruns = create_multiruns(
        read_source(source).experiment.apply_live_edits({"seed": seed}), runs, variations
    )
    headers = [describe_header(multirun) for multirun in multiruns]
    next_report_time = 0.0

    def run_steps() -> Generator[None, None, bool]:
        yield from train_multiruns(multiruns)
        session.multiruns = [*session.multiruns, *multiruns][-MAX_RETAINED_MULTIRUNS:]
        return True

    def build_report(done: bool | None) -> list[MultirunReport] | None:
        """Return the reports, or None if it is too soon. Throttling leaves most of the time for training."""
        nonlocal next_report_time
        start_time = perf_counter()
        if not done and start_time < next_report_time:
            return None
        reports = list(map(describe_multirun, multiruns, headers, strict=True))
        next_report_time = start_time + max(
            REPORT_SECONDS, (perf_counter() - start_time) / REPORT_TIME_FRACTION
        )
        return reports

    return Job(run_steps(), build_report)


@operation
def open_run(
    session: Session, source: Source, edits: dict[str, Any], seed: int, epochs: int, ended: bool
) -> RunChange:
    """Open the run from `seed`, with `edits` applied to `source`, after the `epochs` that it has trained.

    If it has `ended`, one more epoch is requested, for the reason that `RunSnapshot.resume_epoch` gives.
    """
    experiment = make_variant(read_source(source).experiment, edits).apply_live_edits({"seed": seed})
    return RunChange(experiment, epochs + ended)
