"""The variants of an experiment that multiruns train, and the labels that distinguish them."""

from collections.abc import Collection, Sequence
from typing import Any

from ..errors import InputError
from ..experiment import SETTINGS, Experiment
from ..experiment.config_builder import find_softmax_conflict
from ..experiment.defaults import round_to_two_figures
from ..experiment.options import get_option_label
from ..experiment.setting_types import Boolean, Choice
from ..experiment.settings import SettingValues, get_setting
from ..formatting import format_count

ALWAYS_LABELED = ("encoding", "learning_rate")
NEVER_LABELED = ("data", "hidden", "seed", "weights", "changes")
LABEL_TEMPLATES = {
    "learning_rate": "η = {value}",
    "momentum": "α = {value}",
    "encoding": "{value}",
    "optimizer": "{value}",
    "l1": "L1 {value}",
    "l2": "L2 {value}",
}
DEFAULT_SWEEP_VALUES = {
    "hidden": "1 2 3 4 6 8",
    "momentum": "0 0.3 0.6 0.8 0.9 0.95",
    "batch_size": "1 2 all",
    "init_range": "0.1 0.3 1 3 10",
    "points": "20 50 100 250",
    "noise": "0 0.1 0.2 0.4",
    "test_share": "0.2 0.5 0.8",
    "l1": "0 0.00001 0.0001 0.001",
    "l2": "0 0.00001 0.0001 0.001",
}


def make_variant(experiment: Experiment, edits: SettingValues) -> Experiment:
    """Return `experiment` with `edits`, and without any given or typed weights, which suit only one run.

    Scheduled changes of the learning rate and momentum suit any seed, so they are kept unless there are
    `edits`.
    """
    if edits:
        experiment = experiment.apply_edits({"changes": None, **edits})
    changes = experiment.values["changes"]
    if experiment.values["weights"] is None and not any("weights" in change for change in changes):
        return experiment
    schedule = [{key: value for key, value in change.items() if key != "weights"} for change in changes]
    schedule = [change for change in schedule if change.keys() - {"epoch", "row"}]
    return experiment.apply_live_edits({"weights": None, "changes": schedule or None})


def suggest_sweep_values(experiment: Experiment, key: str) -> str:
    """Return values of setting `key` that are worth comparing, separated by spaces as a user types them."""
    value_type, value = get_setting(key).value_type, experiment.get_value(key)
    if key in DEFAULT_SWEEP_VALUES:
        return DEFAULT_SWEEP_VALUES[key]
    if not value_type.describe_control() or key == "seed":
        return ""
    if isinstance(value_type, Choice | Boolean):
        options = value_type.options if isinstance(value_type, Choice) else ["false", "true"]
        unsupported = {
            "softmax": find_softmax_conflict(experiment.explicit_settings, experiment.problem),
            "step": key == "activation" or experiment.values["hidden"],
        }
        return " ".join(option for option in options if not unsupported.get(option))
    if key == "learning_rate":
        return " ".join(
            value_type.serialize(round_to_two_figures(min(value, 30) * factor))
            for factor in (0.1, 0.3, 1, 3, 10, 30)
        )
    return value_type.serialize(value)


def parse_sweep(key: str, texts: Sequence[str]) -> list[dict[str, Any]]:
    """Return one variation for each of `texts`, which are typed values of setting `key`."""
    setting = get_setting(key)
    if len(texts) < 2:
        raise InputError(t"Give two or more values of {setting.name}, with spaces between them.")
    return [{key: setting.parse(text.rstrip(",;"))} for text in texts]


def describe_settings(experiment: Experiment, edited: Collection[str] = ()) -> dict[str, str]:
    """Return a label, by setting key, for each setting that distinguishes `experiment`.

    A setting with no label has its default value. The keys in `edited` are labelled even at their defaults.
    """
    values, row_count = experiment.values, len(experiment.problem.inputs)
    labels = {
        "data": values["data"]
        if isinstance(values["data"], str)
        else f"own table of {format_count(row_count, 'row')}",
        "hidden": experiment.network.name,
    }
    for key, setting in SETTINGS.items():
        is_applicable = setting.is_applicable(values)
        is_explicit = key in experiment.explicit_settings and experiment.get_value(key) != setting.default
        if (
            is_applicable
            and key not in NEVER_LABELED
            and (is_explicit or key in ALWAYS_LABELED or key in edited)
        ):
            value_text = get_option_label(setting.value_type.serialize(experiment.get_value(key)))
            template = LABEL_TEMPLATES.get(key, "{label} = {value}")
            labels[key] = template.format(label=setting.label, value=value_text)
    if "seed" in edited:
        labels["seed"] = f"seeds from {values['seed']}"
    if values["changes"]:
        labels["changes"] = format_count(len(values["changes"]), "scheduled change")
    return labels
