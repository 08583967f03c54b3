"""Print a diagnosis in the terminal: its causes, and its fix as flags."""

import shlex
from time import monotonic
from typing import Any

from ..experiment import SETTINGS, Experiment
from ..experiment.settings import NAMES, SettingValues, find_differing_keys
from ..history import History
from ..tasks import run_to_completion
from ..teaching.diagnosis import Diagnosis, diagnose
from .arguments import ExperimentRequest
from .terminal import print_paragraph, show_progress


def diagnose_with_progress(history: History) -> Diagnosis | None:
    start_time, last_line = monotonic(), ""

    def report_progress(partial_diagnosis: Diagnosis | None) -> None:
        nonlocal last_line
        activity = (
            f"{partial_diagnosis.findings[0].title}. Trying fixes"
            if partial_diagnosis
            else "Looking for the cause"
        )
        if (line := f"{activity}… {monotonic() - start_time:.0f} s") != last_line:
            show_progress(last_line := line)

    diagnosis = run_to_completion(diagnose(history), report_progress)
    show_progress()
    return diagnosis


def print_diagnosis(diagnosis: Diagnosis, experiment: Experiment, request: ExperimentRequest) -> None:
    for index, finding in enumerate(diagnosis.findings):
        print(f"\n{'Also' if index else 'Cause'}: {finding.heading}")
        print_paragraph(finding.explanation)
        print_paragraph(finding.evidence)
    print()
    if diagnosis.fix is None:
        print_paragraph(diagnosis.fix_note)
        return
    print_paragraph(f"Fix: {diagnosis.fix_text}. {diagnosis.fix_note}")
    overridden_flags = [
        (NAMES[key].command, text) for key, text in request.flags.items() if key in diagnosis.fix
    ]
    if dropped := [
        f"{flag} {shlex.quote(text)}" if len(text) <= 20 else flag for flag, text in overridden_flags
    ]:
        print("  Drop:", *dropped)
    if added := find_flags_to_add(request, diagnosis.fix, experiment.apply_edits(diagnosis.fix)):
        print("  Add: ", *(f"{NAMES[key].command} {shlex.quote(text)}" for key, text in added.items()))


def find_flags_to_add(request: ExperimentRequest, fix: SettingValues, fixed: Experiment) -> dict[str, str]:
    """Return the flag values, by setting key, that make `request` build the experiment `fixed`.

    They are the values in `fix`, and any that are needed to override settings from the experiment file, or
    inferred from the table, once `fix` is applied.
    """
    retained = {key: text for key, text in request.flags.items() if key not in fix}
    added = {key: format_flag_value(key, value) for key, value in fix.items() if value is not None}
    while True:
        resulting = request._replace(flags=retained | added).build_experiment()
        conflicting_keys = (
            set(find_differing_keys(resulting.explicit_settings, fixed.explicit_settings)) - added.keys()
        )
        mismatched_keys = [
            key for key in find_differing_keys(resulting.values, fixed.values) if key in conflicting_keys
        ]
        if not mismatched_keys:
            return added
        added[mismatched_keys[0]] = format_flag_value(
            mismatched_keys[0], fixed.explicit_settings.get(mismatched_keys[0])
        )


def format_flag_value(key: str, value: Any) -> str:
    if value is None and isinstance(SETTINGS[key].default, str):
        value = SETTINGS[key].default  # "--bias learned" is clearer than "--bias default".
    return "default" if value is None else SETTINGS[key].value_type.serialize(value)
