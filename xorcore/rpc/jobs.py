"""Operations that run a `Job` in short time slices, so that the worker stays responsive."""

from time import perf_counter
from typing import Any, TypedDict

from .registry import operation
from .session import Session


class JobStatus(TypedDict):
    done: bool
    report: Any


@operation
def advance_job(session: Session, job: int, budget: float) -> JobStatus:
    """Run the job with the id `job` for about `budget` milliseconds, and return its status."""
    steps, build_report = session.jobs[job]
    deadline = perf_counter() + budget / 1000
    try:
        latest = next(steps)
        while perf_counter() < deadline:
            latest = next(steps)
    except StopIteration as end:
        del session.jobs[job]
        return {"done": True, "report": build_report(end.value)}
    return {"done": False, "report": build_report(latest)}


@operation
def cancel_job(session: Session, job: int) -> None:
    session.jobs.pop(job, None)
