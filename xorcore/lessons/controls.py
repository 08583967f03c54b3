"""Find the controls that a student needs to reproduce a lesson author's run."""

from contextlib import suppress

from ..errors import InputError
from ..experiment import Experiment
from ..experiment.experiment import STOPPING_KEYS
from ..experiment.settings import find_differing_keys
from .goal_checking import find_disallowed_changes
from .lesson import Stage

SCHEDULABLE_KEYS = ("learning_rate", "momentum", "weights")  # An entry of `changes` can set these.


def list_displayed_controls(stage: Stage) -> list[str]:
    """Return the keys of the controls that the page displays for `stage`.

    `changes` has no input field. If the stage lists it without any of SCHEDULABLE_KEYS, all of those are
    added.
    """
    if "changes" in stage.controls and set(stage.controls).isdisjoint(SCHEDULABLE_KEYS):
        return [*stage.controls, *SCHEDULABLE_KEYS]
    return stage.controls


def find_missing_controls(stage: Stage, experiment: Experiment) -> list[str]:
    """Return the settings that must change to reproduce `experiment` but are not controls of `stage`."""
    start = stage.experiment
    missing_keys = find_disallowed_changes(stage, experiment)
    editable_keys = {*stage.controls, *missing_keys}
    edits = {
        key: experiment.get_value(key)
        for key in find_differing_keys(experiment.values, start.values)
        if key in editable_keys
    }
    # `find_disallowed_changes` accepts any default, but a student gets only the ones that these edits derive.
    with suppress(InputError):  # The edits need a setting that is already in `missing_keys`.
        keeps_defaults = edits.keys() <= {"changes", "weights", *STOPPING_KEYS}
        reproduced = start.apply_live_edits(edits) if keeps_defaults else start.apply_edits(edits)
        missing_keys += [
            key
            for key in find_differing_keys(reproduced.values, experiment.values)
            if key not in editable_keys
        ]
    new_changes = [change for change in experiment.values["changes"] if change not in start.values["changes"]]
    covered_keys = {*list_displayed_controls(stage), *missing_keys}
    return missing_keys + [
        key
        for key in SCHEDULABLE_KEYS
        if key not in covered_keys and any(key in change for change in new_changes)
    ]
