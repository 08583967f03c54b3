"""The operation that returns the worked steps for the Arithmetic panel."""

from ..viewmodels.arithmetic import WorkedStepsView, describe_worked_steps
from .registry import operation
from .session import Session


@operation
def get_steps(session: Session, decimal_places: int) -> WorkedStepsView:
    return describe_worked_steps(session.snapshot, decimal_places)
