"""Enforce an instructor's locks: no change of run may alter a locked setting."""

from collections.abc import Sequence

from ..errors import InputError
from .experiment import Experiment
from .settings import SETTINGS, get_setting

# Locking the weights or the data also locks the settings that generate them.
LOCKED_WITH = {
    **dict.fromkeys(("seed", "init", "init_range", "hidden", "features"), "weights"),
    **dict.fromkeys(("points", "noise", "data_seed"), "data"),
}


def get_setting_schedule(experiment: Experiment, key: str) -> object:
    """Return the initial value of the setting `key`, and the epoch, row and value of each later change."""
    initial_value = (
        experiment.init_state().weights.tolist() if key == "weights" else experiment.get_value(key)
    )
    changes = experiment.values["changes"]
    return initial_value, [
        (change["epoch"], change.get("row", 1), change[key]) for change in changes if key in change
    ]


def check_locks(locks: Sequence[str], old: Experiment, new: Experiment) -> None:
    """Raise `InputError` if `new` differs from `old` in a setting that `locks` names, or "all" covers."""
    locked_keys = SETTINGS.keys() if "all" in locks else {get_setting(key).key for key in locks}
    for key, setting in SETTINGS.items():
        if (key in locked_keys or LOCKED_WITH.get(key) in locked_keys) and get_setting_schedule(
            old, key
        ) != get_setting_schedule(new, key):
            raise InputError(f"That would change “{setting.label}”, which is locked on this page.")
