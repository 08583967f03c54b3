"""Switch an experiment to another dataset, and drop the settings that suited only the previous one."""

from collections.abc import Collection
from typing import Any

from ..engine.activations import ACTIVATIONS
from ..problems.inferred_settings import infer_settings, is_tabular_data
from ..problems.problem import Problem
from ..problems.table import Table
from .config_builder import find_softmax_conflict
from .examples import load_examples
from .experiment import Experiment, validate_settings
from .settings import LM, SETTINGS, SettingValues

# These settings describe the previous table, so they are reset even with `keep_settings`.
TABLE_SPECIFIC_KEYS = ("weights", "scale_inputs", "scale_targets")
SPLIT_KEYS = ("test_share", "data_seed")
PAGE_TEST_SHARE = 0.2


def make_table_edits(table: Table, explicit: SettingValues, keep_settings: bool = False) -> dict[str, Any]:
    """Return the edits that load `table`: its inferred settings, overridden by the `explicit` ones.

    With `keep_settings`, the network and its training are already configured, so only the encoding and the
    scaling are inferred.
    """
    header = {key: explicit[key] for key in ("format", "example") if key in explicit}
    explicit = header | validate_settings(
        {key: explicit[key] for key in explicit if key not in (*header, "data")}
    )
    split = {key: SETTINGS[key].default if explicit.get(key) is None else explicit[key] for key in SPLIT_KEYS}
    inferred = infer_settings(table, **split).settings
    if keep_settings or explicit.get("example") or explicit.get("weights"):
        inferred = {key: inferred[key] for key in inferred.keys() & {"encoding", *TABLE_SPECIFIC_KEYS}}
    for key in find_overridden_keys(Problem(table, 0.0, **split), explicit):
        inferred.pop(key, None)
    return {**dict.fromkeys(TABLE_SPECIFIC_KEYS), **inferred, **explicit, "data": table}


def find_overridden_keys(problem: Problem, explicit: SettingValues) -> list[str]:
    """Return the inferred settings to drop: those that conflict with `explicit`, or suit only a value that it
    replaces.
    """
    keys = []
    optimizer = explicit.get("optimizer", "gradient_descent" if explicit.get("momentum") else "adam")
    if explicit.get("output_activation") == "step":  # Only the perceptron rule can train it.
        keys += ["activation", "l2"]
        optimizer = explicit.get("optimizer", "gradient_descent")
    if optimizer != "adam":
        keys += ["optimizer", "learning_rate", "batch_size"]
    if optimizer == LM:  # It supports only small networks.
        keys.append("hidden")
    if explicit.get("init_range") is not None:
        keys.append("init")
    if find_softmax_conflict(explicit, problem):
        keys.append("output_activation")
    # Scaled targets go down to −1, outside the range of some activations that fit the unscaled targets.
    name = explicit.get("output_activation") or (
        "logistic" if explicit.get("loss") == "cross_entropy" else ""
    )
    output, targets = ACTIVATIONS.get(name), problem.training_targets
    if output and -1 < output.low <= targets.min() and targets.max() <= output.high:
        keys.append("scale_targets")
    return keys


def switch_dataset(old: Experiment, data: str | Table, keep_settings: bool = False) -> Experiment:
    """Return the experiment that replaces `old` when the page switches to `data`, a built-in name or a table.

    Unless `keep_settings` is true, a built-in dataset gets its example's settings and a table gets its
    inferred settings.
    """
    if isinstance(data, str):
        example, edits = find_example(data), {**dict.fromkeys(TABLE_SPECIFIC_KEYS), "data": data}
    else:
        split_settings = (
            {"test_share": PAGE_TEST_SHARE} if is_tabular_data(data) and not keep_settings else {}
        )
        example, edits = None, make_table_edits(data, split_settings, keep_settings)
    default_experiment = Experiment.from_settings({"example": example, "data": data} if example else edits)
    # Numeric targets suit only one encoding. Boolean targets suit both, so the user's choice is kept.
    has_boolean_targets = all(
        isinstance(cell, bool) for row in default_experiment.problem.table["targets"] for cell in row
    )
    encoding = {"encoding": old.explicit_settings.get("encoding") if has_boolean_targets else None}
    if keep_settings:
        if default_experiment.problem.is_truth_table and not old.problem.is_truth_table:
            edits["test_share"] = None  # Every row of a truth table is needed for training.
        return old.apply_edits(encoding | edits)
    return default_experiment.apply_edits(encoding) if encoding["encoding"] else default_experiment


def find_example(dataset_name: str) -> str | None:
    """Return the name of the first example that uses `dataset_name`, or None."""
    default = SETTINGS["data"].default
    matching_names = (
        name
        for name, entry in load_examples().items()
        if entry["experiment"].get("data", default) == dataset_name
    )
    return next(matching_names, None)


def find_reset_settings(old: Experiment, new: Experiment, edited_keys: Collection[str]) -> list[str]:
    """Return the labels of the explicit settings of `old` that `new` changes, except `edited_keys`."""
    keys = [
        key
        for key in old.explicit_settings
        if key not in edited_keys and old.get_value(key) != new.get_value(key)
    ]
    return [SETTINGS[key].label for key in keys]
