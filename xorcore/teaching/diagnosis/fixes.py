"""Conversion of a trial's edits into a fix that produces the same run however it is applied."""

from ...errors import InputError
from ...experiment import Experiment, defaults
from ...experiment.examples import get_example
from .context import Edits


def drop_noop_edits(experiment: Experiment, edits: Edits) -> Edits:
    """Return `edits` without those that would leave `experiment` unchanged."""
    return {
        key: value
        for key, value in edits.items()
        if (key in experiment.explicit_settings if value is None else value != experiment.get_value(key))
    }


def pin_derived_defaults(experiment: Experiment) -> Experiment:
    """Return `experiment` with its outdated derived defaults made explicit.

    A saved experiment may record defaults that any edit would now derive differently.
    """
    explicit_values = {
        key: value for key, value in experiment.values.items() if key not in experiment.derived
    }
    current_defaults = defaults.derive_defaults(
        {**explicit_values, "encoding": experiment.values["encoding"]}, experiment.problem
    )
    if "encoding" in experiment.derived:
        current_defaults["encoding"] = defaults.derive_encoding(experiment.problem)
    pins = {key: value for key, value in experiment.derived.items() if current_defaults[key] != value}
    # An explicit `max_error` alone would apply to the total.
    if "max_error" in pins and experiment.values["goal_for"] == "each":
        pins["goal_for"] = "each"
    return experiment.apply_live_edits(pins) if pins else experiment


def try_apply_edits(experiment: Experiment, edits: Edits) -> Experiment | None:
    """Return `experiment` with `edits`, or None if it is invalid, such as too large for its optimiser."""
    try:
        return experiment.apply_edits(edits)
    except InputError:
        return None


def make_edits_explicit(original: Experiment, edits: Edits, result: Experiment) -> Edits:
    """Return `edits` extended with every other setting that differs between `original` and `result`.

    `apply_edits` silently resets settings that no longer apply. A fix must list them, so that it also works
    when it is merged into the original settings.
    """
    inherited = get_example(original.example)["experiment"] if original.example else {}
    resets = {
        key: None
        for key in {**inherited, **original.explicit_settings}
        if key not in result.explicit_settings
    }
    pins = {
        key: value
        for key, value in result.explicit_settings.items()
        if key not in {**original.explicit_settings, **edits}
    }
    if pins and "changes" in result.explicit_settings:
        pins["changes"] = result.explicit_settings["changes"]
    return edits | pins | resets
