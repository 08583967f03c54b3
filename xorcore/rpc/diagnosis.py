"""Operations that diagnose the current run."""

from ..teaching.diagnosis import diagnose, looks_stalled
from ..viewmodels.diagnosis import DiagnosisView, describe_diagnosis
from .registry import operation
from .session import Job, Session


@operation
def is_stalled(session: Session) -> bool:
    return looks_stalled(session.history)


@operation
def start_diagnosis(session: Session) -> Job[DiagnosisView | None]:
    return Job(diagnose(session.history), lambda diagnosis: diagnosis and describe_diagnosis(diagnosis))
