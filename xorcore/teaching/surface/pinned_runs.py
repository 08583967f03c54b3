"""Runs pinned for comparison. Each is a query string from which it can be retrained, so it fits in a link."""

from collections.abc import Sequence
from urllib.parse import parse_qsl, quote, urlencode
from zlib import crc32

from ...errors import InputError
from ...experiment import SETTINGS, Experiment
from ...experiment.experiment import PROBLEM_KEYS, STOPPING_KEYS, resolve_experiment
from ...experiment.options import get_option_label
from ...experiment.serialization import EPOCH_SETTING, MAX_LINK_LENGTH, SavedExperiment
from ...experiment.settings import SettingValues, get_setting

MAX_PINNED_RUNS = 3
# These settings determine the surface. The others determine a run's path across it.
SURFACE_KEYS = [*PROBLEM_KEYS, "hidden", "activation", "output_activation"]
RUN_KEYS = [key for key in SETTINGS if key not in SURFACE_KEYS]
SYMBOLS = {"learning_rate": "η", "momentum": "α"}
# The values of these settings are too long for a label.
SUMMARY_LABELS = {"weights": "given initial weights", "changes": "scheduled changes"}


def compute_surface_checksum(experiment: Experiment) -> str:
    """Return a checksum that is equal for experiments that have the same E at the same weights."""
    config = experiment.config
    functions = [activation.function.__name__ for activation in config.network.activation_functions]
    shape = repr((config.network.sizes, functions, not experiment.has_bias)).encode()
    return f"{crc32(shape + config.inputs.tobytes() + config.targets.tobytes()):08x}"


def serialize_pinned_run(experiment: Experiment, epoch: int) -> str:
    """Return the query string that reproduces `experiment` up to `epoch`."""
    values, stored_settings = experiment.values, experiment.explicit_settings | experiment.derived
    pairs = {
        key: SETTINGS[key].value_type.serialize(experiment.get_value(key))
        for key in RUN_KEYS
        if key in stored_settings and SETTINGS[key].is_applicable(values)
    }
    text = urlencode(
        {"on": compute_surface_checksum(experiment), **pairs, "at": epoch}, safe=",:[]", quote_via=quote
    )
    if len(text) > MAX_LINK_LENGTH // (MAX_PINNED_RUNS + 1):
        raise InputError("This run cannot be kept: its initial weights and changes are too long for a link.")
    return text


def parse_pinned_run(text: str, base: Experiment) -> SavedExperiment | None:
    """Return the run in `text`, with the table and network of `base`, or None if its surface differs."""
    pairs = dict(parse_qsl(text))
    if pairs.pop("on", None) != compute_surface_checksum(base):
        return None
    epoch = EPOCH_SETTING.parse(pairs.pop("at", "0")) or 0
    edits = {
        key: get_setting(key).parse(value_text)
        for key, value_text in pairs.items()
        if key not in SURFACE_KEYS
    }
    shared = {key: value for key, value in base.explicit_settings.items() if key in SURFACE_KEYS}
    recorded = {key: value for key, value in base.derived.items() if key in SURFACE_KEYS}
    return SavedExperiment(resolve_experiment(shared, edits, recorded, base), epoch)


def describe_differences(experiments: Sequence[Experiment]) -> list[str]:
    """Return a label for each of `experiments`, listing the settings in which they differ."""
    first = experiments[0]
    keys = [
        key
        for key in RUN_KEYS
        if key not in STOPPING_KEYS
        and any(other.get_value(key) != first.get_value(key) for other in experiments)
    ]
    return [
        ", ".join(filter(None, (describe_setting(key, experiment.values) for key in keys)))
        for experiment in experiments
    ]


def describe_setting(key: str, values: SettingValues) -> str:
    setting, value = SETTINGS[key], values[key]
    if not setting.is_applicable(values):
        return ""
    if key in SUMMARY_LABELS:
        return SUMMARY_LABELS[key] if value else ""
    text = get_option_label(setting.value_type.serialize(value))
    return text if key == "optimizer" else f"{SYMBOLS.get(key, setting.label)} = {text}"
