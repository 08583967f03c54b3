"""A diagnosis as the page shows it."""

from typing import Any, TypedDict

from ..teaching.diagnosis import Diagnosis
from ..teaching.diagnosis.report import Finding


class DiagnosisView(TypedDict):
    findings: list[Finding]
    early: bool
    fix: dict[str, Any] | None
    fix_text: str | None
    fix_note: str


def describe_diagnosis(diagnosis: Diagnosis) -> DiagnosisView:
    return {
        "findings": diagnosis.findings,
        "early": diagnosis.early,
        "fix": diagnosis.fix,
        "fix_text": diagnosis.fix_text,
        "fix_note": diagnosis.fix_note,
    }
