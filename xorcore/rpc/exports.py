"""Operations for the Save panel, which export the run as files."""

from ..experiment.serialization import to_json
from ..exporting.code import to_python
from ..exporting.spreadsheet import describe_csv, to_csv
from .registry import operation
from .session import Session


@operation
def export_experiment(session: Session) -> str:
    return to_json(session.experiment, session.snapshot.resume_epoch)


@operation
def export_python(session: Session) -> str:
    return to_python(session.experiment, session.snapshot.state)


@operation
def export_history(session: Session) -> str:
    return to_csv(session.history)


@operation
def describe_history(session: Session) -> str:
    return describe_csv(session.history)
