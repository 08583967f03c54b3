"""Operations that check a program's printed output. The page installs the checker before it calls them."""

from typing import TYPE_CHECKING, Any

from .registry import operation
from .session import Job, Session

if TYPE_CHECKING:
    from ..checking import Report


@operation
def get_starter_code(session: Session) -> dict[str, str]:
    """Return the starter code for the student to copy, keyed by programming language."""
    from ..checking.printout import LANGUAGES, generate_starter_code

    return {name: generate_starter_code(name) for name in LANGUAGES}


@operation
def check_output(session: Session, text: str) -> Job[dict[str, Any] | None]:
    from ..checking.printout import check_printout_task

    def as_json(report: Report | None) -> dict[str, Any] | None:
        return None if report is None else dict(report.as_json())

    return Job(check_printout_task(text), as_json)
