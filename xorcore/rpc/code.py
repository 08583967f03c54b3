"""The operation that generates the reference program for the Code panel."""

from ..teaching.program import generate_reference_program
from .registry import operation
from .session import Session

MAX_PREVIEW_ROWS = 16


@operation
def get_program(session: Session, is_complete: bool) -> str:
    """Return the program for the current experiment. A long table is truncated unless `is_complete`."""
    return generate_reference_program(session.experiment, None if is_complete else MAX_PREVIEW_ROWS)
